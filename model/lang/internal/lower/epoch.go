package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
)

func (s *shape) hasEpochs() bool {
	return s.epoch || s.elem != nil && s.elem.hasEpochs() || slices.ContainsFunc(s.parts, (*shape).hasEpochs)
}

// extremeEpoch returns the least or the greatest epoch in a value, as an optional.
func (l *lowering) extremeEpoch(v value, s *shape, m monoid) value {
	extreme := m.zero
	switch {
	case !s.hasEpochs() || v.form == noForm:
	case s.form == scalarForm:
		return optional(core.True, v)
	case s.form == optionalForm:
		return l.only(v.x, l.extremeEpoch(v.part(0), s.elem, m))
	case s.form == recordForm:
		for i, part := range s.parts {
			extreme = m.add(extreme, l.extremeEpoch(v.part(i), part, m))
		}
	default:
		return l.fold(v, m, func(item value) value { return l.extremeEpoch(item, s.elem, m) })
	}
	return extreme
}

// extremeEpochOfState is that of all variables and messages, or 0 if they have none.
func (l *lowering) extremeEpochOfState(least bool) *core.Expr {
	m := l.extremeOf(least)
	extreme := m.zero
	for _, v := range l.layout.ordered {
		extreme = m.add(extreme, l.extremeEpoch(l.read(v.place()), v.shape, m))
	}
	l.eachEpochMessage(func(k *link, _ field, which int, holds *core.Expr, message value) {
		extreme = m.add(extreme, l.only(holds, l.extremeEpoch(message, k.slot.shapes[which], m)))
	})
	return l.Select(extreme.x, extreme.part(0).scalar(), core.False)
}

// shifted subtracts from every epoch in a value. That keeps sets, and the codes
// on unordered links, in order. The caller must know that nothing overflows.
func (l *lowering) shifted(v value, s *shape, by *core.Expr) value {
	if !s.hasEpochs() || v.form == noForm {
		return v
	}
	original := v
	v.shape = nil
	switch s.form {
	case scalarForm:
		v.x = l.Sub(v.x, by)
	case optionalForm:
		v.parts = []value{l.shifted(v.part(0), s.elem, by)}
	case recordForm:
		v.parts = make([]value, len(s.parts))
		for i, part := range s.parts {
			v.parts[i] = l.shifted(original.part(i), part, by)
		}
	default:
		v.item = func(index *core.Expr) value { return l.shifted(original.at(index), s.elem, by) }
	}
	return v
}

// eachEpochMessage calls visit on each slot of a link, as each type that has epochs.
func (l *lowering) eachEpochMessage(visit func(k *link, slot field, which int, holds *core.Expr, message value)) {
	for _, k := range l.layout.links {
		for which, s := range k.slot.shapes {
			for offset := 0; s.hasEpochs() && offset < k.width; offset += k.slot.width {
				slot := field{k.offset + offset, k.slot.width}
				code := l.load(slot)
				visit(k, slot, which, l.holds(k.slot, which, code), l.content(k.slot, which, code))
			}
		}
	}
}

// normalizeEpochs shifts all epochs so that the least is 0.
func (l *lowering) normalizeEpochs() {
	by := l.extremeEpochOfState(true)
	l.If(by, func() {
		// Subtracting a negative epoch raises the others, and the greatest must still fit.
		l.If(l.negative(by), func() { l.subtract(l.extremeEpochOfState(false), by) })
		if l.detail.Moves {
			l.note(&Event{Kind: Shifted}, number(by))
		}
		for _, v := range l.layout.ordered {
			if v.shape.hasEpochs() {
				l.write(v.place(), l.shifted(l.read(v.place()), v.shape, by))
			}
		}
		l.eachEpochMessage(func(k *link, slot field, which int, holds *core.Expr, message value) {
			s := k.slot.shapes[which]
			l.If(holds, func() {
				message = l.shifted(message, s, by)
				l.admit(message, s, core.True)
				l.store(slot, l.wrap(k.slot, which, l.pack(message, s)))
			})
		})
	})
}
