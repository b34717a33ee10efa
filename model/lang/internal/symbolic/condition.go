package symbolic

import (
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// largeWork is the most work that one gate may take, before those above it count as large.
var largeWork int64 = 1 << 14

// A condition is a system.Condition. Over all states an invariant can have a far larger diagram than over the
// reachable ones. So only its small gates get diagrams of their own, and the others one for each set of states.
type condition struct {
	*diagrams
	bit circuit.Bit
	// large has the gates that are, once they have been sorted out.
	large map[int]bool
}

func (e *encoder) condition(b circuit.Bit) system.Condition {
	return &condition{diagrams: e.diagrams, bit: b}
}

func (c *condition) Among(states bdd.Node) bdd.Node {
	if states == bdd.False {
		return bdd.False
	}
	return c.scoped(func() bdd.Node {
		if c.large == nil {
			c.sortOut()
		}
		return c.m.And(states, c.within(states, c.bit, map[int]bdd.Node{}))
	})
}

// sortOut finds the large gates, and keeps the diagrams of the small ones that they read.
func (c *condition) sortOut() {
	c.large = map[int]bool{}
	costly := map[int]bool{}
	var build func(b circuit.Bit) bdd.Node
	// unbuilt stands for an operand that is large or costly, and says that its user is large.
	const unbuilt = ^bdd.Node(0)
	build = func(b circuit.Bit) bdd.Node {
		if f, found := c.known(b); found && !costly[b.Index()] || c.m.Err() != nil {
			return f
		}
		if c.large[b.Index()] || costly[b.Index()] {
			return unbuilt
		}
		g := c.c.Gate(b)
		for _, operand := range g.Operands() {
			if build(operand) == unbuilt {
				c.large[b.Index()] = true
			}
		}
		if c.large[b.Index()] {
			for _, operand := range g.Operands() {
				c.keep(operand)
			}
			return unbuilt
		}
		before := c.m.Work()
		f := c.of(b)
		if c.m.Work()-before > largeWork {
			costly[b.Index()] = true
			return unbuilt
		}
		return f
	}
	build(c.bit)
	c.keep(c.bit)
	if c.m.Err() != nil {
		c.large = nil // the manager may be resumed
	}
}

func (c *condition) keep(b circuit.Bit) {
	if f, found := c.recent[b.Index()]; found && c.m.Err() == nil {
		c.kept[b.Index()] = c.m.Keep(f)
	}
}

// within returns a diagram that is right about a bit in some states, and may be anything in the others.
func (c *condition) within(states bdd.Node, b circuit.Bit, made map[int]bdd.Node) bdd.Node {
	if !c.large[b.Index()] {
		return c.of(b)
	}
	f, found := made[b.Index()]
	if !found {
		first := c.c.Gate(b).A
		f = c.apply(b, func(operand circuit.Bit) bdd.Node {
			if operand == first {
				return c.m.And(states, c.within(states, operand, made))
			}
			return c.within(states, operand, made)
		})
		f = c.m.And(states, f)
		made[b.Index()] = f
	}
	return c.signed(b, f)
}
