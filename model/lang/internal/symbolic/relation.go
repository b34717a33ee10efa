package symbolic

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

// sharedWork is how long the diagrams of gates are kept for the next moves, which often share some.
const sharedWork = 1 << 20

// eachStep calls visit in a scope that is released now and then, so it must Keep what it needs.
func (e *encoder) eachStep(visit func(*step)) {
	for steps := e.steps; len(steps) > 0 && e.m.Err() == nil; {
		e.diagrams.scoped(func() bdd.Node {
			for until := e.m.Work() + sharedWork; len(steps) > 0 && e.m.Work() < until; steps = steps[1:] {
				visit(steps[0])
			}
			return bdd.False
		})
	}
}

// addMoves adds the moves, and returns the sources from which they lead to a content that has no number.
func (e *encoder) addMoves(sys *system.Symbolic) (unsampled *union) {
	unsampled = &union{m: e.m}
	e.eachStep(func(s *step) {
		edges, changed, unlisted := e.edges(s)
		if edges != bdd.False {
			relation := e.relation(s, edges, bdd.True, changed)
			sys.Moves = append(sys.Moves, system.SymbolicMove{Relation: relation, Mover: s.mover})
		}
		if unlisted != bdd.False {
			unsampled.add(e.m.Exists(unlisted, e.diagrams.variables(s.choices)))
		}
	})
	return unsampled
}

// edges returns the sources, choices and targets of a step, and the variables that it may change. It leaves out the
// edges to a content that has no number, and returns their sources and choices as unlisted.
func (e *encoder) edges(s *step) (edges bdd.Node, changed []bdd.Var, unlisted bdd.Node) {
	m := e.m
	taken := e.diagrams.of(s.taken)
	if taken == bdd.False {
		return bdd.False, nil, bdd.False
	}
	target := e.numbered(s.target, true)
	taken, unlisted = m.And(taken, target.listed), m.Diff(taken, target.listed)
	edges = taken
	// The bits of a field are put together first, since each And with all the edges goes through most of them.
	bits, field := target.changed, bdd.True
	slices.SortFunc(bits, func(a, b int) int { return cmp.Compare(e.order.vars[b], e.order.vars[a]) })
	for i, bit := range bits {
		v, next := e.order.vars[bit], target.of(bit)
		if m.Intersects(taken, m.Xor(next, m.Var(v))) {
			field = m.And(field, m.Equiv(m.Var(v+1), next))
			changed = append(changed, v)
		}
		if i+1 == len(bits) || e.order.fieldOf[bits[i+1]] != e.order.fieldOf[bit] {
			edges, field = m.And(edges, field), bdd.True
		}
	}
	return edges, changed, unlisted
}

// relation returns the edges of a step where cond is true.
func (e *encoder) relation(s *step, edges, cond bdd.Node, changed []bdd.Var) bdd.Relation {
	f := e.m.AndExists(edges, cond, e.diagrams.variables(s.choices))
	return e.m.Relation(e.m.Keep(f), changed)
}

func (e *encoder) transitions(states bdd.Node) *big.Int {
	total, live := new(big.Int), e.order.liveVars()
	// Steps without choices are counted over the same variables, and so all at once.
	var plain []bdd.Node
	e.eachStep(func(s *step) {
		edges := e.m.And(e.diagrams.of(s.taken), e.diagrams.of(s.canonical))
		// None of the states outgrows the layout. With those that do, the diagram need not test the links sent on.
		edges = e.m.Or(edges, e.diagrams.of(s.outgrown))
		if len(s.choices) == 0 {
			plain = append(plain, e.m.Keep(edges))
			return
		}
		vars := slices.Concat(live, e.diagrams.variables(s.choices))
		total.Add(total, e.m.SumOfCounts(states, []bdd.Node{edges}, vars))
	})
	return total.Add(total, e.m.SumOfCounts(states, plain, live))
}
