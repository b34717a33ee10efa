package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A field is a stretch of the state.
type field struct{ offset, width int }

// A place is where a value is kept: in a field of a region, at a bit offset that
// may have to be computed.
type place struct {
	region core.Region
	field
	at    *core.Expr
	shape *shape
	// In a variable, leaf is the first location that the place covers.
	variable *variable
	leaf     *core.Expr
}

func (l *lowering) cell(s *shape) place {
	return place{region: core.Cells, field: field{l.Cell(s.width), s.width}, at: core.False, shape: s, leaf: core.False}
}

func (v *variable) place() place {
	return place{region: core.Target, field: v.field, at: core.False, shape: v.shape, variable: v, leaf: core.False}
}

// inner returns a part of a place.
func (l *lowering) inner(p place, s *shape, bit, leaf *core.Expr) place {
	p.at, p.leaf, p.shape = l.Add(p.at, bit), l.Add(p.leaf, leaf), s
	if p.at.Known() && p.at.K >= 0 && int(p.at.K)+s.width <= p.width {
		p.field, p.at = field{p.offset + int(p.at.K), s.width}, core.False
	}
	return p
}

// load reads a field of the state. What the move has not changed is read from the
// source, where its guard read it too.
func (l *lowering) load(f field) core.Bits {
	switch {
	case l.folding && l.inOld && l.before != nil:
		return l.Slice(*l.before, f.offset, f.width)
	case l.folding && l.now != nil:
		return l.Slice(*l.now, f.offset, f.width)
	case l.folding:
		l.refuse(l.at, "this must be a constant, but it reads the state")
	case !l.inOld && l.changed(f):
		return l.Load(core.Target, f.offset, f.width)
	}
	return l.Source(f.offset, f.width)
}

func (l *lowering) changed(f field) bool {
	for _, written := range l.written {
		if written.offset < f.offset+f.width && f.offset < written.offset+written.width {
			return true
		}
	}
	return l.anyChange || f.offset >= l.layout.bits
}

func (l *lowering) store(f field, bits core.Bits) {
	if !l.anyChange {
		l.written = append(l.written, f)
	}
	l.Store(core.Target, f.offset, bits)
}

func (l *lowering) whole(p place) core.Bits {
	if p.region == core.Target {
		return l.load(p.field)
	}
	return l.Load(p.region, p.offset, p.width)
}

func (l *lowering) read(p place) value {
	return l.unpack(l.SliceAt(l.whole(p), p.at, p.shape.width), p.shape)
}

// variable reads a variable of a process.
func (l *lowering) variable(decl *typed.Var, owner *process) value {
	if l.layout == nil || l.layout.variables == nil {
		l.refuse(l.at, "this must be a constant, but it reads %s", decl.Name)
	}
	v := l.layout.variables[decl][owner.id]
	l.reads.add(v.path)
	return l.read(v.place())
}

func (l *lowering) write(p place, v value) {
	l.admit(v, p.shape, core.True)
	code := l.pack(v, p.shape)
	if p.at != core.False {
		code = l.Deposit(l.whole(p), p.at, code)
	}
	if p.region != core.Target {
		l.Store(p.region, p.offset, code)
		return
	}
	l.store(p.field, code)
	l.writes.add(p.variable.path)
	if claims := p.variable.claims; l.together && claims.width > 0 {
		l.store(claims, l.Deposit(l.load(claims), p.leaf, l.Full(p.shape.leaves)))
	}
}

// locate calls use on the place that the target of an assignment names.
func (l *lowering) locate(e *typed.Expr, use func(place)) {
	defer l.enter(e.At)()
	switch e.Op {
	case typed.LocalRef:
		use(l.cells[e.Local])
	case typed.VarRef:
		l.forOwner(e, func(p *process) value {
			use(l.layout.variables[e.Var][p.id].place())
			return value{}
		})
	case typed.FieldOf:
		l.locate(e.Args[0], func(p place) {
			bit, leaf := p.shape.offsetOf(int(e.Int))
			use(l.inner(p, p.shape.parts[e.Int], l.Int(bit), l.Int(leaf)))
		})
	case typed.Unwrap:
		l.locate(e.Args[0], func(p place) {
			l.write(p, optional(core.True, l.edited(l.unwrap(l.read(p), e.Args[0]), p.shape.elem, use)))
		})
	case typed.Index:
		index := l.number(e.Args[1])
		l.locate(e.Args[0], func(p place) { l.locateItem(p, index, e.Args[0], use) })
	}
}

func (l *lowering) locateItem(p place, index *core.Expr, e *typed.Expr, use func(place)) {
	list, elem := l.read(p), p.shape.elem
	at := l.position(list, index, e)
	switch {
	case at.Hi < 0 || at.Lo >= list.most:
	case p.shape.kind == typed.Array:
		use(l.inner(p, elem, l.Times(at, elem.width), l.Times(at, elem.leaves)))
	default:
		slot := l.wrap(p.shape.slot, 0, l.pack(l.edited(list.at(at), elem, use), elem))
		l.write(p, l.unpack(l.Deposit(list.code, l.Times(at, slot.Width), slot), p.shape))
	}
}

// edited returns a value after use has changed a copy of it.
func (l *lowering) edited(v value, s *shape, use func(place)) value {
	copied := l.cell(s)
	l.Store(core.Cells, copied.offset, l.pack(v, s))
	use(copied)
	return l.read(copied)
}
