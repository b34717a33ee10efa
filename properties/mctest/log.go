package mctest

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// Hidden lets some moves happen unlogged, as --hidden does for mc validate.
func Hidden(names ...string) Option {
	return func(p *plan) { p.hidden = append(p.hidden, names...) }
}

// RejectedAt expects no run to explain the logs, and the longest explanation to stop at a line of one of them.
func RejectedAt(log string, line int) Option {
	return func(p *plan) { p.rejectedAt = append(p.rejectedAt, eventlog.Place{File: log, Line: line}) }
}

// LogFiles opens some files for the rest of the test.
func LogFiles(t testing.TB, paths ...string) (logs []properties.Log) {
	t.Helper()
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() }) // it is only read
		logs = append(logs, properties.Log{Name: path, Reader: file})
	}
	return logs
}

// Validate fails the test unless some run of the model, within its invariants, explains the logs.
// Of the options that Using sets, Only, Memory and Progress apply. A line that cannot be read ends the test.
func Validate(t testing.TB, m Model, logs []properties.Log, options ...Option) *properties.Validation {
	t.Helper()
	p := planForLogs(t, logs, options)
	if p.params != nil || p.assumptions != (system.Assumptions{}) {
		t.Fatal("mctest: Params and Assuming are for a .mc file; a Go model is built for its setting")
	}
	ctx, cancel := p.context(t)
	defer cancel()
	return p.validate(ctx, t, m, logs)
}

// ValidateFile is Validate for a .mc file. The setting must name one instance.
func ValidateFile(t testing.TB, path string, logs []properties.Log, options ...Option) *properties.Validation {
	t.Helper()
	p := planForLogs(t, logs, options)
	ctx, cancel := p.context(t)
	defer cancel()
	instances := p.instances(ctx, t, path)
	if len(instances) != 1 {
		t.Fatalf("mctest: a log is validated against one instance, but the setting names %d", len(instances))
	}
	return p.validate(ctx, t, instances[0], logs)
}

func planForLogs(t testing.TB, logs []properties.Log, options []Option) plan {
	t.Helper()
	p := combined(t, options)
	switch {
	case len(logs) == 0:
		t.Fatal("mctest: there is no log to validate")
	case p.expected != nil || len(p.rejectedAt) > 1:
		t.Fatal("mctest: to expect a rejection, give one RejectedAt; Fails is for a check")
	}
	return p
}

func (p plan) validate(ctx context.Context, t testing.TB, m Model, logs []properties.Log) *properties.Validation {
	t.Helper()
	sys, err := m.System(ctx)
	endOn(ctx, t, err)
	v, err := properties.Validate(ctx, sys, logs, properties.ValidateOptions{
		Hidden: p.hidden, Only: p.options.Only, Memory: p.options.Memory, Progress: p.options.Progress,
	})
	endOn(ctx, t, err)
	title := titleOf(&properties.Report{Name: v.Name, Params: v.Params, Assumptions: v.Assumptions})
	if len(v.IgnoredFields) > 0 {
		t.Logf("%s: ignored the fields %q", title, v.IgnoredFields)
	}
	for _, name := range v.EmptyLogs {
		t.Logf("%s: the log %s is empty", title, name)
	}
	stopsThere := func(m properties.Misfit) bool { return slices.Contains(p.rejectedAt, m.Place) }
	switch {
	case v.Verdict == properties.Inconclusive:
		t.Errorf("%s: inconclusive after %d events: %s", title, v.Events, v.Reason)
	case v.Verdict == properties.Holds && p.rejectedAt == nil:
		t.Logf("%s: a run explains all %d events", title, v.Events)
	case v.Verdict == properties.Holds:
		t.Errorf("%s: expected a rejection at %v, but a run explains all %d events", title, p.rejectedAt[0], v.Events)
	case slices.ContainsFunc(v.Misfits, stopsThere):
		t.Logf("%s: rejected, as expected: %s", title, v.Reason)
	default:
		others := ""
		for _, misfit := range v.Misfits[min(1, len(v.Misfits)):] {
			others += fmt.Sprintf("\nalso stops at %v: %s", misfit.Place, misfit.Reason)
		}
		if p.rejectedAt != nil {
			others += fmt.Sprintf("\nexpected a rejection at %v", p.rejectedAt[0])
		}
		t.Errorf("%s: rejected: %s%s%s", title, v.Reason, others, traceText(v.Trace))
	}
	return v
}
