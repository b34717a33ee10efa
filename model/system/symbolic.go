package system

import (
	"context"
	"errors"
	"iter"
	"math/big"
	"slices"

	"github.com/mc/mc/model/bdd"
)

// An Encoder is a System that can give its steps as decision diagrams.
type Encoder interface {
	Encode(context.Context, View, *bdd.Manager) (*Symbolic, error)
}

// Encode returns one view of a system as diagrams of a manager. All its work counts as the manager's, so
// the manager's hook can pause or stop it. Of the view's reductions only slicing is applied.
//
// The error is an [*Unsupported] if the system cannot be encoded, and an [*Outgrown] or [ErrUnsampled]
// if a start state does not fit.
func Encode(ctx context.Context, sys System, view View, m *bdd.Manager) (*Symbolic, error) {
	encoder, can := sys.(Encoder)
	if !can {
		return nil, &Unsupported{What: "a model written in Go"}
	}
	return encoder.Encode(ctx, view, m)
}

// Unsupported is the error for something that only an explicit search can do.
type Unsupported struct {
	What string
}

func (e *Unsupported) Error() string { return "the symbolic engine cannot handle " + e.What }

// ErrUnsampled says that a state has a value which the walks of View.Sampled did not find.
var ErrUnsampled = errors.New("a reachable state has no place in the diagrams")

// A Codebook turns states into the values of a Symbolic's Vars, and back. It keeps their order as numbers.
type Codebook interface {
	// Values returns false for a state that the Vars cannot hold, which only View.Sampled allows.
	Values(State) (values []bool, listed bool)
	State(values []bool) State
}

// A Symbolic is a System prepared for one View, as decision diagrams. It says of every state what a [Worker]
// would, whether or not the state is reachable. Of bits that encode no value of their type it says anything.
//
// Its nodes last as long as the manager. Those that its functions return belong to the caller's scope, and
// mean nothing if the manager has an error. It is not safe for concurrent use.
type Symbolic struct {
	Manager *bdd.Manager
	// Vars hold a State. Without View.Sampled there is one for each bit, and the bits past them are 0 in every state.
	Vars     []bdd.Var
	Codebook Codebook
	// Words is the length of a State.
	Words int
	// LeftOut names the variables that slicing leaves out. Their bits stay 0.
	LeftOut []string

	// Start is the set of start states.
	Start bdd.Node
	// StartFailures has the Failure.Property of all that goes wrong on the way to one.
	StartFailures []int
	// StartCut says that a bound has cut a start state.
	StartCut bool
	// StartForks returns the ways, for Following, of the first run of the start that gives one of the
	// start states. If the state is nil, it is the first run that has one of the StartFailures.
	StartForks func(state State, failure int) []int64

	// Moves together have all steps, those that change nothing too, but none that is cut or has no target.
	Moves []SymbolicMove

	// Atoms has the states where each of Info.Atoms is true. One that the view lacks is true nowhere.
	Atoms []Condition
	// These have the states with each bit of a Status.
	Final, Stuck, Unread, Cut Condition
	// Failures lists what may go wrong in a state or on a step from it.
	Failures []SymbolicFailure
	// Gaps lists the states of which the diagrams do not tell everything.
	Gaps []Gap
	// InGaps has the sources of them all. To ask it costs less than to ask each.
	InGaps Condition
	// Fired has the states where each of Info.Actions is enabled.
	Fired []Condition
	// Met has the states that meet each premise, in the order of PremiseWorker.Met.
	Met []Condition

	// Transitions returns the sum of Batch.Transitions over some states that are in no gap.
	Transitions func(states bdd.Node) *big.Int
	// Configurations returns the Space without its Bases, and the set of all its configurations.
	// Its errors are those of System.Configurations and of the manager.
	Configurations func() (*Space, bdd.Node, error)
	// Classes returns the fairness classes of the steps from some states, which must all be well encoded.
	// The error is an [*Unsupported] if a step owes a class, or if a class is Dated.
	Classes func(states bdd.Node) ([]SymbolicClass, error)
}

// A Condition is a set of states. Its diagram is built on first use, and if that proves large, then only
// for the states that are asked about.
type Condition interface {
	// Among returns those of some states that meet the condition.
	Among(states bdd.Node) bdd.Node
	// Meets reports whether Among would return any state. It can stop at the first.
	Meets(states bdd.Node) bool
}

// A SymbolicMove is some steps, over just the bits that they read and change.
type SymbolicMove struct {
	Relation bdd.Relation
	// Mover makes each of the steps alone. It is nil for the one SymbolicMove that has all the steps
	// which a distributed or synchronous daemon puts together.
	Mover *Mover
}

// A SymbolicFailure is the sources of one kind of Failure.
type SymbolicFailure struct {
	Property int // as in Failure
	// Atom is the one whose evaluation goes wrong, or NoAtom if a step does.
	Atom    AtomID
	Sources Condition
}

// A Gap is some states whose steps or atoms are missing. Nothing holds if a search reaches one.
type Gap struct {
	Sources Condition
	// Err is an [*Outgrown], [ErrUnsampled], or an [*Unsupported] for a loop that is too long to unroll.
	Err error
}

// A SymbolicClass is a fairness class with its steps.
type SymbolicClass struct {
	Class
	// Enabled has the states in which the Label of some edge, cut or not, Enables the class.
	Enabled bdd.Node
	// Takes together have the steps whose Label Takes it.
	Takes []bdd.Relation
}

// Relations returns the relation of each move.
func (s *Symbolic) Relations() []bdd.Relation {
	relations := make([]bdd.Relation, len(s.Moves))
	for i, move := range s.Moves {
		relations[i] = move.Relation
	}
	return relations
}

// Set returns the set that has just one state, or none if the Vars cannot hold it.
func (s *Symbolic) Set(state State) bdd.Node {
	values, listed := s.Codebook.Values(state)
	if !listed {
		return bdd.False
	}
	return s.Manager.Cube(s.Vars, values)
}

// Least returns the state of a set that is the least as a little-endian number, or nil if the set is empty.
// It does not depend on the order of the variables.
func (s *Symbolic) Least(set bdd.Node) State {
	highestFirst := slices.Clone(s.Vars)
	slices.Reverse(highestFirst)
	values, found := s.Manager.Least(set, highestFirst)
	if !found {
		return nil
	}
	slices.Reverse(values)
	return s.Codebook.State(values)
}

// Members yields the states of a set, in an order that depends on that of the variables.
func (s *Symbolic) Members(set bdd.Node) iter.Seq[State] {
	return func(yield func(State) bool) {
		s.Manager.Each(set, s.Vars, func(values []bool) bool { return yield(s.Codebook.State(values)) })
	}
}

// Count returns the number of states in a set.
func (s *Symbolic) Count(set bdd.Node) *big.Int { return s.Manager.Count(set, s.Vars) }
