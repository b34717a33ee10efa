package core

import "slices"

// A Place is a field whose offset and width are computed. One piece of code can then serve many fields.
type Place struct {
	Offset, Width *Expr
	// The field lies between the bits First and End.
	First, End int
}

// placeBits is the most bits of one LoadAt or StoreAt. From any bit of a byte, one word holds that many.
const placeBits = 56

// eachPart calls access with a statement for each part of a place, and the bits of the place before it.
func (b *Builder) eachPart(op StmtOp, region Region, p Place, access func(s *Stmt, before, most int)) {
	for before := 0; before < int(p.Width.Hi); before += placeBits {
		// A part that the field does not reach has no bits, and lies at its end.
		skipped := b.Min(b.Int(before), p.Width)
		most := min(int(p.Width.Hi)-before, placeBits)
		width := b.Min(b.Assume(b.Sub(p.Width, skipped), 0, p.Width.Hi), b.Int(most))
		args := []*Expr{b.Add(p.Offset, skipped), b.Plus(b.Shl(True, width), -1)}
		access(&Stmt{Op: op, Region: region, Offset: p.First, Width: p.End - p.First, Args: args}, before, most)
	}
}

// LoadAt reads a place of the source or the target, padded with zeros to the most bits that it may have.
func (b *Builder) LoadAt(region Region, p Place) Bits {
	var parts []Bits
	b.eachPart(LoadAt, region, p, func(s *Stmt, _, most int) {
		parts = append(parts, Narrow(b.define(s, unsigned(Expr{}, most)), most))
	})
	return b.Join(parts...)
}

// StoreAt writes a place of the target. The bits past its width must be zero.
func (b *Builder) StoreAt(p Place, bits Bits) {
	b.eachPart(StoreAt, Target, p, func(s *Stmt, before, most int) {
		s.X = b.Slice(bits, before, most).Word(0)
		b.Emit(s)
	})
}

// Lookup returns one of some numbers. The index must be one of theirs wherever the code is run.
func (b *Builder) Lookup(numbers []int64, index *Expr) *Expr {
	if index.Known() {
		return b.Const(numbers[index.K])
	}
	b.Work += len(numbers)
	least, greatest := slices.Min(numbers), slices.Max(numbers)
	if step, even := evenStep(numbers); even {
		return b.Assume(b.Plus(b.Mul(index, b.Const(step)), numbers[0]), least, greatest)
	}
	first := len(b.Table)
	b.Table = append(b.Table, numbers...)
	return b.define(&Stmt{Op: Lookup, N: first, X: index}, Expr{Lo: least, Hi: greatest})
}

// ReserveTable adds room to the table for numbers that are given when the program is run, and returns where it begins.
func (b *Builder) ReserveTable(count int) (first int) {
	first = len(b.Table)
	b.Table = append(b.Table, make([]int64, count)...)
	return first
}

// LookupReserved is Lookup for such numbers, which must be from 0 to most.
func (b *Builder) LookupReserved(first int, index *Expr, most int64) *Expr {
	return b.define(&Stmt{Op: Lookup, N: first, X: index}, Expr{Hi: most})
}

// evenStep returns the difference between neighbouring numbers, if that is always the same.
func evenStep(numbers []int64) (step int64, even bool) {
	for i := 1; i < len(numbers); i++ {
		step = numbers[1] - numbers[0]
		if numbers[i]-numbers[i-1] != step {
			return 0, false
		}
	}
	return step, true
}
