package sample

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// lanes has one bit for each of the walks that run side by side.
type lanes = uint64

const allLanes = ^lanes(0)

// An evaluator works out some bits of a circuit in all lanes at once.
type evaluator struct {
	// gates are those that the bits depend on, each after its operands.
	gates  []gate
	values []lanes // by circuit.Bit
}

type gate struct {
	circuit.Gate
	output circuit.Bit
}

// newEvaluator returns an evaluator for the bits of some steps.
func newEvaluator(c *circuit.Circuit, steps ...Step) *evaluator {
	needed := make([]bool, c.Len())
	for _, s := range steps {
		needed[s.Taken.Index()] = true
		for _, change := range s.Changes {
			needed[change.Value.Index()] = true
		}
	}
	e := &evaluator{values: make([]lanes, 2*c.Len())}
	e.values[circuit.True] = allLanes
	for i := c.Len() - 1; i > 0; i-- {
		if output := circuit.Bit(2 * i); needed[i] {
			e.gates = append(e.gates, gate{c.Gate(output), output})
			for _, operand := range c.Gate(output).Operands() {
				needed[operand.Index()] = true
			}
		}
	}
	slices.Reverse(e.gates)
	return e
}

// evaluate sets the values for some sources. It draws those of the choices.
func (e *evaluator) evaluate(sources []lanes, choose func() lanes) {
	values := e.values
	for _, g := range e.gates {
		var value lanes
		switch g.Op {
		case circuit.And:
			value = values[g.A] & values[g.B]
		case circuit.Ite:
			value = values[g.A]&values[g.B] | values[g.C]&^values[g.A]
		case circuit.Xor:
			value = values[g.A] ^ values[g.B]
		case circuit.State:
			value = sources[g.A]
		case circuit.Choice:
			value = choose()
		case circuit.Exists:
			value = values[g.A] // only the choices that were drawn are tried, which is enough for a guess
		}
		values[g.output], values[g.output.Not()] = value, ^value
	}
}

// apply gives the states in some lanes the changes of a step.
func (e *evaluator) apply(s *Step, states []lanes, where lanes) {
	for _, change := range s.Changes {
		states[change.Bit] = states[change.Bit]&^where | e.values[change.Value]&where
	}
}
