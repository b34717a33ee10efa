package bdd

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"
)

// SumOfCounts adds up Count(And(set, c), vars) over the conditions. It makes no nodes, and goes down set only once.
// The functions must depend on no other variable than vars.
func (m *Manager) SumOfCounts(set Node, conditions []Node, vars []Var) (sum *big.Int) {
	sum = new(big.Int)
	defer m.catch()
	if !m.begin(set) {
		return sum
	}
	m.checkHeld(conditions...)
	vars = sorted(vars)
	outside := false
	m.visit(append([]Node{set}, conditions...), func(v Var) {
		_, found := slices.BinarySearch(vars, v)
		outside = outside || !found
	})
	if outside {
		stop(ErrVariable)
	}
	s := &summer{m: m, conditions: slices.Clone(conditions), vars: len(vars)}
	slices.SortStableFunc(s.conditions, func(a, b Node) int { return cmp.Compare(m.level(a), m.level(b)) })
	s.words = (len(vars)+bits.Len(uint(len(conditions)))+1)/64 + 1
	defer free(m.memory, &s.memo)
	s.growMemo()
	s.pushSum(set, 0)
	word := new(big.Int)
	for _, w := range slices.Backward(s.stack) {
		sum.Lsh(sum, 64).Or(sum, word.SetUint64(w))
	}
	return sum
}

// A summer works on a stack of numbers of one length. Each counts assignments to all the variables, so the count of a
// node is the mean of those of its cofactors.
type summer struct {
	m          *Manager
	conditions []Node // from the root down
	vars       int
	words      int // of a number, the lowest first
	stack      []uint64
	// memo is a cache, with a key and a number in each slot.
	memo          []uint64
	slots, stores int
}

// pushSum pushes the sum over the conditions from first on.
func (s *summer) pushSum(set Node, first int) {
	m := s.m
	if set == False || first == len(s.conditions) {
		s.push()
		return
	}
	key := uint64(set)<<32 | 1<<31 | uint64(first)
	if s.recall(key) {
		return
	}
	if v := m.level(set); v < m.level(s.conditions[first]) {
		low, high := m.cofactors(set, v)
		s.pushSum(low, first)
		s.pushSum(high, first)
		s.add(1)
	} else {
		s.pushSum(set, first+1)
		s.pushCount(set, s.conditions[first])
		s.add(0)
	}
	s.remember(key)
}

// pushCount pushes the count of the intersection of f and g.
func (s *summer) pushCount(f, g Node) {
	m := s.m
	key := uint64(f)<<32 | uint64(g)
	switch {
	case f == False || g == False:
		s.push()
	case f == True && g == True:
		s.push()[s.vars/64] = 1 << (s.vars % 64)
	case !s.recall(key):
		v := min(m.level(f), m.level(g))
		f0, f1 := m.cofactors(f, v)
		g0, g1 := m.cofactors(g, v)
		s.pushCount(f0, g0)
		s.pushCount(f1, g1)
		s.add(1)
		s.remember(key)
	}
}

// push pushes 0, and returns its words.
func (s *summer) push() []uint64 {
	s.stack = append(s.stack, make([]uint64, s.words)...)
	return s.top()
}

func (s *summer) top() []uint64 { return s.stack[len(s.stack)-s.words:] }

// add replaces the top two numbers by their sum, shifted right by 0 or 1.
func (s *summer) add(shift uint) {
	b := s.top()
	s.stack = s.stack[:len(s.stack)-s.words]
	a, carry := s.top(), uint64(0)
	for i := range a {
		a[i], carry = bits.Add64(a[i], b[i], carry)
	}
	if shift == 1 {
		for i := len(a) - 1; i >= 0; i-- {
			a[i], carry = a[i]>>1|carry<<63, a[i]&1
		}
	}
}

func (s *summer) slot(key uint64) []uint64 {
	at := int(hash(uint32(key>>32), uint32(key), 0) & uint64(s.slots-1))
	return s.memo[at*(s.words+1):][:s.words+1]
}

// recall pushes the number of a key, if the memo has it.
func (s *summer) recall(key uint64) bool {
	slot := s.slot(key)
	if slot[0] == key {
		s.stack = append(s.stack, slot[1:]...)
	}
	return slot[0] == key
}

func (s *summer) remember(key uint64) {
	s.m.step()
	s.stores++
	if s.stores > 4*s.slots && s.slots < max(s.m.used, roomyCache/s.words) {
		s.growMemo()
	}
	slot := s.slot(key)
	slot[0] = key
	copy(slot[1:], s.top())
}

// growMemo doubles the memo as adaptCache does the cache.
func (s *summer) growMemo() {
	old, slots := len(s.memo), max(2*s.slots, 1<<10)
	s.memo = grow(s.m.memory, s.memo, slots*(s.words+1))
	s.slots = slots
	copy(s.memo[old:], s.memo[:old])
}
