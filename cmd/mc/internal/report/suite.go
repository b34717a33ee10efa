package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
)

// A Suite is the outcome of the tests of one spec.
type Suite struct {
	Name    string // as the user named it: a path, or a name in the catalogue
	Err     error  // why the spec could not be loaded
	Results []spectest.Result
}

// An outcome is how a test, or several together, ended. The later outranks.
type outcome uint8

const (
	passed outcome = iota
	undecided
	failed
	broken
)

func outcomeOf(result spectest.Result) outcome {
	switch {
	case result.Err != nil:
		return broken
	case result.Verdict == properties.Violated:
		return failed
	case result.Verdict == properties.Holds:
		return passed
	}
	return undecided
}

func (u *Suite) elapsed() (total time.Duration) {
	for _, result := range u.Results {
		total += result.Elapsed
	}
	return total
}

// WriteText writes the tests that did not pass, or with verbose all of them, and
// then a line for the spec.
func (u *Suite) WriteText(w io.Writer, s Style, verbose bool) {
	if u.Err != nil {
		fmt.Fprintf(w, "%v\n%s  %s  [bad spec]\n", u.Err, s.paint(red, "FAIL"), u.Name)
		return
	}
	if len(u.Results) == 0 {
		fmt.Fprintln(w, s.paint(faint, "?     "+u.Name+"  [no tests]"))
		return
	}
	word, unstarted := s.paint(green, "ok  "), 0
	for _, result := range u.Results {
		if outcomeOf(result) != passed {
			word = s.paint(red, "FAIL")
		}
		if !started(result) && !verbose {
			unstarted++
		} else if outcomeOf(result) != passed || verbose {
			s.writeTest(w, result)
		}
	}
	facts := Count(len(u.Results), "test")
	if unstarted > 0 {
		facts += fmt.Sprintf(", %d not started", unstarted)
	}
	fmt.Fprintf(w, "%s  %s  %s\n", word, u.Name, s.paint(faint, "("+facts+", "+seconds(u.elapsed())+")"))
}

// started is false for a test that an interrupt or the timeout came before.
func started(result spectest.Result) bool {
	return result.Err != nil || slices.ContainsFunc(result.Cases, func(c spectest.Case) bool { return c.Report.Name != "" })
}

func (s Style) writeTest(w io.Writer, result spectest.Result) {
	word := map[outcome]string{
		passed: s.paint(green, "PASS"), undecided: s.paint(yellow, "INCONCLUSIVE"), failed: s.paint(red, "FAIL"), broken: s.paint(red, "FAIL"),
	}[outcomeOf(result)]
	fmt.Fprintf(w, "--- %s: %q %s\n", word, result.Test.Name, s.paint(faint,
		"("+Count(result.Instances, "instance")+", "+Count(result.States, "state")+", "+seconds(result.Elapsed)+")"))
	if result.Err != nil {
		fmt.Fprint(w, indented("    ", result.Err.Error()+"\n"))
	}
	const indent = "    "
	s.Width = max(s.Width-2*len(indent), 0)
	for _, group := range complaints(result) {
		fmt.Fprintf(w, "%s%s: %s\n%s", indent, group[0].At, complaint(group), indented(indent+indent, s.evidence(group[0])))
	}
}

// complaints groups the cases that did not pass by property and verdict. Of the
// properties that an early stop left open, one speaks for all, or a violation does.
func complaints(result spectest.Result) [][]spectest.Case {
	var groups [][]spectest.Case
	spoken := map[*properties.Report]bool{}
	for _, c := range result.Cases {
		spoken[c.Report] = spoken[c.Report] || c.Verdict == properties.Violated
	}
	for _, c := range result.Cases {
		leftOpen := c.Verdict == properties.Inconclusive && c.Report.Stopped != properties.Finished && c.Trace == nil
		if c.Verdict == properties.Holds || leftOpen && spoken[c.Report] {
			continue
		}
		spoken[c.Report] = spoken[c.Report] || leftOpen
		i := slices.IndexFunc(groups, func(g []spectest.Case) bool { return g[0].Property == c.Property && g[0].Verdict == c.Verdict })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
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
	if c.Trace != nil {
		b.WriteString(s.traceText(c.Trace))
	}
	return b.String()
}

// A Tally counts tests by how they ended. A spec that cannot be loaded is one Broken.
type Tally struct {
	Passed, Inconclusive, Failed, Broken int
}

// Add counts the tests of a suite.
func (t *Tally) Add(u *Suite) {
	if u.Err != nil {
		t.Broken++
	}
	for _, result := range u.Results {
		*[]*int{passed: &t.Passed, undecided: &t.Inconclusive, failed: &t.Failed, broken: &t.Broken}[outcomeOf(result)]++
	}
}

// WriteText writes the last line of a test run.
func (t Tally) WriteText(w io.Writer, s Style, elapsed time.Duration) {
	parts := []string{Count(t.Passed, "test") + " passed"}
	for _, part := range []struct {
		count int
		words string
	}{{t.Failed, "failed"}, {t.Inconclusive, "inconclusive"}, {t.Broken, "could not run"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprint(part.count, " ", part.words))
		}
	}
	word := s.paint(red, "FAIL:")
	if t == (Tally{}) {
		parts = []string{"no test was found"}
	} else if len(parts) == 1 {
		word = s.paint(green, "PASS:")
	}
	fmt.Fprintln(w, word, strings.Join(parts, ", "), s.paint(faint, "("+seconds(elapsed)+")"))
}
