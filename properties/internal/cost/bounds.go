package cost

import (
	"math"
	"math/bits"

	"github.com/mc/mc/properties/internal/markov"
)

// bounds enclose a number that is not negative. Their arithmetic rounds outwards.
type bounds struct{ low, high float64 }

const (
	// ulp is twice the relative error of one rounded operation.
	ulp = 0x1p-52
	// block is the longest sum that is added term by term. Longer ones are halved,
	// so that the error grows with the logarithm of their length.
	block = 8
)

var infinite = bounds{math.Inf(1), math.Inf(1)}

func (b bounds) plus(price float64) bounds {
	low, high := b.low+price, b.high+price
	// Taking the greater term from a rounded sum is exact, so these spot any rounding.
	if low-price != b.low || low-b.low != price {
		low *= 1 - ulp
	}
	if high-price != b.high || high-b.high != price {
		high *= 1 + 2*ulp
	}
	return bounds{low, high}
}

func (b bounds) overlaps(other bounds) bool { return b.low <= other.high && other.low <= b.high }

// An aim is what the scheduler wants.
type aim bool

const most, least aim = false, true

func (a aim) better(b, other bounds) bounds {
	if a == least {
		return bounds{min(b.low, other.low), min(b.high, other.high)}
	}
	return bounds{max(b.low, other.low), max(b.high, other.high)}
}

// worst is worth no more to the scheduler than anything else.
func (a aim) worst() bounds {
	if a == least {
		return infinite
	}
	return bounds{}
}

// value returns what a branch is worth, given what each edge is worth.
func (b *branch) value(a aim, edges []bounds) bounds {
	if b.fork == nil {
		return edges[b.edge]
	}
	return b.fork.value(a, edges)
}

func (f *fork) value(a aim, edges []bounds) bounds {
	if f.random {
		return average(len(f.branches), func(i int) (float64, bounds) {
			return f.branches[i].chance.rounded, f.branches[i].value(a, edges)
		})
	}
	value := a.worst()
	for i := range f.branches {
		value = a.better(value, f.branches[i].value(a, edges))
	}
	return value
}

// average adds up n terms, each times its chance. The result lies among the terms, so that
// it is exact if they are all 0 or all 1.
func average(n int, term func(i int) (chance float64, value bounds)) bounds {
	sum, span := weightedSum(0, n, term)
	// A chance is rounded once, and so is its product. Then come the additions.
	slack := ulp * float64(2+min(n, block)+bits.Len(uint(n/block)))
	low, high := float64(sum.low*(1-slack))-markov.Tiny, float64(sum.high*(1+slack))+markov.Tiny
	return bounds{max(span.low, low), min(span.high, high)}
}

// weightedSum returns the rounded sum of some terms, and bounds that enclose each of them.
func weightedSum(first, end int, term func(int) (float64, bounds)) (sum, span bounds) {
	if end-first > block {
		middle := first + (end-first)/2
		left, leftSpan := weightedSum(first, middle, term)
		right, rightSpan := weightedSum(middle, end, term)
		span = bounds{min(leftSpan.low, rightSpan.low), max(leftSpan.high, rightSpan.high)}
		return bounds{left.low + right.low, left.high + right.high}, span
	}
	span.low = math.Inf(1)
	for i := first; i < end; i++ {
		chance, value := term(i)
		sum.low += float64(chance * value.low)
		sum.high += float64(chance * value.high)
		span = bounds{min(span.low, value.low), max(span.high, value.high)}
	}
	return sum, span
}
