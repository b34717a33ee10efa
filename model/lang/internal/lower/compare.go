package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

func (l *lowering) equal(a, b value) *core.Expr {
	switch {
	case a.form == noForm || b.form == noForm:
		return core.True
	case a.form == scalarForm:
		return l.Eq(a.x, b.x)
	case sameShape(a, b):
		return l.Same(a.code, b.code)
	case a.form == optionalForm:
		return l.Select(a.x, l.And(b.x, l.equal(a.part(0), b.part(0))), l.Not(b.x))
	case a.form == recordForm:
		same := core.True
		for i, part := range a.parts {
			same = l.And(same, l.equal(part, b.part(i)))
		}
		return same
	}
	if x, y, ok := l.aligned(a, b); ok {
		return l.Eq(x.x, y.x)
	}
	a, b = l.listed(a), l.listed(b)
	same := l.And(l.Eq(a.x, b.x), core.Bool(slices.Equal(a.keys, b.keys)))
	for i := range l.shorter(a, b) {
		index := l.Const(i)
		same = l.And(same, l.Or(l.Le(a.x, index), l.equal(a.at(index), b.at(index))))
	}
	return same
}

func (l *lowering) shorter(a, b value) int64 {
	if min(a.most, b.most) > widthLimit {
		l.refuse(l.at, "these collections may have over %d elements, too many to compare", widthLimit)
	}
	return min(a.most, b.most)
}

// less is the order that typed.Expr describes.
func (l *lowering) less(a, b value) *core.Expr {
	switch {
	case a.form == noForm || b.form == noForm:
		return core.False
	case a.form == scalarForm:
		return l.Lt(a.x, b.x)
	case sameShape(a, b) && a.shape.ordered:
		return l.Before(a.code, b.code)
	case a.form == optionalForm:
		return l.And(b.x, l.Or(l.Not(a.x), l.less(a.part(0), b.part(0))))
	case a.form == recordForm:
		before := core.False
		for i, part := range slices.Backward(a.parts) {
			before = l.Select(l.equal(part, b.part(i)), before, l.less(part, b.part(i)))
		}
		return before
	}
	if x, y, ok := l.aligned(a, b); ok {
		return l.Below(x.x, y.x)
	}
	a, b = l.listed(a), l.listed(b)
	nth := func(list value, index *core.Expr) value {
		if list.kind == typed.Set {
			index = l.Sub(l.Plus(list.x, -1), index)
		}
		return list.at(index)
	}
	before := l.Lt(a.x, b.x)
	for i := l.shorter(a, b) - 1; i >= 0; i-- {
		index := l.Const(i)
		x, y := nth(a, index), nth(b, index)
		differ := l.And(l.And(l.Lt(index, a.x), l.Lt(index, b.x)), l.Not(l.equal(x, y)))
		before = l.Select(differ, l.less(x, y), before)
	}
	return before
}

// extreme returns the lesser of two values, or the greater.
func (l *lowering) extreme(a, b value, least bool) value {
	switch {
	case a.form == scalarForm && b.form == scalarForm && least:
		return scalar(l.Min(a.x, b.x))
	case a.form == scalarForm && b.form == scalarForm:
		return scalar(l.Max(a.x, b.x))
	case least:
		return l.choose(l.less(a, b), a, b)
	}
	return l.choose(l.less(a, b), b, a)
}
