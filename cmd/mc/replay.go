package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/mc/internal/report"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

type replayFlags struct {
	setting settingFlags
	show    []string
	format  choice
	style   report.Style
	traces  traceFiles
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "replay SPEC TRACE",
		Short: "See whether a saved run still violates its property",
		Long: `Replay follows a run that --trace saved as .json, on a spec that may have changed
since. It uses the run's parameters and assumptions, except those given as flags.

Exit status: 1 the run still violates its property; 0 the spec no longer allows the
run, or it no longer violates; 2 bad spec, trace or usage; 3 interrupted.`,
		Example: `  mc replay lock.mc bug.json
  mc replay lock.mc bug.json --show 'count(p in Node: p.inside)'
  mc replay lock.mc bug.json --trace bug.html`,
		Args:              arguments("spec", "trace"),
		ValidArgsFunction: completeSpec,
		RunE:              func(_ *cobra.Command, args []string) error { return a.replay(args[0], args[1], &f) },
	}
	command.Flags().StringArrayVar(&f.show, "show", nil, "print an `EXPRESSION` in every state; repeatable")
	f.setting.declare(command)
	f.format.declare(command, command.Flags(), "format", "the form of the report", "text", "json")
	declareView(command, &f.style)
	f.traces.declare(command)
	return command
}

func (a *app) replay(name, file string, f *replayFlags) error {
	spec, err := loadSpec(name, f.traces...)
	if err != nil {
		return err
	}
	trace, err := readTrace(file)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(f.traces, func(out string) bool { return sameFile(out, file) }); i >= 0 {
		return fmt.Errorf("--trace %q: that would replace the run being replayed; pick another name", f.traces[i])
	}
	a.warnIfInterpreted()
	ctx, cancel := new(meansFlags).context()
	defer cancel()
	system, err := f.setting.systemOf(ctx, spec, trace)
	if err != nil {
		return a.unlessInterrupted(ctx, err)
	}
	replayed, err := properties.Replay(ctx, system, trace, f.show...)
	if err != nil {
		return a.unlessInterrupted(ctx, err)
	}
	if replayed.Violates {
		a.status = exitViolated
	}
	var traces []*counterexamples.Trace
	if replayed.Trace != nil {
		traces = append(traces, replayed.Trace)
	}
	return a.present(ctx, presentation{
		files: f.traces, traces: traces, everyStep: f.format.value == "json" || f.style.All,
		print: func(w io.Writer, abridge report.Abridger) error {
			shown := report.AbridgedReplay(replayed, abridge)
			if f.format.value == "json" {
				return report.WriteJSON(w, shown)
			}
			a.styled(f.style).WriteReplay(w, specName(name), system.Info(), shown, f.show)
			return nil
		},
	})
}

// unlessInterrupted makes an error that the end of ctx caused an inconclusive exit.
func (a *app) unlessInterrupted(ctx context.Context, err error) error {
	if err == nil || ctx.Err() == nil {
		return err
	}
	a.status = exitInconclusive
	fmt.Fprintln(a.stderr, "inconclusive:", context.Cause(ctx))
	return nil
}

// systemOf builds the instance that a trace was made on, as far as the flags and
// the spec's present parameters allow.
func (f *settingFlags) systemOf(ctx context.Context, spec *lang.Spec, trace *counterexamples.Trace) (model.System, error) {
	assumed := trace.Assumptions
	recorded := lang.Setting{
		Network: assumed.Network, Faults: assumed.Faults, Daemon: assumed.Daemon, Fairness: assumed.Fairness, Topology: assumed.Topology,
		Timeouts: assumed.Timeouts,
	}
	for _, param := range trace.Params {
		if slices.Contains(spec.Params(), param.Name) {
			recorded.Params = append(recorded.Params, param.Name+"="+param.Value.String())
		}
	}
	system, err := (&settingFlags{Setting: over(f.Setting, recorded)}).system(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("with the run's parameters and assumptions, which flags can override:\n%w", err)
	}
	return system, nil
}
