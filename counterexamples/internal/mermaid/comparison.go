package mermaid

import (
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// participants counts the lanes, and the abstract system, which stands after them.
func (m *sequence) participants() int {
	if m.Refinement != nil {
		return len(m.Lanes) + 1
	}
	return len(m.Lanes)
}

// drawAbstractSteps notes what the abstract system does for step i.
func (m *sequence) drawAbstractSteps(i int) {
	for _, step := range m.Abstract[i] {
		lines := slices.DeleteFunc([]string{step.Words(), step.Changes}, func(line string) bool { return line == "" })
		m.note(fmt.Sprint("P", len(m.Lanes)), lines, 40)
	}
}

// showCalls draws a bar on the lanes that are in a call, from here on, and on no others.
func (m *sequence) showCalls(isOpen func(wording.Bar) bool) {
	wanted := make([]int, len(m.Lanes))
	for i, b := range m.bars {
		if isOpen(b) {
			wanted[m.Lane(b.Process)] = i + 1
		}
	}
	for lane, call := range wanted {
		if m.calls[lane] != call && m.calls[lane] != 0 {
			m.line("deactivate P%d", lane)
		}
		if m.calls[lane] != call && call != 0 {
			m.line("activate P%d", lane)
		}
	}
	m.calls = wanted
}

// during tests whether a call lasts from step first to step last.
func during(first, last int) func(wording.Bar) bool {
	return func(b wording.Bar) bool { return b.Invoked <= first && (b.IsOpen() || b.Responded >= last) }
}

// drawComparison ends the diagram with a note for each table.
func (m *sequence) drawComparison() {
	// Mermaid draws no bar that does not end.
	m.showCalls(func(wording.Bar) bool { return false })
	// A note that is too long loses its end, so there must be room for the title, the heading and the gap.
	most := min(m.kept, max(1, m.lines-3))
	if chart := m.Chart(most); chart != nil {
		lines := []string{chart.Title + ":"}
		if chart.Gap != "" {
			lines = append(lines, chart.Gap)
		}
		m.banner(append(lines, lists.Map(chart.Bars, barWords)...)...)
	}
	for _, table := range m.Tables(most) {
		m.banner(append([]string{table.Title + ":"}, lists.Map(table.Rows, rowWords)...)...)
	}
}

func barWords(b wording.Bar) string {
	steps := fmt.Sprintf("steps %d to %d", b.Invoked, b.Responded)
	if b.IsOpen() {
		steps = fmt.Sprint("from step ", b.Invoked)
	}
	return fmt.Sprintf("%s %s, %s: %s", b.Who, b.What, steps, b.Note())
}

// rowWords parts the cells by a sign, since Mermaid draws a run of spaces as one.
func rowWords(r wording.Row) string { return r.Join(" | ") }
