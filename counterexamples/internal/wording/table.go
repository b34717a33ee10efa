package wording

import (
	"math"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/lists"
)

// A Table is a part of the comparison of a run with an abstract system or an object.
type Table struct {
	Title string
	Rows  []Row
}

// A Row has cells that line up with those of the other rows. A row of one cell is a remark, and spans the table.
type Row struct {
	Cells []string
	Tone  Tone
	// Step is the step of the run that the row speaks of, or NoStep.
	Step int
}

// NoStep is the Step of a row that speaks of none.
const NoStep = -1

// Every is a limit on rows or calls that leaves none out.
const Every = math.MaxInt

// Tables compares the run with the system that does not allow it, if there is one. Each table keeps only
// so many of its last rows, since those explain the failure.
func (s Summary) Tables(most int) []Table {
	var tables []Table
	if s.Refinement != nil {
		tables = append(tables, s.sideBySide(most), s.possible())
	}
	if s.History != nil {
		tables = append(tables, s.order(most))
	}
	return tables
}

func remark(text string) Row { return Row{[]string{text}, Faint, NoStep} }

func lastRows(rows []Row, most int) []Row {
	if len(rows) <= most {
		return rows
	}
	first := len(rows) - most
	return append([]Row{remark(leftOutWords(first, "row"))}, rows[first:]...)
}

func leftOutWords(n int, noun string) string { return "… " + Count(n, noun) + " left out …" }

// Join puts the cells that are not empty on one line.
func (r Row) Join(between string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return cell == "" }), between)
}

// The measures of a table, in cells.
const (
	columnGap       = 2
	narrowestColumn = 14
)

// Lines lays a row out for a fixed-width font. If there are no columns, the cells after the second go below.
func (r Row) Lines(columns []int, width int) []string {
	switch {
	case len(r.Cells) == 1:
		return cells.Wrap(r.Cells[0], width)
	case columns == nil:
		return r.stacked(width)
	}
	var lines []string
	left := 0
	for i, cell := range r.Cells {
		for n, text := range cells.Wrap(cell, columns[i]) {
			if n == len(lines) {
				lines = append(lines, "")
			}
			lines[n] = cells.Pad(lines[n], left) + text
		}
		left += columns[i] + columnGap
	}
	return lists.Map(lines, func(line string) string { return strings.TrimRight(line, " ") })
}

func (r Row) stacked(width int) []string {
	const indent = "    "
	lines := cells.Wrap(Row{Cells: r.Cells[:2]}.Join("  "), width)
	for _, cell := range r.Cells[2:] {
		if cell == "" {
			continue
		}
		for _, text := range cells.Wrap(cell, width-len(indent)) {
			lines = append(lines, indent+text)
		}
	}
	return lines
}

// Columns returns the width of each column. It narrows the widest ones until the table fits
// a width, and returns nil if they would be too narrow to read.
func (t Table) Columns(width int) []int {
	var columns []int
	for _, r := range t.Rows {
		for i := 0; i < len(r.Cells) && len(r.Cells) > 1; i++ {
			if i == len(columns) {
				columns = append(columns, 0)
			}
			columns[i] = max(columns[i], min(cells.Width(r.Cells[i]), width))
		}
	}
	excess := (len(columns)-1)*columnGap - width
	for _, column := range columns {
		excess += column
	}
	for ; excess > 0; excess-- {
		widest := slices.Index(columns, slices.Max(columns))
		if columns[widest] <= narrowestColumn {
			return nil
		}
		columns[widest]--
	}
	return columns
}
