package bdd

import (
	"cmp"
	"maps"
	"slices"
)

// The methods in this file make no nodes, and work on a Manager that has stopped too.

// Eval returns the value of f where each variable has the given value.
func (m *Manager) Eval(f Node, value func(Var) bool) bool {
	defer m.catch()
	m.checkHeld(f)
	for f > True {
		v := m.level(f)
		low, high := m.cofactors(f, v)
		f = low
		if value(v) {
			f = high
		}
	}
	return f == True
}

// Top returns the first variable that f depends on, or false for a constant.
func (m *Manager) Top(f Node) (Var, bool) {
	defer m.catch()
	m.checkHeld(f)
	if f <= True {
		return 0, false
	}
	return m.level(f), true
}

// Support returns the variables that any of the functions depends on, in order.
func (m *Manager) Support(functions ...Node) []Var {
	defer m.catch()
	m.checkHeld(functions...)
	vars := map[Var]bool{}
	m.visit(functions, func(v Var) { vars[v] = true })
	return slices.Sorted(maps.Keys(vars))
}

// Size returns the number of nodes that the functions have together, without the constant.
func (m *Manager) Size(functions ...Node) int {
	defer m.catch()
	m.checkHeld(functions...)
	return m.size(functions...)
}

func (m *Manager) size(functions ...Node) int {
	size := 0
	m.visit(functions, func(Var) { size++ })
	return size
}

// visit calls each with the variable of every node below the roots.
func (m *Manager) visit(roots []Node, each func(Var)) {
	visited := int64(0)
	for _, f := range roots {
		m.flipMarks(f, false, func(v Var) { visited++; each(v) })
	}
	for _, f := range roots {
		m.flipMarks(f, true, func(Var) {})
	}
	m.spend(visited / 4)
}

// flipMarks flips the marks of the nodes below f that have the given mark. Between operations no node is marked.
func (m *Manager) flipMarks(f Node, marked bool, each func(Var)) {
	for f > True && has(m.marks, f) == marked {
		m.marks[f>>7] ^= 1 << (f >> 1 & 63)
		n := m.nodes[f>>1]
		each(n.level)
		m.flipMarks(n.low, marked, each)
		f = n.high
	}
}

// Least returns the values of vars in the least assignment that makes f true, or false if there is none. The first of
// vars is the most significant, and false is less than true. Other variables may have any value.
func (m *Manager) Least(f Node, vars []Var) ([]bool, bool) {
	defer m.catch()
	m.checkHeld(f)
	if f == False {
		return nil, false
	}
	s := pathSearch{m: m, fixed: map[Var]bool{}, path: map[Var]bool{}, failed: map[Node]bool{}}
	s.find(f)
	values := make([]bool, len(vars))
	for i, v := range vars {
		// The last path found agrees with all that is fixed. Only where it has true can there be a lesser one.
		s.fixed[v] = false
		if s.path[v] {
			clear(s.failed)
			values[i] = !s.find(f)
			s.fixed[v] = values[i]
		}
	}
	return values, true
}

// Each calls visit with the values of vars in each assignment that makes f true, until it returns false.
// f must depend on no other variables. The values are borrowed.
func (m *Manager) Each(f Node, vars []Var, visit func(values []bool) bool) {
	defer m.catch()
	m.checkHeld(f)
	byLevel := make([]int, len(vars))
	for i := range byLevel {
		byLevel[i] = i
	}
	slices.SortFunc(byLevel, func(a, b int) int { return cmp.Compare(vars[a], vars[b]) })
	values := make([]bool, len(vars))
	var descend func(f Node, rest []int) (more bool)
	descend = func(f Node, rest []int) bool {
		if f == False {
			return true
		}
		if len(rest) == 0 {
			return visit(values)
		}
		low, high := m.cofactors(f, vars[rest[0]])
		values[rest[0]] = false
		if !descend(low, rest[1:]) {
			return false
		}
		values[rest[0]] = true
		return descend(high, rest[1:])
	}
	descend(f, byLevel)
}

// A pathSearch looks for a path to True on which the fixed variables have their values.
type pathSearch struct {
	m           *Manager
	fixed, path map[Var]bool
	failed      map[Node]bool
}

// find replaces the path if there is one from f.
func (s *pathSearch) find(f Node) bool {
	if f == True {
		clear(s.path)
		return true
	}
	if f == False || s.failed[f] {
		return false
	}
	s.m.step()
	v := s.m.level(f)
	low, high := s.m.cofactors(f, v)
	value, fixed := s.fixed[v]
	if !value && s.find(low) {
		return true
	}
	if (value || !fixed) && s.find(high) {
		s.path[v] = true
		return true
	}
	s.failed[f] = true
	return false
}
