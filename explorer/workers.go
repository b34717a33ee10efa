package explorer

import (
	"cmp"
	"context"
	"errors"

	"github.com/mc/mc/model/system"
)

// workers has a system.Worker for each thread that has needed one.
type workers struct {
	program  system.Program
	byThread []system.Worker
}

func newWorkers(program system.Program, threads int) *workers {
	return &workers{program: program, byThread: make([]system.Worker, threads)}
}

func (w *workers) get(thread int) (system.Worker, error) {
	if w.byThread[thread] == nil {
		worker, err := w.program.Worker()
		if err != nil {
			return nil, err
		}
		w.byThread[thread] = worker
	}
	return w.byThread[thread], nil
}

// addFired sets the flags of the actions that any worker has found enabled.
func (w *workers) addFired(fired []bool) {
	for _, worker := range w.byThread {
		if worker == nil {
			continue
		}
		for i, own := range worker.Fired() {
			fired[i] = fired[i] || own
		}
	}
}

// failAgain returns the error that a state gave on another rank or in another run, by expanding it again.
func (w *workers) failAgain(ctx context.Context, state system.State) error {
	worker, err := w.get(0)
	if err != nil {
		return err
	}
	_, err = worker.Expand(context.WithoutCancel(ctx), state)
	return cmp.Or(err, errors.New("a state that failed before no longer does: the model has changed"))
}
