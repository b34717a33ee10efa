package report

import (
	"fmt"
	"io"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// WriteReplay writes as much of a run as the spec allows, and what became of it.
// show holds the expressions behind replayed.Shown. Info may be nil if it was stopped.
func (s Style) WriteReplay(w io.Writer, name string, info *system.Info, replayed *properties.Replayed, show []string) {
	if replayed.Stopped != properties.Finished {
		s.wrapped(w, ansi.Yellow, "inconclusive", replayed.Reason)
		return
	}
	s.Heading(w, name, info.Params, info.Assumptions)
	if replayed.Trace != nil {
		for i, values := range replayed.Shown {
			s.Columns = append(s.Columns, counterexamples.Column{Name: show[i], Values: values})
		}
		fmt.Fprint(w, "\n", s.traceText(replayed.Trace))
	}
	color, outcome := ansi.Green, "refused"
	switch {
	case replayed.Violates:
		color, outcome = ansi.BoldRed, "violated"
	case replayed.Inconclusive:
		color, outcome = ansi.Yellow, "inconclusive"
	case replayed.BorneOut:
		outcome = "borne out"
	case replayed.Runs, replayed.Afresh:
		outcome = "not violated"
	}
	fmt.Fprintln(w)
	for _, other := range replayed.Others {
		s.wrapped(w, ansi.Yellow, "warning", atStep(other.Step)+", the run violates another property, "+other.Property)
	}
	s.wrapped(w, color, outcome, atStep(replayed.Step)+", "+replayed.Reason)
}

func atStep(step int) string {
	if step == 0 {
		return "at the start"
	}
	return fmt.Sprint("at step ", step)
}
