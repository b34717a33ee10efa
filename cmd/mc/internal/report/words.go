// Package report words the outcomes of checks and tests: as text for people, and
// as JSON, CSV, JUnit XML and GitHub annotations for other programs.
//
// Text is written without a look at write errors, so the writer must keep its
// first one, as a bufio.Writer does.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
	"github.com/mitchellh/go-wordwrap"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/internal/ansi"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A Style says how text looks, and how much of it there is.
type Style struct {
	counterexamples.TextOptions
	Witnesses bool // show the runs that bear a claim out, too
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

type cell struct {
	text  string
	color ansi.Color
	right bool
	wraps bool // only in the last column
}

// grid writes rows with their columns aligned. A text/tabwriter would count colour
// sequences as text, and cannot align just some columns to the right.
func (s Style) grid(w io.Writer, indent string, rows [][]cell) {
	widths := columnWidths(rows)
	for _, row := range rows {
		var line []string
		column := len(indent)
		for i, c := range row {
			padding := strings.Repeat(" ", widths[i]-runewidth.StringWidth(c.text))
			if c.wraps {
				c.text = s.hanging(column, c.text)
			}
			column += widths[i] + len(gutter)
			if c.right {
				line = append(line, padding+s.paint(c.color, c.text))
			} else {
				line = append(line, s.paint(c.color, c.text)+padding)
			}
		}
		fmt.Fprintln(w, strings.TrimRight(indent+strings.Join(line, gutter), " "))
	}
}

const gutter = "  "

// columnWidths takes rows of one length, at least one.
func columnWidths(rows [][]cell) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, c := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(c.text))
		}
	}
	return widths
}

func gridWidth(indent string, rows [][]cell) int {
	total := len(indent) - len(gutter)
	for _, width := range columnWidths(rows) {
		total += len(gutter) + width
	}
	return total
}

// Label tells an instance from the others of its spec: "N=3 K=2 graph(0-1, 1-2)".
// member is empty unless the instance belongs to a family of topologies.
func Label(params []system.Binding, member string) string {
	var parts []string
	for _, param := range params {
		parts = append(parts, param.Name+"="+param.Value.String())
	}
	return join(" ", append(parts, member)...)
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

var assumptionNames = []string{"network", "faults", "daemon", "fairness", "topology", "timeouts"}

func assumptionValues(a system.Assumptions) []string {
	return []string{a.Network, a.Faults, a.Daemon, a.Fairness, a.Topology, a.Timeouts}
}

func assumptionWords(a system.Assumptions) string {
	var parts []string
	for i, value := range assumptionValues(a) {
		if value != "" {
			parts = append(parts, assumptionNames[i]+" "+value)
		}
	}
	return strings.Join(parts, "; ")
}

// join leaves out the empty parts.
func join(between string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(p string) bool { return p == "" }), between)
}

// Count words a number of things: "1 state", "1,024 states".
func Count[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.Comma(int64(n)) + " " + thing
}

func seconds(d time.Duration) string {
	if d >= time.Minute {
		return d.Round(time.Second).String()
	}
	return fmt.Sprintf("%.2fs", d.Seconds())
}

func indented(indent, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return b.String()
}

// traceText renders a run. A trace that cannot be rendered says so in its place.
func (s Style) traceText(trace *counterexamples.Trace) string {
	var b strings.Builder
	if err := counterexamples.WriteText(&b, trace, s.TextOptions); err != nil {
		fmt.Fprintln(&b, "the run cannot be shown:", err)
	}
	return b.String()
}
