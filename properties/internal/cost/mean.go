package cost

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// expected finds a mean. First come the ways in which it is unbounded, which
// need no arithmetic.
func (c *pricedGraph) expected(ctx context.Context) (*Outcome, error) {
	trees, err := c.newChoiceTrees(ctx)
	if err != nil {
		return nil, err
	}
	withoutFairness := fair.New(c.Graph.Graph, make([]system.Label, len(c.labels)))
	e, err := c.findEndComponents(ctx, withoutFairness, trees, c.open)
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
	s := &solver{pricedGraph: c, trees: trees}
	s.values, err = array[float64](c, 2*c.Len())
	if err != nil {
		return nil, err
	}
	if err := s.collapse(ctx, e); err != nil {
		return nil, err
	}
	// The second try takes fractions wherever it can, and so rounds far less.
	for _, patience := range []int{1024, 0} {
		value, err := s.solve(ctx, patience)
		if err != nil || value.high-value.low <= Precision*value.low {
			return &Outcome{Low: value.low, High: value.high}, err
		}
		clear(s.values)
	}
	return nil, ErrImprecise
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
	return t, nil
}

// A solver bounds what each state has still to pay. The true values are the least
// solution of their equations, so iterating from zero gives lower bounds, and
// any values that a sweep rounded upwards does not raise are upper bounds.
type solver struct {
	*pricedGraph
	trees  *choiceTrees
	values []float64 // low and high, for each state
	edges  []bounds  // for the state at hand

	// Rounding would feed on itself in an end component, so each is solved as one
	// state, worth its best way out. groupOf is one more than its index, if any.
	groups  []group
	groupOf []uint32
}

type group struct {
	states []explorer.ID
	exits  [][]branch // for each state
}

func (s *solver) collapse(ctx context.Context, e *endComponents) (err error) {
	if len(e.components) > 0 {
		s.groupOf, err = array[uint32](s.pricedGraph, s.Len())
		if err != nil {
			return err
		}
	}
	for i, states := range e.components {
		g := group{states: states}
		for _, state := range states {
			if err := ctx.Err(); err != nil {
				return err
			}
			first, _ := s.Edges(state)
			s.groupOf[state] = uint32(i + 1)
			stays := func(edge int) bool { return !e.isBarred(first + edge) }
			g.exits = append(g.exits, exits(nil, s.trees.tree(state), stays))
		}
		s.groups = append(s.groups, g)
	}
	return nil
}

func exits(found []branch, f *fork, stays func(int) bool) []branch {
	for _, b := range f.branches {
		if !b.keeps(stays) {
			found = append(found, b)
		} else if b.fork != nil {
			found = exits(found, b.fork, stays)
		}
	}
	return found
}

func (s *solver) at(state explorer.ID) bounds {
	return bounds{s.values[2*int(state)], s.values[2*int(state)+1]}
}

func (s *solver) set(state explorer.ID, b bounds) {
	s.values[2*int(state)], s.values[2*int(state)+1] = b.low, b.high
}

// solve works through the strongly connected components, the last first. After
// patience sweeps over one, it tries exact arithmetic.
func (s *solver) solve(ctx context.Context, patience int) (value bounds, err error) {
	splitErr := s.Split(ctx, s.open, func(states []explorer.ID) bool {
		if len(states) == 1 && !s.loopsAt(states[0]) {
			s.raise(states[0])
		} else {
			err = s.iterate(ctx, states, patience)
		}
		return err == nil
	})
	if err := cmp.Or(splitErr, err); err != nil {
		return bounds{}, err
	}
	return s.startValue(ctx)
}

func (s *solver) loopsAt(state explorer.ID) bool {
	first, end := s.Edges(state)
	for edge := first; edge < end; edge++ {
		if s.Target(edge) == state {
			return true
		}
	}
	return false
}

func (s *solver) iterate(ctx context.Context, states []explorer.ID, patience int) error {
	edges := 0
	for _, state := range states {
		first, end := s.Edges(state)
		edges += end - first
	}
	for sweeps := 0; ; sweeps++ {
		if sweeps == patience {
			// Exact arithmetic may take about as much time as the sweeps have taken.
			effort := int(math.Min(float64(edges)*float64(max(sweeps, 1024))/32, maxEffort)) + minEffort
			solved := s.eliminate(ctx, states, effort)
			if solved {
				return nil
			}
			patience = max(16*patience, 1024)
		}
		raised := false
		for i, state := range slices.Backward(states) {
			if err := stopped(ctx, i); err != nil {
				return err
			}
			raised = s.raise(state) || raised
		}
		if !raised {
			return nil
		}
	}
}

// raise applies a state's equation, and reports whether that raised a bound.
func (s *solver) raise(state explorer.ID) bool {
	before := s.at(state)
	if s.groupOf == nil || s.groupOf[state] == 0 {
		after := before.max(s.trees.tree(state).value(s.gather(state)))
		s.set(state, after)
		return after != before
	}
	g := &s.groups[s.groupOf[state]-1]
	if state != g.states[0] {
		return false
	}
	after := before
	for i, member := range g.states {
		after = after.max((&fork{branches: g.exits[i]}).value(s.gather(member)))
	}
	for _, member := range g.states {
		s.set(member, after)
	}
	return after != before
}

// gather returns what each edge of a state is worth.
func (s *solver) gather(state explorer.ID) []bounds {
	first, end := s.Edges(state)
	s.edges = slices.Grow(s.edges[:0], end-first)[:end-first]
	for i := range s.edges {
		s.edges[i] = s.at(s.Target(first + i)).plus(float64(s.prices[s.Label(first+i)]))
	}
	return s.edges
}
