package properties_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

const climber = `var x: 0..3 = 0
action up when x < 3 { x += 1 }
`

const spinner = `var x: bool = false
var done: bool = false
action flip { x = !x }
action grab when x && !done { done = true }
temporal p: eventually done
`

func TestReplayJudgesARunOnAnEditedSpec(t *testing.T) {
	for _, c := range []struct {
		name, spec, old, edit string
		runs, violates        bool
		step                  int
		reason                string
	}{
		{"a guard now stops it", climber + "invariant p: x < 3", "when x < 3", "when x < 2", false, false, 3, "no longer enabled"},
		{"the invariant is weaker", climber + "invariant p: x < 2", "p: x < 2", "p: x < 4", true, false, 2, "no longer violates p"},
		{"the invariant fails earlier", climber + "invariant p: x < 3", "p: x < 3", "p: x < 1", true, true, 1, "still violates p"},
		{"it fails before it is refused", climber + "invariant p: x < 3", "x += 1", "x += 3", false, true, 1, "still violates p"},
		{"a step invariant is weaker", climber + "invariant p: x == old(x)", "==", ">=", true, false, 1, "no longer violates p"},
		{"the deadlock has a way out", climber, "var x", "action reset when x == 3 { x = 0 }\nvar x", true, false, 3, "no longer violates deadlock"},
		{"the state is no longer final", climber + "final p: x == 0", "var x", "action idle { }\nvar x", true, false, 3, "no longer violates p"},
		{"the assertion is true", "action a { assert 1 > 2 }", "1 > 2", "2 > 1", true, false, 1, "no longer violates assert"},
		{"the range is wider", "var x: 0..1 = 0\naction up { x += 1 }", "0..1", "0..5", true, false, 2, "no longer meets an error"},
		{"the run now meets an error", climber + "invariant p: x < 3", "0..3", "0..1", false, true, 2, ""},
		{"the loop is no longer fair", spinner, "action grab", "strong action grab", true, false, 2, "not fair"},
		{"the loop now meets the goal", spinner, "eventually done", "eventually x", true, false, 2, "satisfies p"},
		{"the loop no longer closes", spinner, "x = !x }", "x = !x; laps = (laps + 1) % 1000 }\nvar laps: 0..999 = 0", false, true, 2, "no longer returns"},
		{"an edit that changes nothing", spinner, "var done", "var spare: bool = true\nvar done", true, true, 2, "never holds"},
		{"the run may no longer end", "var x: bool = false\noptional action go { x = true }\ntemporal p: eventually x", "optional ", "", true, false, 0, "cannot end here"},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := check(t, compile(t, c.spec, lang.Setting{}), properties.Options{})
			i := slices.IndexFunc(report.Results, func(r properties.Result) bool { return r.Verdict == properties.Violated })
			if i < 0 {
				t.Fatalf("nothing is violated: %s", asJSON(t, report))
			}
			edited := compile(t, strings.Replace(c.spec, c.old, c.edit, 1), lang.Setting{})
			got := replay(t, edited, stored(t, report.Results[i].Trace))
			if got.Runs != c.runs || got.Violates != c.violates || got.Step != c.step || !strings.Contains(got.Reason, c.reason) || got.Trace == nil {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestReplayShowsExpressionsAndRefusesUnknownNames(t *testing.T) {
	system := compile(t, climber+"invariant small: x < 2", lang.Setting{})
	trace := check(t, system, properties.Options{}).Result("small").Trace
	replayed, err := properties.Replay(t.Context(), system, trace, "x * 10", "x == 1")
	if err != nil || fmt.Sprint(replayed.Shown) != "[[0 10 20] [false true false]]" {
		t.Errorf("got %+v, %v", replayed, err)
	}
	if _, err := properties.Replay(t.Context(), system, trace, "y"); err == nil {
		t.Error("an unknown variable was shown")
	}
	// A renamed property must not turn a regression test into a pass.
	renamed := compile(t, climber+"invariant smaller: x < 2", lang.Setting{})
	if _, err := properties.Replay(t.Context(), renamed, trace); err == nil || !strings.Contains(err.Error(), `"smaller"`) {
		t.Errorf("a renamed property gave %v", err)
	}
}
