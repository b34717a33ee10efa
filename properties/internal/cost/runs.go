package cost

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

var errNoRun = errors.New("internal error: no run attains a cost that was found")

// A trap is where a run can stay for ever: in a state of finals, or going round
// a component that graph has among the states of cycles.
type trap struct {
	graph          *fair.Graph
	finals, cycles bitset.Set
	// doubtful has the states of end components that belong to the trap only if no draw undoes their drift.
	doubtful bitset.Set
}

func (t *trap) has(state explorer.ID) bool { return t.finals.Has(state) || t.cycles.Has(state) }
func (t *trap) isEmpty() bool              { return t.finals.Len()+t.cycles.Len() == 0 }

// doubt returns ErrDrift if the trap may have more states than those that it is known to have.
func (t *trap) doubt() error {
	if t.doubtful.Len() > 0 {
		return ErrDrift
	}
	return nil
}

// finals returns the trap of the Final states among within.
func (c *pricedGraph) finals(within bitset.Set) *trap {
	finals := c.Finals()
	finals.Intersect(within)
	return &trap{graph: c.Graph, finals: finals, cycles: bitset.New(c.Len())}
}

// trap returns where a fair run of graph can stay among the states of within.
func (c *pricedGraph) trap(ctx context.Context, graph *fair.Graph, within bitset.Set) (*trap, error) {
	t := c.finals(within)
	t.graph = graph
	return t, graph.Components(ctx, within, func(component fair.Component) bool {
		for _, state := range component.States {
			t.cycles.Add(state)
		}
		return true
	})
}

// A pathFilter says which paths from an entry are wanted. Nil allows all.
type pathFilter struct {
	enters  func(explorer.StartEdge) bool
	follows func(source explorer.ID, edge int) bool
	ends    func(explorer.ID) bool
}

// find returns a wanted path with the fewest edges, and the index of its entry.
func (c *pricedGraph) find(ctx context.Context, w pathFilter) (path fair.Path, entry int, err error) {
	enters := func(e explorer.StartEdge) bool { return w.enters == nil || w.enters(e) }
	var sources []explorer.ID
	for _, e := range c.entries {
		if enters(e) {
			sources = append(sources, e.Target)
		}
	}
	path, err = between(ctx, c.Graph, sources, w.ends, func(source explorer.ID, edge int) bool {
		return c.open.Has(source) && (w.follows == nil || w.follows(source, edge))
	})
	entry = slices.IndexFunc(c.entries, func(e explorer.StartEdge) bool { return e.Target == path.First && enters(e) })
	return path, entry, err
}

// between returns a shortest path that is known to exist.
func between(
	ctx context.Context, g *fair.Graph, sources []explorer.ID,
	ends func(explorer.ID) bool, follows func(explorer.ID, int) bool,
) (fair.Path, error) {
	flagged := make([]fair.Flagged, len(sources))
	for i, state := range sources {
		flagged[i].State = state
	}
	var source explorer.ID
	first, end := 0, 0
	path, _, err := g.Shortest(ctx, flagged, func(_ bool, edge int) (bool, bool) {
		if edge < first || edge >= end {
			source = g.Source(edge)
			first, end = g.Edges(source)
		}
		return false, follows(source, edge)
	}, func(p fair.Flagged) bool { return ends(p.State) })
	if err == nil && path == nil {
		err = errNoRun
	}
	if err != nil {
		return fair.Path{}, err
	}
	return *path, nil
}

// runToGoal returns a wanted run that stops at a goal.
func (c *pricedGraph) runToGoal(ctx context.Context, w pathFilter) (*Run, error) {
	path, entry, err := c.find(ctx, w)
	if err != nil {
		return nil, err
	}
	return c.project(ctx, entry, path, nil, AtGoal)
}

// runInto returns a run that stays in a trap.
func (c *pricedGraph) runInto(ctx context.Context, t *trap) (*Run, error) {
	return c.runAlong(ctx, pathFilter{ends: t.has}, t)
}

// runAlong returns a wanted run, which must end in the trap, and lets it stay there.
func (c *pricedGraph) runAlong(ctx context.Context, w pathFilter, t *trap) (*Run, error) {
	path, entry, err := c.find(ctx, w)
	if err != nil {
		return nil, err
	}
	end := c.End(path)
	if t.finals.Has(end) {
		return c.project(ctx, entry, path, nil, AtFinal)
	}
	var loop []int
	loopErr := errNoRun
	err = t.graph.Components(ctx, t.cycles, func(component fair.Component) bool {
		if !slices.Contains(component.States, end) {
			return true
		}
		loop, loopErr = t.graph.Loop(ctx, component, end, nil)
		return false
	})
	if err == nil {
		err = loopErr
	}
	if err != nil {
		return nil, err
	}
	return c.project(ctx, entry, path, loop, FairLoop)
}

// runLooping returns a run that repeats a cycle of allowed edges through the given one.
func (c *pricedGraph) runLooping(
	ctx context.Context, edge int, allowed func(explorer.ID, int) bool,
) (*Run, error) {
	source := c.Source(edge)
	atSource := func(state explorer.ID) bool { return state == source }
	path, entry, err := c.find(ctx, pathFilter{ends: atSource})
	if err != nil {
		return nil, err
	}
	back, err := between(ctx, c.Graph, []explorer.ID{c.Target(edge)}, atSource, allowed)
	if err != nil {
		return nil, err
	}
	return c.project(ctx, entry, path, append([]int{edge}, back.Edges...), CostlyLoop)
}

// project returns the run of the input that follows a path and a loop.
func (c *pricedGraph) project(
	ctx context.Context, entry int, path fair.Path, loop []int, ending Ending,
) (*Run, error) {
	run := &Run{First: path.First, Ending: ending}
	if c.Graph != c.base {
		run.First = explorer.ID(c.State(path.First)[0])
	}
	if c.cost.From == system.NoAtom || c.waits() {
		for _, e := range c.base.StartEdges[:entry] {
			if e.Target == run.First {
				run.Init++
			}
		}
	} else {
		starts := make([]explorer.ID, c.base.Starts)
		for i := range starts {
			starts[i] = explorer.ID(i)
		}
		atFirst := func(state explorer.ID) bool { return state == run.First }
		stem, err := between(ctx, c.base, starts, atFirst, func(explorer.ID, int) bool { return true })
		if err != nil {
			return nil, err
		}
		run.First = stem.First
		run.Edges = c.base.Offsets(stem)
		run.CountsFrom = len(stem.Edges)
	}
	if c.waits() {
		for at := path.First; run.CountsFrom < len(path.Edges) && c.Holds(at, waitingAtom); run.CountsFrom++ {
			at = c.Target(path.Edges[run.CountsFrom])
		}
	}
	run.Loop = len(run.Edges) + len(path.Edges)
	run.Edges = append(run.Edges, c.Offsets(fair.Path{First: path.First, Edges: slices.Concat(path.Edges, loop)})...)
	return run, nil
}
