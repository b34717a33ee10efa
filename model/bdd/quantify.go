package bdd

import (
	"cmp"
	"slices"
)

// Exists returns the function that is true where some values of vars make f true.
func (m *Manager) Exists(f Node, vars []Var) Node { return m.AndExists(f, True, vars) }

// Forall returns the function that is true where all values of vars make f true.
func (m *Manager) Forall(f Node, vars []Var) Node {
	some := m.Exists(f^1, vars)
	if m.err != nil {
		return False
	}
	return some ^ 1
}

// AndExists is Exists(And(f, g), vars), without building the intersection.
func (m *Manager) AndExists(f, g Node, vars []Var) Node {
	defer m.catch()
	if !m.begin(f, g) {
		return False
	}
	return m.hold(m.andExists(f, g, m.listOf(vars)))
}

func (m *Manager) andExists(f, g Node, vars list) Node {
	if f > g {
		f, g = g, f
	}
	switch {
	case f == False || f == g^1:
		return False
	case g == True:
		return True
	}
	v := min(m.level(f), m.level(g))
	vars = m.from(vars, v)
	if vars == emptyList {
		return m.and(f, g)
	}
	op := opAndExists | operation(vars)
	if result, ok := m.recall(op, f, g); ok {
		return result
	}
	m.step()
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	result := m.andExists(f0, g0, vars)
	if m.cells[vars].first != v {
		result = m.branch(v, result, m.andExists(f1, g1, vars))
	} else if result != True {
		result = m.or(result, m.andExists(f1, g1, vars))
	}
	return m.remember(op, f, g, result)
}

// Cube returns the function that is true where each of vars has its value.
func (m *Manager) Cube(vars []Var, values []bool) Node {
	defer m.catch()
	if !m.begin() {
		return False
	}
	if len(vars) != len(values) {
		stop(ErrVariable)
	}
	literals := make([]Node, len(vars))
	for i, v := range vars {
		checkVar(v)
		literals[i] = m.branch(v, Const(!values[i]), Const(values[i]))
	}
	slices.SortFunc(literals, func(f, g Node) int { return cmp.Compare(m.level(g), m.level(f)) })
	cube := True
	for _, literal := range literals {
		cube = m.and(literal, cube)
	}
	return m.hold(cube)
}

// Restrict returns f with each of vars replaced by its value.
func (m *Manager) Restrict(f Node, vars []Var, values []bool) Node {
	return m.AndExists(f, m.Cube(vars, values), vars)
}

// Rename returns f with each variable v replaced by to(v). It is quickest if that keeps their order.
func (m *Manager) Rename(f Node, to func(Var) Var) Node { return m.Import(m, f, to) }

// Import is Rename for a node of another Manager.
func (m *Manager) Import(from *Manager, f Node, to func(Var) Var) Node {
	defer m.catch()
	if !m.begin() {
		return False
	}
	from.checkHeld(f)
	done := map[Node]Node{False: False}
	var rename func(Node) Node
	rename = func(f Node) Node {
		result, ok := done[f&^1]
		if !ok {
			m.step()
			n := from.nodes[f>>1]
			v := to(n.level)
			checkVar(v)
			result = m.ite(m.branch(v, False, True), rename(n.high), rename(n.low))
			done[f&^1] = result
		}
		return result ^ f&1
	}
	return m.hold(rename(f))
}
