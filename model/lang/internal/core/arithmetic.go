package core

import (
	"math"
	"math/bits"
)

// SumBounds, DifferenceBounds and ProductBounds bound the result of an operator.
// If it may wrap, exact is false and the bounds are those of a word.
func SumBounds(x, y *Expr) (lo, hi int64, exact bool) {
	lo, hi = x.Lo+y.Lo, x.Hi+y.Hi
	return unlessWrapped(lo, hi, (lo < x.Lo) != (y.Lo < 0) || (hi < x.Hi) != (y.Hi < 0))
}

// DifferenceBounds is described with SumBounds.
func DifferenceBounds(x, y *Expr) (lo, hi int64, exact bool) {
	lo, hi = x.Lo-y.Hi, x.Hi-y.Lo
	return unlessWrapped(lo, hi, (lo > x.Lo) != (y.Hi < 0) || (hi > x.Hi) != (y.Lo < 0))
}

// ProductBounds is described with SumBounds.
func ProductBounds(x, y *Expr) (lo, hi int64, exact bool) {
	lo, hi = math.MaxInt64, math.MinInt64
	wrapped := false
	for _, p := range [...]int64{x.Lo, x.Hi} {
		for _, q := range [...]int64{y.Lo, y.Hi} {
			product := p * q
			wrapped = wrapped || p != 0 && (product/p != q || p == -1 && q == math.MinInt64)
			lo, hi = min(lo, product), max(hi, product)
		}
	}
	return unlessWrapped(lo, hi, wrapped)
}

func unlessWrapped(lo, hi int64, wrapped bool) (int64, int64, bool) {
	if wrapped {
		return math.MinInt64, math.MaxInt64, false
	}
	return lo, hi, true
}

// constantLast orders the operands of a commutative operator.
func constantLast(x, y *Expr) (*Expr, *Expr) {
	if x.Known() {
		return y, x
	}
	return x, y
}

// Add returns x + y.
func (b *Builder) Add(x, y *Expr) *Expr {
	x, y = constantLast(x, y)
	lo, hi, _ := SumBounds(x, y)
	switch {
	case x.Known():
		return b.Const(x.K + y.K)
	case y == False:
		return x
	case y.Known() && x.Op == Add && x.B.Known():
		return b.Assume(b.Plus(x.A, x.B.K+y.K), lo, hi)
	}
	return b.node(Expr{Op: Add, A: x, B: y, Lo: lo, Hi: hi})
}

// Plus returns x + k.
func (b *Builder) Plus(x *Expr, k int64) *Expr { return b.Add(x, b.Const(k)) }

// Sub returns x - y.
func (b *Builder) Sub(x, y *Expr) *Expr {
	switch {
	case y.Known():
		return b.Plus(x, -y.K)
	case x == y:
		return False
	}
	lo, hi, _ := DifferenceBounds(x, y)
	return b.node(Expr{Op: Sub, A: x, B: y, Lo: lo, Hi: hi})
}

// Mul returns x * y.
func (b *Builder) Mul(x, y *Expr) *Expr {
	x, y = constantLast(x, y)
	lo, hi, _ := ProductBounds(x, y)
	switch {
	case x.Known():
		return b.Const(x.K * y.K)
	case y.Known() && y.K > 0 && y.K&(y.K-1) == 0:
		return b.Assume(b.Shl(x, b.Int(bits.TrailingZeros64(uint64(y.K)))), lo, hi)
	}
	return b.node(Expr{Op: Mul, A: x, B: y, Lo: lo, Hi: hi})
}

// Times returns x * k.
func (b *Builder) Times(x *Expr, k int) *Expr { return b.Mul(x, b.Int(k)) }

// Quo returns x / y, unsigned. Dividing by 0 divides by 1.
func (b *Builder) Quo(x, y *Expr) *Expr {
	if y == False {
		y = True
	}
	lo, hi := int64(math.MinInt64), int64(math.MaxInt64)
	if x.Lo >= 0 {
		lo, hi = 0, x.Hi/max(y.Lo, 1)
	}
	switch {
	case x.Known() && y.Known():
		return b.Const(int64(uint64(x.K) / uint64(y.K)))
	case y.Known() && y.K&(y.K-1) == 0:
		return b.Shr(x, b.Int(bits.TrailingZeros64(uint64(y.K))))
	case y.Known() && x.width() < 31 && y.width() < 31:
		// Multiplying by the rounded-up reciprocal is exact at these sizes.
		shift := x.width() + y.width()
		return b.Assume(b.Shr(b.Mul(x, b.Const(1<<shift/y.K+1)), b.Int(shift)), lo, hi)
	case !y.Known():
		// Divide by y | (y == 0). This bypasses the simplifier, which would drop the guard if
		// y's bounds exclude 0. But on a path that discards the quotient, y may still be 0.
		zero := b.node(Expr{Op: Eq, A: y, B: False, Hi: 1, Truth: true})
		y = b.node(unsigned(Expr{Op: Or, A: y, B: zero}, 64))
	}
	return b.node(Expr{Op: Quo, A: x, B: y, Lo: lo, Hi: hi})
}

// Rem returns x % y, unsigned.
func (b *Builder) Rem(x, y *Expr) *Expr {
	var rest *Expr
	switch {
	case y.Lo > 0 && x.Lo >= 0 && x.Hi < y.Lo:
		return x
	case y.Known() && y.K > 0 && y.K&(y.K-1) == 0:
		return b.BitAnd(x, b.Const(y.K-1))
	case y.Known() && y.K > 0 && x.Lo >= 0 && x.Hi/2 < y.K:
		rest = b.Select(b.Lt(x, y), x, b.Sub(x, y))
	default:
		rest = b.Sub(x, b.Mul(b.Quo(x, y), y))
	}
	if y.Lo >= 0 {
		return b.Assume(rest, 0, max(y.Hi-1, 0))
	}
	return rest
}

// BitAnd returns x & y.
func (b *Builder) BitAnd(x, y *Expr) *Expr {
	x, y = constantLast(x, y)
	switch {
	case x.Known():
		return b.Const(x.K & y.K)
	case x == y, y.Known() && Mask(x.width())&^y.K == 0:
		return x
	case y.Known() && Mask(x.width())&y.K == 0:
		return False
	}
	e := unsigned(Expr{Op: And, A: x, B: y}, min(x.width(), y.width()))
	if y.Lo >= 0 {
		e.Hi = min(e.Hi, y.Hi)
	}
	e.Truth = x.Truth || y.Truth
	return b.node(e)
}

// BitOr returns x | y.
func (b *Builder) BitOr(x, y *Expr) *Expr {
	x, y = constantLast(x, y)
	switch {
	case x.Known():
		return b.Const(x.K | y.K)
	case x == y, y == False:
		return x
	}
	e := unsigned(Expr{Op: Or, A: x, B: y}, max(x.width(), y.width()))
	e.Truth = x.Truth && y.Truth
	return b.node(e)
}

// Xor returns x ^ y.
func (b *Builder) Xor(x, y *Expr) *Expr {
	x, y = constantLast(x, y)
	switch {
	case x.Known():
		return b.Const(x.K ^ y.K)
	case y == False:
		return x
	}
	e := unsigned(Expr{Op: Xor, A: x, B: y}, max(x.width(), y.width()))
	e.Truth = x.Truth && y.Truth
	return b.node(e)
}

// AndNot returns x &^ y.
func (b *Builder) AndNot(x, y *Expr) *Expr { return b.BitAnd(x, b.Xor(y, b.Const(-1))) }

// Shl returns x << count.
func (b *Builder) Shl(x, count *Expr) *Expr {
	switch {
	case x == False, count == False:
		return x
	case x.Known() && count.Known():
		return b.Const(x.K << (count.K & 63))
	}
	e := unsigned(Expr{Op: Shl, A: x, B: count}, 64)
	if count.Lo >= 0 && count.Hi < int64(64-x.width()) {
		e.Lo, e.Hi = x.Lo<<count.Lo, x.Hi<<count.Hi
	}
	return b.node(e)
}

// Shr returns x >> count, unsigned.
func (b *Builder) Shr(x, count *Expr) *Expr {
	switch {
	case x == False, count == False:
		return x
	case x.Known() && count.Known():
		return b.Const(int64(uint64(x.K) >> (count.K & 63)))
	}
	least := int64(0)
	if count.Lo >= 0 && count.Hi < 64 {
		least = count.Lo
	}
	e := unsigned(Expr{Op: Shr, A: x, B: count}, 64-int(least))
	if x.Lo >= 0 {
		e.Lo, e.Hi = 0, x.Hi>>least
	}
	e.Truth = false
	return b.node(e)
}

// Extract returns width bits of x, from bit offset, which is below 64.
func (b *Builder) Extract(x *Expr, offset, width int) *Expr {
	if x.Op == Field && (offset > 0 || width < x.Width) {
		return b.Field(int(x.K)+offset, max(min(width, x.Width-offset), 0))
	}
	return b.BitAnd(b.Shr(x, b.Int(offset)), b.Const(Mask(width)))
}

// Count applies Ones, LeadingZeros or TrailingZeros.
func (b *Builder) Count(op Op, x *Expr) *Expr {
	e, count := Expr{Op: op, A: x, Hi: 64}, bits.TrailingZeros64
	switch op {
	case Ones:
		e.Hi = int64(x.width())
		count = bits.OnesCount64
	case LeadingZeros:
		e.Lo = int64(64 - x.width())
		count = bits.LeadingZeros64
	}
	if x.Known() {
		return b.Int(count(uint64(x.K)))
	}
	return b.node(e)
}
