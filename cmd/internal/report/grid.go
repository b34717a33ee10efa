package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/mc/mc/counterexamples/ansi"
)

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
