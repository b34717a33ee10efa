package cost

import "math/bits"

// bounds enclose a number that is not negative. Their arithmetic rounds outwards.
type bounds struct{ low, high float64 }

const (
	// ulp is twice the relative error of one rounded operation.
	ulp = 0x1p-52
	// tiny covers what underflow can lose.
	tiny = 1e-280
	// block is the longest sum that is added term by term. Longer ones are halved,
	// so that the error grows with the logarithm of their length.
	block = 8
)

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

func (b bounds) max(other bounds) bounds {
	if other.low > b.low {
		b.low = other.low
	}
	if other.high > b.high {
		b.high = other.high
	}
	return b
}

// value returns what a branch is worth to a scheduler that wants the most, given
// what each edge is worth.
func (b *branch) value(edges []bounds) bounds {
	if b.fork == nil {
		return edges[b.edge]
	}
	return b.fork.value(edges)
}

func (f *fork) value(edges []bounds) (value bounds) {
	if !f.random {
		for i := range f.branches {
			value = value.max(f.branches[i].value(edges))
		}
		return value
	}
	return weightedSum(f.branches, edges).widened(len(f.branches))
}

// widened allows for the rounding in a weighted sum of n terms.
func (b bounds) widened(n int) bounds {
	if b.high == 0 {
		return b
	}
	// A term is divided once, and then passes through this many additions at most.
	slack := ulp * float64(2+min(n, block)+bits.Len(uint(n/block)))
	return bounds{max(0, b.low*(1-slack)-tiny), b.high*(1+slack) + tiny}
}

// weightedSum adds up the values of a random fork's branches, each times its probability.
func weightedSum(branches []branch, edges []bounds) (sum bounds) {
	if len(branches) > block {
		left, right := weightedSum(branches[:len(branches)/2], edges), weightedSum(branches[len(branches)/2:], edges)
		return bounds{left.low + right.low, left.high + right.high}
	}
	for i := range branches {
		term := branches[i].value(edges)
		sum.low += term.low / branches[i].odds
		sum.high += term.high / branches[i].odds
	}
	return sum
}
