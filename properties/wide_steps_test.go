package properties_test

import (
	"slices"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// Each start state has 2^30 steps or more.
const (
	crowd = `
		daemon distributed
		deadlock allowed
		process P[30] { var x: 0..2 = 0; action up when x < 2 { x += 1 } }
	`
	crowdWithLinks = `
		daemon distributed
		deadlock allowed
		message Ping
		process Sink { var heard = false; on Ping { heard = true } }
		process P[30] { var x: 0..2 = 0; action up when x < 2 { x += 1; if self == 0 { send Ping to Sink } } }
	`
)

func TestDiagramsShowRunsThroughStatesWithTooManySteps(t *testing.T) {
	for _, c := range []struct {
		text          string
		steps, movers int
	}{
		{crowd + "invariant p: exists q in P: q.x < 2", 2, 30},
		{crowd + "inductive p: P[7].x < 2", 1, 1},
		{crowdWithLinks + "invariant p: !Sink.heard || exists q in P: q.x < 2", 2, 31},
	} {
		report := check(t, compile(t, c.text, lang.Setting{}), symbolically)
		wantViolatedAfter(t, report, map[string]int{"p": c.steps})
		if trace := report.Result("p").Trace; trace != nil && len(trace.Steps[c.steps-1].Moves) != c.movers {
			t.Errorf("%s\nthe last step has the moves %v, want %d", c.text, trace.Steps[c.steps-1].Moves, c.movers)
		}
	}
}

func TestAVerdictStandsIfItsRunHasTooManySteps(t *testing.T) {
	sys := compile(t, crowd+`
		invariant still: P[0].x == old(P[0].x)
		invariant small: P[0].x <= 2`, lang.Setting{})
	// By default the explicit engine goes first, and gives up.
	report := check(t, sys, properties.Options{KeepGoing: true})
	verdicts := []properties.Verdict{report.Result("still").Verdict, report.Result("small").Verdict}
	if !slices.Equal(verdicts, []properties.Verdict{properties.Violated, properties.Holds}) ||
		report.Exact().States.Cmp(power(3, 30)) != 0 {
		t.Errorf("got %s", reportJSON(t, report))
	}
}

func TestACostHoldsIfItsWitnessHasTooManySteps(t *testing.T) {
	sys := compile(t, `
		daemon distributed
		deadlock allowed
		process P[30] { var x: 0..1 = any; action up when x == 0 { x = 1 } }
		cost c: max(steps until forall p in P: p.x == 1) == 30`, lang.Setting{})
	report := check(t, sys, properties.Options{Witnesses: true})
	if c := report.Result("c"); report.Verdict != properties.Holds || c.Trace != nil || c.Reason == "" {
		t.Errorf("got %s", reportJSON(t, report))
	}
}

func TestTheRunToAStateWithTooManyStepsReplaysAsInconclusive(t *testing.T) {
	sys := compile(t, crowd+"invariant p: forall q in P: q.x <= 2", lang.Setting{})
	report := check(t, sys, properties.Options{Engine: properties.Explicit})
	limit := report.Result(properties.LimitProperty)
	if limit == nil {
		t.Fatalf("got %s", reportJSON(t, report))
	}
	replayed, err := properties.Replay(t.Context(), sys, limit.Trace)
	if err != nil || !replayed.Inconclusive {
		t.Errorf("got %+v, %v", replayed, err)
	}
}

func TestAPassStandsIfItsRunHasTooManySteps(t *testing.T) {
	for name, text := range map[string]string{
		"s":     "process P[30] { var x: 0..2 = any; optional action up when x < 2 { x += 1 } }",
		"error": "process P[30] { var x: 0..2 = any; action up { x = if self == 29 then x - 1 else 1 } }",
	} {
		sys := compile(t, text+"\ndaemon distributed\nstabilizes s: P[0].x == 2", lang.Setting{})
		report := check(t, sys, symbolically)
		if result := report.Result(name); result == nil || result.Verdict != properties.Violated {
			t.Errorf("%s\ngot %s", text, reportJSON(t, report))
		}
	}
}

func TestSafetyIsDecidedIfTheGraphHasTooManySteps(t *testing.T) {
	sys := compile(t, crowd+`
		invariant below: exists q in P: q.x < 2
		invariant small: P[0].x <= 2
		temporal ends: eventually P[0].x == 2`, lang.Setting{})
	report := check(t, sys, properties.Options{KeepGoing: true})
	wantViolatedAfter(t, report, map[string]int{"below": 2})
	verdicts := []properties.Verdict{report.Result("small").Verdict, report.Result("ends").Verdict}
	if !slices.Equal(verdicts, []properties.Verdict{properties.Holds, properties.Inconclusive}) ||
		report.Exact().States.Cmp(power(3, 30)) != 0 {
		t.Errorf("got %s", reportJSON(t, report))
	}
}
