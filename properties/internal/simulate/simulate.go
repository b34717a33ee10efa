// Package simulate takes seeded random runs of a system until one hits a watch. It stores
// no states. What it finds does not depend on the number of workers.
package simulate

import (
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// A Plan says how to sample runs.
type Plan struct {
	Seed uint64
	// Runs is how many runs to try, or 0 to go on until the context ends.
	Runs int64
	// Steps is the most steps in a run, or 0 for a mix of lengths.
	Steps int
	// MostEdges, unless it is 0, ends the search with ErrManyEdges at a state that has more.
	MostEdges int
	// Workers must be positive.
	Workers int
	// Progress is called now and then, by one goroutine at a time.
	Progress func(Totals)
}

// ErrManyEdges says that a state has more edges than the plan allows.
var ErrManyEdges = errors.New("a state has too many steps to list them all")

// Totals say how much was sampled.
type Totals struct{ Runs, Steps int64 }

// A Hit says which run hit a watch, in its last state or in its start.
type Hit struct {
	// Watch is the ID of the watch.
	Watch int
	task  int64
	run   int // within the task
	start start
}

// A Simulator samples the runs of one program.
type Simulator struct {
	info    *system.Info
	watches []retrace.Watch
	plan    Plan
	workers []system.Worker
	starts  startList
}

// New prepares the workers, and lists the first start states. The program must stay open
// as long as the simulator is used.
func New(
	ctx context.Context, info *system.Info, program system.Program, watches []retrace.Watch, plan Plan,
) (*Simulator, error) {
	s := &Simulator{info: info, watches: watches, plan: plan}
	for range plan.Workers {
		worker, err := program.Worker()
		if err != nil {
			return nil, err
		}
		s.workers = append(s.workers, worker)
	}
	var err error
	s.starts, err = listStarts(ctx, s.workers[0], info.Words())
	return s, err
}

// NoStart reports whether the system has no start state. It then has no run to Search.
func (s *Simulator) NoStart() bool { return s.starts.whole && len(s.starts.starts) == 0 }

// StartFails reports whether a start went wrong while they were listed. There is then no
// need to Search: [Simulator.StartExamples] shows the failure.
func (s *Simulator) StartFails() bool { return s.starts.fails }

// FewStarts reports whether the start states are few enough to have all been listed.
func (s *Simulator) FewStarts() bool { return s.starts.whole }

// Search takes runs until one hits a watch, the plan is done or the context ends. The
// hit is nil in the last two cases. The totals are valid even with an error.
func (s *Simulator) Search(ctx context.Context) (*Hit, Totals, error) {
	tasks := newSchedule(ctx, s.plan)
	var group sync.WaitGroup
	for _, worker := range s.workers {
		group.Go(func() {
			for {
				task, ok := tasks.take()
				if !ok {
					return
				}
				wanted := func() bool { return tasks.matters(task) }
				tasks.finish(s.runTask(ctx, worker, task, wanted, nil))
			}
		})
	}
	group.Wait()
	if tasks.decisive == nil {
		return nil, tasks.totals, ctx.Err()
	}
	return tasks.decisive.hit, tasks.totals, tasks.decisive.err
}

// maxSteps is the most steps in a task's runs. Each doubling is half as frequent,
// so that all lengths get the same share of the time.
func (s *Simulator) maxSteps(task int64) int {
	if s.plan.Steps > 0 {
		return s.plan.Steps
	}
	return 128 << min(bits.TrailingZeros64(uint64(task+1)), 10)
}

// runTask takes a task's runs in step with each other, so that one call expands them all.
// It gives up once wanted is false. If visit is not nil, it sees each state of each run.
func (s *Simulator) runTask(
	ctx context.Context, worker system.Worker, task int64, wanted func() bool, visit func(run int, state system.State),
) outcome {
	count := int64(taskRuns)
	if s.plan.Runs > 0 {
		count = min(taskRuns, s.plan.Runs-task*taskRuns)
	}
	random := rand.New(rand.NewPCG(s.plan.Seed, uint64(task)+1))
	starts, err := s.starts.pick(ctx, worker, random, int(count))
	if err != nil {
		return outcome{task: task, err: err}
	}
	o := outcome{task: task, Totals: Totals{Runs: int64(len(starts))}}
	if starts[0].state == nil {
		o.hit = &Hit{Watch: starts[0].failure, task: task, start: starts[0]}
		return o
	}
	words := s.info.Words()
	// The runs that still go on, and the state of each.
	var runs, nextRuns []int
	var states, nextStates []uint64
	for run, start := range starts {
		runs = append(runs, run)
		states = append(states, start.state...)
	}
	for left := s.maxSteps(task); len(runs) > 0 && (left%64 != 0 || wanted()); left-- {
		for done := 0; done < len(runs); {
			batch, err := worker.Expand(ctx, states[done*words:])
			if err != nil {
				o.err = err
				return o
			}
			for source := range batch.Ends {
				run := runs[done+source]
				if visit != nil {
					visit(run, states[(done+source)*words:][:words])
				}
				if id, hit := s.hits(batch, source); hit {
					o.hit = &Hit{Watch: id, task: task, run: run, start: starts[run]}
					return o
				}
				first, end := batch.Edges(source)
				if s.plan.MostEdges > 0 && end-first > s.plan.MostEdges {
					o.err = ErrManyEdges
					return o
				}
				if first < end && left > 0 {
					edge := first + random.IntN(end-first)
					nextRuns = append(nextRuns, run)
					nextStates = append(nextStates, batch.Targets[edge*words:][:words]...)
					o.Steps++
				}
			}
			done += len(batch.Ends)
		}
		runs, nextRuns = nextRuns, runs[:0]
		states, nextStates = nextStates, states[:0]
	}
	return o
}

// hits returns the ID of a watch that a source of a batch hits, if it hits any.
func (s *Simulator) hits(batch *system.Batch, source int) (id int, hit bool) {
	if len(batch.Failures) > 0 && batch.Failures[0].Source == source {
		return batch.Failures[0].Property, true
	}
	atoms := batch.Atoms[source*s.info.AtomWords():]
	for i := range s.watches {
		if s.watches[i].MatchesState(batch.Status[source], atoms) {
			return s.watches[i].ID, true
		}
	}
	return 0, false
}

// pathTo returns the states of the run that made a hit. Taking its task again costs
// less than recording every run.
func (s *Simulator) pathTo(ctx context.Context, hit *Hit) ([]system.State, error) {
	var path []uint64
	always := func() bool { return true }
	again := s.runTask(ctx, s.workers[0], hit.task, always, func(run int, state system.State) {
		if run == hit.run {
			path = append(path, state...)
		}
	})
	return slices.Collect(slices.Chunk(path, s.info.Words())), again.err
}
