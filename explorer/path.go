package explorer

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/mc/mc/model/system"
)

var errNoParent = errors.New("a state has no predecessor: the model does not give the same successors each time")

// Path returns the states of a shortest run from a start state to hit.State.
// It is empty for a hit without a state. The program must still be open, and
// ctx should outlive that of the search, or no path follows an interrupt.
func (r *Result) Path(ctx context.Context, hit *Hit) ([]system.State, error) {
	if hit.State == nil {
		return nil, nil
	}
	s := r.search
	defer s.pool.rest()
	t := &tracer{search: s, ctx: ctx, readers: make([]reader, s.pool.size)}
	t.scanner = t.scanTask
	past := newHistory(s.Marks)
	levels := 0
	for _, m := range s.Marks {
		levels += int(m & opensLevel / opensLevel)
	}
	for ; levels > hit.Depth; levels-- {
		past.pop(&t.level)
	}
	path := make([]system.State, hit.Depth+1)
	path[hit.Depth] = slices.Clone(hit.State)
	for depth, order := hit.Depth-1, hit.order; depth >= 0; depth-- {
		along := float64(order) / float64(t.level.cells()*cellStates)
		past.pop(&t.level)
		parent, err := t.parent(path[depth+1], along)
		if err != nil {
			return nil, err
		}
		path[depth], order = parent.State, parent.Order
	}
	return path, nil
}

// A tracer finds predecessors by expanding a level again, so that no state needs
// to store one.
type tracer struct {
	*search
	ctx     context.Context
	level   level
	readers []reader
	scanner func(thread, task int) error

	// The scan under way.
	child      system.State
	first, end int64
	found      [bandTasks]*sighting
	firstFound atomic.Int32 // later tasks need not go on
}

// A level is scanned a band of rows at a time.
const (
	bandRows  = 2
	taskCells = 32
	bandTasks = bandRows * shardCount / taskCells
)

// parent returns a predecessor of child in the level. States are stored nearly in
// the order of their parents, so it works outwards from the band that is as far
// along this level as the child is along the next.
func (t *tracer) parent(child system.State, along float64) (*sighting, error) {
	t.child = child
	bands, bandCells := (t.level.rows+bandRows-1)/bandRows, bandRows*t.level.width()
	guess := int64(along * float64(bands))
	for step := range 2 * bands {
		band := guess + (step+1)/2*(1-step%2*2)
		if band < 0 || band >= bands {
			continue
		}
		t.first, t.end = band*bandCells, min((band+1)*bandCells, t.level.cells())
		if found, err := t.scanBand(); found != nil || err != nil {
			return found, err
		}
	}
	return nil, errNoParent
}

// scanBand returns the first predecessor in the band, if any.
func (t *tracer) scanBand() (*sighting, error) {
	t.firstFound.Store(bandTasks)
	clear(t.found[:])
	err := t.store.fetch(&t.level, t.first, t.end, false)
	if err == nil {
		err = t.pool.try(int(t.end-t.first+taskCells-1)/taskCells, t.scanner)
	}
	var b ballot
	for i := range t.found {
		b.addHits(t.found[i : i+1])
	}
	if err := t.vote(&b, err); err != nil || b.Hits == nil {
		return nil, err
	}
	return b.Hits[0], nil
}

func (t *tracer) scanTask(thread, task int) error {
	worker, err := t.worker(thread)
	if err != nil {
		return err
	}
	r, first := &t.readers[thread], t.first+int64(task)*taskCells
	for end := min(first+taskCells, t.end); first < end && int32(task) < t.firstFound.Load(); {
		first = r.read(t.store, &t.level, first, end)
		for done := 0; done*t.words < len(r.states); {
			batch, err := worker.Expand(t.ctx, r.states[done*t.words:])
			if err != nil {
				return err
			}
			if source := sourceOf(batch, t.child); source >= 0 {
				found := r.sighting(done+source, t.words)
				t.found[task] = &found
				t.firstFound.Store(int32(task))
				return nil
			}
			done += len(batch.Ends)
		}
	}
	return t.ctx.Err()
}

// sourceOf returns the first source with an edge to target, or -1.
func sourceOf(batch *system.Batch, target system.State) int {
	words := len(target)
	for edge := range batch.Ends[len(batch.Ends)-1] {
		if candidate := batch.Targets[int(edge)*words:][:words]; candidate[0] == target[0] && slices.Equal(candidate, target) {
			source, _ := slices.BinarySearch(batch.Ends, edge+1)
			return source
		}
	}
	return -1
}
