package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/checking"
	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/counterexamples/plot"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

type checkFlags struct {
	setting settingFlags
	limits  limitFlags
	engine  engineFlag
	reduce  reduceFlags
	large   largeFlags
	options properties.Options
	reportFlags
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check SPEC",
		Short: "Check a spec's properties on every run",
		Long: `Check explores every run of a spec and gives a verdict for each property, with a
counterexample for each violation. A range (-p N=2..6) or a family of topologies
gives a table. What was not fully explored is inconclusive.

Exit status: 0 holds, 1 violated, 2 bad spec or usage, 3 inconclusive.`,
		Example: `  mc check chang-roberts -p N=2..6
  mc check chang-roberts -p N=3 --network lossy --trace stall.html
  mc check dijkstra-k-state -p N=3..7 --plot recovery.svg`,
		Args:              arguments("spec"),
		ValidArgsFunction: completeSpec,
		RunE:              func(_ *cobra.Command, args []string) error { return a.check(args[0], &f) },
	}
	flags := command.Flags()
	f.setting.declare(command)
	f.setting.declareTest(command)
	declareOnly(command, &f.options.Only)
	flags.BoolVar(&f.options.KeepGoing, "keep-going", false, "decide every property, past the first violation")
	f.limits.declare(command)
	f.limits.declareMemory(command)
	f.large.declare(command)
	f.engine.declare(command)
	f.reduce.declare(command)
	f.format.declare(command, flags, "format", "the form of the report", "text", "json", "csv")
	flags.BoolVar(&f.style.Witnesses, "witness", false, "show the runs that reach a state or attain a cost")
	declareView(command, &f.style)
	f.traces.declare(command)
	f.declarePlot(command)
	return command
}

func (a *app) check(name string, f *checkFlags) (err error) {
	began := time.Now()
	options := f.options
	options.Engine = f.engine.engine()
	options.NoSymmetry, options.NoOrder, options.NoSlicing, err = f.reduce.forbidden()
	if err != nil {
		return err
	}
	options.Witnesses = f.style.Witnesses || len(f.traces) > 0 || f.format.value == "json"
	options.Abridge = f.showsOnlyEnds()
	options.Cluster = a.ranks.share(&f.limits.Budget)
	ctx, cancel := f.limits.context()
	defer cancel()
	ctx = options.Cluster.Context(ctx)
	spec, err := loadSpec(ctx, name, append([]string{f.plot}, f.traces...)...)
	if err != nil {
		return a.concludeUnchecked(ctx, err, name, began, f.reportFlags)
	}
	instances, test, err := f.setting.instances(ctx, spec)
	if err != nil {
		return a.concludeUnchecked(ctx, err, name, began, f.reportFlags)
	}
	options = checking.ForTest(options, test)
	axis, err := f.axis(ctx, instances, options.Only)
	if err != nil {
		return err
	}
	facts := func() map[string]string { return checkpointFacts(spec, instances, f.setting) }
	if err := f.large.apply(&options, facts); err != nil {
		return err
	}
	defer options.Checkpoint.Close()
	a.warnIfInterpreted()

	check, failure := a.checkAll(ctx, instances, sweep.Job{Options: options}, f.limits.Budget)
	if len(check.Instances) == 0 || options.Cluster.Rank() > 0 {
		return failure
	}
	return errors.Join(failure, a.concludeSweep(ctx, check, name, began, axis, f.reportFlags))
}

// concludeSweep is conclude for what checkAll returns. It also draws the plot, if one is asked for.
func (a *app) concludeSweep(
	ctx context.Context, check *report.Check, name string, began time.Time, axis int, f reportFlags,
) (err error) {
	check.Name = specName(name)
	check.Elapsed = time.Since(began)
	// Files come first, so that none is lost if standard output is closed.
	if f.plot != "" {
		err = writeFile(f.plot, func(w io.Writer) error { return plot.Write(w, check.Plot(axis)) })
	}
	return errors.Join(err, a.conclude(ctx, check, f))
}

// concludeUnchecked ends a command that failed before its check began. If the cause is a
// limit or a signal, the result is an inconclusive report. Any other error is returned.
func (a *app) concludeUnchecked(ctx context.Context, err error, name string, began time.Time, f reportFlags) error {
	stopped := properties.Unchecked(ctx, err)
	if stopped == nil {
		return err
	}
	return a.conclude(ctx, single(name, sweep.Outcome{Report: stopped}, began), f)
}

// single is the check of one instance.
func single(name string, outcome sweep.Outcome, began time.Time) *report.Check {
	instances := []report.Instance{{Outcome: outcome}}
	return &report.Check{Name: specName(name), Instances: instances, Elapsed: time.Since(began)}
}

func specName(arg string) string { return strings.TrimSuffix(filepath.Base(arg), ".mc") }

// checkAll is checking.All with progress on standard error.
func (a *app) checkAll(
	ctx context.Context, instances []lang.Instance, job sweep.Job, budget sweep.Budget,
) (*report.Check, error) {
	meter := a.meter(len(instances))
	defer meter.Stop()
	return checking.All(ctx, instances, job, budget, meter)
}

// conclude prints a check, exports its runs and sets the exit status.
func (a *app) conclude(ctx context.Context, check *report.Check, f reportFlags) error {
	a.status = statusOf(check.Verdict())
	write := func(w io.Writer, abridge report.Abridger) error {
		shown := check.Abridged(abridge)
		switch f.format.value {
		case "json":
			return shown.WriteJSON(w)
		case "csv":
			if f.samples {
				return shown.WriteSamplesCSV(w)
			}
			return shown.WriteCSV(w)
		}
		shown.WriteText(w, a.styled(f.style))
		return nil
	}
	return a.present(ctx, presentation{
		files: f.traces, traces: check.Traces(), everyStep: f.listsEveryStep(), print: write,
	})
}
