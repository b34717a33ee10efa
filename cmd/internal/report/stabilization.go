package report

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/properties"
)

const (
	histogramRows = 12
	histogramBar  = 32
)

func (s Style) writeStabilization(w io.Writer, name string, figures *properties.Stabilization) {
	fmt.Fprintf(w, "%s: %s\n", s.paint(ansi.Bold, name), configurationWords(figures))
	s.grid(w, "  ", stabilizationCells(figures))
	if len(figures.Histogram) > 1 {
		fmt.Fprintln(w)
		s.grid(w, "  ", histogram(figures.Exact().Histogram))
	}
}

func configurationWords(figures *properties.Stabilization) string {
	counts := figures.Exact()
	return bigCount(counts.Configurations, "configuration") + ", " + commas(counts.Legitimate) + " legitimate"
}

func stabilizationCells(figures *properties.Stabilization) [][]cell {
	rows := [][]cell{
		{{text: "closure"}, {text: figures.Closure.String(), color: verdictColors[figures.Closure]}},
		{{text: "convergence"}, {text: figures.Convergence.String(), color: verdictColors[figures.Convergence]}},
	}
	if worst := figures.Worst; worst != nil && worst.Unbounded() {
		unbounded := "unbounded from " + bigCount(figures.Exact().Unbounded, "configuration")
		rows = append(rows, []cell{{text: "worst case"}, {text: unbounded}})
	} else if worst != nil {
		rows = append(rows, []cell{{text: "worst case"}, {text: Count(int64(worst.Value), "step")}})
	}
	if len(figures.Inputs) > 0 {
		inputs := strings.Join(figures.Inputs, ", ") + " (never assigned: start values only)"
		rows = append(rows, []cell{{text: "inputs"}, {text: inputs, wraps: true}})
	}
	return rows
}

func histogram(counts []*big.Int) [][]cell {
	span := (len(counts) + histogramRows - 1) / histogramRows
	var sums []*big.Int
	for bucket := range slices.Chunk(counts, span) {
		sum := new(big.Int)
		for _, n := range bucket {
			sum.Add(sum, n)
		}
		sums = append(sums, sum)
	}
	return bars("steps", "configurations", sums, 0, int64(len(counts)-1), int64(span))
}

// bars draws how many things have each range of a unit. The ranges go from least to last, and are span long.
func bars(unit, things string, sums []*big.Int, least, last, span int64) [][]cell {
	most := slices.MaxFunc(append(sums, big.NewInt(1)), (*big.Int).Cmp)
	rows := [][]cell{{
		{text: unit, color: ansi.Faint, right: true},
		{text: things, color: ansi.Faint, right: true},
		{},
	}}
	for i, sum := range sums {
		first := least + int64(i)*span
		steps := strconv.FormatInt(first, 10)
		if end := min(first+span-1, last); end > first {
			steps += ".." + strconv.FormatInt(end, 10)
		}
		bar := strings.Repeat("■", barLength(sum, most))
		rows = append(rows, []cell{
			{text: steps, right: true},
			{text: commas(sum), right: true},
			{text: bar, color: ansi.Faint},
		})
	}
	return rows
}

// barLength rounds up, so that only a count of 0 has no bar.
func barLength(count, most *big.Int) int {
	length, rest := new(big.Int).QuoRem(new(big.Int).Mul(count, big.NewInt(histogramBar)), most, new(big.Int))
	return int(length.Int64()) + rest.Sign()
}
