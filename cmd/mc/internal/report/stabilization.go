package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/properties"
)

const (
	histogramRows = 12
	histogramBar  = 32
)

func (s Style) writeStabilization(w io.Writer, name string, figures *properties.Stabilization) {
	fmt.Fprintf(w, "%s: %s, %s legitimate\n", s.paint(ansi.Bold, name),
		Count(figures.Configurations, "configuration"), humanize.Comma(figures.Legitimate))
	rows := [][]cell{
		{{text: "closure"}, {text: figures.Closure.String(), color: verdictColors[figures.Closure]}},
		{{text: "convergence"}, {text: figures.Convergence.String(), color: verdictColors[figures.Convergence]}},
	}
	if worst := figures.Worst; worst != nil && worst.Unbounded() {
		unbounded := "unbounded from " + Count(figures.Unbounded, "configuration")
		rows = append(rows, []cell{{text: "worst case"}, {text: unbounded}})
	} else if worst != nil {
		rows = append(rows, []cell{{text: "worst case"}, {text: Count(int64(worst.Value), "step")}})
	}
	if len(figures.Inputs) > 0 {
		inputs := strings.Join(figures.Inputs, ", ") + " (never assigned: start values only)"
		rows = append(rows, []cell{{text: "inputs"}, {text: inputs, wraps: true}})
	}
	s.grid(w, "  ", rows)
	if len(figures.Histogram) > 1 {
		fmt.Fprintln(w)
		s.grid(w, "  ", histogram(figures.Histogram))
	}
}

func histogram(counts []int64) [][]cell {
	span := (len(counts) + histogramRows - 1) / histogramRows
	var sums []int64
	for bucket := range slices.Chunk(counts, span) {
		var sum int64
		for _, n := range bucket {
			sum += n
		}
		sums = append(sums, sum)
	}
	most := max(slices.Max(sums), 1)
	rows := [][]cell{{
		{text: "steps", color: ansi.Faint, right: true},
		{text: "configurations", color: ansi.Faint, right: true},
		{},
	}}
	for i, sum := range sums {
		first, last := i*span, min((i+1)*span, len(counts))-1
		steps := strconv.Itoa(first)
		if last > first {
			steps += ".." + strconv.Itoa(last)
		}
		bar := strings.Repeat("■", int((sum*histogramBar+most-1)/most))
		rows = append(rows, []cell{
			{text: steps, right: true},
			{text: humanize.Comma(sum), right: true},
			{text: bar, color: ansi.Faint},
		})
	}
	return rows
}
