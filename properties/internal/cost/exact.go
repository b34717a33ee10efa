package cost

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/markov"
)

// An exactSolver works out a figure as a fraction, after a solver has bounded every state. The bounds
// spare it the states where they meet, and the branches that they show the scheduler not to take.
type exactSolver struct {
	*solver
	arithmetic *markov.Arithmetic
	// needed has the states to solve. Any other that the figure depends on has equal bounds.
	needed bitset.Set
	// exact and exactFewer stand for the solver's values and fewer. The second is nil for 0 steps.
	exact, exactFewer map[explorer.ID]*big.Rat
}

// exactFigure is Outcome.Exact.
func (s *solver) exactFigure(ctx context.Context) (*big.Rat, error) {
	x := &exactSolver{solver: s, arithmetic: markov.NewArithmetic(ctx, s.Budget()), needed: s.unknown}
	figure, err := x.figure(ctx)
	if errors.Is(err, markov.ErrTooCostly) || errors.Is(err, markov.ErrUnproved) {
		return nil, ErrTooClose
	}
	return figure, err
}

func (x *exactSolver) figure(ctx context.Context) (*big.Rat, error) {
	start, worths, err := x.valuedStartTree()
	if err != nil {
		return nil, err
	}
	if !x.limited {
		if err := x.findNeeded(ctx, start, worths); err != nil {
			return nil, err
		}
	}
	if err := x.solveLayers(ctx); err != nil {
		return nil, err
	}
	figure := x.value(branch{fork: start}, worths, func(i int) *big.Rat {
		return x.entering(x.entries[i].Target, x.entries[i].Label)
	})
	return figure, x.arithmetic.Err()
}

// contenders returns the branches of a fork that a run may take under the best scheduler. With a limit
// on the steps those are all, since the bounds are known only for the full number of steps.
func (x *exactSolver) contenders(f *fork, worths []bounds) []branch {
	if f.random || x.limited || len(f.branches) == 1 {
		return f.branches
	}
	best := f.value(x.aim, worths)
	return slices.DeleteFunc(slices.Clone(f.branches), func(b branch) bool {
		return !b.value(x.aim, worths).overlaps(best)
	})
}

// exitsOf returns the contenders among the ways out of a state's free end component.
func (x *exactSolver) exitsOf(state explorer.ID) (exits []exit) {
	var worths []bounds
	all := x.component.groups[x.component.group(state)-1]
	for i, e := range all {
		if i == 0 || e.state != all[i-1].state {
			worths = x.gather(e.state)
		}
		if x.limited || e.value(x.aim, worths).overlaps(x.values.at(state)) {
			exits = append(exits, e)
		}
	}
	return exits
}

// findNeeded follows the contenders from the start, as far as the bounds differ.
func (x *exactSolver) findNeeded(ctx context.Context, start *fork, worths []bounds) error {
	x.needed = bitset.New(x.Len())
	var queue []explorer.ID
	need := func(state explorer.ID) {
		if value := x.values.at(state); value.low != value.high && !x.needed.Has(state) {
			x.needed.Add(state)
			queue = append(queue, state)
		}
	}
	follow := func(e exit) {
		first, _ := x.Edges(e.state)
		x.eachEdge(e.branch, x.gather(e.state), func(edge int) { need(x.Target(first + edge)) })
	}
	x.eachEdge(branch{fork: start}, worths, func(i int) { need(x.entries[i].Target) })
	followed := map[uint32]bool{}
	for turn := 0; turn < len(queue); turn++ {
		if err := stopped(ctx, turn); err != nil {
			return err
		}
		// The branches that stay in a free end component are contenders, so all its states are found.
		state := queue[turn]
		follow(exit{state, branch{fork: x.trees.tree(state)}})
		if group := x.component.group(state); group != 0 && !followed[group] {
			followed[group] = true
			for _, e := range x.exitsOf(state) {
				follow(e)
			}
		}
	}
	return nil
}

func (x *exactSolver) eachEdge(b branch, worths []bounds, visit func(edge int)) {
	if b.fork == nil {
		visit(b.edge)
		return
	}
	for _, next := range x.contenders(b.fork, worths) {
		x.eachEdge(next, worths, visit)
	}
}

// solveLayers solves the needed states as solveStates does all.
func (x *exactSolver) solveLayers(ctx context.Context) (err error) {
	graph := x.Graph
	if x.limited {
		graph = x.Without(x.isPriced)
	}
	for steps := int64(0); ; steps++ {
		for _, value := range x.exactFewer {
			x.arithmetic.Keep(nil, value)
		}
		x.exactFewer, x.exact = x.exact, map[explorer.ID]*big.Rat{}
		splitErr := graph.Split(ctx, x.needed, func(states []explorer.ID) bool {
			if len(states) == 1 && !x.loopsAt(states[0]) {
				x.evaluate(states[0])
			} else {
				err = x.solveComponent(states)
			}
			err = cmp.Or(err, x.arithmetic.Err())
			return err == nil
		})
		if err := cmp.Or(splitErr, err); err != nil || !x.limited || steps == x.cost.Event.Steps {
			return err
		}
		if steps > 0 && maps.EqualFunc(x.exact, x.exactFewer, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 }) {
			return nil
		}
	}
}

func (x *exactSolver) evaluate(state explorer.ID) {
	first, _ := x.Edges(state)
	worth := func(edge int) *big.Rat { return x.exactWorth(first + edge) }
	x.exact[state] = x.arithmetic.Keep(x.value(branch{fork: x.trees.tree(state)}, x.gather(state), worth), nil)
}

// value returns what a branch is worth, given the bounds of each edge and a way to get its exact worth.
func (x *exactSolver) value(b branch, worths []bounds, worth func(edge int) *big.Rat) *big.Rat {
	if b.fork == nil {
		return worth(b.edge)
	}
	// A fork without branches is a dead end. Only a probability needs one, and there it is worth 0.
	value := new(big.Rat)
	for i, next := range x.contenders(b.fork, worths) {
		own := x.value(next, worths, worth)
		switch {
		case b.fork.random:
			value = x.arithmetic.PlusProduct(value, next.chance.exact, own)
		case i == 0 || (own.Cmp(value) < 0) == (x.aim == least):
			value = own
		}
	}
	return value
}

// exactWorth is that of an edge whose target is solved.
func (x *exactSolver) exactWorth(edge int) *big.Rat {
	switch {
	case !x.usesUpStep(edge):
		return x.entering(x.Target(edge), x.Label(edge))
	case x.exactFewer == nil:
		return new(big.Rat)
	}
	return x.valueIn(x.exactFewer, x.Target(edge))
}

// entering returns what it is worth to go to a solved state by an edge with a label.
func (x *exactSolver) entering(state explorer.ID, label system.LabelID) *big.Rat {
	return x.arithmetic.PlusProduct(x.valueIn(x.exact, state), markov.Fraction(x.payment(label)), big.NewRat(1, 1))
}

func (x *exactSolver) valueIn(layer map[explorer.ID]*big.Rat, state explorer.ID) *big.Rat {
	if x.needed.Has(state) {
		return layer[state]
	}
	return markov.Fraction(x.values.at(state).low)
}
