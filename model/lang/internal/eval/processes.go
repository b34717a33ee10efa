package eval

import (
	"cmp"
	"fmt"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/topology"
)

// Processes finds the processes that expressions name. While an instance is being prepared,
// it makes each kind and each graph on first use, since they depend on constants and
// constants may depend on them.
type Processes struct{ ev *Evaluator }

// Kind returns the processes of a declaration.
func (ps Processes) Kind(decl *typed.Process) *instance.Kind {
	kinds := ps.ev.Instance.Kinds
	if k := kinds[decl]; k != nil {
		return k
	}
	k := &instance.Kind{Decl: decl}
	for id := range ps.count(decl) {
		p := &instance.Process{Kind: k, ID: id, Name: decl.Name}
		if decl.Count != nil {
			p.Name = fmt.Sprintf("%s[%d]", decl.Name, id)
		}
		k.Members = append(k.Members, p)
	}
	kinds[decl] = k
	return k
}

func (ps Processes) count(decl *typed.Process) int {
	if decl.Count == nil {
		return 1
	}
	const limit = instance.ProcessLimit
	count := ps.ev.ConstantInt(decl.Count)
	if count < 0 || count > limit {
		emit.Refuse(decl.Count.At, "the number of processes must be from 0 to %d, but is %d", limit, count)
	}
	return int(count)
}

// Graph returns the topology of a kind.
func (ps Processes) Graph(k *instance.Kind) *topology.Graph {
	if k.Graph != nil {
		return k.Graph
	}
	in := ps.ev.Instance
	written := in.TopologyOf(k.Decl)
	var err error
	switch {
	case topology.IsFamily(written.Name):
		k.Graph = in.Chosen
		if k.Graph == nil || k.Graph.Size() != len(k.Members) {
			ps.ev.Refuse("this must not depend on which of the %s is chosen", written.Name)
		}
	case written.Graph != nil:
		k.Graph = written.Graph
	case written.Name == "graph":
		k.Graph, err = topology.FromEdges(len(k.Members), ps.edges(written))
	case written.Name == "digraph":
		k.Graph, err = topology.Digraph(len(k.Members), ps.edges(written))
	case written.Name == "grid":
		k.Graph, err = topology.Grid(ps.sides(written))
	case written.Name == "torus":
		k.Graph, err = topology.Torus(ps.sides(written))
	default:
		k.Graph, err = topology.Named(written.Name, len(k.Members))
	}
	if err != nil {
		emit.Refuse(k.Decl.At, "the topology of %s: %v", k.Decl.Name, err)
	}
	if size := k.Graph.Size(); size != len(k.Members) {
		name := cmp.Or(written.File.Name, k.Graph.String())
		emit.Refuse(k.Decl.At, "the topology of %s: the number of nodes in %s is %d, but that of processes is %d; "+
			"make them equal", k.Decl.Name, name, size, len(k.Members))
	}
	return k.Graph
}

func (ps Processes) sides(written *typed.Topology) (rows, columns int) {
	side := func(e *typed.Expr) int {
		n := ps.ev.ConstantInt(e)
		if n < 1 || n > instance.ProcessLimit {
			emit.Refuse(e.At, "a %s has from 1 to %d rows and columns, not %d", written.Name, instance.ProcessLimit, n)
		}
		return int(n)
	}
	return side(written.Sides[0]), side(written.Sides[1])
}

func (ps Processes) edges(written *typed.Topology) []topology.Edge {
	edges := make([]topology.Edge, len(written.Edges))
	for i, edge := range written.Edges {
		from, to := ps.ev.ConstantInt(edge.From), ps.ev.ConstantInt(edge.To)
		edges[i] = topology.Edge{From: int(from), To: int(to), Weight: 1}
		if edge.Weight != nil {
			edges[i].Weight = ps.ev.ConstantInt(edge.Weight)
		}
	}
	return edges
}

// CheckID checks that a kind has a process with an id, and returns the id.
func (ps Processes) CheckID(k *instance.Kind, id *core.Expr) *core.Expr {
	ev, last := ps.ev, int64(len(k.Members)-1)
	ev.Fail(ev.Not(ev.Between(id, 0, last)), "there is no "+k.Decl.Name+"[%d]", id)
	return ev.Assume(id, 0, last)
}

// A PerProcess computes something for one process. Where an id is not known, it is called
// for each process that may be meant, and what it emits runs only if that one is.
type PerProcess func(*instance.Process) encode.Value

// withID returns what compute gives for the process with a checked id.
func (ps Processes) withID(k *instance.Kind, id *core.Expr, compute PerProcess) encode.Value {
	e := ps.ev.Emitter
	return encode.Among(e, id, len(k.Members), func(i int64) encode.Value {
		return encode.Guarded(e, e.Eq(id, e.Const(i)), func() encode.Value { return compute(k.Members[i]) })
	})
}

// named returns what compute gives for the process that an expression names.
func (ps Processes) named(decl *typed.Process, id *typed.Expr, compute PerProcess) encode.Value {
	k := ps.Kind(decl)
	return ps.withID(k, ps.CheckID(k, ps.ev.Scalar(id)), compute)
}

// Owner returns what compute gives for the owner of the variable that ref names.
func (ps Processes) Owner(ref *typed.Expr, compute PerProcess) encode.Value {
	if top := ps.ev.Instance.Top; ref.Var.Owner == top.Decl {
		return compute(top)
	}
	return ps.named(ref.Var.Owner, ref.Args[0], compute)
}
