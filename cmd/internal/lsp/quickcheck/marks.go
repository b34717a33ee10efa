package quickcheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mc/mc/cmd/internal/lsp"
	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A finding is the result for one property in one instance.
type finding struct {
	report.Row
	instance report.Instance
}

// marks returns a mark for each property. Built-in ones have no place in the spec, so those
// that hold are left out, unless there is nothing else to show.
func marks(check *report.Check) []lsp.Mark {
	var names []string
	findings := map[string][]finding{}
	// unfinished is why some instance has no results, if one has none. Nothing holds then.
	unfinished := ""
	for _, instance := range check.Instances {
		if instance.Info == nil {
			unfinished = cmp.Or(instance.Report.Stopped.Reason(), "not checked")
		}
		for _, row := range instance.Rows() {
			name := row.Result.Name
			if findings[name] == nil {
				names = append(names, name)
			}
			findings[name] = append(findings[name], finding{row, instance})
		}
	}
	var shown, spare []lsp.Mark
	for _, name := range names {
		mark := markOf(findings[name], unfinished)
		if mark.Level == lsp.Good && mark.At == (system.Position{}) {
			spare = append(spare, mark)
		} else {
			shown = append(shown, mark)
		}
	}
	switch {
	case len(shown) > 0:
		return shown
	case unfinished != "":
		return []lsp.Mark{{Level: lsp.Doubtful, Message: inconclusive("every property", unfinished)}}
	}
	return spare
}

// markOf joins the findings for one property. The first of the worst speaks for all.
func markOf(findings []finding, unfinished string) lsp.Mark {
	worst := slices.MaxFunc(findings, func(a, b finding) int { return a.gravity() - b.gravity() })
	result, property := worst.Result, worst.instance.Property(worst.Result.Name)
	mark := lsp.Mark{At: property.At, Level: lsp.Doubtful}
	if result.Trace != nil && (mark.At == (system.Position{}) || property.Kind == system.Assertion) {
		mark.At = cmp.Or(result.Trace.At, mark.At)
	}
	switch {
	case result.Verdict == properties.Violated:
		mark.Level, mark.Message = lsp.Bad, worst.violation()
	case result.Verdict == properties.Inconclusive && worst.instance.Report.Stopped == properties.Finished:
		// No limit is to blame, so a longer search would not help.
		mark.Message = join(": ", result.Name+" is inconclusive", result.Reason)
	case result.Verdict == properties.Inconclusive:
		mark.Message = inconclusive(result.Name, cmp.Or(result.Reason, worst.instance.Report.Stopped.Reason()))
	case unfinished != "":
		mark.Message = inconclusive(result.Name, unfinished)
	case result.Vacuous:
		mark.Message = success(findings, worst)
	default:
		mark.Level, mark.Message = lsp.Good, success(findings, worst)
	}
	return mark
}

// gravity ranks findings. A vacuous one is low, since that is common on the smallest graphs of a family.
func (f finding) gravity() int {
	switch {
	case f.Result.Verdict == properties.Violated:
		return 4
	case f.Result.Verdict != properties.Holds:
		return 3
	case f.instance.Report.WithinBounds:
		return 2
	case f.Result.Vacuous:
		return 0
	}
	return 1
}

func inconclusive(subject, reason string) string {
	return join(": ", subject+" is inconclusive", reason) + "; mc check can search for longer"
}

// success says for what a property holds, since it may not with other parameters.
func success(findings []finding, worst finding) string {
	verdict := worst.Result.Name + " " + worst.Words
	if len(findings) > 1 {
		params := report.Label(worst.instance.Report.Params, "")
		verdict = join(" for ", verdict+" on "+report.Count(len(findings), "graph"), params)
		if worst.Result.Cost == nil {
			return verdict
		}
		var family []report.Instance
		for _, f := range findings {
			family = append(family, f.instance)
		}
		return verdict + ": " + report.Figures(family, worst.Result.Name)
	}
	return join(": ", join(" for ", verdict, worst.label()), worst.Remark)
}

// violation gives the opening of the counterexample: what is violated, when, and why.
func (f finding) violation() string {
	heading, why := join(": ", f.Result.Name+" is violated", f.Remark), ""
	if f.Result.Trace != nil {
		var text strings.Builder
		_ = counterexamples.WriteText(&text, f.Result.Trace, counterexamples.TextOptions{}) // a Builder cannot fail
		opening, _, _ := strings.Cut(text.String(), "\n\n")
		heading, why, _ = strings.Cut(opening, "\n")
	}
	return join("\n", join(", for ", heading, f.label()), why)
}

func (f finding) label() string { return report.Label(f.instance.Report.Params, f.instance.Member) }

// join leaves out the second part if that is empty.
func join(between, first, second string) string {
	if second == "" {
		return first
	}
	return first + between + second
}
