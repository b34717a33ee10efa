package cost

import (
	"math/big"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/properties/internal/markov"
)

// An exactComponent is a strongly connected component as a markov.Exact. Its nodes are those of a componentSolver.
type exactComponent struct {
	*exactSolver
	process markov.Exact
	// guesses has the simplest fraction within each node's bounds.
	guesses []*big.Rat
}

// solveComponent sets the values of a component, given those of the states that it leads to.
func (x *exactSolver) solveComponent(states []explorer.ID) (err error) {
	numbering := &x.component
	if err := numbering.number(states); err != nil {
		return err
	}
	c := &exactComponent{exactSolver: x, process: markov.Exact{Question: x.question(), Arithmetic: x.arithmetic}}
	for node := 0; node < len(numbering.states)+len(numbering.choices); node++ {
		if err := x.arithmetic.Err(); err != nil {
			return err
		}
		c.addNode(node)
	}
	// Figures from the literature often have small denominators throughout. That spares the elimination.
	values := c.guesses
	if x.limited || !c.process.IsSolvedBy(values) {
		values, err = c.process.Solve(make([]int, len(c.process.Nodes)))
		if err != nil {
			return err
		}
	}
	for _, options := range c.process.Nodes {
		for _, option := range options {
			for _, chance := range option.Chances {
				x.arithmetic.Keep(nil, chance)
			}
		}
	}
	for _, state := range states {
		x.exact[state] = x.arithmetic.Keep(values[numbering.nodeOf[state]-1], nil)
		numbering.nodeOf[state] = 0
	}
	return nil
}

func (c *exactComponent) addNode(node int) {
	var exits []exit
	var value bounds
	switch numbering := &c.component; {
	case node >= len(numbering.states):
		choice := numbering.choices[node-len(numbering.states)]
		exits, value = c.choicesAt(choice.state, choice.fork), choice.value(c.aim, c.gather(choice.state))
	case numbering.group(numbering.states[node]) != 0:
		state := numbering.states[node]
		exits, value = c.exitsOf(state), c.values.at(state)
	default:
		state := numbering.states[node]
		exits, value = c.choicesAt(state, c.trees.tree(state)), c.values.at(state)
	}
	options := make([]markov.Option, max(1, len(exits)))
	for i := range options {
		options[i] = markov.Option{Adds: new(big.Rat), Leaves: new(big.Rat)}
	}
	for i, e := range exits {
		c.addOutcomes(&options[i], e, big.NewRat(1, 1))
	}
	if len(exits) == 0 {
		options[0].Leaves.SetInt64(1) // a dead end
	}
	c.process.Nodes = append(c.process.Nodes, options)
	c.guesses = append(c.guesses, markov.Bounds{Low: value.low, High: value.high}.Simplest())
}

// choicesAt returns the ways in which the scheduler may go on from a fork.
func (c *exactComponent) choicesAt(state explorer.ID, f *fork) (exits []exit) {
	if f.random {
		return []exit{{state, branch{fork: f}}}
	}
	for _, b := range c.contenders(f, c.gather(state)) {
		exits = append(exits, exit{state, b})
	}
	return exits
}

// addOutcomes adds to an option a branch that it takes with some chance.
func (c *exactComponent) addOutcomes(option *markov.Option, e exit, chance *big.Rat) {
	m, numbering := c.arithmetic, &c.component
	move := func(node uint32) {
		option.Targets = append(option.Targets, node)
		option.Chances = append(option.Chances, m.Keep(chance, nil))
	}
	switch {
	case e.fork == nil:
		first, _ := c.Edges(e.state)
		edge := first + e.edge
		if node := numbering.nodeOf[c.Target(edge)]; node != 0 && !c.usesUpStep(edge) {
			move(node - 1)
			option.Adds = m.PlusProduct(option.Adds, chance, markov.Fraction(c.payment(c.Label(edge))))
		} else {
			option.Leaves.Add(option.Leaves, chance)
			option.Adds = m.PlusProduct(option.Adds, chance, c.exactWorth(edge))
		}
	case e.fork.random:
		for _, next := range e.fork.branches {
			c.addOutcomes(option, exit{e.state, next}, m.PlusProduct(nil, chance, next.chance.exact))
		}
	default:
		move(uint32(len(numbering.states) + len(numbering.choices)))
		numbering.choices = append(numbering.choices, e)
	}
}
