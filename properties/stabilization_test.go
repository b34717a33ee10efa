package properties_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/bench/gomodels"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

func verdictOf(holds bool) properties.Verdict {
	if holds {
		return properties.Holds
	}
	return properties.Violated
}

// stabilization judges a system whose every configuration is a node.
func (o *oracle) stabilization(legitimate system.AtomID) properties.Stabilization {
	want := properties.Stabilization{Configurations: int64(len(o.nodes)), Closure: properties.Holds}
	// After n rounds, a worst case is right or at least n.
	worst := make([]float64, len(o.nodes))
	for range o.nodes {
		for i, node := range o.nodes {
			for _, edge := range node.edges {
				if !o.holds(i, legitimate) {
					worst[i] = max(worst[i], 1+worst[edge.to])
				} else if !o.holds(edge.to, legitimate) {
					want.Closure = properties.Violated
				}
			}
			if node.final && !o.holds(i, legitimate) {
				worst[i] = math.Inf(1)
			}
		}
	}
	for _, steps := range worst {
		if steps >= float64(len(o.nodes)) {
			want.Unbounded++
			continue
		}
		want.Histogram = append(want.Histogram, make([]int64, max(0, int(steps)+1-len(want.Histogram)))...)
		want.Histogram[int(steps)]++
		if steps == 0 {
			want.Legitimate++
		}
	}
	recovery := &system.Cost{Counter: model.Steps, From: system.NoAtom, Until: legitimate}
	want.Convergence = verdictOf(!o.product(recovery).misses(false))
	return want
}

func TestStabilizationAgreesWithANaiveOracle(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(200) {
		build := func(anywhere bool) model.System {
			random := rand.New(rand.NewPCG(seed, 6))
			m, some := randomBoard(random), randomSquares(random, random.IntN(100))
			legitimate := m.Condition("L", func(b *board) bool { return some(b) || b.square() == 8 })
			m.Stabilizes("stable", legitimate)
			m.Cost("worst", model.Max, model.Steps).Until(legitimate)
			if anywhere {
				m.StartAnywhere()
			}
			return built(m)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			everywhere, sys := build(true), build(seed%4 != 0)
			want := tell(t, everywhere).stabilization(everywhere.Info().Properties[0].Atom)
			result := check(t, sys, properties.Options{}).Result("stable")
			got := *result.Stabilization
			worst := got.Worst
			if worst.Unbounded() != (want.Unbounded > 0) ||
				want.Unbounded == 0 && int(worst.Value) != len(want.Histogram)-1 {
				t.Errorf("the worst case is %v, want that of %+v", worst, want)
			}
			got.Worst, got.Inputs = nil, nil
			if !reflect.DeepEqual(got, want) || result.Verdict != want.Closure.And(want.Convergence) {
				t.Fatalf("%v with %+v, want %+v", result.Verdict, got, want)
			}
			if result.Verdict == properties.Violated && !replay(t, sys, result.Trace).Violates {
				t.Error("the counterexample does not replay")
			}
			compareCosts(t, sys, map[string]int{})
			seen[fmt.Sprint(want.Closure, want.Convergence, want.Unbounded > 0)]++
		})
	}
	if len(seen) != 6 {
		t.Errorf("the random systems cover only %v", seen)
	}
}

func tokenRing(t testing.TB, n, k int, daemon model.Daemon) model.System {
	sys, err := gomodels.Dijkstra(n, k, daemon)
	if err != nil {
		t.Fatal(err)
	}
	return sys
}

func TestOnePassOverTheTokenRingIsTheSameOnAnyWorkers(t *testing.T) {
	for _, k := range []int{4, 6} {
		alone := asJSON(t, check(t, tokenRing(t, 6, k, model.Central), properties.Options{Workers: 1, Witnesses: true}))
		for _, workers := range []int{2, 8} {
			got := asJSON(t, check(t, tokenRing(t, 6, k, model.Central),
				properties.Options{Workers: workers, Witnesses: true}))
			if got != alone {
				t.Errorf("K=%d: %d workers report\n%s\nand one\n%s", k, workers, got, alone)
			}
		}
	}
}

type countdown struct{ left uint32 }

// newCountdown counts down from any value to 0. The effect may spoil a step.
func newCountdown(most uint32, effect func(*countdown)) *model.Builder[countdown] {
	m := model.New[countdown]("countdown")
	model.Domain(m, func(s *countdown) *uint32 { return &s.left }, 0, most)
	m.Action("count", func(s *countdown) bool { return s.left > 0 }, func(s *countdown, _ *model.Turn) {
		s.left--
		effect(s)
	})
	m.Stabilizes("stable", m.Condition("done", func(s *countdown) bool { return s.left == 0 }))
	return m
}

func TestAWorstCaseIsExactAtAndPastTheWidthOfACell(t *testing.T) {
	for _, most := range []uint32{252, 253, 254, 255, 65533, 65534, 65535} {
		// Counting up makes the search descend the whole chain at once.
		m := model.New[countdown]("up")
		model.Domain(m, func(s *countdown) *uint32 { return &s.left }, 0, most)
		m.Action("count", func(s *countdown) bool { return s.left < most },
			func(s *countdown, _ *model.Turn) { s.left++ })
		m.Stabilizes("stable", m.Condition("done", func(s *countdown) bool { return s.left == most }))
		m.StartAnywhere()
		result := check(t, built(m), properties.Options{}).Result("stable")
		want := slices.Repeat([]int64{1}, int(most)+1)
		if result.Verdict != properties.Holds || !slices.Equal(result.Stabilization.Histogram, want) {
			t.Errorf("a chain of %d steps is %v with worst case %v", most, result.Verdict, result.Stabilization.Worst)
		}
	}
}

func TestALongCycleOfConfigurationsIsFound(t *testing.T) {
	sys := built(newCountdown(5000, func(s *countdown) {
		if s.left == 99 {
			s.left = 3100
		}
	}))
	result := check(t, sys, properties.Options{}).Result("stable")
	s := result.Stabilization
	if s.Convergence != properties.Violated || s.Unbounded != 4901 || len(result.Trace.Steps) != 3001 {
		t.Errorf("got %+v and %q", s, result.Reason)
	}
}

func TestAFairCycleIsFoundBehindManyUnfairOnes(t *testing.T) {
	for _, trap := range []uint32{0, 1999} {
		m := newCountdown(2000, func(s *countdown) {
			if s.left == trap && trap != 0 {
				s.left++
			}
		})
		m.Action("idle", nil, nil).Optional()
		s := check(t, built(m), properties.Options{}).Result("stable").Stabilization
		if !s.Worst.Unbounded() || s.Convergence != verdictOf(trap == 0) {
			t.Errorf("with a trap at %d: got %+v", trap, s)
		}
	}
}

func TestStabilizationThatWasNotFullyExploredDoesNotHold(t *testing.T) {
	for _, anywhere := range []bool{false, true} {
		finish := func(m *model.Builder[countdown]) model.System {
			if anywhere {
				m.StartAnywhere()
			}
			return built(m)
		}
		sound := func() *model.Builder[countdown] { return newCountdown(1<<16-1, func(*countdown) {}) }
		bounded := sound()
		bounded.Bound(func(s *countdown) bool { return s.left != 1<<16-1 })
		cutting := sound()
		cutting.Bound(func(s *countdown) bool { return s.left != 7 })
		failing := finish(newCountdown(9000, func(s *countdown) {
			if s.left%1000 == 500 {
				s.left = 9001
			}
		}))
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		interrupted, err := properties.Check(cancelled, finish(sound()), properties.Options{})
		if err != nil {
			t.Fatal(err)
		}
		starved := check(t, finish(sound()), properties.Options{Memory: 1 << 15})
		failed := check(t, failing, properties.Options{Workers: 4})
		for name, report := range map[string]*properties.Report{
			"a cut":        check(t, finish(cutting), properties.Options{}),
			"a bound":      check(t, finish(bounded), properties.Options{}),
			"memory":       starved,
			"an error":     failed,
			"an interrupt": interrupted,
		} {
			result := report.Result("stable")
			if result.Verdict != properties.Inconclusive || result.Reason == "" || report.Verdict == properties.Holds {
				t.Errorf("after %s: %+v", name, result)
			}
		}
		if reason := starved.Result("stable").Reason; !strings.Contains(reason, "configurations, which take a byte") {
			t.Errorf("%q does not say how much memory it takes", reason)
		}
		trace := failed.Result(properties.ErrorProperty).Trace
		if first := trace.Start.Changed[0].Value.Int; first != 501 || trace.Ending != counterexamples.Fails {
			t.Errorf("the error is shown in configuration %d, and not in the first", first)
		}
	}
}

func TestSafetySharesThePassOnlyWhereItHolds(t *testing.T) {
	for _, broken := range []bool{false, true} {
		m := newCountdown(100, func(*countdown) {})
		m.StartAnywhere()
		m.Invariant("state", func(s *countdown) bool { return !broken || s.left != 70 })
		m.StepInvariant("step", func(_, after *countdown) bool { return !broken || after.left != 30 })
		m.Action("never", func(*countdown) bool { return false }, nil)
		report := check(t, built(m), properties.Options{KeepGoing: true})
		if report.Result("state").Verdict != verdictOf(!broken) ||
			report.Result("step").Verdict != verdictOf(!broken) ||
			report.Result("stable").Verdict != properties.Holds || report.States != 101 || report.Transitions != 100 ||
			len(report.NeverFired) != 1 {
			t.Errorf("broken = %v: %s", broken, asJSON(t, report))
		}
	}
}

func TestStabilizationPastMemoryCountsTheConfigurations(t *testing.T) {
	// A configuration takes a byte, and the last size has too many to number.
	for size, want := range map[string]string{"N=8": "4,294,967,296", "N=30": "over 144,115,188,075,855,872"} {
		sys := compile(t, `param N = 2
			process Node[N] {
				var x: 0..15 = 0
				action fall when x > 0 { x = 0 }
			}
			stabilizes calm: forall p in Node: p.x == 0`, lang.Setting{Params: []string{size}})
		result := check(t, sys, properties.Options{Engine: properties.Explicit, Memory: 1 << 24}).Result("calm")
		if result.Verdict != properties.Inconclusive || !strings.Contains(result.Reason, want+" configurations") {
			t.Errorf("%s: %v: %s", size, result.Verdict, result.Reason)
		}
	}
}

func TestAnInvariantOnAStabilizationPassMayHoldVacuously(t *testing.T) {
	report := check(t, compile(t, `var x: 0..3 = any
		action fall when x > 0 { x -= 1 }
		invariant empty: x * x == 2 -> x == 1
		invariant met: x == 2 -> x > 1
		stabilizes calm: x == 0`, lang.Setting{}), properties.Options{})
	if report.Verdict != properties.Holds || !report.Result("empty").Vacuous || report.Result("met").Vacuous {
		t.Error(asJSON(t, report))
	}
}
