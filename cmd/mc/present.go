package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// reportedStepBytes is the memory that a step takes in a report which lists it.
const reportedStepBytes = 4 << 10

// reportFlags say how a command reports, and to which files it writes its runs.
type reportFlags struct {
	format choice
	style  report.Style
	traces traceFiles
	plot   string
	// samples says that the report is of a simulation.
	samples bool
}

// listsEveryStep reports whether the report has the middle of a very long run.
func (f reportFlags) listsEveryStep() bool { return f.format.value == "json" || f.style.All }

// showsOnlyEnds reports whether neither the report nor a file has the middle of a very long run.
func (f reportFlags) showsOnlyEnds() bool { return !f.listsEveryStep() && len(f.traces) == 0 }

// A presentation is a report, and the runs that go with it.
type presentation struct {
	files  traceFiles
	traces []*counterexamples.Trace
	// everyStep says that the report lists the middle of a long run too.
	everyStep bool
	// print writes the report. It may be called again while an earlier call goes on.
	print func(io.Writer, report.Abridger) error
}

// present writes the files, and then the report. In that order, a reader that closes
// or stalls standard output costs no file.
func (a *app) present(ctx context.Context, p presentation) error {
	lasting, cancel := withGrace(ctx)
	defer cancel()
	var notes bytes.Buffer
	failure := p.files.write(lasting, p.traces, &notes)
	err := p.writeReport(lasting, a.stdout)
	_ = a.stdout.Flush() // the report comes before the notes; run sees the error again
	fmt.Fprint(a.stderr, &notes)
	return errors.Join(err, failure)
}

// A stoppedError is the reason for which writing was given up.
type stoppedError string

func (e stoppedError) Error() string { return string(e) }

func isLong(trace *counterexamples.Trace) bool { return len(trace.Steps) > counterexamples.EndSteps }

// writeReport shows only the end of a run that there is no time or memory for.
func (p presentation) writeReport(ctx context.Context, w io.Writer) error {
	fitting := func(trace *counterexamples.Trace) *counterexamples.Trace {
		if p.everyStep && int64(len(trace.Steps))*reportedStepBytes > system.Memory(ctx) {
			return trace.End("memory ran out for the report; raise --memory, or save the run with --trace")
		}
		return trace
	}
	if !slices.ContainsFunc(p.traces, isLong) {
		return p.print(w, fitting)
	}
	var text bytes.Buffer
	err := copyWithin(ctx, &text, func(w io.Writer) error { return p.print(w, fitting) })
	if stopped, is := errors.AsType[stoppedError](err); is {
		return p.print(w, func(trace *counterexamples.Trace) *counterexamples.Trace {
			return trace.End(string(stopped))
		})
	}
	_, failed := text.WriteTo(w)
	return errors.Join(err, failed)
}

// copyWithin passes on what write produces, until ctx ends. Then it returns the
// cause at once, and write fails at its next output.
func copyWithin(ctx context.Context, w io.Writer, write func(io.Writer) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	output, input := io.Pipe()
	defer context.AfterFunc(ctx, func() { input.CloseWithError(context.Cause(ctx)) })()
	go func() { input.CloseWithError(write(input)) }()
	_, err := io.Copy(w, output)
	output.CloseWithError(err)
	return err
}
