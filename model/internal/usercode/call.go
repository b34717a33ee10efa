package usercode

import "github.com/mc/mc/model/system"

// A Call is one invocation or response that an effect makes.
type Call struct {
	Operation *Operation
	Responds  bool
	// Value is the argument or the result, packed.
	Value []uint64
}

// An Operation stands for one operation of an object.
type Operation struct {
	Object, Name string
	// Show unpacks the value of a call. It returns nil for an empty struct.
	Show func(responds bool, value []uint64) *system.Value
}

// Call records a call, and returns the room for its value.
func (t *Turn) Call(operation *Operation, responds bool, words int) []uint64 {
	if len(t.calls) == 0 {
		t.values = t.values[:0]
	}
	t.values = append(t.values, make([]uint64, words)...)
	value := t.values[len(t.values)-words:]
	t.calls = append(t.calls, Call{operation, responds, value})
	return value
}

// Calls returns those that this run has made. They are valid until the next run.
func (t *Turn) Calls() []Call { return t.calls }
