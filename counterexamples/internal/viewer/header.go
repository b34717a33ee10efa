package viewer

import (
	"fmt"
	"strings"

	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// explanation returns the markup under the heading: what the run shows, the notes on it, and its instance.
func explanation(run wording.Summary) string {
	var b strings.Builder
	for _, s := range run.Statements() {
		class := "statement"
		if s.Decides {
			class += " decides"
		}
		fmt.Fprintf(&b, `<div class="%s"><span class="%s">%s</span>`, class, s.Tone, svg.Escape(s.Text))
		if len(s.Details) > 0 {
			b.WriteString("  " + svg.Escape(strings.Join(s.Details, ", ")))
		}
		if at := placeOf(run.Trace, s.At); at != nil {
			b.WriteString("  " + placeButton(*at))
		}
		b.WriteString("</div>\n")
	}
	if notes := run.Notes("that are faded"); len(notes) > 0 {
		fmt.Fprintf(&b, "<p>%s</p>\n", svg.Escape(strings.Join(notes, " ")))
	}
	fmt.Fprintf(&b, `<p class="faint">%s</p>`, svg.Escape(run.Instance()))
	return b.String()
}

// placeButton returns a button that shows a line of the spec.
func placeButton(at place) string {
	state := ""
	if at.Source < 0 {
		state = " disabled"
	}
	return fmt.Sprintf(`<button class="place" data-source="%d" data-line="%d"%s>%s</button>`,
		at.Source, at.Line, state, svg.Escape(at.Label))
}
