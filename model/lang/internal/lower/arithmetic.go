package lower

import (
	"math"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// arithmetic applies an operator of the spec, which never wraps.
func (l *lowering) arithmetic(op typed.Op, x, y *core.Expr) *core.Expr {
	switch op {
	case typed.Add:
		return l.add(x, y)
	case typed.Subtract:
		return l.subtract(x, y)
	case typed.Multiply:
		return l.multiply(x, y)
	case typed.Divide, typed.Modulo:
		return l.divide(op, x, y)
	case typed.Pow:
		return l.power(x, y)
	}
	return l.BitAnd(x, y)
}

func (l *lowering) negative(x *core.Expr) *core.Expr { return l.Lt(x, core.False) }

func (l *lowering) add(x, y *core.Expr) *core.Expr {
	sum := l.Add(x, y)
	if _, _, exact := core.SumBounds(x, y); !exact {
		l.overflow(l.Ne(l.Lt(sum, x), l.negative(y)))
	}
	return sum
}

func (l *lowering) subtract(x, y *core.Expr) *core.Expr {
	difference := l.Sub(x, y)
	if _, _, exact := core.DifferenceBounds(x, y); !exact {
		l.overflow(l.Ne(l.Lt(x, difference), l.negative(y)))
	}
	return difference
}

// magnitude is the absolute value, unsigned.
func (l *lowering) magnitude(x *core.Expr) *core.Expr {
	size := l.Select(l.negative(x), l.Sub(core.False, x), x)
	if x.Lo == math.MinInt64 {
		return size
	}
	return l.Assume(size, 0, max(x.Hi, -x.Lo))
}

func (l *lowering) multiply(x, y *core.Expr) *core.Expr {
	if _, _, exact := core.ProductBounds(x, y); !exact {
		a, b := l.magnitude(x), l.magnitude(y)
		product := l.Mul(a, b)
		most := l.Plus(l.Ne(l.negative(x), l.negative(y)), math.MaxInt64)
		l.overflow(l.Or(l.And(a, l.Ne(l.Quo(product, a), b)), l.Below(most, product)))
	}
	return l.Mul(x, y)
}

// divide rounds down, so that the remainder has the sign of the divisor.
func (l *lowering) divide(op typed.Op, x, y *core.Expr) *core.Expr {
	l.fail(l.Not(y), "division by zero")
	if op == typed.Modulo && y.Known() && y.K > 0 && x.Lo < 0 && x.Lo >= -y.K && x.Hi <= math.MaxInt64-y.K {
		x = l.Plus(x, y.K)
	}
	if x.Lo >= 0 && y.Lo >= 0 {
		if op == typed.Modulo {
			return l.Rem(x, y)
		}
		return l.Quo(x, y)
	}
	a, b := l.magnitude(x), l.magnitude(y)
	whole, opposite := l.Quo(a, b), l.Ne(l.negative(x), l.negative(y))
	quotient := l.Select(opposite, l.Sub(core.False, l.Add(whole, l.Ne(l.Mul(whole, b), a))), whole)
	if op == typed.Modulo {
		return l.Assume(l.Sub(x, l.Mul(quotient, y)), min(y.Lo, -1)+1, max(y.Hi, 1)-1)
	}
	l.overflow(l.And(l.Not(opposite), l.negative(whole)))
	return quotient
}

func (l *lowering) power(base, exponent *core.Expr) *core.Expr {
	l.fail(l.negative(exponent), "pow needs an exponent of at least 0, but got %d", exponent)
	// Past 64, any base but 0, 1 and -1 has overflowed, and for those only parity matters.
	exponent = l.Select(l.Lt(exponent, l.Int(64)), exponent, l.Plus(l.Extract(exponent, 0, 1), 64))
	result := core.True
	for i := range min(exponent.Hi, 65) {
		result = l.multiply(result, l.Select(l.Lt(l.Const(i), exponent), base, core.True))
	}
	return result
}
