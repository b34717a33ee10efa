package report

import (
	"fmt"
	"io"
	"time"

	"github.com/mc/mc/counterexamples/ansi"
)

// A Tally counts tests by how they ended. A spec that cannot be loaded is one Broken,
// and one that there was no time to load is one Inconclusive.
type Tally struct {
	Passed, Inconclusive, Failed, Broken int

	withinBounds, vacuous int // among those that passed
}

// Add counts the tests of a suite.
func (t *Tally) Add(u *Suite) {
	if u.Err != nil {
		t.Broken++
	} else if u.NotLoaded != "" {
		t.Inconclusive++
	}
	for _, result := range u.Results {
		switch outcomeOf(result) {
		case undecided:
			t.Inconclusive++
		case failed:
			t.Failed++
		case broken:
			t.Broken++
		case passed:
			t.Passed++
			if result.WithinBounds() {
				t.withinBounds++
			}
			if result.Vacuous() {
				t.vacuous++
			}
		}
	}
}

// caveats counts the passes that say less than they seem to.
func (t Tally) caveats() string {
	return join(", ", some(t.withinBounds, "within bounds"), some(t.vacuous, "with a vacuous property"))
}

// some words a count, unless it is 0.
func some(count int, words string) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprint(count, " ", words)
}

const noTest = "no test was found"

// WriteText writes the last line of a test run.
func (t Tally) WriteText(w io.Writer, s Style, elapsed time.Duration) {
	good := Count(t.Passed, "test") + " passed"
	if caveats := t.caveats(); caveats != "" {
		good += " [" + caveats + "]"
	}
	bad := join(", ", some(t.Failed, "failed"), some(t.Inconclusive, "inconclusive"), some(t.Broken, "could not run"))
	word := s.paint(ansi.BoldRed, "FAIL:")
	if t == (Tally{}) {
		good = noTest
	} else if bad == "" {
		word = s.paint(ansi.Green, "PASS:")
	}
	fmt.Fprintln(w, word, join(", ", good, bad), s.paint(ansi.Faint, "("+seconds(elapsed)+")"))
}
