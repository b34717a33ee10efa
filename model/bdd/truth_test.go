package bdd_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/bdd"
)

// The tests have 4 bits, so 8 variables. In an assignment, bit v is the value of variable v.
const (
	variables   = 8
	assignments = 1 << variables
	currentBits = 0x55
)

var (
	allVars     = []bdd.Var{0, 1, 2, 3, 4, 5, 6, 7}
	currentVars = []bdd.Var{0, 2, 4, 6}
)

type truth [assignments]bool

func tabulate(f func(a int) bool) (t truth) {
	for a := range t {
		t[a] = f(a)
	}
	return t
}

func (t truth) count() (n int64) {
	for _, value := range t {
		if value {
			n++
		}
	}
	return n
}

func mask(vars []bdd.Var) (bits int) {
	for _, v := range vars {
		bits |= 1 << v
	}
	return bits
}

// A formula is a diagram, and the truth table that it should have.
type formula struct {
	node bdd.Node
	truth
}

type fixture struct {
	*testing.T
	*rand.Rand
	m *bdd.Manager
}

// seeds runs a test on new managers, half of which collect garbage at every chance.
func seeds(t *testing.T, n uint64, test func(fixture)) {
	for seed := range n {
		m := bdd.New(bdd.Options{})
		if seed%2 == 0 {
			m.CollectEagerly()
		}
		test(fixture{t, rand.New(rand.NewPCG(seed, 1)), m})
		if m.Err() != nil || t.Failed() {
			t.Fatalf("seed %d: error %v", seed, m.Err())
		}
	}
}

func (x fixture) check(what string, f bdd.Node, want truth) {
	x.Helper()
	got := tabulate(func(a int) bool { return x.m.Eval(f, func(v bdd.Var) bool { return a>>v&1 != 0 }) })
	if got != want {
		x.Errorf("%s has the wrong truth table", what)
	}
}

func (x fixture) some(vars []bdd.Var) []bdd.Var {
	vars = slices.Clone(vars)
	x.Shuffle(len(vars), func(i, j int) { vars[i], vars[j] = vars[j], vars[i] })
	return vars[:x.IntN(len(vars)+1)]
}

func (x fixture) formula(vars []bdd.Var, depth int) (result formula) {
	m := x.m
	if len(vars) == 0 {
		return formula{bdd.True, tabulate(func(int) bool { return true })}
	}
	if depth == 0 {
		v := vars[x.IntN(len(vars))]
		return formula{m.Var(v), tabulate(func(a int) bool { return a>>v&1 != 0 })}
	}
	scope := m.Scope()
	defer func() { scope.Close(result.node) }()
	f, g := x.formula(vars, depth-1), x.formula(vars, x.IntN(depth))
	switch x.IntN(6) {
	case 0:
		return formula{m.And(f.node, g.node), tabulate(func(a int) bool { return f.truth[a] && g.truth[a] })}
	case 1:
		return formula{m.Or(f.node, g.node), tabulate(func(a int) bool { return f.truth[a] || g.truth[a] })}
	case 2:
		return formula{m.Xor(f.node, g.node), tabulate(func(a int) bool { return f.truth[a] != g.truth[a] })}
	case 3:
		return formula{m.Diff(f.node, g.node), tabulate(func(a int) bool { return f.truth[a] && !g.truth[a] })}
	case 4:
		return formula{m.Not(f.node), tabulate(func(a int) bool { return !f.truth[a] })}
	}
	h := x.formula(vars, depth-1)
	return formula{m.Ite(f.node, g.node, h.node), tabulate(func(a int) bool {
		return f.truth[a] && g.truth[a] || !f.truth[a] && h.truth[a]
	})}
}
