// Package bitset is the checker's set of small numbers, such as state ids or bit
// offsets. For a set in the state of a Go model, use model.BitSet.
package bitset

import (
	"iter"
	"math/bits"
	"slices"
)

// A Set has one bit for each number below its size. It does not grow by itself, and
// two sets in one operation must have the same size.
type Set []uint64

// New returns an empty set with room for the numbers below n.
func New(n int) Set { return make(Set, (n+63)/64) }

// Full returns the set of all numbers below n.
func Full(n int) Set {
	set := New(n)
	set.Invert(n)
	return set
}

// Reset empties the set and gives it room for the numbers below n. It reuses its memory.
func (s *Set) Reset(n int) {
	words := (n + 63) / 64
	*s = slices.Grow((*s)[:0], words)[:words]
	clear(*s)
}

// Has reports whether n is in the set.
func (s Set) Has(n uint32) bool { return s[n>>6]>>(n&63)&1 != 0 }

// Add puts n in the set.
func (s Set) Add(n uint32) { s[n>>6] |= 1 << (n & 63) }

// Remove takes n out of the set.
func (s Set) Remove(n uint32) { s[n>>6] &^= 1 << (n & 63) }

// Union adds the members of other.
func (s Set) Union(other Set) {
	for i, word := range other {
		s[i] |= word
	}
}

// Intersect keeps only the members of other.
func (s Set) Intersect(other Set) {
	for i, word := range other {
		s[i] &= word
	}
}

// Subtract removes the members of another set of the same size.
func (s Set) Subtract(other Set) {
	for i := range s {
		s[i] &^= other[i]
	}
}

// Invert replaces the set by its complement among the numbers below n.
func (s Set) Invert(n int) {
	for i := range s {
		s[i] = ^s[i]
	}
	if n%64 != 0 {
		s[len(s)-1] &= 1<<(n%64) - 1
	}
}

// Len counts the members in the set.
func (s Set) Len() int {
	count := 0
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// All yields the members in ascending order. It sees the changes that the loop
// makes to numbers above the current one.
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

// Contains reports whether every member of other is in the set.
func (s Set) Contains(other Set) bool {
	for i, word := range other {
		if word&^s[i] != 0 {
			return false
		}
	}
	return true
}

// Overlaps reports whether the sets have a member in common.
func (s Set) Overlaps(other Set) bool {
	for i, word := range other {
		if word&s[i] != 0 {
			return true
		}
	}
	return false
}
