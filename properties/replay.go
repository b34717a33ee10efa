package properties

import (
	"context"
	"errors"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
)

// A Replayed is what became of a stored trace on a system.
type Replayed struct {
	// Runs says that the system allows the whole run.
	Runs bool `json:"runs"`
	// Violates says that the run still violates its property, or meets a run-time error.
	Violates bool `json:"violates"`
	// Step is where the run is refused, goes wrong or ends; 0 is the start.
	Step int `json:"step"`
	// Reason says what happened there, in a phrase.
	Reason string `json:"reason"`
	// Trace is as much of the run as the system allows, told afresh. It is nil if
	// not even the start is allowed.
	Trace *counterexamples.Trace `json:"trace,omitempty"`
	// Shown has the value of each expression asked for, in each state of Trace.
	Shown [][]string `json:"shown,omitempty"`
}

// Replay follows a stored trace on a system, which may have been edited since,
// and judges the run afresh. It evaluates the expressions in show in each state.
func Replay(ctx context.Context, system model.System, trace *counterexamples.Trace, show ...string) (*Replayed, error) {
	return nil, errors.ErrUnsupported
}
