package circuit

// countBits is the number of bits of a shift's count that matter.
const countBits = 6

// Add returns x + y.
func (c *Circuit) Add(x, y Word) Word { return c.sum(x, y, False) }

// Sub returns x - y.
func (c *Circuit) Sub(x, y Word) Word {
	return c.sum(x, signed(len(y), func(i int) Bit { return y[i].Not() }), True)
}

func (c *Circuit) sum(x, y Word, carry Bit) Word {
	return signed(max(len(x), len(y))+1, func(i int) Bit {
		a, b := x.Bit(i), y.Bit(i)
		digit := c.Xor(c.Xor(a, b), carry)
		carry = c.majority(a, b, carry)
		return digit
	})
}

// Mul returns x * y.
func (c *Circuit) Mul(x, y Word) Word {
	zero := Const(0)
	product := zero
	for i, b := range y {
		if b == False {
			continue
		}
		term := c.Select(b, x.shiftedLeft(i), zero)
		if i == len(y)-1 { // the weight of the sign is negative
			return c.Sub(product, term)
		}
		product = c.Add(product, term)
	}
	return product
}

// Quo returns x / y, unsigned. Where y is 0 it may be anything.
func (c *Circuit) Quo(x, y Word) Word {
	quotient, rest := make([]Bit, x.width()), Const(0)
	for i := len(quotient) - 1; i >= 0; i-- {
		// The rest is at most the bits of x that have been brought down, so doubling it loses nothing.
		rest = Bitwise(c.Or, rest.shiftedLeft(1), Truth(x.Bit(i)))
		quotient[i] = c.Below(rest, y).Not()
		rest = c.Select(quotient[i], c.Sub(rest, y), rest)
		rest = Unsigned(min(y.width(), len(quotient)-i), rest.Bit)
	}
	return Unsigned(len(quotient), func(i int) Bit { return quotient[i] })
}

func (w Word) shiftedLeft(by int) Word {
	return signed(len(w)+by, func(i int) Bit {
		if i < by {
			return False
		}
		return w[i-by]
	})
}

func (w Word) shiftedRight(by int) Word {
	return Unsigned(max(w.width()-by, 0), func(i int) Bit { return w.Bit(i + by) })
}

// Shl returns x << count, with the count taken modulo 64.
func (c *Circuit) Shl(x, count Word) Word { return c.shift(x, count, Word.shiftedLeft) }

// Shr returns x >> count, unsigned, with the count taken modulo 64.
func (c *Circuit) Shr(x, count Word) Word { return c.shift(x, count, Word.shiftedRight) }

func (c *Circuit) shift(x, count Word, shifted func(Word, int) Word) Word {
	for i := range countBits {
		if count.Bit(i) != False {
			x = c.Select(count.Bit(i), shifted(x, 1<<i), x)
		}
	}
	return x
}

// Ones returns the number of bits of x that are set.
func (c *Circuit) Ones(x Word) Word {
	ones := Const(0)
	for i := range x.width() {
		ones = c.Add(ones, Truth(x.Bit(i))).Within(0, int64(i+1))
	}
	return ones
}

// LeadingZeros returns the number of zeros above the highest bit of x that is set.
func (c *Circuit) LeadingZeros(x Word) Word {
	zeros := Const(64)
	for i := range x.width() {
		zeros = c.Select(x.Bit(i), Const(int64(63-i)), zeros)
	}
	return zeros
}

// TrailingZeros returns the number of zeros below the lowest bit of x that is set.
func (c *Circuit) TrailingZeros(x Word) Word {
	zeros := Const(64)
	for i := len(x) - 1; i >= 0; i-- {
		zeros = c.Select(x[i], Const(int64(i)), zeros)
	}
	return zeros
}
