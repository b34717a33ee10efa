// Package induction looks for what keeps a condition from being inductive: a start state where it
// is not true, or a step that does not keep it. It goes through the states one by one, or works on
// decision diagrams, or asks a SAT solver.
//
// A state satisfies the condition if that is true there, with no run-time error. States outside
// a bound are not judged, and nor are the steps into them.
package induction

import (
	"context"
	"math/big"

	"github.com/mc/mc/model/bdd"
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

// An Answer says what was found.
type Answer struct {
	system.Induction
	// AtLimit says that some state or step could not be judged, since a value is too large.
	AtLimit bool
	// States counts those that satisfy the condition, and Transitions their steps. Both are nil if it is Refuted,
	// or if a SAT solver gave the answer.
	States, Transitions *big.Int
}

// BySolver answers a question with a SAT solver. The manager paces and limits the making of its formulas.
func BySolver(ctx context.Context, q Question, m *bdd.Manager) (*Answer, error) {
	prover, can := q.System.(system.Prover)
	if !can {
		return nil, &system.Unsupported{What: "a model written in Go"}
	}
	found, err := prover.Prove(ctx, q.Property, q.Space, m)
	return &Answer{Induction: found}, err
}
