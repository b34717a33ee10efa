package cost

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// expected finds a mean or a probability.
func (c *pricedGraph) expected(ctx context.Context) (*Outcome, error) {
	trees, err := c.newChoiceTrees(ctx)
	switch {
	case err != nil:
		return nil, err
	case c.cost.Event != nil:
		return c.probability(ctx, trees)
	case c.cost.Aggregate == system.MinMean:
		return c.leastExpected(ctx, trees)
	}
	return c.mostExpected(ctx, trees)
}

// probability finds the chance of the goal. A scheduler that wants it small must be fair, so it
// has to leave an end component unless that is fair. With a limit on the steps, only the edges
// that are no steps can form one.
func (c *pricedGraph) probability(ctx context.Context, trees *choiceTrees) (_ *Outcome, err error) {
	fairGraph, anyGraph, unknown := c.Graph, c.WithoutFairness(), c.open
	if c.cost.Event.IsLimited() {
		fairGraph, anyGraph = fairGraph.Without(c.isPriced), anyGraph.Without(c.isPriced)
	}
	if c.cost.Aggregate == system.MinMean {
		unknown, err = c.outsideFairTrap(ctx, fairGraph, trees, c.open)
		if err != nil {
			return nil, err
		}
	}
	e, err := c.findEndComponents(ctx, anyGraph, trees, unknown)
	if err != nil {
		return nil, err
	}
	return c.solve(ctx, trees, unknown, e)
}

// mostExpected finds the greatest mean, or the only one if chance picks everything. First come the
// ways in which it is unbounded, which need no arithmetic.
func (c *pricedGraph) mostExpected(ctx context.Context, trees *choiceTrees) (*Outcome, error) {
	e, err := c.findEndComponents(ctx, c.WithoutFairness(), trees, c.open)
	if err != nil {
		return nil, err
	}
	for state := range e.members.All() {
		if err := stopped(ctx, state); err != nil {
			return nil, err
		}
		first, end := c.Edges(state)
		for edge := first; edge < end; edge++ {
			if !e.isBarred(edge) && c.price(edge) > 0 {
				return unbounded(func(ctx context.Context) (*Run, error) {
					return c.runLooping(ctx, edge, func(_ explorer.ID, edge int) bool { return !e.isBarred(edge) })
				}), nil
			}
		}
	}
	t, err := c.meanTrap(ctx, trees, e)
	if err != nil {
		return nil, err
	}
	if !t.isEmpty() {
		return c.trapped(t), nil
	}
	if err := t.doubt(); err != nil {
		return nil, err
	}
	return c.solve(ctx, trees, c.open, e)
}

// meanTrap returns where a run stays short of its goal, with some probability.
func (c *pricedGraph) meanTrap(ctx context.Context, trees *choiceTrees, all *endComponents) (*trap, error) {
	obliged := slices.Clone(all.members)
	obliged.Intersect(c.obliged)
	t := c.finals(c.obliged)
	if c.cost.Aggregate == system.Mean {
		// Chance goes on as long as there is a move, optional or not.
		t.finals.Intersect(c.Where(func(state explorer.ID) bool {
			first, end := c.Edges(state)
			return first == end
		}))
		t.graph = all.graph
		t.cycles = obliged
		return t, nil
	}
	e, err := c.findEndComponents(ctx, c.Graph, trees, obliged)
	if err != nil {
		return nil, err
	}
	t.graph = e.graph
	t.cycles = e.members
	t.doubtful = e.doubtful
	return t, nil
}

// leastExpected finds the least mean, over the schedulers that are sure to reach the goal or, where
// there is none to reach, to stop paying in a fair way.
func (c *pricedGraph) leastExpected(ctx context.Context, trees *choiceTrees) (*Outcome, error) {
	mayStop := slices.Clone(c.open)
	mayStop.Subtract(c.obliged)
	unknown, err := c.outsideFairTrap(ctx, c.Without(c.isPriced), trees, mayStop)
	if err != nil {
		return nil, err
	}
	free, err := c.findEndComponents(ctx, c.WithoutFairness().Without(c.isPriced), trees, unknown)
	if err != nil {
		return nil, err
	}
	return c.solve(ctx, trees, unknown, free)
}

// outsideFairTrap returns the open states, less those where a fair scheduler can end a run, or
// keep it on the edges of graph, among the states of within.
func (c *pricedGraph) outsideFairTrap(
	ctx context.Context, graph *fair.Graph, trees *choiceTrees, within bitset.Set,
) (bitset.Set, error) {
	t, err := c.fairTrap(ctx, graph, trees, within)
	if err != nil {
		return nil, err
	}
	if err := t.doubt(); err != nil {
		return nil, err
	}
	outside := slices.Clone(c.open)
	outside.Subtract(t.finals)
	outside.Subtract(t.cycles)
	return outside, nil
}
