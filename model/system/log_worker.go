package system

import (
	"context"
	"errors"
)

// A LogWorker tells what a log can say of steps: who moved, with which arguments, and the values after.
// It is nearly as fast as a Worker, and keeps nothing from one call to the next. It is for one goroutine.
type LogWorker interface {
	// Starts yields the steps into start states, in the order of Worker.Start, until yield returns false.
	Starts(ctx context.Context, yield func(*Transition) bool) error
	// Expand returns the atoms of a state and its steps, without those that a bound cuts. Those
	// that have a target are in the order of Narrator.Steps. The results are valid until the next call.
	Expand(context.Context, State) (atoms []uint64, steps []Transition, err error)
	// Arguments returns the MoveType.Params of one mover of a step from the last call of Expand.
	// Epochs are as in the source.
	Arguments(step, mover int) []Binding
	// Value returns one of Schema.Variables.
	Value(state State, variable int) Value
	// Waiting counts the messages on one of Schema.Links.
	Waiting(state State, link int) int
}

// A Transition is a step as a LogWorker tells it.
type Transition struct {
	// Movers is empty for a start, and may be for a guard or a condition that fails.
	Movers []*Mover
	// Target is nil where that of a Step is.
	Target State
	Shift  int64 // as in Step
	// Failed says that the step has a Failure, and Property which.
	Failed   bool
	Property int
	// Lost counts the messages that a lossy link loses, and Mishaps those that are duplicated and the
	// movers that crash.
	Lost, Mishaps int
	// Crashed lists the processes that go down part of the way through a move or an init block.
	Crashed []int
}

// A Loggable is a System that logs can be validated against. Specs and Go models are.
type Loggable interface {
	System
	// Schema describes the instance. It does not depend on the layout.
	Schema() *Schema
	// Unbounded returns the same instance without its bounds.
	Unbounded() (Loggable, error)
}

// ErrNotLoggable is the error for a system that is no Loggable.
var ErrNotLoggable = errors.New("this kind of system has no logs")

// LogWorkerOf returns a log worker that lasts as long as a program of a Loggable, which must
// have been opened with View.Messages and without reductions.
func LogWorkerOf(program Program) (LogWorker, error) {
	if p, ok := program.(interface{ LogWorker() (LogWorker, error) }); ok {
		return p.LogWorker()
	}
	return nil, ErrNotLoggable
}
