package inclusion

import (
	"context"

	"github.com/mc/mc/model/system"
)

// ExpandAwake may be called only if the program Sleeps.
func (w *worker) ExpandAwake(ctx context.Context, states []uint64, arrivals []system.Arrivals) (*system.Batch, error) {
	w.load(states)
	base, err := w.Worker.(system.Sleeper).ExpandAwake(ctx, w.bases, arrivals)
	marked := err == nil && w.program.view.MarkAsleep && base.Arrivals != nil
	if marked && w.program.hasNumbers {
		// A failure leaves its trace in a number, so the search meets it on the edges that are awake.
		dropCallsAsleep(base)
		dropAsleep(base, w.program.baseWords)
		return w.follow(ctx, base, nil)
	}
	batch, err := w.follow(ctx, base, err)
	if marked && err == nil {
		dropAsleep(batch, w.program.words)
	}
	return batch, err
}

// dropCallsAsleep leaves the calls as they are once dropAsleep has run.
func dropCallsAsleep(b *system.Batch) {
	edge, dropped, kept := 0, 0, 0
	for _, calls := range b.Calls {
		for ; edge < calls.Edge; edge++ {
			dropped += int(b.Arrivals[edge] / system.Asleep)
		}
		b.Calls[kept] = system.EdgeCalls{Edge: edge - dropped, Packed: calls.Packed}
		kept += 1 - int(b.Arrivals[edge]/system.Asleep)
	}
	b.Calls = b.Calls[:kept]
}

// dropAsleep removes the edges that are marked as asleep. Which those are is hard to predict, so there is no branch.
func dropAsleep(b *system.Batch, words int) {
	targets, arrivals := b.Targets, b.Arrivals
	var edge, kept uint32
	for i, end := range b.Ends {
		if words == 1 {
			for ; edge < end; edge++ {
				arrival := arrivals[edge]
				targets[kept], arrivals[kept] = targets[edge], arrival
				kept += 1 - arrival/system.Asleep
			}
		}
		for ; edge < end; edge++ {
			arrival := arrivals[edge]
			to := targets[int(kept)*words:][:words]
			for j, word := range targets[int(edge)*words:][:words] {
				to[j] = word
			}
			arrivals[kept] = arrival
			kept += 1 - arrival/system.Asleep
		}
		b.Ends[i] = kept
	}
	b.Targets, b.Arrivals = targets[:int(kept)*words], arrivals[:kept]
}
