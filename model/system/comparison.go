package system

import "context"

// A Comparer is a Narrator that reports the failures of Refines and Linearizable properties.
type Comparer interface {
	// Compare explains a whole run, whose last step fails such a property. The first step leads to the start state.
	Compare(ctx context.Context, property int, run []Step) (Comparison, error)
}

// A Comparison sets a run beside the system that does not allow it. At most one field is set.
// The steps of the run count from 1, and 0 is the start.
type Comparison struct {
	Refinement *Refinement
	History    *History
}

// A Refinement shows how far an abstract system can follow a run. Variables are named by their paths there.
type Refinement struct {
	Abstract string
	// Processes are those of the abstract system, which the moves here refer to.
	Processes []string
	// Run is a shortest run of it that matches all steps but the last. It begins with its start,
	// which changes every variable, and is empty if no start matches.
	Run []AbstractStep
	// Before and After are the values of the mapping around the last step. A start has no Before.
	Before, After []Binding
	// Possible has the other changes to those values that the abstract system could have made, from any
	// state that it could be in, or else its starts. MorePossible counts those that are left out.
	Possible     []AbstractStep
	MorePossible int
}

// An AbstractStep is a step of an abstract system.
type AbstractStep struct {
	// Step is the step of the run that it matches. A Hidden one changes nothing that is
	// mapped, and comes before that step.
	Step    int
	Hidden  bool
	Moves   []Move
	Changed []Binding // with their new values
}

// A History has the calls that a run makes on an object.
type History struct {
	Object string
	// Operations are in order of invocation.
	Operations []Operation
	// Start is the object's state before Order, which is a longest order in which operations could have taken
	// effect. It keeps their real-time order and their results. An operation that has responded,
	// and is not in it, is one that the object cannot explain.
	Start []Binding
	Order []Effect
}

// An Operation is one call, from its invocation to its response.
type Operation struct {
	Process int // as in Mover
	Name    string
	Args    []Value
	Result  *Value // nil if there is none
	// Invoked and Responded are steps of the run. Responded is StillOpen if the call never closes.
	Invoked, Responded int
}

// StillOpen stands for the step of a response that has not come.
const StillOpen = -1

// An Effect is an operation taking effect.
type Effect struct {
	Operation int // an index into History.Operations
	Result    *Value
	State     []Binding // of the object, afterwards
}
