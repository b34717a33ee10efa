package inclusion_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

type counter struct{ shown, rest int }

// counting returns a model that counts to last, and refines an abstract one that counts as it is told to.
func counting(t *testing.T, last int, declare func(*model.Builder[counter]), hidden ...string) system.System {
	abstract := model.New[counter]("abstract")
	declare(abstract)
	m := model.New[counter]("concrete")
	countsUpTo(last)(m)
	m.AllowDeadlock()
	m.Invariant("small", func(s *counter) bool { return s.shown <= last })
	model.Refines(m, "counts", abstract, func(s *counter) counter { return *s }, hidden...)
	return must(m.System(t.Context()))(t)
}

func countsUpTo(last int) func(*model.Builder[counter]) {
	return func(m *model.Builder[counter]) {
		m.Action("count", func(s *counter) bool { return s.shown < last },
			func(s *counter, _ *model.Turn) { s.shown++ })
	}
}

func TestTroubleInTheAbstractModelLeavesOnlyItsPropertyOpen(t *testing.T) {
	for want, declare := range map[string]func(*model.Builder[counter]){
		"a bound cuts a step of abstract": func(m *model.Builder[counter]) {
			countsUpTo(9)(m)
			m.Bound(func(s *counter) bool { return s.shown < 3 })
		},
		"abstract meets a run-time error": func(m *model.Builder[counter]) {
			countsUpTo(9)(m)
			m.Action("fail", func(s *counter) bool { return s.shown == 2 }, func(*counter, *model.Turn) { panic("no") })
		},
	} {
		for _, hidden := range [][]string{nil, {"rest"}} {
			report := must(properties.Check(t.Context(), counting(t, 5, declare, hidden...), properties.Options{}))(t)
			result := report.Result("counts")
			if result.Verdict != properties.Inconclusive || !strings.Contains(result.Reason, want) {
				t.Errorf("hiding %v gives %+v, want %q", hidden, result, want)
			}
			if report.Result("small").Verdict != properties.Holds || report.States != 6 {
				t.Errorf("hiding %v changes the rest of the report: %+v", hidden, report)
			}
		}
	}
}

func TestLimitsReachAnEndlessClosure(t *testing.T) {
	sys := counting(t, 5, func(m *model.Builder[counter]) {
		m.Action("tick", nil, func(s *counter, _ *model.Turn) { s.rest++ })
	}, "rest")
	report := must(properties.Check(t.Context(), sys, properties.Options{Memory: 16 << 20}))(t)
	if report.Stopped != properties.OutOfMemory || report.Result("small").Verdict != properties.Holds {
		t.Errorf("with little memory: %+v", report)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	report = must(properties.Check(ctx, sys, properties.Options{}))(t)
	if report.Stopped != properties.OutOfTime || report.Result("counts").Verdict != properties.Inconclusive {
		t.Errorf("with little time: %+v", report)
	}
}

func TestBothModelsMayOutgrowTheirLayouts(t *testing.T) {
	// The counters stay small in every sample, since that spends its steps on a choice that changes nothing.
	jumping := func(m *model.Builder[counter]) {
		m.Action("count", func(s *counter) bool { return s.rest == 0 }, func(s *counter, t *model.Turn) {
			t.Choose("idle", 64)
			s.shown++
			if s.shown == 600 {
				s.rest = 1 << 40
			}
		})
	}
	for _, hidden := range [][]string{nil, {"rest"}} {
		abstract, m := model.New[counter]("abstract"), model.New[counter]("concrete")
		jumping(abstract)
		jumping(m)
		m.AllowDeadlock()
		model.Refines(m, "counts", abstract, func(s *counter) counter { return *s }, hidden...)
		sys := must(m.System(t.Context()))(t)
		report := must(properties.Check(t.Context(), sys, properties.Options{Workers: 1}))(t)
		if report.Verdict != properties.Holds || report.States != 601 || report.StateBytes <= sys.Info().StateBytes {
			t.Errorf("hiding %v: %+v", hidden, report)
		}
	}
}

func TestARefinementThatHidesNothingCanBeSaved(t *testing.T) {
	options := properties.Options{Checkpoint: must(explorer.OpenCheckpoint(t.TempDir(), nil, nil))(t)}
	defer options.Checkpoint.Close()
	for range 2 {
		report := must(properties.Check(t.Context(), counting(t, 5, countsUpTo(4)), options))(t)
		trace := report.Result("counts").Trace
		if trace == nil || len(trace.Steps) != 5 || len(trace.Refinement.Run) != 5 {
			t.Errorf("with nothing hidden: %+v", report)
		}
	}
}

func TestSimulationFindsAFailedRefinement(t *testing.T) {
	options := properties.SimulateOptions{Seed: 1, Runs: 10}
	report := must(properties.Simulate(t.Context(), counting(t, 5, countsUpTo(3), "rest"), options))(t)
	if trace := report.Result("counts").Trace; trace == nil || len(trace.Steps) != 4 || trace.Refinement == nil {
		t.Errorf("%+v, want a violation after 4 steps", report.Results)
	}
}

func TestAMappingThatPanicsIsARunTimeError(t *testing.T) {
	abstract, m := model.New[counter]("abstract"), model.New[counter]("concrete")
	countsUpTo(5)(abstract)
	countsUpTo(5)(m)
	model.Refines(m, "counts", abstract, func(s *counter) counter { return counter{s.shown, 0 / (3 - s.shown)} })
	report := must(properties.Check(t.Context(), must(m.System(t.Context()))(t), properties.Options{}))(t)
	if failure := report.Result(properties.ErrorProperty); failure == nil || len(failure.Trace.Steps) != 3 {
		t.Errorf("%+v, want an error after 3 steps", report.Results)
	}
}

func TestAnOperationStopsChoosingWhenMemoryRunsOut(t *testing.T) {
	const choices = 1 << 19
	type wide struct{ cells [64]int }
	object, tried := model.NewObject("Wide", wide{}), 0
	pick := model.NewOperation(object, "pick", func(w *wide, _ model.None, turn *model.Turn) model.None {
		tried++
		w.cells[0] = turn.Choose("value", choices)
		return model.None{}
	})
	m := model.New[counter]("caller")
	m.Action("call", nil, func(_ *counter, turn *model.Turn) {
		pick.Invoke(turn, model.None{})
		pick.Respond(turn, model.None{})
	})
	model.Linearizable(m, "atomic", object)
	options := properties.Options{Memory: 16 << 20, Workers: 1}
	report := must(properties.Check(t.Context(), must(m.System(t.Context()))(t), options))(t)
	if report.Stopped != properties.OutOfMemory || tried > choices/16 {
		t.Errorf("after %d choices: %+v", tried, report)
	}
}

// walking returns a model that shows some numbers in turn, and panics at a negative one. It refines one that
// counts up and down, and has some trouble past 2.
func walking(t *testing.T, way []int, trouble func(*model.Builder[counter]), hidden ...string) system.System {
	abstract := model.New[counter]("abstract")
	countsUpTo(9)(abstract)
	abstract.Action("down", func(s *counter) bool { return s.shown > 0 },
		func(s *counter, _ *model.Turn) { s.shown-- })
	trouble(abstract)
	m := model.New[node]("concrete")
	m.Action("go", func(s *node) bool { return s.state < len(way)-1 }, func(s *node, _ *model.Turn) {
		s.state++
		if way[s.state] < 0 {
			panic("no")
		}
	})
	m.AllowDeadlock()
	m.Invariant("small", func(s *node) bool { return way[s.state] < 5 })
	model.Refines(m, "counts", abstract, func(s *node) counter { return counter{shown: way[s.state]} }, hidden...)
	return must(m.System(t.Context()))(t)
}

func boundedAt2(m *model.Builder[counter]) { m.Bound(func(s *counter) bool { return s.shown <= 2 }) }

func failingAt3(m *model.Builder[counter]) {
	m.Action("fail", func(s *counter) bool { return s.shown == 3 }, func(*counter, *model.Turn) { panic("no") })
}

func TestViolationsBeyondTroubleInTheAbstractModelAreSimulatedAndReplayed(t *testing.T) {
	for _, c := range []struct {
		property    string
		way         []int
		hiddenLists [][]string
	}{
		{"small", []int{0, 1, 2, 3, 4, 5}, [][]string{nil, {"rest"}}},
		{properties.ErrorProperty, []int{0, 1, 2, 3, 4, -1}, [][]string{nil, {"rest"}}},
		{"counts", []int{0, 1, 2, 3, 2, 1, 0, 2}, [][]string{nil}},
	} {
		for _, trouble := range []func(*model.Builder[counter]){boundedAt2, failingAt3} {
			for _, hidden := range c.hiddenLists {
				sys := walking(t, c.way, trouble, hidden...)
				checked := must(properties.Check(t.Context(), sys, properties.Options{KeepGoing: true}))(t)
				simulated := must(properties.Simulate(t.Context(), sys, properties.SimulateOptions{Runs: 1}))(t)
				for _, report := range []*properties.Report{checked, simulated} {
					result, steps := report.Result(c.property), len(c.way)-1
					if result == nil || result.Verdict != properties.Violated || len(result.Trace.Steps) != steps {
						t.Fatalf("%s, hiding %v: %+v", c.property, hidden, report.Results)
					}
					if report.Result(properties.LimitProperty) == nil {
						t.Errorf("%s, hiding %v: the trouble is not reported: %+v", c.property, hidden, report.Results)
					}
					if replayed := must(properties.Replay(t.Context(), sys, result.Trace))(t); !replayed.Violates {
						t.Errorf("%s, hiding %v, replays as %+v", c.property, hidden, replayed)
					}
				}
			}
		}
	}
}

func TestAReplayThatTheAbstractModelLeavesOpenIsInconclusive(t *testing.T) {
	way, noTrouble := []int{0, 1, 2, 3, 2, 1, 0, 2}, func(*model.Builder[counter]) {}
	report := must(properties.Check(t.Context(), walking(t, way, noTrouble, "rest"), properties.Options{}))(t)
	trace := report.Result("counts").Trace
	replayed := must(properties.Replay(t.Context(), walking(t, way, boundedAt2, "rest"), trace))(t)
	if !replayed.Inconclusive || replayed.Step != 3 {
		t.Errorf("%+v, want it inconclusive at step 3", replayed)
	}
}

func TestAnErrorReplaysBesideAnEndlessClosure(t *testing.T) {
	sys := walking(t, []int{0, -1}, func(m *model.Builder[counter]) {
		m.Action("tick", nil, func(s *counter, _ *model.Turn) { s.rest++ })
	}, "rest")
	report := must(properties.Check(t.Context(), sys, properties.Options{}))(t)
	ctx, trace := system.WithMemory(t.Context(), 16<<20), report.Result(properties.ErrorProperty).Trace
	if replayed := must(properties.Replay(ctx, sys, trace))(t); !replayed.Violates {
		t.Errorf("%+v", replayed)
	}
}

func TestAnErrorInTheLastAbstractStateLeavesThePropertyOpen(t *testing.T) {
	atStart := func(m *model.Builder[counter]) {
		m.Action("fail", nil, func(*counter, *model.Turn) { panic("no") })
	}
	for _, hidden := range [][]string{nil, {"rest"}} {
		for _, sys := range []system.System{
			walking(t, []int{0, 1, 2, 3}, failingAt3, hidden...), walking(t, []int{0}, atStart, hidden...),
		} {
			result := must(properties.Check(t.Context(), sys, properties.Options{}))(t).Result("counts")
			if result.Verdict != properties.Inconclusive || !strings.Contains(result.Reason, "run-time error") {
				t.Errorf("hiding %v: %+v", hidden, result)
			}
		}
	}
}
