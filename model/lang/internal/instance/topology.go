package instance

import (
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/typed"
)

// Member names the instance's member of a family of topologies, if there is one.
func (in *Instance) Member() string {
	if in.Chosen == nil {
		return ""
	}
	return in.Chosen.String()
}

// TopologyOf returns what the setting or else the spec says of a kind's topology.
func (in *Instance) TopologyOf(decl *typed.Process) *typed.Topology {
	if in.Assumptions.Topology != nil && in.TakesTopology(decl) {
		return in.Assumptions.Topology
	}
	if decl.Topology != nil {
		return decl.Topology
	}
	return &typed.Topology{Name: "complete"}
}

// TakesTopology reports whether a topology in a setting applies to a kind. It applies to the
// kinds that name a topology or, if none does, to every array of processes.
func (in *Instance) TakesTopology(decl *typed.Process) bool {
	for _, other := range in.Spec.Processes {
		if other.Topology != nil {
			return decl.Topology != nil
		}
	}
	return decl.Count != nil
}

// Between returns the members whose ids are from lo to hi.
func (k *Kind) Between(lo, hi int64) []*Process {
	lo, hi = max(lo, 0), min(hi, int64(len(k.Members)-1))
	if lo > hi {
		return nil
	}
	return k.Members[lo : hi+1]
}

// MaySendTo reports whether the topology has room for a link to another process.
func (p *Process) MaySendTo(to *Process) bool {
	if p.Kind != to.Kind || p == to {
		return true
	}
	if p.Graph == nil {
		emit.Refuse(p.Decl.At, "this must not depend on which graph is chosen")
	}
	_, adjacent := p.Graph.Weight(p.ID, to.ID)
	return adjacent
}

// Adjacent reports whether two processes differ, and one of them may send to the other.
func (p *Process) Adjacent(q *Process) bool { return p != q && (p.MaySendTo(q) || q.MaySendTo(p)) }

// Neighbours is Adjacent for processes that are given by index. The top level is adjacent to all.
func (in *Instance) Neighbours(p, q int) bool {
	if p == in.Top.Index || q == in.Top.Index {
		return p != q
	}
	return in.Processes[p].Adjacent(in.Processes[q])
}
