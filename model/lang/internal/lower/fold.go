package lower

import (
	"math"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// Loops are unrolled while the copies of their body stay within these limits.
// A constant set gains most, since each copy then knows its element.
const (
	constantCopies = 1024
	maskCopies     = 128
	listCopies     = 32
	listUnroll     = 4 // the longest list that is unrolled
	// Compiling a function takes quadratic time in its branches, so those are limited too.
	unrolledBranches = 256
	// pinCost is the size from which an expression is worth a branch around it.
	pinCost = 48
)

func (l *lowering) unrolls(collection value) bool {
	switch {
	case l.folding || collection.most <= 1:
		return true
	case collection.scalar().Known():
		return l.listed(collection).most <= constantCopies/l.copies
	case collection.form == maskForm:
		return collection.most <= maskCopies/l.copies
	}
	return collection.most <= min(listUnroll, listCopies/l.copies)
}

// unroll calls body with each item that a collection may have, and whether it does.
func (l *lowering) unroll(collection value, body func(in *core.Expr, item value)) {
	outer := l.copies
	defer func() { l.copies = outer }()
	l.copies = min(outer*min(max(l.listed(collection).most, 1), math.MaxInt32), math.MaxInt32)
	for i := range collection.most {
		l.enter(l.at)()
		if collection.form == maskForm {
			if in := l.Extract(collection.x, int(i), 1); in != core.False {
				body(in, scalar(l.Const(collection.base+i)))
			}
		} else if in := l.Lt(l.Const(i), collection.x); in != core.False {
			body(in, collection.at(l.Const(i)))
		}
	}
}

// unrolled is unroll, if that keeps the code small. Otherwise it emits nothing.
func (l *lowering) unrolled(collection value, body func(in *core.Expr, item value)) bool {
	if !l.unrolls(collection) {
		return false
	}
	before, small := l.Branches, true
	block := l.Block(func() {
		l.unroll(collection, func(in *core.Expr, item value) {
			if small = l.Branches-before <= unrolledBranches; small {
				body(in, item)
			}
		})
	})
	if !small {
		l.Branches = before
		return false
	}
	before = l.Branches
	l.Emit(block...)
	l.Branches = before
	return true
}

// loop emits a loop over a collection.
func (l *lowering) loop(collection value, body func(item value)) {
	cursor, start := l.Cell(64), core.False
	if collection.form == maskForm {
		start = collection.x
	}
	l.Store(core.Cells, cursor, core.Narrow(start, 64))
	l.Emit(&core.Stmt{Op: core.Loop, Body: l.Block(func() {
		at := l.Load(core.Cells, cursor, 64).Word(0)
		if collection.form == maskForm {
			l.When(l.Not(at), core.Break, 0)
			l.Store(core.Cells, cursor, core.Narrow(l.BitAnd(at, l.Plus(at, -1)), 64))
			body(scalar(l.Plus(l.Assume(l.Count(core.TrailingZeros, at), 0, collection.most-1), collection.base)))
		} else {
			l.When(l.Le(collection.x, at), core.Break, 0)
			l.Store(core.Cells, cursor, core.Narrow(l.Plus(at, 1), 64))
			body(collection.at(l.Assume(at, 0, collection.most-1)))
		}
	})})
}

// each emits body for each item of a collection, in order.
func (l *lowering) each(collection value, body func(item value)) {
	if l.unrolled(collection, func(in *core.Expr, item value) { l.If(in, func() { body(item) }) }) {
		return
	}
	l.anyChange = true
	l.loop(collection, body)
}

// guarded computes a value only where cond is true. Elsewhere it is anything.
func (l *lowering) guarded(cond *core.Expr, compute func() value) (v value) {
	l.If(cond, func() {
		if v = compute(); v.form == scalarForm && v.x.Cost > pinCost && !cond.Known() {
			v.x = l.Pin(v.x)
		}
	})
	return v
}

// A monoid combines the parts of a fold. Its zero is what only gives.
type monoid struct {
	zero    value
	combine func(a, b value) value
	// carrier returns a shape for the combination of up to count values like part.
	carrier func(part value, count int64) *shape
}

// fold combines what part gives for each item of a collection.
func (l *lowering) fold(collection value, m monoid, part func(item value) value) value {
	result := m.zero
	if l.unrolled(collection, func(in *core.Expr, item value) {
		result = m.add(result, l.only(in, l.guarded(in, func() value { return part(item) })))
	}) {
		return result
	}
	var total place
	loop := l.Block(func() {
		l.loop(collection, func(item value) {
			v := part(item)
			if v.form == noForm {
				v = m.zero
			}
			total = l.cell(m.carrier(v, collection.most))
			l.write(total, m.combine(l.read(total), v))
		})
	})
	l.write(total, m.zero)
	l.Emit(loop...)
	return l.read(total)
}

func (m monoid) add(total, part value) value {
	if part.form == noForm {
		return total
	}
	return m.combine(total, part)
}

func (l *lowering) anyOf() monoid {
	return monoid{
		scalar(core.False),
		func(a, b value) value { return scalar(l.Or(a.x, b.x)) },
		func(value, int64) *shape { return scalarShape(0, 1) },
	}
}

func (l *lowering) sumOf() monoid {
	return monoid{
		scalar(core.False),
		func(a, b value) value { return scalar(l.add(a.x, b.x)) },
		func(part value, count int64) *shape {
			lo, hi, _ := core.ProductBounds(part.x, l.Const(count))
			return scalarShape(min(lo, 0), max(hi, 0))
		},
	}
}

// extremeOf combines optionals.
func (l *lowering) extremeOf(least bool) monoid {
	return monoid{
		none,
		func(a, b value) value {
			x, y := a.part(0), b.part(0)
			return optional(l.Or(a.x, b.x), l.choose(a.x, l.choose(b.x, l.extreme(x, y, least), x), y))
		},
		func(part value, _ int64) *shape { return l.shapeOf(part) },
	}
}

func (l *lowering) unionOf() monoid  { return monoid{emptySet, l.union, l.collector} }
func (l *lowering) concatOf() monoid { return monoid{emptySeq, l.concat, l.collector} }

func (l *lowering) collector(part value, count int64) *shape {
	s := l.shapeOf(part)
	if s.form == maskForm {
		return s
	}
	room := l.layout.scratch
	if count <= int64(room.value) && count*part.most <= int64(room.value) {
		return l.listShape(s.kind, s.elem, int(count*part.most))
	}
	s = l.listShape(s.kind, s.elem, room.value)
	s.room = room
	return s
}

// over folds what part gives for each way to bind some names that satisfies where.
func (l *lowering) over(binders []typed.Binder, where *typed.Expr, m monoid, part func() value) value {
	if len(binders) == 0 {
		if where == nil {
			return part()
		}
		keep := l.number(where)
		return m.add(m.zero, l.only(keep, l.guarded(keep, part)))
	}
	binder, rest := binders[0], func() value { return l.over(binders[1:], where, m, part) }
	if binder.Mail != nil {
		return l.overMail(binder.Mail, m, rest)
	}
	return l.fold(l.expr(binder.In), m, func(item value) value {
		l.locals[binder.Local] = item
		return rest()
	})
}

func (l *lowering) quantified(e *typed.Expr) value {
	over := func(m monoid, part func(v value) value) value {
		return l.over(e.Binders, e.Where, m, func() value { return part(l.expr(e.Args[0])) })
	}
	itself := func(v value) value { return v }
	switch e.Op {
	case typed.Forall:
		return scalar(l.Not(over(l.anyOf(), func(v value) value { return scalar(l.Not(v.scalar())) }).scalar()))
	case typed.Exists:
		return over(l.anyOf(), itself)
	case typed.Count:
		return l.over(e.Binders, e.Where, l.sumOf(), func() value { return scalar(core.True) })
	case typed.Sum:
		return over(l.sumOf(), itself)
	case typed.SetOf:
		if e.Type.Elem != nil && e.Type.Elem.Kind == typed.Struct {
			// Such a set is a sorted list, and each insertion rewrites it whole, so
			// unrolled code would grow with the square of the number of members.
			defer func(outer int64) { l.copies = outer }(l.copies)
			l.copies = math.MaxInt32
		}
		return over(l.unionOf(), l.singleton)
	case typed.SeqOf:
		return over(l.concatOf(), func(v value) value { return l.list(typed.Seq, core.True, []value{v}) })
	}
	best := over(l.extremeOf(e.Op == typed.Min), func(v value) value { return optional(core.True, v) })
	l.fail(l.Not(best.scalar()), "there is no least or greatest of nothing")
	return best.part(0)
}

func (l *lowering) arrayOf(e *typed.Expr) value {
	binder := e.Binders[0]
	keys := l.members(l.expr(binder.In))
	items := make([]value, len(keys))
	for i, key := range keys {
		l.locals[binder.Local] = scalar(l.Const(key))
		items[i] = l.expr(e.Args[0])
	}
	return l.array(keys, items)
}

// reaches closes the rows of the adjacency matrix by Warshall's algorithm.
func (l *lowering) reaches(e *typed.Expr) value {
	from, to, set := l.expr(e.Args[0]), l.expr(e.Args[1]), l.listed(l.expr(e.Binders[0].In))
	if set.most > maskLimit {
		l.refuse(e.At, "reaches works on at most %d nodes, but this may have %d", maskLimit, set.most)
	}
	nodes := l.items(set)
	rows := make([]*core.Expr, len(nodes))
	for i, x := range nodes {
		rows[i] = core.False
		for j, y := range nodes {
			l.locals[e.Binders[0].Local], l.locals[e.Binders[1].Local] = x, y
			both := l.Lt(l.Int(max(i, j)), set.x)
			edge := l.And(both, l.guarded(both, func() value { return l.expr(e.Where) }).scalar())
			rows[i] = l.BitOr(rows[i], l.Shl(edge, l.Int(j)))
		}
	}
	for k := range rows {
		for i, row := range rows {
			rows[i] = l.BitOr(row, l.Select(l.Extract(row, k, 1), rows[k], core.False))
		}
	}
	reached, goal := core.False, core.False
	for i, node := range nodes {
		reached = l.BitOr(reached, l.Select(l.equal(from, node), rows[i], core.False))
		goal = l.BitOr(goal, l.Shl(l.equal(to, node), l.Int(i)))
	}
	return scalar(l.Ne(l.BitAnd(reached, goal), core.False))
}
