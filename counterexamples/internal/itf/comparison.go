package itf

import (
	"strings"

	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/model/system"
)

// A comparison is told in the metadata alone. So the variables stay those of the spec, and the file a log of it.

// withComparison adds why the other system does not allow the run, if it is compared with one.
func withComparison(meta jsonout.Object, run wording.Summary) jsonout.Object {
	tables := run.Tables(wording.Every)
	if tables == nil {
		return meta
	}
	lines := []string{run.Headline}
	for _, table := range tables {
		lines = append(lines, table.Title+":")
		lines = append(lines, lists.Map(table.Rows, func(r wording.Row) string { return r.Join(" | ") })...)
	}
	return meta.With("comparison", strings.Join(lines, "\n"))
}

// withObserved adds the calls that step i makes, and what the abstract system does for it.
func withObserved(meta jsonout.Object, run *wording.Description, i int) jsonout.Object {
	var calls []string
	for _, m := range run.StepInto(i).Moves {
		calls = append(calls, lists.Map(m.Calls, func(c system.Call) string {
			return run.Label(c.Process) + " " + wording.CallWords(c)
		})...)
	}
	if calls != nil {
		meta = meta.With("calls", strings.Join(calls, "; "))
	}
	if lines := run.AbstractLines(i); lines != nil {
		meta = meta.With("abstract-action", strings.Join(wording.Texts(lines), "; "))
	}
	return meta
}
