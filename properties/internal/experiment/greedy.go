package experiment

import (
	"context"
	"math"

	"github.com/mc/mc/model/system"
)

// candidates is how many steps a greedy search compares in each state.
const candidates = 8

// lengthen replaces the step that was drawn from a state by the most promising of several. Every second one
// has as few movers as the daemon allows, since that tends to leave the most to do.
func (r *runner) lengthen(ctx context.Context, state system.State) error {
	best := math.MinInt
	for i := range candidates {
		if i > 0 {
			draw := r.drawer.draw
			if i%2 == 1 {
				draw = r.drawer.drawSmall
			}
			if err := r.tryPossible(ctx, state, draw); err != nil {
				return err
			}
		}
		if r.next.fails {
			return nil
		}
		promise, err := r.promise(ctx)
		if err != nil {
			return err
		}
		if promise > best {
			best = promise
			r.best, r.next = r.next, r.best
		}
	}
	r.best, r.next = r.next, r.best
	return nil
}

// promise rates the next step by the options that it leaves. One into the goal is worse than any other, and
// one that leaves the bounds worse still.
func (r *runner) promise(ctx context.Context) (promise int, err error) {
	if len(r.next.target) == 0 {
		return -2, nil
	}
	goal := r.experiment.Cost.Until
	_, err = r.sampler.Sample(ctx, r.next.target, func(offer *system.Offer) []int {
		promise = len(offer.Options)
		if goal != system.NoAtom && r.meter.counting && goal.In(offer.Atoms) {
			promise = -1
		}
		return nil
	})
	return promise, err
}
