package fair

import (
	"context"
	"sort"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
)

// Build returns the whole graph of a program that is derived from a model, while
// held bytes of the memory limit are in other use. If the graph is not whole, the
// error is the context's or a *memory.Error.
func Build(
	ctx context.Context, info *system.Info, program system.Program, options explorer.Options, held int64,
) (*explorer.Graph, error) {
	own := explorer.Options{Workers: options.Workers}
	if options.Memory > 0 {
		own.Memory = max(1, options.Memory-held)
	}
	graph, err := explorer.BuildGraph(ctx, info, program, nil, own)
	if err != nil || graph.End == explorer.Complete {
		return graph, err
	}
	graph.Close()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	shortage := *graph.Shortage
	shortage.Needed = held + graph.Needed
	return nil, &shortage
}

// Without returns the graph in which components and loops take no barred edge.
// Such an edge still counts as enabled.
func (g *Graph) Without(barred func(edge int) bool) *Graph {
	without := g.On(g.Graph)
	without.barred = barred
	if g.barred != nil {
		without.barred = func(edge int) bool { return g.barred(edge) || barred(edge) }
	}
	return without
}

// WithoutFairness returns the graph in which every run is fair. Barred edges stay so.
func (g *Graph) WithoutFairness() *Graph {
	return &Graph{Graph: g.Graph, labels: make([]label, len(g.labels)), barred: g.barred}
}

// Takes reports whether a fair run that stays in a component may take an edge
// between two of its states.
func (g *Graph) Takes(c Component, edge int) bool {
	return !g.IsCut(edge) && !c.aligner.excludes(edge, c.banned)
}

// Split yields the strongly connected components among the states of within, fair
// or not, each after those that it leads to. The slice is borrowed.
func (g *Graph) Split(ctx context.Context, within bitset.Set, yield func([]explorer.ID) bool) error {
	split, err := g.newSplitter(ctx, within.Len())
	if err != nil {
		return err
	}
	defer split.close()
	return split.split(within.All(), nil, yield)
}

// Offsets returns, for each edge of a path, its index among those of its source.
func (g *Graph) Offsets(path Path) []int {
	offsets, at := make([]int, len(path.Edges)), path.First
	for i, edge := range path.Edges {
		first, _ := g.Edges(at)
		offsets[i] = edge - first
		at = g.Target(edge)
	}
	return offsets
}

// Source returns the state that an edge leaves.
func (g *Graph) Source(edge int) explorer.ID {
	return explorer.ID(sort.Search(g.Len(), func(state int) bool {
		_, end := g.Edges(explorer.ID(state))
		return end > edge
	}))
}
