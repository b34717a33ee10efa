// Package stabilize finds, for every configuration of a system, the most steps
// that it can take to become legitimate. Configurations are numbered densely, so
// nothing is hashed and each takes about a byte.
package stabilize

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A Result is what a pass over all configurations found. It does not depend on
// the number of workers, and holds memory until it is closed.
type Result struct {
	Findings

	Configurations, Transitions int64
	// Histogram[k] counts the configurations that need at most and possibly k
	// steps, and Unbounded those from which some run never becomes legitimate.
	Histogram []int64
	Unbounded int64

	*numbering
	table   table
	goal    system.AtomID
	info    *system.Info
	options explorer.Options
	budget  *memory.Budget
	workers []system.Worker
}

// Search makes the pass. The program must keep loops, evaluate the atom that says
// what is legitimate, and stay open as long as the result. Options.Workers must
// be positive. The error may be the context's, or a *memory.Error.
func Search(
	ctx context.Context, info *system.Info, space *system.Space, program system.Program, goal system.AtomID,
	options explorer.Options,
) (*Result, error) {
	numbering, err := newNumbering(space, info.Words())
	if err != nil {
		return nil, err
	}
	return searchNumbered(ctx, info, numbering, program, goal, options)
}

// Search makes the pass on the representatives, with a program that applies their symmetry. The result counts
// orbits, and the edges of its Worst run lead from one representative to the next.
func (o *Orbits) Search(
	ctx context.Context, info *system.Info, program system.Program, goal system.AtomID, options explorer.Options,
) (*Result, error) {
	options.Memory = max(options.Memory-o.Bytes()/2, 1) // the other half was garbage
	numbering := &numbering{orbits: o, words: o.words, size: uint64(o.states.Len())}
	return searchNumbered(ctx, info, numbering, program, goal, options)
}

func searchNumbered(
	ctx context.Context, info *system.Info, numbering *numbering, program system.Program, goal system.AtomID,
	options explorer.Options,
) (*Result, error) {
	r := &Result{
		Configurations: int64(numbering.size), numbering: numbering, goal: goal, info: info,
		options: options, budget: memory.NewBudget(options.Memory),
	}
	if err := r.search(ctx, program); err != nil {
		r.Close()
		if shortage, ok := errors.AsType[*memory.Error](err); ok {
			shortage.Work = tabulating(humanize.Comma(r.Configurations))
		}
		return nil, err
	}
	return r, nil
}

// tabulating is the Work of a pass that ran out of memory.
func tabulating(configurations string) string {
	return "judging " + configurations + " configurations, which take a byte or more each"
}

// Close releases the table. The exported fields stay valid.
func (r *Result) Close() { r.budget.Close() }

func (r *Result) search(ctx context.Context, program system.Program) error {
	// A small space is done before another worker would be ready.
	for range min(uint64(r.options.Workers), 1+r.size/4096) {
		worker, err := program.Worker()
		if err != nil {
			return err
		}
		r.workers = append(r.workers, worker)
	}
	err := errTooNarrow
	for cellBits := uint(8); cellBits <= 32 && errors.Is(err, errTooNarrow); cellBits *= 2 {
		memory.Free(r.budget, r.table.words)
		r.table, err = newTable(r.budget, r.size, cellBits)
		if err == nil {
			err = r.fill(ctx)
		}
	}
	if errors.Is(err, errExpansion) {
		return r.findFailure(ctx)
	}
	return err
}

// fill sets every cell of the table.
func (r *Result) fill(ctx context.Context) error {
	work := &taskQueue{size: r.size, share: min(1+r.size/uint64(4*laneCount*len(r.workers)), 1<<12)}
	r.Always = slices.Repeat([]uint64{none}, r.info.AtomWords())
	r.Failed = map[int]bool{}
	r.Fired = make([]bool, len(r.info.Actions))
	tallies := make([]tally, len(r.workers))
	err := r.inParallel(ctx, work, func(ctx context.Context, i int) error {
		s := &searcher{Result: r, worker: r.workers[i], work: work}
		s.tally = tally{stuck: none, always: slices.Clone(r.Always), failed: map[int]bool{}}
		defer func() { tallies[i] = s.tally }()
		return s.run(ctx)
	})
	if err != nil {
		return err
	}
	stuck := uint64(none)
	for i, t := range tallies {
		r.add(t)
		stuck = min(stuck, t.stuck)
		for action, fired := range r.workers[i].Fired() {
			r.Fired[action] = r.Fired[action] || fired
		}
	}
	if stuck != none {
		r.Stuck = r.state(stuck)
	}
	return nil
}

func (r *Result) add(t tally) {
	r.Histogram = append(r.Histogram, make([]int64, max(0, len(t.histogram)-len(r.Histogram)))...)
	for steps, count := range t.histogram {
		r.Histogram[steps] += count
	}
	r.Unbounded += t.unbounded
	r.Transitions += t.transitions
	r.Status |= t.status
	for i, word := range t.always {
		r.Always[i] &= word
	}
	for property := range t.failed {
		r.Failed[property] = true
	}
}

// findFailure looks for the first configuration that fails, since the one that
// the search met depends on timing.
func (r *Result) findFailure(ctx context.Context) error {
	var roots decoder
	states := make([]uint64, laneCount*r.words)
	for ordinal := uint64(0); ordinal < r.size; {
		if err := ctx.Err(); err != nil {
			return err
		}
		count := int(min(laneCount, r.size-ordinal))
		for i := range count {
			roots.decode(r.numbering, ordinal+uint64(i), states[i*r.words:])
		}
		batch, err := r.workers[0].Expand(ctx, states[:count*r.words])
		if err != nil {
			return err
		}
		for _, failure := range batch.Failures {
			if failure.Property < 0 {
				r.Failure = failure.Property
				r.FailsIn = r.state(ordinal + uint64(failure.Source))
				return nil
			}
		}
		ordinal += uint64(len(batch.Ends))
	}
	return errors.New("internal error: a configuration failed once, and not again")
}

// A taskQueue hands out the ordinals, in order, as tasks of share ordinals each.
type taskQueue struct {
	size, share uint64
	taken       atomic.Uint64
	settled     atomic.Int64 // for progress: a search settles far more than its roots
}

// take returns an empty range once none is left.
func (d *taskQueue) take() (first, end uint64) {
	end = d.taken.Add(d.share)
	return min(end-d.share, d.size), min(end, d.size)
}

func (d *taskQueue) exhausted() bool { return d.taken.Load() >= d.size }

// inParallel runs a job for each worker and reports progress meanwhile. The first
// error ends them all.
func (r *Result) inParallel(ctx context.Context, work *taskQueue, job func(context.Context, int) error) error {
	inner, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var jobs sync.WaitGroup
	for i := range r.workers {
		jobs.Go(func() {
			if err := job(inner, i); err != nil {
				cancel(err)
			}
		})
	}
	done := make(chan struct{})
	go func() {
		jobs.Wait()
		close(done)
	}()
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return context.Cause(inner)
		case <-ticker.C:
			if settled := work.settled.Load(); r.options.Progress != nil {
				left := int64(work.size) - settled
				r.options.Progress(explorer.Progress{States: settled, Frontier: left, Memory: r.budget.Used()})
			}
		}
	}
}
