package gosystem

import (
	"cmp"
	"context"
	"slices"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// startsPerBatch is how many runs of a start function make one batch.
const startsPerBatch = 256

func (w *worker[S]) Start(ctx context.Context, yield func(*system.Batch) bool) error {
	return w.start(ctx, func() bool {
		w.addStarts()
		return w.limiter.err == nil && yield(&w.out.batch)
	})
}

// addStarts makes a batch of the start branches.
func (w *worker[S]) addStarts() {
	w.limiter.err = usercode.Isolate(func() error {
		for i := range w.branches.list {
			w.out.addAlone(i)
		}
		return w.limiter.err
	})
	w.out.endSource()
}

// start calls flush with the start branches, a few at a time, until that returns false.
func (w *worker[S]) start(ctx context.Context, flush func() bool) error {
	defer func(careful bool) { w.eval.careful = careful }(w.eval.careful)
	w.eval.careful = true
	w.turn.Reset()
	for i := range w.starts {
		for more := true; more; {
			w.clearStarts()
			w.limiter.err = usercode.Isolate(func() error {
				wanted := w.limiter.poll(ctx)
				for runs := 0; wanted && more && runs < startsPerBatch; runs++ {
					w.startOnce(i)
					more = w.turn.Advance()
					wanted = w.limiter.poll(ctx)
				}
				return w.limiter.err
			})
			wanted := true
			if w.limiter.err == nil && len(w.branches.list) > 0 {
				wanted = flush()
			}
			if !wanted || w.limiter.err != nil {
				return w.limiter.err
			}
		}
	}
	return nil
}

func (w *worker[S]) clearStarts() {
	w.clearBatch()
	w.branches.clear()
	w.out.status = 0
}

// startOnce runs start function i with the turn's current choices.
func (w *worker[S]) startOnce(i int) {
	rule, next := &w.starts[i], &w.eval.next
	*next = packing.Cell[S]{}
	w.turn.Rewind()
	problem := w.turn.Attempt(func() {
		rule.Effect(&next.State, &w.turn)
		if w.startAnywhere {
			w.chooseInDomains(next.Bytes())
		}
	})
	if w.turn.Dropped() {
		return
	}
	first := len(w.branches.targets)
	if problem == nil {
		w.branches.targets = slices.Grow(w.branches.targets, w.words)[:first+w.words]
		problem = w.checkAndPack(nil, w.branches.targets[first:], rule.At)
	}
	w.branches.add(&rule.RuleInfo, startIndex(i), first, &w.turn, problem)
	w.addCalls()
}

// chooseInDomains gives every field with a domain each of its values, or just the pinned one.
func (w *worker[S]) chooseInDomains(state []byte) {
	for i := range w.domains.List {
		d := &w.domains.List[i]
		least, most := d.Least, d.Most
		if w.pinned != nil {
			least = d.Get(w.pinned)
			most = least
		}
		d.Set(state, int64(w.turn.ChooseBetween(d.Name(), int(least), int(most))))
	}
}

func (w *worker[S]) ChooseStart(ctx context.Context, choose func(ways int64) int64) (*system.Batch, error) {
	// A bound that panics in a start state is a failure, as in Start.
	defer func(careful bool) { w.eval.careful = careful }(w.eval.careful)
	w.eval.careful = true
	if err := usercode.Isolate(func() error { return w.chooseStart(ctx, choose) }); err != nil {
		return nil, err
	}
	w.addStarts()
	return &w.out.batch, w.limiter.err
}

// chooseStart leaves the branch, if any, of one run of a start function.
func (w *worker[S]) chooseStart(ctx context.Context, choose func(ways int64) int64) error {
	rule := 0
	if len(w.starts) > 1 {
		rule = int(choose(int64(len(w.starts))))
	}
	err := w.turn.Steer(choose, func() error {
		w.clearStarts()
		w.startOnce(rule)
		return ctx.Err()
	})
	return cmp.Or(err, w.limiter.err)
}
