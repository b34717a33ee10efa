package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/topology"
)

// topological looks up a fact of the topology.
func (l *lowering) topological(e *typed.Expr) value {
	k := l.kindOf(e.Process)
	g := l.graphOf(k)
	switch e.Op {
	case typed.Diameter:
		return scalar(l.Int(g.Diameter()))
	case typed.EdgeCount:
		return scalar(l.Int(g.EdgeCount()))
	case typed.Weight, typed.Distance:
		measure, missing := g.Distance, "no path leads from %d to %d"
		if e.Op == typed.Weight {
			measure, missing = g.Weight, "no edge joins %d and %d"
		}
		from, to := l.id(k, l.number(e.Args[0])), l.id(k, l.number(e.Args[1]))
		length := l.forID(k, from, func(p *process) value {
			return l.forID(k, to, func(q *process) value {
				l.poll()
				length, ok := measure(p.id, q.id)
				return l.maybe(length, ok)
			})
		})
		l.fail(l.Not(length.scalar()), missing, from, to)
		return length.part(0)
	}
	return l.forProcess(e.Process, e.Args[0], func(p *process) value {
		l.poll()
		switch e.Op {
		case typed.Next:
			return scalar(l.Int(g.Next(p.id)))
		case typed.Prev:
			return scalar(l.Int(g.Prev(p.id)))
		case typed.Neighbors:
			return l.setOfInts(g.Neighbors(p.id))
		case typed.Children:
			return l.setOfInts(g.Children(p.id))
		}
		parent, ok := g.Parent(p.id)
		return l.maybe(int64(parent), ok)
	})
}

func (l *lowering) maybe(n int64, ok bool) value {
	if !ok {
		return none
	}
	return optional(core.True, scalar(l.Const(n)))
}

// topologyOf returns what the setting or else the spec says of a kind's topology.
// A setting reaches the kinds that name a topology or, if none does, every array
// of processes.
func (in *Instance) topologyOf(decl *typed.Process) *typed.Topology {
	if in.Assumptions.Topology != nil && in.shaped(decl) {
		return in.Assumptions.Topology
	}
	if decl.Topology != nil {
		return decl.Topology
	}
	return &typed.Topology{Name: "complete"}
}

func (in *Instance) shaped(decl *typed.Process) bool {
	for _, other := range in.Spec.Processes {
		if other.Topology != nil {
			return decl.Topology != nil
		}
	}
	return decl.Count != nil
}

func (l *lowering) graphOf(k *kind) *topology.Graph {
	if k.graph != nil {
		return k.graph
	}
	written := l.topologyOf(k.decl)
	if k.decl.Symmetric && written.Name != "complete" {
		l.refuse(k.decl.At, "%s is symmetric, so its topology must be complete, not %s", k.decl.Name, written.Name)
	}
	var err error
	switch {
	case topology.IsFamily(written.Name):
		if k.graph = l.member; k.graph == nil || k.graph.Size() != len(k.members) {
			l.refuse(l.at, "this must not depend on which of the %s is chosen", written.Name)
		}
	case written.Name == "graph":
		edges := make([]topology.Edge, len(written.Edges))
		for i, edge := range written.Edges {
			edges[i] = topology.Edge{From: int(l.constantInt(edge.From)), To: int(l.constantInt(edge.To)), Weight: 1}
			if edge.Weight != nil {
				edges[i].Weight = l.constantInt(edge.Weight)
			}
		}
		k.graph, err = topology.FromEdges(len(k.members), edges)
	default:
		k.graph, err = topology.Named(written.Name, len(k.members))
	}
	if err != nil {
		l.refuse(k.decl.At, "the topology of %s: %v", k.decl.Name, err)
	}
	return k.graph
}
