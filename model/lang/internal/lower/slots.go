package lower

import (
	"math/bits"

	"github.com/mc/mc/model/lang/internal/core"
)

// A variant encodes nothing, as 0, or a code of one of several shapes. Narrow
// ones take consecutive ranges of numbers; wide ones get a tag above the code.
type variant struct {
	shapes []*shape
	firsts []int64 // where each range begins, or nil with a tag
	body   int     // the bits under the tag
	width  int
	top    int64
}

func newVariant(shapes ...*shape) *variant {
	v := &variant{shapes: shapes}
	for _, s := range shapes {
		v.body = max(v.body, s.width)
	}
	if v.width = v.body + bits.Len(uint(len(shapes))); v.width > narrowLimit {
		return v
	}
	for _, s := range shapes {
		v.firsts = append(v.firsts, v.top+1)
		v.top += s.top + 1
	}
	v.width = bits.Len64(uint64(v.top))
	return v
}

func (l *lowering) wrap(v *variant, which int, code core.Bits) core.Bits {
	if v.firsts == nil {
		return l.Join(code.Resized(v.body), core.Narrow(l.Int(which+1), v.width-v.body))
	}
	return core.Narrow(l.Plus(code.Word(0), v.firsts[which]), v.width)
}

// holds reports whether a slot has a code of one of its shapes.
func (l *lowering) holds(v *variant, which int, slot core.Bits) *core.Expr {
	switch {
	case v.firsts == nil:
		return l.Is(l.Slice(slot, v.body, v.width-v.body).Word(0), which+1)
	case len(v.shapes) == 1:
		return l.Any(slot)
	}
	return l.Between(l.Assume(slot.Word(0), 0, v.top), v.firsts[which], v.firsts[which]+v.shapes[which].top)
}

// content decodes a slot. It is meaningless unless the slot holds that shape.
func (l *lowering) content(v *variant, which int, slot core.Bits) value {
	s := v.shapes[which]
	if v.firsts == nil {
		return l.unpack(l.Slice(slot, 0, s.width), s)
	}
	return l.unpack(core.Narrow(l.Assume(l.Plus(slot.Word(0), -v.firsts[which]), 0, s.top), s.width), s)
}

// used counts the slots in use, which are the lowest and are not 0.
func (l *lowering) used(v *variant, row core.Bits) *core.Expr {
	if row.Width <= v.width {
		return l.Any(row)
	}
	return l.Quo(l.Plus(l.Length(row), int64(v.width-1)), l.Int(v.width))
}

func (l *lowering) slotAt(v *variant, row core.Bits, index *core.Expr) core.Bits {
	return l.SliceAt(row, l.Times(index, v.width), v.width)
}

// without removes a slot, and moves the higher ones down.
func (l *lowering) without(v *variant, row core.Bits, index *core.Expr) core.Bits {
	lowered := l.Slice(row, v.width, max(row.Width-v.width, 0)).Resized(row.Width)
	if index == core.False {
		return lowered
	}
	low, _ := l.Split(row, l.Times(index, v.width))
	_, high := l.Split(lowered, l.Times(index, v.width))
	return core.Zip(low, high, l.BitOr)
}

// appended puts a code after the slots in use. The highest must be free.
func (l *lowering) appended(v *variant, row, slot core.Bits) core.Bits {
	end := l.Times(l.used(v, l.Slice(row, 0, row.Width-v.width)), v.width)
	return core.Zip(row, l.Lift(slot, end, row.Width), l.BitOr)
}

// inserted puts a code among descending ones. The highest slot must be free.
func (l *lowering) inserted(v *variant, row, slot core.Bits) core.Bits {
	greater := core.False
	for offset := 0; offset < row.Width-v.width; offset += v.width {
		greater = l.Add(greater, l.Before(slot, l.Slice(row, offset, v.width)))
	}
	at := l.Times(greater, v.width)
	low, high := l.Split(l.Slice(row, 0, row.Width-v.width), at)
	raised := l.Join(core.Bits{}.Resized(v.width), high)
	return core.Zip(core.Zip(raised, low, l.BitOr), l.Lift(slot, at, row.Width), l.BitOr)
}
