package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/cmd/internal/stepper"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

type stepFlags struct {
	setting settingFlags
	limits  limitFlags
	from    string
	style   report.Style
}

func (a *app) stepCommand() *cobra.Command {
	var f stepFlags
	command := &cobra.Command{
		Use:   "step SPEC",
		Short: "Walk through a spec, one move at a time",
		Long: `Step shows a state and its moves, and lets you pick the next. It reads commands
from the terminal or from a pipe; there, the first bad one ends it with status 2.

` + stepper.Help,
		Example: `  mc step chang-roberts -p N=3
  mc step lock.mc --from bug.json:4`,
		Args:              arguments("spec"),
		ValidArgsFunction: completeSpec,
		RunE:              func(_ *cobra.Command, args []string) error { return a.step(args[0], &f) },
	}
	command.Flags().Var(text(&f.from), "from",
		"start after N steps of a saved run, as `TRACE:N`; without :N, at its end")
	f.setting.declare(command)
	f.setting.declareTest(command)
	command.MarkFlagsMutuallyExclusive("from", "test")
	f.limits.declareForOneThread(command)
	declareView(command, &f.style)
	return command
}

func (a *app) step(name string, f *stepFlags) error {
	ctx, cancel := f.limits.context()
	defer cancel()
	signal.Ignore(syscall.SIGPIPE) // a later "save" must be obeyed even if standard output closes
	err := a.walk(ctx, name, f)
	stop := a.stopped(ctx, err)
	if stop == properties.Finished {
		return err
	}
	return nil
}

// walk opens a session on a spec, and obeys commands until the input or ctx ends.
func (a *app) walk(ctx context.Context, name string, f *stepFlags) error {
	spec, err := loadSpec(ctx, name)
	if err != nil {
		return err
	}
	a.warnIfInterpreted()
	sys, from, err := f.start(ctx, spec)
	if err != nil {
		return err
	}
	style := a.styled(f.style)
	style.Heading(a.stdout, specName(name), sys.Info().Params, sys.Info().Assumptions)
	save := func(file string, trace *counterexamples.Trace) error {
		if err := refuseOverwrite(spec, file); err != nil {
			return err
		}
		return saveTrace(file, trace)
	}
	session := &stepper.Session{Out: lenientWriter{a.stdout}, Options: style.TextOptions, Save: save}
	defer session.Close()
	if err := session.Begin(ctx, system.Within(ctx, sys), from); err != nil {
		return err
	}
	return a.obey(ctx, session)
}

// A lenientWriter hides the errors of a writer, which keeps its first for later.
type lenientWriter struct{ out *bufio.Writer }

func (w lenientWriter) Write(text []byte) (int, error) {
	_, _ = w.out.Write(text)
	return len(text), nil
}

// start returns the system to walk through, and the saved run to start from, if any.
func (f *stepFlags) start(ctx context.Context, spec *lang.Spec) (system.System, *counterexamples.Trace, error) {
	if f.from == "" {
		sys, err := f.setting.system(ctx, spec)
		return sys, nil, err
	}
	from, err := readPrefix(ctx, f.from)
	if err != nil {
		return nil, nil, err
	}
	sys, err := f.setting.systemOf(ctx, spec, from)
	return sys, from, err
}

// obey passes each line of the input to a session. Only on a terminal does it go on
// after a bad command.
func (a *app) obey(ctx context.Context, session *stepper.Session) error {
	read, interactive := a.lineReader(ctx)
	for number := 1; ; number++ {
		_ = a.stdout.Flush() // the error is kept, and reported at the end
		line, err := read()
		if err == nil {
			err = session.Do(ctx, line)
			if err != nil && err != io.EOF && interactive && ctx.Err() == nil {
				fmt.Fprintln(a.stdout, err)
				continue
			}
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d of the input: %w", number, err)
		}
	}
}

// readPrefix reads the first N steps of the trace that TRACE:N names.
func readPrefix(ctx context.Context, from string) (*counterexamples.Trace, error) {
	file, steps := from, -1
	if i := strings.LastIndexByte(from, ':'); i >= 0 {
		if n, err := strconv.ParseUint(from[i+1:], 10, 31); err == nil {
			file, steps = from[:i], int(n)
		}
	}
	trace, err := readTraceWithin(ctx, file)
	if err != nil {
		return nil, err
	}
	if steps > len(trace.Steps) {
		return nil, fmt.Errorf("--from %q: the run has %s; give 0 to %d",
			from, report.Count(len(trace.Steps), "step"), len(trace.Steps))
	} else if steps >= 0 {
		trace.Steps = trace.Steps[:steps]
	}
	trace.Finding = counterexamples.Finding{}
	return trace, nil
}
