package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

func saveTrace(name string, trace *counterexamples.Trace) error {
	return saveTraceWithin(context.Background(), name, trace)
}

// saveTraceWithin gives up on a long run when ctx ends. A short one takes no time.
func saveTraceWithin(ctx context.Context, name string, trace *counterexamples.Trace) error {
	render, err := counterexamples.RendererFor(name)
	if err != nil {
		return err
	}
	if !isLong(trace) {
		ctx = context.WithoutCancel(ctx)
	}
	return writeFile(name, func(w io.Writer) error {
		return copyWithin(ctx, w, func(w io.Writer) error { return render(w, trace) })
	})
}

func readTrace(name string) (*counterexamples.Trace, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	trace, err := counterexamples.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return trace, nil
}

// eachProperty, in the name of a trace file, asks for a file for each run.
const eachProperty = "{property}"

// traceFiles are the files that runs are to be written to.
type traceFiles []string

func (files *traceFiles) declare(command *cobra.Command) {
	const usage = "write the run to a `FILE`: .json, .itf.json, .svg, .mmd, .html or .txt; repeatable"
	command.Flags().Func("trace", usage, func(name string) error {
		if _, err := counterexamples.RendererFor(name); err != nil {
			return err
		}
		*files = append(*files, name)
		_, err := parseOutput(name)
		return err
	})
}

// write saves the first run to each file, or every run where its name asks so, and
// says what it did in notes. Being stopped is no error: the verdict stands.
func (files traceFiles) write(ctx context.Context, traces []*counterexamples.Trace, notes io.Writer) error {
	var failures []error
	for _, file := range files {
		if len(traces) == 0 {
			fmt.Fprintf(notes, "%s was not written: there is no run to show\n", file)
		}
		for i, trace := range traces {
			if i > 0 && !strings.Contains(file, eachProperty) {
				break
			}
			name := strings.ReplaceAll(file, eachProperty, trace.Property.Name)
			err := saveTraceWithin(ctx, name, trace)
			stopped, wasStopped := errors.AsType[stoppedError](err)
			switch {
			case wasStopped:
				fmt.Fprintf(notes, "%s was not written: %s\n", name, stopped)
			case err != nil:
				failures = append(failures, err)
			case trace.Omitted.Why != "":
				fmt.Fprintf(notes, "wrote %s: only the end of %s (%s)\n",
					name, report.TraceWords(trace), trace.Omitted.Why)
			default:
				fmt.Fprintf(notes, "wrote %s: %s\n", name, report.TraceWords(trace))
			}
		}
	}
	return errors.Join(failures...)
}

// readTraceWithin gives up when ctx ends, or at once if the trace would not fit in memory.
func readTraceWithin(ctx context.Context, file string) (*counterexamples.Trace, error) {
	// Reading and following a trace takes about five times the size of its file.
	info, err := os.Stat(file)
	if err == nil && info.Size() <= counterexamples.MaxFileBytes && 5*info.Size() > max(system.Memory(ctx), 32<<20) {
		return nil, &system.MemoryError{What: "reading the trace"}
	}
	return await(ctx, func() (*counterexamples.Trace, error) { return readTrace(file) })
}
