package bdd

// Const returns True or False.
func Const(value bool) Node {
	if value {
		return True
	}
	return False
}

// Var returns the function that is true where v is.
func (m *Manager) Var(v Var) Node {
	defer m.catch()
	if !m.begin() {
		return False
	}
	checkVar(v)
	return m.hold(m.branch(v, False, True))
}

// Not returns the complement of f. It takes no time, and is valid for as long as f is.
func (m *Manager) Not(f Node) Node { return f ^ 1 }

// And returns the intersection of f and g.
func (m *Manager) And(f, g Node) Node {
	defer m.catch()
	if !m.begin(f, g) {
		return False
	}
	return m.hold(m.and(f, g))
}

// Or returns the union of f and g.
func (m *Manager) Or(f, g Node) Node {
	defer m.catch()
	if !m.begin(f, g) {
		return False
	}
	return m.hold(m.or(f, g))
}

// Diff returns f without g.
func (m *Manager) Diff(f, g Node) Node { return m.And(f, g^1) }

// Xor returns the function that is true where f and g differ.
func (m *Manager) Xor(f, g Node) Node {
	defer m.catch()
	if !m.begin(f, g) {
		return False
	}
	return m.hold(m.xor(f, g))
}

// Equiv returns the function that is true where f and g agree.
func (m *Manager) Equiv(f, g Node) Node { return m.Xor(f, g^1) }

// Ite returns the function that is g where f is true, and h elsewhere.
func (m *Manager) Ite(f, g, h Node) Node {
	defer m.catch()
	if !m.begin(f, g, h) {
		return False
	}
	return m.hold(m.ite(f, g, h))
}

// Intersects reports whether And(f, g) is not False, and makes no nodes.
func (m *Manager) Intersects(f, g Node) bool {
	defer m.catch()
	return m.begin(f, g) && m.intersects(f, g)
}

func (m *Manager) or(f, g Node) Node { return m.and(f^1, g^1) ^ 1 }

func (m *Manager) and(f, g Node) Node {
	if f > g {
		f, g = g, f
	}
	switch f {
	case True, g:
		return g
	case False, g ^ 1:
		return False
	}
	if result, ok := m.recall(opAnd, f, g); ok {
		return result
	}
	m.step()
	v := min(m.level(f), m.level(g))
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	low, high := m.and(f0, g0), m.and(f1, g1)
	// An operand that comes back unchanged needs no look in the table.
	switch {
	case low == f0 && high == f1:
		return m.remember(opAnd, f, g, f)
	case low == g0 && high == g1:
		return m.remember(opAnd, f, g, g)
	}
	return m.remember(opAnd, f, g, m.branch(v, low, high))
}

func (m *Manager) xor(f, g Node) Node {
	sign := (f ^ g) & 1
	f, g = min(f, g)&^1, max(f, g)&^1
	switch f {
	case g:
		return sign
	case False:
		return g ^ sign
	}
	if result, ok := m.recall(opXor, f, g); ok {
		return result ^ sign
	}
	m.step()
	v := min(m.level(f), m.level(g))
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	return m.remember(opXor, f, g, m.branch(v, m.xor(f0, g0), m.xor(f1, g1))) ^ sign
}

func (m *Manager) ite(f, g, h Node) Node {
	if f&1 != 0 {
		f, g, h = f^1, h, g
	}
	switch {
	case f == False || g == h:
		return h
	case g == True || g == f:
		return m.or(f, h)
	case g == False || g == f^1:
		return m.and(f^1, h)
	case h == False || h == f:
		return m.and(f, g)
	case h == True || h == f^1:
		return m.or(f^1, g)
	}
	sign := h & 1
	g, h = g^sign, h^sign
	if result, ok := m.recall(operation(h), f, g); ok {
		return result ^ sign
	}
	m.step()
	v := min(m.level(f), m.level(g), m.level(h))
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	h0, h1 := m.cofactors(h, v)
	return m.remember(operation(h), f, g, m.branch(v, m.ite(f0, g0, h0), m.ite(f1, g1, h1))) ^ sign
}

func (m *Manager) intersects(f, g Node) bool {
	if f > g {
		f, g = g, f
	}
	switch f {
	case False, g ^ 1:
		return false
	case True, g:
		return true
	}
	if result, ok := m.recall(opIntersects, f, g); ok {
		return result == True
	}
	m.step()
	v := min(m.level(f), m.level(g))
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	return m.remember(opIntersects, f, g, Const(m.intersects(f0, g0) || m.intersects(f1, g1))) == True
}
