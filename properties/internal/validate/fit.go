package validate

import (
	"cmp"
	"slices"

	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/system"
)

// A grade says how nearly a move fits an event.
type grade uint8

const (
	otherMove grade = iota
	otherArgument
	otherState
	unfinished // the move is the one, but it fails before there is a state to compare
	fits
)

// A fit is a grade, with the entry of the event's Arguments or State that is at fault.
type fit struct {
	grade
	entry int
}

// compare is positive if a fit is nearer than another.
func (f fit) compare(other fit) int {
	return cmp.Or(cmp.Compare(f.grade, other.grade), cmp.Compare(f.entry, other.entry))
}

// An expansion is a point with its steps. It is valid until the machine expands another state.
type expansion struct {
	*machine
	point
	steps []system.Transition
}

// allMovers stands for the mover of an event that is about a whole step.
const allMovers = -1

// fit compares an event with one mover of a step.
func (x *expansion) fit(event *eventlog.Event, step, mover int) fit {
	t := &x.steps[step]
	process := system.TopLevel
	if mover == allMovers {
		named := func(action string, m *system.Mover) bool { return action == m.Action }
		if event.Actions != nil && !slices.EqualFunc(event.Actions, t.Movers, named) {
			return fit{}
		}
	} else {
		m := t.Movers[mover]
		process = m.Process
		if !isMoveOf(event, m) {
			return fit{}
		}
	}
	if len(event.Arguments) > 0 {
		arguments := x.worker.Arguments(step, mover)
		for i := range event.Arguments {
			entry := &event.Arguments[i]
			// A move may fail before it has all its arguments.
			value, has := argument(arguments, entry.Name)
			if has && !entry.Fits(value, x.shift) || !has && t.Target != nil {
				return fit{otherArgument, i}
			}
		}
	}
	if t.Target == nil {
		return fit{grade: unfinished}
	}
	return x.fitState(event, process, t.Target, x.shift+t.Shift)
}

// isMoveOf reports whether a mover has the process and the action that an event names.
func isMoveOf(event *eventlog.Event, m *system.Mover) bool {
	if event.Whole {
		return event.Actions == nil || slices.Contains(event.Actions, m.Action)
	}
	return (event.Process == eventlog.AnyProcess || event.Process == m.Process) &&
		(event.Action == "" || event.Action == eventlog.ActionOf(m))
}

func argument(arguments []system.Binding, name string) (system.Value, bool) {
	for i := range arguments {
		if arguments[i].Name == name {
			return arguments[i].Value, true
		}
	}
	return system.Value{}, false
}

// fitState compares the state of an event with one that some process has just made.
func (m *machine) fitState(event *eventlog.Event, process int, state system.State, shift int64) fit {
	for i := range event.State {
		entry := &event.State[i]
		if value, has := m.valueOf(entry, process, state); !has || !entry.Fits(value, shift) {
			return fit{otherState, i}
		}
	}
	return fit{grade: fits}
}

func (m *machine) valueOf(entry *eventlog.Entry, process int, state system.State) (system.Value, bool) {
	if entry.Derive != nil {
		return entry.Derive(m.narrator.Show(state)), true
	}
	variable := entry.Variable(process)
	if variable < 0 {
		return system.Value{}, false
	}
	return m.worker.Value(state, variable), true
}
