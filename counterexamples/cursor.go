package counterexamples

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// A variableKey identifies a variable within one trace or one system.
type variableKey struct {
	process int
	name    string
}

func keyOf(v system.Variable) variableKey { return variableKey{v.Process, v.Name} }

// A cursor holds the variables of one state of a trace. Moving it forwards costs
// only the changes on the way.
type cursor struct {
	trace     *Trace
	slots     map[variableKey]int
	state     int
	variables []system.Variable
}

func (t *Trace) cursor() *cursor {
	c := &cursor{trace: t, slots: map[variableKey]int{}, variables: slices.Clone(t.Start.Changed)}
	for i, v := range c.variables {
		c.slots[keyOf(v)] = i
	}
	return c
}

func (c *cursor) moveTo(state int) {
	if state < c.state {
		c.state = 0
		copy(c.variables, c.trace.Start.Changed)
	}
	for ; c.state < state; c.state++ {
		for _, v := range c.trace.Steps[c.state].Changed {
			c.variables[c.slots[keyOf(v)]] = v
		}
	}
}

// valueOf returns the value that a variable has in the cursor's state.
func (c *cursor) valueOf(v system.Variable) system.Value { return c.variables[c.slots[keyOf(v)]].Value }
