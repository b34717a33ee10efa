package cost

import (
	"cmp"
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/properties/internal/markov"
)

// A componentSolver turns a strongly connected component into a markov.Process, and solves that.
// A node stands for a state, or for a choice that the scheduler makes after a draw.
type componentSolver struct {
	*solver
	process *markov.Process
	insists bool // on narrow bounds

	// The equations of an end component that costs nothing have many solutions. So its states share
	// one node, whose options are their ways out. groupOf is one more than its index, if any.
	groups  [][]exit
	groupOf []uint32

	// nodeOf is one more than the node of each state of the component at hand, and 0 for others.
	nodeOf  []uint32
	states  []explorer.ID // one for each node that is no later choice
	choices []exit        // the other nodes
}

// An exit is a branch of a state's tree.
type exit struct {
	state explorer.ID
	branch
}

func (c *componentSolver) prepare(ctx context.Context, s *solver, e *endComponents) (err error) {
	c.solver = s
	if len(e.components) > 0 {
		c.groupOf, err = array[uint32](s.pricedGraph, s.Len())
		if err != nil {
			return err
		}
	}
	for i, states := range e.components {
		var exits []exit
		for _, state := range states {
			if err := ctx.Err(); err != nil {
				return err
			}
			first, _ := s.Edges(state)
			c.groupOf[state] = uint32(i + 1)
			stays := func(edge int) bool { return !e.isBarred(first + edge) }
			exits = appendExits(exits, state, s.trees.tree(state), stays)
		}
		c.groups = append(c.groups, exits)
	}
	return nil
}

func appendExits(exits []exit, state explorer.ID, f *fork, stays func(int) bool) []exit {
	for _, b := range f.branches {
		if !b.keeps(stays) {
			exits = append(exits, exit{state, b})
		} else if b.fork != nil {
			exits = appendExits(exits, state, b.fork, stays)
		}
	}
	return exits
}

func (c *componentSolver) close() {
	if c.process != nil {
		c.process.Close()
		c.process = nil
	}
}

// solve sets the values of a component, given those of the states that it leads to.
func (c *componentSolver) solve(ctx context.Context, states []explorer.ID) error {
	if err := c.number(states); err != nil {
		return err
	}
	if c.process == nil {
		c.process = markov.New(c.question(), c.Budget())
	}
	c.process.Reset()
	for node := 0; node < len(c.states)+len(c.choices); node++ {
		if err := cmp.Or(stopped(ctx, 16*node), c.process.Err()); err != nil {
			return err
		}
		c.addNode(node)
	}
	if err := c.process.Solve(ctx, c.insists); err != nil {
		return err
	}
	for _, state := range states {
		value := c.process.Value(int(c.nodeOf[state] - 1))
		c.values.set(state, bounds{value.Low, value.High})
		c.nodeOf[state] = 0
	}
	return nil
}

// number gives the states their nodes. The search was breadth first, so its reverse keeps
// neighbours close, as the order of Cuthill and McKee does.
func (c *componentSolver) number(states []explorer.ID) (err error) {
	if c.nodeOf == nil {
		c.nodeOf, err = array[uint32](c.pricedGraph, c.Len())
		if err != nil {
			return err
		}
	}
	c.states, c.choices = append(c.states[:0], states...), c.choices[:0]
	slices.Sort(c.states)
	slices.Reverse(c.states)
	nodeOfGroup, nodes := map[uint32]uint32{}, uint32(0)
	for _, state := range c.states {
		group := c.group(state)
		if node, known := nodeOfGroup[group]; known {
			c.nodeOf[state] = node
			continue
		}
		c.states[nodes] = state
		nodes++
		c.nodeOf[state] = nodes
		if group != 0 {
			nodeOfGroup[group] = nodes
		}
	}
	c.states = c.states[:nodes]
	return nil
}

func (c *componentSolver) group(state explorer.ID) uint32 {
	if c.groupOf == nil {
		return 0
	}
	return c.groupOf[state]
}

func (c *componentSolver) addNode(node int) {
	defer c.process.EndNode()
	if node >= len(c.states) {
		c.addOptions(c.choices[node-len(c.states)])
		return
	}
	state := c.states[node]
	if c.group(state) == 0 {
		c.addOptions(exit{state, branch{fork: c.trees.tree(state)}})
		return
	}
	exits := c.groups[c.group(state)-1]
	for _, e := range exits {
		c.addOptions(e)
	}
	if len(exits) == 0 {
		c.leave(1, c.deadEnd())
		c.process.EndOption()
	}
}

// addOptions adds one for each way in which the scheduler can go on from a branch until a draw.
func (c *componentSolver) addOptions(e exit) {
	if e.fork == nil || e.fork.random {
		first, _ := c.Edges(e.state)
		c.addOutcomes(e.state, first, e.branch, 1, 0)
		c.process.EndOption()
		return
	}
	for _, b := range e.fork.branches {
		c.addOptions(exit{e.state, b})
	}
}

// addOutcomes adds to an option a branch that it takes with some chance, after so many draws.
func (c *componentSolver) addOutcomes(state explorer.ID, firstEdge int, b branch, chance float64, draws int) {
	switch {
	case b.fork == nil:
		edge := firstEdge + b.edge
		if node := c.nodeOf[c.Target(edge)]; node != 0 && !c.usesUpStep(edge) {
			c.process.Move(chance, c.payment(c.Label(edge)), node-1)
		} else {
			c.leave(chance, c.worth(edge))
		}
	case b.fork.random:
		c.process.Rounded((draws + 1) * (chanceRoundings + 1))
		for _, next := range b.fork.branches {
			c.addOutcomes(state, firstEdge, next, chance*next.chance.rounded, draws+1)
		}
	default:
		c.process.Move(chance, 0, uint32(len(c.states)+len(c.choices)))
		c.choices = append(c.choices, exit{state, b})
	}
}

func (c *componentSolver) leave(chance float64, worth bounds) {
	c.process.Leave(chance, markov.Bounds{Low: worth.low, High: worth.high})
}
