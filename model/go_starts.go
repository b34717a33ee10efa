package model

import (
	"cmp"
	"context"
	"slices"

	"github.com/mc/mc/model/system"
)

func (w *goWorker[S]) ChooseStart(ctx context.Context, choose func(ways int64) int64) (*system.Batch, error) {
	if err := isolate(func() error { return w.chooseStart(ctx, choose) }); err != nil {
		return nil, err
	}
	w.joinSingly()
	w.endSource()
	return &w.batch, w.err
}

// chooseStart leaves the branch, if any, of one run of a start function.
func (w *goWorker[S]) chooseStart(ctx context.Context, choose func(ways int64) int64) error {
	defer func(careful bool) { w.careful = careful }(w.careful)
	w.careful = true
	rule := 0
	if len(w.starts) > 1 {
		rule = int(choose(int64(len(w.starts))))
	}
	run := func() error {
		w.clearBatch()
		w.clearBranches()
		w.status = 0
		w.startOnce(rule)
		return ctx.Err()
	}
	// A run takes the first way at each new fork, and so shows which fork comes next.
	w.turn.forks = w.turn.forks[:0]
	err := run()
	for i := 0; i < len(w.turn.forks) && err == nil; i++ {
		f := &w.turn.forks[i]
		if f.taken == f.last {
			continue
		}
		if way := choose(int64(f.last-f.taken) + 1); way > 0 {
			f.taken += int(way)
			w.turn.forks = w.turn.forks[:i+1]
			err = run()
		}
	}
	return cmp.Or(err, w.err)
}

func (n *goNarrator[S]) TellStart(ctx context.Context, forks []int64) (*system.Step, error) {
	n.edges, n.failed = nil, nil
	if _, err := n.ChooseStart(ctx, system.Following(forks)); err != nil {
		return nil, err
	}
	if steps := slices.Concat(n.edges, n.failed); len(steps) > 0 {
		return &steps[0], nil
	}
	return nil, nil
}
