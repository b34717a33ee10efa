package gosystem

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// Two movers of one step may not assign the same location. A Go function shows only
// the assignments that change something, so "x = false" on a false x leaves no
// sign. It matters if another mover changes x. Each effect is therefore run again
// with each such change made, one at a time, to see whether it overwrites the change.

// An overwrite is a pair of branches of different processes. The first changes a
// location, to which the second assigns its old value.
type overwrite struct{ changer, overwriter int }

// An overwriteFinder finds the overwrites among the branches of a state.
type overwriteFinder[S comparable] struct {
	rules    []Rule[S]
	branches *branchList
	changes  *changeList
	limiter  *limiter

	turn usercode.Turn
	// changed is the source with one location changed, and next what an effect makes of that.
	changed, next packing.Cell[S]

	found map[overwrite]*packing.Location // with the first location of each
}

func (f *overwriteFinder[S]) find(ctx context.Context, source *packing.Cell[S]) {
	if len(f.found) > 0 {
		clear(f.found)
	}
	for changer := range f.branches.list {
		b := &f.branches.list[changer]
		if b.problem != nil {
			continue
		}
		for word, rest := range f.changes.locationsOf(changer) {
			for ; rest != 0 && f.limiter.err == nil; rest &= rest - 1 {
				location := uint(64*word + bits.TrailingZeros64(rest))
				f.changed = *source
				f.changes.locations.List[location].Unpack(f.branches.target(b), f.changed.Bytes())
				for other := 0; other < len(f.branches.list); {
					other = f.runOthers(ctx, changer, location, other)
				}
			}
		}
	}
}

// runOthers runs the branches from first on that could overwrite one change. No run of
// the model need reach the changed state, so a panic there is no error. It only ends
// this call, which returns the branch to go on from.
func (f *overwriteFinder[S]) runOthers(ctx context.Context, changer int, index uint, first int) (other int) {
	branches, location := f.branches.list, &f.changes.locations.List[index]
	process := branches[changer].rule.Mover.Process
	defer func() {
		if recover() != nil {
			// What the effect assigned before its panic counts.
			if !location.Same(f.next.Bytes(), f.changed.Bytes()) {
				f.record(overwrite{changer, other}, location)
			}
			other++
		}
	}()
	for other = first; other < len(branches); other++ {
		b := &branches[other]
		// Two changes of one location clash in any case.
		if b.rule.Mover.Process == process || b.problem != nil || f.changes.changes(other, index) {
			continue
		}
		f.next.State = f.changed.State
		f.turn.Repeat(b.forks)
		f.rules[b.index].Effect(&f.next.State, &f.turn)
		if !location.Same(f.next.Bytes(), f.changed.Bytes()) {
			f.record(overwrite{changer, other}, location)
		}
		more := f.limiter.tick(ctx)
		if !more {
			break
		}
	}
	return len(branches)
}

func (f *overwriteFinder[S]) record(o overwrite, location *packing.Location) {
	if f.found[o] == nil {
		f.found[o] = location
	}
}

// between returns a location in which either of two branches overwrites the other, or nil.
func (f *overwriteFinder[S]) between(a, b int) *packing.Location {
	return cmp.Or(f.found[overwrite{a, b}], f.found[overwrite{b, a}])
}

// problemAmong returns the error of a step whose movers have an overwrite.
func (f *overwriteFinder[S]) problemAmong(movers []int) *system.Problem {
	for _, a := range movers {
		for _, b := range movers {
			location := f.found[overwrite{a, b}]
			if location == nil {
				continue
			}
			changer, overwriter := f.branches.list[a].rule, f.branches.list[b].rule
			return &system.Problem{Property: system.RunTimeError, At: overwriter.At, Message: fmt.Sprintf(
				"two processes assign %[1]s in one step: %[2]s would overwrite the change of %[3]s; "+
					"if %[2]s assigns it only under a condition on %[1]s, move that condition to its guard",
				location.Name, overwriter.name, changer.name)}
		}
	}
	return nil
}
