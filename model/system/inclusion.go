package system

import (
	"context"
	"fmt"
)

// An Inclusion is what a Refines or Linearizable property compares a system with. Either holds if
// the other system allows all that can be observed of every finite run.
//
// A System only tells what is observed, and never reports a failure of such a property. Package
// inclusion adds that. In a View, the property asks for reductions that keep what it observes. A move
// is observed if it may change the value of a Mapping, or makes a Call.
//
//   - Slicing keeps what a mapping or a call reads.
//   - Partial order puts off no move in favour of an observed one.
//   - Two observed moves never commute, for the purpose of a Sleeper, except under View.MarkAsleep.
//   - Symmetry renames only what is never observed, unless the program has Renamings.
type Inclusion struct {
	// Other is the name of the imported spec, or of the object.
	Other string
	// Mapping is set for a Refines property, and Object for a Linearizable one.
	Mapping *Mapping
	Object  Object
	// ChecksCalls says that the system itself fails where a process opens a second call, unless it has
	// crashed since the first. Such a first call never closes.
	ChecksCalls bool
}

// InclusionOf returns what a Refines or Linearizable property of a system compares it with.
// The result is valid for that layout only.
func InclusionOf(ctx context.Context, sys System, property int) (*Inclusion, error) {
	observed, ok := sys.(interface {
		Inclusion(ctx context.Context, property int) (*Inclusion, error)
	})
	if !ok {
		return nil, fmt.Errorf("the system cannot tell what %s observes", sys.Info().Properties[property].Name)
	}
	return observed.Inclusion(ctx, property)
}

// MappingPremises returns the Premises of a Refines property. Package inclusion watches them.
func MappingPremises() []Premise { return []Premise{{Text: "the mapping changes"}} }

// ObjectPremises is MappingPremises for a Linearizable property.
func ObjectPremises(object string) []Premise {
	return []Premise{{Text: "a call of " + object + " closes"}}
}

// A Mapping gives values to some variables of an abstract system, in each state of a concrete one.
// Those values are the state's observation. They have no epochs. It is safe for concurrent use.
type Mapping struct {
	// Abstract is laid out on its own. Its properties are ignored.
	Abstract System
	// Variables are paths in Abstract, as Variable.Path gives them.
	Variables []string
	// Whole says that nothing is hidden: the variables are all of a state of Abstract, so that its
	// narrator's Restore gives the state.
	Whole bool

	// Reads masks the bits of a concrete state that the observation depends on.
	Reads State
	// Words is the length of a packed observation, at least one.
	Words int
	// Observer returns an observer for one goroutine.
	Observer func() (Observer, error)
	// Decode unpacks an observation: a value for each of Variables, spelled as Abstract shows it.
	// A value may lie outside the variable's declared type.
	Decode func(observation []uint64) []Value
}

// An Observer evaluates a Mapping.
type Observer interface {
	// Observe returns the packed observations of a prefix of states, which are valid until the next
	// call. The prefix is empty only if the mapping fails in the first state, and the problem then says how.
	Observe(ctx context.Context, states []uint64) ([]uint64, *Problem, error)
	// Close releases the observer.
	Close()
}

// An Object is the sequential specification of a Linearizable property. Its states are the values of
// its variables. It deals with its own layout, so it never returns Outgrown. One goroutine at a time uses it.
//
// There may be very many outcomes, so each is given to add as soon as it is made, and an error of add ends the work.
// One may be given more than once.
type Object interface {
	// Starts gives the states that the object may start in, as outcomes without a result.
	Starts(ctx context.Context, add func(Outcome) error) error
	// Apply gives the ways in which an operation may take effect. There are none if it must wait.
	Apply(ctx context.Context, state []Binding, operation string, args []Value, add func(Outcome) error) error
}

// An Outcome is one way in which an operation takes effect.
type Outcome struct {
	State []Binding
	// Result is nil if the operation returns nothing.
	Result *Value
	// Problem, if not nil, is a RunTimeError or LimitReached that stands in place of the rest.
	Problem *Problem
}

// A Call is the invocation of an object's operation, or the response to the process's open call.
// Its values have no epochs, and are compared by Value.String.
type Call struct {
	Process int // as in Mover
	Object  string
	// Responds tells a response, which may have a Result, from an invocation, which has the other two.
	// A response names its Operation too, unless the system ChecksCalls.
	Responds  bool
	Operation string
	Args      []Value
	Result    *Value
}

// EdgeCalls are the calls that one edge of a Batch makes.
type EdgeCalls struct {
	Edge int
	// Packed is for CallDecoder. Within one program, equal words stand for equal calls.
	Packed []uint64
}

// A CallDecoder is the Program of a view with a Linearizable property.
type CallDecoder interface {
	// DecodeCalls unpacks the calls of an edge. Those of one process are in the order in which it made them.
	DecodeCalls(packed []uint64) []Call
}

// A Renaming permutes symmetric elements that are observed, such as clients.
type Renaming struct {
	// Processes has the new index of each of Info.Processes.
	Processes []int
	// Concrete renames a state in place, and Abstract one of Mapping.Abstract, which has the given
	// Info.Sizes. Abstract is nil for an object. All these functions are safe for concurrent use.
	Concrete func(State)
	Abstract func(sizes []int, state State) error
	// Object returns the renamed state of an object, and Call a call whose Args and Result are renamed
	// as those of its Operation. Either is nil if it would change nothing.
	Object func([]Binding) []Binding
	Call   func(Call) Call
}

// A LateRenamer is a Program whose symmetry reduction renames something that is observed. Its view
// has just one Refines or Linearizable property. Since an observation belongs to the target as it
// was made, the program leaves its targets unrenamed, and has no partial order and no sleep sets.
type LateRenamer interface {
	// Renamings reports whether the program is such a one.
	//
	// For a Whole mapping the list is empty, and Worker.Represent renames everything. Otherwise it has
	// every renaming of the observed elements, the identity first, and Worker.Represent renames only
	// the other elements.
	Renamings() (list []Renaming, late bool)
}
