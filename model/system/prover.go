package system

import (
	"context"

	"github.com/mc/mc/model/bdd"
)

// A Prover is a System that can put the question of induction to a SAT solver.
type Prover interface {
	// Prove asks whether one of Info.Properties is inductive over the states of a space. The making of
	// formulas counts as the manager's work, but solving them does not, and only the context stops that.
	//
	// The error is an [*Outgrown], or an [*Unsupported] for a question that other methods may still answer.
	Prove(ctx context.Context, property int, space *Space, m *bdd.Manager) (Induction, error)
}

// An Induction says what keeps a condition from being inductive.
// At most one of StartFails, Start and Source is set.
type Induction struct {
	// StartFails says that a run-time error happens before the first state.
	StartFails bool
	// Start is a start state that does not satisfy the condition.
	Start State
	// Source is a state of the space that satisfies the condition, and has a step that
	// meets a run-time error or leads to a state that does not satisfy it.
	Source State
	// Target, unless nil, is the state that this step leads to.
	Target State
	// Forks, unless nil, lead to the start that is at fault, as for Following.
	Forks []int64
	// Cut says that a bound left out a start state, a state that satisfies the condition, or a step from one.
	Cut bool
}

// Refuted reports whether the condition is known not to be inductive.
func (i *Induction) Refuted() bool { return i.StartFails || i.Start != nil || i.Source != nil }
