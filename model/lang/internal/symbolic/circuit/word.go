package circuit

import "math/bits"

// A Word is a 64-bit number in two's complement, the lowest bit first. It has from 1 to 64 bits,
// and the last one stands for all that are left out. Words never change.
type Word []Bit

// Bit returns bit i, which may be past the end.
func (w Word) Bit(i int) Bit { return w[min(i, len(w)-1)] }

func (w Word) sign() Bit { return w[len(w)-1] }

// width is the number of low bits that may be set.
func (w Word) width() int {
	if w.sign() == False {
		return len(w) - 1
	}
	return 64
}

// Value returns the number, if all bits are known.
func (w Word) Value() (k int64, known bool) {
	for i := range 64 {
		if !w.Bit(i).Known() {
			return 0, false
		}
		k |= int64(w.Bit(i)) << i
	}
	return k, true
}

// signed returns the word whose low n bits are given, from the lowest up, and whose others repeat the last.
func signed(n int, bit func(i int) Bit) Word {
	w := make(Word, min(n, 64))
	for i := range w {
		w[i] = bit(i)
	}
	for len(w) > 1 && w[len(w)-2] == w.sign() {
		w = w[:len(w)-1]
	}
	return w
}

// Unsigned returns the word whose low n bits are given, and whose others are 0.
func Unsigned(n int, bit func(i int) Bit) Word {
	return signed(n+1, func(i int) Bit {
		if i == n {
			return False
		}
		return bit(i)
	})
}

// signedWidth is the number of bits that k needs, with its sign.
func signedWidth(k int64) int { return bits.Len64(uint64(k^k>>63)) + 1 }

// Const returns k as a word.
func Const(k int64) Word { return signed(signedWidth(k), func(i int) Bit { return Bit(k >> i & 1) }) }

// Truth returns 1 where b is true, and 0 elsewhere.
func Truth(b Bit) Word { return Unsigned(1, func(int) Bit { return b }) }

// Within returns a word that is equal to w wherever that lies from lo to hi, with as few bits as those need.
func (w Word) Within(lo, hi int64) Word {
	n := min(len(w), max(signedWidth(lo), signedWidth(hi)))
	if lo >= 0 {
		return Unsigned(n-1, w.Bit)
	}
	return signed(n, w.Bit)
}

// Bitwise applies an operator to each pair of bits.
func Bitwise(op func(a, b Bit) Bit, x, y Word) Word {
	return signed(max(len(x), len(y)), func(i int) Bit { return op(x.Bit(i), y.Bit(i)) })
}

// Select returns x where cond is true, and y elsewhere.
func (c *Circuit) Select(cond Bit, x, y Word) Word {
	return Bitwise(func(a, b Bit) Bit { return c.Ite(cond, a, b) }, x, y)
}

// Any returns x != 0.
func (c *Circuit) Any(x Word) Bit {
	some := False
	for _, b := range x {
		some = c.Or(some, b)
	}
	return some
}

// Eq returns x == y.
func (c *Circuit) Eq(x, y Word) Bit { return c.Any(Bitwise(c.Xor, x, y)).Not() }

// Lt returns x < y.
func (c *Circuit) Lt(x, y Word) Bit { return c.less(x, y, x.sign()) }

// Below returns x < y, unsigned.
func (c *Circuit) Below(x, y Word) Bit { return c.less(x, y, y.sign()) }

// less compares two words, given the result for those whose signs differ.
func (c *Circuit) less(x, y Word, bySign Bit) Bit {
	less := False
	for i := range max(len(x), len(y)) - 1 {
		less = c.majority(x.Bit(i).Not(), y.Bit(i), less)
	}
	return c.Ite(c.Xor(x.sign(), y.sign()), bySign, less)
}

func (c *Circuit) majority(a, b, carry Bit) Bit {
	switch {
	case a.Known():
		a, carry = carry, a
	case b.Known():
		b, carry = carry, b
	}
	switch carry {
	case False:
		return c.And(a, b)
	case True:
		return c.Or(a, b)
	}
	return c.Ite(c.Xor(a, b), carry, a)
}
