// Package pool runs the tasks of a search in parallel, on threads that stay ready between calls.
package pool

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A Pool is the caller's thread, number 0, and some background threads. Only one goroutine may call its methods.
//
// A call of Run often takes less time than waking a thread, so threads spin for a while before they sleep. A task
// goes to whichever thread takes it first, so a thread that the system has paused delays nobody.
type Pool struct {
	size       int
	started    bool
	current    atomic.Pointer[job]
	background sync.WaitGroup

	mutex    sync.Mutex
	changed  sync.Cond
	sleepers atomic.Int32
}

// A job is one call of Run. A job without work tells the background threads to end.
type job struct {
	work  func(thread, task int)
	taken []atomic.Bool // for each task
	left  atomic.Int32  // tasks that are not finished
}

// New returns a pool of so many threads. They start when they are first needed.
func New(size int) *Pool {
	p := &Pool{size: size}
	p.changed.L = &p.mutex
	return p
}

// Size is the number of threads, the caller's included.
func (p *Pool) Size() int { return p.size }

// Run calls work for each task, and returns when all are done.
func (p *Pool) Run(tasks int, work func(thread, task int)) {
	if tasks <= 1 || p.size == 1 {
		for task := range tasks {
			work(0, task)
		}
		return
	}
	next := &job{work: work, taken: make([]atomic.Bool, tasks)}
	next.left.Store(int32(tasks))
	p.current.Store(next)
	if !p.started {
		p.started = true
		for thread := 1; thread < p.size; thread++ {
			p.background.Go(func() { p.serve(thread) })
		}
	}
	p.wake()
	p.takeTasks(next, 0)
	p.await(false, func() bool { return next.left.Load() == 0 })
}

// Try is Run for work that can fail. It returns the error of the first task that did.
func (p *Pool) Try(tasks int, work func(thread, task int) error) error {
	failures := make([]error, tasks)
	p.Run(tasks, func(thread, task int) { failures[task] = work(thread, task) })
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

// Stop ends the background threads. The next Run starts them again.
func (p *Pool) Stop() {
	if p.started {
		p.current.Store(&job{})
		p.wake()
		p.background.Wait()
		p.started = false
	}
}

// serve is the loop of a background thread.
func (p *Pool) serve(thread int) {
	var last *job
	for {
		p.await(true, func() bool { return p.current.Load() != last })
		last = p.current.Load()
		if last.work == nil {
			return
		}
		p.takeTasks(last, thread)
	}
}

// takeTasks starts each thread at its own share of the tasks, whose data its cache may still hold.
func (p *Pool) takeTasks(j *job, thread int) {
	tasks, done := len(j.taken), int32(0)
	for i := range tasks {
		task := (thread*tasks/p.size + i) % tasks
		if j.taken[task].Load() {
			continue
		}
		if wasTaken := j.taken[task].Swap(true); !wasTaken {
			j.work(thread, task)
			done++
		}
	}
	if done == 0 {
		return
	}
	if left := j.left.Add(-done); left == 0 {
		p.wake()
	}
}

// await returns once ready. Only background threads should yield while they spin: the caller may be locked to its
// system thread, and then yielding is slow.
func (p *Pool) await(yield bool, ready func() bool) {
	const spins, spinsPerYield = 1 << 18, 1 << 12
	for spin := 1; spin < spins; spin++ {
		if ready() {
			return
		}
		if yield && spin%spinsPerYield == 0 {
			runtime.Gosched()
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.sleepers.Add(1)
	for !ready() {
		p.changed.Wait()
	}
	p.sleepers.Add(-1)
}

func (p *Pool) wake() {
	if p.sleepers.Load() > 0 {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.changed.Broadcast()
	}
}
