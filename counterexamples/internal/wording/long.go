package wording

import (
	"iter"
	"slices"

	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// Joined returns the two ends of an abridged run as one trace, which reads like the
// whole run as long as its middle is not shown. One made-up step leads from the
// beginning to the end. The trace must have a Beginning.
func Joined(t *trace.Trace) Summary {
	bridge := t.Start
	bridge.Moves = []system.Move{{Mover: t.Steps[0].Moves[0].Mover}}
	// The step must also empty the links that only the beginning uses.
	bridge.Links = slices.Clone(bridge.Links)
	for _, step := range t.Beginning.AllSteps() {
		for _, link := range step.Links {
			sameEnds := func(other trace.Link) bool { return other.From == link.From && other.To == link.To }
			if !slices.ContainsFunc(bridge.Links, sameEnds) {
				bridge.Links = append(bridge.Links, trace.Link{From: link.From, To: link.To})
			}
		}
	}
	both := *t
	both.Anywhere = t.Beginning.Anywhere
	both.Start = t.Beginning.Start
	both.Steps = slices.Concat(t.Beginning.Steps, []trace.Step{bridge}, t.Steps)
	both.Omitted = trace.Omission{}
	return Summary{Trace: &both, Hidden: t.Omitted.Steps - trace.BeginningSteps - 1}
}

// Number is what state i, and the step into it, are called in the whole run.
func (s Summary) Number(i int) int {
	if i > trace.BeginningSteps {
		i += s.Hidden
	}
	return s.Omitted.Steps + i
}

// Of a run of more than LongRun steps, KeptSteps are shown at each end and after each
// Marker. An abridged trace holds just enough for that.
const (
	LongRun   = trace.EndSteps
	KeptSteps = trace.BeginningSteps
)

// Shown yields the steps to show, the start first, each with the number of steps left
// out before it. Of a run of more than whole steps, it shows only kept steps at each
// end and after each marker.
func (s Summary) Shown(whole, kept int) iter.Seq2[int, int] {
	return func(yield func(step, gap int) bool) {
		last := len(s.Steps)
		for i := 0; i <= last; i++ {
			gap := 0
			if last > whole && i > kept {
				gap = s.gap(i, kept)
			}
			i += gap
			if !yield(i, gap) {
				return
			}
		}
	}
}

// gap returns how many steps to leave out, from step i on.
func (s Summary) gap(i, kept int) int {
	resume := len(s.Steps) - kept + 1
	for _, marked := range []int{s.CountsFrom, s.Loop} {
		if marked > 0 && i <= marked+kept {
			resume = min(resume, marked)
		}
	}
	return max(0, resume-i)
}
