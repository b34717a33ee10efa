// Package text writes a trace for a terminal: as a list of steps, or with a lane for
// each process.
package text

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// Options say how a trace is written for a terminal.
type Options struct {
	Color bool
	// Lanes gives each process a column, fitted to Width.
	Lanes bool
	// Width is that of the terminal, or 100 if it is zero. Tables and the bars of calls are fitted to it too.
	Width int
	// All keeps the middle of a very long run.
	All bool
	// NoHeading leaves out the first line, which names the property.
	NoHeading bool
	Columns   []Column
}

// A Column is an expression, with its value in each state.
type Column struct {
	Name   string
	Values []string
}

func (c Column) at(state int) string {
	if state < len(c.Values) {
		return c.Values[state]
	}
	return ""
}

// Write writes a trace for people: what is violated and why, then each step with who
// moved, where in the spec, and what changed.
func Write(w io.Writer, t *trace.Trace, options Options) error {
	summary := wording.Summary{Trace: t}
	if t.Beginning != nil && !options.All && len(options.Columns) == 0 {
		summary = wording.Joined(t)
	}
	run := summary.WithSteps()
	p := newPrinter(w, options.Color, run.Number(len(run.Steps)))
	if !options.NoHeading {
		p.line(p.paint(wording.Strong, run.Heading()))
	}
	for _, line := range run.Explanation() {
		p.line("  " + p.paint(line.Tone, line.Text))
	}
	p.line("")
	writeSteps(p, run, options)
	writeEnding(p, run.Summary)
	writeComparison(p, run.Summary, options)
	return p.out.Flush()
}

// A view lays the steps of a run out.
type view interface {
	// writeStep writes the step into state i.
	writeStep(i int)
}

func writeSteps(p *printer, run *wording.Description, options Options) {
	shown := run.Shown(wording.LongRun, wording.KeptSteps)
	if options.All {
		shown = run.Shown(len(run.Steps), 0)
	}
	options.Columns = slices.Concat(configurationColumn(run), options.Columns)
	var v view
	if options.Lanes {
		v = newLaneView(p, run, options)
	} else {
		v = newListView(p, run, shown, options.Columns)
	}
	for i, gap := range shown {
		if gap > 0 {
			p.aside(wording.Faint, "… "+wording.Count(gap+run.Hidden, "step")+" left out …")
		}
		p.dim = run.StepInto(i).Bystander
		v.writeStep(i)
		p.dim = false
		if marker := run.Marker(i); marker != "" {
			p.aside(wording.Loop, "── "+marker+" ──")
		}
	}
}

// configurationColumn returns a column of whole configurations, or none if they are too large.
func configurationColumn(run *wording.Description) []Column {
	name, configurations := run.Configurations()
	if configurations == nil {
		return nil
	}
	width := cells.Widest(slices.Concat(configurations...))
	padded := func(value string) string { return cells.Pad(value, width) }
	rows := lists.Map(configurations, func(row []string) string { return strings.Join(lists.Map(row, padded), " ") })
	return []Column{{name, rows}}
}

func writeEnding(p *printer, run wording.Summary) {
	if closing := run.Closing(); closing.Text != "" {
		p.aside(closing.Tone, "── "+closing.Text+" ──")
	}
	// Where a run stops or loops, its whole last state matters, and the steps show only changes.
	stops := run.Ending == trace.Stuck || run.Ending == trace.Final
	if len(run.Steps) > 0 && (stops || run.Ending == trace.Loops && run.Loop > 0) {
		for _, line := range wording.StateLines(run.Processes, run.LastState()) {
			p.aside(wording.Normal, line)
		}
	}
	for _, note := range run.Notes("in parentheses") {
		p.line("  " + p.paint(wording.Faint, note))
	}
}

// WriteState writes a state: a line for each process, then the messages in flight and any outages.
func WriteState(w io.Writer, processes []string, state system.Snapshot) error {
	for _, line := range wording.StateLines(processes, state) {
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	return nil
}
