package report

import (
	"fmt"
	"io"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/internal/ansi"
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
	case replayed.Runs:
		outcome = "not violated"
	}
	where := "at the start"
	if replayed.Step > 0 {
		where = fmt.Sprint("at step ", replayed.Step)
	}
	fmt.Fprintln(w)
	s.wrapped(w, color, outcome, where+", "+replayed.Reason)
}
