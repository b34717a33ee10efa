package bdd

import (
	"cmp"
	"maps"
	"slices"
)

// A group is the relations that start at one bit.
type group struct {
	top       Var
	relations []Relation
	number    operation // of the sequence of these relations and all that start lower
}

// sequences numbers sequences of relations, so that the cache serves later calls with the same ones.
type sequences struct {
	numbered map[sequence]operation
	last     operation
}

type sequence struct {
	node    Node
	changed list
	rest    operation
}

// groupHeld is group for the relations of a caller.
func (m *Manager) groupHeld(relations []Relation) []group {
	for _, r := range relations {
		m.checkHeld(r.node)
	}
	// No operation has begun, so this is the time to start the numbers again, long before they run out.
	if m.numbered == nil || m.last >= 1<<(operandBits-1) {
		clear(m.cache)
		m.sequences, m.plan = sequences{numbered: map[sequence]operation{}}, plan{}
	}
	return m.group(relations)
}

// group sorts relations into groups, from the root down.
func (m *Manager) group(relations []Relation) []group {
	relations = slices.Clone(relations)
	slices.SortStableFunc(relations, func(a, b Relation) int { return cmp.Compare(a.top, b.top) })
	var groups []group
	number := operation(0)
	for end := len(relations); end > 0; {
		top, first := relations[end-1].top, end
		for ; first > 0 && relations[first-1].top == top; first-- {
			number = m.number(relations[first-1], number)
		}
		groups = append(groups, group{top, relations[first:end], number})
		end = first
	}
	slices.Reverse(groups)
	return groups
}

func (m *Manager) number(r Relation, rest operation) operation {
	s := sequence{r.node, r.changed, rest}
	if m.numbered[s] == 0 {
		if m.last == 1<<operandBits-1 {
			stop(ErrFull)
		}
		m.last++
		m.numbered[s] = m.last
	}
	return m.numbered[s]
}

// sweepSequences forgets the sequences whose first node is garbage. Their numbers are not given out again.
func (m *Manager) sweepSequences() {
	maps.DeleteFunc(m.numbered, func(s sequence, _ operation) bool { return !has(m.marks, s.node) })
}

// ImageAll returns the union of the images of set under the relations. It goes down set only once.
func (m *Manager) ImageAll(set Node, relations []Relation) Node {
	defer m.catch()
	if !m.begin(set) {
		return False
	}
	return m.hold(m.imageAll(opImage, set, m.groupHeld(relations)))
}

// PreimageAll returns the union of the preimages of set under the relations. It goes down set only once.
func (m *Manager) PreimageAll(set Node, relations []Relation) Node {
	defer m.catch()
	if !m.begin(set) {
		return False
	}
	return m.hold(m.imageAll(opPreimage, set, m.groupHeld(relations)))
}

func (m *Manager) imageAll(direction operation, set Node, groups []group) Node {
	if set == False || len(groups) == 0 {
		return False
	}
	g := &groups[0]
	op := direction + toAll | g.number
	if result, ok := m.recall(op, set, False); ok {
		return result
	}
	m.step()
	if v := m.level(set); v < g.top {
		s0, s1 := m.cofactors(set, v)
		low, high := m.imageAll(direction, s0, groups), m.imageAll(direction, s1, groups)
		return m.remember(op, set, False, m.branch(v, low, high))
	}
	result := m.imageAll(direction, set, groups[1:])
	for _, r := range g.relations {
		result = m.or(result, m.image(direction, set, r.node, r.changed))
	}
	return m.remember(op, set, False, result)
}
