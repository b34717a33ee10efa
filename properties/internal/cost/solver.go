package cost

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/markov"
)

// A solver bounds what each state has still to pay, or its probability of reaching a goal. It
// works through the strongly connected components, the last first. A state that is on no cycle
// takes its value from its edges, and any other component becomes a markov.Process.
type solver struct {
	*pricedGraph
	trees *choiceTrees
	aim   aim
	// unknown has the states to solve. Any other is worth 0, except for the goals of a probability.
	unknown bitset.Set
	values  layer
	// limited says that a probability counts its steps. Then fewer has the values with one step less
	// to go, which are those that a step leads to.
	limited bool
	fewer   layer
	edges   []bounds // for the state at hand

	component componentSolver
}

// A layer has a low and a high bound for each state.
type layer []float64

func (l layer) at(state explorer.ID) bounds { return bounds{l[2*int(state)], l[2*int(state)+1]} }

func (l layer) set(state explorer.ID, b bounds) { l[2*int(state)], l[2*int(state)+1] = b.low, b.high }

// solve finds the figure. In the given end components, which cost nothing, the scheduler must be
// unable or unwilling to stay if it can leave.
func (c *pricedGraph) solve(
	ctx context.Context, trees *choiceTrees, unknown bitset.Set, free *endComponents,
) (_ *Outcome, err error) {
	if trees.underflows {
		return nil, ErrImprecise
	}
	s := &solver{pricedGraph: c, trees: trees, unknown: unknown, aim: c.cost.Aggregate == system.MinMean}
	s.limited = c.cost.Event != nil && c.cost.Event.IsLimited()
	s.values, err = array[float64](c, 2*c.Len())
	if err == nil && s.limited {
		s.fewer, err = array[float64](c, 2*c.Len())
	}
	if err := cmp.Or(err, s.component.prepare(ctx, s, free)); err != nil {
		return nil, err
	}
	for _, s.component.insists = range []bool{false, true} {
		if err := s.solveStates(ctx, func() error { return nil }); err != nil {
			return nil, err
		}
		value, err := s.startValue(ctx)
		switch {
		case err != nil:
			return nil, err
		case math.IsInf(value.low, 1):
			return unbounded(s.doomedRun), nil
		case value.high-value.low <= Precision*value.low:
			return s.outcome(value), nil
		}
	}
	return nil, ErrImprecise
}

func (s *solver) question() markov.Question {
	return markov.Question{Least: s.aim == least, Probability: s.cost.Event != nil}
}

func (s *solver) outcome(value bounds) *Outcome {
	outcome := &Outcome{Low: value.low, High: value.high, Exact: s.exactFigure}
	if s.cost.Event != nil || s.cost.Aggregate != system.Mean {
		outcome.Run = func(ctx context.Context) (*Run, error) { return s.likelyRun(ctx, value) }
	}
	return outcome
}

// doomedRun returns a fair run that stays where the least mean is unbounded.
func (s *solver) doomedRun(ctx context.Context) (*Run, error) {
	doomed := s.Where(func(state explorer.ID) bool { return s.values.at(state) == infinite })
	t, err := s.fairTrap(ctx, s.Graph, s.trees, doomed)
	if err != nil {
		return nil, err
	}
	// The figure does not rest on this run, which is fair whatever its probability.
	t.cycles.Union(t.doubtful)
	return s.runInto(ctx, t)
}

// solveStates fills in the values. With a limit on the steps it does so for 0 steps, then for 1,
// and so on until the limit or until nothing changes, and it calls done after each.
func (s *solver) solveStates(ctx context.Context, done func() error) error {
	defer s.component.close()
	clear(s.values)
	cyclic := !s.limited || s.hasFreeEdge()
	for steps := int64(0); ; steps++ {
		if s.limited {
			copy(s.fewer, s.values)
		}
		if steps == 0 && s.cost.Event != nil {
			for state := range s.goals.All() {
				s.values.set(state, bounds{1, 1})
			}
		}
		err := s.solveLayer(ctx, cyclic)
		if errors.Is(err, markov.ErrUnproved) {
			return ErrImprecise
		}
		if err == nil {
			err = done()
		}
		if err != nil || !s.limited || steps == s.cost.Event.Steps || slices.Equal(s.values, s.fewer) {
			return err
		}
	}
}

// hasFreeEdge reports whether an edge that is no step, such as a crash, leaves an unknown state.
func (s *solver) hasFreeEdge() bool {
	for state := range s.unknown.All() {
		first, end := s.Edges(state)
		for edge := first; edge < end; edge++ {
			if !s.isPriced(edge) {
				return true
			}
		}
	}
	return false
}

func (s *solver) solveLayer(ctx context.Context, cyclic bool) (err error) {
	if !cyclic {
		turn := 0
		for state := range s.unknown.All() {
			if err := stopped(ctx, turn); err != nil {
				return err
			}
			turn++
			s.evaluate(state)
		}
		return nil
	}
	graph := s.Graph
	if s.limited {
		graph = s.Without(s.isPriced)
	}
	splitErr := graph.Split(ctx, s.unknown, func(states []explorer.ID) bool {
		if len(states) == 1 && !s.loopsAt(states[0]) {
			s.evaluate(states[0])
		} else {
			err = s.component.solve(ctx, states)
		}
		return err == nil
	})
	return cmp.Or(splitErr, err, ctx.Err())
}

func (s *solver) loopsAt(state explorer.ID) bool {
	first, end := s.Edges(state)
	for edge := first; edge < end; edge++ {
		if s.Target(edge) == state && !s.usesUpStep(edge) {
			return true
		}
	}
	return false
}

// evaluate sets the value of a state whose edges all lead to known values.
func (s *solver) evaluate(state explorer.ID) {
	value := s.deadEnd()
	if tree := s.trees.tree(state); len(tree.branches) > 0 {
		value = tree.value(s.aim, s.gather(state))
	}
	s.values.set(state, value)
}

// deadEnd is the worth of an unknown state, or an end component, that has no way out.
func (s *solver) deadEnd() bounds {
	if s.cost.Event != nil {
		return bounds{}
	}
	return s.aim.worst()
}

// gather returns what each edge of a state is worth.
func (s *solver) gather(state explorer.ID) []bounds {
	first, end := s.Edges(state)
	s.edges = slices.Grow(s.edges[:0], end-first)[:end-first]
	for i := range s.edges {
		s.edges[i] = s.worth(first + i)
	}
	return s.edges
}

// worth is that of an edge whose target is known.
func (s *solver) worth(edge int) bounds {
	if s.usesUpStep(edge) {
		return s.fewer.at(s.Target(edge))
	}
	return s.values.at(s.Target(edge)).plus(s.payment(s.Label(edge)))
}

func (s *solver) usesUpStep(edge int) bool { return s.limited && s.isPriced(edge) }

// payment is what an edge adds to the figure.
func (s *solver) payment(label system.LabelID) float64 {
	if s.cost.Event != nil {
		return 0
	}
	return float64(s.prices[label])
}
