package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/properties"
)

// simulation sums what was sampled of all instances. It is nil for a check.
func (c *Check) simulation() *properties.Simulation {
	var total *properties.Simulation
	for _, instance := range c.Instances {
		if s := instance.Report.Simulation; s != nil && total == nil {
			total = new(*s)
		} else if s != nil {
			total.Runs += s.Runs
			total.Steps += s.Steps
		}
	}
	return total
}

var originWords = map[properties.Origin]string{
	properties.FromConfigurations: "random configurations",
	properties.FromCorrupted:      "legitimate ends of random runs, corrupted at random",
	properties.FromStarts:         "random start states",
	properties.FromForks:          "start states that were built by random choices",
}

// rounded spells an estimate with four digits, or as a whole number if it has more.
func rounded(x float64) string {
	if x >= 1000 {
		return humanize.Commaf(math.Round(x))
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// isChance reports whether a sample is of a probability. Only that has an interval without a mean.
func isChance(s *properties.Sample) bool { return s.Interval != nil && s.Mean == nil }

// meanWords gives a sample's mean, or says why it has none.
func meanWords(s *properties.Sample) string {
	switch {
	case s.Mean != nil:
		return "mean " + rounded(*s.Mean)
	case s.Probability != nil:
		return "probability " + rounded(*s.Probability)
	case isChance(s):
		return "probability unknown"
	case s.MeanAtLeast != nil:
		return "mean at least " + rounded(*s.MeanAtLeast)
	}
	return "no mean"
}

// sampleWords sums up a sample in a phrase.
func sampleWords(s *properties.Sample) string {
	parts := []string{meanWords(s)}
	if s.Interval != nil {
		parts[0] += " (" + rounded(s.Interval.Low) + " to " + rounded(s.Interval.High) + ")"
	}
	if s.Max != nil && !isChance(s) {
		parts = append(parts, "seen "+humanize.Comma(*s.Min)+".."+humanize.Comma(*s.Max))
	}
	if n := s.AtStepLimit + s.OutOfBounds; n > 0 {
		parts = append(parts, Count(n, "run")+" cut")
	}
	if s.Approximate > 0 {
		parts = append(parts, "may be skewed")
	}
	if s.Missed > 0 && !isChance(s) {
		parts = append(parts, Count(s.Missed, "run")+" missed the goal")
	}
	return strings.Join(parts, ", ")
}

func (s Style) writeSample(w io.Writer, name string, sample *properties.Sample) {
	fmt.Fprintf(w, "%s: %s from %s, %s scheduler\n", s.paint(ansi.Bold, name),
		Count(sample.Runs, "run"), originWords[sample.Origin], sample.Scheduler)
	var rows [][]cell
	add := func(color ansi.Color, topic, text string) {
		rows = append(rows, []cell{{text: topic, color: color}, {text: text, wraps: true}})
	}
	if sample.Interval != nil {
		add("", "95% confidence", rounded(sample.Interval.Low)+" to "+rounded(sample.Interval.High))
	}
	for _, unfinished := range []struct {
		topic string
		runs  int64
		words string
	}{
		{"cut", sample.AtStepLimit, "at the limit of " + Count(sample.StepLimit, "step") + "; raise --steps"},
		{"cut", sample.OutOfBounds, "by a bound"},
		{"missed", sample.Missed, "did not reach the goal"},
		{"not counted", sample.Uncounted, "ended before counting began"},
	} {
		if unfinished.runs > 0 {
			add(ansi.Yellow, unfinished.topic, Count(unfinished.runs, "run")+" "+unfinished.words)
		}
	}
	if sample.Approximate > 0 {
		add(ansi.Yellow, "may be skewed", Count(sample.Approximate, "run")+" had movers that were not drawn uniformly")
	}
	if sample.Shortfall != "" {
		add(ansi.Yellow, "fewer runs", sample.Shortfall)
	}
	if len(rows) > 0 {
		s.grid(w, "  ", rows)
	}
	if len(sample.Histogram) > 1 {
		fmt.Fprintln(w)
		s.grid(w, "  ", sampleHistogram(sample))
	}
}

func sampleHistogram(s *properties.Sample) [][]cell {
	least, most := *s.Min, *s.Max
	span := (most - least + histogramRows) / histogramRows
	sums := make([]*big.Int, (most-least)/span+1)
	for i := range sums {
		sums[i] = new(big.Int)
	}
	for _, bin := range s.Histogram {
		sum := sums[(bin.Cost-least)/span]
		sum.Add(sum, big.NewInt(bin.Runs))
	}
	return bars(s.Counter, "finished runs", sums, least, most, span)
}

// sampleCell is the cell of a figure in a row of a sweep, if every instance of the row has a sample of it.
func sampleCell(group []Instance, name string) (c cell, sampled bool) {
	verdict := properties.Inconclusive
	var samples []*properties.Sample
	for _, instance := range group {
		result := instance.Report.Result(name)
		if result == nil || result.Sample == nil {
			return c, false
		}
		samples, verdict = append(samples, result.Sample), verdict.And(result.Verdict)
	}
	// A family is shown by the member with the greatest mean. One without a mean outranks any.
	mean := func(s *properties.Sample) float64 {
		return *cmp.Or(s.Mean, s.Probability, new(math.Inf(1)))
	}
	shown := slices.MaxFunc(samples, func(a, b *properties.Sample) int { return cmp.Compare(mean(a), mean(b)) })
	c.text = sampleWords(shown)
	if len(group) > 1 {
		c.text = "highest: " + c.text
	}
	if verdict == properties.Violated {
		c.text, c.color = c.text+" (violated)", verdictColors[verdict]
	}
	return c, true
}

// writeUnlistedOrigins says below a sweep where starts may not have been uniform, since its rows do not.
func (c *Check) writeUnlistedOrigins(w io.Writer) {
	for _, origin := range []properties.Origin{properties.FromCorrupted, properties.FromForks} {
		hasIt := func(r properties.Result) bool { return r.Sample != nil && r.Sample.Origin == origin }
		instances := 0
		for _, instance := range c.Instances {
			if slices.ContainsFunc(instance.Report.Results, hasIt) {
				instances++
			}
		}
		if instances > 0 {
			fmt.Fprintf(w, "\n  In %s, runs began in %s.\n", Count(instances, "instance"), originWords[origin])
		}
	}
}

// shortfalls names the figures of a report that have fewer runs than were asked for.
func shortfalls(r *properties.Report) (gaps []string) {
	for _, result := range r.Results {
		if s := result.Sample; s != nil && s.Shortfall != "" {
			gaps = append(gaps, fmt.Sprintf("%s has only %s: %s", result.Name, Count(s.Runs, "run"), s.Shortfall))
		}
	}
	return gaps
}
