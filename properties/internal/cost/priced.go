package cost

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// A pricedGraph is a cost reduced to a graph with a price on each label: the
// input's own graph, or a product of it with what the counter must remember.
// A state of either has the same edges in the same order, unless it is a goal.
type pricedGraph struct {
	*fair.Graph
	input Input
	cost  *system.Cost
	base  *fair.Graph // the input's

	labels []system.Label
	prices []uint32 // for each label
	// entries lead to where counted runs begin: they are the start edges, or stand
	// for the states where counting begins.
	entries []explorer.StartEdge
	// open has the states that a run can be in before it reaches a goal, and obliged
	// those of them from which it has to reach one.
	goals, open, obliged bitset.Set

	cleanups []func()
}

func newPricedGraph(ctx context.Context, input Input, cost *system.Cost) (*pricedGraph, error) {
	if input.Renamed {
		input.Labels = fair.Renamed(input.Labels)
	}
	base := fair.New(input.Graph, input.Labels)
	c := &pricedGraph{
		Graph: base, input: input, cost: cost, base: base, labels: input.Labels, entries: base.StartEdges,
	}
	var rule RoundRule
	if input.System != nil {
		rule = RoundRuleOf(input.System.Info())
	}
	for _, label := range c.labels {
		c.prices = append(c.prices, price(label, cost, rule))
	}
	c.goals = base.Where(func(state explorer.ID) bool {
		return cost.Until != system.NoAtom && base.Holds(state, cost.Until)
	})
	if cost.From != system.NoAtom {
		// Entering costs nothing, so it takes a label of its own.
		free := system.LabelID(len(c.labels))
		c.labels = append(slices.Clip(c.labels), system.Label{})
		c.prices = append(c.prices, price(system.Label{}, cost, rule))
		var sources []explorer.StartEdge
		for state := range base.WhereAtom(cost.From).All() {
			sources = append(sources, explorer.StartEdge{Target: state, Label: free})
		}
		if len(sources) == 0 {
			return nil, ErrNoSource
		}
		if !isMean(cost) {
			c.entries = sources
		}
	}
	waiting, err := c.buildProduct(ctx)
	if err == nil {
		err = c.markOpen(ctx, waiting)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// price is what an edge costs. Rounds and time charge it only for some edges.
func price(label system.Label, cost *system.Cost, rule RoundRule) (price uint32) {
	switch cost.Counter {
	case system.Rounds, system.Time:
		return 1
	case system.Sent:
		for _, message := range label.Sent {
			if cost.Only == "" || message == cost.Only {
				price++
			}
		}
		return price
	}
	for _, mover := range label.Movers {
		// A message or a restart may go by the name of an action.
		named := mover.Action == cost.Only && (mover.Kind == system.Acts || mover.Kind == system.TimesOut)
		if moves(mover) && (cost.Only == "" || named) {
			price++
		}
	}
	if cost.Counter == system.Steps && cost.Only == "" {
		if price > 0 || slices.ContainsFunc(label.Movers, rule.Counts) {
			return 1
		}
	}
	return price
}

// moves reports whether a process ran its own code in a step.
func moves(mover system.Mover) bool {
	switch mover.Kind {
	case system.Crashes, system.Misses, system.Tampers, system.Starts:
		return false
	}
	return !mover.Kind.OfNetwork()
}

// markOpen fills in open and obliged. Waiting has the states in which counting has not begun.
func (c *pricedGraph) markOpen(ctx context.Context, waiting bitset.Set) error {
	before := slices.Clone(c.goals)
	before.Invert(c.Len())
	if event := c.cost.Event; event != nil && event.While != system.NoAtom {
		before.Intersect(c.WhereAtom(event.While))
	}
	c.open, c.obliged = bitset.New(c.Len()), bitset.New(c.Len())
	for _, entry := range c.entries {
		c.open.Add(entry.Target)
	}
	c.open.Intersect(before)
	if err := c.AddReachable(ctx, c.open, before); err != nil {
		return err
	}
	if c.cost.Until != system.NoAtom {
		copy(c.obliged, waiting)
		c.obliged.Invert(c.Len())
		c.obliged.Intersect(c.open)
	}
	return nil
}

func (c *pricedGraph) price(edge int) int64 { return int64(c.prices[c.Label(edge)]) }

func (c *pricedGraph) isPriced(edge int) bool { return c.price(edge) > 0 }

// array returns n zeros that live as long as the pricedGraph.
func array[T memory.Number](c *pricedGraph, n int) ([]T, error) {
	budget := c.Budget()
	s, err := memory.Make[T](budget, n)
	c.cleanups = append(c.cleanups, func() { memory.Free(budget, s) })
	return s, err
}

func (c *pricedGraph) close() {
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
	c.cleanups = nil
}
