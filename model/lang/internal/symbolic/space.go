package symbolic

import (
	"errors"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// configurations is that of system.Symbolic.
func (e *encoder) configurations() (space *system.Space, set bdd.Node, err error) {
	y := e.Layout
	space, size, err := inspect.Space(y)
	switch {
	case err != nil:
		return nil, bdd.False, err
	case space == nil:
		return nil, bdd.False, e.Outgrown(size)
	}
	program, events, err := lower.Program(y, lower.Detail{Inputs: y.FreeInputs(), Unbounded: true})
	if err != nil {
		return nil, bdd.False, err
	}
	var inputs beginning
	stopped := e.meter.run(func() {
		inputs, err = e.start(program, events)
		set = e.diagrams.scoped(func() bdd.Node { return e.withAnyDigits(inputs.states, space.Digits) })
	})
	switch {
	case stopped != nil:
		err = stopped
	case err != nil:
	case slices.ContainsFunc(inputs.failures, func(property int) bool { return property < 0 }):
		err = ErrStartFails
	case inputs.states == bdd.False:
		err = ErrNoStart
	default:
		return space, set, nil
	}
	return nil, bdd.False, err
}

// The reasons why the inputs of a spec have no values.
var (
	ErrStartFails = errors.New("the start fails with a run-time error, so the inputs are unknown; " +
		"check the spec with --only unread to see it")
	ErrNoStart = errors.New("the spec has no start state")
)

// withAnyDigits returns the states that differ from some only in the values of the digits.
func (e *encoder) withAnyDigits(states bdd.Node, digits []system.Digit) bdd.Node {
	m := e.m
	var free []bdd.Var
	valid := bdd.True
	for _, digit := range digits {
		free = append(free, e.order.vars[digit.Offset:][:digit.Width]...)
		code := circuit.Unsigned(digit.Width, func(i int) circuit.Bit { return e.State(digit.Offset + i) })
		isValue := circuit.False
		if digit.Codes == nil {
			isValue = e.Below(code, circuit.Const(int64(digit.Count)))
		}
		for _, listed := range digit.Codes {
			isValue = e.Or(isValue, e.Eq(code, circuit.Const(int64(listed))))
		}
		valid = m.And(valid, e.diagrams.of(isValue))
	}
	return m.And(m.Exists(states, free), valid)
}
