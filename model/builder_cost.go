package model

import (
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
func (b *Builder[S]) Cost(name string, aggregate Aggregate, counter Counter) Figure[S] {
	at := caller()
	cost := &system.Cost{Aggregate: aggregate, Counter: counter, From: system.NoAtom, Until: system.NoAtom}
	knownAggregate := slices.Contains([]Aggregate{Max, Min, Mean, MaxMean, MinMean}, aggregate)
	knownCounter := slices.Contains([]Counter{Sent, Steps, Moves, Rounds}, counter)
	if !knownAggregate || !knownCounter {
		b.refuse(at, "%s: a Go model has the Max, Min, Mean, MaxMean or MinMean of Sent, Steps, Moves or Rounds", name)
	} else {
		b.addProperty(system.Property{Name: name, Kind: system.CostProperty, At: at, Atom: system.NoAtom, Cost: cost})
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
func (f Figure[S]) From(condition *Formula) Figure[S] {
	at := caller()
	f.refuseRepeat("From", f.cost.From != system.NoAtom, at)
	f.cost.From = f.builder.atomOf(condition, at)
	return f
}

// Until counts up to the first state where a Condition holds.
func (f Figure[S]) Until(condition *Formula) Figure[S] {
	at := caller()
	f.refuseRepeat("Until", f.cost.Until != system.NoAtom, at)
	f.cost.Until = f.builder.atomOf(condition, at)
	return f
}

// refuseRepeat keeps a second call of a method from replacing the first unseen.
func (f Figure[S]) refuseRepeat(method string, repeated bool, at system.Position) {
	declared := "Cost"
	if f.cost.Event != nil {
		declared = "Probability"
	}
	if repeated {
		f.builder.refuse(at, "a %[1]s takes one %[2]s; declare another %[1]s for the second", declared, method)
	}
}

// Compare requires that the figure is "==", "!=", "<", "<=", ">" or ">=" a value.
// A nil value stands for unbounded. It is refused after "<=", which every figure would pass.
func (f Figure[S]) Compare(operator string, value *big.Rat) Figure[S] {
	f.compare(operator, value, caller())
	return f
}

func (f Figure[S]) compare(operator string, value *big.Rat, at system.Position) {
	f.refuseRepeat("Compare", f.cost.Compare != "", at)
	if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, operator) {
		f.builder.refuse(at, "unknown comparison %q; use ==, !=, <, <=, > or >=", operator)
	}
	if operator == "<=" && value == nil {
		f.builder.refuse(at, `a nil value stands for unbounded, and every figure is "<=" that; `+
			`give a number, or use "<" to require that there is a bound`)
	}
	f.cost.Compare = operator
	f.cost.Claimed = nil
	f.cost.ClaimedText = "unbounded"
	if value != nil {
		f.cost.Claimed = new(big.Rat).Set(value)
		f.cost.ClaimedText = value.RatString()
	}
}
