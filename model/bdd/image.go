package bdd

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

// chainMask picks the nodes, one in eight, at which the cache is used even if only one path goes on from them. To
// follow a single path costs less than to look in the cache.
const chainMask = 7 << 1

// image serves opImage and opPreimage.
func (m *Manager) image(direction operation, set, r Node, changed list) Node {
	if set == False || r == False {
		return False
	}
	v := min(m.level(set), m.level(r))
	changed = m.from(changed, v&^1)
	c := &m.cells[changed]
	switch {
	case r == c.same:
		return set
	case changed == emptyList:
		return m.and(set, r)
	case c.first == v&^1:
		return m.imageOfChanged(direction, set, r, changed)
	}
	s0, s1 := m.cofactors(set, v)
	r0, r1 := m.cofactors(r, v)
	op := direction | operation(changed)
	cached := set&chainMask == 0 || s0 != False && r0 != False && s1 != False && r1 != False
	if cached {
		if result, ok := m.recall(op, set, r); ok {
			return result
		}
	}
	m.step()
	low, high := False, False
	if s0 != False && r0 != False {
		low = m.image(direction, s0, r0, changed)
	}
	if s1 != False && r1 != False {
		high = m.image(direction, s1, r1, changed)
	}
	result := set
	if low != s0 || high != s1 {
		result = m.branch(v, low, high)
	}
	if cached {
		m.remember(op, set, r, result)
	}
	return result
}

// imageOfChanged is image where the first bit is one that may change.
func (m *Manager) imageOfChanged(direction operation, set, r Node, changed list) Node {
	v, rest := m.cells[changed].first, m.cells[changed].rest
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
	if s0 == False {
		r00, r01 = False, False
	}
	if s1 == False {
		r10, r11 = False, False
	}
	op := direction | operation(changed)
	cached := set&chainMask == 0 || Const(r00 != False)+Const(r01 != False)+Const(r10 != False)+Const(r11 != False) > 1
	if cached {
		if result, ok := m.recall(op, set, r); ok {
			return result
		}
	}
	m.step()
	low, high := False, False
	if r00 != False {
		low = m.image(direction, s0, r00, rest)
	}
	if r01 != False {
		high = m.image(direction, s0, r01, rest)
	}
	if r10 != False {
		low = m.or(low, m.image(direction, s1, r10, rest))
	}
	if r11 != False {
		high = m.or(high, m.image(direction, s1, r11, rest))
	}
	result := set
	if low != s0 || high != s1 {
		result = m.branch(v, low, high)
	}
	if cached {
		m.remember(op, set, r, result)
	}
	return result
}
