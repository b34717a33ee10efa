package fair

import (
	"iter"
	"math/bits"
)

// A Set is a set of states, one bit each.
type Set []uint64

// NewSet returns an empty set with room for n states.
func NewSet(n int) Set { return make(Set, (n+63)/64) }

// FullSet returns the set of all n states.
func FullSet(n int) Set {
	set := NewSet(n)
	set.Invert(n)
	return set
}

// Has reports whether the state is in the set.
func (s Set) Has(state uint32) bool { return s[state>>6]>>(state&63)&1 != 0 }

// Add puts a state in the set.
func (s Set) Add(state uint32) { s[state>>6] |= 1 << (state & 63) }

// Remove takes a state out of the set.
func (s Set) Remove(state uint32) { s[state>>6] &^= 1 << (state & 63) }

// Union adds the states of other.
func (s Set) Union(other Set) {
	for i, word := range other {
		s[i] |= word
	}
}

// Intersect keeps only the states of other.
func (s Set) Intersect(other Set) {
	for i, word := range other {
		s[i] &= word
	}
}

// Invert replaces the set by its complement among n states.
func (s Set) Invert(n int) {
	for i := range s {
		s[i] = ^s[i]
	}
	if n%64 != 0 {
		s[len(s)-1] &= 1<<(n%64) - 1
	}
}

// Len counts the states in the set.
func (s Set) Len() int {
	count := 0
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// All yields the states in ascending order. It sees the changes that the loop
// makes to states above the current one.
func (s Set) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i := range s {
			for word := s[i]; word != 0; {
				bit := bits.TrailingZeros64(word)
				if !yield(uint32(i<<6 + bit)) {
					return
				}
				word = s[i] & (^uint64(1) << bit)
			}
		}
	}
}

// Contains reports whether every state of other is in the set.
func (s Set) Contains(other Set) bool {
	for i, word := range other {
		if word&^s[i] != 0 {
			return false
		}
	}
	return true
}
