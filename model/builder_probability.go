package model

import (
	"math/big"

	"github.com/mc/mc/model/system"
)

// A Chance is a probability being declared. Its methods refine it, and return it.
type Chance[S comparable] struct{ figure Figure[S] }

// Probability asks how likely an event is: p.Eventually() or q.Until(p), for Conditions p and q.
// Max and Min range over the start states and the fair schedulers. Under Mean they too are random.
func (b *Builder[S]) Probability(name string, aggregate Aggregate, event *Formula) Chance[S] {
	at := caller()
	mean, known := map[Aggregate]Aggregate{Max: MaxMean, Min: MinMean, Mean: Mean}[aggregate]
	cost := &system.Cost{
		Aggregate: mean, Counter: system.Steps, From: system.NoAtom, Until: system.NoAtom,
		Event: &system.Event{While: system.NoAtom, Steps: system.NoLimit},
	}
	switch {
	case !known:
		b.refuse(at, "%s: a Probability is a Max, a Min or a Mean", name)
	case event != nil && event.Op == system.Eventually && len(event.Args) == 1:
		cost.Until = b.atomOf(event.Args[0], at)
	case event != nil && event.Op == system.Until && len(event.Args) == 2:
		cost.Event.While, cost.Until = b.atomOf(event.Args[0], at), b.atomOf(event.Args[1], at)
	default:
		b.refuse(at, "%s: a Probability is of p.Eventually() or q.Until(p), for Conditions p and q", name)
	}
	if cost.Until != system.NoAtom {
		b.addProperty(system.Property{Name: name, Kind: system.Probability, At: at, Atom: system.NoAtom, Cost: cost})
	}
	return Chance[S]{Figure[S]{b, cost}}
}

// Within counts only the runs in which the event takes at most so many steps.
func (c Chance[S]) Within(steps int) Chance[S] {
	at, event := caller(), c.figure.cost.Event
	c.figure.refuseRepeat("Within", event.IsLimited(), at)
	if steps < 0 {
		c.figure.builder.refuse(at, "Within needs at least 0 steps, not %d", steps)
	}
	event.Steps = int64(steps)
	return c
}

// Compare requires that the probability is "==", "!=", "<", "<=", ">" or ">=" a value.
func (c Chance[S]) Compare(operator string, value *big.Rat) Chance[S] {
	at := caller()
	if value == nil {
		c.figure.builder.refuse(at, "a Probability is compared with a number, not with nil")
	} else {
		c.figure.compare(operator, value, at)
	}
	return c
}
