package eval

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
)

// Value emits the checks that an expression makes, and returns its value.
func (ev *Evaluator) Value(e *typed.Expr) encode.Value {
	defer ev.Enter(e.At)()
	switch e.Op {
	case typed.Literal:
		return encode.Scalar(ev.Const(e.Int))
	case typed.ConstRef:
		return ev.constants.referred(e)
	case typed.LocalRef:
		return ev.Locals.Get(e.Local)
	case typed.VarRef:
		return ev.variableRef(e)
	case typed.Self:
		return encode.Scalar(ev.Int(ev.Self.ID))
	case typed.Call:
		return ev.Call(e, func() encode.Value { return ev.Value(e.Def.Body) })
	case typed.Let:
		ev.Locals.Bind(e.Local, ev.Value(e.Args[0]))
		return ev.Value(e.Args[1])
	case typed.If:
		cond := ev.Scalar(e.Args[0])
		return encode.Choose(ev.Emitter, cond, ev.Under(cond, e.Args[1]), ev.Under(ev.Not(cond), e.Args[2]))
	case typed.Old:
		return ev.old(e.Args[0])
	case typed.Block:
		return ev.blockValue(e)
	case typed.Error:
		ev.Fail(core.True, emit.Verbatim(e.String))
		return encode.Value{}
	case typed.And:
		first := ev.Scalar(e.Args[0])
		return encode.Scalar(ev.And(first, ev.Under(first, e.Args[1]).Scalar()))
	case typed.Or, typed.Implies:
		settled := ev.Eq(ev.Scalar(e.Args[0]), core.Bool(e.Op == typed.Or))
		return encode.Scalar(ev.Or(settled, ev.Under(ev.Not(settled), e.Args[1]).Scalar()))
	case typed.Index:
		return ev.indexed(e)
	case typed.Slice:
		return ev.sliced(e)
	case typed.Forall, typed.Exists, typed.Count, typed.Sum, typed.Min, typed.Max, typed.SetOf, typed.SeqOf,
		typed.The, typed.UnionOf, typed.Reaches:
		return ev.quantified(e)
	case typed.MakeMap:
		return ev.makeMap(e)
	case typed.ArrayOf:
		return ev.arrayOf(e)
	case typed.UnderDaemon:
		return encode.Scalar(core.Bool(ev.Instance.Assumptions.Daemon == typed.Daemons[e.Int]))
	case typed.Faulty:
		faulty := func(p *instance.Process) encode.Value { return encode.Scalar(ev.Faulty(p)) }
		return ev.Processes.named(e.Process, e.Args[0], faulty)
	case typed.Enabled:
		return ev.enabled(e)
	case typed.Connected:
		return ev.connected(e)
	case typed.ToID:
		id := ev.Scalar(e.Args[0])
		return encode.Scalar(ev.Processes.CheckID(ev.Processes.Kind(e.Type.Process), id))
	case typed.Next, typed.Prev, typed.Neighbors, typed.Weight, typed.Distance, typed.Parent, typed.Children,
		typed.Diameter, typed.EdgeCount:
		return ev.Processes.topological(e)
	}
	return operation{ev.Emitter, ev.Types, e, ev.Values(e.Args)}.result()
}

// Values evaluates some expressions, in order.
func (ev *Evaluator) Values(list []*typed.Expr) []encode.Value {
	values := make([]encode.Value, len(list))
	for i, e := range list {
		values[i] = ev.Value(e)
	}
	return values
}

// Scalar is Value for an expression of scalar type.
func (ev *Evaluator) Scalar(e *typed.Expr) *core.Expr { return ev.Value(e).Scalar() }

// Condition is Scalar for a condition that may be missing, and is then true.
func (ev *Evaluator) Condition(e *typed.Expr) *core.Expr {
	if e == nil {
		return core.True
	}
	return ev.Scalar(e)
}

// Under evaluates an expression only where cond is true. Elsewhere the value is anything.
func (ev *Evaluator) Under(cond *core.Expr, e *typed.Expr) encode.Value {
	return encode.Guarded(ev.Emitter, cond, func() encode.Value { return ev.Value(e) })
}

// Call binds the parameters of a def, and returns what body makes of it.
func (ev *Evaluator) Call(e *typed.Expr, body func() encode.Value) encode.Value {
	if e.Def.Owner == nil {
		ev.Locals.BindAll(e.Def.Params, ev.Values(e.Args))
		return body()
	}
	kind := ev.Processes.Kind(e.Def.Owner)
	id := ev.Processes.CheckID(kind, ev.Scalar(e.Args[0]))
	args := ev.Values(e.Args[1:])
	return ev.Processes.withID(kind, id, func(p *instance.Process) (result encode.Value) {
		ev.As(p, func() {
			ev.Locals.BindAll(e.Def.Params, args)
			result = body()
		})
		return result
	})
}
