package symbolic

import (
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// largeWork is the most work that one gate may take, before those above it count as large.
const largeWork = 1 << 14

// A condition is a system.Condition. Over all states an invariant can have a far larger diagram than over the
// reachable ones. So only its small gates get diagrams of their own, and the others one for each set of states.
type condition struct {
	*diagrams
	bit circuit.Bit
	// mostWork is largeWork, except in tests.
	mostWork int64
	// large has the gates that are, once they have been sorted out.
	large map[int]bool
}

func (e *encoder) condition(b circuit.Bit) *condition {
	return &condition{diagrams: e.diagrams, bit: b, mostWork: largeWork}
}

func (c *condition) Among(states bdd.Node) bdd.Node { return c.combine(states, c.m.And) }

func (c *condition) Meets(states bdd.Node) bool {
	return c.combine(states, func(f, g bdd.Node) bdd.Node { return bdd.Const(c.m.Intersects(f, g)) }) == bdd.True
}

// combine applies op to some states, and to a diagram that is right about the condition in them.
func (c *condition) combine(states bdd.Node, op func(f, g bdd.Node) bdd.Node) bdd.Node {
	if states == bdd.False {
		return bdd.False
	}
	return c.scoped(func() bdd.Node {
		if c.large == nil {
			c.sortOut()
		}
		return op(states, c.within(states, c.bit, map[int]bdd.Node{}))
	})
}

// whole returns the diagram of the condition in all states, unless its gate is large. It lasts as long as the manager.
func (c *condition) whole() (f bdd.Node, small bool) {
	f = c.scoped(func() bdd.Node {
		if c.large == nil {
			c.sortOut()
		}
		if c.large[c.bit.Index()] {
			return bdd.False
		}
		return c.m.Keep(c.of(c.bit))
	})
	return f, !c.large[c.bit.Index()]
}

// sortOut finds the large gates, and keeps the diagrams of the others that they read.
func (c *condition) sortOut() {
	c.large = map[int]bool{}
	c.isSmall(c.bit, map[int]bool{})
	c.keep(c.bit)
	if c.m.Err() != nil {
		c.large = nil // the manager may be resumed
	}
}

// isSmall builds the diagram of a gate whose operands are small, and reports whether that took little work.
// Costly has the gates for which it did not.
func (c *condition) isSmall(b circuit.Bit, costly map[int]bool) bool {
	if c.large[b.Index()] || costly[b.Index()] {
		return false
	}
	if _, built := c.known(b); built || c.m.Err() != nil {
		return true
	}
	operands, small := c.c.Gate(b).Operands(), true
	for _, operand := range operands {
		small = c.isSmall(operand, costly) && small
	}
	if !small {
		c.large[b.Index()] = true
		for _, operand := range operands {
			c.keep(operand)
		}
		return false
	}
	before := c.m.Work()
	c.of(b)
	if c.m.Work()-before > c.mostWork {
		costly[b.Index()] = true
	}
	return !costly[b.Index()]
}

func (c *condition) keep(b circuit.Bit) {
	if f, found := c.recent[b.Index()]; found && c.m.Err() == nil {
		c.kept[b.Index()] = c.m.Keep(f)
	}
}

// within returns a diagram that is right about a bit in some states, and may be anything in the others.
// That of a large gate is false in the others.
func (c *condition) within(states bdd.Node, b circuit.Bit, made map[int]bdd.Node) bdd.Node {
	if !c.large[b.Index()] {
		return c.of(b)
	}
	f, found := made[b.Index()]
	if !found {
		f = c.largeWithin(states, b, made)
		made[b.Index()] = f
	}
	return c.signed(b, f)
}

// largeWithin returns those of some states in which the large gate of a bit is true.
func (c *condition) largeWithin(states bdd.Node, b circuit.Bit, made map[int]bdd.Node) bdd.Node {
	g := c.c.Gate(b)
	// Each And with the states goes through all of them, so none is spent on an operand that lies within them.
	isPart := func(operand circuit.Bit) bool { return c.large[operand.Index()] && !operand.Negated() }
	hasPart := g.Op == circuit.And && (isPart(g.A) || isPart(g.B))
	f := c.apply(b, func(operand circuit.Bit) bdd.Node {
		if operand == g.A && !hasPart && !isPart(operand) {
			return c.m.And(states, c.within(states, operand, made))
		}
		return c.within(states, operand, made)
	})
	if g.Op == circuit.And {
		return f
	}
	return c.m.And(states, f)
}
