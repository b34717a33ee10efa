package main

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// simulationTime is how long a simulation lasts when no flag ends it.
const simulationTime = 10 * time.Second

type simulateFlags struct {
	setting settingFlags
	limits  limitFlags
	options properties.SimulateOptions
	log     string
	reportFlags
}

func (a *app) simulateCommand() *cobra.Command {
	var f simulateFlags
	command := &cobra.Command{
		Use:   "simulate SPEC",
		Short: "Hunt for violations on random runs of a large instance",
		Long: `Simulate takes random runs on all cores until one violates a safety property, and
shrinks that run. Without --timeout or --runs it stops after ` + simulationTime.String() + `. It never says
that a property holds.

Exit status: 1 violated, 2 bad spec or usage, 3 nothing found.`,
		Example: `  mc simulate ricart-agrawala -p N=8 --timeout 1m
  mc simulate lock.mc --seed 7 --runs 100000 --trace bug.json`,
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
	flags.Var(count(&f.options.Runs, math.MaxInt64), "runs", "stop after `N` runs")
	flags.Var(count(&f.options.Steps, math.MaxInt32), "steps", "end a run after `N` steps (default: a mix of lengths)")
	flags.Var(parsed[string]{&f.log, parseLogName}, "log", "also log a random run to a `FILE`, for mc validate")
	f.limits.declare(command)
	f.limits.declareMemory(command)
	f.format.declare(command, flags, "format", "the form of the report", "text", "json")
	declareView(command, &f.style)
	f.traces.declare(command)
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
	outputs := f.traces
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
	system, err := f.setting.system(ctx, spec)
	if err != nil {
		return a.concludeUnchecked(ctx, err, name, began, f.reportFlags)
	}
	if f.log != "" {
		if err := a.writeLog(ctx, system, f.log, f.options.Seed, cmp.Or(f.options.Steps, loggedSteps)); err != nil {
			return err
		}
	}
	meter := a.meter(1)
	f.options.Workers, f.options.Memory = f.limits.Workers, f.limits.Memory
	f.options.Abridge = f.showsOnlyEnds()
	f.options.Progress = func(p properties.Progress) { meter.Update("", p) }
	found, err := properties.Simulate(ctx, system, f.options)
	meter.Stop()
	if err != nil {
		return err
	}
	check := single(name, sweep.Outcome{Info: system.Info(), Report: found}, began)
	return a.conclude(ctx, check, f.reportFlags)
}
