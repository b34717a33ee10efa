// Package experiment measures a figure on seeded random runs. It stores no states, and lists the moves of a
// state but not its steps. What it finds does not depend on the number of workers.
package experiment

import (
	"context"
	"sync"
	"time"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// An Experiment says which runs to take, and what to measure on each.
type Experiment struct {
	// Cost is the figure. If it is nil, the runs only look out for the Watches.
	Cost *system.Cost
	// Closure says that the goal must stay true. A run that reaches it then goes on for a while.
	Closure bool
	// Within has the bounds that a start must satisfy.
	Within []system.AtomID
	// Watches are those of safety properties. A hit, like any error, ends the experiment.
	Watches []retrace.Watch
	Starts  Starts
	// Greedy says to search for long runs, rather than to draw each step.
	Greedy bool
	Seed   uint64
	// Runs is how many runs to take, and Steps the most steps in each.
	Runs  int64
	Steps int
	// MostCut, unless it is 0, ends the experiment once the step limit has cut so many runs.
	MostCut int64
	// Progress is called now and then, by one goroutine at a time.
	Progress func(*Tally)
}

// A Lab has the workers for experiments on one program.
type Lab struct {
	info    *system.Info
	runners []*runner
}

// NewLab prepares so many workers. The program must have a view with Sample, and stay open.
func NewLab(info *system.Info, program system.Program, workers int) (*Lab, error) {
	lab := &Lab{info: info}
	for range workers {
		worker, err := program.Worker()
		if err != nil {
			return nil, err
		}
		sampler, samples := worker.(system.Sampler)
		if !samples {
			return nil, Unsampled("the system cannot draw single steps")
		}
		lab.runners = append(lab.runners, newRunner(info, program, worker, sampler))
	}
	return lab, nil
}

// Conduct takes the runs of an experiment. The tally has the first of them, in order, and is valid even
// with an error.
func (l *Lab) Conduct(ctx context.Context, e *Experiment) (*Tally, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := schedule{experiment: e, tally: newTally(e.Cost), waiting: map[int64]ended{}, stop: cancel}
	var group sync.WaitGroup
	for _, r := range l.runners {
		group.Go(func() {
			for number, more := s.take(); more; number, more = s.take() {
				run, err := r.take(ctx, e, number, nil)
				s.finish(ended{run, err})
			}
		})
	}
	group.Wait()
	return s.tally, s.err
}

type ended struct {
	run Run
	err error
}

// A schedule hands out the runs by number, and counts them in that order, whichever ends first.
type schedule struct {
	experiment *Experiment
	stop       func() // ends the runs that are under way

	lock     sync.Mutex
	next     int64
	waiting  map[int64]ended // the runs that ended before an earlier one
	tally    *Tally
	err      error
	done     bool
	reported time.Time
}

func (s *schedule) take() (number int64, more bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.next++
	return s.next - 1, !s.done && s.next <= s.experiment.Runs
}

func (s *schedule) finish(e ended) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.waiting[e.run.Number] = e
	for !s.done {
		next, has := s.waiting[s.tally.Runs]
		if !has {
			break
		}
		delete(s.waiting, s.tally.Runs)
		s.err = next.err
		if s.err == nil {
			s.tally.add(next.run)
		}
		mostCut := s.experiment.MostCut
		s.done = s.err != nil || s.tally.Hit != nil || mostCut > 0 && s.tally.Endings[AtStepLimit] == mostCut
	}
	if s.done {
		s.stop()
	}
	if s.experiment.Progress != nil && time.Since(s.reported) > 100*time.Millisecond {
		s.reported = time.Now()
		s.experiment.Progress(s.tally)
	}
}
