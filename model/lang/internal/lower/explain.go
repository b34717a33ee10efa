package lower

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// Judge evaluates an atom in a state, and says why if it is false.
func (y *Layout) Judge(state model.State, id model.AtomID) (holds bool, why []model.Reason, problem *model.Problem) {
	l := y.evaluator(y, state)
	problem = try(func() {
		body := l.recall(id)
		if holds = l.number(body) == core.True; !holds {
			var bound []model.Binding
			for _, f := range y.atoms[id].bound {
				bound = append(bound, l.binding(f.local))
			}
			why = l.explain(body, false, bound)
		}
	})
	return holds, why, problem
}

// ExplainStep says why a step, after which epochs were shifted, breaks a claim
// that uses old.
func (y *Layout) ExplainStep(claim int, from, to model.State, shift int64) (why []model.Reason) {
	l := y.evaluator(y, to)
	before := l.Constant(from)
	l.before, l.shift = &before, shift
	// The compiled claim has been evaluated already, so all that can be lost is the reasons.
	_ = try(func() { why = l.explain(y.properties[claim].Body, false, nil) })
	return why
}

func (l *lowering) binding(local *typed.Local) model.Binding {
	return model.Binding{Name: local.Name, Value: l.export(l.locals[local], local.Type)}
}

func (l *lowering) bindings(binders []typed.Binder) (bound []model.Binding) {
	for _, binder := range binders {
		locals := []*typed.Local{binder.Local}
		if binder.Mail != nil {
			locals = binder.Mail.Fields
		}
		for _, local := range locals {
			if local != nil {
				bound = append(bound, l.binding(local))
			}
		}
	}
	return bound
}

// explain returns the innermost parts that give a condition the value that it has.
func (l *lowering) explain(e *typed.Expr, is bool, bound []model.Binding) (why []model.Reason) {
	has := func(e *typed.Expr, truth bool) bool { return l.number(e) == core.Bool(truth) }
	switch e.Op {
	case typed.Not:
		return l.explain(e.Args[0], !is, bound)
	case typed.And, typed.Or, typed.Implies:
		// One operand can settle an And as false, or an Or as true; otherwise both do.
		first := is != (e.Op == typed.Implies)
		if is == (e.Op == typed.And) {
			return append(l.explain(e.Args[0], first, bound), l.explain(e.Args[1], is, bound)...)
		}
		if has(e.Args[0], first) {
			return l.explain(e.Args[0], first, bound)
		}
		return l.explain(e.Args[1], is, bound)
	case typed.Forall, typed.Exists:
		if is != (e.Op == typed.Exists) {
			break
		}
		l.over(e.Binders, e.Where, l.anyOf(), func() value {
			if why == nil && has(e.Args[0], is) {
				why = l.explain(e.Args[0], is, slices.Concat(bound, l.bindings(e.Binders)))
			}
			return value{}
		})
		return why
	case typed.Call:
		l.call(e, func() value {
			bound = slices.Clip(bound)
			for _, param := range e.Def.Params {
				if b := l.binding(param); !slices.ContainsFunc(bound, func(o model.Binding) bool { return o.Name == b.Name && o.Value.String() == b.Value.String() }) {
					bound = append(bound, b)
				}
			}
			why = l.explain(e.Def.Body, is, bound)
			return value{}
		})
		return why
	case typed.Let:
		l.bind(e.Local, l.expr(e.Args[0]))
		return l.explain(e.Args[1], is, bound)
	case typed.If:
		return l.explain(e.Args[2-l.number(e.Args[0]).K], is, bound)
	}
	return []model.Reason{l.reason(e, is, bound)}
}

func (l *lowering) reason(e *typed.Expr, is bool, bound []model.Binding) model.Reason {
	reason := model.Reason{Text: e.Text, At: e.At, For: bound, True: is}
	l.reads, l.readsAnything = nil, false
	l.expr(e)
	if !l.readsAnything {
		reason.Reads = append(names{}, l.reads...)
	}
	for _, operand := range telling(e) {
		reason.Values = append(reason.Values, model.Binding{Name: operand.Text, Value: l.export(l.expr(operand), operand.Type)})
		if operand.Op == typed.Count && len(operand.Binders) == 1 && operand.Binders[0].Local != nil {
			counted := model.Binding{Name: "counted " + operand.Binders[0].Local.Name, Value: model.Value{Kind: model.Set}}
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
