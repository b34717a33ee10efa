package inspect

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// Explain says why an atom is false in a state. If brief is set, or that proves too
// much work, the one reason is the atom itself and explained is false.
func Explain(
	y *layout.Layout, state system.State, enabled Enabled, id system.AtomID, brief bool,
) (why []system.Reason, explained bool) {
	ev, _ := evaluatorIn(y, state)
	ev.CanMove = enabled.canMove
	x := explainer{ev}
	body := ev.Recall(id)
	var within scope
	for _, b := range y.Atoms[id].Bound {
		within = x.withNames(within, []*typed.Local{b.Local})
	}
	if brief {
		return within.quote(body), false
	}
	return x.explainFalse(body, within)
}

// ExplainStep says why a step, after which epochs were shifted, breaks a property
// that uses old. Epochs are as in the state before it. From is nil for a start.
func ExplainStep(y *layout.Layout, property int, from, to system.State, shift int64) []system.Reason {
	body := y.Properties[property].Decl.Body
	if from == nil {
		body = y.Properties[property].Decl.AtStart
	}
	ev, now := evaluatorIn(y, to)
	if shift != 0 {
		problem := emit.Try(func() { now = unshifted(y, now, shift) })
		if problem != nil {
			return scope{}.quote(body)
		}
	}
	old := now
	if from != nil {
		old = knownState(ev.Emitter, from)
	}
	ev.State = y.State(ev.Emitter, now, old)
	why, _ := explainer{ev}.explainFalse(body, scope{})
	return why
}

// unshifted returns a state as it was before shift was subtracted from its epochs.
// The step stored those values, so they fit.
func unshifted(y *layout.Layout, state known, shift int64) known {
	e, bits := state.e, state.bits
	by := e.Const(-shift)
	for _, v := range y.Variables {
		if c := v.Encoding; c.HasEpochs() {
			bits = e.Deposit(bits, e.Int(v.Offset), c.Pack(e, c.ShiftEpochs(e, v.Read(e, state), by)))
		}
	}
	for _, link := range y.EpochLinks() {
		for slot := range link.Ref(e).EpochSlots() {
			holds, message := slot.Read(e, state)
			if holds == core.True {
				shifted := slot.Encoding().ShiftEpochs(e, message, by)
				bits = e.Deposit(bits, e.Int(slot.Offset), slot.Variant.Pack(e, slot.Case, shifted))
			}
		}
	}
	return known{e: e, bits: bits}
}

// A scope is what led an explanation to a part of a condition: the names bound
// around it, and all that was read to bind them and to pick that part.
type scope struct {
	bound []system.Binding
	reads eval.Reads
}

// quote gives a whole condition as the reason for its being false.
func (s scope) quote(e *typed.Expr) []system.Reason {
	return []system.Reason{{Text: e.Text, At: e.At, For: s.bound}}
}

// An explainer finds the parts of a condition that decide it, in a known state.
type explainer struct{ ev *eval.Evaluator }

// explainFalse explains a condition that is known to be false, so all that a limit
// can cost is detail.
func (x explainer) explainFalse(e *typed.Expr, within scope) (why []system.Reason, explained bool) {
	x.ev.WorkLimit = x.ev.Work + foldingWork
	problem := emit.Try(func() { why = x.explain(e, false, within) })
	if problem != nil {
		return within.quote(e), false
	}
	return why, true
}

// reading returns a scope with what evaluate reads added.
func (x explainer) reading(s scope, evaluate func()) scope {
	x.ev.Reads = s.reads.Clone()
	evaluate()
	s.reads = x.ev.Reads.Clone()
	return s
}

func (x explainer) export(v encode.Value, t *typed.Type) system.Value {
	return encode.Export(x.ev.Emitter, v, t)
}

func (x explainer) binding(local *typed.Local) system.Binding {
	return system.Binding{Name: local.Name, Value: x.export(x.ev.Locals.Get(local), local.Type)}
}

// withNames returns a scope with some names added.
func (x explainer) withNames(s scope, names []*typed.Local) scope {
	s.bound = slices.Clip(s.bound)
	for _, local := range names {
		if local.Name != hidden {
			s.bound = append(s.bound, x.binding(local))
		}
	}
	return s
}

// is reports whether a condition, which is true if it is missing, has a value.
func (x explainer) is(e *typed.Expr, truth bool) bool { return x.ev.Condition(e) == core.Bool(truth) }

// explain returns the innermost parts that give a condition the value that it has.
func (x explainer) explain(e *typed.Expr, is bool, within scope) []system.Reason {
	ev := x.ev
	switch e.Op {
	case typed.Not:
		return x.explain(e.Args[0], !is, within)
	case typed.And, typed.Or, typed.Implies:
		// One operand can settle an And as false, or an Or as true; otherwise both do.
		first := is != (e.Op == typed.Implies)
		if is == (e.Op == typed.And) {
			return append(x.explain(e.Args[0], first, within), x.explain(e.Args[1], is, within)...)
		}
		if x.is(e.Args[0], first) {
			return x.explain(e.Args[0], first, within)
		}
		return x.explain(e.Args[1], is, within)
	case typed.Forall, typed.Exists:
		if is == (e.Op == typed.Exists) {
			return x.explainInstance(e, e.Binders, is, within)
		}
	case typed.Call:
		return x.explainCall(e, is, within)
	case typed.Let:
		if readsSubject(e.Args[1]) {
			return []system.Reason{x.reason(e, is, within, e.Args[:1])}
		}
		within = x.reading(within, func() { ev.Locals.Bind(e.Local, ev.Value(e.Args[0])) })
		return x.explain(e.Args[1], is, x.withPart(within, e.Local, e.Args[0]))
	case typed.If:
		var branch int64
		within = x.reading(within, func() { branch = 2 - ev.Scalar(e.Args[0]).K })
		if isLiteral(e.Args[branch]) {
			return x.explainTest(e.Args[0], branch == 1, within)
		}
		return x.explain(e.Args[branch], is, within)
	case typed.Block:
		return x.explainBlock(e, is, within)
	}
	return []system.Reason{x.reason(e, is, within, walk.OperandsToShow(e))}
}

// explainInstance explains the first instance that settles the quantifier e, and
// looks no further. It returns nil if no way to bind the remaining binders does.
func (x explainer) explainInstance(e *typed.Expr, binders []typed.Binder, is bool, within scope) []system.Reason {
	ev := x.ev
	if len(binders) == 0 {
		if !x.is(e.Where, true) || !x.is(e.Args[0], is) {
			return nil
		}
		within = x.reading(within, func() { ev.Condition(e.Where) })
		for _, binder := range e.Binders {
			within = x.withNames(within, walk.Names(binder))
		}
		return x.explain(e.Args[0], is, within)
	}
	var domain encode.Value
	within = x.reading(within, func() { domain = encode.AsList(ev.Emitter, ev.Domain(binders[0])) })
	for i := range domain.Scalar().K {
		if ev.BindItem(binders[0], domain.At(ev.Const(i))) == core.False {
			continue
		}
		why := x.explainInstance(e, binders[1:], is, within)
		if why != nil {
			return why
		}
	}
	return nil
}

func (x explainer) explainCall(call *typed.Expr, is bool, within scope) (why []system.Reason) {
	x.ev.Reads = within.reads.Clone()
	x.ev.Call(call, func() encode.Value {
		inner := scope{bound: x.withParams(call.Def, within.bound), reads: x.ev.Reads.Clone()}
		why = x.explain(call.Def.Body, is, inner)
		return encode.Value{}
	})
	if why == nil {
		return []system.Reason{x.reason(call, is, within, walk.ArgumentsToShow(call))}
	}
	return why
}

// withParams adds the parameters of a def, but for those that repeat a name and its value.
func (x explainer) withParams(def *typed.Def, bound []system.Binding) []system.Binding {
	bound = slices.Clip(bound)
	for _, param := range def.Params {
		b := x.binding(param)
		repeats := func(other system.Binding) bool {
			return other.Name == b.Name && other.Value.String() == b.Value.String()
		}
		if b.Name != hidden && !slices.ContainsFunc(bound, repeats) {
			bound = append(bound, b)
		}
	}
	return bound
}

// reason gives a condition as a reason, with the values of some of its operands.
func (x explainer) reason(e *typed.Expr, is bool, within scope, operands []*typed.Expr) system.Reason {
	within = x.reading(within, func() { x.ev.Value(e) })
	reason := system.Reason{Text: e.Text, At: e.At, For: within.bound, True: is, Reads: within.reads.Complete()}
	for _, operand := range operands {
		value := x.export(x.ev.Value(operand), operand.Type)
		reason.Values = append(reason.Values, system.Binding{Name: operand.Text, Value: value})
		if operand.Op == typed.Count && len(operand.Binders) == 1 && operand.Binders[0].Local != nil {
			reason.Values = append(reason.Values, x.counted(operand))
		}
	}
	return reason
}

// counted returns the set of things that a count over one name counts.
func (x explainer) counted(count *typed.Expr) system.Binding {
	local := count.Binders[0].Local
	set := system.Value{Kind: system.Set}
	x.ev.Over(count, encode.AnyOf(x.ev.Emitter), func() encode.Value {
		set.Items = append(set.Items, x.binding(local).Value)
		return encode.Value{}
	})
	return system.Binding{Name: strings.TrimSuffix("counted "+local.Name, " "+hidden), Value: set}
}
