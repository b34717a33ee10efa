// Package explorer visits every reachable state of a model once, breadth first.
// It knows no syntax and no kind of property: callers say what to watch for.
package explorer

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/mc/mc/model"
)

// A Result is what a search found. It holds the states until it is closed.
type Result struct {
	End End
	// Hits has, for each watch, its first hit or nil.
	Hits []*Hit
	// States counts the states stored, Starts the start states among them, and
	// Transitions the successors made.
	States, Starts, Transitions int64
	// Depth is the greatest depth whose states were all expanded and watched,
	// or -1 if there is none.
	Depth int
	// Status is the union over the expanded states, and Cut for a cut start.
	Status model.Status
	// Fired reports, for each of Info.Actions, whether it was ever enabled.
	Fired []bool
	// Resumed is the number of states loaded from a checkpoint.
	Resumed int64
	// Memory is the most bytes that were in use at once.
	Memory int64

	search *search
}

// Search explores program, which was opened on the system that info describes.
// Running out of time or space is no error: Result.End says so. An error from a
// worker, such as *model.Outgrown, is the first in the order of the search.
func Search(ctx context.Context, info *model.Info, program model.Program, watches []Watch, options Options) (*Result, error) {
	return newSearch(ctx, info, program, watches, options).run()
}

// Close releases the states. The exported fields stay valid.
func (r *Result) Close() { r.search.budget.Close() }

type search struct {
	packing
	standing
	ctx       context.Context
	info      *model.Info
	atomWords int
	program   model.Program
	watches   []Watch
	options   Options

	budget  *Budget
	pool    *pool
	store   *store
	workers []model.Worker // for each thread, once it is needed
	level   level          // the one being expanded
	graph   *Graph         // nil for a plain search

	parcels  []*parcel
	boxes    []*outbox // of the parcels
	expander func(thread, parcel int)
	// fanOut is the words of successors that a state is expected to post.
	fanOut                               float64
	parcelWords, burstWords, recentSlots int
	heapWords                            int // charged to the budget

	began    time.Time
	reported time.Duration
}

// A standing is how far a search has come: with the states, all that it takes to go on.
type standing struct {
	// Depth is that of the level being expanded, or -1 while the start states are
	// made. The cells before Cursor are done.
	Depth  int
	Cursor int64
	Marks  []mark // of all levels up to Depth
	Starts int64
	Tally  tally
	Hits   []*sighting
	Fired  []bool
	// Culprit is the state at which a worker failed.
	Culprit *sighting
}

func newSearch(ctx context.Context, info *model.Info, program model.Program, watches []Watch, options Options) *search {
	threads := options.Workers
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	threads = min(threads, shardCount)
	s := &search{
		packing: newPacking(info.StateBytes), ctx: ctx, info: info, atomWords: info.AtomWords(),
		program: program, watches: watches, options: options, began: time.Now(),
		budget: NewBudget(options.Memory), pool: &pool{size: threads}, workers: make([]model.Worker, threads),
	}
	s.standing = standing{Depth: -1, Hits: make([]*sighting, len(watches)), Fired: make([]bool, len(info.Actions))}
	s.expander, s.fanOut = s.expandParcel, float64(4*s.words)
	share := s.budget.limit / 64 / int64(threads)
	s.parcelWords = int(min(parcelBytes, share)/8) + 1
	for s.recentSlots = 1; int64(16*s.recentSlots*s.words) <= min(recentBytes, share); {
		s.recentSlots *= 2
	}
	return s
}

func (s *search) run() (*Result, error) {
	defer s.pool.rest()
	end, err := s.explore()
	if err != nil {
		if end = s.endFor(err); end == Unfinished {
			s.budget.Close()
			return nil, err
		}
	}
	return s.result(end), nil
}

// endFor returns the End that an error stands for, if any.
func (s *search) endFor(err error) End {
	var memory *MemoryError
	switch {
	case errors.As(err, &memory):
		return OutOfMemory
	case s.ctx.Err() == nil:
		return Unfinished
	case errors.Is(err, context.DeadlineExceeded):
		return TimedOut
	case errors.Is(err, context.Canceled):
		return Interrupted
	}
	return Unfinished
}

func (s *search) explore() (end End, err error) {
	s.store = newStore(s.packing, s.budget, s.pool, 0, shardCount)
	if err := s.store.resizeIndex(2); err != nil {
		return Unfinished, err
	}
	s.store.numbered = s.graph != nil
	if err := s.start(); err != nil {
		return Unfinished, err
	}
	for {
		for s.Cursor < s.level.cells() {
			if err := s.round(); err != nil {
				return Unfinished, err
			}
			s.report()
		}
		s.descend()
		switch {
		case s.level.states == 0:
			return Complete, nil
		case s.satisfied():
			return Stopped, nil
		case s.options.MaxStates > 0 && s.store.settledStates() > s.options.MaxStates:
			return Capped, nil
		}
	}
}

// descend makes a level of the states that the last one led to.
func (s *search) descend() {
	s.level.reset()
	for i := range s.store.grown.all() {
		if shard := &s.store.shards[i]; shard.settled > shard.queued {
			s.level.add(span{shard: i, first: shard.queued, count: shard.settled - shard.queued})
			shard.queued = shard.settled
		}
	}
	s.store.grown = shardSet{}
	s.Marks = s.level.appendMarks(s.Marks)
	s.Depth, s.Cursor = s.Depth+1, 0
	if s.Depth == 0 {
		s.Starts = s.level.states
	}
}

// satisfied reports whether the watches end the search.
func (s *search) satisfied() bool {
	hit, open := false, s.graph != nil
	for i, watch := range s.watches {
		switch {
		case s.Hits[i] != nil && watch.Stop:
			return true
		case watch.Passive:
		case s.Hits[i] != nil:
			hit = true
		default:
			open = true
		}
	}
	return hit && !open
}

func (s *search) report() {
	if s.options.Progress == nil {
		return
	}
	if now := time.Since(s.began); now-s.reported >= 100*time.Millisecond {
		s.reported = now
		states := s.store.settledStates()
		s.options.Progress(Progress{
			States: states, Transitions: s.Tally.Transitions, Frontier: states - s.Tally.Sources,
			Depth: max(s.Depth, 0), Memory: s.budget.Used(),
		})
	}
}

func (s *search) noteFired() {
	for _, worker := range s.workers {
		if worker != nil {
			for i, fired := range worker.Fired() {
				s.Fired[i] = s.Fired[i] || fired
			}
		}
	}
}

func (s *search) result(end End) *Result {
	s.noteFired()
	s.store.dropIndex()
	s.parcels, s.boxes, s.store.boxes = nil, nil, nil
	s.budget.charge(8 * int64(cap(s.Marks)-s.heapWords))
	r := &Result{
		End: end, Hits: make([]*Hit, len(s.Hits)), States: s.store.settledStates(), Starts: s.Starts,
		Transitions: s.Tally.Transitions, Depth: max(s.Depth-1, -1), Status: s.Tally.Status, Fired: s.Fired,
		Memory: s.budget.peak, search: s,
	}
	for i, hit := range s.Hits {
		if hit != nil {
			r.Hits[i] = &Hit{State: hit.State, Depth: hit.Depth, order: hit.Order}
		}
	}
	return r
}
