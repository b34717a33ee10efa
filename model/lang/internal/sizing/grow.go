package sizing

import (
	"math"
	"math/bits"
)

// A search that outgrows its layout probes again, from the states that did not fit. That probe
// begins with ProbeSizes, goes on with Roomier, and ends with Grown and Relearnt.

// ProbeSizes returns sizes that are roomy, and nowhere less than the table's, after one was outgrown.
// No set is limited to the members that have been learnt.
func (t *Table) ProbeSizes(outgrown int) []int {
	values := t.Values()
	if !IsDictionary(outgrown) {
		values = t.Roomier(outgrown)
	}
	for i, s := range t.sizes {
		if s.kind == magnitude && s.Most() > 0 {
			values[i] = greater(values[i], roomyMagnitude)
		}
	}
	return t.opened(values)
}

// Roomier returns the sizes to probe with after one was outgrown. Each try costs a compilation, so the step is great.
func (t *Table) Roomier(outgrown int) []int {
	values, _ := t.Wider(outgrown, true)
	switch s := t.sizes[outgrown]; {
	case s.kind == magnitude:
		values[outgrown] = greater(values[outgrown], magnitudeOf(min(max(2*s.width(), 24), 63)))
	case s.value < largeCapacity:
		values[outgrown] = max(values[outgrown], min(4*s.value, largeCapacity))
	}
	return values
}

// Grown returns the sizes with which a search goes on. They give more room to the size that it outgrew, and
// to all whose high-water marks do not fit. Those get room to spare, and much of it unless the marks were steady.
func (t *Table) Grown(outgrown int, marks []int64, steady bool) []int {
	values := t.Values()
	if !IsDictionary(outgrown) {
		values, _ = t.Wider(outgrown, false)
	}
	if outgrown == t.Scratch.Index {
		values[outgrown] = max(values[outgrown], t.likelyScratch())
	}
	for i, s := range t.sizes {
		if marks[i] <= s.Most() {
			continue
		}
		if s.kind == magnitude {
			width := bits.Len64(uint64(marks[i]))
			if !steady {
				width = t.counterWidth(width)
			}
			values[i] = greater(values[i], magnitudeOf(width))
			continue
		}
		room := int(min(marks[i], CollectionLimit))
		spare := room / 16
		if !steady {
			spare = room / 2
		}
		values[i] = max(values[i], min(room+spare, CollectionLimit))
	}
	return values
}

// likelyScratch guesses the room for computed collections, once that is outgrown. A probe evaluates no property, so
// it does not see what those compute. It is mostly made from a collection of the state.
func (t *Table) likelyScratch() int {
	largest := 0
	for _, s := range t.sizes {
		if s.kind == capacity {
			largest = max(largest, s.value)
		}
	}
	return min(largest, 8*t.Scratch.value)
}

// greater returns the one of two values of a size that leaves more room.
func greater(a, b int) int {
	if (&Size{value: a}).Most() > (&Size{value: b}).Most() {
		return a
	}
	return b
}

// Past returns the least amount that does not fit a size.
func (t *Table) Past(index int) int64 { return min(t.sizes[index].Most(), math.MaxInt64-1) + 1 }

// IsLarge reports that a size has grown so far that probing further would not pay.
func (t *Table) IsLarge(index int) bool {
	s := t.sizes[index]
	return s.kind != magnitude && s.value >= largeCapacity
}
