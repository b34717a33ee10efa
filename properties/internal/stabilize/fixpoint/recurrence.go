package fixpoint

import (
	"math/big"

	"github.com/mc/mc/model/bdd"
)

// A recurrence computes U(k) for one k after another.
type recurrence struct {
	m *bdd.Manager
	// vars are those of its sets, and each assignment to them stands for weight configurations.
	vars   []bdd.Var
	weight int64
	parts  []part
	// stuck has the illegitimate configurations where a run may end.
	stuck bdd.Node
	// left is U(k) and before U(k-1), which at first is all configurations. Slowest is the last U that shrank.
	slowest, before, left bdd.Node
	// restore turns one of its sets into the set of configurations that it stands for.
	restore func(bdd.Node) bdd.Node
}

// A part is some of the steps. They lead into a set if the moves lead into its image under the shift.
type part struct {
	moves []bdd.Relation
	shift *bdd.Relation // nil for none
}

func (r *recurrence) ended() bool { return r.left == r.before || r.m.Err() != nil }

// advance goes on to the next k.
func (r *recurrence) advance() {
	m, stays := r.m, r.stuck
	for _, part := range r.parts {
		targets := r.left
		if part.shift != nil {
			targets = m.Image(targets, *part.shift)
		}
		stays = m.Or(stays, m.PreimageAll(targets, part.moves))
	}
	r.slowest, r.before, r.left = r.before, r.left, m.And(r.left, stays)
}

// count returns the number of configurations in U(k).
func (r *recurrence) count() *big.Int {
	count := r.m.Count(r.left, r.vars)
	return count.Mul(count, big.NewInt(r.weight))
}

// sets returns the nodes that change from round to round.
func (r *recurrence) sets() []bdd.Node { return []bdd.Node{r.slowest, r.before, r.left} }

// renamed returns the same recurrence, before its first round, with other variables. Places maps each of its
// variables to another of them.
func (r *recurrence) renamed(places map[bdd.Var]bdd.Var) *recurrence {
	m, origins := r.m, map[bdd.Var]bdd.Var{}
	for v, place := range places {
		origins[place] = v
	}
	rename := func(f bdd.Node, to map[bdd.Var]bdd.Var) bdd.Node {
		return m.Rename(f, func(v bdd.Var) bdd.Var { return to[v&^1] + v&1 })
	}
	renameRelation := func(relation bdd.Relation) bdd.Relation {
		var changed []bdd.Var
		for _, v := range relation.Changed() {
			changed = append(changed, places[v])
		}
		return m.Relation(rename(relation.Node(), places), changed)
	}
	renamed := &recurrence{
		m: m, vars: r.vars, weight: r.weight,
		stuck: rename(r.stuck, places), before: rename(r.before, places), left: rename(r.left, places),
		restore: func(set bdd.Node) bdd.Node { return r.restore(rename(set, origins)) },
	}
	for _, old := range r.parts {
		var renamedPart part
		for _, move := range old.moves {
			renamedPart.moves = append(renamedPart.moves, renameRelation(move))
		}
		if old.shift != nil {
			renamedPart.shift = new(renameRelation(*old.shift))
		}
		renamed.parts = append(renamed.parts, renamedPart)
	}
	return renamed
}
