package cost

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
	"github.com/mc/mc/properties/internal/worklist"
)

// endComponents are the greatest end components of a graph: the sets of states that a
// scheduler can keep a run in, and lead it all over, whatever is drawn. Such a run
// takes every edge that is not barred again and again with probability 1, so it
// is fair exactly if those edges form a fair component.
type endComponents struct {
	graph      *fair.Graph // without the barred edges
	components [][]explorer.ID
	members    bitset.Set
	barred     []uint64 // a bit for each edge; there may be more than a bitset.Set can index
	// doubtful has the states of those that may or may not be fair, as mayUndoDrift says. They are no members.
	doubtful bitset.Set
}

func (e *endComponents) isBarred(edge int) bool { return e.barred[edge/64]>>(edge%64)&1 != 0 }

// findEndComponents finds those that are fair in graph, among the states of within.
func (c *pricedGraph) findEndComponents(
	ctx context.Context, graph *fair.Graph, trees *choiceTrees, within bitset.Set,
) (*endComponents, error) {
	barred, err := array[uint64](c, c.EdgeCount()/64+1)
	if err != nil {
		return nil, err
	}
	e := &endComponents{members: bitset.New(c.Len()), doubtful: bitset.New(c.Len()), barred: barred}
	e.graph = graph.Without(e.isBarred)
	p := pruner{endComponents: e, trees: trees, inside: bitset.New(c.Len())}
	defer p.close()
	for round := 0; within.Len() > 0; round++ {
		if round == worklist.Sweeps {
			p.useWorklist(ctx)
		}
		p.unsettled = bitset.New(c.Len())
		err := e.graph.Components(ctx, within, func(component fair.Component) bool {
			into := e.members
			switch pruned := p.prune(ctx, component); {
			case pruned:
				into = p.unsettled
			case c.mayUndoDrift(ctx, e, component):
				into = e.doubtful
			default:
				e.components = append(e.components, slices.Clone(component.States))
			}
			for _, state := range component.States {
				if p.inside.Has(state) {
					p.inside.Remove(state)
					into.Add(state)
				}
			}
			return true
		})
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		within = p.unsettled
	}
	return e, nil
}

// mayUndoDrift reports whether an end component is fair only if the epochs go on rising or
// falling, while draws could bring them back. A scheduler that cannot steer the draws
// may then meet each epoch again and again, and have to be fair to it.
func (c *pricedGraph) mayUndoDrift(ctx context.Context, e *endComponents, component fair.Component) bool {
	if !component.Drifts() {
		return false
	}
	var dated, draws, rises, falls bool
	for turn, state := range component.States {
		if stopped(ctx, turn) != nil {
			return true
		}
		first, end := c.Edges(state)
		for edge := first; edge < end; edge++ {
			label := &c.labels[c.Label(edge)]
			// A barred edge is never taken, but it is enabled.
			dated = dated || label.Dated()
			if !e.isBarred(edge) {
				draws = draws || slices.ContainsFunc(label.Picks, func(pick system.Pick) bool { return pick.Random })
				rises = rises || label.Shift > 0
				falls = falls || label.Shift < 0
			}
		}
	}
	return dated && draws && rises && falls
}

// fairTrap returns where a fair scheduler can end a run, or keep it on the edges of graph, among
// the states of within.
func (c *pricedGraph) fairTrap(
	ctx context.Context, graph *fair.Graph, trees *choiceTrees, within bitset.Set,
) (*trap, error) {
	candidates := within
	if graph.IsRenamed() {
		// Fairness need not be judged on a cycle that the draws are sure to leave.
		all, err := c.findEndComponents(ctx, graph.WithoutFairness(), trees, within)
		if err != nil {
			return nil, err
		}
		candidates = all.members
	}
	e, err := c.findEndComponents(ctx, graph, trees, candidates)
	if err != nil {
		return nil, err
	}
	t := c.finals(within)
	t.graph = e.graph
	t.cycles = e.members
	t.doubtful = e.doubtful
	return t, nil
}

// WithEndComponents passes to use the states of the fair end components among those of within, and
// the graph without the edges that risk leaving them. Doubtful has the states of those whose fairness
// is open, as ErrDrift says. The labels must have picks.
func WithEndComponents(
	ctx context.Context, graph *fair.Graph, labels []system.Label, within bitset.Set,
	use func(inside *fair.Graph, members, doubtful bitset.Set) error,
) error {
	c := &pricedGraph{Graph: graph, labels: labels, open: within, cost: &system.Cost{Aggregate: system.MaxMean}}
	defer c.close()
	trees, err := c.newChoiceTrees(ctx)
	if err != nil {
		return err
	}
	e, err := c.findEndComponents(ctx, graph, trees, within)
	if err != nil {
		return err
	}
	return use(e.graph, e.members, e.doubtful)
}
