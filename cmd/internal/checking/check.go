// Package checking picks the instances of a spec and checks them, for the command line and the playground alike.
package checking

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// A Meter follows the progress of the instances. Update may be called by several goroutines at once.
type Meter interface {
	Update(label string, p properties.Progress)
	Finished()
}

// ForTest narrows the options to the properties that a test names, unless they name their own.
func ForTest(options properties.Options, test lang.Test) properties.Options {
	if named := slices.Concat(test.Fails, test.Holds); options.Only == nil && len(named) > 0 {
		options.Only = named
		options.KeepGoing = len(named) > 1
	}
	return options
}

// All does one job for each instance. It stops at an instance that cannot be checked. If others came
// before it, their work is kept, and it follows them as inconclusive.
func All(
	ctx context.Context, instances []lang.Instance, job sweep.Job, budget sweep.Budget, meter Meter,
) (*report.Check, error) {
	jobs := make([]sweep.Job, len(instances))
	for i, instance := range instances {
		label := ""
		if len(instances) > 1 {
			label = report.Label(instance.Params, instance.Topology)
		}
		job.System = instance.System
		if job.Check == nil {
			job.Shared = instance.SharedSystem
		}
		job.Options.Progress = func(p properties.Progress) { meter.Update(label, p) }
		jobs[i] = job
	}
	check := new(report.Check)
	var unstarted sweep.Unstarted
	for i, outcome := range sweep.Check(ctx, jobs, budget) {
		meter.Finished()
		unstarted.Add(outcome)
		check.Unlisted = unstarted.Unlisted()
		if !unstarted.Lists(outcome) {
			continue
		}
		instance := instances[i]
		if outcome.Err != nil && i == 0 {
			// The user did not pick this graph, and an error in the spec may depend on it.
			if _, inSpec := errors.AsType[lang.Errors](outcome.Err); inSpec && instance.Topology != "" {
				return check, inInstance(instance, outcome.Err)
			}
			return check, outcome.Err
		} else if outcome.Err != nil {
			outcome.Report = &properties.Report{Depth: -1}
		}
		outcome.Report.Params = instance.Params
		check.Instances = append(check.Instances, report.Instance{
			Outcome: outcome, Member: instance.Topology, Graph: instance.Graph, NeedsLabels: instance.NeedsLabels,
		})
		if outcome.Err != nil {
			return check, inInstance(instance, outcome.Err)
		}
	}
	return check, nil
}

// inInstance says which of several instances an error is about.
func inInstance(instance lang.Instance, err error) error {
	return fmt.Errorf("with %s:\n%w", report.Label(instance.Params, instance.Topology), err)
}
