package counterexamples

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples/internal/safe"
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
}

// A lap is one turn of a trace's loop.
type lap struct {
	start  *match
	before *lap
	number int
}

// then returns the match for a further step, which is no step of the trace.
func (m *match) then(step system.Step) *match {
	return &match{before: m, index: m.index, depth: m.depth + 1, step: step, shift: m.shift + step.Shift, lap: m.lap}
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

func (r *replayer) closestFirst(matches []*match) []*match {
	if len(matches) < 2 {
		return matches
	}
	distances := make(map[*match]int, len(matches))
	for _, m := range matches {
		distances[m] = r.distance(m)
	}
	slices.SortStableFunc(matches, func(a, b *match) int { return distances[a] - distances[b] })
	return matches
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
		if err = cmp.Or(r.ctx.Err(), err); err != nil {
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
			r.last, r.outcome.Found = at, found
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
	case !r.isNew(at):
		return nil, nil
	}
	if faults, due, err := r.faultsAfter(at); due || err != nil {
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

// isNew reports whether no other run has come to the same place. While there is only
// one run, none need be remembered.
func (r *replayer) isNew(at *match) bool {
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
		r.outcome.Untried = why
		return nil, nil
	}
	again := *at
	again.index, again.shift = r.trace.Loop, at.lap.start.shift
	again.lap = &lap{start: &again, before: at.lap, number: at.lap.number + 1}
	return r.successors(&again)
}

// finish keeps the first run that is the whole trace.
func (r *replayer) finish(last *match, loop int) {
	if !r.whole {
		r.last, r.whole, r.outcome.Refusal, r.outcome.Run.Loop = last, true, nil, 0
		if r.trace.Ending == Loops {
			r.outcome.Run.Loop = loop
		}
	}
}

// refuse keeps the run that came furthest.
func (r *replayer) refuse(last *match, step int, why string) {
	if refusal := r.outcome.Refusal; !r.whole && (refusal == nil || step > refusal.Step) {
		r.last, r.outcome.Refusal = last, &Refusal{Step: step, Why: safe.Line(why)}
	}
}

func (r *replayer) leaveOpen(why string) { r.outcome.Open = cmp.Or(r.outcome.Open, safe.Line(why)) }

// noteLimit leaves the outcome open if a step stands for others that were given up.
func (r *replayer) noteLimit(step system.Step) {
	for _, p := range step.Problems {
		if p.Property == system.LimitReached {
			r.leaveOpen(p.Message)
		}
	}
}

func abortWords(step system.Step) string {
	for _, p := range step.Problems {
		if p.Property < 0 {
			return "the run now ends in an error: " + p.Message
		}
	}
	return "an assertion now fails, and then the move is ruled out"
}

// spellRun fills in the outcome's run, from the last match back.
func (r *replayer) spellRun() {
	m, run := r.last, &r.outcome.Run
	if m == nil {
		return
	}
	run.Anywhere, run.Steps = r.trace.Anywhere, make([]system.Step, m.depth)
	for ; m.before != nil; m = m.before {
		run.Steps[m.depth-1] = m.step
		if m.index > 0 && m.index == r.trace.CountsFrom {
			r.outcome.CountsFrom = m.depth
		}
	}
	run.First, run.Forks = m.step.Target, m.forks
	if !run.Anywhere {
		run.Init = &m.step
	}
}

// successors returns the matches for the trace's step after at.
func (r *replayer) successors(at *match) ([]*match, error) {
	steps, _, err := r.narrator.Steps(r.ctx, at.step.Target)
	if err != nil {
		return nil, err
	}
	recorded := r.trace.Steps[at.index].Moves
	var matches []*match
	nearest := unlike
	for _, step := range steps {
		fit := r.compare(recorded, shiftedMoves(step.Moves, at.shift))
		if fit == alike {
			r.recent.share(&step)
			matches = append(matches, r.match(at, step))
		}
		nearest = max(nearest, fit)
	}
	if len(matches) > 0 {
		return r.closestFirst(matches), nil
	}
	for _, step := range steps {
		r.noteLimit(step)
	}
	words := "“" + Describe(r.trace.Processes, recorded) + "” "
	switch {
	case nearest == retyped:
		return nil, &Misfit{at.index + 1, words + "has a value whose type has changed"}
	case isSpare(recorded):
		without := *at
		without.index++
		return []*match{&without}, nil
	}
	r.refuse(at, at.index+1, words+r.obstacle(at, nearest))
	return nil, nil
}

// obstacle says why the step after at has no match, given the best that was found.
func (r *replayer) obstacle(at *match, nearest likeness) string {
	switch nearest {
	case otherFates:
		return "can no longer happen with these losses, copies or crashes"
	case otherChoices:
		return "can no longer make these choices"
	}
	mail := shiftedMessages(r.narrator.Show(at.step.Target).Mail, at.shift)
	moves := r.trace.Steps[at.index].Moves
	for _, m := range moves {
		isReceived := func(e system.Envelope) bool { return r.compareMessages(*m.Received, e) != unlike }
		if m.Received != nil && m.Received.Fate != system.Forged && !slices.ContainsFunc(mail, isReceived) {
			return "cannot happen: no such message is on its way"
		}
	}
	if len(moves) > 1 {
		return "are no longer enabled together"
	}
	return "is no longer enabled"
}
