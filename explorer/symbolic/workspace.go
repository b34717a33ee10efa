package symbolic

import (
	"context"
	"math/big"

	"github.com/mc/mc/model/bdd"
)

// A Workspace is a manager for other work than a search, which is paced and limited as a search is.
type Workspace struct {
	Manager *bdd.Manager
	meter   *meter
}

// NewWorkspace returns a workspace, which must be closed.
func NewWorkspace(ctx context.Context, options Options) (*Workspace, error) {
	m := newMeter(ctx, options)
	if err := m.open(); err != nil {
		m.close()
		return nil, err
	}
	return &Workspace{m.manager, m}, nil
}

// Try calls an operation, and reports whether it ended within some more work. If it ran out of that, the nodes that
// it made are void, and the manager is ready to go on. The operation must not ask a system.Condition.
func (w *Workspace) Try(work int64, operation func()) bool {
	return w.meter.try(w.Manager.Work()+work, operation)
}

// Found sets the number of states that progress shows.
func (w *Workspace) Found(states *big.Int) { w.meter.states = states }

// Close frees the diagrams.
func (w *Workspace) Close() { w.meter.close() }
