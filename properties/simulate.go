package properties

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// SimulateOptions say how to sample runs.
type SimulateOptions struct {
	// Only, Workers, Memory, Abridge and Progress are as in Options.
	Only     []string
	Workers  int
	Memory   int64
	Abridge  bool
	Progress func(Progress)
	// Seed decides every run, whatever the number of workers.
	Seed uint64
	// Runs is how many runs to try, or 0 to go on until the context ends.
	Runs int64
	// Steps is the most steps in a run, or 0 for a mix of lengths.
	Steps int
}

// A Simulation says how much was sampled.
type Simulation struct {
	Seed  uint64 `json:"seed"`
	Runs  int64  `json:"runs"`
	Steps int64  `json:"steps"`
}

// Simulate takes random runs until one violates a safety property, and shrinks
// that run. No verdict is ever Holds.
func Simulate(ctx context.Context, sys system.System, options SimulateOptions) (*Report, error) {
	means := Options{
		Only: options.Only, Workers: options.Workers, Memory: options.Memory,
		Abridge: options.Abridge, Progress: options.Progress,
	}
	report, err := attempt(ctx, sys, means, func(c *checker) error {
		c.report.Simulation = &Simulation{Seed: options.Seed}
		s := &simulator{checker: c, plan: options, early: map[int64]outcome{}}
		return s.simulate()
	})
	if err != nil {
		return nil, err
	}
	if report.Verdict == Holds {
		report.Verdict = Inconclusive
	}
	for i, result := range report.Results {
		if result.Verdict == Inconclusive && result.Reason == report.Stopped.Reason() {
			report.Results[i].Reason += " before any run began"
		}
	}
	return report, nil
}

// Runs are taken in numbered flocks, each with its own random numbers. The flock
// with the least number that finds something decides, whichever finishes first.
const flockSize = 64

type simulator struct {
	*checker
	plan    SimulateOptions
	claims  []int
	sought  []int // the claims and the mishaps
	watches []explorer.Watch
	starts  startList

	lock    sync.Mutex
	next    int64             // the first flock that no worker has taken
	counted int64             // the first flock that is not in the report
	early   map[int64]outcome // finished flocks from counted on
	found   *outcome          // of the least flock that found something
	told    time.Time
}

// An outcome is what a flock did.
type outcome struct {
	flock, runs, steps int64
	// If hit is set, run lane of the flock showed claim in its last state, or in its start.
	hit         bool
	lane, claim int
	start       start
	err         error
}

func (s *simulator) simulate() error {
	for _, claim := range s.selected {
		if isWatchable(s.info.Properties[claim]) && s.refutable(claim) {
			s.claims = append(s.claims, claim)
		} else {
			s.results[claim] = Result{Reason: "simulation cannot judge this kind of property"}
		}
	}
	s.sought, s.watches = slices.Concat(s.claims, mishaps), s.checker.watches(s.claims)
	program, err := s.open(system.View{Properties: s.claims})
	if err != nil {
		return err
	}
	defer program.Close()
	workers := make([]system.Worker, s.options.Workers)
	for i := range workers {
		if workers[i], err = program.Worker(); err != nil {
			return err
		}
	}
	if s.starts, err = listStarts(s.ctx, workers[0], s.info.Words()); err != nil {
		return err
	}
	if s.starts.fails {
		return s.conclude(start{}, nil)
	}
	var group sync.WaitGroup
	for _, worker := range workers {
		group.Go(func() {
			for flock, ok := s.take(); ok; flock, ok = s.take() {
				s.hand(s.fly(s.ctx, worker, flock, nil))
			}
		})
	}
	group.Wait()
	if s.found == nil {
		return s.giveUp(s.ctx.Err())
	}
	if s.found.err != nil {
		return s.giveUp(s.found.err)
	}
	if s.found.claim != system.LimitReached {
		s.foundViolation(s.found.claim)
	}
	// Flying the flock again costs less than recording every run.
	var path []uint64
	again := s.fly(s.lasting, workers[0], s.found.flock, func(lane int, state system.State) {
		if lane == s.found.lane {
			path = append(path, state...)
		}
	})
	if again.err != nil {
		return again.err
	}
	return s.conclude(again.start, slices.Collect(slices.Chunk(path, s.info.Words())))
}

// giveUp leaves the claims open. Want of memory is a reason of its own, as is a stop
// before any run was tried.
func (s *simulator) giveUp(err error) error {
	if stop, _ := StopOf(s.ctx, err); stop != OutOfMemory && s.report.Simulation.Runs > 0 {
		s.leaveOpen()
	}
	return err
}

func (s *simulator) leaveOpen() {
	for _, claim := range s.claims {
		s.results[claim] = Result{Reason: "no run that was tried violates it"}
	}
}

func (s *simulator) take() (flock int64, ok bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.found != nil || s.ctx.Err() != nil || s.plan.Runs > 0 && s.next*flockSize >= s.plan.Runs {
		return 0, false
	}
	s.next++
	return s.next - 1, true
}

// abandoned reports whether a flock can no longer decide the outcome.
func (s *simulator) abandoned(flock int64) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.found != nil && flock > s.found.flock
}

// hand takes in an outcome. Flocks are counted in order, up to the one that decides.
func (s *simulator) hand(o outcome) {
	s.lock.Lock()
	defer s.lock.Unlock()
	// The end of the context decides nothing: a later flock may have found something in time.
	if (o.hit || o.err != nil && s.ctx.Err() == nil) && (s.found == nil || o.flock < s.found.flock) {
		s.found = &o
	}
	s.early[o.flock] = o
	total := s.report.Simulation
	for ; s.found == nil || s.counted <= s.found.flock; s.counted++ {
		o, finished := s.early[s.counted]
		if !finished {
			break
		}
		delete(s.early, s.counted)
		total.Runs, total.Steps = total.Runs+o.runs, total.Steps+o.steps
	}
	if time.Since(s.told) > 100*time.Millisecond {
		s.told = time.Now()
		s.tell(Progress{Phase: "simulating", Runs: total.Runs, Transitions: total.Steps})
	}
}

// length is the most steps in a flock's runs. Each doubling is half as frequent,
// so that all lengths get the same share of the time.
func (s *simulator) length(flock int64) int {
	if s.plan.Steps > 0 {
		return s.plan.Steps
	}
	return 128 << min(bits.TrailingZeros64(uint64(flock+1)), 10)
}

// fly takes a flock's runs in step with each other, so that one call expands them all.
func (s *simulator) fly(
	ctx context.Context, worker system.Worker, flock int64, visit func(lane int, state system.State),
) outcome {
	runs := int64(flockSize)
	if s.plan.Runs > 0 {
		runs = min(flockSize, s.plan.Runs-flock*flockSize)
	}
	random := rand.New(rand.NewPCG(s.plan.Seed, uint64(flock)+1))
	starts, err := s.starts.pick(ctx, worker, random, int(runs))
	if err != nil {
		return outcome{flock: flock, err: err}
	}
	o := outcome{flock: flock, runs: int64(len(starts)), start: starts[0]}
	if o.start.state == nil {
		o.hit, o.claim = true, o.start.failure
		return o
	}
	words := s.info.Words()
	var states, nextStates []uint64
	var lanes, nextLanes []int
	for lane, start := range starts {
		states, lanes = append(states, start.state...), append(lanes, lane)
	}
	for left := s.length(flock); len(lanes) > 0 && (left%64 != 0 || !s.abandoned(flock)); left-- {
		for done := 0; done < len(lanes); {
			batch, err := worker.Expand(ctx, states[done*words:])
			if err != nil {
				o.err = err
				return o
			}
			for source := range batch.Ends {
				if o.lane = lanes[done+source]; visit != nil {
					visit(o.lane, states[(done+source)*words:][:words])
				}
				if o.claim, o.hit = s.hits(batch, source); o.hit {
					o.start = starts[o.lane]
					return o
				}
				if first, end := batch.Edges(source); first < end && left > 0 {
					edge := first + random.IntN(end-first)
					nextStates, nextLanes = append(nextStates, batch.Targets[edge*words:][:words]...), append(nextLanes, o.lane)
					o.steps++
				}
			}
			done += len(batch.Ends)
		}
		states, nextStates, lanes, nextLanes = nextStates, states[:0], nextLanes, lanes[:0]
	}
	return o
}

// hits returns a claim or a mishap that a source shows, if it shows any.
func (s *simulator) hits(batch *system.Batch, source int) (claim int, hit bool) {
	if len(batch.Failures) > 0 && batch.Failures[0].Source == source {
		return batch.Failures[0].Property, true
	}
	atoms := batch.Atoms[source*s.info.AtomWords():]
	for i := range s.watches {
		w := &s.watches[i]
		if !w.Failure && batch.Status[source]&w.Status == w.Status && (w.Atom == system.NoAtom || w.Atom.In(atoms) == w.Want) {
			return s.sought[i], true
		}
	}
	return 0, false
}
