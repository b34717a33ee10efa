// Package graphtest builds small state graphs from lists of edges, for tests.
package graphtest

import (
	"context"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// A Node is a state. Bit i of Atoms is atom i.
type Node struct {
	Atoms uint64
	Final bool
	Edges []Edge
}

// An Edge leads to the node with index To.
type Edge struct {
	To    int
	Label system.Label
}

// Build returns the graph of the nodes that node 0 leads to, which is closed when the test
// ends. The explorer numbers the states its own way: State(id)[0] is the index of the node.
func Build(t *testing.T, nodes []Node) *explorer.Graph {
	t.Helper()
	p := &program{nodes: nodes, labels: []system.Label{{}}} // the first is that of the start edge
	for _, node := range nodes {
		p.firstLabel = append(p.firstLabel, len(p.labels))
		for _, edge := range node.Edges {
			p.labels = append(p.labels, edge.Label)
		}
	}
	info := &system.Info{StateBytes: 4, Atoms: make([]system.Atom, 64)}
	g, err := explorer.BuildGraph(t.Context(), info, p, nil, explorer.Options{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

// A program is its own worker, since it has no state. Each edge has a label of its own.
type program struct {
	nodes      []Node
	labels     []system.Label
	firstLabel []int // for each node
}

func (p *program) Worker() (system.Worker, error) { return p, nil }
func (p *program) Reductions() system.Reductions  { return system.Reductions{} }
func (p *program) Labels() []system.Label         { return p.labels }
func (p *program) Close()                         {}
func (p *program) Represent(system.State) error   { return nil }
func (p *program) Fired() []bool                  { return nil }

func (p *program) Start(_ context.Context, yield func(*system.Batch) bool) error {
	yield(&system.Batch{
		Ends: []uint32{1}, Status: []system.Status{0}, Atoms: []uint64{0},
		Targets: []uint64{0}, Labels: []system.LabelID{0},
	})
	return nil
}

func (p *program) Expand(_ context.Context, states []uint64) (*system.Batch, error) {
	batch := &system.Batch{}
	for _, index := range states {
		node := p.nodes[index]
		for i, edge := range node.Edges {
			batch.Targets = append(batch.Targets, uint64(edge.To))
			batch.Labels = append(batch.Labels, system.LabelID(p.firstLabel[index]+i))
		}
		var status system.Status
		if node.Final {
			status = system.Final
		}
		batch.Ends = append(batch.Ends, uint32(len(batch.Targets)))
		batch.Status = append(batch.Status, status)
		batch.Atoms = append(batch.Atoms, node.Atoms)
	}
	batch.Transitions = len(batch.Targets)
	return batch, nil
}
