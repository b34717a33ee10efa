package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
)

// A Suite is the outcome of the tests of one spec.
type Suite struct {
	Name string // as the user named it: a path, or a name in the catalogue
	Err  error  // why the spec could not be loaded
	// NotLoaded is the reason, such as a timeout, why loading was not even tried.
	NotLoaded string
	// Expectations names what the tests should judge between them, if all of them run.
	Expectations []string
	Results      []spectest.Result
}

// An outcome is how a test, or several together, ended. Each is worse than those before it.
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

// WriteText writes the tests that did not pass or did so vacuously, or with verbose
// all of them, and then a line for the spec.
func (u *Suite) WriteText(w io.Writer, s Style, verbose bool) {
	var text strings.Builder
	name := oneLine(u.Name)
	switch {
	case u.Err != nil:
		fmt.Fprintf(&text, "%v\n%s  %s  [bad spec]\n", u.Err, s.paint(ansi.BoldRed, "FAIL"), name)
	case u.NotLoaded != "":
		fmt.Fprintf(&text, "%s  %s  [not loaded: %s]\n", s.paint(ansi.BoldRed, "FAIL"), name, u.NotLoaded)
	case len(u.Results) == 0:
		fmt.Fprintln(&text, s.paint(ansi.Faint, "?     "+name+"  [nothing to check]"))
	default:
		u.writeResults(&text, s, verbose)
	}
	fmt.Fprint(w, Defuse(text.String()))
}

// oneLine quotes a name that has a line end or another control character.
func oneLine(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

func (u *Suite) writeResults(w io.Writer, s Style, verbose bool) {
	unstarted := 0
	for _, result := range u.Results {
		if !started(result) && !verbose {
			unstarted++
		} else if outcomeOf(result) != passed || result.Vacuous() || verbose {
			s.writeTest(w, result)
		}
	}
	var tally Tally
	tally.Add(u)
	allPassed := tally.Passed == len(u.Results)
	word := s.paint(ansi.BoldRed, "FAIL")
	if allPassed {
		word = s.paint(ansi.Green, "ok  ")
	}
	facts := join(", ", Count(len(u.Results), "test"), tally.caveats(), some(unstarted, "not started"),
		seconds(u.elapsed()))
	fmt.Fprintf(w, "%s  %s  %s\n", word, oneLine(u.Name), s.paint(ansi.Faint, "("+facts+")"))
	if unjudged := u.unjudged(); allPassed && len(unjudged) > 0 {
		fmt.Fprintln(w, "     ", s.paint(ansi.Yellow, "no test judges:"), strings.Join(unjudged, ", "))
	}
}

// unjudged returns the expectations that no case is about.
func (u *Suite) unjudged() []string {
	judged := map[string]bool{}
	for _, result := range u.Results {
		for _, c := range result.Cases {
			judged[c.Property] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(u.Expectations), func(name string) bool { return judged[name] })
}

// started is false for a test that an interrupt or the timeout came before.
func started(result spectest.Result) bool {
	return result.Err != nil || slices.ContainsFunc(result.Cases, func(c spectest.Case) bool {
		return c.Report.Name != "" || c.Report.Stopped == properties.OutOfMemory
	})
}

func (s Style) writeTest(w io.Writer, result spectest.Result) {
	word := map[outcome]string{
		passed:    s.paint(ansi.Green, "PASS"),
		undecided: s.paint(ansi.Yellow, "INCONCLUSIVE"),
		failed:    s.paint(ansi.BoldRed, "FAIL"),
		broken:    s.paint(ansi.BoldRed, "FAIL"),
	}[outcomeOf(result)]
	if outcomeOf(result) == passed && result.WithinBounds() {
		word += " within bounds"
	}
	fmt.Fprintf(w, "--- %s: %q %s\n", word, result.Test.Name, s.paint(ansi.Faint,
		"("+Count(result.Instances, "instance")+", "+bigCount(result.ExactStates(), "state")+", "+
			seconds(result.Elapsed)+")"))
	if result.Err != nil {
		fmt.Fprint(w, indented("    ", result.Err.Error()+"\n"))
	}
	const indent = "    "
	s.Width = max(s.Width-2*len(indent), 0)
	for _, group := range complaints(result) {
		fmt.Fprintf(w, "%s%s: %s\n", indent, group[0].At, complaint(group))
		fmt.Fprint(w, indented(indent+indent, s.evidence(group[0])))
	}
	vacuous := slices.DeleteFunc(slices.Clone(result.Cases), func(c spectest.Case) bool { return !c.Vacuous })
	for _, group := range grouped(vacuous) {
		fmt.Fprintf(w, "%s%s: %s\n", indent, group[0].At, complaint(group))
	}
}
