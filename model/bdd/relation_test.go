package bdd_test

import (
	"testing"

	"github.com/mc/mc/model/bdd"
)

// A step is a source and a target, as assignments to the current bits.
type step [2]int

func (x fixture) relation() (bdd.Relation, []step) {
	changed := x.some(currentVars)
	vars := x.some(currentVars)
	for _, v := range changed {
		vars = append(vars, v, v+1)
	}
	f, g := x.formula(vars, 3), x.formula(vars, 3)
	var steps []step
	for a := range assignments {
		source, target := a&currentBits, a>>1&currentBits
		if f.truth[a] && g.truth[a] && (source^target)&^mask(changed) == 0 {
			steps = append(steps, step{source, target})
		}
	}
	return x.m.Relation(x.m.And(f.node, g.node), changed), steps
}

// follow returns the states at the other end of the steps whose given end is in set.
func follow(set truth, steps []step, end int) truth {
	var found truth
	for _, s := range steps {
		found[s[1-end]] = found[s[1-end]] || set[s[end]]
	}
	return tabulate(func(a int) bool { return found[a&currentBits] })
}

func TestImages(t *testing.T) {
	seeds(t, 300, func(x fixture) {
		set := x.formula(currentVars, 3)
		r, steps := x.relation()
		x.check("Image", x.m.Image(set.node, r), follow(set.truth, steps, 0))
		x.check("Preimage", x.m.Preimage(set.node, r), follow(set.truth, steps, 1))
		other, more := x.relation()
		x.check("Union", x.m.Image(set.node, x.m.Union(r, other)), follow(set.truth, append(steps, more...), 0))
	})
}

func TestManyRelations(t *testing.T) {
	seeds(t, 300, func(x fixture) {
		var relations []bdd.Relation
		var steps []step
		for range x.IntN(6) {
			r, more := x.relation()
			relations, steps = append(relations, r), append(steps, more...)
		}
		f, g := x.formula(currentVars, 3), x.formula(currentVars, 3)
		x.check("ImageAll", x.m.ImageAll(f.node, relations), follow(f.truth, steps, 0))
		x.check("PreimageAll", x.m.PreimageAll(f.node, relations), follow(f.truth, steps, 1))
		set := x.m.And(f.node, g.node)
		for end, saturate := range []func(bdd.Node, []bdd.Relation, bdd.Node) bdd.Node{
			x.m.Saturate, x.m.SaturateBackward,
		} {
			for _, within := range []formula{x.formula(nil, 0), x.formula(currentVars, 3)} {
				want := tabulate(func(a int) bool { return f.truth[a] && g.truth[a] && within.truth[a] })
				for range 16 {
					next := follow(want, steps, end)
					want = tabulate(func(a int) bool { return want[a] || next[a] && within.truth[a] })
				}
				x.check("the saturated set", saturate(set, relations, within.node), want)
			}
		}
	})
}

// Each relation sets bit 0 if both bits of one pair are set. The pairs lie far apart, so their union has 2^30 nodes.
func TestSaturationKeepsApartRelationsWithALargeUnion(t *testing.T) {
	const pairs = 30
	m := bdd.New(bdd.Options{Hook: func(work int64) error {
		if work > 1<<20 {
			return errEnough
		}
		return nil
	}})
	vars := []bdd.Var{0}
	var relations []bdd.Relation
	for i := range bdd.Var(pairs) {
		a, b := 2+2*i, 2+2*(pairs+i)
		vars = append(vars, a, b)
		relations = append(relations, m.Relation(m.And(m.Var(1), m.And(m.Var(a), m.Var(b))), vars[:1]))
	}
	for i := range pairs {
		values := make([]bool, len(vars))
		values[1+2*i], values[2+2*i] = true, true
		start := m.Cube(vars, values)
		if m.Saturate(start, relations, bdd.True) != m.Exists(start, vars[:1]) || m.Err() != nil {
			t.Fatalf("pair %d: wrong states, or error %v", i, m.Err())
		}
	}
}
