package cost

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
)

// longest finds the most that a run costs: a longest path, where the states of a
// strongly connected component count as one.
func (c *pricedGraph) longest(ctx context.Context) (*Outcome, error) {
	// ahead is one more than the most that a state has still to pay, and 0 until
	// its component is done.
	ahead, err := array[int64](c, c.Len())
	if err != nil {
		return nil, err
	}
	for state := range c.goals.All() {
		ahead[state] = 1
	}
	cyclic, costly := bitset.New(c.Len()), math.MaxInt
	err = c.Split(ctx, c.open, func(states []explorer.ID) bool {
		most := int64(1)
		for i, state := range states {
			if i > 0 && stopped(ctx, i) != nil {
				return false
			}
			first, end := c.Edges(state)
			for edge := first; edge < end; edge++ {
				if next := ahead[c.Target(edge)]; next != 0 {
					most = max(most, next+c.price(edge))
					continue
				}
				// The target is not done, so the edge stays in this component.
				cyclic.Add(state)
				if c.price(edge) > 0 {
					costly = min(costly, edge)
				}
			}
		}
		for _, state := range states {
			ahead[state] = most
		}
		return true
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if costly != math.MaxInt {
		return unbounded(func(ctx context.Context) (*Run, error) {
			return c.runLooping(ctx, costly, func(source explorer.ID, _ int) bool { return cyclic.Has(source) })
		}), nil
	}
	cyclic.Union(c.Finals())
	cyclic.Intersect(c.obliged)
	t, err := c.trap(ctx, c.Graph, cyclic)
	if err != nil {
		return nil, err
	}
	if !t.isEmpty() {
		return c.trapped(t), nil
	}
	total := func(e explorer.StartEdge) int64 { return int64(c.prices[e.Label]) + ahead[e.Target] - 1 }
	var most int64
	for _, entry := range c.entries {
		most = max(most, total(entry))
	}
	return exactly(most, func(ctx context.Context) (*Run, error) {
		w := pathFilter{
			enters: func(e explorer.StartEdge) bool { return total(e) == most },
			follows: func(source explorer.ID, edge int) bool {
				return ahead[source] == ahead[c.Target(edge)]+c.price(edge)
			},
			ends: c.goals.Has,
		}
		if c.cost.Until != system.NoAtom {
			return c.runToGoal(ctx, w)
		}
		t, err := c.trap(ctx, c.Graph, c.Where(func(state explorer.ID) bool { return ahead[state] == 1 }))
		if err != nil {
			return nil, err
		}
		w.ends = t.has
		return c.runAlong(ctx, w, t)
	}), nil
}

func (c *pricedGraph) trapped(t *trap) *Outcome {
	return unbounded(func(ctx context.Context) (*Run, error) { return c.runInto(ctx, t) })
}

// shortest finds the least that a fair run costs: a shortest path to a goal or,
// where there is none to reach, to where a fair run can stay for nothing.
func (c *pricedGraph) shortest(ctx context.Context) (*Outcome, error) {
	ends := c.goals.Has
	var free *trap
	var err error
	if c.cost.Until == system.NoAtom {
		free, err = c.trap(ctx, c.Without(c.isPriced), c.open)
		if err != nil {
			return nil, err
		}
		ends = free.has
	}
	paid, least, err := c.distances(ctx, ends)
	if err != nil {
		return nil, err
	}
	if least == 0 {
		return unbounded(func(ctx context.Context) (*Run, error) {
			t, err := c.trap(ctx, c.Graph, c.open)
			if err != nil {
				return nil, err
			}
			return c.runInto(ctx, t)
		}), nil
	}
	w := pathFilter{
		enters:  func(e explorer.StartEdge) bool { return paid[e.Target] == 1+int64(c.prices[e.Label]) },
		follows: func(source explorer.ID, edge int) bool { return paid[c.Target(edge)] == paid[source]+c.price(edge) },
		ends:    func(state explorer.ID) bool { return paid[state] == least && ends(state) },
	}
	return exactly(least-1, func(ctx context.Context) (*Run, error) {
		if free == nil {
			return c.runToGoal(ctx, w)
		}
		return c.runAlong(ctx, w, free)
	}), nil
}

// distances is Dijkstra's method with a ring of buckets, as prices are small. It
// stops at the first end. All figures are one too high, so that 0 is "not reached".
func (c *pricedGraph) distances(
	ctx context.Context, ends func(explorer.ID) bool,
) (paid []int64, least int64, err error) {
	paid, err = array[int64](c, c.Len())
	if err != nil {
		return nil, 0, err
	}
	buckets, queued := make([][]explorer.ID, slices.Max(c.prices)+1), 0
	reach := func(state explorer.ID, distance int64) {
		if paid[state] == 0 || distance < paid[state] {
			bucket := &buckets[distance%int64(len(buckets))]
			paid[state] = distance
			*bucket = append(*bucket, state)
			queued++
		}
	}
	for _, entry := range c.entries {
		reach(entry.Target, 1+int64(c.prices[entry.Label]))
	}
	for distance, turn := int64(1), 0; queued > 0; distance++ {
		bucket := &buckets[distance%int64(len(buckets))]
		for i := 0; i < len(*bucket); i++ {
			if err := stopped(ctx, turn); err != nil {
				return nil, 0, err
			}
			turn++
			queued--
			state := (*bucket)[i]
			if paid[state] != distance {
				continue
			}
			if ends(state) {
				return paid, distance, nil
			}
			first, end := c.Edges(state)
			for edge := first; edge < end; edge++ {
				reach(c.Target(edge), distance+c.price(edge))
			}
		}
		*bucket = (*bucket)[:0]
	}
	return paid, 0, nil
}
