package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// number lowers an expression of scalar type.
func (l *lowering) number(e *typed.Expr) *core.Expr { return l.expr(e).scalar() }

func (l *lowering) exprs(list []*typed.Expr) []value {
	values := make([]value, len(list))
	for i, e := range list {
		values[i] = l.expr(e)
	}
	return values
}

// quoted is an expression's text, made safe for a format.
func quoted(e *typed.Expr) string { return strings.ReplaceAll(e.Text, "%", "%%") }

// expr emits the checks that an expression makes, and returns its value.
func (l *lowering) expr(e *typed.Expr) value {
	defer l.enter(e.At)()
	switch e.Op {
	case typed.Literal:
		return scalar(l.Const(e.Int))
	case typed.ConstRef:
		return l.named(e.Const)
	case typed.LocalRef:
		if e.Local.Assigned {
			return l.read(l.cells[e.Local])
		}
		return l.locals[e.Local]
	case typed.VarRef:
		return l.forOwner(e, func(p *process) value { return l.variable(e.Var, p) })
	case typed.Self:
		return scalar(l.Int(l.self.id))
	case typed.Call:
		return l.call(e, func() value { return l.expr(e.Def.Body) })
	case typed.Let:
		l.bind(e.Local, l.expr(e.Args[0]))
		return l.expr(e.Args[1])
	case typed.If:
		cond := l.number(e.Args[0])
		return l.choose(cond, l.under(cond, e.Args[1]), l.under(l.Not(cond), e.Args[2]))
	case typed.Old:
		l.inOld = true
		defer func() { l.inOld = false }()
		return l.expr(e.Args[0])
	case typed.And:
		first := l.number(e.Args[0])
		return scalar(l.And(first, l.under(first, e.Args[1]).scalar()))
	case typed.Or, typed.Implies:
		first := l.Eq(l.number(e.Args[0]), core.Bool(e.Op == typed.Or))
		return scalar(l.Or(first, l.under(l.Not(first), e.Args[1]).scalar()))
	case typed.Index:
		return l.indexed(e)
	case typed.Slice:
		return l.sliced(e)
	case typed.Forall, typed.Exists, typed.Count, typed.Sum, typed.Min, typed.Max, typed.SetOf, typed.SeqOf:
		if v, ok := l.precomputed(e); ok {
			return v
		}
		return l.quantified(e)
	case typed.ArrayOf:
		return l.arrayOf(e)
	case typed.Reaches:
		if v, ok := l.precomputed(e); ok {
			return v
		}
		return l.reaches(e)
	case typed.UnderDaemon:
		return scalar(core.Bool(l.Assumptions.Daemon == typed.Daemons[e.Int]))
	case typed.Faulty:
		return l.forProcess(e.Process, e.Args[0], func(p *process) value { return scalar(l.faulty(p)) })
	case typed.Next, typed.Prev, typed.Neighbors, typed.Weight, typed.Distance, typed.Parent, typed.Children,
		typed.Diameter, typed.EdgeCount:
		return l.topological(e)
	}
	return l.apply(e, l.exprs(e.Args))
}

func (l *lowering) under(cond *core.Expr, e *typed.Expr) value {
	return l.guarded(cond, func() value { return l.expr(e) })
}

// apply is the operators that always evaluate all of their operands.
func (l *lowering) apply(e *typed.Expr, args []value) value {
	a, b := record(args).part(0), record(args).part(1)
	switch e.Op {
	case typed.NoneOf:
		return none
	case typed.Wrap:
		return optional(core.True, a)
	case typed.Unwrap:
		return l.unwrap(a, e.Args[0])
	case typed.ToID:
		return scalar(l.id(l.kindOf(e.Type.Process), a.scalar()))
	case typed.Not:
		return scalar(l.Not(a.scalar()))
	case typed.Equal:
		return scalar(l.equal(a, b))
	case typed.NotEqual:
		return scalar(l.Not(l.equal(a, b)))
	case typed.Less:
		return scalar(l.less(a, b))
	case typed.LessEqual:
		return scalar(l.Not(l.less(b, a)))
	case typed.Greater:
		return scalar(l.less(b, a))
	case typed.GreaterEqual:
		return scalar(l.Not(l.less(a, b)))
	case typed.In:
		return scalar(l.contains(b, a))
	case typed.Negate:
		return scalar(l.subtract(core.False, a.scalar()))
	case typed.Abs:
		size := l.magnitude(a.scalar())
		l.overflow(l.negative(size))
		return scalar(size)
	case typed.Add, typed.Subtract, typed.Multiply, typed.Divide, typed.Modulo, typed.BitAnd, typed.Pow:
		return scalar(l.arithmetic(e.Op, a.scalar(), b.scalar()))
	case typed.Least, typed.Greatest:
		return l.extreme(a, b, e.Op == typed.Least)
	case typed.MakeStruct:
		for i, field := range e.Type.Fields {
			l.claim(args[i], field.Type, field.Name)
		}
		return record(args)
	case typed.FieldOf:
		return a.part(int(e.Int))
	}
	return l.collection(e, a, b, args)
}

func (l *lowering) collection(e *typed.Expr, a, b value, args []value) value {
	switch e.Op {
	case typed.MakeArray:
		keys := l.keysOf(e.Type)
		if len(keys) != len(args) {
			l.refuse(e.At, "this array has %d elements, but its type has %d", len(args), len(keys))
		}
		return l.array(keys, args)
	case typed.MakeSeq:
		return l.list(typed.Seq, l.Int(len(args)), args)
	case typed.MakeSet:
		set := emptySet
		for _, member := range args {
			set = l.union(set, l.singleton(member))
		}
		return set
	case typed.Len:
		if a.bounds != nil {
			l.overflow(l.And(l.Le(a.bounds[0], a.bounds[1]), l.Ne(l.Plus(l.listed(a).x, -1), l.Sub(a.bounds[1], a.bounds[0]))))
		}
		return scalar(l.listed(a).x)
	case typed.Head, typed.Tail:
		l.fail(l.Not(a.scalar()), quoted(e.Args[0])+" is empty")
		if e.Op == typed.Head {
			return a.at(core.False)
		}
		return l.slice(a, core.True, a.scalar())
	case typed.Concat:
		return l.concat(a, b)
	case typed.Union:
		return l.union(a, b)
	case typed.Difference, typed.Intersection:
		return l.sift(a, b, e.Op == typed.Intersection)
	case typed.Range:
		return l.span(a.scalar(), b.scalar())
	case typed.Universe:
		return l.universe(l.shapeFor(e.Type.Elem, purpose{what: e.Text}))
	case typed.Permutations:
		return l.permutations(a, e.Type.Elem)
	case typed.Subsets:
		return l.subsets(a)
	}
	l.refuse(e.At, "%s cannot be evaluated in one state", e.Text)
	return value{}
}

func (l *lowering) unwrap(v value, e *typed.Expr) value {
	l.fail(l.Not(v.scalar()), quoted(e)+" is none")
	return v.part(0)
}

// indexed reads an item. Where the indices of a variable differ from process to
// process, it does so for each process that may be meant.
func (l *lowering) indexed(e *typed.Expr) value {
	whole := e.Args[0]
	item := func(list value, index *core.Expr) value { return list.at(l.position(list, index, whole)) }
	if whole.Op != typed.VarRef || whole.Type.Index == nil || whole.Type.Index.Within == nil || !usesSelf(whole.Type.Index.Within) {
		list := l.expr(whole)
		return item(list, l.number(e.Args[1]))
	}
	index := l.number(e.Args[1])
	return l.forOwner(whole, func(p *process) value { return item(l.variable(whole.Var, p), index) })
}

func usesSelf(e *typed.Expr) (uses bool) {
	eachExpr(e, func(e *typed.Expr) { uses = uses || e.Op == typed.Self })
	return uses
}

// position checks an index into the array or sequence e, and counts it from 0.
func (l *lowering) position(list value, index *core.Expr, e *typed.Expr) *core.Expr {
	keys := list.keys
	if len(keys) == 0 {
		bad := l.Or(l.negative(index), l.Le(list.scalar(), index))
		l.fail(bad, quoted(e)+" has %d elements, so it has no index %d", list.scalar(), index)
		return l.Assume(index, 0, list.most-1)
	}
	first, last := keys[0], keys[len(keys)-1]
	if last-first == int64(len(keys)-1) {
		l.fail(l.Not(l.Between(index, first, last)), fmt.Sprintf("%s has the indices %d..%d, not %%d", quoted(e), first, last), index)
		return l.Assume(l.Plus(index, -first), 0, last-first)
	}
	position, found := core.False, core.False
	for i, key := range slices.Backward(keys) {
		here := l.Eq(index, l.Const(key))
		position, found = l.Select(here, l.Int(i), position), l.Or(found, here)
	}
	l.fail(l.Not(found), quoted(e)+" has no index %d", index)
	return position
}

func (l *lowering) sliced(e *typed.Expr) value {
	s := l.listed(l.expr(e.Args[0]))
	from, to := core.False, s.x
	if e.Args[1] != nil {
		from = l.number(e.Args[1])
	}
	if e.Args[2] != nil {
		to = l.number(e.Args[2])
	}
	bad := l.Or(l.negative(from), l.Or(l.Lt(to, from), l.Lt(s.x, to)))
	l.fail(bad, quoted(e.Args[0])+" has %d elements, so it has no slice [%d:%d]", s.x, from, to)
	return l.slice(s, l.Assume(from, 0, s.most), l.Assume(to, 0, s.most))
}

// bind gives a name its value.
func (l *lowering) bind(local *typed.Local, v value) {
	if local.Assigned {
		l.cells[local] = l.cell(l.shapeFor(local.Type, purpose{what: local.Name, scratch: true}))
		l.write(l.cells[local], v)
		return
	}
	if local.Declared {
		l.claim(v, local.Type, local.Name)
	}
	l.locals[local] = v
}

func (l *lowering) bindAll(locals []*typed.Local, values []value) {
	for i, local := range locals {
		if local != nil {
			l.bind(local, record(values).part(i))
		}
	}
}

// call binds the parameters of a def, and returns what body makes of it.
func (l *lowering) call(e *typed.Expr, body func() value) value {
	if e.Def.Owner == nil {
		l.bindAll(e.Def.Params, l.exprs(e.Args))
		return body()
	}
	kind := l.kindOf(e.Def.Owner)
	id, args := l.id(kind, l.number(e.Args[0])), l.exprs(e.Args[1:])
	return l.forID(kind, id, func(p *process) (result value) {
		l.as(p, func() {
			l.bindAll(e.Def.Params, args)
			result = body()
		})
		return result
	})
}

// id checks that there is such a process.
func (l *lowering) id(k *kind, x *core.Expr) *core.Expr {
	last := int64(len(k.members) - 1)
	l.fail(l.Not(l.Between(x, 0, last)), "there is no "+k.decl.Name+"[%d]", x)
	return l.Assume(x, 0, last)
}

// forID returns what compute gives for the process with an id.
func (l *lowering) forID(k *kind, id *core.Expr, compute func(*process) value) value {
	return l.among(id, 0, int64(len(k.members)-1), func(i int64) value {
		return l.guarded(l.Eq(id, l.Const(i)), func() value { return compute(k.members[i]) })
	})
}

func (l *lowering) forProcess(decl *typed.Process, id *typed.Expr, compute func(*process) value) value {
	k := l.kindOf(decl)
	return l.forID(k, l.id(k, l.number(id)), compute)
}

// forOwner is forProcess for the owner of the variable that e names.
func (l *lowering) forOwner(e *typed.Expr, compute func(*process) value) value {
	if e.Var.Owner == l.Spec.Top {
		return compute(l.top)
	}
	return l.forProcess(e.Var.Owner, e.Args[0], compute)
}
