package system

import (
	"sort"

	"github.com/mc/mc/model/bdd"
)

// WithAnyDigits returns the states that differ from those of a set only in the values of some digits.
func (s *Symbolic) WithAnyDigits(set bdd.Node, digits []Digit) bdd.Node {
	m, valid := s.Manager, bdd.True
	scope := m.Scope()
	var free []bdd.Var
	for _, digit := range digits {
		vars := s.Vars[digit.Offset:][:digit.Width]
		free = append(free, vars...)
		if digit.Codes != nil || digit.Count == 0 {
			valid = m.And(valid, oneOf(m, vars, digit.Codes))
		} else {
			valid = m.And(valid, atMost(m, vars, digit.Count-1))
		}
		scope.Release(valid)
	}
	set = m.And(m.Exists(set, free), valid)
	scope.Close(set)
	return set
}

// atMost returns the set in which a field, whose bits are given from the lowest, has no more than some value.
func atMost(m *bdd.Manager, bits []bdd.Var, most uint64) bdd.Node {
	set := bdd.True
	for i, v := range bits {
		if most>>i&1 != 0 {
			set = m.Ite(m.Var(v), set, bdd.True)
		} else {
			set = m.Diff(set, m.Var(v))
		}
	}
	return set
}

// oneOf returns the set in which a field has one of some codes. They ascend, and agree in any higher bits.
func oneOf(m *bdd.Manager, bits []bdd.Var, codes []uint64) bdd.Node {
	if len(codes) == 0 || len(bits) == 0 {
		return bdd.Const(len(codes) > 0)
	}
	top := len(bits) - 1
	split := sort.Search(len(codes), func(i int) bool { return codes[i]>>top&1 != 0 })
	return m.Ite(m.Var(bits[top]), oneOf(m, bits[:top], codes[split:]), oneOf(m, bits[:top], codes[:split]))
}
