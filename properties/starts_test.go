package properties_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

type dials struct{ X [14]uint8 }

// dialsModel starts with each of n dials at any of n values, but no two neighbours equal.
func dialsModel(n int) *model.Builder[dials] {
	m := model.New[dials]("dials")
	m.Start(func(s *dials, turn *model.Turn) {
		for i := range n {
			s.X[i] = uint8(turn.Choose(fmt.Sprint("x", i), n))
			if i > 0 && s.X[i] == s.X[i-1] {
				turn.Drop()
			}
		}
	})
	m.Action("idle", nil, func(*dials, *model.Turn) {})
	return m
}

// nextForks counts through all ways of taking the forks, given how many each had.
func nextForks(forks, ways []int64) []int64 {
	for i, fork := range slices.Backward(forks) {
		if fork+1 < ways[i] {
			return append(forks[:i], fork+1)
		}
	}
	return nil
}

func TestChoosingEveryWayGivesTheListedStarts(t *testing.T) {
	const spec = `message Hello
		var leader: 0..2 = any
		process Node[3] on ring {
			var x: 0..2 = any
			var y = 0
			init { choose v in 0..x where v != 1; y = v; require x != leader || self == 0; send Hello to next(self) }
			on Hello { }
		}
		bound few: leader + Node[0].x < 4`
	twoRules := dialsModel(3)
	twoRules.Start(func(s *dials, turn *model.Turn) { s.X[0] = uint8(turn.Choose("one way", 1) + turn.Random("r", 3)) })
	for name, sys := range map[string]model.System{
		"constraints": compile(t, spec, lang.Setting{}),
		"faults":      compile(t, spec, lang.Setting{Faults: "dead=1", Network: "fifo,lossy"}),
		"Go":          built(twoRules),
	} {
		program, err := sys.Open(system.View{})
		if err != nil {
			t.Fatal(err)
		}
		defer program.Close()
		worker, _ := program.Worker()
		narrator, _ := sys.Narrator()
		defer narrator.Close()
		var listed, chosen []uint64
		err = worker.Start(t.Context(), func(b *system.Batch) bool {
			listed = append(listed, b.Targets...)
			return true
		})
		if err != nil {
			t.Fatal(err)
		}
		for forks := []int64{}; forks != nil; {
			var taken, ways []int64
			follow := system.Following(forks)
			batch, err := worker.(system.StartChooser).ChooseStart(t.Context(), func(n int64) int64 {
				taken, ways = append(taken, follow(n)), append(ways, n)
				return taken[len(taken)-1]
			})
			if err != nil {
				t.Fatal(err)
			}
			step, err := narrator.(system.StartTeller).TellStart(t.Context(), system.Following(taken))
			var told system.State
			if step != nil {
				told = step.Target
			}
			if err != nil || !slices.Equal(told, batch.Targets) {
				t.Fatalf("%s: forks %v lead to %v, and are told as %+v, %v", name, taken, batch.Targets, step, err)
			}
			chosen, forks = append(chosen, batch.Targets...), nextForks(taken, ways)
		}
		if len(listed) < 10 || !slices.Equal(chosen, listed) {
			t.Errorf("%s: %d words were chosen, and %d listed", name, len(chosen), len(listed))
		}
	}
}

func TestSimulationDrawsFromAllStartStates(t *testing.T) {
	ring := func(n int, init, rest string) string {
		return fmt.Sprintf("process Node[%d] on ring {\nvar x: 0..13 = %s\naction idle { }\n}\n%s", n, init, rest)
	}
	m := dialsModel(14)
	m.Invariant("rare", func(s *dials) bool { return s.X[0] != 13 || s.X[1] != 7 })
	m.Invariant("allowed", func(s *dials) bool { return s.X[0] != s.X[1] && s.X[12] != s.X[13] })
	// Each "rare" is true of the first millions of start states, and "allowed" of all.
	for name, sys := range map[string]model.System{
		"any": compile(t, ring(14, "any", `invariant rare: Node[0].x != 13 || Node[1].x != 7
			invariant allowed: forall p in Node: p.x <= 13`), lang.Setting{}),
		"a constraint on each choice": compile(t, ring(14,
			"0\ninit { choose v in 0..13; require v % 7 == self % 7; x = v }",
			`var noise: [0..9]0..13 = any
			invariant rare: noise[0] != 13 || Node[13].x != 13
			invariant allowed: forall p in Node: p.x % 7 == p % 7`), lang.Setting{}),
		"a constraint on all": compile(t, ring(14, "any", `init { require Node[0].x + Node[1].x == 25 }
			invariant rare: Node[0].x != 13
			invariant allowed: Node[0].x >= 12`), lang.Setting{}),
		"the last process dead": compile(t, ring(24, "any", `invariant rare: !faulty(Node[23]) || Node[0].x != 13
			invariant allowed: count(p in Node: faulty(p)) <= 1`), lang.Setting{Faults: "dead=1"}),
		"an assert in init": compile(t, ring(14, "any", `init { assert rare: Node[0].x != 13 }
			invariant allowed: Node[0].x <= 13`), lang.Setting{}),
		"Go": built(m),
	} {
		options := properties.SimulateOptions{Seed: 1, Runs: 1 << 16, Steps: 1, Workers: 1}
		report := simulate(t, sys, options)
		if report.Result("rare").Trace == nil || report.Result("allowed").Verdict != properties.Inconclusive {
			t.Errorf("%s: %s", name, asJSON(t, report))
			continue
		}
		replayed, err := properties.Replay(t.Context(), sys, report.Result("rare").Trace)
		if err != nil || !replayed.Violates {
			t.Errorf("%s: the replay gives %+v, %v", name, replayed, err)
		}
		options.Workers = 3
		if asJSON(t, simulate(t, sys, options)) != asJSON(t, report) {
			t.Errorf("%s: the report depends on the number of workers", name)
		}
		options.Only, options.Runs = []string{"allowed"}, 128
		report = simulate(t, sys, options)
		if report.Verdict != properties.Inconclusive || report.Simulation.Runs != 128 {
			t.Errorf("%s: a start was drawn that is none: %s", name, asJSON(t, report))
		}
	}
}
