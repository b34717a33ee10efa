package stabilize

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// A GraphResult is what a pass finds where steps may leave the configurations. Those are the start states of
// a graph. The counts are of them alone, and so every run that is shown begins in one.
type GraphResult struct {
	// These are as in Result.
	Configurations, Unbounded int64
	Histogram                 []int64

	graph      *fair.Graph
	legitimate bitset.Set
	// pending has the states that a run can be in before its first legitimate one.
	pending bitset.Set
}

// endless is the worst case of a state from which some run never becomes legitimate.
const endless = math.MaxUint32

// OnGraph makes the pass on a complete graph with labels, in which no step is cut.
func OnGraph(ctx context.Context, g *fair.Graph, goal system.AtomID) (*GraphResult, error) {
	r := &GraphResult{Configurations: g.Starts, graph: g, legitimate: g.WhereAtom(goal)}
	illegitimate := slices.Clone(r.legitimate)
	illegitimate.Invert(g.Len())
	r.pending = g.Where(func(id explorer.ID) bool { return int64(id) < g.Starts && illegitimate.Has(id) })
	if err := g.AddReachable(ctx, r.pending, illegitimate); err != nil {
		return nil, err
	}
	worst, err := memory.Make[uint32](g.Budget(), g.Len())
	if err != nil {
		return nil, err
	}
	defer memory.Free(g.Budget(), worst)
	err = g.Split(ctx, r.pending, func(component []explorer.ID) bool {
		for _, id := range component {
			worst[id] = endless
		}
		if id := component[0]; len(component) == 1 && g.StatusOf(id)&system.Final == 0 {
			most := uint32(0)
			for _, target := range g.Targets(id) {
				most = max(most, worst[target])
			}
			worst[id] = min(most, endless-1) + 1
		}
		return true
	})
	for _, steps := range worst[:g.Starts] {
		if steps == endless {
			r.Unbounded++
			continue
		}
		r.Histogram = append(r.Histogram, make([]int64, max(0, int(steps)+1-len(r.Histogram)))...)
		r.Histogram[steps]++
	}
	return r, err
}

// Escape is that of Runs. The step comes after a shortest run to its source.
func (r *GraphResult) Escape(ctx context.Context) (*Run, error) {
	g := r.graph
	leaving := func(id explorer.ID) int {
		return slices.IndexFunc(g.Targets(id), func(target explorer.ID) bool { return !r.legitimate.Has(target) })
	}
	escapes := g.Where(func(id explorer.ID) bool { return r.legitimate.Has(id) && leaving(id) >= 0 })
	run, last, err := r.runInto(ctx, escapes, func(explorer.ID) bool { return true })
	if run != nil {
		run.Edges = append(run.Edges, leaving(last))
	}
	return run, err
}

// Divergence returns a fair run that never becomes legitimate, or nil if there is none.
func (r *GraphResult) Divergence(ctx context.Context) (*Run, error) {
	g := r.graph
	stuck := g.Finals()
	stuck.Intersect(r.pending)
	run, _, err := r.runInto(ctx, stuck, r.pending.Has)
	if run != nil {
		run.Ends = true
	}
	if run != nil || err != nil || r.Unbounded == 0 {
		return run, err
	}
	var runErr error
	err = g.Components(ctx, r.pending, func(c fair.Component) bool {
		run, runErr = r.lasso(ctx, c)
		return false
	})
	return run, cmp.Or(err, runErr)
}

// lasso returns a run into a fair component, and round it.
func (r *GraphResult) lasso(ctx context.Context, c fair.Component) (*Run, error) {
	inside := bitset.New(r.graph.Len())
	for _, id := range c.States {
		inside.Add(id)
	}
	run, entry, err := r.runInto(ctx, inside, r.pending.Has)
	if err != nil {
		return &Run{}, err
	}
	loop, err := r.graph.Loop(ctx, c, entry, nil)
	run.Loops, run.Loop = true, len(run.Edges)
	run.Edges = append(run.Edges, r.graph.Offsets(fair.Path{First: entry, Edges: loop})...)
	return run, err
}

// runInto returns a shortest run from a configuration to one of some states, and that state. It keeps to the
// states that are allowed, and is nil if there is none.
func (r *GraphResult) runInto(
	ctx context.Context, goals bitset.Set, allowed func(explorer.ID) bool,
) (*Run, explorer.ID, error) {
	if goals.Len() == 0 {
		return nil, 0, nil
	}
	g := r.graph
	var sources []fair.Flagged
	for id := range explorer.ID(g.Starts) {
		if allowed(id) {
			sources = append(sources, fair.Flagged{State: id})
		}
	}
	path, last, err := g.Shortest(ctx, sources,
		func(_ bool, edge int) (bool, bool) { return false, allowed(g.Target(edge)) },
		func(at fair.Flagged) bool { return goals.Has(at.State) })
	if path == nil {
		return nil, 0, err
	}
	return &Run{First: g.State(path.First), Edges: g.Offsets(*path)}, last.State, nil
}
