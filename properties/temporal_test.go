package properties_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

func check(t testing.TB, sys system.System, options properties.Options) *properties.Report {
	t.Helper()
	report, err := properties.Check(t.Context(), sys, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func asJSON(t testing.TB, report *properties.Report) string {
	t.Helper()
	text, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func replay(t testing.TB, sys system.System, trace *counterexamples.Trace) *properties.Replayed {
	t.Helper()
	replayed, err := properties.Replay(t.Context(), sys, trace)
	if err != nil {
		t.Fatal(err)
	}
	return replayed
}

func stem(trace *counterexamples.Trace) int {
	if trace.Ending == counterexamples.Loops {
		return trace.Loop
	}
	return len(trace.Steps)
}

// randomSystem has steps that take, only enable, or owe a class, optional steps,
// parallel edges, and now and then a bound.
func randomSystem(random *rand.Rand, fairness string) naive {
	n := naive{system: &explicit{}, size: 1 + random.IntN(7)}
	e := n.system
	optional := action("maybe")
	optional.Movers[0].Optional = true
	e.labels = []system.Label{action("free"), optional}
	for i := range 3 {
		strong := fairness == "strong" || fairness == "mixed" && random.IntN(2) == 0
		class := system.Class{ClassID: actionClass(fmt.Sprint("class", i)), Strong: strong}
		if fairness == "none" {
			break
		}
		n.classes = append(n.classes, class)
		other := n.classes[random.IntN(len(n.classes))]
		waits, owes := action("waits"+class.Action, class), action("owes"+class.Action, other)
		waits.Takes, owes.Owes = nil, []system.Class{class}
		e.labels = append(e.labels, action(class.Action, class), action(class.Action, class),
			action("both"+class.Action, class, other), waits, owes)
	}
	if random.IntN(4) == 0 {
		cut := e.labels[random.IntN(len(e.labels))]
		cut.Cut = true
		e.labels = append(e.labels, cut, cut)
	}
	vertices := make([]vertex, n.size)
	for i := range vertices {
		vertices[i].atoms = random.Uint64N(1 << atomCount)
		for range []int{0, 1, 1, 2, 2, 2, 3, 3, 4}[random.IntN(9)] {
			a := arc{random.Uint64N(uint64(n.size)), random.IntN(len(e.labels))}
			if e.labels[a.label].Cut {
				a.to = uint64(i)
			}
			vertices[i].arcs = append(vertices[i].arcs, a)
		}
	}
	e.state = func(s uint64) vertex { return vertices[s] }
	e.starts = []uint64{0, random.Uint64N(uint64(n.size))}[:1+random.IntN(2)]
	return n
}

// randomFormula spends at most the given number of untils.
func randomFormula(random *rand.Rand, depth int, untils *int) *system.Formula {
	arg := func() *system.Formula { return randomFormula(random, depth-1, untils) }
	spend := func(n int) bool {
		if *untils < n {
			return false
		}
		*untils -= n
		return true
	}
	switch pick := random.IntN(14); {
	case depth == 0:
	case pick < 2:
		return apply(system.Not, arg())
	case pick < 6:
		return apply([]system.FormulaOp{system.And, system.Or}[pick%2], arg(), arg())
	case pick < 10 && spend(1):
		return apply([]system.FormulaOp{system.Always, system.Eventually}[pick%2], arg())
	case pick == 10 && spend(1):
		return apply(system.Until, arg(), arg())
	case pick == 11 && spend(2):
		return apply(system.LeadsTo, arg(), arg())
	case pick == 12 && spend(2):
		return apply(system.Always, apply(system.Eventually, arg()))
	case pick == 13 && spend(2):
		return apply(system.Eventually, apply(system.Always, arg()))
	}
	if pick := random.IntN(16); pick < 3 {
		return apply([]system.FormulaOp{system.Terminates, system.And, system.Or}[pick])
	}
	return atom(system.AtomID(random.IntN(atomCount)))
}

func TestTemporalVerdictsAgreeWithANaiveChecker(t *testing.T) {
	for i, fairness := range []string{"none", "weak", "strong", "mixed"} {
		t.Run(fairness, func(t *testing.T) {
			t.Parallel()
			tally := map[properties.Verdict]int{}
			for seed := range uint64(1000) {
				random := rand.New(rand.NewPCG(seed, uint64(i)))
				n := randomSystem(random, fairness)
				untils := 4
				f := randomFormula(random, 1+random.IntN(4), &untils)
				// The first three need no automaton, and their stems are exactly the shortest.
				exact := []*system.Formula{
					apply(system.LeadsTo, atom(0), atom(1)), apply(system.Eventually, atom(2)),
					apply(system.Terminates),
				}
				// These systems may have states without a fair run. The wrapper keeps a
				// bare "always a" from being judged by a finite run.
				n.system.declared = []system.Property{
					temporal("exact", exact[seed%3]), temporal("f", apply(system.And, f)),
					temporal("not_f", apply(system.Not, f)),
				}
				report := check(t, n.system, properties.Options{Workers: 1, Memory: 1 << 30})
				for j, result := range report.Results {
					want, shortest := properties.Violated, n.shortestStem(n.system.declared[j].Formula, n.system.starts)
					if shortest < 0 {
						want = properties.Holds
						if n.hidesRuns(n.system.declared[j].Formula) {
							want = properties.Inconclusive
						}
					}
					tally[want]++
					if result.Verdict != want {
						t.Fatalf("seed %d: %s is %v (%s), want %v", seed, result.Name, result.Verdict, result.Reason,
							want)
					}
					if want != properties.Violated {
						continue
					}
					if got := stem(result.Trace); got < shortest || j == 0 && got != shortest {
						t.Fatalf("seed %d: %s has a stem of %d steps, and the shortest has %d", seed, result.Name, got,
							shortest)
					}
				}
			}
			if tally[properties.Holds] < 500 || tally[properties.Violated] < 500 ||
				tally[properties.Inconclusive] == 0 {
				t.Errorf("the cases are one-sided: %v", tally)
			}
		})
	}
}

func TestLassosDependOnNeitherWorkersNorLabelOrder(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 9))
		e := randomSystem(random, "mixed").system
		for i := range 3 {
			untils := 5
			e.declared = append(e.declared, temporal(fmt.Sprint("f", i), randomFormula(random, 3, &untils)))
		}
		mirrored := &explicit{starts: e.starts, declared: e.declared, labels: slices.Clone(e.labels),
			state: func(s uint64) vertex {
				v := vertex{atoms: e.state(s).atoms}
				for _, a := range e.state(s).arcs {
					v.arcs = append(v.arcs, arc{a.to, len(e.labels) - 1 - a.label})
				}
				return v
			}}
		slices.Reverse(mirrored.labels)
		want := asJSON(t, check(t, e, properties.Options{Workers: 1}))
		if got := asJSON(t, check(t, mirrored, properties.Options{Workers: 8})); got != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	}
}

// ring is one cycle, with atom a in its first state and b in its last.
func ring(size uint64, declared ...system.Property) *explicit {
	return &explicit{starts: []uint64{0}, declared: declared, labels: []system.Label{
		action("step", system.Class{ClassID: actionClass("step")}),
	},
		state: func(s uint64) vertex {
			v := vertex{arcs: []arc{{to: (s + 1) % size}}}
			if s == 0 {
				v.atoms |= 1
			}
			if s == size-1 {
				v.atoms |= 2
			}
			return v
		}}
}

func TestALongCycleOverflowsNoStack(t *testing.T) {
	// Recursion this deep would need many times the stack that is allowed here.
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const size = 300_000
	e := ring(size,
		temporal("returns", apply(system.LeadsTo, atom(0), atom(1))),
		temporal("avoids_c", apply(system.Eventually, apply(system.Always, apply(system.Not, atom(2))))),
		temporal("in_order", apply(system.Always, apply(system.Until, apply(system.Not, atom(2)), atom(1)))))
	if report := check(t, e, properties.Options{}); report.Verdict != properties.Holds || report.States != size {
		t.Errorf("got %s", asJSON(t, report))
	}
}

func TestAnEndedContextProvesNoFormula(t *testing.T) {
	for _, phase := range []string{"checking holds", "checking nested"} {
		ctx, cancel := context.WithCancel(t.Context())
		e := ring(10, temporal("holds", apply(system.Eventually, atom(1))),
			temporal("nested", apply(system.Until, apply(system.Not, atom(2)), atom(1))))
		report, err := properties.Check(ctx, e, properties.Options{Progress: func(p properties.Progress) {
			if p.Phase == phase {
				cancel()
			}
		}})
		cancel()
		if err != nil || report.Stopped != properties.Interrupted || report.Verdict != properties.Inconclusive ||
			report.Result("nested").Verdict != properties.Inconclusive {
			t.Errorf("cancelled while %s: %+v, %v", phase, report, err)
		}
	}
}

func TestALassoNearTheStartIsFoundInAnEndlessGraph(t *testing.T) {
	e := ring(0, temporal("leaves", apply(system.Eventually, atom(1))),
		temporal("starts", apply(system.Eventually, atom(0))),
		temporal("rests", apply(system.Always, apply(system.Eventually, atom(0)))))
	e.labels = append(e.labels, action("idle"))
	// An endless tree, in which only state 5 has a fair cycle.
	e.state = func(s uint64) vertex {
		v := vertex{atoms: 1 - min(s, 1), arcs: []arc{{s, 1}, {2*s + 1, 0}, {2*s + 2, 0}}}
		if s == 5 {
			v.arcs[0].label = 0
		}
		return v
	}
	report := check(t, e, properties.Options{Memory: 24 << 20, Workers: 1})
	table := map[string]properties.Verdict{
		"leaves": properties.Violated, "starts": properties.Inconclusive, "rests": properties.Violated,
	}
	for name, want := range table {
		result := report.Result(name)
		if result.Verdict != want ||
			want == properties.Violated && (result.Trace.Loop != 2 || !replay(t, e, result.Trace).Violates) {
			t.Errorf("got %+v", result)
		}
	}
}
