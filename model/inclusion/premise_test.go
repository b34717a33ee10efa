package inclusion_test

import (
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func TestAGoRefinementWhoseMappingNeverChangesIsVacuous(t *testing.T) {
	for name, c := range map[string]struct {
		mapping func(*counter) counter
		hidden  []string
		vacuous bool
	}{
		"changing":              {func(s *counter) counter { return *s }, nil, false},
		"changing, with hiding": {func(s *counter) counter { return *s }, []string{"rest"}, false},
		"changing late":         {func(s *counter) counter { return counter{shown: s.shown / 3} }, nil, false},
		"constant":              {func(*counter) counter { return counter{} }, nil, true},
		"changing where hidden": {func(s *counter) counter { return *s }, []string{"shown"}, true},
	} {
		abstract, m := model.New[counter]("abstract"), model.New[counter]("concrete")
		countsUpTo(3)(abstract)
		countsUpTo(3)(m)
		m.AllowDeadlock()
		m.Invariant("small", func(s *counter) bool { return s.shown <= 3 })
		model.Refines(m, "counts", abstract, c.mapping, c.hidden...)
		report := must(properties.Check(t.Context(), must(m.System(t.Context()))(t), properties.Options{}))(t)
		if got := report.Result("counts"); got.Verdict != properties.Holds || got.Vacuous != c.vacuous {
			t.Errorf("%s: %v, vacuous %t", name, got.Verdict, got.Vacuous)
		}
	}
}

type constantOperation = model.Operation[model.None, int]

// calling checks a model that takes two steps. Its object has the operations a and b, and c is of another.
// All return 1.
func calling(t *testing.T, step func(number int, turn *model.Turn, a, b, c constantOperation)) *properties.Report {
	one := func(*counter, model.None, *model.Turn) int { return 1 }
	object, other := model.NewObject("O", counter{}), model.NewObject("O", counter{})
	a, b := model.NewOperation(object, "a", one), model.NewOperation(object, "b", one)
	c := model.NewOperation(other, "a", one)
	m := model.New[counter]("caller")
	m.Action("step", func(s *counter) bool { return s.shown < 2 }, func(s *counter, turn *model.Turn) {
		step(s.shown, turn, a, b, c)
		s.shown++
	})
	m.AllowDeadlock()
	model.Linearizable(m, "atomic", object)
	return must(properties.Check(t.Context(), must(m.System(t.Context()))(t), properties.Options{}))(t)
}

func TestAGoObjectWhoseCallsNeverCloseIsVacuous(t *testing.T) {
	for _, closed := range []string{"its own", "another object's", "none"} {
		got := calling(t, func(number int, turn *model.Turn, a, _, c constantOperation) {
			if closed == "another object's" {
				a = c
			}
			if number == 0 {
				a.Invoke(turn, model.None{})
			} else if closed != "none" {
				a.Respond(turn, 1)
			}
		}).Result("atomic")
		if got.Verdict != properties.Holds || got.Vacuous != (closed != "its own") {
			t.Errorf("closing %s: %v, vacuous %t", closed, got.Verdict, got.Vacuous)
		}
	}
}

func TestAResponseOfAnotherOperationIsARunTimeError(t *testing.T) {
	for respondsIn := range 2 {
		report := calling(t, func(number int, turn *model.Turn, a, b, _ constantOperation) {
			if number == 0 {
				a.Invoke(turn, model.None{})
			}
			if number == respondsIn {
				b.Respond(turn, 1)
			}
		})
		failure := report.Result(properties.ErrorProperty)
		if failure == nil || !strings.Contains(failure.Reason, "responds to b, but its open call is of a") {
			t.Errorf("in step %d: got %+v, want a run-time error", respondsIn+1, report.Results)
		}
	}
}
