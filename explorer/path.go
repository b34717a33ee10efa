package explorer

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/internal/pool"
	"github.com/mc/mc/explorer/internal/store"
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
	defer s.pool.Stop()
	t := &tracer{
		ctx: ctx, store: s.store, pool: s.pool, workers: s.workers, ranks: s.ranks,
		readers: make([]store.Reader, s.pool.Size()),
	}
	t.scan = t.scanTask
	return t.path(level.NewHistory(s.progress.Marks), hit)
}

// A tracer finds a state's parent by expanding the level before it again, so that no state needs to store one.
type tracer struct {
	ctx     context.Context
	store   *store.Store
	pool    *pool.Pool
	workers *workers
	ranks   *coordinator
	readers []store.Reader // for each thread
	// scan is scanTask, kept here so that a long path allocates no closure for each step.
	scan func(thread, task int) error

	// The scan under way.
	level      level.Level
	child      system.State
	first, end int64
	found      [bandTasks]*level.Entry
	firstFound atomic.Int32 // a task that has found a parent, so later ones need not go on
}

func (t *tracer) path(past *level.History, hit *Hit) ([]system.State, error) {
	for past.Levels > hit.Depth {
		past.Pop(&t.level)
	}
	path := make([]system.State, hit.Depth+1)
	path[hit.Depth] = slices.Clone(hit.State)
	order := hit.order
	for depth := hit.Depth - 1; depth >= 0; depth-- {
		along := float64(order) / float64(t.level.Cells()*level.CellStates)
		past.Pop(&t.level)
		parent, err := t.parent(path[depth+1], along)
		if err != nil {
			return nil, err
		}
		path[depth] = parent.State
		order = parent.Order
	}
	return path, nil
}

// A level is scanned a band of rows at a time.
const (
	bandRows  = 2
	taskCells = 32
	bandTasks = bandRows * level.ShardCount / taskCells
)

// parent returns a predecessor of child in the level. States are stored nearly in
// the order of their parents, so it works outwards from the band that is as far
// along this level as the child is along the next.
func (t *tracer) parent(child system.State, along float64) (*level.Entry, error) {
	t.child = child
	bands, bandCells := (t.level.Rows+bandRows-1)/bandRows, bandRows*t.level.Width()
	guess := int64(along * float64(bands))
	for step := range 2 * bands {
		band := guess + (step+1)/2*(1-step%2*2) // guess, guess-1, guess+1, guess-2, ...
		if band < 0 || band >= bands {
			continue
		}
		t.first, t.end = band*bandCells, min((band+1)*bandCells, t.level.Cells())
		if found, err := t.scanBand(); found != nil || err != nil {
			return found, err
		}
	}
	return nil, errNoParent
}

// scanBand returns the first predecessor in the band, if any.
func (t *tracer) scanBand() (*level.Entry, error) {
	t.firstFound.Store(bandTasks)
	clear(t.found[:])
	err := t.store.Fetch(&t.level, t.first, t.end, false)
	if err == nil {
		err = t.pool.Try(int(t.end-t.first+taskCells-1)/taskCells, t.scan)
	}
	var outcome summary
	for i := range t.found {
		outcome.Hits = keepEarliest(outcome.Hits, t.found[i:i+1])
	}
	err = t.ranks.agree(&outcome, err)
	if err != nil || outcome.Hits == nil {
		return nil, err
	}
	return outcome.Hits[0], nil
}

func (t *tracer) scanTask(thread, task int) error {
	worker, err := t.workers.get(thread)
	if err != nil {
		return err
	}
	r, words := &t.readers[thread], t.store.Words
	first := t.first + int64(task)*taskCells
	end := min(first+taskCells, t.end)
	for first < end && int32(task) < t.firstFound.Load() {
		first = r.Read(t.store, &t.level, first, end)
		for done := 0; done*words < len(r.States); {
			batch, err := worker.Expand(t.ctx, r.States[done*words:])
			if err != nil {
				return err
			}
			if source := sourceOf(batch, t.child); source >= 0 {
				t.found[task] = r.Entry(done+source, words)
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
		candidate := batch.Targets[int(edge)*words:][:words]
		if candidate[0] == target[0] && slices.Equal(candidate, target) {
			source, _ := slices.BinarySearch(batch.Ends, edge+1)
			return source
		}
	}
	return -1
}
