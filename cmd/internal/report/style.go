package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A Style says how text looks, and how much of it there is.
type Style struct {
	counterexamples.TextOptions
	Witnesses bool // show witnesses as well as counterexamples
}

var verdictColors = map[properties.Verdict]ansi.Color{
	properties.Holds:        ansi.Green,
	properties.Violated:     ansi.BoldRed,
	properties.Inconclusive: ansi.Yellow,
}

func (s Style) paint(color ansi.Color, text string) string {
	if !s.Color {
		return text
	}
	return color.Paint(text)
}

// Heading writes the lines that say what a verdict is about, and what it rests on.
func (s Style) Heading(w io.Writer, name string, params []system.Binding, assumptions system.Assumptions) {
	fmt.Fprintln(w, join(" ", s.paint(ansi.Bold, name), Label(params, "")))
	s.note(w, "assumes", assumptionWords(assumptions))
}

func (s Style) note(w io.Writer, topic, text string) { s.wrapped(w, ansi.Faint, topic, text) }

// wrapped writes "topic: text", unless the text is empty.
func (s Style) wrapped(w io.Writer, color ansi.Color, topic, text string) {
	if text != "" {
		fmt.Fprintln(w, s.paint(color, topic+":"), s.hanging(len(topic+": "), text))
	}
}

// narrowestText is the fewest columns that text is worth wrapping to.
const narrowestText = 24

// hanging wraps text that starts in a column to the terminal, if there is one.
func (s Style) hanging(column int, text string) string {
	room := s.Width - column
	if room < narrowestText {
		return text
	}
	return strings.ReplaceAll(wordwrap.WrapString(text, uint(room)), "\n", "\n"+strings.Repeat(" ", column))
}

// traceText renders a run. A trace that cannot be rendered says so in its place.
func (s Style) traceText(trace *counterexamples.Trace) string {
	var b strings.Builder
	if err := counterexamples.WriteText(&b, trace, s.TextOptions); err != nil {
		fmt.Fprintln(&b, "the run cannot be shown:", err)
	}
	return b.String()
}
