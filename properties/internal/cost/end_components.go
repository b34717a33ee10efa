package cost

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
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
	for within.Len() > 0 {
		p := pruner{endComponents: e, trees: trees, inside: bitset.New(c.Len())}
		unsettled := bitset.New(c.Len())
		err := e.graph.Components(ctx, within, func(component fair.Component) bool {
			into := e.members
			switch pruned := p.prune(ctx, component); {
			case pruned:
				into = unsettled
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
		within = unsettled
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

// A pruner bars the edges of a component that a scheduler cannot aim at without
// the risk of leaving it.
type pruner struct {
	*endComponents
	trees     *choiceTrees
	component fair.Component
	inside    bitset.Set
	changed   bool
}

// prune reports whether the component lost a step. Its other states stay inside.
func (p *pruner) prune(ctx context.Context, component fair.Component) bool {
	p.component = component
	p.changed = false
	states := slices.Clone(component.States)
	for _, state := range states {
		p.inside.Add(state)
	}
	// Removing a state may force out its neighbours, so sweep in alternate directions.
	for before := 0; len(states) != before && ctx.Err() == nil; {
		before = len(states)
		states = slices.DeleteFunc(states, func(state explorer.ID) bool {
			if ctx.Err() != nil {
				return false
			}
			first, _ := p.graph.Edges(state)
			root := branch{fork: p.trees.tree(state)}
			stays := func(edge int) bool { return p.stays(first + edge) }
			safe := root.keeps(stays)
			p.bar(root, first, stays, safe)
			if !safe {
				p.inside.Remove(state)
				p.changed = true
			}
			return !safe
		})
		slices.Reverse(states)
	}
	return p.changed
}

func (p *pruner) stays(edge int) bool {
	return p.inside.Has(p.graph.Target(edge)) && p.graph.Takes(p.component, edge)
}

// bar bars the edges under a branch, except those on safe branches all the way.
func (p *pruner) bar(b branch, first int, stays func(int) bool, safe bool) {
	if b.fork != nil {
		for _, next := range b.fork.branches {
			p.bar(next, first, stays, safe && next.keeps(stays))
		}
	} else if edge := first + b.edge; !safe {
		p.changed = p.changed || p.stays(edge)
		p.barred[edge/64] |= 1 << (edge % 64)
	}
}

// keeps reports whether a scheduler that takes the branch can be sure of a good edge.
func (b branch) keeps(good func(edge int) bool) bool {
	if b.fork == nil {
		return good(b.edge)
	}
	for _, next := range b.fork.branches {
		if next.keeps(good) != b.fork.random {
			return !b.fork.random
		}
	}
	return b.fork.random
}
