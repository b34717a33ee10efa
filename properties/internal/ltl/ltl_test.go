package ltl_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/graphtest"
	"github.com/mc/mc/properties/internal/ltl"
)

var (
	a = &system.Formula{Op: system.Holds, Atom: 0, Text: "a"}
	b = &system.Formula{Op: system.Holds, Atom: 1, Text: "b"}
)

func randomFormula(random *rand.Rand, depth int) *system.Formula {
	if depth == 0 {
		return []*system.Formula{a, a, a, b, b, b, system.Termination()}[random.IntN(7)]
	}
	f, g := randomFormula(random, depth-1), randomFormula(random, random.IntN(depth))
	choices := []*system.Formula{f.Not(), f.Always(), f.Eventually(), f.And(g), f.Or(g), f.Until(g), f.LeadsTo(g)}
	return choices[random.IntN(len(choices))]
}

// A run has the atoms of each state. After the last state comes state loop.
type run struct {
	atoms []uint64
	loop  int
	ends  bool
}

func randomRun(random *rand.Rand) run {
	r := run{atoms: make([]uint64, 1+random.IntN(5)), ends: random.IntN(3) == 0}
	for i := range r.atoms {
		r.atoms[i] = random.Uint64N(4)
	}
	r.loop = random.IntN(len(r.atoms))
	if r.ends {
		r.loop = len(r.atoms) - 1
	}
	return r
}

func (r run) next(i int) int {
	if i+1 == len(r.atoms) {
		return r.loop
	}
	return i + 1
}

// satisfies is the textbook meaning of a formula, from state i on.
func (r run) satisfies(f *system.Formula, i int) bool {
	switch f.Op {
	case system.Holds:
		return r.atoms[i]>>f.Atom&1 != 0
	case system.Not:
		return !r.satisfies(f.Args[0], i)
	case system.And:
		return r.satisfies(f.Args[0], i) && r.satisfies(f.Args[1], i)
	case system.Or:
		return r.satisfies(f.Args[0], i) || r.satisfies(f.Args[1], i)
	case system.Eventually:
		return r.satisfies(a.Or(a.Not()).Until(f.Args[0]), i)
	case system.Always:
		return !r.satisfies(f.Args[0].Not().Eventually(), i)
	case system.LeadsTo:
		return r.satisfies(f.Args[0].Not().Or(f.Args[1].Eventually()).Always(), i)
	case system.Until:
		for range r.atoms {
			if r.satisfies(f.Args[1], i) {
				return true
			}
			if !r.satisfies(f.Args[0], i) {
				break
			}
			i = r.next(i)
		}
		return false
	default:
		return r.ends
	}
}

func (r run) word() *ltl.Word {
	holds := func(state int, atom system.AtomID) bool { return r.atoms[state]>>atom&1 != 0 }
	return &ltl.Word{Len: len(r.atoms), Loop: r.loop, Ends: r.ends, Holds: holds}
}

func TestWordAgreesWithTheTextbook(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		r, f := randomRun(random), randomFormula(random, 3)
		if got := r.word().Satisfies(f); got != r.satisfies(f, 0) {
			t.Fatalf("%s on %+v is %v", f.Text, r, got)
		}
	}
}

func TestExplainNamesTheOpenObligation(t *testing.T) {
	got, awaited := run{atoms: []uint64{2, 1, 0}, loop: 2}.word().Explain(a.LeadsTo(b))
	const want = "“a” holds in state 1, but “b” never holds from then on"
	if got != want || !slices.Equal(awaited, []system.AtomID{b.Atom}) {
		t.Errorf("got %q, awaiting %v", got, awaited)
	}
}

// forkInto returns a graph that has just these runs. They must agree on their first state,
// and not loop back to it.
func forkInto(runs []run) []graphtest.Node {
	nodes := []graphtest.Node{{Atoms: runs[0].atoms[0]}}
	for _, r := range runs {
		before := len(nodes) - 1
		nodes[0].Edges = append(nodes[0].Edges, graphtest.Edge{To: before + 1})
		for i := 1; i < len(r.atoms); i++ {
			node := graphtest.Node{Atoms: r.atoms[i], Final: r.ends && i == r.loop}
			if !node.Final {
				node.Edges = []graphtest.Edge{{To: before + r.next(i)}}
			}
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func TestCounterexampleAndExcludesAgreeWithEachRun(t *testing.T) {
	direct := map[bool]int{}
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 2))
			runs := []run{randomRun(random), randomRun(random)}
			for i := range runs {
				runs[i].atoms = slices.Insert(runs[i].atoms, 0, seed%4)
				runs[i].loop++
			}
			g := graphtest.Build(t, forkInto(runs))
			checker := ltl.NewChecker(g, g.Labels(), explorer.Options{Workers: 1})
			for range 8 {
				f := randomFormula(random, 3)
				direct[ltl.IsDirect(f)]++
				satisfied := []bool{runs[0].satisfies(f, 0), runs[1].satisfies(f, 0)}
				lasso, err := checker.Counterexample(t.Context(), t.Context(), f)
				if err != nil || (lasso != nil) != slices.Contains(satisfied, false) {
					t.Fatalf("%s on %+v: counterexample %v, error %v", f.Text, runs, lasso, err)
				}
				if lasso != nil && satisfied[checker.Offsets(lasso)[0]] {
					t.Fatalf("%s on %+v: the counterexample satisfies it", f.Text, runs)
				}
				excluded, err := checker.Excludes(t.Context(), f)
				if err != nil || excluded == slices.Contains(satisfied, true) {
					t.Fatalf("%s on %+v: excluded %v, error %v", f.Text, runs, excluded, err)
				}
			}
		})
	}
	if direct[true] < 100 || direct[false] < 100 {
		t.Errorf("too few formulas with or without an automaton: %v", direct)
	}
}

func TestCommonFormulasNeedNoAutomaton(t *testing.T) {
	common := []*system.Formula{
		a.LeadsTo(b), a.Eventually(), a.Eventually().Always(), a.Always().Eventually(), system.Termination(),
	}
	for _, f := range common {
		if !ltl.IsDirect(f) {
			t.Errorf("%s needs an automaton", f.Text)
		}
	}
}
