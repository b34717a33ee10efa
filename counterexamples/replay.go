package counterexamples

import (
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/model"
)

// A Refusal says where and why a system does not allow a trace.
type Refusal struct {
	Step int // from 1; 0 is the start
	Why  string
}

func (r *Refusal) String() string {
	if r.Step == 0 {
		return "at the start, " + r.Why
	}
	return fmt.Sprintf("at step %d, %s", r.Step, r.Why)
}

// Replay follows a trace on a system, which may have been edited since. Moves are
// matched by process, action, arguments, message, choices and fates. Where several
// steps match, those that come closest to the recorded state are tried first.
//
// It returns the longest run found, with a Refusal unless that is the whole trace
// and, if the trace Loops, comes back to a state after going round once or more. A
// step that now aborts the run early is the run's last, and is refused. Replay judges
// no property, and passes the narrator's errors on, *model.Outgrown among them.
func Replay(ctx context.Context, info *model.Info, narrator model.Narrator, t *Trace) (Run, *Refusal, error) {
	r := replayer{ctx: ctx, info: info, narrator: narrator, trace: t, slots: t.slots()}
	for _, state := range t.States() {
		r.recorded = append(r.recorded, state)
	}
	starts, err := r.starts()
	if err != nil {
		return Run{}, nil, err
	}
	// A depth-first search: the stack holds the matches that are still to try.
	stack := starts
	slices.Reverse(stack)
	tried := map[string]bool{}
	for len(stack) > 0 {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if at.index == len(t.Steps) {
			run := r.run(at)
			if !t.repeats() || r.closes(&run) {
				return run, nil, nil
			}
			r.refuse(at, at.index, fmt.Sprintf("the run no longer returns to state %d", t.Loop))
			if at.step.Target != nil && at.laps+1 < maxLaps {
				again := *at
				again.index, again.laps, again.shift = t.Loop, at.laps+1, run.Shift(t.Loop)
				stack = append(stack, &again)
			}
			continue
		}
		if at.step.Target == nil {
			r.refuse(at, at.index, "the run now ends in an error"+problemWords(at.step))
			continue
		}
		key := fmt.Sprint(at.index, at.laps, at.shift, at.step.Target)
		if tried[key] {
			continue
		}
		tried[key] = true
		next, err := r.successors(at)
		if err != nil {
			return Run{}, nil, err
		}
		slices.Reverse(next)
		stack = append(stack, next...)
	}
	return r.run(r.furthest), r.refusal, nil
}

type replayer struct {
	ctx      context.Context
	info     *model.Info
	narrator model.Narrator
	trace    *Trace
	slots    map[string]int
	recorded []model.Snapshot

	furthest *match
	refusal  *Refusal
}

// A match is a step of the system that fits step index of the trace.
type match struct {
	before   *match
	index    int
	laps     int // of the loop, completed
	step     model.Step
	shift    int64 // turns the epochs of step.Target into the trace's
	distance int   // from the recorded step and state
}

// run returns the steps up to a match.
func (r *replayer) run(m *match) Run {
	if m == nil {
		return Run{}
	}
	run := Run{Anywhere: r.trace.Anywhere, Loop: r.trace.Loop}
	for ; m.before != nil; m = m.before {
		run.Steps = append(run.Steps, m.step)
	}
	slices.Reverse(run.Steps)
	if run.First = m.step.Target; !run.Anywhere {
		run.Init = &m.step
	}
	return run
}

// maxLaps is how often a loop is taken in the hope that a state repeats.
const maxLaps = 64

// closes reports whether the run ends where one of its laps began, and sets Loop.
func (r *replayer) closes(run *Run) bool {
	last, lap := len(run.Steps), len(r.trace.Steps)-r.trace.Loop
	for loop := last - lap; loop >= r.trace.Loop; loop -= lap {
		if slices.Equal(run.State(loop), run.State(last)) {
			run.Loop = loop
			return true
		}
	}
	return false
}

func (r *replayer) refuse(last *match, step int, why string) {
	if r.refusal == nil || step > r.refusal.Step {
		r.furthest, r.refusal = last, &Refusal{Step: step, Why: plain(why)}
	}
}

func problemWords(step model.Step) string {
	for _, p := range step.Problems {
		if p.Claim < 0 {
			return ": " + p.Message
		}
	}
	return ""
}

// maxStarts is how many start states are tried when none is the recorded one.
const maxStarts = 256

func (r *replayer) starts() ([]*match, error) {
	if r.trace.Anywhere {
		return r.configuration()
	}
	var matches []*match
	consider := func(step model.Step) bool {
		if !r.sameInit(step) {
			return true
		}
		m := r.match(nil, step)
		if m.distance == 0 {
			matches = []*match{m}
			return false
		}
		matches = closestFirst(append(matches, m))
		matches = matches[:min(len(matches), maxStarts)]
		return true
	}
	// Asking for the recorded state spares a walk through all start states.
	if first := r.recorded[0]; len(first.Mail) == 0 && !r.trace.Start.Aborted && slices.Equal(r.info.Processes, r.trace.Processes) {
		if state, err := r.narrator.Restore(first); err == nil {
			if err := r.narrator.Starts(r.ctx, state, consider); err != nil || len(matches) > 0 {
				return matches, err
			}
		}
	}
	err := r.narrator.Starts(r.ctx, nil, consider)
	if len(matches) == 0 {
		r.refuse(nil, 0, "no start state has the recorded choices, losses and faulty processes")
	}
	return matches, err
}

// configuration restores state 0. Variables that are new keep a start value.
func (r *replayer) configuration() ([]*match, error) {
	var snapshot model.Snapshot
	err := r.narrator.Starts(r.ctx, nil, func(step model.Step) bool {
		if step.Target != nil {
			snapshot.Variables = slices.Clone(r.narrator.Show(step.Target).Variables)
		}
		return step.Target == nil
	})
	if err != nil {
		return nil, err
	}
	for i, v := range snapshot.Variables {
		if slot, known := r.slots[v.Path(r.info)]; known {
			snapshot.Variables[i].Value = r.recorded[0].Variables[slot].Value
		}
	}
	for _, process := range r.recorded[0].Faulty {
		if now := slices.Index(r.info.Processes, r.trace.name(process)); now >= 0 {
			snapshot.Faulty = append(snapshot.Faulty, now)
		}
	}
	state, err := r.narrator.Restore(snapshot)
	if outgrown(err) {
		return nil, err
	}
	if err != nil {
		r.refuse(nil, 0, "the configuration is no longer one of the spec's: "+err.Error())
		return nil, nil
	}
	return []*match{{step: model.Step{Target: state}}}, nil
}

func (r *replayer) successors(at *match) ([]*match, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	steps, _, err := r.narrator.Steps(r.ctx, at.step.Target)
	if err != nil {
		return nil, err
	}
	recorded := r.trace.Steps[at.index].Moves
	var matches []*match
	nearest := unlike
	for _, step := range steps {
		fit := r.compare(recorded, shiftedMoves(step.Moves, at.shift))
		if fit == alike && step.Label.Cut {
			fit = outOfBounds
		}
		if fit == alike {
			matches = append(matches, r.match(at, step))
		}
		nearest = max(nearest, fit)
	}
	if len(matches) == 0 {
		r.refuse(at, at.index+1, fmt.Sprintf("“%s” %s", Describe(r.trace.Processes, recorded), r.obstacle(at, nearest)))
	}
	return closestFirst(matches), nil
}

// obstacle says why the step after at has no match, given the best that was found.
func (r *replayer) obstacle(at *match, nearest likeness) string {
	switch nearest {
	case outOfBounds:
		return "now leaves the bounds"
	case otherFates:
		return "can no longer happen with these losses, copies or crashes"
	case otherChoices:
		return "can no longer make these choices"
	}
	mail := shiftedMail(r.narrator.Show(at.step.Target).Mail, at.shift)
	moves := r.trace.Steps[at.index].Moves
	for _, m := range moves {
		if name := r.trace.name(m.Process); name != topLevel && !slices.Contains(r.info.Processes, name) {
			return "cannot happen: there is no process " + name
		}
		if m.Received != nil && m.Received.Fate != model.Forged &&
			!slices.ContainsFunc(mail, func(e model.Envelope) bool { return r.sameMessage(*m.Received, e) }) {
			return "cannot happen: no such message is on its way"
		}
	}
	if len(moves) > 1 {
		return "are no longer enabled together"
	}
	return "is no longer enabled"
}

func (r *replayer) match(before *match, step model.Step) *match {
	m := &match{before: before, step: step, shift: step.Shift}
	if before != nil {
		m.index, m.laps, m.shift = before.index+1, before.laps, before.shift+step.Shift
	}
	m.distance = r.distance(m)
	return m
}

func closestFirst(matches []*match) []*match {
	slices.SortStableFunc(matches, func(a, b *match) int { return a.distance - b.distance })
	return matches
}
