// Package naive interprets a typed spec in the plainest way, on trees and maps,
// so that tests have something to compare the compiler with. It shares no code
// with the compiler, and only tests import it.
package naive

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/topology"
)

// An Instance is a spec with one value for each parameter and one topology for
// each kind of process.
type Instance struct {
	spec      *typed.Spec
	overrides map[*typed.Const]*typed.Expr
	network   typed.Network
	faults    typed.Faults
	daemon    string
	reads     string
	early     bool // timeouts may fire at any time
	graphs    map[*typed.Process]*topology.Graph
	processes []process
}

// A process is one member of a kind. The top level is the only one of its kind.
type process struct {
	kind *typed.Process
	id   int64
}

// Instances returns one instance for each member of the spec's family of
// topologies, or else just one. Each override must have a single value.
func Instances(spec *typed.Spec, setting typed.Setting) ([]*Instance, error) {
	given, written := setting.Assumptions, spec.Assumptions
	base := Instance{
		spec:      spec,
		overrides: map[*typed.Const]*typed.Expr{},
		network:   *cmp.Or(given.Network, written.Network, &typed.Network{}),
		faults:    *cmp.Or(given.Faults, written.Faults, &typed.Faults{}),
		daemon:    cmp.Or(given.Daemon, written.Daemon, "central"),
		reads:     cmp.Or(given.Reads, written.Reads, "any"),
		early:     cmp.Or(given.Timeouts, written.Timeouts) == "early",
	}
	if base.network.Adds && written.Network != nil {
		base.network.Unordered = written.Network.Unordered
		base.network.Synchronous = written.Network.Synchronous
		base.network.Lossy = base.network.Lossy || written.Network.Lossy
		base.network.Duplicating = base.network.Duplicating || written.Network.Duplicating
	}
	if base.network.Synchronous {
		base.daemon = "synchronous"
	}
	for _, override := range setting.Params {
		base.overrides[override.Param] = override.Values[0]
	}
	instances := []*Instance{&base}
	hasTopology := func(kind *typed.Process) bool { return kind.Topology != nil }
	for _, kind := range spec.Processes {
		declared := kind.Topology
		if declared != nil || kind.Count != nil && !slices.ContainsFunc(spec.Processes, hasTopology) {
			declared = cmp.Or(given.Topology, written.Topology, declared)
		}
		graphs, err := base.members(declared, int(base.count(kind)))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", kind.Name, err)
		}
		var extended []*Instance
		for _, partial := range instances {
			for _, graph := range graphs {
				extended = append(extended, partial.with(kind, graph))
			}
		}
		instances = extended
	}
	return instances, nil
}

func (in Instance) with(kind *typed.Process, graph *topology.Graph) *Instance {
	graphs := map[*typed.Process]*topology.Graph{kind: graph}
	for other, g := range in.graphs {
		graphs[other] = g
	}
	in.graphs = graphs
	in.processes = append([]process(nil), in.processes...)
	for id := range in.count(kind) {
		in.processes = append(in.processes, process{kind, id})
	}
	return &in
}

func (in *Instance) members(declared *typed.Topology, n int) ([]*topology.Graph, error) {
	declared = cmp.Or(declared, &typed.Topology{Name: "complete"})
	if topology.IsFamily(declared.Name) {
		return topology.Family(declared.Name, n)
	}
	graph, err := in.graph(declared, n)
	return []*topology.Graph{graph}, err
}

func (in *Instance) graph(declared *typed.Topology, n int) (*topology.Graph, error) {
	number := func(e *typed.Expr) int { return int(in.constant(e, 0)) }
	var edges []topology.Edge
	for _, e := range declared.Edges {
		edges = append(edges, topology.Edge{From: number(e.From), To: number(e.To), Weight: in.constant(e.Weight, 1)})
	}
	switch declared.Name {
	case "graph":
		return topology.FromEdges(n, edges)
	case "digraph":
		return topology.Digraph(n, edges)
	case "grid":
		return topology.Grid(number(declared.Sides[0]), number(declared.Sides[1]))
	case "torus":
		return topology.Torus(number(declared.Sides[0]), number(declared.Sides[1]))
	}
	if declared.Graph != nil {
		return declared.Graph, nil
	}
	return topology.Named(declared.Name, n)
}

func (in *Instance) constant(e *typed.Expr, absent int64) int64 {
	if e == nil {
		return absent
	}
	return in.scope(nil, in.top()).eval(e).n
}

func (in *Instance) count(kind *typed.Process) int64 { return in.constant(kind.Count, 1) }

func (in *Instance) top() process { return process{kind: in.spec.Top} }

// everyone lists the top level and then the processes.
func (in *Instance) everyone() []process { return append([]process{in.top()}, in.processes...) }

func (in *Instance) maySend(from, to process) bool {
	if from.kind != to.kind || from == to {
		return true
	}
	_, adjacent := in.graphs[from.kind].Weight(int(from.id), int(to.id))
	return adjacent
}
