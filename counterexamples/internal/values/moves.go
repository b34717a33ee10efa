package values

import (
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/model/system"
)

// A Change replaces a value by another. Its methods apply it to copies of what holds values.
type Change func(system.Value) system.Value

// Moves changes the arguments, choices and messages of some moves.
func (change Change) Moves(moves []system.Move) []system.Move {
	return lists.Map(moves, func(m system.Move) system.Move {
		m.Args, m.Sent = change.Bindings(m.Args), change.Messages(m.Sent)
		if m.Received != nil {
			m.Received = &change.Messages([]system.Envelope{*m.Received})[0]
		}
		m.Choices = lists.Map(m.Choices, func(c system.Choice) system.Choice {
			c.Value = change(c.Value)
			return c
		})
		return m
	})
}

// Messages changes the message in each envelope.
func (change Change) Messages(messages []system.Envelope) []system.Envelope {
	return lists.Map(messages, func(e system.Envelope) system.Envelope {
		e.Message = change(e.Message)
		return e
	})
}

// Bindings changes the value of each binding.
func (change Change) Bindings(bindings []system.Binding) []system.Binding {
	return lists.Map(bindings, func(b system.Binding) system.Binding {
		b.Value = change(b.Value)
		return b
	})
}

// Variables changes the value of each variable.
func (change Change) Variables(variables []system.Variable) []system.Variable {
	return lists.Map(variables, func(v system.Variable) system.Variable {
		v.Value = change(v.Value)
		return v
	})
}
