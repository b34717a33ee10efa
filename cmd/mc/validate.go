package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// standardInput is the argument that stands for it.
const standardInput = "-"

type validateFlags struct {
	setting settingFlags
	limits  limitFlags
	options properties.ValidateOptions
	reportFlags
}

func (a *app) validateCommand() *cobra.Command {
	var f validateFlags
	command := &cobra.Command{
		Use:   "validate SPEC LOG...",
		Short: "See whether some run explains what a real program logged",
		Long: `Validate searches for a run, within the spec's invariants, that explains every event
of the logs. Each LOG is in order, and they interleave freely. A LOG is "-" for
standard input, an .itf.json file, or JSON Lines with an event a line:

  {"process": "Node[1]", "action": "stand", "arguments": {"q": 2}, "state": {"term": 2}}

Any field may be left out. Losses and faults need not be logged.

Exit status: 0 a run explains the logs; 1 none does; 2 bad spec or usage, or a line
that cannot be read or that names what the spec lacks; 3 a limit or a signal leaves
it open.`,
		Example: `  mc validate lock.mc service.jsonl
  mc validate lock.mc client-*.jsonl --hidden Acquire,Release
  ./service | mc validate lock.mc - --trace rejected.html`,
		Args: func(command *cobra.Command, args []string) error {
			return arguments("spec", "log")(command, args[:min(len(args), 2)])
		},
		ValidArgsFunction: completeSpec,
		RunE:              func(_ *cobra.Command, args []string) error { return a.validate(args[0], args[1:], &f) },
	}
	declareNames(command, &f.options.Hidden, "hidden", "let the moves with these `NAMES` happen unlogged, with commas")
	f.setting.declare(command)
	f.setting.declareTest(command)
	declareOnly(command, &f.options.Only)
	f.limits.declareForOneThread(command)
	f.format.declare(command, command.Flags(), "format", "the form of the report", "text", "json")
	declareView(command, &f.style)
	f.traces.declare(command)
	return command
}

func (a *app) validate(name string, files []string, f *validateFlags) error {
	began := time.Now()
	ctx, cancel := f.limits.context()
	defer cancel()
	for i, file := range files {
		same := func(other string) bool { return sameFile(other, file) }
		if slices.ContainsFunc(f.traces, same) {
			return fmt.Errorf("--trace would replace the log %s; pick another name", file)
		}
		if slices.ContainsFunc(files[:i], same) {
			return fmt.Errorf("the log %s is given twice", file)
		}
	}
	a.warnIfInterpreted()
	v, err := a.validation(ctx, name, files, f)
	if stop, reason := properties.StopOf(ctx, err); stop != properties.Finished {
		v = &properties.Validation{Name: specName(name), Stopped: stop, Reason: reason}
	} else if err != nil {
		return err
	}
	a.status = statusOf(v.Verdict)
	var traces []*counterexamples.Trace
	if v.Trace != nil {
		traces = append(traces, v.Trace)
	}
	elapsed := time.Since(began)
	return a.present(ctx, presentation{
		files: f.traces, traces: traces, everyStep: f.listsEveryStep(),
		print: func(w io.Writer, abridge report.Abridger) error {
			shown := report.Validation{Validation: *v, Seconds: elapsed.Seconds()}
			if v.Trace != nil {
				shown.Trace = abridge(v.Trace)
			}
			if f.format.value == "json" {
				return report.WriteJSON(w, shown)
			}
			a.styled(f.style).WriteValidation(w, shown)
			return nil
		},
	})
}

func (a *app) validation(
	ctx context.Context,
	name string,
	files []string,
	f *validateFlags,
) (*properties.Validation, error) {
	spec, err := loadSpec(ctx, name, f.traces...)
	if err != nil {
		return nil, err
	}
	sys, err := f.setting.system(ctx, spec)
	if err != nil {
		return nil, err
	}
	var logs []properties.Log
	for _, name := range files {
		if name == standardInput {
			logs = append(logs, properties.Log{Name: "stdin", Reader: a.stdin})
			continue
		}
		// Opening a named pipe waits for its writer.
		file, err := await(ctx, func() (*os.File, error) { return os.Open(name) })
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }() // it is only read
		logs = append(logs, properties.Log{Name: name, Reader: file})
	}
	meter := a.meter(1)
	defer meter.Stop()
	f.options.Memory, f.options.WholeTrace = f.limits.Memory, len(f.traces) > 0 || f.style.All
	f.options.Progress = func(p properties.Progress) { meter.Update("", p) }
	return properties.Validate(ctx, sys, logs, f.options)
}

// loggedSteps is the length of the run that simulate logs, unless --steps is given.
const loggedSteps = 100

// writeLog writes the log of a random run. Being stopped, or having no run, is no error: the simulation says more.
func (a *app) writeLog(ctx context.Context, sys system.System, name string, seed uint64, steps int) error {
	err := writeFile(name, func(w io.Writer) (err error) {
		steps, err = properties.WriteLog(ctx, sys, w, seed, steps)
		return err
	})
	switch stop, reason := properties.StopOf(ctx, err); {
	case stop != properties.Finished:
		fmt.Fprintf(a.stderr, "%s was not written: %s\n", name, reason)
	case errors.Is(err, properties.ErrNoRunToLog):
		fmt.Fprintf(a.stderr, "%s was not written: %v\n", name, properties.ErrNoRunToLog)
	case err != nil:
		return err
	default:
		fmt.Fprintf(a.stderr, "wrote %s: the log of a run of %s\n", name, report.Count(steps, "step"))
	}
	return nil
}

// parseLogName tries out the file for a log.
func parseLogName(name string) (string, error) {
	if name == "-" {
		return "", errors.New("standard output has the report, so give a file such as run.jsonl")
	}
	if eventlog.IsITF(name) {
		return "", errors.New("a log is written as JSON Lines, so give a name such as run.jsonl")
	}
	return parseOutput(name)
}
