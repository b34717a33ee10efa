package fixpoint

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

// Token rings and clocks count modulo some K, and only the differences of their counters matter. Adding 1 to all
// counters then keeps each U(k), so it is enough to know the part of U(k) in which one counter, the pivot, is 0.
// Its diagram is about K times smaller. Nothing is assumed: that the moves and the goal allow it is checked on
// their diagrams.

// mostResidues is the greatest K that is tried.
const mostResidues = 64

// A counter is the variables of a digit, the lowest bit first.
type counter []bdd.Var

func (c counter) renamed(to func(bdd.Var) bdd.Var) (renamed counter) {
	for _, v := range c {
		renamed = append(renamed, to(v))
	}
	return renamed
}

// next returns the variables of the counter's value after a step.
func (c counter) next() counter {
	return c.renamed(func(v bdd.Var) bdd.Var { return v + 1 })
}

func (c counter) bitsOf(value int) []bool {
	bits := make([]bool, len(c))
	for i := range bits {
		bits[i] = value>>i&1 != 0
	}
	return bits
}

func (c counter) isAmong(vars []bdd.Var) bool {
	return slices.ContainsFunc(c, func(v bdd.Var) bool { return slices.Contains(vars, v) })
}

// A rotation adds one amount to some counters, modulo their number of values.
type rotation struct {
	m        *bdd.Manager
	counters []counter
	modulus  int
}

// upToRotation returns a recurrence that keeps one configuration of each K, or else r.
// It is for one with a single part.
func upToRotation(r *recurrence, sys *system.Symbolic, space *system.Space) *recurrence {
	byModulus := map[int][]counter{}
	for _, digit := range space.Digits {
		if digit.Codes == nil && digit.Count > 2 && digit.Count <= mostResidues {
			byModulus[int(digit.Count)] = append(byModulus[int(digit.Count)], sys.Vars[digit.Offset:][:digit.Width])
		}
	}
	for _, modulus := range slices.Backward(slices.Sorted(maps.Keys(byModulus))) {
		o := rotation{r.m, byModulus[modulus], modulus}
		if len(o.counters) < 2 || !o.keepsSets(r.before, r.left, r.stuck) {
			continue
		}
		moves := o.overWholeCounters(r.parts[0].moves)
		if slices.ContainsFunc(moves, func(move bdd.Relation) bool { return !o.commutesWith(move) }) {
			continue
		}
		if pivot, values := o.pivot(moves); values <= max(modulus/2, 2) {
			return o.quotient(r, moves, pivot)
		}
	}
	return r
}

func (o rotation) is(c counter, value int) bdd.Node { return o.m.Cube(c, c.bitsOf(value%o.modulus)) }

// by returns the relation that adds an amount to each counter.
func (o rotation) by(amount int) bdd.Relation {
	m, all := o.m, bdd.True
	for _, c := range o.counters {
		adds := bdd.False
		for value := range o.modulus {
			adds = m.Or(adds, m.And(o.is(c, value), o.is(c.next(), value+amount)))
		}
		all = m.And(all, adds)
	}
	return m.Relation(all, slices.Concat(o.counters...))
}

func (o rotation) keepsSets(sets ...bdd.Node) bool {
	defer o.m.Scope().Close()
	byOne := o.by(1)
	return !slices.ContainsFunc(sets, func(set bdd.Node) bool { return o.m.Image(set, byOne) != set })
}

// overWholeCounters returns the same moves, each of which names all the bits of any counter that it changes.
func (o rotation) overWholeCounters(moves []bdd.Relation) (whole []bdd.Relation) {
	for _, move := range moves {
		var bits []bdd.Var
		for _, c := range o.counters {
			if c.isAmong(move.Changed()) {
				bits = append(bits, c...)
			}
		}
		whole = append(whole, o.m.Union(move, o.m.Relation(bdd.False, bits)))
	}
	return whole
}

// commutesWith reports whether a move has just the same steps after their sources and targets are rotated.
func (o rotation) commutesWith(move bdd.Relation) bool {
	m := o.m
	defer m.Scope().Close()
	// The steps become a set, in which the variables of sources and targets alike are those of a state.
	support := m.Support(move.Node())
	var used []counter
	for _, c := range o.counters {
		used = append(used, c, c.next())
	}
	used = slices.DeleteFunc(used, func(c counter) bool { return !c.isAmong(support) })
	all := slices.Compact(slices.Sorted(slices.Values(append(support, slices.Concat(used...)...))))
	spread := func(v bdd.Var) bdd.Var {
		rank, _ := slices.BinarySearch(all, v)
		return bdd.Var(2 * rank)
	}
	both := rotation{m: m, modulus: o.modulus}
	for _, c := range used {
		both.counters = append(both.counters, c.renamed(spread))
	}
	byOne := both.by(1)
	steps := m.And(m.Rename(move.Node(), spread), m.Image(bdd.True, byOne))
	return m.Image(steps, byOne) == steps
}

// pivot returns the counter to which the steps give the fewest values from 0, and how many those are.
// Each value but 0 costs a shift in each round.
func (o rotation) pivot(moves []bdd.Relation) (best counter, fewest int) {
	defer o.m.Scope().Close()
	for _, c := range o.counters {
		values := 1
		for value := 1; value < o.modulus && (best == nil || values < fewest); value++ {
			change := o.m.And(o.is(c, 0), o.is(c.next(), value))
			makes := func(move bdd.Relation) bool {
				return c.isAmong(move.Changed()) && o.m.Intersects(move.Node(), change)
			}
			if slices.ContainsFunc(moves, makes) {
				values++
			}
		}
		if best == nil || values < fewest {
			best, fewest = c, values
		}
	}
	return best, fewest
}

// split returns the steps from where the pivot is 0, without its variables, by the value that they give it.
func (o rotation) split(moves []bdd.Relation, pivot counter) map[int][]bdd.Relation {
	m, byValue := o.m, map[int][]bdd.Relation{}
	for _, move := range moves {
		fromZero := m.Restrict(move.Node(), pivot, pivot.bitsOf(0))
		changed, values := without(move.Changed(), pivot), 1
		if pivot.isAmong(move.Changed()) {
			values = o.modulus
		}
		for value := range values {
			if steps := m.Restrict(fromZero, pivot.next(), pivot.bitsOf(value)); steps != bdd.False {
				byValue[value] = append(byValue[value], m.Relation(steps, changed))
			}
		}
	}
	return byValue
}

// quotient returns the recurrence over the configurations whose pivot is 0.
func (o rotation) quotient(r *recurrence, moves []bdd.Relation, pivot counter) *recurrence {
	m, others := o.m, o
	others.counters = slices.DeleteFunc(slices.Clone(o.counters), func(c counter) bool { return c[0] == pivot[0] })
	atZero := func(set bdd.Node) bdd.Node { return m.Restrict(set, pivot, pivot.bitsOf(0)) }
	quotient := &recurrence{
		m: m, vars: without(r.vars, pivot), weight: int64(o.modulus),
		stuck: atZero(r.stuck), before: atZero(r.before), left: atZero(r.left),
	}
	byValue := o.split(moves, pivot)
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		steps := part{moves: byValue[value]}
		if value > 0 {
			steps.shift = new(others.by(value))
		}
		quotient.parts = append(quotient.parts, steps)
	}
	quotient.restore = func(set bdd.Node) bdd.Node {
		all := bdd.False
		for value := range o.modulus {
			all = m.Or(all, m.And(o.is(pivot, value), m.Image(set, others.by(value))))
		}
		return all
	}
	return quotient
}

func without(vars []bdd.Var, c counter) []bdd.Var {
	return slices.DeleteFunc(slices.Clone(vars), func(v bdd.Var) bool { return slices.Contains(c, v) })
}
