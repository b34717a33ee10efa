package markov

import (
	"context"
	"errors"
	"math/big"

	"github.com/mc/mc/explorer/memory"
)

// ErrTooCostly says that a solution in fractions takes too much work or memory.
var ErrTooCostly = errors.New("the solution in fractions takes too much work or memory")

const (
	// maxEffort is some seconds of work. A unit is an operation on one word.
	maxEffort = 1 << 25
	// What the heap holds for a fraction and its place in a map, and for each of its words.
	fractionBytes, wordBytes = 160, 16
	// leastBytes are allowed under any limit.
	leastBytes = 4 << 20
)

// Arithmetic computes with fractions, and keeps count of the work and the memory that they take.
// The work is the same on every machine.
type Arithmetic struct {
	ctx    context.Context
	budget *memory.Budget
	effort int
	bytes  int64
}

// NewArithmetic returns one that may use as much of the heap as the budget has left.
func NewArithmetic(ctx context.Context, budget *memory.Budget) *Arithmetic {
	return &Arithmetic{ctx: ctx, budget: budget}
}

// PlusProduct returns sum plus a times b. A nil sum is zero.
func (m *Arithmetic) PlusProduct(sum, a, b *big.Rat) *big.Rat {
	product := new(big.Rat).Mul(a, b)
	if sum != nil {
		product.Add(product, sum)
	}
	// Cancelling a long fraction takes time with the square of its length.
	length := words(product)
	m.effort += length + length*length/32
	return product
}

// Keep notes that a fraction is stored, perhaps in place of another, and returns it.
func (m *Arithmetic) Keep(value, replaced *big.Rat) *big.Rat {
	m.bytes += bytesOf(value) - bytesOf(replaced)
	return value
}

// Err returns the context's error, or ErrTooCostly once the work or the memory is used up.
func (m *Arithmetic) Err() error {
	if m.effort > maxEffort || m.bytes > max(m.budget.Left(), leastBytes) {
		return ErrTooCostly
	}
	return m.ctx.Err()
}

func words(r *big.Rat) int { return len(r.Num().Bits()) + len(r.Denom().Bits()) }

func bytesOf(r *big.Rat) int64 {
	if r == nil {
		return 0
	}
	return fractionBytes + wordBytes*int64(words(r))
}

// Fraction returns a finite number as a fraction.
func Fraction(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

// Simplest returns the fraction of least denominator within finite bounds.
func (b Bounds) Simplest() *big.Rat { return simplest(Fraction(b.Low), Fraction(b.High)) }

func simplest(low, high *big.Rat) *big.Rat {
	whole := new(big.Rat).SetInt(new(big.Int).Quo(low.Num(), low.Denom()))
	if low.IsInt() {
		return whole
	}
	if next := new(big.Rat).Add(whole, big.NewRat(1, 1)); next.Cmp(high) <= 0 {
		return next
	}
	rest := func(r *big.Rat) *big.Rat { return new(big.Rat).Inv(new(big.Rat).Sub(r, whole)) }
	return whole.Add(whole, new(big.Rat).Inv(simplest(rest(high), rest(low))))
}
