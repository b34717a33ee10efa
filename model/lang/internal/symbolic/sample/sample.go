// Package sample guesses which values some fields have in the reachable states, from random walks on a circuit.
package sample

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// A System has states of some bits. Its start changes a state that is all zeros, and reads none of it.
type System struct {
	Bits  int
	Start Step
	Steps []Step
}

// A Step makes its changes where Taken is true.
type Step struct {
	Taken   circuit.Bit
	Changes []Change
}

// A Change gives one bit of the state a value.
type Change struct {
	Bit   int
	Value circuit.Bit
}

// A Value is that of a field, in the digits 0 and 1, the highest bit first.
type Value string

// Bit returns a bit of the value. The lowest is 0.
func (v Value) Bit(i int) bool { return v[len(v)-1-i] == '1' }

// Bits returns them all, the lowest first.
func (v Value) Bits() []bool {
	all := make([]bool, len(v))
	for i := range all {
		all[i] = v.Bit(i)
	}
	return all
}

const (
	// The walks go on for patience times as long as it took them to find a value, within these numbers of rounds.
	patience, leastRounds, mostRounds = 3, 128, 512
	// While some value was found by fewer than leastWitnesses walks, there are likely others that none has found.
	leastWitnesses = 2
	// mostValues are kept of a field.
	mostValues = 64
	// mostCost bounds the operations on words, to some milliseconds.
	mostCost = 1 << 23
	// costPerWork is how many of those take as long as a step of work on diagrams.
	costPerWork = 32
)

// Values returns, for each field, 0 and the values that were seen, in order. A field gets nil if it has too many, or
// if it seems to have more. Values tells work of the steps that it takes.
func Values(c *circuit.Circuit, sys System, fields []layout.Field, work func(steps int)) [][]Value {
	w, values := newWalks(c, sys), make([][]Value, len(fields))
	work(c.Len() / costPerWork)
	if leastRounds*w.roundCost() > mostCost {
		return values
	}
	tallies := make([]*tally, len(fields))
	for i, f := range fields {
		tallies[i] = newTally(w.states[f.Offset:f.End()])
	}
	open := func(t *tally) bool { return !t.overflows() && !t.settled(w.rounds) }
	for cost := 0; cost < mostCost && w.rounds < mostRounds && slices.ContainsFunc(tallies, open); {
		started, spent := w.round(), w.roundCost()
		for _, t := range tallies {
			spent += t.look(started, w.rounds)
		}
		work(spent / costPerWork)
		cost += spent
	}
	for i, t := range tallies {
		if t.settled(w.rounds) {
			values[i] = slices.Sorted(slices.Values(t.values))
		}
	}
	return values
}
