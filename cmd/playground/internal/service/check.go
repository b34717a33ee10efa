package service

import (
	"context"
	"path"
	"strings"
	"time"

	"github.com/mc/mc/cmd/internal/checking"
	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// A CheckJob is a job with the flags --only, --keep-going, --witness and --engine.
type CheckJob struct {
	Job
	Only      []string          `json:"only,omitzero"`
	KeepGoing bool              `json:"keepGoing"`
	Witnesses bool              `json:"witnesses"`
	Engine    properties.Engine `json:"engine"`
}

// A Report is what mc check prints.
type Report struct {
	report.Page
	Findings []Finding `json:"findings"`
	// Error is that of an instance that ended a sweep.
	Error string `json:"error"`
	// JSON is the same report as --format json has it.
	JSON string `json:"json"`
}

// A Finding is a violation or a witness, with its run if it has one.
type Finding struct {
	report.Finding
	Steps int  `json:"steps"`
	Run   *Run `json:"run,omitzero"`
}

func check(ctx context.Context, job CheckJob, show func(Progress)) (Report, error) {
	began := time.Now()
	checked, failure := checkInstances(ctx, job, show)
	if checked == nil || len(checked.Instances) == 0 {
		return Report{}, failure
	}
	checked.Name, checked.Elapsed = strings.TrimSuffix(path.Base(job.Path), ".mc"), time.Since(began)
	answer, err := reportOf(checked.Abridged(abridge))
	if failure != nil {
		answer.Error = failure.Error()
	}
	return answer, err
}

// checkInstances may return both a check and an error, as checking.All does.
func checkInstances(ctx context.Context, job CheckJob, show func(Progress)) (*report.Check, error) {
	spec, err := job.load()
	if err != nil {
		return nil, err
	}
	instances, test, err := checking.Instances(ctx, spec, job.Setting.Test, job.Setting.overrides())
	if stopped := properties.Unchecked(ctx, err); stopped != nil {
		return &report.Check{Instances: []report.Instance{{Outcome: sweep.Outcome{Report: stopped}}}}, nil
	} else if err != nil {
		return nil, err
	}
	options := properties.Options{
		Only: job.Only, KeepGoing: job.KeepGoing, Witnesses: job.Witnesses, Engine: job.Engine,
	}
	each := sweep.Job{Options: checking.ForTest(options, test)}
	budget := sweep.Budget{Workers: 1, Memory: system.Memory(ctx)}
	return checking.All(ctx, instances, each, budget, newMeter(len(instances), show))
}

func reportOf(checked *report.Check) (Report, error) {
	answer := Report{Page: checked.Page()}
	for _, found := range checked.Findings() {
		run, err := runOf(found.Trace)
		if err != nil {
			return answer, err
		}
		finding := Finding{Finding: found, Run: run}
		if run != nil {
			finding.Steps = found.Trace.Omitted.Steps + len(found.Trace.Steps)
		}
		answer.Findings = append(answer.Findings, finding)
	}
	var text strings.Builder
	err := checked.WriteJSON(&text)
	answer.JSON = text.String()
	return answer, err
}
