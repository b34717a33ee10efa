// Package explorer visits every reachable state of a model once, breadth first.
// It knows no syntax and no kind of property: callers say what to watch for.
package explorer

import (
	"context"
	"errors"

	"github.com/mc/mc/model"
)

// A Result is what a search found. It holds the states until it is closed.
type Result struct {
	End End
	// Hits has, for each watch, its first hit or nil.
	Hits []*Hit
	// States counts the states stored, Starts the start states among them, and
	// Transitions the successors made.
	States, Starts, Transitions int64
	// Depth is the greatest depth whose states were all expanded and watched,
	// or -1 if there is none.
	Depth int
	// Status is the union over the expanded states, and Cut for a cut start.
	Status model.Status
	// Fired reports, for each of Info.Actions, whether it was ever enabled.
	Fired []bool
	// Resumed is the number of states loaded from a checkpoint.
	Resumed int64
	// Memory is the most bytes that were in use at once.
	Memory int64
}

// Search explores program, which was opened on the system that info describes.
// Running out of time or space is no error: Result.End says so. An error from a
// worker, such as *model.Outgrown, is the first in the order of the search.
func Search(ctx context.Context, info *model.Info, program model.Program, watches []Watch, options Options) (*Result, error) {
	return nil, errors.ErrUnsupported
}

// Path returns the states of a shortest run from a start state to hit.State.
// It is empty for a hit without a state. The program must still be open, and
// ctx should outlive that of the search, or no path follows an interrupt.
func (r *Result) Path(ctx context.Context, hit *Hit) ([]model.State, error) {
	return nil, errors.ErrUnsupported
}

// Close releases the states. The exported fields stay valid.
func (r *Result) Close() {}
