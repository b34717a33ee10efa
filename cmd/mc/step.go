package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mc/mc/cmd/mc/internal/report"
	"github.com/mc/mc/cmd/mc/internal/stepper"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

const prompt = "step> "

type stepFlags struct {
	setting settingFlags
	means   meansFlags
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
	command.Flags().Var(text(&f.from), "from", "start after N steps of a saved run, as `TRACE:N`; without :N, at its end")
	f.setting.declare(command)
	f.setting.declareTest(command)
	command.MarkFlagsMutuallyExclusive("from", "test")
	f.means.declareLimits(command)
	declareView(command, &f.style)
	return command
}

func (a *app) step(name string, f *stepFlags) error {
	ctx, cancel := f.means.context()
	defer cancel()
	if err := a.walk(ctx, name, f); a.stopped(ctx, err) == properties.Finished {
		return err
	}
	return nil
}

// walk obeys commands until the input or ctx ends.
func (a *app) walk(ctx context.Context, name string, f *stepFlags) error {
	spec, err := loadSpec(name)
	if err != nil {
		return err
	}
	a.warnIfInterpreted()
	var sys system.System
	var from *counterexamples.Trace
	if f.from == "" {
		sys, err = f.setting.system(ctx, spec)
	} else if from, err = readPrefix(ctx, f.from); err == nil {
		sys, err = f.setting.systemOf(ctx, spec, from)
	}
	if err != nil {
		return err
	}
	style := a.styled(f.style)
	style.Heading(a.stdout, specName(name), sys.Info().Params, sys.Info().Assumptions)
	save := func(file string, trace *counterexamples.Trace) error {
		if err := spare(spec, file); err != nil {
			return err
		}
		return saveTrace(file, trace)
	}
	session := &stepper.Session{Out: a.stdout, Options: style.TextOptions, Save: save}
	defer session.Close()
	if err := session.Begin(ctx, system.Within(ctx, sys), from); err != nil {
		return err
	}
	read, interactive := a.lineReader(ctx)
	for number := 1; ; number++ {
		if err := a.stdout.Flush(); err != nil {
			return err
		}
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
		return nil, fmt.Errorf("--from %q: the run has %s; give 0 to %d", from, report.Count(len(trace.Steps), "step"), len(trace.Steps))
	} else if steps >= 0 {
		trace.Steps = trace.Steps[:steps]
	}
	trace.Finding = counterexamples.Finding{}
	return trace, nil
}

// lineReader edits lines on a terminal. From a pipe it echoes them, so that the
// output reads as a session. The end of the input is io.EOF.
func (a *app) lineReader(ctx context.Context) (read func() (string, error), interactive bool) {
	if keyboard, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(keyboard.Fd())) && columns(a.console) > 0 {
		editor := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{keyboard, a.console}, prompt)
		return func() (string, error) {
			cooked, err := term.MakeRaw(int(keyboard.Fd()))
			if err != nil {
				return "", err
			}
			if width, height, err := term.GetSize(int(keyboard.Fd())); err == nil {
				_ = editor.SetSize(width, height) // a failed write shows in ReadLine
			}
			line, err := awaitLine(ctx, editor.ReadLine)
			if failed := term.Restore(int(keyboard.Fd()), cooked); failed != nil {
				return "", errors.Join(err, failed)
			}
			if err != nil {
				fmt.Fprintln(a.stdout)
			}
			return line, err
		}, true
	}
	lines := bufio.NewScanner(a.stdin)
	scan := func() (string, error) {
		if !lines.Scan() {
			return "", cmp.Or(lines.Err(), io.EOF)
		}
		return strings.TrimPrefix(lines.Text(), "\uFEFF"), nil
	}
	return func() (string, error) {
		line, err := awaitLine(ctx, scan)
		if err == nil {
			fmt.Fprintln(a.stdout, prompt+line)
		}
		return line, err
	}, false
}

// awaitLine returns what read does, unless ctx ends first. Reading cannot be
// interrupted, so it is then left behind.
func awaitLine(ctx context.Context, read func() (string, error)) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return line, cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
