package systemtest_test

import (
	"fmt"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/system/systemtest"
)

type state struct {
	x    int
	flag bool
	P    [2]struct{ n int }
}

type builder = *model.Builder[state]

// A twin is one system, written as a spec and in Go.
type twin struct {
	spec    string
	declare func(builder)
}

const variables = "var x = 0\nvar flag = false\n"

var twins = map[string]twin{
	// Parameters, choices, draws, each kind of fairness, a loop, a bound and a step invariant.
	"moves": {
		spec: variables + `
			process P[2] {
				var n = 0
				init { choose first in 0..1; n = first }
				action copy(k in 0..1) when P[1 - self].n == k { n = k + 1 }
				optional action reset when n == 2 { n = 0 }
			}
			strong action pick when !flag { choose k in 0..2; random side in 0..1; x = k; flag = side == 1 }
			optional action idle when flag { }
			bound small: x < 2
			invariant rises: old(x) <= x`,
		declare: func(m builder) {
			m.Start(func(s *state, t *model.Turn) {
				s.P[0].n = t.Choose("first", 2)
				s.P[1].n = t.Choose("first", 2)
			})
			for i, p := range m.Processes("P", 2) {
				for k := range 2 {
					p.Action("copy",
						func(s *state) bool { return s.P[1-i].n == k },
						func(s *state, _ *model.Turn) { s.P[i].n = k + 1 }).With("k", k)
				}
				p.Action("reset",
					func(s *state) bool { return s.P[i].n == 2 },
					func(s *state, _ *model.Turn) { s.P[i].n = 0 }).Optional()
			}
			m.Action("pick", func(s *state) bool { return !s.flag }, func(s *state, t *model.Turn) {
				s.x = t.Choose("k", 3)
				s.flag = t.Random("side", 2) == 1
			}).Strong()
			m.Action("idle", func(s *state) bool { return s.flag }, nil).Optional()
			m.Bound(func(s *state) bool { return s.x < 2 })
			m.StepInvariant("rises", func(before, after *state) bool { return before.x <= after.x })
		},
	},
	// One mover overwrites the other's change, and a move that fails obliges its process.
	"clashes": {
		spec: variables + `
			process P[2] {
				var n = 0
				action write when n == 0 { n = 1; flag = self == 0 }
				action wait when n == 0 && !flag { n = 2 }
			}
			action divide when x < 2 { x += 1 / (2 - P[0].n) + 1 }`,
		declare: func(m builder) {
			for i, p := range m.Processes("P", 2) {
				p.Action("write", func(s *state) bool { return s.P[i].n == 0 }, func(s *state, _ *model.Turn) {
					s.P[i].n = 1
					s.flag = i == 0
				})
				p.Action("wait",
					func(s *state) bool { return s.P[i].n == 0 && !s.flag },
					func(s *state, _ *model.Turn) { s.P[i].n = 2 })
			}
			m.Action("divide",
				func(s *state) bool { return s.x < 2 },
				func(s *state, _ *model.Turn) { s.x += 1/(2-s.P[0].n) + 1 })
		},
	},
	// Nobody receives, so the variables tell what is on the links.
	"sends": {
		spec: variables + `
			message Ping
			process P[2] {
				var n = 0
				action ask when n < 2 { n += 1; send Ping to 1 - self }
				on Ping when flag { }
			}
			action idle { }`,
		declare: func(m builder) {
			for i, p := range m.Processes("P", 2) {
				p.Action("ask", func(s *state) bool { return s.P[i].n < 2 }, func(s *state, t *model.Turn) {
					s.P[i].n++
					t.Send("Ping", 1-i)
				})
			}
			m.Action("idle", nil, nil)
		},
	},
}

func (w twin) inGo(t *testing.T, daemon model.Daemon, fairness model.Fairness) system.System {
	t.Helper()
	m := model.New[state]("twin")
	m.Daemon(daemon)
	m.Fairness(fairness)
	w.declare(m)
	sys, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return sys
}

func describe(t *testing.T, sys system.System) []string {
	t.Helper()
	lines, err := systemtest.Describe(t.Context(), sys)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

var daemons = []model.Daemon{model.Central, model.Distributed, model.Synchronous}

func TestASpecAndItsGoTwinHaveOneGraph(t *testing.T) {
	for name, twin := range twins {
		for _, daemon := range daemons {
			for _, fairness := range []model.Fairness{model.NoFairness, model.WeakFairness, model.StrongFairness} {
				t.Run(fmt.Sprint(name, "/", daemon, "/", fairness), func(t *testing.T) {
					setting := lang.Setting{Daemon: string(daemon), Fairness: string(fairness)}
					inSpec := describe(t, compile(t, twin.spec, setting))
					inGo := describe(t, twin.inGo(t, daemon, fairness))
					for i := range min(len(inSpec), len(inGo)) {
						if inSpec[i] != inGo[i] {
							t.Fatalf("the first difference:\nspec: %s\n  Go: %s", inSpec[i], inGo[i])
						}
					}
					if len(inSpec) != len(inGo) || len(inSpec) < 5 {
						t.Errorf("%d lines for the spec, %d in Go", len(inSpec), len(inGo))
					}
				})
			}
		}
	}
}

func TestTwinsConform(t *testing.T) {
	for name, twin := range twins {
		for _, daemon := range daemons {
			t.Run(fmt.Sprint(name, "/", daemon), func(t *testing.T) {
				conform(t, twin.inGo(t, daemon, model.WeakFairness))
				if daemon == model.Synchronous { // each check of a spec compiles it a dozen times
					conform(t, compile(t, twin.spec, lang.Setting{Daemon: string(daemon)}))
				}
			})
		}
	}
}
