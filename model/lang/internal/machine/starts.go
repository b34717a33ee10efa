package machine

import (
	"context"
	"errors"

	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// chosenStart computes the edge, if any, of one run of the start.
func (w *worker) chosenStart(ctx context.Context, choose func(ways int64) int64) error {
	if err := w.engine.ChooseStart(ctx, choose, &w.edges); err != nil {
		return err
	}
	return w.amend(ctx, true)
}

func (w *worker) ChooseStart(ctx context.Context, choose func(ways int64) int64) (*system.Batch, error) {
	switch err := w.chosenStart(ctx, choose); {
	case errors.Is(err, wasm.ErrTooMuch):
		return w.givenUp(), nil
	case err != nil:
		return nil, err
	}
	return &w.batch, w.fillBatch(ctx, nil)
}

func (n *narrator) TellStart(ctx context.Context, choose func(ways int64) int64) (*system.Step, error) {
	if err := n.ready(ctx); err != nil {
		return nil, err
	}
	switch err := n.worker.chosenStart(ctx, choose); {
	case errors.Is(err, wasm.ErrTooMuch):
		step := tooMuch
		return &step, nil
	case err != nil:
		return nil, err
	}
	var told *system.Step
	_, err := n.tell(ctx, nil, nil, func(step system.Step) bool {
		told = &step
		return false
	})
	return told, err
}
