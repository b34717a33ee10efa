// Package induction looks for what keeps a condition from being inductive: a start state where it
// is not true, or a step that does not keep it. It goes through the states one by one, or works on
// decision diagrams.
//
// A state satisfies the condition if that is true there, with no run-time error. States outside
// a bound are not judged, and nor are the steps into them.
package induction

import (
	"math/big"

	"github.com/mc/mc/model/system"
)

// A Question asks whether a property of a system is inductive over some states.
type Question struct {
	System system.System
	Space  *system.Space
	// Property is an index into Info.Properties.
	Property int
}

func (q Question) view() system.View { return system.View{Properties: []int{q.Property}, Loops: true} }

func (q Question) property() system.Property { return q.System.Info().Properties[q.Property] }

// An Answer says what was found. At most one of its first three fields is set.
type Answer struct {
	// StartFails says that a run-time error happens before the first state.
	StartFails bool
	// Start is a start state that does not satisfy the condition.
	Start system.State
	// Source is a state of the space that satisfies the condition, and has a step that
	// meets a run-time error or leads to a state that does not satisfy it.
	Source system.State
	// Forks, unless nil, lead to the start that is at fault, as for system.Following.
	Forks []int64

	// AtLimit says that some state or step could not be judged, since a value is too large.
	AtLimit bool
	// Cut says that a bound left out a start state, a state that satisfies the condition, or a step from one.
	Cut bool
	// States counts those that satisfy the condition, and Transitions their steps. Both are nil if it is Refuted.
	States, Transitions *big.Int
}

// Refuted reports whether the condition is known not to be inductive.
func (a *Answer) Refuted() bool { return a.StartFails || a.Start != nil || a.Source != nil }
