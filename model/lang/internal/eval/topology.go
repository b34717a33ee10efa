package eval

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/topology"
)

// topological looks up a fact of the topology.
func (ps Processes) topological(e *typed.Expr) encode.Value {
	k := ps.Kind(e.Process)
	switch e.Op {
	case typed.Diameter, typed.EdgeCount:
		return ps.ofGraph(e.Op, k)
	case typed.Weight:
		return ps.between(e, (*topology.Graph).Weight, "no edge joins %d and %d")
	case typed.Distance:
		return ps.between(e, (*topology.Graph).Distance, "no path leads from %d to %d")
	}
	return ps.ofNode(e.Op, k, ps.CheckID(k, ps.ev.Scalar(e.Args[0])))
}

func (ps Processes) ofGraph(op typed.Op, k *instance.Kind) encode.Value {
	if ps.isLate(k) {
		return ps.lookUp(op, k, core.False, core.False)
	}
	return encode.Scalar(ps.ev.Const(fact(op, ps.Graph(k), 0, 0)))
}

// ofNode returns a fact about the process with a checked id.
func (ps Processes) ofNode(op typed.Op, k *instance.Kind, id *core.Expr) encode.Value {
	if ps.isLate(k) {
		return ps.lookUp(op, k, id, core.False)
	}
	ev, g := ps.ev, ps.Graph(k)
	return ps.withID(k, id, func(p *instance.Process) encode.Value {
		ev.Poll()
		switch op {
		case typed.Neighbors:
			return encode.SetOfInts(ev.Emitter, g.Neighbors(p.ID))
		case typed.Children:
			return encode.SetOfInts(ev.Emitter, g.Children(p.ID))
		case typed.Parent:
			parent, ok := g.Parent(p.ID)
			return optionalInt(ev.Emitter, int64(parent), ok)
		}
		return encode.Scalar(ev.Const(fact(op, g, p.ID, 0)))
	})
}

// A measure is the length of the way between two nodes, if there is one.
type measure func(g *topology.Graph, from, to int) (int64, bool)

// between measures the way between two processes. If there is none, missing is the error.
func (ps Processes) between(e *typed.Expr, measure measure, missing string) encode.Value {
	ev, k := ps.ev, ps.Kind(e.Process)
	from := ps.CheckID(k, ev.Scalar(e.Args[0]))
	to := ps.CheckID(k, ev.Scalar(e.Args[1]))
	var length encode.Value
	if ps.isLate(k) {
		length = ps.lookUp(e.Op, k, from, to)
	} else {
		g := ps.Graph(k)
		length = ps.withID(k, from, func(p *instance.Process) encode.Value {
			return ps.withID(k, to, func(q *instance.Process) encode.Value {
				ev.Poll()
				length, ok := measure(g, p.ID, q.ID)
				return optionalInt(ev.Emitter, length, ok)
			})
		})
	}
	ev.Fail(ev.Not(length.Scalar()), missing, from, to)
	return length.Part(0)
}

func optionalInt(e *emit.Emitter, n int64, present bool) encode.Value {
	if !present {
		return encode.None
	}
	return encode.Optional(core.True, encode.Scalar(e.Const(n)))
}
