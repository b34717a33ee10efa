package model

import (
	"fmt"
	"iter"
	"math/bits"

	"github.com/mc/mc/model/internal/usercode"
)

// Room is the array that holds a Queue's items.
type Room[T comparable] interface {
	[1]T | [2]T | [3]T | [4]T | [5]T | [6]T | [7]T | [8]T | [9]T | [10]T | [11]T | [12]T |
		[13]T | [14]T | [15]T | [16]T | [24]T | [32]T | [64]T | [128]T
}

// A Queue is a sequence that may be part of a state: Queue[Vote, [4]Vote] holds
// up to four votes. Queues with the same items are ==. The zero Queue is empty.
type Queue[T comparable, R Room[T]] struct {
	length uint8
	items  R // zero from length on
}

// Len returns the number of items.
func (q *Queue[T, R]) Len() int { return int(q.length) }

// Push adds an item at the back. If there is no room it panics, and the check
// is inconclusive: an item is never lost, nor its sender held back.
func (q *Queue[T, R]) Push(item T) {
	if int(q.length) == len(q.items) {
		panic(usercode.Limit(fmt.Sprintf("a Queue with room for %d is full; give it a longer array", len(q.items))))
	}
	q.items[q.length] = item
	q.length++
}

// At returns item i, counting from 0 at the front. It panics if there is none.
func (q *Queue[T, R]) At(i int) T {
	if i < 0 || i >= int(q.length) {
		panic(fmt.Sprintf("a Queue of length %d has no item %d", q.length, i))
	}
	return q.items[i]
}

// Remove takes out item i and returns it. It panics if there is none.
func (q *Queue[T, R]) Remove(i int) T {
	item := q.At(i)
	q.length--
	for ; i < int(q.length); i++ {
		q.items[i] = q.items[i+1]
	}
	var zero T
	q.items[i] = zero
	return item
}

// Pop takes out the front item and returns it. It panics if there is none.
func (q *Queue[T, R]) Pop() T { return q.Remove(0) }

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// A BitSet of numbers from 0 to 63 may be part of a state. Sets with the same
// members are ==. The zero BitSet is empty.
type BitSet[T Integer] struct {
	_       [0]T // tells reflection how to show members
	members uint64
}

// Add makes x a member. If x cannot be one it panics, and the check is
// inconclusive.
func (s *BitSet[T]) Add(x T) {
	if uint64(x) > 63 {
		panic(usercode.Limit(fmt.Sprintf("a BitSet holds 0 to 63, not %d", x)))
	}
	s.members |= 1 << uint64(x)
}

// Remove takes x out, if it is a member.
func (s *BitSet[T]) Remove(x T) { s.members &^= 1 << uint64(x) }

// Has reports whether x is a member.
func (s *BitSet[T]) Has(x T) bool { return s.members>>uint64(x)&1 != 0 }

// Len returns the number of members.
func (s *BitSet[T]) Len() int { return bits.OnesCount64(s.members) }

// All yields the present members in ascending order.
func (s *BitSet[T]) All() iter.Seq[T] {
	members := s.members
	return func(yield func(T) bool) {
		for rest := members; rest != 0; rest &= rest - 1 {
			more := yield(T(bits.TrailingZeros64(rest)))
			if !more {
				return
			}
		}
	}
}
