package bdd

import "slices"

// A plan has relations in the form that saturates fastest. They lead to the same states as the given ones.
type plan struct {
	given  operation // the number of the sequence of the given relations
	groups []group   // from the root down
}

// planFor makes the plan for some relations, unless it is that of the last saturation.
func (m *Manager) planFor(relations []Relation) {
	given := operation(0)
	if groups := m.groupHeld(relations); len(groups) > 0 {
		given = groups[0].number
	}
	if given == m.plan.given {
		return
	}
	var bits []Var
	for _, r := range relations {
		bits = append(bits, r.changes...)
	}
	bits = sorted(bits)
	var parts, merged []Relation
	for _, r := range relations {
		parts = append(parts, m.split(r, bits)...)
	}
	parts = slices.DeleteFunc(parts, func(r Relation) bool { return r.node == False || r.changed == emptyList })
	for _, g := range m.group(parts) {
		merged = append(merged, m.merge(g.relations)...)
	}
	// The image under a relation that may also stand still has the set in it, which saves a union.
	for i, r := range merged {
		merged[i].node = m.or(r.node, m.cells[r.changed].same)
	}
	m.plan = plan{given, m.group(merged)}
}

// split divides a relation by the first bit that each step needs. A step that reads a[i] for some i, say, then starts
// at its own element and not at the first. bits are all that any relation changes.
func (m *Manager) split(r Relation, bits []Var) (parts []Relation) {
	rank := func(v Var) int {
		at, _ := slices.BinarySearch(bits, v)
		return at
	}
	// Splitting is worth only a few passes over the relation.
	until := m.work + 8*int64(m.size(r.node)+len(r.changes))
	for lower := r; lower.node != False && lower.changed != emptyList && m.work < until; {
		above := lower.top
		lower = m.belowTop(lower)
		// To split off what starts just one bit lower would take numbers apart, which costs more than it gains.
		if lower.node != False && rank(lower.top) > rank(above)+1 {
			parts = append(parts, m.relation(m.and(r.node, m.widen(lower, r.changes)^1), r.changes))
			r = lower
		}
	}
	return append(parts, r)
}

// belowTop returns the steps of r that neither read nor change its first bit.
func (m *Manager) belowTop(r Relation) Relation {
	low, high := m.cofactors(r.node, r.top)
	changes := r.changes
	if changes[0] == r.top {
		low, _ = m.cofactors(low, r.top+1)
		_, high = m.cofactors(high, r.top+1)
		changes = changes[1:]
	}
	return m.relation(m.and(low, high), changes)
}

// largestMerge is the most nodes that two relations may have for their union to be tried.
const largestMerge = 1 << 14

// merge unites relations that start at one bit, so that one descent serves them all. It keeps apart those whose union
// would be much larger than they are.
func (m *Manager) merge(relations []Relation) []Relation {
	// Those that change the same bits have the smallest unions.
	relations = slices.Clone(relations)
	slices.SortStableFunc(relations, func(a, b Relation) int { return slices.Compare(a.changes, b.changes) })
	merged, _ := m.mergeHalves(relations)
	return merged
}

// mergeHalves also returns the sum of the sizes of the given relations.
func (m *Manager) mergeHalves(relations []Relation) ([]Relation, int) {
	if len(relations) == 1 {
		// Each bit that a relation changes takes three nodes in those that keep it.
		return relations, m.size(relations[0].node) + 3*len(relations[0].changes)
	}
	first, firstSize := m.mergeHalves(relations[:len(relations)/2])
	second, secondSize := m.mergeHalves(relations[len(relations)/2:])
	size := firstSize + secondSize
	if len(first) == 1 && len(second) == 1 && m.size(first[0].node, second[0].node) <= largestMerge {
		if union := m.union(first[0], second[0]); m.size(union.node) <= 4*size {
			return []Relation{union}, size
		}
	}
	return slices.Concat(first, second), size
}

func (m *Manager) markPlan() {
	for _, g := range m.plan.groups {
		for _, r := range g.relations {
			m.mark(r.node)
		}
	}
}
