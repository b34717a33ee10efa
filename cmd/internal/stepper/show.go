package stepper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// showStateAndNext shows the state, if there is one, and what can happen next.
func (s *Session) showStateAndNext(ctx context.Context) error {
	if s.state() != nil {
		if err := s.showState(ctx); err != nil {
			return err
		}
	}
	return s.showNext(ctx)
}

func (s *Session) showState(ctx context.Context) error {
	if err := s.needState(); err != nil {
		return err
	}
	trace, err := s.trace(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.Out, "state %d\n", len(s.run.Steps))
	return counterexamples.WriteState(s.Out, s.info.Processes, trace.LastState())
}

// showStep shows the one step of a trace.
func (s *Session) showStep(told *counterexamples.Trace) {
	step, indices := told.Steps[0], told.VariableIndices()
	fmt.Fprintf(s.Out, "step %d: %s\n", len(s.run.Steps), counterexamples.Describe(s.info.Processes, step.Moves))
	for _, v := range step.Changed {
		path := v.Path(s.info)
		for _, d := range counterexamples.Differences(path, told.Start.Changed[indices[path]].Value, v.Value) {
			fmt.Fprintln(s.Out, " ", changeWords(d))
		}
	}
	for _, move := range step.Moves {
		for _, sent := range move.Sent {
			if sent.Delivery == system.Normal {
				fmt.Fprintf(s.Out, "  sends %s to %s\n", sent.Message, s.info.Processes[sent.To])
			}
		}
	}
}

func changeWords(d counterexamples.Difference) string {
	switch {
	case d.Now == nil:
		return d.Path + " is removed"
	case d.Old == nil:
		return d.Path + " = " + d.Now.String() + " (added)"
	}
	return d.Path + " = " + d.Now.String()
}

func (s *Session) assignments(variables []system.Variable) (words []string) {
	for _, v := range variables {
		words = append(words, v.Path(s.info)+" = "+v.Value.String())
	}
	return words
}

// showNext shows what is violated here, and the moves on offer.
func (s *Session) showNext(ctx context.Context) error {
	findings := s.findings()
	if err := ctx.Err(); err != nil {
		return err // a condition that was stopped looks like one that failed
	}
	for _, finding := range findings {
		words := finding.Property.Name + " is violated"
		if finding.Property.At == (system.Position{}) && finding.Headline != "" {
			words = finding.Property.Name + ": " + finding.Headline
		}
		fmt.Fprintf(s.Out, "! %s; \"trace\" explains\n", words)
	}
	if s.status&system.Final != 0 {
		fmt.Fprintln(s.Out, "The run may end here.")
	}
	return s.showMoves(ctx, listed)
}

func (s *Session) showMoves(ctx context.Context, most int) error {
	if len(s.next) == 0 {
		fmt.Fprintln(s.Out, "There are no moves.")
		return nil
	}
	shown := s.next[:min(most, len(s.next))]
	told := make([]*counterexamples.Trace, len(shown))
	for i, step := range shown {
		var err error
		told[i], err = s.tell(ctx, len(s.run.Steps), step)
		if err != nil {
			return err
		}
	}
	describe := func(i int) string { return counterexamples.Describe(s.info.Processes, told[i].Steps[0].Moves) }
	if s.begun() {
		fmt.Fprintln(s.Out, "moves")
	} else {
		fmt.Fprintln(s.Out, "start states")
		describe = func(i int) string { return s.describeStart(told[i].Start, told) }
	}
	for i, step := range shown {
		remark := ""
		if step.Label.Cut {
			remark = " (leaves the bounds)"
		} else if len(step.Problems) > 0 {
			remark = " (goes wrong)"
		}
		fmt.Fprintf(s.Out, "%*d  %s%s\n", 2+len(strconv.Itoa(len(shown))), i+1, describe(i), remark)
	}
	if hidden := len(s.next) - len(shown); hidden > 0 {
		fmt.Fprintf(s.Out, "  ... \"moves\" lists %d more\n", hidden)
	} else if s.moreStarts {
		fmt.Fprintf(s.Out, "  ... only the first %d are offered; --from starts in a saved run\n", maxStarts)
	}
	return nil
}

// describeStart gives what tells a start from the others: its variables where they
// differ, who is faulty, what the network did, and its choices if no variable shows them.
func (s *Session) describeStart(start counterexamples.Step, all []*counterexamples.Trace) string {
	var differing []system.Variable
	for i, v := range start.Changed {
		differs := func(t *counterexamples.Trace) bool {
			return i < len(t.Start.Changed) && t.Start.Changed[i].Value.String() != v.Value.String()
		}
		if slices.ContainsFunc(all, differs) {
			differing = append(differing, v)
		}
	}
	words := s.assignments(differing)
	for _, process := range start.Faulty {
		words = append(words, s.info.Processes[process]+" is faulty")
	}
	// Where the network moves, the order of all the moves tells starts apart.
	inOrder := slices.ContainsFunc(start.Moves, func(m system.Move) bool { return m.Kind.OfNetwork() })
	telling := slices.DeleteFunc(slices.Clone(start.Moves), func(m system.Move) bool {
		lost := slices.ContainsFunc(m.Sent, func(e system.Envelope) bool { return e.Delivery == system.Lost })
		return !inOrder && !lost && (len(m.Choices) == 0 || len(differing) > 0)
	})
	if len(telling) > 0 {
		words = append(words, counterexamples.Describe(s.info.Processes, telling))
	}
	return cmp.Or(strings.Join(words, ", "), "the start")
}
