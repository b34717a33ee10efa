package stabilize

import (
	"context"
	"slices"

	"github.com/mc/mc/model/system"
)

// Escape is that of Runs. It returns the first such step.
func (r *Result) Escape(ctx context.Context) (*Run, error) {
	work := &taskQueue{size: r.size, share: 1 << 14}
	work.settled.Store(r.Configurations)
	firsts := slices.Repeat([]uint64{none}, len(r.workers))
	err := r.inParallel(ctx, work, func(ctx context.Context, i int) (err error) {
		for first, end := work.take(); first < end; first, end = work.take() {
			firsts[i], err = r.firstEscape(ctx, r.workers[i], first, end)
			if err != nil || firsts[i] != none {
				// All earlier ordinals are handed out already, and the later ones do not matter.
				work.taken.Store(work.size)
				break
			}
		}
		return err
	})
	ordinal := slices.Min(firsts)
	if err != nil || ordinal == none {
		return nil, err
	}
	edge, _, err := r.step(ctx, ordinal, func(cell uint32) bool { return cell != legitimate })
	return &Run{First: r.state(ordinal), Edges: []int{edge}}, err
}

func (r *Result) firstEscape(ctx context.Context, worker system.Worker, first, end uint64) (uint64, error) {
	var sources, ordinals []uint64
	next := func(from uint64) uint64 { return r.table.find(legitimate, from, end) }
	for ordinal := next(first); ordinal < end; ordinal = next(ordinal + 1) {
		sources = append(sources, ordinal)
	}
	states := r.decodeAll(sources)
	for len(sources) > 0 && ctx.Err() == nil {
		batch, err := worker.Expand(ctx, states)
		if err != nil {
			return none, err
		}
		ordinals, err = r.ordinalBatch(ordinals, sources, states, batch)
		if err != nil {
			return none, err
		}
		for i := range batch.Ends {
			from, to := batch.Edges(i)
			outside := func(ordinal uint64) bool { return r.table.get(ordinal) != legitimate }
			if slices.ContainsFunc(ordinals[from:to], outside) {
				return sources[i], nil
			}
		}
		sources, states = sources[len(batch.Ends):], states[len(batch.Ends)*r.words:]
	}
	return none, ctx.Err()
}

func (r *Result) decodeAll(ordinals []uint64) []uint64 {
	var d decoder
	states := make([]uint64, len(ordinals)*r.words)
	for i, ordinal := range ordinals {
		d.decode(r.numbering, ordinal, states[i*r.words:])
	}
	return states
}

// step returns the first edge of a configuration into a cell that is wanted, and
// its target. The edge is -1 if there is none.
func (r *Result) step(
	ctx context.Context, ordinal uint64, wanted func(cell uint32) bool,
) (edge int, target uint64, err error) {
	state := r.state(ordinal)
	batch, err := r.workers[0].Expand(ctx, state)
	if err != nil {
		return 0, 0, err
	}
	ordinals, err := r.ordinalBatch(nil, []uint64{ordinal}, state, batch)
	if err != nil {
		return 0, 0, err
	}
	edge = slices.IndexFunc(ordinals, func(ordinal uint64) bool { return wanted(r.table.get(ordinal)) })
	if edge >= 0 {
		target = ordinals[edge]
	}
	return edge, target, ctx.Err()
}

// Worst is that of Runs.
func (r *Result) Worst(ctx context.Context) (*Run, error) {
	if r.Stuck != nil {
		return &Run{First: r.Stuck}, nil
	}
	cell := uint32(len(r.Histogram))
	if r.Unbounded > 0 {
		cell = r.table.endless
	}
	ordinal := uint64(0)
	for end := uint64(0); ordinal == end && end < r.size; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		end = min(end+1<<24, r.size)
		ordinal = r.table.find(cell, ordinal, end)
	}
	first := ordinal
	var edges []int
	for position := map[uint64]int{}; cell != legitimate; {
		if cell != r.table.endless {
			cell--
		} else if at, seen := position[ordinal]; seen {
			return &Run{First: r.state(ordinal), Edges: edges[at:], Loops: true}, nil
		} else {
			position[ordinal] = len(edges)
		}
		edge, target, err := r.step(ctx, ordinal, func(next uint32) bool { return next == cell })
		if err != nil {
			return nil, err
		}
		edges = append(edges, edge)
		ordinal = target
	}
	return &Run{First: r.state(first), Edges: edges}, nil
}
