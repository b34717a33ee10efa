package explorer

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A pool runs the phases of a search. A phase often takes less time than waking
// a thread, so threads spin for a while before they sleep. Tasks are claimed,
// not dealt, so a thread that the system has set aside delays nobody.
type pool struct {
	size    int
	started bool
	current atomic.Pointer[phase]
	helpers sync.WaitGroup

	mutex    sync.Mutex
	changed  sync.Cond
	sleepers atomic.Int32
}

// A phase without work tells the helpers to leave.
type phase struct {
	work    func(thread, task int)
	claimed []atomic.Bool
	left    atomic.Int32
}

// run calls work for each task, on the caller's thread, number 0, and the helpers.
func (p *pool) run(tasks int, work func(thread, task int)) {
	if tasks <= 1 || p.size == 1 {
		for task := range tasks {
			work(0, task)
		}
		return
	}
	next := &phase{work: work, claimed: make([]atomic.Bool, tasks)}
	next.left.Store(int32(tasks))
	p.current.Store(next)
	if !p.started {
		p.started, p.changed.L = true, &p.mutex
		for thread := 1; thread < p.size; thread++ {
			p.helpers.Go(func() { p.help(thread) })
		}
	}
	p.wake()
	p.join(next, 0)
	p.await(false, func() bool { return next.left.Load() == 0 })
}

// try is run for work that can fail. It returns the error of the first such task.
func (p *pool) try(tasks int, work func(thread, task int) error) error {
	failures := make([]error, tasks)
	p.run(tasks, func(thread, task int) { failures[task] = work(thread, task) })
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pool) help(thread int) {
	var last *phase
	for {
		p.await(true, func() bool { return p.current.Load() != last })
		if last = p.current.Load(); last.work == nil {
			return
		}
		p.join(last, thread)
	}
}

// join starts each thread at its own share, whose data its cache may still hold.
func (p *pool) join(ph *phase, thread int) {
	tasks, done := len(ph.claimed), int32(0)
	for i := range tasks {
		task := (thread*tasks/p.size + i) % tasks
		if !ph.claimed[task].Load() && !ph.claimed[task].Swap(true) {
			ph.work(thread, task)
			done++
		}
	}
	if done > 0 && ph.left.Add(-done) == 0 {
		p.wake()
	}
}

// await yields only on helpers: the caller may be locked to its thread, where that is slow.
func (p *pool) await(yield bool, ready func() bool) {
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

func (p *pool) wake() {
	if p.sleepers.Load() > 0 {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.changed.Broadcast()
	}
}

// rest sends the helpers away until the next run.
func (p *pool) rest() {
	if p.started {
		p.current.Store(&phase{})
		p.wake()
		p.helpers.Wait()
		p.started = false
	}
}
