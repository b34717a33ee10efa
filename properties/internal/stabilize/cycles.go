package stabilize

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// fewSeeds is how many unbounded configurations are tried before all are. What
// follows from a few is a small graph, and has a fair cycle more often than not.
const fewSeeds = 256

// FairCycle returns a fair cycle of illegitimate configurations, or nil if there
// is none. The program must have labels and no reduction, and no step may be cut.
//
// Fairness names processes, so after a pass over orbits this still goes through real configurations. It need
// begin only in the representatives: some renaming of any fair cycle passes through one.
func (r *Result) FairCycle(ctx context.Context, program system.Program) (*Run, error) {
	run, err := r.cycleFrom(ctx, program, fewSeeds)
	if run != nil || err != nil || r.Unbounded <= fewSeeds {
		return run, err
	}
	return r.cycleFrom(ctx, program, r.Unbounded)
}

func (r *Result) cycleFrom(ctx context.Context, program system.Program, seeds int64) (*Run, error) {
	part := &remainder{Program: program, result: r, seeds: seeds}
	for ordinal := range r.size {
		if ordinal%(1<<24) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if r.table.get(ordinal) != r.table.endless {
			part.sink = r.state(ordinal)
			break
		}
	}
	graph, err := fair.Build(ctx, r.info, part, r.options, r.budget.Used())
	if err != nil {
		return nil, err
	}
	defer graph.Close()
	g := fair.New(graph, program.Labels())
	var run *Run
	var loopErr error
	within := g.Where(func(id explorer.ID) bool { return !slices.Equal(g.State(id), part.sink) })
	err = g.Components(ctx, within, func(c fair.Component) bool {
		path := fair.Path{First: slices.Min(c.States)}
		path.Edges, loopErr = g.Loop(ctx, c, path.First, nil)
		run = &Run{First: g.State(path.First), Edges: g.Offsets(path), Loops: true}
		return false
	})
	if err == nil {
		err = loopErr
	}
	return run, err
}

// A remainder is a program cut down to the unbounded configurations. Edges to
// the others still say what is enabled, so they stay, but all lead to one sink.
type remainder struct {
	system.Program
	result *Result
	seeds  int64
	sink   system.State
}

func (p *remainder) Worker() (system.Worker, error) {
	worker, err := p.Program.Worker()
	w := &remainderWorker{Worker: worker, remainder: p}
	if orbits := p.result.orbits; orbits != nil {
		w.chooser = orbits.symmetry.Chooser()
	}
	return w, err
}

type remainderWorker struct {
	system.Worker
	remainder         *remainder
	batch             system.Batch
	targets           []uint64
	sources, ordinals []uint64
	chooser           system.Chooser // after a pass over orbits
}

// numbered returns what the table has cells for: some states, or else their representatives.
func (w *remainderWorker) numbered(states []uint64) []uint64 {
	if w.chooser == nil {
		return states
	}
	states = slices.Clone(states)
	for state := range slices.Chunk(states, w.remainder.result.words) {
		w.chooser.Represent(state)
	}
	return states
}

func (w *remainderWorker) Start(ctx context.Context, yield func(*system.Batch) bool) error {
	r, left := w.remainder.result, w.remainder.seeds
	for ordinal := uint64(0); ordinal < r.size && left > 0 && ctx.Err() == nil; {
		var ordinals []uint64
		for end := min(r.size, ordinal+1<<14); ordinal < end && left > 0; ordinal++ {
			if r.table.get(ordinal) == r.table.endless {
				ordinals = append(ordinals, ordinal)
				left--
			}
		}
		batch := &system.Batch{
			Ends: []uint32{uint32(len(ordinals))}, Status: []system.Status{0},
			Atoms:   make([]uint64, r.info.AtomWords()),
			Targets: r.decodeAll(ordinals), Labels: make([]system.LabelID, len(ordinals)),
		}
		if !yield(batch) {
			break
		}
	}
	return ctx.Err()
}

func (w *remainderWorker) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	batch, err := w.Worker.Expand(ctx, states)
	if err != nil {
		return nil, err
	}
	r, sink := w.remainder.result, w.remainder.sink
	w.targets = append(w.targets[:0], batch.Targets...)
	w.sources = w.sources[:0]
	states = w.numbered(states[:len(batch.Ends)*r.words])
	for source := range slices.Chunk(states, r.words) {
		w.sources = append(w.sources, r.ordinal(source))
	}
	w.batch = *batch
	w.batch.Targets = w.numbered(batch.Targets)
	w.ordinals, err = r.ordinalBatch(w.ordinals, w.sources, states, &w.batch)
	if err != nil {
		return nil, err
	}
	for i, source := range w.sources {
		for edge, end := batch.Edges(i); edge < end; edge++ {
			if r.table.get(source) != r.table.endless || r.table.get(w.ordinals[edge]) != r.table.endless {
				copy(w.targets[edge*r.words:], sink)
			}
		}
	}
	w.batch.Targets = w.targets
	return &w.batch, nil
}
