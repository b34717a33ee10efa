package bdd

import (
	"math/big"
	"slices"
)

// Count returns the number of assignments to vars that make f true. f must depend on no other variable. It works on a
// Manager that has stopped too, and returns 0 if it is itself stopped.
func (m *Manager) Count(f Node, vars []Var) (count *big.Int) {
	count = new(big.Int)
	defer m.catch()
	m.checkHeld(f)
	c := m.newCounter(vars)
	defer c.close()
	c.working = true
	return c.total(f)
}

// A counter counts assignments. To need no hash table, it marks each node that it has counted, and borrows its field
// next for the place of its record. So no node can be made until the counter is closed.
type counter struct {
	m       *Manager
	vars    []Var
	working bool // whether the nodes count as work
	records []record
	digits  []big.Word // of the counts of the records, one after the other

	low, high, one, stored big.Int // scratch
}

// A record has the count of a function, over the variables from its top down.
type record struct {
	f    Node
	next uint32 // what the node had in that field
	vars uint32
	end  uint32 // of its digits
}

func (m *Manager) newCounter(vars []Var) *counter {
	c := &counter{m: m, vars: sorted(vars), records: []record{{}}}
	c.one.SetInt64(1)
	return c
}

func (c *counter) close() {
	for _, r := range c.records[1:] {
		c.m.nodes[r.f>>1].next = r.next
		unset(c.m.marks, r.f)
	}
}

func (c *counter) total(f Node) *big.Int {
	c.visit(f, c.vars)
	return c.load(new(big.Int), f, len(c.vars))
}

// visit gives f a record. f may depend on vars.
func (c *counter) visit(f Node, vars []Var) {
	m := c.m
	if f <= True || has(m.marks, f) {
		return
	}
	if c.working {
		m.step()
	}
	v := m.level(f)
	at, found := slices.BinarySearch(vars, v)
	if !found {
		stop(ErrVariable)
	}
	vars = vars[at+1:]
	low, high := m.cofactors(f, v)
	c.visit(low, vars)
	c.visit(high, vars)
	c.low.Add(c.load(&c.low, low, len(vars)), c.load(&c.high, high, len(vars)))
	c.digits = append(c.digits, c.low.Bits()...)
	if uint64(len(c.digits)) >= 1<<32 {
		stop(ErrFull)
	}
	n := &m.nodes[f>>1]
	c.records = append(c.records, record{f, n.next, uint32(len(vars) + 1), uint32(len(c.digits))})
	n.next = uint32(len(c.records) - 1)
	set(m.marks, f)
}

// load sets z to the count of a visited function over the last so many variables, and returns z.
func (c *counter) load(z *big.Int, f Node, vars int) *big.Int {
	i := uint32(0) // the record of False
	if f > True {
		i = c.m.nodes[f>>1].next
	}
	r := c.records[i]
	c.stored.SetBits(c.digits[c.records[max(i, 1)-1].end:r.end])
	if r.f == f {
		return z.Lsh(&c.stored, uint(vars)-uint(r.vars))
	}
	z.Lsh(&c.one, uint(r.vars))
	return z.Lsh(z.Sub(z, &c.stored), uint(vars)-uint(r.vars))
}
