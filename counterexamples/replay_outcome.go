package counterexamples

import (
	"cmp"
	"slices"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/model/system"
)

// How a replayer records what it finds in its Outcome.

// finish keeps the first run that is the whole trace.
func (r *replayer) finish(last *match, loop int) {
	if !r.whole {
		r.last = last
		r.whole = true
		r.outcome.Refusal = nil
		if r.trace.Ending == Loops {
			r.outcome.Run.Loop = loop
		}
	}
}

// refuse keeps the run that came furthest.
func (r *replayer) refuse(last *match, step int, why string) {
	if refusal := r.outcome.Refusal; !r.whole && (refusal == nil || step > refusal.Step) {
		r.last = last
		r.outcome.Refusal = &Refusal{Step: step, Why: safe.Line(why)}
	}
}

func (r *replayer) leaveOpen(why string) { r.outcome.Open = cmp.Or(r.outcome.Open, safe.Line(why)) }

func (r *replayer) leaveUntried(why string) { r.outcome.Untried = cmp.Or(r.outcome.Untried, why) }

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

// otherValues is why a move settles nothing if it lacks only its arguments or choices.
const otherValues = "it is possible with other values"

// obstacle says why none of the steps after at is a match, given how near the best came. If
// the obstacle may only put the step off, or change its values, untried says so.
func (r *replayer) obstacle(at *match, steps []system.Step, nearest agreement) (why, untried string) {
	inFlight := shifting(at.shift).Messages(r.narrator.Show(at.step.Target).Messages)
	moves := r.trace.Steps[at.index].Moves
	for _, m := range moves {
		if m.Kind == system.TimesOut {
			untried = "another move may have to come first"
		}
		if m.Received == nil || m.Received.Delivery == system.Forged {
			continue
		}
		const missing = "cannot happen: no such message is on its way"
		fits := lists.Map(inFlight, func(e system.Envelope) agreement { return r.compareMessages(*m.Received, e) })
		switch {
		case slices.Contains(fits, agrees), slices.Contains(fits, retyped):
			untried = "the message is still on its way"
		case slices.Contains(fits, otherContents):
			return missing, "one with other contents is"
		case r.someStepSends(steps, *m.Received):
			return missing, "another move can send one"
		default:
			return missing, ""
		}
	}
	switch {
	case nearest == otherFates:
		return "can no longer happen with these losses, copies or crashes", ""
	case nearest == otherChoices:
		return "can no longer make these choices", otherValues
	case nearest > differs:
		untried = otherValues
	case r.info.Assumptions.Daemon == "synchronous":
		untried = "other processes may now move with it"
	}
	if len(moves) > 1 {
		return "are no longer enabled together", untried
	}
	return "is no longer enabled", untried
}

// someStepSends reports whether a step sends a message of the recorded type, on its link.
func (r *replayer) someStepSends(steps []system.Step, recorded system.Envelope) bool {
	isLike := func(e system.Envelope) bool { return r.compareMessages(recorded, e) != differs }
	sends := func(m system.Move) bool { return slices.ContainsFunc(m.Sent, isLike) }
	return slices.ContainsFunc(steps, func(step system.Step) bool { return slices.ContainsFunc(step.Moves, sends) })
}

// collectRun fills in the outcome's run, from the last match back.
func (r *replayer) collectRun() {
	m, run := r.last, &r.outcome.Run
	if m == nil {
		return
	}
	r.outcome.OtherContents = m.otherContents
	run.Anywhere = r.trace.Anywhere
	run.Steps = make([]system.Step, m.depth)
	for ; m.before != nil; m = m.before {
		run.Steps[m.depth-1] = m.step
		if m.index > 0 && m.index == r.trace.CountsFrom {
			r.outcome.CountsFrom = m.depth
		}
	}
	run.First = m.step.Target
	if len(r.trace.StartForks) > 0 {
		run.Forks = m.forks
	}
	if !run.Anywhere {
		run.Init = &m.step
	}
}
