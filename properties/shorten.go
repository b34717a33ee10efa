package properties

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// leastEffort is how many states a search for shortest runs may always store.
// Beyond that it may store twice as many as the search that found them.
const leastEffort = 1 << 19

// shorten makes the runs of a survey shortest by a search that follows every order
// of steps, or, where that is too large, shrinks them. If both searches stop at a
// violation, it returns the second: that is the answer without the reduction.
func (c *checker) shorten(claims []int, s *survey) (*survey, error) {
	shorter, err := c.shortenOrShrink(claims, s)
	if _, outgrown := errors.AsType[*system.Outgrown](err); outgrown {
		// The check starts again, and these runs stand if that is cut short.
		for _, seen := range s.seen {
			if seen != nil {
				seen.finding.MaybeNotShortest = true
			}
		}
		return nil, cmp.Or(c.recordSightings(s.seen), err)
	}
	return shorter, err
}

func (c *checker) shortenOrShrink(claims []int, s *survey) (*survey, error) {
	watches, wanted := c.watches(claims), false
	halted := s.End == explorer.Stopped && !c.options.KeepGoing
	for i, claim := range slices.Concat(claims, mishaps) {
		wanted = wanted || s.seen[claim] != nil
		if !halted {
			watches[i].Stop, watches[i].Passive = false, s.seen[claim] == nil
		}
	}
	if !wanted {
		return s, nil
	}
	options := c.searchOptions("shortening")
	options.MaxStates = max(leastEffort, 2*s.States)
	again, err := c.search(claims, watches, system.Reductions{Symmetry: !c.options.NoSymmetry}, options)
	if stop, _ := StopOf(c.ctx, err); err != nil && stop == Finished && c.ctx.Err() == nil {
		return nil, err
	}
	if err == nil && halted && (again.End == explorer.Stopped || again.End == explorer.Complete) {
		return again, nil
	}
	long := map[int]*sighting{}
	for claim, seen := range s.seen {
		if seen != nil && again != nil && again.seen[claim] != nil {
			s.seen[claim] = again.seen[claim]
		} else {
			long[claim] = seen
		}
	}
	err = c.shrinkAll(long)
	maps.Copy(s.seen, long)
	return s, err
}

// shrinkAll replaces each run by one that shows the same, and is no longer.
func (c *checker) shrinkAll(sightings map[int]*sighting) error {
	for _, claim := range slices.Sorted(maps.Keys(sightings)) {
		seen := sightings[claim]
		if seen == nil || len(seen.run.Steps) == 0 {
			continue
		}
		seen.finding.MaybeNotShortest = true
		if seen.run.Omitted.Steps > 0 {
			continue // only its end is known
		}
		shrunk, err := c.shrink(claim, seen)
		if stop, _ := StopOf(c.ctx, err); stop != Finished {
			continue
		} else if err != nil {
			return err
		}
		sightings[claim] = shrunk
	}
	return nil
}

// The effort of shrinking, in steps tried. Telling a step costs many tries.
const (
	shrinkEffort = 20_000_000
	tellEffort   = 100
)

// A shrinker leaves moves out of a run for as long as the rest still shows a claim.
type shrinker struct {
	*checker
	claim  int
	places map[string]*place
	moves  map[string]int // numbers for the descriptions of steps
	effort int
}

// A place is a state, with its steps once it is told.
type place struct {
	state system.State
	next  map[int]*place
	shows bool
}

// A hop is a move and where it leads.
type hop struct {
	move int
	to   *place
}

// shrink returns a run that shows the same, and is no longer.
func (c *checker) shrink(claim int, seen *sighting) (*sighting, error) {
	s := shrinker{checker: c, claim: claim, places: map[string]*place{}, moves: map[string]int{}}
	steps := seen.run.Steps
	if seen.finding.Ending == counterexamples.Fails {
		steps = steps[:len(steps)-1]
	}
	first := s.place(seen.run.First)
	var hops []hop
	for _, step := range steps {
		if s.spent() {
			return seen, nil
		}
		hops = append(hops, hop{s.move(step), s.place(step.Target)})
	}
	hops = withoutCycles(first, hops)
	for size := max(1, len(hops)/2); size > 0 && !s.spent(); {
		before := len(hops)
		for at := 0; at < len(hops) && !s.spent(); {
			shorter, shows, err := s.try(first, hops[:at], hops[min(at+size, len(hops)):])
			if err != nil {
				return nil, err
			}
			if shows {
				hops = withoutCycles(first, shorter)
			} else {
				at += size
			}
		}
		if len(hops) == before || size > 1 {
			size /= 2
		}
	}
	path := []system.State{first.state}
	for _, h := range hops {
		path = append(path, h.to.state)
	}
	shrunk, err := c.sight(claim, path, asItIs)
	if err != nil {
		return nil, err
	}
	if shrunk == nil {
		return nil, disagreement("once shrunk, it does not show %s", c.property(claim).Name)
	}
	if shrunk.run.Omitted.Steps == 0 {
		shrunk.run.Init, shrunk.run.Forks = seen.run.Init, seen.run.Forks
	}
	shrunk.finding.MaybeNotShortest = true
	return shrunk, nil
}

// spent reports whether the effort, the time or the memory for shrinking is used up.
func (s *shrinker) spent() bool {
	const placeBytes, leastBytes = 256, 16 << 20
	bytes := int64(len(s.places)) * (placeBytes + 2*int64(s.info.StateBytes))
	return s.effort >= shrinkEffort || bytes > max(s.options.Memory/2, leastBytes) || s.ctx.Err() != nil
}

// try goes on from the kept hops with those moves of the rest that are possible,
// until a state shows the claim.
func (s *shrinker) try(first *place, kept, rest []hop) (hops []hop, shows bool, err error) {
	at := first
	if len(kept) > 0 {
		at = kept[len(kept)-1].to
	}
	for i := 0; ; i++ {
		if err := s.tellOf(at); err != nil {
			return nil, false, err
		}
		if at.shows {
			return slices.Concat(kept, hops), true, nil
		}
		if i == len(rest) || s.spent() {
			return nil, false, nil
		}
		s.effort++
		if to := at.next[rest[i].move]; to != nil {
			hops, at = append(hops, hop{rest[i].move, to}), to
		}
	}
}

func (s *shrinker) tellOf(p *place) error {
	if p.next != nil {
		return nil
	}
	steps, status, err := s.narrator.Steps(s.lasting, p.state)
	if err != nil {
		return err
	}
	s.effort += tellEffort * (1 + len(steps))
	finding, _ := s.around(s.claim, p.state, steps, status)
	p.next, p.shows = map[int]*place{}, finding != nil
	for _, step := range slices.Backward(steps) {
		if step.Target != nil && !step.Label.Cut {
			p.next[s.move(step)] = s.place(step.Target)
		}
	}
	return nil
}

func (s *shrinker) place(state system.State) *place {
	key := stateKey(state)
	if s.places[key] == nil {
		s.places[key] = &place{state: state}
	}
	return s.places[key]
}

func (s *shrinker) move(step system.Step) int {
	words := counterexamples.Describe(s.info.Processes, step.Moves)
	if _, known := s.moves[words]; !known {
		s.moves[words] = len(s.moves)
	}
	return s.moves[words]
}

// withoutCycles leaves each state after its last visit.
func withoutCycles(first *place, hops []hop) []hop {
	onward := map[*place]int{}
	for i, h := range hops {
		onward[h.to] = i + 1
	}
	var direct []hop
	for i := onward[first]; i < len(hops); i = onward[hops[i].to] {
		direct = append(direct, hops[i])
	}
	return direct
}
