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
	return m.relation(f, changed)
}

func (m *Manager) relation(f Node, changes []Var) Relation {
	changed := m.listOf(changes)
	m.same(changed)
	return Relation{f, changed, changes, min(m.level(f), m.cells[changed].first) &^ 1}
}

// same returns the function which says that each of some bits keeps its value.
func (m *Manager) same(bits list) Node {
	if c := m.cells[bits]; c.same == False {
		rest := m.same(c.rest)
		m.cells[bits].same = m.branch(c.first, m.branch(c.first+1, rest, False), m.branch(c.first+1, False, rest))
	}
	return m.cells[bits].same
}

// Node returns the function that describes the relation.
func (r Relation) Node() Node { return r.node }

// Changed returns the even variables of the bits that may change, in order. The caller must not change the slice.
func (r Relation) Changed() []Var { return r.changes }

// Union returns the relation that has the steps of both a and b.
func (m *Manager) Union(a, b Relation) Relation {
	defer m.catch()
	if !m.begin(a.node, b.node) {
		return Relation{}
	}
	union := m.union(a, b)
	m.hold(union.node)
	return union
}

func (m *Manager) union(a, b Relation) Relation {
	changes := sorted(slices.Concat(a.changes, b.changes))
	return m.relation(m.or(m.widen(a, changes), m.widen(b, changes)), changes)
}

// widen returns the function of r, and says outright that those of vars which r does not change keep their values.
func (m *Manager) widen(r Relation, vars []Var) Node {
	kept := slices.DeleteFunc(slices.Clone(vars), func(v Var) bool {
		_, changes := slices.BinarySearch(r.changes, v)
		return changes
	})
	return m.and(r.node, m.same(m.listOf(kept)))
}
