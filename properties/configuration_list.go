package properties

import (
	"context"
	"iter"
	"slices"

	"github.com/mc/mc/model/system"
)

// A configurationList has the configurations that a search begins in.
type configurationList struct {
	states iter.Seq[system.State]
	inputs []string // as in system.Space
}

// asStartOf returns a program with labels whose start states are those of the list.
func (l *configurationList) asStartOf(program system.Program, info *system.Info) system.Program {
	return listedProgram{program, l, info}
}

// A listedProgram gives label 0 to its start edges, and raises all other labels by one.
type listedProgram struct {
	system.Program
	list *configurationList
	info *system.Info
}

func (p listedProgram) Labels() []system.Label {
	return slices.Concat([]system.Label{{}}, p.Program.Labels())
}

func (p listedProgram) Worker() (system.Worker, error) {
	worker, err := p.Program.Worker()
	return listedWorker{worker, p}, err
}

type listedWorker struct {
	system.Worker
	program listedProgram
}

func (w listedWorker) Start(ctx context.Context, yield func(*system.Batch) bool) error {
	info := w.program.info
	for states := range inBatches(w.program.list.states) {
		count := len(states) / info.Words()
		batch := &system.Batch{
			Ends: []uint32{uint32(count)}, Status: []system.Status{0}, Atoms: make([]uint64, info.AtomWords()),
			Targets: states, Labels: make([]system.LabelID, count),
		}
		if ctx.Err() != nil || !yield(batch) {
			break
		}
	}
	return ctx.Err()
}

func (w listedWorker) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	batch, err := w.Worker.Expand(ctx, states)
	if err == nil {
		for i := range batch.Labels {
			batch.Labels[i]++
		}
	}
	return batch, err
}

// inBatches yields states side by side, some thousands of words at a time. Each slice is borrowed.
func inBatches(states iter.Seq[system.State]) iter.Seq[[]uint64] {
	const batchWords = 1 << 12
	return func(yield func([]uint64) bool) {
		var batch []uint64
		for state := range states {
			batch = append(batch, state...)
			if len(batch) >= batchWords {
				if !yield(batch) {
					return
				}
				batch = batch[:0]
			}
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}
