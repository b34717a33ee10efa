// Package trace holds a run as self-contained data, and reads and writes its JSON form.
// Package counterexamples builds, replays and renders traces, and has these types under
// the same names.
package trace

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Trace is a run and what it shows. It needs no model to be read or drawn.
// State 0 follows Start, and state i follows Steps[i-1]. Epochs have the values
// that they would have if they were never shifted.
type Trace struct {
	Spec        string
	Sources     []system.Source
	Params      []system.Binding
	Assumptions system.Assumptions
	Processes   []string
	Links       [][2]int

	Finding
	// Comparison is set if the run violates a refines or linearizable property, unless steps are omitted.
	system.Comparison

	// Anywhere says that state 0 is an arbitrary configuration, not a start state.
	Anywhere bool
	// Unbounded says that the spec's bounds do not apply to the run, as to one that explains a log.
	Unbounded bool
	// Omitted says that state 0 lies further on in the run, whose beginning is left out.
	Omitted Omission
	// StartForks, if known, are the outcomes of the forks in init. With them, replay
	// need not search through very many start states.
	StartForks []int64
	// Start is the step into state 0. Its moves are those of init, and it changes every variable.
	Start Step
	Steps []Step

	// Beginning, if not nil, has the first BeginningSteps of the omitted steps. It is
	// shown in a terminal, but not stored.
	Beginning *Trace
}

// WithItsBounds returns a system without its bounds if those do not apply to the run, and otherwise as it is.
func (t *Trace) WithItsBounds(sys system.System) (system.System, error) {
	if loggable, is := sys.(system.Loggable); is && t.Unbounded {
		return loggable.Unbounded()
	}
	return sys, nil
}

// A Step is what was done between two states, and how the second differs.
type Step struct {
	Moves   []system.Move
	Changed []system.Variable // with their new values
	Links   []Link            // the links that changed, with their new contents
	Faulty  []int             // all processes that are faulty afterwards
	Outages []Outage          // all that there are afterwards
	// Aborted says that the step did not finish, and so changed nothing.
	Aborted bool
	// Bystander says that the run was taken again without all such steps, and
	// showed the same.
	Bystander bool
}

// AllSteps yields Start as step 0, and then the others.
func (t *Trace) AllSteps() iter.Seq2[int, *Step] {
	return func(yield func(int, *Step) bool) {
		for i := range len(t.Steps) + 1 {
			if !yield(i, t.StepInto(i)) {
				return
			}
		}
	}
}

// StepInto returns the step into state i.
func (t *Trace) StepInto(i int) *Step {
	if i == 0 {
		return &t.Start
	}
	return &t.Steps[i-1]
}

// Repeats reports whether some steps are taken again and again.
func (t *Trace) Repeats() bool { return t.Ending == Loops && t.Loop < len(t.Steps) }

// TopLevelMoves reports whether the run takes an action that belongs to no process.
func (t *Trace) TopLevelMoves() bool {
	isTopLevel := func(m system.Move) bool { return m.Process == system.TopLevel && !m.Kind.OfNetwork() }
	return slices.ContainsFunc(t.Steps, func(s Step) bool { return slices.ContainsFunc(s.Moves, isTopLevel) })
}

// VariableIndices maps each variable's path to its index in a state.
func (t *Trace) VariableIndices() map[string]int {
	indices := make(map[string]int, len(t.Start.Changed))
	for i, v := range t.Start.Changed {
		indices[t.VariablePath(v)] = i
	}
	return indices
}

// VariablePath returns a variable's full name, such as "Node[1].state".
func (t *Trace) VariablePath(v system.Variable) string {
	return v.Path(&system.Info{Processes: t.Processes})
}

// ProcessName returns the name of one of the trace's processes, or of system.TopLevel.
func (t *Trace) ProcessName(process int) string { return ProcessName(t.Processes, process) }

// topLevel is what system.TopLevel is called. No spec can give a process this name.
const topLevel = "top-level"

// ProcessName returns the name of one of some processes, or of system.TopLevel.
func ProcessName(processes []string, process int) string {
	if process == system.TopLevel {
		return topLevel
	}
	return processes[process]
}

// Validate checks the indices that every renderer relies on.
func (t *Trace) Validate() error {
	switch t.Ending {
	case Reaches, Fails, Stuck, Final:
	case Loops:
		if t.Loop < 0 || t.Loop > len(t.Steps) {
			return fmt.Errorf("the loop returns to state %d, but the states are 0 to %d", t.Loop, len(t.Steps))
		}
	default:
		return fmt.Errorf("%q is no way for a run to end", t.Ending)
	}
	for i, step := range t.Steps {
		if len(step.Moves) == 0 {
			return fmt.Errorf("nobody moves in step %d", i+1)
		}
	}
	if t.Omitted.Steps < 0 || t.Omitted.Steps > 0 && t.Omitted.Why == "" {
		return errors.New("it omits steps, but does not say how many and why")
	}
	if t.CountsFrom < 0 || t.CountsFrom > len(t.Steps) {
		return fmt.Errorf("the cost counts from state %d, but the states are 0 to %d", t.CountsFrom, len(t.Steps))
	}
	return t.validateComparison()
}
