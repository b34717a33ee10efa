package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A value is what an expression comes to: a tree whose structure is known, with
// core expressions at its leaves. Values never change, and making one emits no code.
type value struct {
	form form
	kind typed.Kind // of a list: Array, Seq or Set
	// x is a scalar itself, whether an optional is present, the bits of a mask, or
	// the length of a list.
	x     *core.Expr
	parts []value

	// most bounds the length of a list, or the bits of a mask.
	most int64
	// base is the member that a mask's lowest bit stands for.
	base int64
	// item gives a list's items, a set's ascending. Past the length it gives anything.
	item func(index *core.Expr) value
	keys []int64 // of an array
	// bounds is set for a range.
	bounds *[2]*core.Expr
	// has, where it is set, tests for a member without going through the set.
	has func(item value) *core.Expr
	// uncountable marks a set that is too large for anything but has.
	uncountable bool

	// A value that was read from bits remembers them, to be copied and compared whole.
	shape *shape
	code  core.Bits
}

type form uint8

const (
	// noForm stands where there is no value, as inside none or after an error. It
	// may be taken for any other.
	noForm form = iota
	scalarForm
	optionalForm
	recordForm
	maskForm
	listForm
)

func scalar(x *core.Expr) value { return value{form: scalarForm, x: x} }

func optional(present *core.Expr, v value) value {
	return value{form: optionalForm, x: present, parts: []value{v}}
}

func record(parts []value) value { return value{form: recordForm, parts: parts} }

func mask(bits *core.Expr, base, width int64) value {
	return value{form: maskForm, x: bits, base: base, most: width}
}

var (
	none     = optional(core.False, value{})
	emptySet = mask(core.False, 0, 0)
	emptySeq = value{form: listForm, kind: typed.Seq, x: core.False}
)

// scalar returns x, whatever the form.
func (v value) scalar() *core.Expr {
	if v.x == nil {
		return core.False
	}
	return v.x
}

func (v value) part(i int) value {
	if i >= len(v.parts) {
		return value{}
	}
	return v.parts[i]
}

// at returns an item of a list.
func (v value) at(index *core.Expr) value {
	if v.item == nil || index.Hi < 0 || index.Lo >= v.most {
		return value{}
	}
	return v.item(index)
}

// list makes a list of the first length of some items.
func (l *lowering) list(kind typed.Kind, length *core.Expr, items []value) value {
	items = items[:min(int64(len(items)), max(length.Hi, 0))]
	return value{form: listForm, kind: kind, x: length, most: int64(len(items)), item: func(index *core.Expr) value {
		return l.among(index, 0, int64(len(items))-1, func(i int64) value { return items[i] })
	}}
}

func (l *lowering) array(keys []int64, items []value) value {
	v := l.list(typed.Array, l.Int(len(items)), items)
	v.keys = keys
	return v
}

// items returns every item that a list may have.
func (l *lowering) items(list value) []value {
	if list.most > widthLimit {
		l.refuse(l.at, "this collection may have over %d elements, too many to build", widthLimit)
	}
	items := make([]value, list.most)
	for i := range items {
		items[i] = list.at(l.Int(i))
	}
	return items
}

// among returns option(index), for an index that lies in lo..hi.
func (l *lowering) among(index *core.Expr, lo, hi int64, option func(int64) value) (chosen value) {
	for i := max(lo, index.Lo); i <= min(hi, index.Hi); i++ {
		chosen = l.choose(l.Eq(index, l.Const(i)), option(i), chosen)
	}
	return chosen
}

func sameShape(a, b value) bool { return a.shape != nil && b.shape != nil && a.shape.id == b.shape.id }

// choose returns a where cond is true, and b elsewhere.
func (l *lowering) choose(cond *core.Expr, a, b value) value {
	switch {
	case cond == core.True, b.form == noForm:
		return a
	case cond == core.False, a.form == noForm:
		return b
	case a.form == scalarForm:
		return scalar(l.Select(cond, a.x, b.x))
	case sameShape(a, b):
		return l.unpack(l.Either(cond, a.code, b.code), a.shape)
	case a.form == optionalForm:
		return optional(l.Select(cond, a.x, b.x), l.choose(cond, a.part(0), b.part(0)))
	case a.form == recordForm:
		parts := make([]value, len(a.parts))
		for i := range parts {
			parts[i] = l.choose(cond, a.parts[i], b.part(i))
		}
		return record(parts)
	}
	if x, y, ok := l.aligned(a, b); ok {
		return mask(l.Select(cond, x.x, y.x), x.base, x.most)
	}
	a, b = l.listed(a), l.listed(b)
	if !slices.Equal(a.keys, b.keys) {
		l.refuse(l.at, "this may be one of several arrays with different indices; index it where it is named, or give all the same indices")
	}
	return value{
		form: listForm, kind: a.kind, keys: a.keys, x: l.Select(cond, a.x, b.x), most: max(a.most, b.most),
		item: remembered(func(index *core.Expr) value { return l.choose(cond, a.at(index), b.at(index)) }),
	}
}

// remembered keeps a chain of lists, each made from the last, from costing
// exponential time.
func remembered(item func(*core.Expr) value) func(*core.Expr) value {
	known := map[*core.Expr]value{}
	return func(index *core.Expr) value {
		v, ok := known[index]
		if !ok {
			v = item(index)
			known[index] = v
		}
		return v
	}
}

// only returns v where cond is true, and elsewhere 0, none or an empty collection.
func (l *lowering) only(cond *core.Expr, v value) value {
	if cond != core.True && v.form != noForm {
		l.requireCountable(v)
		v.x, v.shape, v.bounds, v.has = l.Select(cond, v.x, core.False), nil, nil, nil
	}
	return v
}

// concat joins two sequences.
func (l *lowering) concat(a, b value) value {
	length := l.Add(a.scalar(), b.scalar())
	if a.scalar().Known() && l.folding {
		return l.list(typed.Seq, length, append(l.items(a)[:a.scalar().K], l.items(b)...))
	}
	return value{form: listForm, kind: typed.Seq, x: length, most: a.most + b.most, item: remembered(func(index *core.Expr) value {
		inFirst := l.Lt(index, a.scalar())
		if inFirst == core.True {
			return a.at(index)
		}
		return l.choose(inFirst, a.at(index), l.fitted(b.at(l.Sub(index, a.scalar())), a))
	})}
}

// slice returns the items of a sequence from one index up to another.
func (l *lowering) slice(s value, from, to *core.Expr) value {
	if s.shape != nil && from == core.True && to == s.x {
		return l.unpack(l.without(s.shape.slot, s.code, core.False), s.shape)
	}
	most := max(min(s.most, to.Hi)-max(from.Lo, 0), 0)
	return value{
		form: listForm, kind: typed.Seq, x: l.Assume(l.Sub(to, from), 0, most), most: most,
		item: func(index *core.Expr) value { return s.at(l.Add(index, from)) },
	}
}
