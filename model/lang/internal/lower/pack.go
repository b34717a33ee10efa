package lower

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// unpack decodes bits.
func (l *lowering) unpack(code core.Bits, s *shape) value {
	var v value
	switch s.form {
	case noForm:
		return v
	case scalarForm:
		return scalar(l.Assume(l.Plus(code.Word(0), s.lo), s.lo, s.hi))
	case optionalForm:
		v = optional(l.holds(s.slot, 0, code), l.content(s.slot, 0, code))
	case recordForm:
		v = record(make([]value, len(s.parts)))
		offset := s.width
		for i, part := range s.parts {
			offset -= part.width
			v.parts[i] = l.unpack(l.Slice(code, offset, part.width), part)
		}
	case maskForm:
		v = mask(code.Word(0), s.elem.lo, int64(s.width))
	case listForm:
		v = value{form: listForm, kind: s.kind, keys: s.keys, most: int64(s.capacity), x: l.Int(s.capacity)}
		v.item = func(index *core.Expr) value {
			index = l.Assume(index, 0, int64(s.capacity-1))
			if s.kind == typed.Array {
				return l.unpack(l.SliceAt(code, l.Times(index, s.elem.width), s.elem.width), s.elem)
			}
			return l.content(s.slot, 0, l.slotAt(s.slot, code, index))
		}
		if s.kind != typed.Array {
			v.x = l.used(s.slot, code)
			v.most = min(v.most, v.x.Hi)
		}
	}
	v.shape, v.code = s, code
	return v
}

// pack encodes a value that fits a shape, as admit makes sure.
func (l *lowering) pack(v value, s *shape) core.Bits {
	empty := core.Bits{}.Resized(s.width)
	switch {
	case v.form == noForm || s.width == 0:
		return empty
	case v.shape != nil && v.shape.id == s.id:
		return v.code
	case s.form == scalarForm:
		code := l.Plus(v.x, -s.lo)
		if s.width < 64 {
			code = l.Assume(code, 0, s.top)
		}
		return core.Narrow(code, s.width)
	case s.form == optionalForm:
		return l.Either(v.x, l.wrap(s.slot, 0, l.pack(v.part(0), s.elem)), empty)
	case s.form == recordForm:
		codes := make([]core.Bits, len(s.parts))
		for i, part := range s.parts {
			codes[len(codes)-1-i] = l.pack(v.part(i), part)
		}
		return l.Join(codes...)
	case s.form == maskForm && v.form == maskForm:
		return core.Narrow(l.rebased(v, s.elem.lo, int64(s.width)).x, s.width)
	case s.form == maskForm:
		bits := core.False
		for i := range min(v.most, maskLimit) {
			bit := l.Shl(core.True, l.pack(v.at(l.Const(i)), s.elem).Word(0))
			bits = l.BitOr(bits, l.Select(l.Lt(l.Const(i), v.x), bit, core.False))
		}
		return core.Narrow(bits, s.width)
	}
	v = l.listed(v)
	codes := make([]core.Bits, min(v.most, int64(s.capacity)))
	for i := range codes {
		if codes[i] = l.pack(v.at(l.Int(i)), s.elem); s.kind != typed.Array {
			codes[i] = l.Either(l.Lt(l.Int(i), v.x), l.wrap(s.slot, 0, codes[i]), core.Bits{})
		}
	}
	return l.Join(codes...).Resized(s.width)
}

// fitted gives an item the encoding of a list's items, if it is sure to fit, so
// that it can be compared and merged with them whole.
func (l *lowering) fitted(item, list value) value {
	if list.shape == nil || list.form != listForm || item.form == scalarForm || !fits(item, list.shape.elem) {
		return item
	}
	return l.unpack(l.pack(item, list.shape.elem), list.shape.elem)
}

func fits(v value, s *shape) bool {
	switch {
	case v.form != s.form:
		return false
	case v.shape != nil && v.shape.id == s.id:
		return true
	case v.form == scalarForm:
		return s.members == nil && v.x.Lo >= s.lo && v.x.Hi <= s.hi
	case v.form == optionalForm:
		return v.x == core.False || fits(v.part(0), s.elem)
	case v.form == recordForm:
		return slices.EqualFunc(v.parts, s.parts, fits)
	}
	return false
}

// claim checks the ranges that a type declares.
func (l *lowering) claim(v value, t *typed.Type, what string) {
	l.admit(v, l.shapeFor(t, purpose{what: what}), core.True)
}

// admit checks, where when is true, that a value meets the claims of a shape and
// fits its sizes.
func (l *lowering) admit(v value, s *shape, when *core.Expr) {
	if v.form == noForm || when == core.False || v.shape == s || v.shape != nil && v.shape.id == s.id && s.finite && !l.detail.Probe {
		return
	}
	switch s.form {
	case scalarForm:
		l.admitScalar(v.x, s, when)
	case optionalForm:
		l.admit(v.part(0), s.elem, l.And(when, v.x))
	case recordForm:
		for i, part := range s.parts {
			l.admit(v.part(i), part, when)
		}
	case maskForm:
		if !s.elem.checked {
			return // the shape was made to fit the value
		}
		if v.form == maskForm {
			allowed := l.rebased(l.universe(s.elem), v.base, v.most)
			strays := l.AndNot(v.x, allowed.x)
			l.outside(l.And(when, strays), s.elem, l.Plus(l.Count(core.TrailingZeros, strays), v.base))
		} else {
			// Of more members than a mask can hold, one of the first is out of range.
			l.admitItems(v, s.elem, maskLimit+1, when)
		}
	case listForm:
		l.admitList(l.listed(v), s, when)
	}
}

func (l *lowering) admitScalar(x *core.Expr, s *shape, when *core.Expr) {
	switch {
	case s.above != nil:
		l.need(s.above, x, when)
		l.need(s.under, l.below(x), when)
	case s.checked && s.members == nil:
		l.outside(l.And(when, l.Not(l.Between(x, s.lo, s.hi))), s, x)
	case s.checked:
		l.outside(l.And(when, l.Not(l.contains(l.universe(s), scalar(x)))), s, x)
	}
}

func (l *lowering) outside(cond *core.Expr, s *shape, x *core.Expr) {
	if cond == core.False {
		return
	}
	allowed := fmt.Sprintf("%d..%d", s.lo, s.hi)
	if s.members != nil {
		allowed = l.export(l.universe(s), &typed.Type{Kind: typed.Set, Elem: intType}).String()
	}
	l.fail(cond, s.what+" must lie in "+allowed+", but got %d", x)
}

func (l *lowering) admitList(v value, s *shape, when *core.Expr) {
	limit := v.most
	switch {
	case s.kind == typed.Array && !slices.Equal(v.keys, s.keys):
		l.refuse(l.at, "%s has the indices %v, but this array has %v", s.what, s.keys, v.keys)
	case s.room != nil:
		l.need(s.room, v.x, when)
		limit = int64(s.capacity)
	}
	l.admitItems(v, s.elem, limit, when)
}

func (l *lowering) admitItems(list value, elem *shape, limit int64, when *core.Expr) {
	if list.bounds != nil && elem.members == nil {
		for _, end := range list.bounds {
			l.admit(scalar(end), elem, l.And(when, list.x))
		}
		return
	}
	if list.most = min(list.most, limit); list.shape != nil && list.shape.elem == elem {
		return
	}
	for i, item := range l.items(list) {
		l.admit(item, elem, l.And(when, l.Lt(l.Int(i), list.x)))
	}
}
