package core

import (
	"math/big"
	"testing"
)

// A bitsCase makes random strings and offsets, and compares what the builder makes of them with big.Int.
type bitsCase struct {
	operands
	t    *testing.T
	seed uint64
}

func (c bitsCase) width() int { return oneOf(c.r, 1, 63, 64, 65, 128, 1+c.r.IntN(64), 1+c.r.IntN(260)) }

// upTo returns a number from 0 to most, often one of those two.
func (c bitsCase) upTo(most int) int { return oneOf(c.r, 0, most, c.r.IntN(most+1), c.r.IntN(most+1)) }

// bits returns a string that is constant, or lies anywhere in the source, and its value.
func (c bitsCase) bits(width int) (Bits, *big.Int) {
	offset := 64*len(c.source) + c.upTo(63)
	for range WordsFor(width) + 1 {
		c.source = append(c.source, oneOf(c.r, c.r.Uint64(), c.r.Uint64(), 0, 1<<64-1))
	}
	value, words := new(big.Int), make([]uint64, WordsFor(width))
	for i := range width {
		bit := readBits(c.source, offset+i, 1)
		value.SetBit(value, i, uint(bit))
		writeBits(words, i, 1, bit)
	}
	return oneOf(c.r, c.Source(offset, width), c.Constant(words).Resized(width)), value
}

// offset returns a number up to most, and an expression for it that may or may not be known.
func (c bitsCase) offset(most int) (*Expr, int) {
	n := c.upTo(most)
	c.source = append(c.source, uint64(n))
	field := c.Field(64*(len(c.source)-1), 10)
	return oneOf(c.r, c.Int(n), field, c.Assume(field, int64(c.upTo(n)), int64(most))), n
}

func (c bitsCase) expectBits(got Bits, width int, want *big.Int) {
	c.t.Helper()
	if got.Width != width || len(got.Words) != WordsFor(width) {
		c.t.Fatalf("seed %d: got %d bits in %d words, want %d bits", c.seed, got.Width, len(got.Words), width)
	}
	for i, word := range got.Words {
		c.expect(c.t, c.seed, word, int64(bitsOf(want, 64*i, 64).Uint64()))
	}
}

func shifted(x *big.Int, by int) *big.Int { return new(big.Int).Lsh(x, uint(by)) }

func bitsOf(x *big.Int, offset, width int) *big.Int {
	high := new(big.Int).Rsh(x, uint(offset))
	return high.Mod(high, shifted(big.NewInt(1), width))
}

var bitsChecks = map[string]func(c bitsCase, s Bits, x *big.Int){
	"Slice": func(c bitsCase, s Bits, x *big.Int) {
		offset := c.upTo(s.Width)
		width := c.upTo(s.Width - offset)
		c.expectBits(c.Slice(s, offset, width), width, bitsOf(x, offset, width))
	},
	"SliceAt": func(c bitsCase, s Bits, x *big.Int) {
		width := 1 + c.upTo(s.Width-1)
		at, offset := c.offset(s.Width - width)
		c.expectBits(c.SliceAt(s, at, width), width, bitsOf(x, offset, width))
	},
	"Join": func(c bitsCase, s Bits, x *big.Int) {
		second, y := c.bits(c.upTo(70))
		third, z := c.bits(c.width())
		want := new(big.Int).Add(x, shifted(y, s.Width))
		want.Add(want, shifted(z, s.Width+second.Width))
		c.expectBits(c.Join(s, second, third), s.Width+second.Width+third.Width, want)
	},
	"Lift": func(c bitsCase, s Bits, x *big.Int) {
		room := c.upTo(150)
		at, offset := c.offset(room)
		c.expectBits(c.Lift(s, at, s.Width+room), s.Width+room, shifted(x, offset))
	},
	"Deposit": func(c bitsCase, s Bits, x *big.Int) {
		part, y := c.bits(1 + c.upTo(s.Width-1))
		at, offset := c.offset(s.Width - part.Width)
		for i := range part.Width {
			x.SetBit(x, offset+i, y.Bit(i))
		}
		c.expectBits(c.Deposit(s, at, part), s.Width, x)
	},
	"Split": func(c bitsCase, s Bits, x *big.Int) {
		at, count := c.offset(s.Width)
		low, high := c.Split(s, at)
		c.expectBits(low, s.Width, bitsOf(x, 0, count))
		c.expectBits(high, s.Width, shifted(bitsOf(x, count, s.Width), count))
	},
	"Either": func(c bitsCase, s Bits, x *big.Int) {
		other, y := c.bits(s.Width)
		cond, n := c.offset(2)
		c.expectBits(c.Either(cond, s, other), s.Width, choose(n != 0, x, y))
	},
	"Length": func(c bitsCase, s Bits, x *big.Int) { c.expect(c.t, c.seed, c.Length(s), int64(x.BitLen())) },
	"Any":    func(c bitsCase, s Bits, x *big.Int) { c.expect(c.t, c.seed, c.Any(s), int64(x.Sign())) },
	"Same": func(c bitsCase, s Bits, x *big.Int) {
		other, y := c.bits(s.Width)
		c.expect(c.t, c.seed, c.Same(s, other), truth(x.Cmp(y) == 0))
	},
	"Before": func(c bitsCase, s Bits, x *big.Int) {
		other, y := c.bits(s.Width)
		c.expect(c.t, c.seed, c.Before(s, other), truth(x.Cmp(y) < 0))
	},
}

func TestBitStringsAgreeWithBigIntegers(t *testing.T) {
	for name, check := range bitsChecks {
		t.Run(name, func(t *testing.T) {
			for seed := range *seeds {
				c := bitsCase{newOperands(seed), t, seed}
				s, x := c.bits(c.width())
				check(c, s, x)
			}
		})
	}
}
