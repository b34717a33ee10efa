// Package explorer visits every reachable state of a model once, breadth first.
// It knows no syntax and no kind of property: callers say what to watch for.
package explorer

import (
	"context"
	"runtime"
	"time"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A Result is what a search found. It holds the states until it is closed.
type Result struct {
	End End
	// Shortage says, if End is OutOfMemory, why.
	Shortage *memory.Error
	// Hits has, for each watch, its first hit or nil.
	Hits []*Hit
	// States counts the states stored, Starts the start states among them, and
	// Transitions the successors made.
	States, Starts, Transitions int64
	// Depth is the greatest depth whose states were all expanded and watched,
	// or -1 if there is none.
	Depth int
	// Status is the union over the expanded states, and Cut for a cut start.
	Status system.Status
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
// worker, such as *system.Outgrown, is the first in the order of the search.
func Search(ctx context.Context, info *system.Info, program system.Program, watches []Watch, options Options) (*Result, error) {
	return newSearch(ctx, info, program, watches, options).run()
}

// Close releases the states. The exported fields stay valid.
func (r *Result) Close() { r.search.close() }

func (s *search) close() {
	s.budget.Close()
	s.buffers.Close()
	if s.store.disk != nil {
		s.store.disk.close()
	}
}

type search struct {
	packing
	standing
	ctx       context.Context
	info      *system.Info
	atomWords int
	program   system.Program
	watches   []Watch
	options   Options

	budget *memory.Budget
	// buffers holds the outboxes, which are charged to the budget between rounds.
	buffers *memory.Budget
	pool    *pool
	store   *store
	workers []system.Worker // for each thread, once it is needed
	level   level           // the one being expanded
	spans   []span          // room for finding the next
	graph   *Graph          // nil for a plain search

	parcels  []*parcel
	boxes    []*outbox // of the parcels
	expander func(thread, parcel int)
	// fanOut is the words of successors that a state is expected to post.
	fanOut                               float64
	parcelWords, burstWords, recentSlots int
	heapWords                            int // charged to the budget

	cluster *Cluster
	office  *postOffice
	// postponed is an error that the other ranks learn of in the next vote.
	postponed     error
	rankWords     int   // what a rank should post in a round
	clusterStates int64 // as of the last vote

	began              time.Time
	reported, nextSave time.Duration
	resumed            int64
	shortage           *memory.Error // that ended the search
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

func newSearch(ctx context.Context, info *system.Info, program system.Program, watches []Watch, options Options) *search {
	threads := options.Workers
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	threads = min(threads, shardCount)
	s := &search{
		packing: newPacking(info.StateBytes), ctx: ctx, info: info, atomWords: info.AtomWords(),
		program: program, watches: watches, options: options, began: time.Now(),
		budget: memory.NewBudget(options.Memory), buffers: memory.NewBudget(0), pool: &pool{size: threads}, workers: make([]system.Worker, threads),
	}
	s.standing = standing{Depth: -1, Hits: make([]*sighting, len(watches)), Fired: make([]bool, len(info.Actions))}
	s.expander, s.fanOut = s.expandParcel, float64(4*s.words)
	share := s.budget.Limit() / 64 / int64(threads)
	s.parcelWords = int(min(parcelBytes, share)/8) + 1
	for s.recentSlots = 2; int64(16*s.recentSlots*s.words) <= min(recentBytes, share); {
		s.recentSlots *= 2
	}
	if s.cluster = options.Cluster; s.cluster != nil {
		s.office = &postOffice{inbox: outbox{budget: s.buffers}, messages: make([][]byte, s.cluster.Size())}
	}
	first, end := s.cluster.shards(s.cluster.Rank())
	s.store = newStore(s.packing, s.budget, s.pool, first, end)
	switch {
	case options.Checkpoint != nil:
		s.store.disk = newDisk(options.Checkpoint.dir, false)
	case options.Scratch != "":
		s.store.disk = newDisk(options.Scratch, true)
	}
	s.store.giveUp = s.giveUp
	return s
}

// giveUp returns why the store should drop a long task, if it should. A save needs
// settled states, and a cluster's needs a whole round, so those go on.
func (s *search) giveUp() error {
	if s.options.Checkpoint != nil && (s.store.spilled || s.cluster != nil) {
		return nil
	}
	return s.interruption()
}

// states counts the states known to be distinct.
func (s *search) states() int64 {
	if s.cluster != nil {
		return s.clusterStates
	}
	return s.store.settledStates()
}

func (s *search) report() {
	if s.options.Progress == nil {
		return
	}
	if now := time.Since(s.began); now-s.reported >= 100*time.Millisecond {
		s.reported = now
		states := s.states()
		s.options.Progress(Progress{
			States: states, Transitions: s.Tally.Transitions, Frontier: states - s.Tally.Sources,
			Depth: max(s.Depth, 0), Memory: s.budget.Used(), Spilled: s.store.spilled,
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
	s.store.dropIndex()
	s.parcels, s.boxes, s.store.boxes, s.office = nil, nil, nil, nil
	s.buffers.Close()
	s.chargeHeap()
	r := &Result{
		End: end, Hits: make([]*Hit, len(s.Hits)), States: s.states(), Starts: s.Starts,
		Transitions: s.Tally.Transitions, Depth: max(s.Depth-1, -1), Status: s.Tally.Status, Fired: s.Fired,
		Resumed: s.resumed, Shortage: s.shortage, Memory: s.budget.Peak(), search: s,
	}
	for i, hit := range s.Hits {
		if hit != nil {
			r.Hits[i] = &Hit{State: hit.State, Depth: hit.Depth, order: hit.Order}
		}
	}
	return r
}
