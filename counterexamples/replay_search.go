package counterexamples

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A match is a step of the system that leads to state index of the trace.
type match struct {
	before  *match
	index   int
	depth   int // steps from the start, which may be more or fewer than index
	step    system.Step
	shift   int64         // turns the epochs of step.Target into the trace's
	crashes []system.Move // the recorded moves whose crashes are still to come
	forks   []int64       // of a start, if known
	lap     *lap          // the turn of the loop under way, if any
	// otherContents says that this step or an earlier one received other fields than recorded.
	otherContents bool
}

// A lap is one turn of a trace's loop.
type lap struct {
	start  *match
	before *lap
	number int
}

// then returns the match for a further step, which is no step of the trace.
func (m *match) then(step system.Step) *match {
	return &match{
		before: m, index: m.index, depth: m.depth + 1, step: step, shift: m.shift + step.Shift, lap: m.lap,
		otherContents: m.otherContents,
	}
}

// match returns the match for the trace's step after before, or for its start.
func (r *replayer) match(before *match, step system.Step) *match {
	m := &match{step: step, shift: step.Shift}
	if before != nil {
		m = before.then(step)
		m.index++
	}
	m.crashes = r.crashesDue(r.trace.StepInto(m.index).Moves, step.Moves)
	return m
}

func (r *replayer) done() bool { return r.outcome.Found || r.whole && r.sought == nil }

// maxDetours is how many more states than the trace has may be tried.
const maxDetours = 1 << 18

// search is depth first: the stack holds the matches that are still to try.
func (r *replayer) search(next []*match) error {
	var stack []*match
	for !r.done() {
		r.outcome.Several = r.outcome.Several || len(next) > 1
		slices.Reverse(next)
		stack = append(stack, next...)
		if len(stack) == 0 {
			break
		}
		if len(r.tried) > len(r.trace.Steps)+maxDetours {
			r.leaveOpen("too many runs fit the trace to try them all")
			break
		}
		var err error
		next, err = r.visit(stack[len(stack)-1])
		err = cmp.Or(r.ctx.Err(), err)
		if err != nil {
			return err
		}
		stack = stack[:len(stack)-1]
	}
	return nil
}

// visit looks at a match, and returns those that may follow it.
func (r *replayer) visit(at *match) ([]*match, error) {
	if r.sought != nil {
		found, err := r.sought(at.step)
		if found || err != nil {
			r.last = at
			r.outcome.Found = found
			return nil, err
		}
	}
	t := r.trace
	ends := at.index == len(t.Steps) && !t.Repeats()
	switch {
	case ends && (at.step.Target == nil || at.step.Label.Cut && len(at.step.Problems) > 0):
		r.finish(at, at.depth)
		return nil, nil
	case at.step.Target == nil:
		r.refuse(at, at.index, abortWords(at.step))
		return nil, nil
	case at.step.Label.Cut:
		why := fmt.Sprintf("“%s” now leaves the bounds", Describe(r.info.Processes, at.step.Moves))
		r.refuse(at.before, at.index, why)
		r.leaveOpen(why)
		return nil, nil
	}
	first := r.markTried(at)
	if !first {
		return nil, nil
	}
	faults, due, err := r.faultsAfter(at)
	if due || err != nil {
		return faults, err
	}
	switch {
	case ends:
		r.finish(at, at.depth)
		return nil, nil
	case at.index == len(t.Steps):
		return r.endLap(at)
	case t.Repeats() && at.index == t.Loop:
		at.lap = &lap{start: at}
	}
	return r.successors(at)
}

// markTried reports whether this run is the first to reach its state at this point of the
// trace. While there is only one run, none need be remembered.
func (r *replayer) markTried(at *match) bool {
	if !r.outcome.Several {
		return true
	}
	laps := 0
	if at.lap != nil {
		laps = at.lap.number
	}
	key := fmt.Sprint(at.index, laps, at.shift, len(at.crashes), at.step.Target)
	tried := r.tried[key]
	r.tried[key] = true
	return !tried
}

// maxLaps is how often a loop is taken in the hope that a state repeats.
const maxLaps = 64

// anotherLoop is why a loop that is broken off, as by a count of retries, settles nothing.
const anotherLoop = "it may loop or end in another way"

// endLap finishes the run if it is back where one of its laps began, and otherwise
// goes round again.
func (r *replayer) endLap(at *match) ([]*match, error) {
	for lap := at.lap; lap != nil; lap = lap.before {
		if slices.Equal(lap.start.step.Target, at.step.Target) {
			r.finish(at, lap.start.depth)
			return nil, nil
		}
	}
	why := fmt.Sprintf("the run no longer returns to state %d", r.trace.Loop)
	r.refuse(at, at.index, why)
	if at.lap.number+1 == maxLaps {
		r.outcome.Endless = true
		r.leaveUntried(anotherLoop)
		return nil, nil
	}
	again := *at
	again.index = r.trace.Loop
	again.shift = at.lap.start.shift
	again.lap = &lap{start: &again, before: at.lap, number: at.lap.number + 1}
	return r.successors(&again)
}

// successors returns the matches for the trace's step after at.
func (r *replayer) successors(at *match) ([]*match, error) {
	recorded := r.trace.Steps[at.index].Moves
	steps, status, err := r.stepsAmong(at, r.closestOptions(recorded, at.shift))
	if err != nil {
		return nil, err
	}
	closest, nearest := r.closestSteps(recorded, steps, at.shift)
	if nearest == agrees || nearest == otherContents && r.sought != nil {
		return r.matchAll(at, closest, nearest), nil
	}
	for _, step := range steps {
		r.noteLimit(step)
	}
	words := "“" + Describe(r.trace.Processes, recorded) + "” "
	switch {
	case nearest == retyped:
		return nil, &Misfit{at.index + 1, words + "has a value whose type has changed"}
	case canSkip(recorded):
		without := *at
		without.index++
		return []*match{&without}, nil
	}
	why, untried := r.obstacle(at, steps, nearest)
	r.refuse(at, at.index+1, words+why)
	r.leaveUntried(untried)
	if at.lap != nil {
		r.leaveUntried(anotherLoop)
	}
	r.outcome.MayEnd = r.outcome.MayEnd || status&system.Final != 0
	return nil, nil
}

// closestSteps returns the steps that agree best with the recorded moves, and how well.
func (r *replayer) closestSteps(recorded []system.Move, steps []system.Step, shift int64) ([]system.Step, agreement) {
	var closest []system.Step
	nearest := differs
	for _, step := range steps {
		fit := r.compare(recorded, shiftedMoves(step.Moves, shift))
		if fit > nearest {
			closest = closest[:0]
			nearest = fit
		}
		if fit == nearest && fit != differs {
			closest = append(closest, step)
		}
	}
	return closest, nearest
}

// matchAll returns a match for each of some steps, which all have the same fit.
func (r *replayer) matchAll(at *match, steps []system.Step, fit agreement) []*match {
	matches := make([]*match, len(steps))
	for i, step := range steps {
		r.recent.share(&step)
		matches[i] = r.match(at, step)
		if fit == otherContents {
			matches[i].otherContents = true
			r.leaveUntried("a message now has other contents")
		}
	}
	return r.closestFirst(matches)
}
