package itf

import (
	"strings"

	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// A comparison is told in the metadata alone. So the variables stay those of the spec, and the file a log of it.

// withComparison adds the tables that compare the run with another system, if it has any.
func withComparison(meta jsonout.Object, run wording.Summary) jsonout.Object {
	tables := run.Tables(wording.Every)
	if tables == nil {
		return meta
	}
	var lines []string
	for _, table := range tables {
		lines = append(lines, table.Title+":")
		lines = append(lines, lists.Map(table.Rows, func(r wording.Row) string { return r.Join(" | ") })...)
	}
	return meta.With("comparison", strings.Join(lines, "\n"))
}

// withObserved adds the calls that step i makes, and what the abstract system does for it.
func withObserved(meta jsonout.Object, t *trace.Trace, i int, abstract []wording.AbstractStep) jsonout.Object {
	var calls []string
	for _, m := range t.StepInto(i).Moves {
		calls = append(calls, lists.Map(m.Calls, func(c system.Call) string {
			return t.ProcessName(c.Process) + " " + wording.CallWords(c)
		})...)
	}
	if calls != nil {
		meta = meta.With("calls", strings.Join(calls, "; "))
	}
	if abstract != nil {
		meta = meta.With("abstract-action", strings.Join(lists.Map(abstract, wording.AbstractStep.Words), "; "))
	}
	return meta
}
