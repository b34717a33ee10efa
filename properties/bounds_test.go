package properties_test

import (
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// wantVerdictsByName expects of each property what its name begins with.
func wantVerdictsByName(t *testing.T, report *properties.Report) {
	t.Helper()
	verdicts := map[string]properties.Verdict{
		"yes": properties.Holds, "no": properties.Violated, "open": properties.Inconclusive,
	}
	named := 0
	for _, result := range report.Results {
		prefix, _, _ := strings.Cut(result.Name, "_")
		want, known := verdicts[prefix]
		if !known {
			continue
		}
		named++
		if result.Verdict != want {
			t.Errorf("%s is %v (%s), want %v", result.Name, result.Verdict, result.Reason, want)
		}
	}
	if named == 0 {
		t.Errorf("nothing to compare in %s", asJSON(t, report))
	}
}

func TestABoundHidesNoRunFromLiveness(t *testing.T) {
	const client = `process Client { var asked = 0; optional action ask { asked += 1 } }
		process Server { var served = 0; action serve when served < Client.asked { served += 1 } }
		bound few: Client.asked <= 2
		temporal yes_served: always eventually Server.served == Client.asked
		temporal open_ends: terminates
		temporal open_nested: terminates && always eventually Server.served == Client.asked
		`
	for name, spec := range map[string]string{
		"proposers that pre-empt each other": `var promised = 0
			var chosen = false
			process Proposer[2] {
				var ballot = -1
				action prepare when !chosen && ballot != promised { promised += 1; ballot = promised }
				action accept when !chosen && ballot == promised { chosen = true }
			}
			bound few: promised <= 4
			temporal open_live: eventually chosen
			temporal open_ends: terminates
			temporal no_first: eventually always promised == 1
			almost_surely open_likely: eventually chosen
			cost open_steps: max(steps) <= 100
			final yes_chosen: chosen`,
		"an optional action":                   client,
		"an optional action among many movers": client + "daemon distributed",
		"an optional action in lock step":      client + "daemon synchronous",
		"one branch of a choice": `var n = 0
			var done = false
			action try when !done { choose ok in bool; if ok { done = true } else { n += 1 } }
			bound few: n <= 3
			temporal open_done: eventually done`,
		"a handler": `message Ping(n: int)
			process P {
				var done = false
				init { send Ping(0) to self }
				on Ping(n) { send Ping(n + 1) to self }
				on Ping { done = true }
			}
			bound few: forall Ping(n) in network: n < 3
			temporal open_done: eventually P.done`,
		"a loop that starves the cut action": `var n = 0
			var lit = false
			action blink { lit = !lit }
			action up { n += 1 }
			bound few: n <= 1
			temporal open_far: eventually n == 2`,
		"a fair loop beside a cut branch": `var n = 0
			action wander { choose next in {0, n + 1}; n = next }
			bound few: n <= 1
			temporal no_far: eventually n == 2
			temporal no_ends: terminates`,
		"a loop that loses what the bound would cut": `network lossy
			message Ping
			process S { action ping when !R.heard { send Ping to R } }
			process R { var heard = false; on Ping { heard = true } }
			bound none_under_way: len(network) == 0
			temporal open_heard: eventually R.heard`,
		"start states": `var n: 0..9 = any
			action down when n > 0 { n -= 1 }
			bound few: n <= 3
			temporal yes_ends: terminates`,
	} {
		t.Run(name, func(t *testing.T) {
			report := check(t, compile(t, spec, lang.Setting{}), properties.Options{KeepGoing: true})
			if !report.WithinBounds {
				t.Error("the bound cut nothing")
			}
			wantVerdictsByName(t, report)
		})
	}
}

func TestABoundHidesNoRunOfAGoModel(t *testing.T) {
	type counter struct {
		tries int8
		done  bool
	}
	m := model.New[counter]("retry")
	waiting := func(s *counter) bool { return !s.done }
	m.Action("try", waiting, func(s *counter, turn *model.Turn) {
		s.tries++
		s.done = turn.Choose("outcome", 2) == 1
	})
	m.Bound(func(s *counter) bool { return s.tries <= 3 || s.done })
	m.Temporal("open_done", m.Condition("done", func(s *counter) bool { return s.done }).Eventually())
	m.Temporal("open_ends", model.Termination())
	system, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantVerdictsByName(t, check(t, system, properties.Options{}))
}
