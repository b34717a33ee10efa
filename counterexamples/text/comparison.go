package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// A row is a line of a table.
type row struct {
	tone  wording.Tone
	cells []string
}

// writeTable writes a title, and under it rows whose cells line up.
func writeTable(p *printer, title string, rows []row) {
	p.line("")
	p.line("  " + p.paint(wording.Strong, safe.Line(title)))
	var widths []int
	for _, r := range rows {
		for i, cell := range r.cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], cells.Width(cell))
		}
	}
	for _, r := range rows {
		line := ""
		for i, cell := range r.cells {
			line += cells.Pad(cell, widths[i]+2)
		}
		p.line("    " + p.paint(r.tone, strings.TrimRight(line, " ")))
	}
}

// leftOut is how many of so many rows are not shown. The last ones explain the failure.
func leftOut(rows int, all bool) int {
	if all {
		return 0
	}
	return max(0, rows-wording.KeptSteps)
}

func lastRows(rows []row, all bool) []row {
	if n := leftOut(len(rows), all); n > 0 {
		return append([]row{{wording.Faint, []string{"…"}}}, rows[n:]...)
	}
	return rows
}

func writeComparison(p *printer, t *trace.Trace, all bool) {
	if t.Refinement != nil {
		writeSideBySide(p, t, all)
		writePossible(p, t.Refinement)
	}
	if t.History != nil {
		writeBars(p, t, all)
		writeOrder(p, t, all)
	}
}

func byName(variables []system.Binding) map[string]system.Value {
	values := map[string]system.Value{}
	for _, b := range variables {
		values[b.Name] = b.Value
	}
	return values
}

// writeSideBySide has a row for each step of the abstract system, and one for the step that it cannot match.
func writeSideBySide(p *printer, t *trace.Trace, all bool) {
	r := t.Refinement
	own := func(step int) []string {
		return []string{strconv.Itoa(step), wording.Brief(t.Processes, t.StepInto(step).Moves)}
	}
	var rows []row
	values := map[string]system.Value{}
	for _, step := range r.Run {
		each := row{wording.Faint, []string{"", "(hidden)"}}
		if !step.Hidden {
			each = row{wording.Normal, own(step.Step)}
		}
		each.cells = append(each.cells, wording.Brief(r.Processes, step.Moves), wording.Changes(values, step.Changed))
		rows = append(rows, each)
		for _, b := range step.Changed {
			values[b.Name] = b.Value
		}
	}
	unmatched := append(own(len(t.Steps)), "(no match)", wording.Changes(byName(r.Before), r.After))
	rows = lastRows(append(rows, row{wording.Harm, unmatched}), all)
	heading := row{wording.Faint, []string{"", safe.Line(t.Spec), safe.Line(r.Abstract)}}
	writeTable(p, "The steps that "+r.Abstract+" sees:", append([]row{heading}, rows...))
}

func writePossible(p *printer, r *system.Refinement) {
	before := byName(r.Before)
	rows := lists.Map(r.Possible, func(step system.AbstractStep) row {
		return row{cells: []string{wording.Brief(r.Processes, step.Moves), wording.Changes(before, step.Changed)}}
	})
	if r.MorePossible > 0 {
		rows = append(rows, row{wording.Faint, []string{fmt.Sprintf("… and %d more", r.MorePossible)}})
	}
	if len(rows) == 0 {
		rows = []row{{cells: []string{"nothing that changes the mapped variables"}}}
	}
	writeTable(p, "What "+r.Abstract+" could have done instead:", rows)
}

// writeBars draws each operation as a bar, with a column for each step in which one begins or ends.
func writeBars(p *printer, t *trace.Trace, all bool) {
	h := t.History
	first := leftOut(len(h.Operations), all)
	var steps []int
	for _, o := range h.Operations[first:] {
		steps = append(steps, o.Invoked, max(o.Invoked, o.Responded))
	}
	slices.Sort(steps)
	steps = slices.Compact(steps)
	width := len(strconv.Itoa(len(t.Steps))) + 2
	axis := lists.Map(steps, func(step int) string { return cells.Pad(strconv.Itoa(step), width) })
	rows := []row{{wording.Faint, []string{"", "step", strings.Join(axis, "")}}}
	if first > 0 {
		rows = append(rows, row{wording.Faint, []string{"…"}})
	}
	for i, o := range h.Operations[first:] {
		begin, end := width*slices.Index(steps, o.Invoked), width*slices.Index(steps, o.Responded)
		each, bar := row{}, "│"
		if o.Responded == system.StillOpen {
			bar = "├" + strings.Repeat("─", width*len(steps)-begin-2) + "…"
		} else if end > begin {
			bar = "├" + strings.Repeat("─", end-begin-1) + "┤"
		}
		each.cells = []string{safe.Line(t.ProcessName(o.Process)), wording.OperationWords(o, o.Result), spaces(begin) + bar}
		ordered := slices.ContainsFunc(h.Order, func(e system.Effect) bool { return e.Operation == first+i })
		if !ordered && o.Responded != system.StillOpen {
			each.tone, each.cells = wording.Harm, append(each.cells, "not in the order")
		}
		rows = append(rows, each)
	}
	writeTable(p, "The calls on "+h.Object+":", rows)
}

func writeOrder(p *printer, t *trace.Trace, all bool) {
	h := t.History
	rows := []row{{wording.Faint, []string{"start", "", wording.Values(h.Start)}}}
	for _, effect := range h.Order {
		o := h.Operations[effect.Operation]
		who := safe.Line(t.ProcessName(o.Process))
		rows = append(rows, row{cells: []string{who, wording.OperationWords(o, effect.Result), wording.Values(effect.State)}})
	}
	writeTable(p, "The longest order that "+h.Object+" allows:", lastRows(rows, all))
}
