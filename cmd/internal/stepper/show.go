package stepper

import (
	"context"
	"fmt"
	"strconv"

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

// showNext shows what is violated here, and the moves on offer.
func (s *Session) showNext(ctx context.Context) error {
	violations, err := s.violations(ctx)
	if err != nil {
		return err
	}
	for _, words := range violations {
		fmt.Fprintf(s.Out, "! %s; \"trace\" explains\n", words)
	}
	if s.status&system.Final != 0 {
		fmt.Fprintln(s.Out, mayEnd)
	}
	return s.showMoves(ctx, listed)
}

func (s *Session) showMoves(ctx context.Context, most int) error {
	if len(s.next) == 0 {
		fmt.Fprintln(s.Out, noMoves)
		return nil
	}
	shown, err := s.moves(ctx, most)
	if err != nil {
		return err
	}
	if s.begun() {
		fmt.Fprintln(s.Out, "moves")
	} else {
		fmt.Fprintln(s.Out, "start states")
	}
	for i, move := range shown {
		if move.Remark != "" {
			move.Text += " (" + move.Remark + ")"
		}
		fmt.Fprintf(s.Out, "%*d  %s\n", 2+len(strconv.Itoa(len(shown))), i+1, move.Text)
	}
	if hidden := len(s.next) - len(shown); hidden > 0 {
		fmt.Fprintf(s.Out, "  ... \"moves\" lists %d more\n", hidden)
	} else if s.moreStarts {
		fmt.Fprintf(s.Out, "  ... only the first %d are offered; --from starts in a saved run\n", maxStarts)
	}
	return nil
}
