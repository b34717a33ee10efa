package stabilize

import (
	"context"

	"github.com/mc/mc/model/system"
)

// Findings are what either kind of pass learns of all configurations, beside its counts.
type Findings struct {
	// Failure, if set, is a system.RunTimeError or system.LimitReached in the
	// configuration FailsIn. It ended the pass, and voids all else.
	Failure int
	FailsIn system.State

	// Stuck is the first illegitimate configuration where a run may end, if any.
	Stuck system.State

	// Status is the union over all configurations, Always has the atoms that are
	// true in all, Failed the properties with a system.Failure, and Fired the actions
	// that some configuration enables.
	Status system.Status
	Always []uint64
	Failed map[int]bool
	Fired  []bool
}

// A Run starts in a configuration, and follows edges by their index among those
// of their source.
type Run struct {
	First system.State
	Edges []int
	// Loops says that the last edge returns to state Loop of the run, and Ends that the run may end after it.
	Loops, Ends bool
	Loop        int
}

// Runs finds the runs that show the result of a pass in which no step was cut. A run that comes
// with an error is known to exist, but may lack its edges.
type Runs interface {
	// Escape returns a step from a legitimate configuration to one that is not, or nil if there is none.
	Escape(context.Context) (*Run, error)
	// Worst returns a run that attains the worst case. If that is unbounded, the run
	// is a Stuck configuration or else a cycle, which need not be fair.
	Worst(context.Context) (*Run, error)
	// FairCycle returns a fair cycle of illegitimate configurations, or nil if there is none.
	// It is for a pass that found some unbounded configuration, and none that is Stuck.
	FairCycle(context.Context) (*Run, error)
}
