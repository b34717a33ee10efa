package lang_test

import (
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// Each of these is true of every reachable state, so it is the other states that decide.
func TestInductionRangesOverWhatNoRunMeets(t *testing.T) {
	const counter = "var n: 0..3 = 0\n"
	for name, c := range map[string]struct{ text, want string }{
		"a variable that no action assigns": {
			counter + "var k: 0..3 = 0\naction a { n = k }\ninductive p: n == 0", "fails in a step",
		},
		"a variable that slicing would leave out": {
			counter + "var log: 0..3 = 0\naction a { log = n }\ninductive p: log == 0", "fails in a step",
		},
		"a member that no dictionary learnt": {
			counter + "var s: set[(0..2, 0..2)] = {}\naction add(i in 0..2, j in 0..1) { s += {(i, j)} }\n" +
				"action a when (2, 2) in s { n = 1 }\ninductive p: n == 0", "fails in a step",
		},
		"a wide set with gaps": {
			counter + "var s: set[{3, 9, 40}] = {}\naction a when len(s) == 3 { n = 1 }\ninductive p: n == 0",
			"fails in a step",
		},
		"no member in a gap": {
			counter + "var s: set[{3, 9, 40}] = {}\naction a when len(s) > 3 { n = 1 }\ninductive p: n == 0", "holds",
		},
		"no unused code": {
			counter + "var k: 0..2 = 0\naction a when k != 0 && k != 1 && k != 2 { n = 1 }\ninductive p: n == 0",
			"holds",
		},
		"an assertion is no assumption": {
			counter + "var k: 0..1 = 0\naction a { assert k == 0; n = k }\ninductive p: n == 0", "fails in a step",
		},
		"nor is it part of the property": {
			counter + "var k: 0..1 = 0\naction a { assert k == 0; n = 0 }\ninductive p: n == 0", "holds",
		},
		"an error in a step": {
			counter + "var k: 0..1 = 1\naction a { n = 0 / k }\ninductive p: n == 0", "fails in a step",
		},
		"an error where it is false": {counter + "action a { n = 0 / (n - 3) }\ninductive p: n == 0", "holds"},
		"an error in the condition after a step": {
			counter + "action a when n == 2 { n = 3 }\ninductive p: 6 / (3 - n) > 0", "fails in a step",
		},
		"an error in the start": {counter + "init { n = 1 / n }\ninductive p: true", "fails at the start"},
		"a process that is down": {
			counter + "faults crash=1\nprocess P[2] { var ok: bool = true\n action a when n == 3 { ok = false } }\n" +
				"inductive p: forall q in P: q.ok || !faulty(q)", "fails in a step",
		},
		"no more are down than may be": {
			"faults crash=1\nprocess P[2] { var ok: bool = true }\ninductive p: exists q in P: !faulty(q)", "holds",
		},
		"a restart": {
			"faults recover=1\nprocess P[2] { durable var k: 0..1 = 0\n var x: 0..1 = k }\n" +
				"inductive p: forall q in P: q.x == 0", "fails in a step",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, engine := range inductionEngines {
				sys, report := checkWith(t, c.text, properties.Options{Only: []string{"p"}, Engine: engine})
				result := report.Result("p")
				if got := inductionOutcome(result); got != c.want || len(report.Results) != 1 {
					t.Fatalf("%s engine: it %s, want that it %s, in %+v", engine, got, c.want, report.Results)
				}
				if result.Trace == nil {
					continue
				}
				if err := stillViolates(sys, result.Trace); err != nil {
					t.Errorf("%s engine: the replay differs: %v", engine, err)
				}
			}
		})
	}
}

func TestInductionSaysWhenABoundLeftSomethingOut(t *testing.T) {
	const frame = "var n: 0..7 = 0\naction a when n == 2 { n = 3 }\naction idle { }\nbound b: %s\ninductive p: %s"
	for c, want := range map[[2]string]bool{
		{"n != 3", "n <= 2"}: true, {"n != 1", "n <= 1"}: true, {"n != 5", "n <= 3"}: false,
	} {
		for _, engine := range inductionEngines {
			_, report := checkWith(t, fmt.Sprintf(frame, c[0], c[1]), properties.Options{
				Only: []string{"p"}, Engine: engine,
			})
			if report.Verdict != properties.Holds || report.WithinBounds != want {
				t.Errorf("%v, %s engine: %v, within bounds: %v", c, engine, report.Verdict, report.WithinBounds)
			}
		}
	}
}

func TestInductionRefusesWhatHasNoFiniteType(t *testing.T) {
	for text, want := range map[string]string{
		"var total: int = 0":                      "every value of total",
		"var queue: seq[bool] = []":               "every value of queue",
		"var text: string = \"a\"":                "every value of text",
		"process P { var era: epoch = 0 }":        "every value of era",
		"message Ping\nprocess P { on Ping { } }": "links, which may hold any number of Ping",
		"faults partition=1\nprocess P[2] { }":    "partition and link",
		"faults crash=1, dead=1\nprocess P[2] {}": "P[0] has both dead and crash",
	} {
		_, err := checkFirst(text+"\ninductive p: true", lang.Setting{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

const lockServer = `
type Client = 0..29
var requests: set[Client] = any
var grants: set[Client] = {}
var holders: set[Client] = {}
var free: bool = true
action request(c in Client) { requests += {c} }
action grant(c in requests) when free { free = false; requests -= {c}; grants += {c} }
action enter(c in grants) { grants -= {c}; holders += {c} }
action leave(c in holders) { holders -= {c}; free = true }
inductive one: len(grants) + len(holders) + (if free then 1 else 0) == 1
inductive weak: len(holders) <= 1
inductive late: len(requests) < 30
`

func TestInductionOverVeryManyStates(t *testing.T) {
	sys, report := checkWith(t, lockServer, properties.Options{Only: []string{"one", "weak", "late"}})
	for name, want := range map[string]string{"one": "holds", "weak": "fails in a step", "late": "fails at the start"} {
		result := report.Result(name)
		if got := inductionOutcome(result); got != want {
			t.Errorf("%s %s, want that it %s", name, got, want)
		} else if result.Trace != nil && stillViolates(sys, result.Trace) != nil {
			t.Errorf("the trace of %s does not replay", name)
		}
	}
	// The token is free or in one of 60 places, beside any set of requests.
	if got, want := report.Exact().States, big.NewInt(61<<30); got.Cmp(want) != 0 {
		t.Errorf("%v states satisfy it, want %v", got, want)
	}
	_, report = checkWith(t, lockServer, properties.Options{Only: []string{"one"}, Engine: properties.Explicit})
	result := report.Result("one")
	if result.Verdict != properties.Inconclusive || !strings.Contains(result.Reason, "too many") {
		t.Errorf("the explicit engine gives %+v", result)
	}
}

func TestAStepDoesNotReplayOnceItsStateIsRuledOut(t *testing.T) {
	for _, effect := range []string{"n = k", "n = 0 / (1 - k)"} {
		frame := "var n: 0..3 = 0\nvar k: 0..1 = 0\naction a { " + effect + " }\ninductive p: n == 0"
		_, report := checkWith(t, frame, properties.Options{})
		sys, _ := checkWith(t, frame+" && k == 0", properties.Options{})
		replayed, err := properties.Replay(context.Background(), sys, report.Result("p").Trace)
		if err != nil || replayed.Violates || replayed.Inconclusive {
			t.Errorf("%s: %+v, %v", effect, replayed, err)
		}
	}
}

func TestInductiveIsStillAName(t *testing.T) {
	const text = "var inductive: bool = true\naction a { inductive = true }\ninductive inductive: inductive"
	_, report := checkWith(t, text, properties.Options{})
	if report.Verdict != properties.Holds {
		t.Errorf("got %+v", report.Results)
	}
}

func TestAnActionOfACounterexampleIsNotListedAsNeverFired(t *testing.T) {
	const text = `process P {
		var n: 0..3 = 0
		action idle { }
		action jump when n == 1 { n = 3 }
		action unused when n == 3 { }
	}
	inductive p: P.n < 2`
	for _, engine := range bothEngines {
		_, report := checkWith(t, text, properties.Options{Engine: engine})
		advice := report.Result("p").Trace.Advice
		if fmt.Sprint(report.NeverFired) != "[P.unused]" || !strings.Contains(advice, "that enables P.jump") {
			t.Errorf("%s engine: never fired %v, with the advice %q", engine, report.NeverFired, advice)
		}
	}
}
