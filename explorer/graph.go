package explorer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// An ID numbers a state of a Graph, from 0, in order of depth.
type ID = uint32

// A Graph is the states of a search with their edges. Its methods may be used
// only if End is Complete, and are then safe for concurrent use.
type Graph struct {
	*Result
	// StartEdges are the edges of Worker.Start, in its order, repeats included.
	StartEdges []StartEdge
	// Needed is, after OutOfMemory, about how many bytes the graph would take.
	// To tell, the search goes on without edges. Counted says that it thus met
	// every state; if not, the graph takes more than Needed.
	Needed  int64
	Counted bool

	// For each state.
	firsts    []uint64
	places    []place
	status    []system.Status
	atoms     []uint64
	atomWords int
	// For each edge. Until the search ends, a target is a place. The high halves
	// of labels are stored only if there are any.
	targets            []ID
	labels, highLabels []uint16

	// For each start edge: its label, then the place of its target.
	starts []uint64

	// A resumed graph has the labels of earlier runs, and after them the program's.
	earlierLabels []system.Label
	extents       map[int][]extent // of each column

	budget    *memory.Budget
	abandoned bool
}

// A StartEdge leads into a start state.
type StartEdge struct {
	Target ID
	Label  system.LabelID
}

// BuildGraph is Search, but keeps the edges. Watches end it only by Stop. Labels
// are kept if the program's view has them. A graph lives in memory, in one process:
// it can be saved, but does not spill.
func BuildGraph(ctx context.Context, info *system.Info, program system.Program, watches []Watch, options Options) (*Graph, error) {
	if options.Cluster != nil {
		return nil, errors.New("a graph cannot be shared among ranks")
	}
	s := newSearch(ctx, info, program, watches, options)
	g := &Graph{budget: s.budget, atomWords: s.atomWords, extents: map[int][]extent{}}
	s.graph, s.store.numbered, s.store.pinned = g, true, true
	var err error
	if g.Result, err = s.run(); err != nil {
		return nil, err
	}
	if g.End == Complete && !g.abandoned {
		if end := endFor(g.number(s)); end == OutOfMemory {
			g.abandoned = true
		} else if end != Unfinished {
			g.End = end
		}
		g.Memory = s.budget.Peak()
	}
	if g.End == OutOfMemory || g.abandoned && g.End != Stopped {
		g.Counted, g.End, g.Needed = g.End == Complete, OutOfMemory, g.estimate(s)
		g.Shortage = cmp.Or(g.Shortage, s.budget.Exhausted())
	}
	return g, nil
}

// Len is the number of states. The first Result.Starts are the start states.
func (g *Graph) Len() int { return int(g.States) }

// EdgeCount is the number of edges.
func (g *Graph) EdgeCount() int { return len(g.targets) }

// Edges returns the range of edges that leave a state, in the order of
// Worker.Expand: edge-first is an index for the Narrator.
func (g *Graph) Edges(id ID) (first, end int) { return int(g.firsts[id]), int(g.firsts[id+1]) }

// Target returns the state that an edge leads to.
func (g *Graph) Target(edge int) ID { return g.targets[edge] }

// Targets returns the Target of each of a state's edges. Do not change them.
func (g *Graph) Targets(id ID) []ID { return g.targets[g.firsts[id]:g.firsts[id+1]] }

// Labels returns the labels of the edges, indexed by LabelID. Two may be equal.
// The program must still be open.
func (g *Graph) Labels() []system.Label { return g.allLabels(g.search.program) }

func (g *Graph) allLabels(program system.Program) []system.Label {
	return slices.Concat(g.earlierLabels, program.Labels())
}

// Label returns the label of an edge, as an index into Labels.
func (g *Graph) Label(edge int) system.LabelID {
	if g.highLabels != nil {
		return system.LabelID(g.highLabels[edge])<<16 | system.LabelID(g.labels[edge])
	}
	return system.LabelID(g.labels[edge])
}

// StatusOf returns the status of a state.
func (g *Graph) StatusOf(id ID) system.Status { return g.status[id] }

// Holds reports whether an atom is true in a state.
func (g *Graph) Holds(id ID, atom system.AtomID) bool {
	return atom.In(g.atoms[int(id)*g.atomWords:])
}

// State returns a copy of a state.
func (g *Graph) State(id ID) system.State {
	state, at := make(system.State, g.search.words), g.places[id]
	store := g.search.store
	store.unpack(state, address(store.packed(&store.shards[uint8(at)], int(at>>8), 1, new([]byte))))
	return state
}

// Budget returns the account that the graph is charged to, for analyses to
// take their arrays from. Close releases those too.
func (g *Graph) Budget() *memory.Budget { return g.budget }
