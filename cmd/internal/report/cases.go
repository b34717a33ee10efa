package report

import (
	"slices"
	"strings"

	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
)

// complaints groups the cases that did not pass. An early stop leaves many properties
// open for one reason, so only the first is listed, and none if there is a violation.
func complaints(result spectest.Result) [][]spectest.Case {
	var cases []spectest.Case
	explained := map[*properties.Report]bool{}
	for _, c := range result.Cases {
		explained[c.Report] = explained[c.Report] || c.Verdict == properties.Violated
	}
	for _, c := range result.Cases {
		leftOpen := c.Verdict == properties.Inconclusive && c.Report.Stopped != properties.Finished && c.Trace == nil
		if c.Verdict == properties.Holds || leftOpen && explained[c.Report] {
			continue
		}
		explained[c.Report] = explained[c.Report] || leftOpen
		cases = append(cases, c)
	}
	return grouped(cases)
}

// grouped groups cases by property and verdict.
func grouped(cases []spectest.Case) (groups [][]spectest.Case) {
	for _, c := range cases {
		i := slices.IndexFunc(groups, func(g []spectest.Case) bool {
			return g[0].Property == c.Property && g[0].Verdict == c.Verdict
		})
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

// complaint words a group by its first case.
func complaint(group []spectest.Case) string {
	first := group[0]
	words := join(": ", Label(first.Instance.Params, first.Instance.Topology), first.Message)
	if len(group) > 1 {
		words += " (and on " + Count(len(group)-1, "more instance") + ")"
	}
	return words
}

// evidence gives what a case's verdict rests on, and its run.
func (s Style) evidence(c spectest.Case) string {
	var b strings.Builder
	s.note(&b, "assumes", assumptionWords(c.Report.Assumptions))
	b.WriteString(s.memberText(c.Instance.Graph, c.Instance.Params, c.Report.Assumptions))
	if c.Trace != nil {
		b.WriteString(s.traceText(c.Trace))
	}
	return b.String()
}
