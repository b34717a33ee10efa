package properties_test

import (
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// wantViolatedAfter checks the length of each named property's counterexample.
func wantViolatedAfter(t *testing.T, report *properties.Report, steps map[string]int) {
	t.Helper()
	for name, want := range steps {
		result := report.Result(name)
		if result.Verdict != properties.Violated || result.Trace == nil || len(result.Trace.Steps) != want {
			t.Errorf("%s engine: %s is %v, want a violation after %d steps", report.Engine, name, result.Verdict, want)
		}
	}
}

func TestAStateWhereAConditionGoesWrongHidesNoViolation(t *testing.T) {
	sys := compile(t, `
		var x: 0..5 = 0
		action up when x < 5 { x += 1 }
		action skip when x == 1 { x = 5; require 1 / (x - 5) == 0 }
		invariant divides: 6 / x != 2
		invariant overflows: (if x == 0 then 2 else 1) * pow(2, 62) > 0 && x != 4
		invariant beside_an_error: x != 0
		invariant before_a_failing_step: x != 1
		invariant never_false: 6 / x > 0`, lang.Setting{})
	for _, engine := range []properties.Engine{properties.Explicit, properties.Symbolic} {
		report := check(t, sys, properties.Options{Engine: engine, KeepGoing: true})
		wantViolatedAfter(t, report, map[string]int{
			"divides": 3, "overflows": 4, "beside_an_error": 0, "before_a_failing_step": 1, "error": 0,
		})
		if got := report.Result("never_false").Verdict; got != properties.Inconclusive {
			t.Errorf("%s engine: never_false is %v", engine, got)
		}
	}
}

func TestAStateWhereAGoConditionPanicsHidesNoViolation(t *testing.T) {
	type state struct{ x int }
	m := model.New[state]("dividing")
	m.Action("up", nil, func(s *state, _ *model.Turn) { s.x = (s.x + 1) % 6 })
	m.Invariant("divides", func(s *state) bool { return 6/s.x != 2 })
	sys, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantViolatedAfter(t, check(t, sys, properties.Options{KeepGoing: true}), map[string]int{"divides": 3, "error": 0})
}
