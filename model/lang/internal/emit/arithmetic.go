package emit

import (
	"math"

	"github.com/mc/mc/model/lang/internal/core"
)

// Arithmetic is the spec's own, which never wraps: a result of over 64 bits ends the run.
type Arithmetic struct{ e *Emitter }

// Exact returns the arithmetic that checks its results. That of core.Builder wraps.
func (e *Emitter) Exact() Arithmetic { return Arithmetic{e} }

// Add returns x + y.
func (a Arithmetic) Add(x, y *core.Expr) *core.Expr {
	e := a.e
	sum := e.Add(x, y)
	if _, _, exact := core.SumBounds(x, y); !exact {
		e.Overflow(e.Ne(e.Lt(sum, x), e.Negative(y)))
	}
	return sum
}

// Subtract returns x - y.
func (a Arithmetic) Subtract(x, y *core.Expr) *core.Expr {
	e := a.e
	difference := e.Sub(x, y)
	if _, _, exact := core.DifferenceBounds(x, y); !exact {
		e.Overflow(e.Ne(e.Lt(x, difference), e.Negative(y)))
	}
	return difference
}

// Abs returns the absolute value.
func (a Arithmetic) Abs(x *core.Expr) *core.Expr {
	size := a.magnitude(x)
	a.e.Overflow(a.e.Negative(size))
	return size
}

// magnitude is the absolute value, unsigned.
func (a Arithmetic) magnitude(x *core.Expr) *core.Expr {
	e := a.e
	size := e.Select(e.Negative(x), e.Sub(core.False, x), x)
	if x.Lo == math.MinInt64 {
		return size
	}
	return e.Assume(size, 0, max(x.Hi, -x.Lo))
}

// Multiply returns x * y.
func (a Arithmetic) Multiply(x, y *core.Expr) *core.Expr {
	e := a.e
	if _, _, exact := core.ProductBounds(x, y); !exact {
		m, n := a.magnitude(x), a.magnitude(y)
		product := e.Mul(m, n)
		wrapped := e.And(m, e.Ne(e.Quo(product, m), n))
		// A negative product may be greater in magnitude, by one.
		most := e.Plus(e.Ne(e.Negative(x), e.Negative(y)), math.MaxInt64)
		e.Overflow(e.Or(wrapped, e.Below(most, product)))
	}
	return e.Mul(x, y)
}

// Divide returns x / y, rounded down.
func (a Arithmetic) Divide(x, y *core.Expr) *core.Expr {
	e := a.e
	e.Fail(e.Not(y), "division by zero")
	if x.Lo >= 0 && y.Lo >= 0 {
		return e.Quo(x, y)
	}
	quotient, whole, opposite := a.floorQuotient(x, y)
	e.Overflow(e.And(e.Not(opposite), e.Negative(whole)))
	return quotient
}

// Modulo returns the remainder of Divide, which has the sign of the divisor.
func (a Arithmetic) Modulo(x, y *core.Expr) *core.Expr {
	e := a.e
	e.Fail(e.Not(y), "division by zero")
	if y.Known() && y.K > 0 && x.Lo < 0 && x.Lo >= -y.K && x.Hi <= math.MaxInt64-y.K {
		x = e.Plus(x, y.K) // as in (i - 1) % N, which then needs no signs
	}
	if x.Lo >= 0 && y.Lo >= 0 {
		return e.Rem(x, y)
	}
	quotient, _, _ := a.floorQuotient(x, y)
	return e.Assume(e.Sub(x, e.Mul(quotient, y)), min(y.Lo, -1)+1, max(y.Hi, 1)-1)
}

// floorQuotient returns x / y rounded down, the quotient of their magnitudes, and whether
// their signs differ.
func (a Arithmetic) floorQuotient(x, y *core.Expr) (quotient, whole, opposite *core.Expr) {
	e := a.e
	m, n := a.magnitude(x), a.magnitude(y)
	whole = e.Quo(m, n)
	opposite = e.Ne(e.Negative(x), e.Negative(y))
	roundedUp := e.Add(whole, e.Ne(e.Mul(whole, n), m))
	return e.Select(opposite, e.Sub(core.False, roundedUp), whole), whole, opposite
}

// Power returns base to the power of exponent.
func (a Arithmetic) Power(base, exponent *core.Expr) *core.Expr {
	e := a.e
	e.Fail(e.Negative(exponent), "pow needs an exponent of at least 0, but got %d", exponent)
	// Past 64, any base but 0, 1 and -1 has overflowed, and for those only parity matters.
	exponent = e.Select(e.Lt(exponent, e.Int(64)), exponent, e.Plus(e.Extract(exponent, 0, 1), 64))
	result := core.True
	for i := range min(exponent.Hi, 65) {
		result = a.Multiply(result, e.Select(e.Lt(e.Const(i), exponent), base, core.True))
	}
	return result
}
