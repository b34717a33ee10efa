package properties_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

var symbolically = properties.Options{Engine: properties.Symbolic}

// turning has 3^n states, each with n transitions. A state's depth is the sum of its dials.
func turning(t *testing.T, n int, more string) system.System {
	const text = "process Dial[%d] { var at: 0..2 = 0; action turn { at = (at + 1) %% 3 } }\n%s"
	return compile(t, fmt.Sprintf(text, n, more), lang.Setting{})
}

func power(base, exponent int64) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
}

func reportJSON(t *testing.T, report *properties.Report) string {
	text, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

const allDials = "invariant small: sum(d in Dial: d.at) <= 100"

func TestCountsAreExactPastEveryIntegerType(t *testing.T) {
	report := check(t, turning(t, 50, allDials), symbolically)
	states := power(3, 50)
	transitions := new(big.Int).Mul(states, big.NewInt(50))
	if got := report.Exact(); got.States.Cmp(states) != 0 || got.Transitions.Cmp(transitions) != 0 {
		t.Errorf("got %v, want %v and %v", got, states, transitions)
	}
	if report.Verdict != properties.Holds || report.States != math.MaxInt64 || report.Depth != properties.EveryDepth {
		t.Errorf("got %v with the fields %d and %d", report.Verdict, report.States, report.Depth)
	}
	want := fmt.Sprintf(`"states":%v,"transitions":%v,"depth":null,"engine":"symbolic"`, states, transitions)
	if got := reportJSON(t, report); !strings.Contains(got, want) {
		t.Errorf("%s lacks %s", got, want)
	}
}

func TestAutoAnswersAlikeForAnyWorkers(t *testing.T) {
	sys := turning(t, 24, "invariant low: sum(d in Dial: d.at) < 12")
	one := check(t, sys, properties.Options{Workers: 1, NoOrder: true})
	if low := one.Result("low"); one.Engine != properties.Symbolic || len(low.Trace.Steps) != 12 {
		t.Errorf("the %s engine found %+v", one.Engine, low)
	}
	three := check(t, sys, properties.Options{Workers: 3, NoOrder: true})
	if reportJSON(t, three) != reportJSON(t, one) {
		t.Errorf("one worker:\n%s\nthree:\n%s", reportJSON(t, one), reportJSON(t, three))
	}
}

func TestAutoIsExplicitOnASmallModel(t *testing.T) {
	if report := check(t, turning(t, 4, allDials), properties.Options{}); report.Engine != properties.Explicit {
		t.Errorf("the engine is %s", report.Engine)
	}
}

func TestAutoGoesOnWhenTheStatesDoNotFit(t *testing.T) {
	sys := turning(t, 30, allDials)
	options := properties.Options{Memory: 8 << 20, NoOrder: true}
	if report := check(t, sys, options); report.Verdict != properties.Holds || report.States != power(3, 30).Int64() {
		t.Errorf("got %v in %d states, stopped by %q", report.Verdict, report.States, report.Stopped)
	}
	options.NoSymmetry, options.NoSlicing = true, true
	report := check(t, sys, options)
	if report.Engine != properties.Explicit || report.Stopped != properties.OutOfMemory {
		t.Errorf("without reductions the %s engine was stopped by %q", report.Engine, report.Stopped)
	}
}

func TestDiagramsGiveShortestRunsFarFromTheStart(t *testing.T) {
	sys := turning(t, 25, allDials+`
		reachable full: forall d in Dial: d.at == 2
		invariant not_ones: exists d in Dial: d.at != 1
		reachable never: Dial[0].at + Dial[1].at == 5`)
	report := check(t, sys, properties.Options{Engine: properties.Symbolic, KeepGoing: true, Witnesses: true})
	for name, steps := range map[string]int{"full": 50, "not_ones": 25} {
		if trace := report.Result(name).Trace; trace == nil || len(trace.Steps) != steps {
			t.Errorf("%s: got %+v, want %d steps", name, report.Result(name), steps)
		}
	}
	if report.Result("small").Verdict != properties.Holds || report.Result("never").Verdict != properties.Violated {
		t.Errorf("got %s", reportJSON(t, report))
	}
}

func TestDiagramsFindABugNearTheStartOfAnEndlessSystem(t *testing.T) {
	for name, endless := range map[string]string{
		"counter":      "var n: int = 0\naction grow { n += 1 }\ninvariant endless: n >= 0",
		"long counter": "var n: 0..4000000000000 = 0\naction grow { n += 1 }\ninvariant endless: n != 4000000000000",
		"sequence":     "var s: seq[bool] = []\naction grow { s += [true] }\ninvariant endless: len(s) >= 0",
	} {
		sys := compile(t, endless+`
			var phase: 0..6 = 0
			action next when phase < 6 { phase += 1 }
			invariant early: phase < 6`, lang.Setting{})
		report := check(t, sys, symbolically)
		if trace := report.Result("early").Trace; trace == nil || len(trace.Steps) != 6 || report.Depth != 6 {
			t.Errorf("%s: got %s", name, reportJSON(t, report))
		}
	}
}

func TestDiagramsShowRunsFromOneOfVeryManyStarts(t *testing.T) {
	const cells = "process Cell[30] { var at: 0..3 = any; action turn { at = (at + 1) % 4 } }\n"
	for name, text := range map[string]string{
		"mixed":  "invariant mixed: exists c in Cell: c.at != 2",
		"starts": "init { assert starts: exists c in Cell: c.at != 2 }",
		"error":  "var share: int = 0\ninit { share = 30 / count(c in Cell: c.at != 2) }",
	} {
		sys := compile(t, cells+text, lang.Setting{})
		result := check(t, sys, symbolically).Result(name)
		if result == nil || result.Trace == nil || !replay(t, sys, stored(t, result.Trace)).Violates {
			t.Errorf("%s: got %+v", name, result)
		}
	}
}

func TestDiagramsGrowWithTheValues(t *testing.T) {
	sys := compile(t, `
		var clock: 0..3000 = 0
		var n: int = 0
		action tick when clock < 3000 { clock += 1 }
		action triple when clock == 3000 && n < 1000000 { n = 3 * n + 1 }
		final done: n == 2391484`, lang.Setting{})
	if report := check(t, sys, symbolically); report.Verdict != properties.Holds || report.States != 3001+14 {
		t.Errorf("got %s", reportJSON(t, report))
	}
}

// longCount has too many states in a row for saturation, and a violation of early at the fourth.
const longCount = `
	var n: 0..4000000000000 = 0
	action grow { n += 1 }
	invariant early: n != 3
	invariant late: n != 4000000000000`

func TestAStoppedSymbolicSearchClaimsOnlyWhatItSaw(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := properties.Options{Engine: properties.Symbolic, KeepGoing: true}
	options.Progress = func(p properties.Progress) {
		if p.SymbolicStates != nil && p.SymbolicStates.Int64() > 10_000 {
			cancel()
		}
	}
	report, err := properties.Check(ctx, compile(t, longCount, lang.Setting{}), options)
	if err != nil {
		t.Fatal(err)
	}
	if report.Stopped != properties.Interrupted || report.Result("late").Verdict != properties.Inconclusive ||
		report.Result("early").Trace == nil || report.Exact().Transitions != nil ||
		int64(report.Depth) >= report.States {
		t.Errorf("got %s", reportJSON(t, report))
	}
}

func TestAViolationOutlivesTheLayoutInWhichDiagramsFoundIt(t *testing.T) {
	// The sequence outgrows one layout after another, until the diagrams do not fit.
	sys := compile(t, `
		var s: seq[bool] = []
		action grow { s += [true] }
		invariant early: len(s) < 3
		invariant late: len(s) >= 0`, lang.Setting{})
	report := check(t, sys, properties.Options{Engine: properties.Symbolic, KeepGoing: true, Memory: 16 << 20})
	if trace := report.Result("early").Trace; trace == nil || len(trace.Steps) != 3 ||
		report.Result("late").Verdict != properties.Inconclusive {
		t.Errorf("got %s", reportJSON(t, report))
	}
}

func TestDiagramsKeepToTheMemoryLimit(t *testing.T) {
	// No order of the bits suits a product.
	sys := compile(t, `
		var a: 0..65535 = any
		var b: 0..65535 = any
		invariant no_square: a * b != 4294705156 || a == b`, lang.Setting{})
	report := check(t, sys, properties.Options{Engine: properties.Symbolic, Memory: 4 << 20})
	if report.Verdict != properties.Inconclusive || report.Stopped != properties.OutOfMemory {
		t.Errorf("got %s", reportJSON(t, report))
	}
}

func TestTheSymbolicEngineRefusesByName(t *testing.T) {
	m := model.New[struct{ on bool }]("lamp")
	m.AllowDeadlock()
	inGo, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	checkpoint, err := explorer.OpenCheckpoint(t.TempDir(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer checkpoint.Close()
	for want, c := range map[string]struct {
		sys        system.System
		checkpoint *explorer.Checkpoint
	}{
		"a model written in Go":    {sys: inGo},
		"save a checkpoint":        {turning(t, 2, ""), checkpoint},
		"turns (temporal)":         {sys: turning(t, 2, "temporal turns: eventually Dial[0].at == 1")},
		"again (always_reachable)": {sys: turning(t, 2, "always_reachable again: Dial[0].at == 1")},
		"soon (cost)":              {sys: turning(t, 2, "cost soon: max(steps until Dial[0].at == 1)")},
	} {
		options := properties.Options{Engine: properties.Symbolic, Checkpoint: c.checkpoint}
		if _, err := properties.Check(t.Context(), c.sys, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one that names %s", err, want)
		}
		options.Engine = properties.Auto
		if report := check(t, c.sys, options); report.Engine != properties.Explicit {
			t.Errorf("%s: auto chose %s", want, report.Engine)
		}
	}
	if _, err := properties.Check(t.Context(), inGo, properties.Options{Engine: "bdd"}); err == nil {
		t.Error("an unknown engine was accepted")
	}
}
