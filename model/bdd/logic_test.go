package bdd_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/mc/mc/model/bdd"
)

func TestFormulasAreCanonical(t *testing.T) {
	seeds(t, 20, func(x fixture) {
		nodes, vars := map[truth]bdd.Node{}, x.some(allVars)
		for range 40 {
			f := x.formula(vars, x.IntN(6))
			x.check("a formula", f.node, f.truth)
			if old, ok := nodes[f.truth]; ok && old != f.node {
				x.Error("one function has two nodes")
			}
			nodes[f.truth] = f.node
		}
	})
}

func (t truth) exists(vars []bdd.Var) truth {
	for _, v := range vars {
		t = tabulate(func(a int) bool { return t[a] || t[a^1<<v] })
	}
	return t
}

func TestQuantifiersAndSubstitution(t *testing.T) {
	seeds(t, 200, func(x fixture) {
		m, f, g, vars := x.m, x.formula(allVars, 5), x.formula(allVars, 4), x.some(allVars)
		both := tabulate(func(a int) bool { return f.truth[a] && g.truth[a] })
		x.check("Exists", m.Exists(f.node, vars), f.exists(vars))
		x.check("Forall", m.Not(m.Forall(m.Not(f.node), vars)), f.exists(vars))
		x.check("AndExists", m.AndExists(f.node, g.node, vars), both.exists(vars))
		if m.Intersects(f.node, g.node) != (both.count() > 0) {
			x.Error("Intersects is wrong")
		}

		chosen, values := x.IntN(assignments)&mask(vars), []bool{}
		for _, v := range vars {
			values = append(values, chosen>>v&1 != 0)
		}
		x.check("Cube", m.Cube(vars, values), tabulate(func(a int) bool { return a&mask(vars) == chosen }))
		x.check("Restrict", m.Restrict(f.node, vars, values),
			tabulate(func(a int) bool { return f.truth[a&^mask(vars)|chosen] }))

		to := x.Perm(variables)
		renamed := tabulate(func(a int) bool {
			before := 0
			for v := range variables {
				before |= a >> to[v] & 1 << v
			}
			return f.truth[before]
		})
		rename := func(v bdd.Var) bdd.Var { return bdd.Var(to[v]) }
		x.check("Rename", m.Rename(f.node, rename), renamed)
		x.m = bdd.New(bdd.Options{})
		x.check("Import", x.m.Import(m, f.node, rename), renamed)
	})
}

func TestSupportCountAndLeast(t *testing.T) {
	seeds(t, 300, func(x fixture) {
		f := x.formula(x.some(allVars), 5)
		support := slices.DeleteFunc(slices.Clone(allVars), func(v bdd.Var) bool {
			return f.exists([]bdd.Var{v}) == f.truth
		})
		if got := x.m.Support(f.node); !slices.Equal(got, support) {
			x.Errorf("support %v, want %v", got, support)
		}
		if got := x.m.Count(f.node, support); got.Int64() != f.count()>>(variables-len(support)) {
			x.Errorf("count over the support %v, of %d", got, f.count())
		}
		wide := slices.Clone(allVars)
		for v := range bdd.Var(x.IntN(200)) {
			wide = append(wide, variables+v)
		}
		got := x.m.Count(f.node, wide)
		if got.Rsh(got, uint(len(wide)-variables)).Int64() != f.count() {
			x.Errorf("count %v, want %d", got, f.count())
		}

		var conditions []bdd.Node
		sum := int64(0)
		for range x.IntN(6) {
			c := x.formula(x.some(allVars), 3)
			conditions = append(conditions, c.node)
			sum += tabulate(func(a int) bool { return f.truth[a] && c.truth[a] }).count()
		}
		want := new(big.Int).Lsh(big.NewInt(sum), uint(len(wide)-variables))
		if got := x.m.SumOfCounts(f.node, conditions, wide); got.Cmp(want) != 0 {
			x.Errorf("sum of counts %v, want %v", got, want)
		}

		order, least := x.some(allVars), assignments
		for a, value := range f.truth {
			key := 0
			for _, v := range order {
				key = key<<1 | a>>v&1
			}
			if value {
				least = min(least, key)
			}
		}
		values, ok := x.m.Least(f.node, order)
		key := 0
		for _, value := range values {
			key = key<<1 | int(bdd.Const(value))
		}
		if ok != (least < assignments) || ok && key != least {
			x.Errorf("least %b, want %b", key, least)
		}
	})
}
