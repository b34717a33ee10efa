package symbolic

import (
	"errors"
	"maps"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// A beginning is what the start of a program comes to.
type beginning struct {
	states   bdd.Node
	failures []int
	cut      bool
	marks    map[int]bool
}

// start runs the start of a program. Its error is that of a gap.
func (e *encoder) start(program *core.Program, events []*lower.Event) (b beginning, err error) {
	x := e.expand(program, events, 0)
	x.amendment = program.AfterStart
	r := x.Execute([]*core.Stmt{program.Start})[0]
	x.recordRun(r)
	s := x.alone(r)
	e.order.placeChoices(s.choices, s.draft, s.target)
	b.states = e.m.Keep(e.diagrams.scoped(func() bdd.Node {
		happens := func(b circuit.Bit) bool { return e.diagrams.of(b) != bdd.False }
		for _, gap := range e.gaps(&x.outcomes) {
			if happens(gap.sources) {
				err = gap.err
				return bdd.False
			}
		}
		for _, f := range x.failed() {
			if happens(x.failures[f]) {
				b.failures = append(b.failures, f.property)
			}
		}
		b.cut, b.marks = happens(x.cut), map[int]bool{}
		for _, mark := range slices.Sorted(maps.Keys(x.marks)) {
			b.marks[mark] = happens(x.marks[mark])
		}
		return e.targets(s)
	}))
	return b, err
}

// targets returns those of a step that reads no source.
func (e *encoder) targets(s *step) bdd.Node {
	m, states := e.m, bdd.True
	for _, bit := range slices.Backward(e.order.bits) {
		states = m.And(states, m.Equiv(m.Var(e.order.vars[bit]), e.diagrams.of(s.target.Bit(bit))))
	}
	return m.AndExists(states, e.diagrams.of(s.taken), e.diagrams.variables(s.choices))
}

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
