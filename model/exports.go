package model

import "github.com/mc/mc/model/system"

// These are the parts of package system that the author of a model needs.
type (
	// A System is a finished model, ready to be checked.
	System = system.System
	// A Formula is a condition on a state, or a temporal formula made of such conditions.
	Formula = system.Formula
	// Assumptions are what a verdict rests on, spelled as the flags take them.
	Assumptions = system.Assumptions
	// An Aggregate says which figure a cost is of all the runs.
	Aggregate = system.Aggregate
	// A Counter says what a cost counts.
	Counter = system.Counter
)

// The aggregates of a cost.
const (
	Max     = system.Max
	Min     = system.Min
	Mean    = system.Mean
	MaxMean = system.MaxMean
	MinMean = system.MinMean
)

// The counters of a cost.
const (
	Sent   = system.Sent
	Steps  = system.Steps
	Moves  = system.Moves
	Rounds = system.Rounds
)

// Termination is the formula that is true of a run with finitely many steps.
func Termination() *Formula { return system.Termination() }
