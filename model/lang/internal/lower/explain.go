package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Explain says why an atom is false in a state. If brief is set, or that proves too
// much work, the one reason is the atom itself and explained is false.
func (y *Layout) Explain(state system.State, id system.AtomID, brief bool) (why []system.Reason, explained bool) {
	l := y.evaluator(y, state)
	body := l.recall(id)
	var within grounds
	for _, f := range y.atoms[id].bound {
		within.bound = append(within.bound, l.binding(f.local))
	}
	if brief {
		return within.quote(body), false
	}
	return l.explainFalse(body, within)
}

// ExplainStep says why a step, after which epochs were shifted, breaks a claim
// that uses old. Epochs are as in the state before it. From is nil for a start.
func (y *Layout) ExplainStep(claim int, from, to system.State, shift int64) []system.Reason {
	l := y.evaluator(y, to)
	body := y.properties[claim].AtStart
	if from != nil {
		body, l.before = y.properties[claim].Body, new(l.Constant(from))
	}
	if shift != 0 && try(func() { l.now = new(l.unshifted(shift)) }) != nil {
		return grounds{}.quote(body)
	}
	why, _ := l.explainFalse(body, grounds{})
	return why
}

// unshifted returns the known state as it was before shift was subtracted from its
// epochs. The step stored those values, so they fit.
func (l *lowering) unshifted(shift int64) core.Bits {
	state, by := *l.now, l.Const(-shift)
	for _, v := range l.layout.ordered {
		if v.shape.hasEpochs() {
			state = l.Deposit(state, l.Int(v.offset), l.pack(l.shifted(l.read(v.place()), v.shape, by), v.shape))
		}
	}
	l.eachEpochMessage(func(k *link, slot field, which int, holds *core.Expr, message value) {
		if s := k.slot.shapes[which]; holds == core.True {
			state = l.Deposit(state, l.Int(slot.offset), l.wrap(k.slot, which, l.pack(l.shifted(message, s, by), s)))
		}
	})
	return state
}

// explainFalse explains a condition that is known to be false, so all that a limit
// can cost is detail.
func (l *lowering) explainFalse(e *typed.Expr, within grounds) (why []system.Reason, explained bool) {
	l.limit = l.Work + judgingWork
	if try(func() { why = l.explain(e, false, within) }) != nil {
		return within.quote(e), false
	}
	return why, true
}

// grounds are what led an explanation to a part of a condition: the names bound
// around it, and all that was read to bind them and to pick that part.
type grounds struct {
	bound         []system.Binding
	reads         names
	readsAnything bool
}

// quote gives a whole condition as the reason for its being false.
func (g grounds) quote(e *typed.Expr) []system.Reason {
	return []system.Reason{{Text: e.Text, At: e.At, For: g.bound}}
}

// reading returns the grounds with what evaluate reads added.
func (l *lowering) reading(g grounds, evaluate func()) grounds {
	l.reads, l.readsAnything = slices.Clone(g.reads), g.readsAnything
	evaluate()
	return g.withReads(l)
}

func (g grounds) withReads(l *lowering) grounds {
	g.reads, g.readsAnything = slices.Clone(l.reads), l.readsAnything
	return g
}

func (l *lowering) binding(local *typed.Local) system.Binding {
	return system.Binding{Name: local.Name, Value: l.export(l.locals[local], local.Type)}
}

func (l *lowering) bindings(binder typed.Binder) (bound []system.Binding) {
	locals := []*typed.Local{binder.Local}
	if binder.Mail != nil {
		locals = binder.Mail.Fields
	}
	for _, local := range locals {
		if local != nil {
			bound = append(bound, l.binding(local))
		}
	}
	return bound
}

func (l *lowering) is(e *typed.Expr, truth bool) bool { return l.number(e) == core.Bool(truth) }

// explain returns the innermost parts that give a condition the value that it has.
func (l *lowering) explain(e *typed.Expr, is bool, within grounds) (why []system.Reason) {
	switch e.Op {
	case typed.Not:
		return l.explain(e.Args[0], !is, within)
	case typed.And, typed.Or, typed.Implies:
		// One operand can settle an And as false, or an Or as true; otherwise both do.
		first := is != (e.Op == typed.Implies)
		if is == (e.Op == typed.And) {
			return append(l.explain(e.Args[0], first, within), l.explain(e.Args[1], is, within)...)
		}
		if l.is(e.Args[0], first) {
			return l.explain(e.Args[0], first, within)
		}
		return l.explain(e.Args[1], is, within)
	case typed.Forall, typed.Exists:
		if is == (e.Op == typed.Exists) {
			return l.explainInstance(e, e.Binders, is, within)
		}
	case typed.Call:
		l.reading(within, func() {
			l.call(e, func() value {
				why = l.explain(e.Def.Body, is, l.withParams(e.Def, within.withReads(l)))
				return value{}
			})
		})
		return why
	case typed.Let:
		within = l.reading(within, func() { l.bind(e.Local, l.expr(e.Args[0])) })
		return l.explain(e.Args[1], is, within)
	case typed.If:
		var branch int64
		within = l.reading(within, func() { branch = 2 - l.number(e.Args[0]).K })
		return l.explain(e.Args[branch], is, within)
	}
	return []system.Reason{l.reason(e, is, within)}
}

// explainInstance explains the first instance that settles the quantifier e, and
// looks no further. It returns nil if no way to bind the remaining binders does.
func (l *lowering) explainInstance(e *typed.Expr, binders []typed.Binder, is bool, within grounds) []system.Reason {
	if len(binders) == 0 {
		if l.condition(e.Where) != core.True || !l.is(e.Args[0], is) {
			return nil
		}
		within = l.reading(within, func() { l.condition(e.Where) })
		within.bound = slices.Clip(within.bound)
		for _, binder := range e.Binders {
			within.bound = append(within.bound, l.bindings(binder)...)
		}
		return l.explain(e.Args[0], is, within)
	}
	var domain value
	within = l.reading(within, func() { domain = l.listed(l.domain(binders[0])) })
	for i := range domain.scalar().K {
		l.bindItem(binders[0], domain.at(l.Const(i)))
		if why := l.explainInstance(e, binders[1:], is, within); why != nil {
			return why
		}
	}
	return nil
}

// withParams adds the parameters of a def, but for those that repeat a name and its value.
func (l *lowering) withParams(def *typed.Def, g grounds) grounds {
	g.bound = slices.Clip(g.bound)
	for _, param := range def.Params {
		b := l.binding(param)
		repeats := func(other system.Binding) bool {
			return other.Name == b.Name && other.Value.String() == b.Value.String()
		}
		if !slices.ContainsFunc(g.bound, repeats) {
			g.bound = append(g.bound, b)
		}
	}
	return g
}

func (l *lowering) reason(e *typed.Expr, is bool, within grounds) system.Reason {
	reason := system.Reason{Text: e.Text, At: e.At, For: within.bound, True: is}
	within = l.reading(within, func() { l.expr(e) })
	if !within.readsAnything {
		reason.Reads = append(names{}, within.reads...)
	}
	for _, operand := range telling(e) {
		reason.Values = append(reason.Values, system.Binding{Name: operand.Text, Value: l.export(l.expr(operand), operand.Type)})
		if operand.Op == typed.Count && len(operand.Binders) == 1 && operand.Binders[0].Local != nil {
			counted := system.Binding{Name: "counted " + operand.Binders[0].Local.Name, Value: system.Value{Kind: system.Set}}
			l.over(operand.Binders, operand.Where, l.anyOf(), func() value {
				counted.Value.Items = append(counted.Value.Items, l.binding(operand.Binders[0].Local).Value)
				return value{}
			})
			reason.Values = append(reason.Values, counted)
		}
	}
	return reason
}

// telling returns the operands of a comparison whose values a reader cannot see
// in its text.
func telling(e *typed.Expr) (operands []*typed.Expr) {
	if e.Op < typed.Equal || e.Op > typed.In {
		return nil
	}
	for _, operand := range e.Args {
		inner := operand
		if inner.Op == typed.Wrap {
			inner = inner.Args[0]
		}
		if op := inner.Op; op != typed.Literal && op != typed.NoneOf && op != typed.Universe && op != typed.Range &&
			op != typed.Subsets && op != typed.Permutations && (op != typed.MakeSet || mentions(inner, typed.ConstRef, typed.Call)) {
			operands = append(operands, operand)
		}
	}
	return operands
}
