package eval

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
)

// topological looks up a fact of the topology.
func (ps Processes) topological(e *typed.Expr) encode.Value {
	ev := ps.ev
	g := ps.Graph(ps.Kind(e.Process))
	switch e.Op {
	case typed.Diameter:
		return encode.Scalar(ev.Int(g.Diameter()))
	case typed.EdgeCount:
		return encode.Scalar(ev.Int(g.EdgeCount()))
	case typed.Weight:
		return ps.between(e, g.Weight, "no edge joins %d and %d")
	case typed.Distance:
		return ps.between(e, g.Distance, "no path leads from %d to %d")
	}
	return ps.named(e.Process, e.Args[0], func(p *instance.Process) encode.Value {
		ev.Poll()
		switch e.Op {
		case typed.Next:
			return encode.Scalar(ev.Int(g.Next(p.ID)))
		case typed.Prev:
			return encode.Scalar(ev.Int(g.Prev(p.ID)))
		case typed.Neighbors:
			return encode.SetOfInts(ev.Emitter, g.Neighbors(p.ID))
		case typed.Children:
			return encode.SetOfInts(ev.Emitter, g.Children(p.ID))
		}
		parent, ok := g.Parent(p.ID)
		return optionalInt(ev.Emitter, int64(parent), ok)
	})
}

// between measures the way between two processes. If there is none, missing is the error.
func (ps Processes) between(e *typed.Expr, measure func(from, to int) (int64, bool), missing string) encode.Value {
	ev, k := ps.ev, ps.Kind(e.Process)
	from := ps.CheckID(k, ev.Scalar(e.Args[0]))
	to := ps.CheckID(k, ev.Scalar(e.Args[1]))
	length := ps.withID(k, from, func(p *instance.Process) encode.Value {
		return ps.withID(k, to, func(q *instance.Process) encode.Value {
			ev.Poll()
			length, ok := measure(p.ID, q.ID)
			return optionalInt(ev.Emitter, length, ok)
		})
	})
	ev.Fail(ev.Not(length.Scalar()), missing, from, to)
	return length.Part(0)
}

func optionalInt(e *emit.Emitter, n int64, present bool) encode.Value {
	if !present {
		return encode.None
	}
	return encode.Optional(core.True, encode.Scalar(e.Const(n)))
}
