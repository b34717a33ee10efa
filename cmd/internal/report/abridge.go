package report

import (
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/properties"
)

// An Abridger returns as much of a run as a report has the time and memory to show.
type Abridger func(*counterexamples.Trace) *counterexamples.Trace

// Abridged returns a copy of the check, with each of its runs passed through abridge.
func (c *Check) Abridged(abridge Abridger) *Check {
	check := *c
	check.Instances = slices.Clone(c.Instances)
	for i, instance := range check.Instances {
		report := *instance.Report
		report.Results = slices.Clone(report.Results)
		for j, result := range report.Results {
			if result.Trace != nil {
				report.Results[j].Trace = abridge(result.Trace)
			}
		}
		check.Instances[i].Report = &report
	}
	return &check
}

// AbridgedReplay returns a copy of a replay, with its run passed through abridge.
func AbridgedReplay(replayed *properties.Replayed, abridge Abridger) *properties.Replayed {
	shown := *replayed
	if replayed.Trace == nil {
		return &shown
	}
	shown.Trace = abridge(replayed.Trace)
	shown.Shown = nil
	for _, column := range replayed.Shown {
		shown.Shown = append(shown.Shown, column[len(column)-len(shown.Trace.Steps)-1:])
	}
	return &shown
}
