package model

import (
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Figure is a cost being declared. Its methods refine it, and return it.
type Figure[S comparable] struct {
	builder *Builder[S]
	cost    *system.Cost
}

// Cost asks for a figure over whole runs. Sent counts the calls of Turn.Send.
// Time is refused, since the checker cannot see a Go model's messages in flight.
func (b *Builder[S]) Cost(name string, aggregate system.Aggregate, counter system.Counter) Figure[S] {
	at := caller()
	cost := &system.Cost{Aggregate: aggregate, Counter: counter, From: system.NoAtom, Until: system.NoAtom}
	if aggregate > system.MaxMean || counter >= system.Time {
		b.refuse(at, "%s: a Go model has the Max, Min, Mean or MaxMean of Sent, Steps, Moves or Rounds", name)
	} else {
		b.claim(system.Property{Name: name, Kind: system.CostProperty, At: at, Atom: system.NoAtom, Cost: cost})
	}
	return Figure[S]{b, cost}
}

// Only counts just the messages of one kind, or the steps of one action. A kind
// that is sent rarely or never must be declared with Messages.
func (f Figure[S]) Only(name string) Figure[S] {
	at := caller()
	if f.cost.Counter != system.Sent && f.cost.Counter != system.Steps {
		f.builder.refuse(at, "Only goes with Sent or Steps")
	} else if name == "" {
		f.builder.refuse(at, "Only needs a name")
	}
	f.refuseRepeat("Only", f.cost.Only != "", at)
	f.cost.Only = name
	return f
}

// From counts from every state where a Condition holds.
func (f Figure[S]) From(condition *system.Formula) Figure[S] {
	at := caller()
	f.refuseRepeat("From", f.cost.From != system.NoAtom, at)
	f.cost.From = f.builder.atomOf(condition, at)
	return f
}

// Until counts up to the first state where a Condition holds.
func (f Figure[S]) Until(condition *system.Formula) Figure[S] {
	at := caller()
	f.refuseRepeat("Until", f.cost.Until != system.NoAtom, at)
	f.cost.Until = f.builder.atomOf(condition, at)
	return f
}

// refuseRepeat keeps a second call of a method from replacing the first unseen.
func (f Figure[S]) refuseRepeat(method string, repeated bool, at system.Position) {
	if repeated {
		f.builder.refuse(at, "a Cost takes one %s; declare another Cost for the second", method)
	}
}

// Compare claims that the figure is "==", "!=", "<", "<=", ">" or ">=" a value.
// A nil value stands for unbounded.
func (f Figure[S]) Compare(operator string, value *big.Rat) Figure[S] {
	at := caller()
	f.refuseRepeat("Compare", f.cost.Compare != "", at)
	if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, operator) {
		f.builder.refuse(at, "unknown comparison %q; use ==, !=, <, <=, > or >=", operator)
	}
	f.cost.Compare, f.cost.Claimed, f.cost.ClaimedText = operator, nil, "unbounded"
	if value != nil {
		f.cost.Claimed, f.cost.ClaimedText = new(big.Rat).Set(value), value.RatString()
	}
	return f
}

// spellCost writes a cost as a spec would.
func spellCost(c *system.Cost, atoms []system.Atom) string {
	text := [...]string{"max", "min", "mean", "max_mean"}[c.Aggregate] + "(" +
		[...]string{"sent", "steps", "moves", "rounds"}[c.Counter]
	if c.Only != "" {
		text += "(" + c.Only + ")"
	}
	if c.From != system.NoAtom {
		text += " from " + atoms[c.From].Text
	}
	if c.Until != system.NoAtom {
		text += " until " + atoms[c.Until].Text
	}
	if c.Compare == "" {
		return text + ")"
	}
	return text + ") " + c.Compare + " " + c.ClaimedText
}

// checkOnly refuses each cost that counts a name which the model lacks, and would
// come to 0 whatever the model did. A function's text cannot be read, so the kinds
// of message are those declared, or else those that the sample sent.
func (m *goModel[S]) checkOnly(sent map[string]bool) error {
	kinds := m.messages
	if len(kinds) == 0 {
		kinds = slices.Sorted(maps.Keys(sent))
	}
	actions := map[string]bool{}
	for _, rule := range m.rules {
		actions[rule.mover.Action] = true
	}
	var mistakes []error
	for _, claim := range m.about.Properties {
		switch cost := claim.Cost; {
		case cost == nil || cost.Only == "":
		case cost.Counter == system.Steps && !actions[cost.Only]:
			mistakes = append(mistakes, mistake(claim.At, "%s counts steps of %q, which is no action; the model has %q",
				claim.Name, cost.Only, slices.Sorted(maps.Keys(actions))))
		case cost.Counter == system.Sent && !slices.Contains(kinds, cost.Only):
			mistakes = append(mistakes, mistake(claim.At, "%s counts messages of kind %q, and the known kinds are %q; "+
				"correct the name, or declare all kinds with Messages", claim.Name, cost.Only, kinds))
		}
	}
	return errors.Join(mistakes...)
}
