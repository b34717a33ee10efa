package bdd

import "math/big"

// Count returns the number of assignments to vars that make f true. f must depend on no other variable. It works on a
// Manager that has stopped too, and returns 0 if it is itself stopped.
func (m *Manager) Count(f Node, vars []Var) (count *big.Int) {
	count = new(big.Int)
	defer m.catch()
	m.checkHeld(f)
	return m.newCounter(vars, m.step).total(f)
}

type counter struct {
	m      *Manager
	below  map[Var]uint // how many of the variables lie at a level or below it
	all    uint
	counts map[Node]*big.Int // over the variables from the node's own level down
	step   func()
}

func (m *Manager) newCounter(vars []Var, step func()) *counter {
	vars = sorted(vars)
	c := &counter{m: m, all: uint(len(vars)), below: map[Var]uint{leafLevel: 0}, step: step}
	c.counts = map[Node]*big.Int{False: big.NewInt(0), True: big.NewInt(1)}
	for i, v := range vars {
		c.below[v] = uint(len(vars) - i)
	}
	return c
}

func (c *counter) total(f Node) *big.Int { return c.over(f, c.all) }

// over counts the assignments to the last so many variables.
func (c *counter) over(f Node, vars uint) *big.Int {
	if f <= True {
		return new(big.Int).Lsh(c.counts[f], vars)
	}
	v := c.m.level(f)
	own, ok := c.below[v]
	if !ok {
		stop(ErrVariable)
	}
	count := c.counts[f]
	if count == nil {
		c.step()
		low, high := c.m.cofactors(f, v)
		count = c.over(low, own-1)
		count.Add(count, c.over(high, own-1))
		c.counts[f] = count
	}
	return new(big.Int).Lsh(count, vars-own)
}
