package machine

import (
	"context"
	"slices"

	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/system"
)

// A changeWatcher is the worker of a view with refines properties. The premise of each is that its mapping
// changes. Compiled moves do not evaluate a mapping, so this looks at the edges until it has seen a change.
type changeWatcher struct {
	sleeper
	// unchanged has the properties whose mapping has not changed yet, each with its observer once it has one.
	unchanged map[int]*observer
}

func newChangeWatcher(w *worker) changeWatcher {
	watcher := changeWatcher{sleeper{w}, map[int]*observer{}}
	for _, property := range w.view.Properties {
		if w.layout.Properties[property].Kind == system.Refines {
			watcher.unchanged[property] = nil
		}
	}
	return watcher
}

func (w changeWatcher) Met() []bool {
	met := w.worker.Met()
	for _, property := range w.view.Properties {
		if _, unchanged := w.unchanged[property]; !unchanged && w.layout.Properties[property].Kind == system.Refines {
			met[lower.FirstPremise(w.layout, property)] = true
		}
	}
	return met
}

func (w changeWatcher) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	return w.ExpandAwake(ctx, states, nil)
}

// ExpandAwake may be given arrivals only if the program Sleeps.
func (w changeWatcher) ExpandAwake(
	ctx context.Context, states []uint64, arrivals []system.Arrivals,
) (*system.Batch, error) {
	batch, err := w.sleeper.ExpandAwake(ctx, states, arrivals)
	if err != nil {
		return nil, err
	}
	for property, o := range w.unchanged {
		if o == nil {
			o, err = w.observerOf(ctx, property)
			if err != nil {
				return nil, err
			}
			w.unchanged[property] = o
		}
		if o.mayChange(ctx, states, batch) {
			o.Close()
			delete(w.unchanged, property)
		}
	}
	return batch, nil
}

// observerOf returns a new observer for a property, whose mapping is compiled once for all workers.
func (p *program) observerOf(ctx context.Context, property int) (*observer, error) {
	p.mappingsMutex.Lock()
	defer p.mappingsMutex.Unlock()
	if p.mappings[property] == nil {
		m, err := p.compileMapping(ctx, p.layout.Properties[property].Decl.Refinement)
		if err != nil {
			return nil, err
		}
		if p.mappings == nil {
			p.mappings = map[int]*mapping{}
		}
		p.mappings[property] = m
	}
	return p.mappings[property].observer()
}

// mayChange reports whether an edge of a batch changes the observation, or it cannot tell.
func (o *observer) mayChange(ctx context.Context, sources []uint64, b *system.Batch) bool {
	words := o.layout.Words
	var pairs, observed []uint64
	for i := range b.Ends {
		source := sources[i*words:][:words]
		for edge, end := b.Edges(i); edge < end; edge++ {
			if target := b.Targets[edge*words:][:words]; differIn(o.lowered.Reads, source, target) {
				pairs = append(append(pairs, source...), target...)
			}
		}
	}
	size := o.lowered.Words()
	for done := 0; done*words < len(pairs); done = len(observed) / size {
		some, _, _ := o.Observe(ctx, pairs[done*words:])
		if len(some) == 0 {
			return true
		}
		observed = append(observed, some...)
	}
	for pair := range slices.Chunk(observed, 2*size) {
		if !slices.Equal(pair[:size], pair[size:]) {
			return true
		}
	}
	return false
}

func differIn(mask, a, b []uint64) bool {
	for i, bits := range mask {
		if (a[i]^b[i])&bits != 0 {
			return true
		}
	}
	return false
}
