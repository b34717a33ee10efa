package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

type replayFlags struct {
	setting settingFlags
	limits  limitFlags
	show    []string
	reportFlags
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "replay SPEC TRACE",
		Short: "See whether a saved run still violates its property",
		Long: `Replay follows a run that --trace saved as .json, on a spec that may have changed
since. It uses the run's parameters and assumptions, except those given as flags.
If an edit only disturbs the run, replay checks the property afresh, on all runs,
and exits with that verdict.

Exit status: 1 the run still violates its property; 0 the spec's guards or effects
rule it out, or the property is now true of it; 2 bad spec or usage, a damaged trace,
or a name that the spec lacks; 3 a bound, a limit or a signal leaves it open.`,
		Example: `  mc replay lock.mc bug.json
  mc replay lock.mc bug.json --show 'count(p in Node: p.inside)'
  mc replay lock.mc bug.json --trace bug.html`,
		Args:              arguments("spec", "trace"),
		ValidArgsFunction: completeSpec,
		RunE:              func(_ *cobra.Command, args []string) error { return a.replay(args[0], args[1], &f) },
	}
	command.Flags().StringArrayVar(&f.show, "show", nil, "print an `EXPRESSION` in every state; repeatable")
	f.setting.declare(command)
	f.limits.declareForOneThread(command)
	f.format.declare(command, command.Flags(), "format", "the form of the report", "text", "json")
	declareView(command, &f.style)
	f.traces.declare(command)
	return command
}

func (a *app) replay(name, file string, f *replayFlags) error {
	ctx, cancel := f.limits.context()
	defer cancel()
	if i := slices.IndexFunc(f.traces, func(out string) bool { return sameFile(out, file) }); i >= 0 {
		return fmt.Errorf("--trace %q: that would replace the run being replayed; pick another name", f.traces[i])
	}
	a.warnIfInterpreted()
	info, replayed, err := f.follow(ctx, name, file)
	if err != nil && ctx.Err() != nil {
		err = ctx.Err() // work that is cut short may fail in any way
	}
	if stop, reason := properties.StopOf(ctx, err); stop != properties.Finished {
		replayed = &properties.Replayed{Inconclusive: true, Stopped: stop, Reason: reason}
	} else if err != nil {
		return err
	}
	if replayed.Violates {
		a.status = exitViolated
	} else if replayed.Inconclusive {
		a.status = exitInconclusive
	}
	var traces []*counterexamples.Trace
	if replayed.Trace != nil {
		traces = append(traces, replayed.Trace)
	}
	return a.present(ctx, presentation{
		files: f.traces, traces: traces, everyStep: f.listsEveryStep(),
		print: func(w io.Writer, abridge report.Abridger) error {
			shown := report.AbridgedReplay(replayed, abridge)
			if f.format.value == "json" {
				return report.WriteJSON(w, shown)
			}
			a.styled(f.style).WriteReplay(w, specName(name), info, shown, f.show)
			return nil
		},
	})
}

// follow replays the trace in a file. It lets none pass that is damaged.
func (f *replayFlags) follow(ctx context.Context, name, file string) (*system.Info, *properties.Replayed, error) {
	spec, err := loadSpec(ctx, name, f.traces...)
	if err != nil {
		return nil, nil, err
	}
	trace, err := readTraceWithin(ctx, file)
	if err != nil {
		return nil, nil, err
	}
	sys, err := f.setting.systemOf(ctx, spec, trace)
	if err != nil {
		return nil, nil, err
	}
	replayed, err := properties.Replay(ctx, sys, trace, f.show...)
	if err != nil {
		return nil, nil, err
	}
	passes := !replayed.Violates && !replayed.Inconclusive
	if passes || replayed.Afresh && !replayed.Runs {
		if err := checkIntact(ctx, trace); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return sys.Info(), replayed, nil
}
