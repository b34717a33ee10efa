package gosystem

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A joiner makes the steps of a distributed or synchronous daemon from the branches of a
// state. A Go function shows only what it changes, so a branch counts as assigning
// those locations. An overwriteFinder looks for the assignments that this misses.
type joiner[S comparable] struct {
	out        *edgeWriter[S]
	limiter    *limiter
	scheduler  *step.Scheduler
	changes    changeList
	overwrites overwriteFinder[S]
	conflict   func(earlier, later int) bool
	ctx        context.Context // of the call of join that is under way
}

// A changeList has the change of each branch, as a step.Scheduler takes it: the bits
// that it flips in the state, and then the set of locations that those belong to.
type changeList struct {
	locations  *packing.Locations
	stateWords int
	stride     int
	words      []uint64
}

func (c *changeList) of(branch int) []uint64 { return c.words[branch*c.stride:][:c.stride] }

// locationsOf returns the set of locations that a branch changes.
func (c *changeList) locationsOf(branch int) []uint64 { return c.of(branch)[c.stateWords:] }

// changes reports whether a branch changes a location.
func (c *changeList) changes(branch int, location uint) bool {
	return c.words[branch*c.stride+c.stateWords+int(location/64)]>>(location%64)&1 != 0
}

func newJoiner[S comparable](out *edgeWriter[S], limiter *limiter) *joiner[S] {
	p := out.program
	locations := p.packing.Locations()
	j := &joiner[S]{out: out, limiter: limiter}
	j.changes = changeList{locations: locations, stateWords: p.words, stride: p.words + locations.Words()}
	j.overwrites = overwriteFinder[S]{
		rules:    p.rules,
		branches: out.branches,
		changes:  &j.changes,
		limiter:  limiter,
		turn:     usercode.NewTurn(len(p.info.Processes), nil),
		found:    map[overwrite]*packing.Location{},
	}
	j.conflict = func(earlier, later int) bool { return j.overwrites.between(earlier, later) != nil }
	assignments := make([]uint64, j.changes.stride)
	for i := p.words; i < len(assignments); i++ {
		assignments[i] = math.MaxUint64
	}
	j.scheduler = step.NewScheduler(step.Daemon(p.info.Assumptions.Daemon), len(p.info.Processes), assignments, j)
	return j
}

// join adds every step of the current branches, and after them the branches that failed.
// Only the steps in which all the obliged processes move are added.
func (j *joiner[S]) join(ctx context.Context, obliged ...int) {
	j.ctx = ctx
	j.offerBranches()
	for _, process := range obliged {
		j.scheduler.Oblige(process)
	}
	switch steps := j.scheduler.Count(usercode.MaxBranches); {
	case steps > usercode.MaxBranches:
		j.limiter.err = cmp.Or(j.limiter.err, errTooManySuccessors)
	case steps > 0 && j.limiter.err == nil:
		j.overwrites.find(ctx, &j.out.eval.pristine)
		j.scheduler.Conflict = nil
		if len(j.overwrites.found) > 0 {
			j.scheduler.Conflict = j.conflict
		}
		if j.limiter.err == nil {
			j.scheduler.Join(j.out.eval.packed)
		}
	}
	j.out.addFailedBranches()
}

func (j *joiner[S]) offerBranches() {
	branches, source, changes := j.out.branches, j.out.eval.packed, &j.changes
	size := len(branches.list) * changes.stride
	changes.words = slices.Grow(changes.words[:0], size)[:size]
	j.scheduler.Reset()
	for i := range branches.list {
		b := &branches.list[i]
		if b.problem != nil {
			j.scheduler.OfferFailed(&b.rule.Mover)
			continue
		}
		change := changes.of(i)
		for k, word := range branches.target(b) {
			change[k] = word ^ source[k]
		}
		changes.locations.Changed(change[:len(source)], change[len(source):])
		j.scheduler.Offer(&b.rule.Mover, i, change)
	}
}

// Step adds an edge, as a step.Sink.
func (j *joiner[S]) Step(movers []int, target []uint64) bool {
	j.out.add(movers, target[:j.changes.stateWords])
	return j.limiter.tick(j.ctx)
}

// Clash adds a failed step, as a step.Sink.
func (j *joiner[S]) Clash(movers []int, both []uint64) bool {
	if both == nil {
		j.out.addFailed(movers, j.overwrites.problemAmong(movers))
	} else {
		j.out.addFailed(movers, j.doubleChange(movers, both[j.changes.stateWords:]))
	}
	return j.limiter.tick(j.ctx)
}

// doubleChange is the error of a last mover that changes some locations which others change.
func (j *joiner[S]) doubleChange(movers []int, locations []uint64) *system.Problem {
	word := slices.IndexFunc(locations, func(set uint64) bool { return set != 0 })
	first := j.changes.locations.List[64*word+bits.TrailingZeros64(locations[word])]
	return &system.Problem{
		Property: system.RunTimeError,
		Message:  fmt.Sprintf("two processes change %s in one step", first.Name),
		At:       j.out.branches.list[movers[len(movers)-1]].rule.At,
	}
}
