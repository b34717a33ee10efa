package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system/systemtest"
	"github.com/mc/mc/properties"
)

func TestRandomSpecsInLockStepAgreeWithTheNaiveInterpreter(t *testing.T) {
	agreeOnSome(t, 20, func(seed uint64) (string, lang.Setting) {
		options := specgen.Options{LockStep: true, Rich: seed%3 == 0, Symmetric: seed%2 == 0}
		return specgen.Generate(seed, options), lang.Setting{}
	})
}

// A process that is told to choose may always pick the value that keeps its action disabled.
func TestFairnessInLockStepDecidesNoChoice(t *testing.T) {
	const text = `network synchronous
		message Ping
		process P {
			var pick = false
			var done = false
			init { send Ping to self }
			on Ping { %s; send Ping to self }
			action finish when pick { done = true }
			action wait {}
		}
		temporal ends: eventually P.done`
	for handler, want := range map[string]string{"pick = true": "holds", "choose b in bool; pick = b": "violated"} {
		if got := outcome(t, fmt.Sprintf(text, handler), lang.Setting{}, "ends"); got != want {
			t.Errorf("with %q: %s, want %s", handler, got, want)
		}
	}
}

func TestLockStepRefusesWhatItCannotMean(t *testing.T) {
	const text = `network synchronous
		message M
		process P[2] {
			var x = false
			action go when !x { x = true; send M to 1 - self }
			on M { %s }
		}
		%s`
	for _, c := range []struct {
		handler, property string
		setting           lang.Setting
		want              string
	}{
		{setting: lang.Setting{Daemon: "central"}, want: "cannot have the central daemon"},
		{setting: lang.Setting{Network: "duplicating"}, want: "cannot be duplicating"},
		{setting: lang.Setting{Network: "fifo,synchronous"}, want: "has an order of its own"},
		{handler: "random b in bool; x = b", want: "a handler cannot draw"},
		{property: "reachable r: enabled(go)", want: "enabled cannot be used"},
		{property: "cost c: max(time)", want: "count rounds"},
	} {
		_, err := compile(fmt.Sprintf(text, c.handler, c.property), c.setting)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

// In each round a node receives from both others and then acts, and a replay must pair those moves in order.
func TestARunInLockStepReplays(t *testing.T) {
	systems, err := compile(`network synchronous
		message Id(n: 0..2)
		process P[3] {
			var heard: 0..4 = 0
			var round: 0..2 = 0
			on Id(n) { heard += 1 }
			action tell when round < 2 { round += 1; send Id(self) to neighbors(self) }
		}
		invariant few: forall p in P: p.heard < 4`, lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	for _, engine := range []properties.Engine{properties.Auto, properties.Symbolic} {
		report, err := properties.Check(t.Context(), systems[0], properties.Options{Engine: engine})
		if engine == properties.Symbolic {
			if err == nil || !strings.Contains(err.Error(), "a synchronous network") {
				t.Errorf("the symbolic engine: got %v, want a refusal by name", err)
			}
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		if err := stillViolates(systems[0], report.Result("few").Trace); err != nil {
			t.Error(err)
		}
	}
	if err := systemtest.Check(t.Context(), systems[0]); err != nil {
		t.Error(err)
	}
}

// The action is not enabled, so the round consists of the receive alone.
func TestAnActionThatIsRuledOutAfterAnAssertionHoldsUpNoRound(t *testing.T) {
	const frame = `network synchronous
		deadlock allowed
		message M
		invariant p: !P.got
		process P {
			var got = false
			init { send M to self }
			on M { got = true }`
	wantOutcomes(t, frame, map[string]string{
		"action a when got { assert no: false; require false } }":                      "violated",
		"action a(i in 0..1) { assert no: i == 0; choose j in 1..i; require j > 1 } }": "violated",
		"action a { choose b in bool; assert no: b; require b; got = false } }":        "holds",
	})
}

// To act without the message, B must be down in round 1, restart, and act in round 2.
func TestARoundInWhichMessagesAreOnlyMissedCounts(t *testing.T) {
	const frame = `network synchronous
		faults recover=1 of B
		deadlock allowed
		message M
		def missed = B.done && !B.got
		process A { init { send M to B } }
		process B {
			durable var got = false
			durable var back = false
			durable var done = false
			on M { got = true }
			on recover { back = true }
			action finish when (got || back) && !done { done = true }
		}`
	wantOutcomes(t, frame, map[string]string{
		"cost p: min(rounds until missed) == 2":                     "holds",
		"cost p: min(steps until missed) == 3":                      "holds",
		"cost p: min(moves until missed) == 2":                      "holds",
		"cost p: max(rounds) <= 1":                                  "violated",
		"probability p: max(eventually missed within 2 steps) == 0": "holds",
		"probability p: max(eventually missed within 3 steps) == 1": "holds",
	})
}

// One process may count to 3 while the other is down, and the other after its restart: 3 + 1 + 3 steps.
func TestRoundsInLockStepDoNotWaitForARestart(t *testing.T) {
	const frame = `network synchronous
		faults recover=1
		deadlock allowed
		message M
		process P[2] {
			durable var n: 0..3 = 0
			action count when n < 3 { n += 1; if n == 1 { send M to self } }
			on M {}
		}`
	wantOutcomes(t, frame, map[string]string{
		"cost p: max(steps) == 7":                                "holds",
		"cost p: max(rounds) == 6":                               "holds",
		"cost p: min(rounds) == 3":                               "holds",
		"cost p: min(rounds until exists p in P: p.n == 3) == 3": "holds",
	})
}
