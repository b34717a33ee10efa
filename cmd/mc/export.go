package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
)

// writeFile replaces a file by what write produces, or leaves it as it was.
func writeFile(name string, write func(io.Writer) error) error {
	err := tryOutput(name)
	if err == nil {
		err = replaceFile(name, write)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

// replaceFile streams to a temporary file, since a trace may be larger than memory.
// An atomicwriter would commit the part written before a failure.
func replaceFile(name string, write func(io.Writer) error) error {
	mode := fs.FileMode(0o644)
	if old, err := os.Stat(name); err == nil {
		mode = old.Mode().Perm() // a trace holds the spec's text, so a private one stays private
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".tmp-"+filepath.Base(name))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // nothing is left to remove after the rename
	out := bufio.NewWriter(file)
	if err := write(out); err != nil {
		return errors.Join(err, file.Close())
	}
	if err := cmp.Or(out.Flush(), file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// parseOutput tries a file out, so that a long run does not end in a bad path.
func parseOutput(name string) (string, error) {
	if strings.HasSuffix(name, ".mc") {
		return "", errors.New("that is the name of a spec; give a file to write")
	}
	return name, tryOutput(name)
}

// tryOutput refuses a name that cannot be replaced atomically, such as a device's.
func tryOutput(name string) error {
	file, err := atomicwriter.New(name, 0o644)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s does not exist; create it first", filepath.Dir(name))
	} else if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(name), cause.Err)
	} else if err != nil {
		return err
	}
	return file.Close() // without a write, this leaves nothing behind
}

// spare refuses outputs that would replace a file of the spec, whatever its name.
func spare(spec *lang.Spec, outputs ...string) error {
	for _, source := range spec.Sources() {
		for _, output := range outputs {
			if sameFile(output, source.Name) {
				return fmt.Errorf("writing %s would replace the spec; pick another name", output)
			}
		}
	}
	return nil
}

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
	command.Flags().Func("trace", "write the run to a `FILE`: .json, .itf.json, .svg, .mmd, .html or .txt; repeatable", func(name string) error {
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
				fmt.Fprintf(notes, "wrote %s: only the end of %s (%s)\n", name, traceWords(trace), trace.Omitted.Why)
			default:
				fmt.Fprintf(notes, "wrote %s: %s\n", name, traceWords(trace))
			}
		}
	}
	return errors.Join(failures...)
}

func traceWords(trace *counterexamples.Trace) string {
	switch name := trace.Property.Name; {
	case name == "":
		return "the run"
	case trace.Witness:
		return "the witness of " + name
	default:
		return "the counterexample to " + name
	}
}

// sameFile reports whether two names are for one file, which need not exist yet.
func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return filepath.Base(a) == filepath.Base(b) && filepath.Dir(a) != a && sameFile(filepath.Dir(a), filepath.Dir(b))
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
