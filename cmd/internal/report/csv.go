package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/properties"
)

// WriteCSV writes a row for each instance, with all that its verdict rests on.
func (c *Check) WriteCSV(w io.Writer) error {
	names := c.names()
	assumed := assumptionNames[:len(assumptionValues(c.Instances[0].Report.Assumptions))]
	fixed := slices.Concat([]string{"states", "transitions", "verdict"}, assumed,
		[]string{"within_bounds", "reductions", "never_fired", "stopped", "depth", "vacuous", "engine"})
	var head []string
	for _, param := range c.Instances[0].Report.Params {
		head = append(head, columnName("param", param.Name, slices.Concat(names, fixed)))
	}
	for _, name := range names {
		head = append(head, columnName("property", name, fixed))
	}
	rows := [][]string{append(head, fixed...)}
	for _, instance := range c.Instances {
		r := instance.Report
		var row []string
		for _, param := range r.Params {
			row = append(row, param.Value.String())
		}
		var vacuous []string
		for _, name := range names {
			row = append(row, strings.TrimSuffix(resultCell([]Instance{instance}, name, decimal).text, "-"))
			if instance.isVacuous(name) {
				vacuous = append(vacuous, name)
			}
		}
		counts := r.Exact()
		var states, transitions, depth string // empty if they were not computed
		if counts.States != nil {
			states = counts.States.String()
		}
		if counts.Transitions != nil {
			transitions = counts.Transitions.String()
		}
		if r.Depth != properties.EveryDepth {
			depth = strconv.Itoa(r.Depth)
		}
		rows = append(rows, slices.Concat(row,
			[]string{states, transitions, r.Verdict.String()},
			assumptionValues(r.Assumptions),
			[]string{
				strconv.FormatBool(r.WithinBounds), strings.Join(r.Reductions, "; "), strings.Join(r.NeverFired, "; "),
				string(r.Stopped), depth, strings.Join(vacuous, "; "), string(r.Engine),
			}))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// decimal spells no fractions, which a spreadsheet would take for dates.
func decimal(figure properties.Figure) string {
	if figure.Fraction != nil && !figure.Fraction.IsInt() {
		figure.Fraction = nil
	}
	return figure.String()
}
