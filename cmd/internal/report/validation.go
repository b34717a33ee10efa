package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/properties"
)

// A Validation is the outcome of mc validate, and its JSON.
type Validation struct {
	properties.Validation
	Seconds float64 `json:"seconds"`
}

// WriteValidation writes the longest explanation of logs that are rejected, and the verdict.
func (s Style) WriteValidation(w io.Writer, v Validation) {
	s.Heading(w, v.Name, v.Params, v.Assumptions)
	s.note(w, "hidden", strings.Join(v.Hidden, ", "))
	if v.Trace != nil {
		fmt.Fprint(w, "\n", s.traceText(v.Trace))
	}
	s.writePossible(w, v)
	fmt.Fprintln(w)
	took := seconds(time.Duration(v.Seconds * float64(time.Second)))
	s.note(
		w,
		"explained",
		fmt.Sprintf("%s, through %s in %s", Count(v.Events, "event"), Count(v.States, "state"), took),
	)
	if v.SkippedLines > 0 {
		s.note(w, "skipped", Count(v.SkippedLines, "line")+" without an event")
	}
	if len(v.IgnoredFields) > 0 {
		s.note(w, "ignored fields", strings.Trim(fmt.Sprintf("%q", v.IgnoredFields), "[]"))
	}
	s.note(w, "empty", strings.Join(v.EmptyLogs, ", "))
	for i, misfit := range v.Misfits {
		if i > 0 || v.Verdict != properties.Violated {
			s.note(w, "stops at", fmt.Sprintf("%v: %s", misfit.Place, misfit.Reason))
		}
	}
	switch color := verdictColors[v.Verdict]; v.Verdict {
	case properties.Holds:
		reason := "a run explains every event"
		if v.Events == 0 {
			reason = "there is no event to explain, so this shows nothing about the program"
		}
		s.wrapped(w, color, "accepted", reason)
	case properties.Violated:
		s.wrapped(w, color, "rejected", v.Reason)
	default:
		s.wrapped(w, color, "inconclusive", v.Reason)
	}
}

// writePossible lists what the possible states have in common, and then the rest of each.
func (s Style) writePossible(w io.Writer, v Validation) {
	if len(v.Possible) == 0 {
		return
	}
	var states [][]string
	for _, state := range v.Possible {
		var facts []string
		for _, variable := range state.Variables {
			facts = append(facts, variable.Name+" = "+variable.Value.String())
		}
		if len(state.Messages) > 0 {
			facts = append(facts, "in flight: "+strings.Join(state.Messages, "; "))
		}
		states = append(states, append(facts, state.Faults...))
	}
	isCommon := func(fact string) bool {
		return !slices.ContainsFunc(states, func(facts []string) bool { return !slices.Contains(facts, fact) })
	}
	heading := fmt.Sprintf("%s possible before %v", Count(v.PossibleCount, "state"), v.Misfits[0].Place)
	if v.PossibleCount > len(states) {
		heading += fmt.Sprintf(", of which these are %d", len(states))
	}
	fmt.Fprintf(w, "\n%s\n", s.paint(ansi.Bold, heading))
	row := func(label string, facts []string) {
		fmt.Fprintf(
			w,
			"  %s  %s\n",
			s.paint(ansi.Faint, fmt.Sprintf("%3s", label)),
			s.hanging(7, strings.Join(facts, ", ")),
		)
	}
	if len(states) == 1 {
		row("1", states[0])
		return
	}
	common := slices.DeleteFunc(slices.Clone(states[0]), func(fact string) bool { return !isCommon(fact) })
	if len(common) > 0 {
		row("all", common)
	}
	for i, facts := range states {
		own := slices.DeleteFunc(slices.Clone(facts), isCommon)
		if len(own) == 0 {
			own = []string{"nothing more"}
		}
		row(fmt.Sprint(i+1), own)
	}
}
