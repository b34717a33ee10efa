package simulate

import (
	"context"
	"sync"
	"time"
)

// Runs are taken in numbered tasks, each with its own random numbers. Of the tasks that
// find something, the one with the least number decides, whichever finishes first.
const taskRuns = 64

// An outcome is what a task did.
type outcome struct {
	Totals
	task int64
	hit  *Hit
	err  error
}

// A schedule hands out the tasks, and counts their outcomes in order.
type schedule struct {
	ctx  context.Context
	plan Plan

	lock     sync.Mutex
	next     int64             // the first task that no worker has taken
	counted  int64             // the first task that is not in the totals
	finished map[int64]outcome // the finished tasks from counted on
	totals   Totals
	decisive *outcome // of the least task with a hit or an error
	reported time.Time
}

func newSchedule(ctx context.Context, plan Plan) *schedule {
	return &schedule{ctx: ctx, plan: plan, finished: map[int64]outcome{}}
}

// take returns the next task, if there is still one to do.
func (s *schedule) take() (task int64, ok bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	planDone := s.plan.Runs > 0 && s.next*taskRuns >= s.plan.Runs
	if s.decisive != nil || s.ctx.Err() != nil || planDone {
		return 0, false
	}
	s.next++
	return s.next - 1, true
}

// matters reports whether a task may still decide the result.
func (s *schedule) matters(task int64) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.decisive == nil || task <= s.decisive.task
}

// finish takes in an outcome. Tasks are counted in order, up to the one that decides.
func (s *schedule) finish(o outcome) {
	s.lock.Lock()
	defer s.lock.Unlock()
	// The end of the context decides nothing: a later task may have found something in time.
	decides := o.hit != nil || o.err != nil && s.ctx.Err() == nil
	if decides && (s.decisive == nil || o.task < s.decisive.task) {
		s.decisive = &o
	}
	s.finished[o.task] = o
	for ; s.decisive == nil || s.counted <= s.decisive.task; s.counted++ {
		next, finished := s.finished[s.counted]
		if !finished {
			break
		}
		delete(s.finished, s.counted)
		s.totals.Runs += next.Runs
		s.totals.Steps += next.Steps
	}
	if time.Since(s.reported) > 100*time.Millisecond {
		s.reported = time.Now()
		s.plan.Progress(s.totals)
	}
}
