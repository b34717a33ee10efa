package core

// Bits is a string of bits in words, least significant first. Bits past Width
// are zero.
type Bits struct {
	Words []*Expr
	Width int
}

// WordsFor returns how many words hold some bits.
func WordsFor(width int) int { return (width + 63) / 64 }

// Word returns a word of the string, which is zero outside it.
func (s Bits) Word(i int) *Expr {
	if i < 0 || i >= len(s.Words) {
		return False
	}
	return s.Words[i]
}

// Fill makes a string from a function that gives each word, of the width asked for.
func Fill(width int, word func(i, width int) *Expr) Bits {
	s := Bits{make([]*Expr, WordsFor(width)), width}
	for i := range s.Words {
		s.Words[i] = word(i, min(64, width-64*i))
	}
	return s
}

// Narrow makes a string of a value that fits in width bits.
func Narrow(x *Expr, width int) Bits { return Bits{[]*Expr{x}, 64}.Resized(width) }

// Resized pads the string with zeros, or drops high bits that are zero.
func (s Bits) Resized(width int) Bits {
	return Fill(width, func(i, _ int) *Expr { return s.Word(i) })
}

// InSource reports whether the string is a stretch of the source state, and where that begins.
func (s Bits) InSource() (first int, is bool) {
	first = int(s.Word(0).K)
	for i, word := range s.Words {
		if word.Op != Field || int(word.K) != first+64*i || word.Width != min(s.Width-64*i, 64) {
			return 0, false
		}
	}
	return first, s.Width > 0
}

// Constant makes a string of known words.
func (b *Builder) Constant(words []uint64) Bits {
	return Fill(64*len(words), func(i, _ int) *Expr { return b.Const(int64(words[i])) })
}

// Zip combines two strings word by word, to the width of the first.
func Zip(x, y Bits, op func(x, y *Expr) *Expr) Bits {
	return Fill(x.Width, func(i, _ int) *Expr { return op(x.Word(i), y.Word(i)) })
}

// Slice returns width bits from offset.
func (b *Builder) Slice(s Bits, offset, width int) Bits {
	return Fill(width, func(i, width int) *Expr {
		word, shift := offset/64+i, offset%64
		low := b.Extract(s.Word(word), shift, min(width, 64-shift))
		if shift+width <= 64 {
			return low
		}
		high := b.Extract(s.Word(word+1), 0, shift+width-64)
		if low.Op == Field && high.Op == Field && low.Width == 64-shift && high.K == low.K+int64(low.Width) {
			return b.Field(int(low.K), low.Width+high.Width)
		}
		return b.BitOr(low, b.Shl(high, b.Int(64-shift)))
	})
}

// Join puts strings end to end, the first lowest.
func (b *Builder) Join(parts ...Bits) Bits {
	width := 0
	for _, part := range parts {
		width += part.Width
	}
	joined, offset := Bits{}.Resized(width), 0
	for _, part := range parts {
		for i, word := range part.Words {
			at, shift := offset/64+i, offset%64
			joined.Words[at] = b.BitOr(joined.Words[at], b.Shl(word, b.Int(shift)))
			if shift+min(64, part.Width-64*i) > 64 {
				joined.Words[at+1] = b.Shr(word, b.Int(64-shift))
			}
		}
		offset += part.Width
	}
	return joined
}

// wordAt is Word at a computed index.
func (b *Builder) wordAt(s Bits, index *Expr, plus int) *Expr {
	word := False
	for i := max(index.Lo, int64(-plus)); i <= min(index.Hi, int64(len(s.Words)-1-plus)); i++ {
		word = b.Select(b.Eq(index, b.Const(i)), s.Word(int(i)+plus), word)
	}
	return word
}

// SliceAt is Slice at a computed offset, which must lie within the string.
func (b *Builder) SliceAt(s Bits, offset *Expr, width int) Bits {
	if offset.Known() {
		return b.Slice(s, int(min(uint64(offset.K), uint64(s.Width))), width)
	}
	if s.Width <= 64 {
		return Narrow(b.Extract(b.Shr(s.Word(0), offset), 0, width), width)
	}
	index, shift := b.Shr(offset, b.Int(6)), b.BitAnd(offset, b.Int(63))
	return Fill(width, func(i, width int) *Expr {
		low := b.Shr(b.wordAt(s, index, i), shift)
		high := b.Shl(b.Shl(b.wordAt(s, index, i+1), True), b.Xor(shift, b.Int(63)))
		return b.Extract(b.BitOr(low, high), 0, width)
	})
}

// Lift returns width bits that hold s at a computed offset, where it must fit.
func (b *Builder) Lift(s Bits, offset *Expr, width int) Bits {
	if width <= 64 {
		return Narrow(b.Shl(s.Word(0), offset), width)
	}
	down, shift := b.Sub(False, b.Shr(offset, b.Int(6))), b.BitAnd(offset, b.Int(63))
	return Fill(width, func(i, _ int) *Expr {
		carried := b.Shr(b.Shr(b.wordAt(s, down, i-1), True), b.Xor(shift, b.Int(63)))
		return b.BitOr(b.Shl(b.wordAt(s, down, i), shift), carried)
	})
}

// Full returns width bits that are all set.
func (b *Builder) Full(width int) Bits {
	return Fill(width, func(_, width int) *Expr { return b.Const(Mask(width)) })
}

// Deposit returns s with part in place of the bits at a computed offset.
func (b *Builder) Deposit(s Bits, offset *Expr, part Bits) Bits {
	cleared := Zip(s, b.Lift(b.Full(part.Width), offset, s.Width), b.AndNot)
	return Zip(cleared, b.Lift(part, offset, s.Width), b.BitOr)
}

// Split separates the low count bits of s from the rest. Neither part is shifted.
func (b *Builder) Split(s Bits, count *Expr) (low, high Bits) {
	low = Fill(s.Width, func(i, _ int) *Expr {
		kept := b.Plus(count, int64(-64*i))
		mask := b.Select(b.Lt(kept, b.Int(64)), b.Plus(b.Shl(True, kept), -1), b.Const(-1))
		return b.BitAnd(s.Word(i), b.Select(b.Lt(kept, False), False, mask))
	})
	return low, Zip(s, low, b.Xor)
}

// Length returns the position of the highest bit set, from 1, or 0 if none is.
func (b *Builder) Length(s Bits) *Expr {
	length := False
	for i, word := range s.Words {
		here := b.Sub(b.Int(64*i+64), b.Count(LeadingZeros, word))
		length = b.Select(word, here, length)
		if i == 0 {
			length = here
		}
	}
	return b.Assume(length, 0, int64(s.Width))
}

// Any reports whether some bit is set.
func (b *Builder) Any(s Bits) *Expr {
	all := False
	for _, word := range s.Words {
		all = b.BitOr(all, word)
	}
	return b.Ne(all, False)
}

// Same reports whether two strings of one width are equal.
func (b *Builder) Same(x, y Bits) *Expr {
	same := True
	for i, word := range x.Words {
		same = b.And(same, b.Eq(word, y.Word(i)))
	}
	return same
}

// Before reports whether x is less than y, as unsigned numbers of one width.
func (b *Builder) Before(x, y Bits) *Expr {
	before := False
	for i, word := range x.Words {
		before = b.Or(b.Below(word, y.Word(i)), b.And(b.Eq(word, y.Word(i)), before))
	}
	return before
}

// Either is Select for strings.
func (b *Builder) Either(cond *Expr, x, y Bits) Bits {
	return Zip(x, y, func(x, y *Expr) *Expr { return b.Select(cond, x, y) })
}
