// Package eventlog reads and writes the logs of real programs: JSON Lines with an event a line, or ITF.
// Names and values are read by the declarations of a system. docs/logs.md describes the format.
package eventlog

import (
	"fmt"
	"math"

	"github.com/mc/mc/model/system"
)

// A Place is a line of a log, counted from 1.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// An Error is a line that cannot be read, or that names what the system lacks.
type Error struct {
	At      Place
	Problem error
}

func (e *Error) Error() string { return fmt.Sprintf("%v: %v", e.At, e.Problem) }

func (e *Error) Unwrap() error { return e.Problem }

// AnyProcess is the Process of an event that names none.
const AnyProcess = math.MinInt32

// An Event is what a log says of one move.
type Event struct {
	At Place
	// Process is as in system.Mover, or AnyProcess.
	Process int
	// Action is as ActionOf gives it, or empty if it is left out.
	Action string
	// Arguments are those of the action, or the fields of the message. State has values after the step.
	Arguments, State []Entry

	// Start says that the event is no move, and that State is about the start state.
	Start bool
	// Whole says that it stands for all the moves of a step, as a state of an ITF file does.
	// Actions then has the Action of each mover, unless it is nil.
	Whole   bool
	Actions []string
}

// An Entry is a logged value with its name.
type Entry struct {
	Name string
	// Readings has the value as each type that the name may have. There is at least one.
	Readings []system.Value
	// Derive, if it is not nil, works out the value of a name that is no variable, such as the messages in flight.
	Derive func(system.Snapshot) system.Value

	meaning *meaning
}

// Variable returns the index, among those of the schema, of the variable that an entry of a State
// names when some process moves. It returns -1 if there is none.
func (e *Entry) Variable(mover int) int { return e.meaning.variable(mover) }

// Fits reports whether the entry has some value, once a shift is added to the epochs in that.
func (e *Entry) Fits(v system.Value, shift int64) bool {
	for i := range e.Readings {
		if same(&e.Readings[i], &v, shift) {
			return true
		}
	}
	return false
}

// ActionOf returns what a log calls a move. That is its Action, except that a message which is missed
// must not pass for one that is received.
func ActionOf(m *system.Mover) string {
	if m.Kind == system.Misses {
		return string(system.Misses)
	}
	return m.Action
}
