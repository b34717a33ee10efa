package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/properties"
)

var sampleColumns = []string{
	"scheduler", "origin", "counter", "runs", "finished", "missed", "uncounted", "at_step_limit", "out_of_bounds",
	"mean", "probability", "low", "high", "mean_at_least", "min", "max", "claimed", "histogram", "shortfall",
	"approximate",
}

// WriteSamplesCSV writes a row for each property of each instance of a simulation.
func (c *Check) WriteSamplesCSV(w io.Writer) error {
	fixed := slices.Concat([]string{"property", "kind", "verdict"}, sampleColumns,
		assumptionNames, []string{"seed", "stopped"})
	var head []string
	for _, param := range c.Instances[0].Report.Params {
		head = append(head, columnName("param", param.Name, fixed))
	}
	rows := [][]string{append(head, fixed...)}
	for _, instance := range c.Instances {
		r := instance.Report
		var params []string
		for _, param := range r.Params {
			params = append(params, param.Value.String())
		}
		seed, results := "", shown(r)
		if r.Simulation != nil {
			seed = strconv.FormatUint(r.Simulation.Seed, 10)
		}
		assumed := make([]string, len(assumptionNames))
		copy(assumed, assumptionValues(r.Assumptions))
		if len(results) == 0 {
			results = []properties.Result{{}} // an instance that never started still has a row
		}
		for _, result := range results {
			rows = append(rows, slices.Concat(params, []string{result.Name, result.Kind, result.Verdict.String()},
				sampleFields(result.Sample), assumed, []string{seed, string(r.Stopped)}))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// sampleFields returns the values of the sampleColumns.
func sampleFields(s *properties.Sample) []string {
	if s == nil {
		return make([]string, len(sampleColumns))
	}
	var low, high, claimed string
	if s.Interval != nil {
		low, high = estimate(&s.Interval.Low), estimate(&s.Interval.High)
	}
	if s.Claimed != nil {
		claimed = decimal(*s.Claimed)
	}
	var bins []string
	for _, bin := range s.Histogram {
		bins = append(bins, fmt.Sprintf("%d=%d", bin.Cost, bin.Runs))
	}
	return []string{
		string(s.Scheduler), string(s.Origin), s.Counter, whole(&s.Runs), whole(&s.Finished), whole(&s.Missed),
		whole(&s.Uncounted), whole(&s.AtStepLimit), whole(&s.OutOfBounds), estimate(s.Mean), estimate(s.Probability),
		low, high, estimate(s.MeanAtLeast), whole(s.Min), whole(s.Max), claimed,
		strings.Join(bins, "; "), s.Shortfall, whole(&s.Approximate),
	}
}

func whole(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}

func estimate(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'g', 9, 64)
}
