package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// simulationTime is how long a simulation lasts when no flag ends it.
const simulationTime = 10 * time.Second

type simulateFlags struct {
	setting   settingFlags
	limits    limitFlags
	options   properties.SimulateOptions
	log       string
	scheduler choice
	reportFlags
}

func (a *app) simulateCommand() *cobra.Command {
	f := simulateFlags{reportFlags: reportFlags{samples: true}}
	command := &cobra.Command{
		Use:   "simulate SPEC",
		Short: "Hunt for violations, and measure figures, on random runs",
		Long: `Simulate measures each stabilizes, cost and probability property on random runs. It
then takes random runs until one violates a safety property, and shrinks that run.
Without --timeout or --runs it stops after ` + simulationTime.String() + `. It never says that a property holds.
A range (-p N=10..20) or a family of topologies gives a table.

Exit status: 1 violated, 2 bad spec or usage, 3 nothing found.`,
		Example: `  mc simulate ricart-agrawala -p N=8 --timeout 1m
  mc simulate lock.mc --seed 7 --runs 100000 --trace bug.json
  mc simulate dijkstra-k-state -p N=10,20,40 --only recovery --plot recovery.svg`,
		Args:              arguments("spec"),
		ValidArgsFunction: completeSpec,
		RunE: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("seed") {
				f.options.Seed = uint64(rand.Uint32()) // short enough to type
			}
			return a.simulate(args[0], &f)
		},
	}
	flags := command.Flags()
	f.setting.declare(command)
	f.setting.declareTest(command)
	declareOnly(command, &f.options.Only)
	flags.Var(parsed[uint64]{&f.options.Seed, parseSeed}, "seed",
		"the `NUMBER` that decides every run (default: random)")
	flags.Var(count(&f.options.Runs, math.MaxInt64), "runs",
		"take `N` runs for each figure (default: 1000), and for safety")
	flags.Var(count(&f.options.Steps, math.MaxInt32), "steps", "cut a run after `N` steps")
	f.scheduler.declare(command, flags, "scheduler", "draw each step, or search for long runs",
		string(properties.RandomScheduler), string(properties.GreedyScheduler))
	flags.Var(parsed[string]{&f.log, parseLogName}, "log", "also log a random run to a `FILE`, for mc validate")
	f.limits.declare(command)
	f.limits.declareMemory(command)
	f.format.declare(command, flags, "format", "the form of the report", "text", "json", "csv")
	flags.BoolVar(&f.style.Witnesses, "witness", false, "show the worst run of each figure")
	declareView(command, &f.style)
	f.traces.declare(command)
	f.declarePlot(command)
	return command
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, errors.New("give a whole number, such as the seed that an earlier run printed")
	}
	return seed, nil
}

func (a *app) simulate(name string, f *simulateFlags) error {
	began := time.Now()
	if f.limits.timeout == 0 && f.options.Runs == 0 {
		f.limits.timeout = simulationTime
	}
	ctx, cancel := f.limits.context()
	defer cancel()
	outputs := append([]string{f.plot}, f.traces...)
	if f.log != "" {
		if slices.ContainsFunc(f.traces, func(trace string) bool { return sameFile(trace, f.log) }) {
			return errors.New("--log and --trace name the same file; give each its own")
		}
		outputs = append([]string{f.log}, outputs...)
	}
	spec, err := loadSpec(ctx, name, outputs...)
	if err != nil {
		return a.concludeUnchecked(ctx, err, name, began, f.reportFlags)
	}
	a.warnIfInterpreted()
	instances, _, err := f.setting.instances(ctx, spec)
	if err == nil && f.log != "" {
		err = a.logRun(ctx, spec, f)
	}
	if err != nil {
		return a.concludeUnchecked(ctx, err, name, began, f.reportFlags)
	}
	axis, err := f.axis(ctx, instances, f.options.Only)
	if err != nil {
		return err
	}
	f.options.Scheduler = properties.Scheduler(f.scheduler.value)
	if len(instances) > 1 {
		// Otherwise the first instance would take all the time.
		f.options.Runs = cmp.Or(f.options.Runs, properties.SampledRuns)
	}
	job := sweep.Job{Check: sweep.Simulating(f.options), Options: properties.Options{
		Only: f.options.Only, Abridge: f.showsOnlyEnds(), Witnesses: f.style.Witnesses || len(f.traces) > 0,
	}}
	check, failure := a.checkAll(ctx, instances, job, f.limits.Budget)
	if len(check.Instances) == 0 {
		return failure
	}
	return errors.Join(failure, a.concludeSweep(ctx, check, name, began, axis, f.reportFlags))
}

func (a *app) logRun(ctx context.Context, spec *lang.Spec, f *simulateFlags) error {
	system, err := f.setting.system(ctx, spec)
	if err != nil {
		return err
	}
	return a.writeLog(ctx, system, f.log, f.options.Seed, cmp.Or(f.options.Steps, loggedSteps))
}
