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

// next returns the variables of the counter's value after a step.
func (c counter) next() counter {
	next := slices.Clone(c)
	for i := range next {
		next[i]++
	}
	return next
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

// upToRotation returns a recurrence that keeps one configuration of each K, or else r. It is for one with a single part.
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
		// Each amount by which a step may change the pivot costs a shift in each round.
		pivot := slices.MinFunc(o.counters, func(a, b counter) int { return len(o.split(moves, a)) - len(o.split(moves, b)) })
		if len(o.split(moves, pivot)) <= max(modulus/2, 2) {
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
	steps, rotated, support := move.Node(), move.Node(), m.Support(move.Node())
	for _, source := range o.counters {
		for _, c := range []counter{source, source.next()} {
			if !c.isAmong(support) {
				continue
			}
			inRange, substituted := bdd.False, bdd.False
			for value := range o.modulus {
				inRange = m.Or(inRange, o.is(c, value))
				substituted = m.Or(substituted, m.And(o.is(c, value+1), m.Restrict(rotated, c, c.bitsOf(value))))
			}
			steps, rotated = m.And(steps, inRange), substituted
		}
	}
	return steps == rotated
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
