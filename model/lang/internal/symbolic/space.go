package symbolic

import (
	"errors"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/system"
)

// configurations is that of system.Symbolic.
func (e *encoder) configurations() (space *system.Space, set bdd.Node, err error) {
	y := e.Layout
	if y.Transient.Allow(instance.Garbage) {
		return nil, bdd.False, &system.Unsupported{What: "the configurations under the fault garbage"}
	}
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
		encoded := system.Symbolic{Manager: e.m, Vars: e.order.vars}
		set = encoded.WithAnyDigits(inputs.states, space.Digits)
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
