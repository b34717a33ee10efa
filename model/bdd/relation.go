package bdd

import "slices"

// A Relation leads from states to states. It names only the bits that it reads or changes; the others stay as they are.
type Relation struct {
	node    Node
	changed list
	changes []Var
	top     Var // the first bit that it reads or changes
}

// Relation returns the relation that f describes. changed lists the even variables of the bits that may change. f may
// depend on any even variable, and on the odd variable after each changed one, which is its new value. The relation is
// valid for as long as f is.
func (m *Manager) Relation(f Node, changed []Var) Relation {
	defer m.catch()
	if !m.begin(f) {
		return Relation{}
	}
	changed = sorted(changed)
	if slices.ContainsFunc(changed, func(v Var) bool { return v&1 != 0 }) {
		stop(ErrVariable)
	}
	for _, v := range m.Support(f) {
		if _, found := slices.BinarySearch(changed, v&^1); v&1 != 0 && !found {
			stop(ErrVariable)
		}
	}
	vars := m.listOf(changed)
	return Relation{f, vars, changed, min(m.level(f), m.cells[vars].first) &^ 1}
}

// Node returns the function that describes the relation.
func (r Relation) Node() Node { return r.node }

// Changed returns the even variables of the bits that may change, in order. The caller must not change the slice.
func (r Relation) Changed() []Var { return r.changes }

// Union returns the relation that has the steps of both a and b.
func (m *Manager) Union(a, b Relation) Relation {
	changed := slices.Concat(a.changes, b.changes)
	return m.Relation(m.Or(m.widen(a, b.changes), m.widen(b, a.changes)), changed)
}

// widen returns the function of r, and says outright that those of vars which r does not change keep their values.
func (m *Manager) widen(r Relation, vars []Var) Node {
	same := True
	for _, v := range slices.Backward(vars) {
		if _, found := slices.BinarySearch(r.changes, v); !found {
			same = m.And(same, m.Equiv(m.Var(v), m.Var(v+1)))
		}
	}
	return m.And(r.node, same)
}

// Image returns the states that r leads to from those in set.
func (m *Manager) Image(set Node, r Relation) Node {
	defer m.catch()
	if !m.begin(set, r.node) {
		return False
	}
	return m.hold(m.image(opImage, set, r.node, r.changed))
}

// Preimage returns the states from which r leads to one in set.
func (m *Manager) Preimage(set Node, r Relation) Node {
	defer m.catch()
	if !m.begin(set, r.node) {
		return False
	}
	return m.hold(m.image(opPreimage, set, r.node, r.changed))
}

// image serves opImage and opPreimage.
func (m *Manager) image(direction operation, set, r Node, changed list) Node {
	if set == False || r == False {
		return False
	}
	v := min(m.level(set), m.level(r))
	changed = m.from(changed, v&^1)
	if changed == emptyList {
		return m.and(set, r)
	}
	op := direction | operation(changed)
	if result, ok := m.recall(op, set, r); ok {
		return result
	}
	m.step()
	c := m.cells[changed]
	if c.first != v&^1 {
		s0, s1 := m.cofactors(set, v)
		r0, r1 := m.cofactors(r, v)
		low, high := m.image(direction, s0, r0, changed), m.image(direction, s1, r1, changed)
		return m.remember(op, set, r, m.branch(v, low, high))
	}
	v = c.first
	s0, s1 := m.cofactors(set, v)
	if m.level(s0) == v+1 || m.level(s1) == v+1 {
		stop(ErrVariable)
	}
	r0, r1 := m.cofactors(r, v)
	r00, r01 := m.cofactors(r0, v+1)
	r10, r11 := m.cofactors(r1, v+1)
	if direction == opPreimage {
		r01, r10 = r10, r01
	}
	low := m.or(m.image(direction, s0, r00, c.rest), m.image(direction, s1, r10, c.rest))
	high := m.or(m.image(direction, s0, r01, c.rest), m.image(direction, s1, r11, c.rest))
	return m.remember(op, set, r, m.branch(v, low, high))
}
