// Package sweep checks many instances on one budget of threads and memory. Small
// ones run side by side, a thread each; a large one runs alone with everything.
// A report does not depend on the threads that made it, so the mix changes none.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A Job is one instance to check.
type Job struct {
	// System builds the instance.
	System func(context.Context) (system.System, error)
	// Shared, if it is not nil, builds the instance for a first try, as lang.Instance.SharedSystem does.
	// Unless that shows all to hold before giveUp is called, System is checked instead.
	Shared func(ctx context.Context, giveUp func()) (system.System, error)
	// Options say what to check. The Budget replaces their Workers and Memory.
	// The Progress functions of several jobs may be called at once.
	Options properties.Options
	// Check, unless it is nil, is called in the place of properties.Check.
	Check Checker
}

// A Checker makes the report of one instance, as properties.Check does. It may be called again for
// the same instance, with more workers and memory.
type Checker func(context.Context, system.System, properties.Options) (*properties.Report, error)

// Simulating returns a Checker that calls properties.Simulate. Only, Workers, Memory, Abridge, Witnesses and
// Progress are taken from the job.
func Simulating(plan properties.SimulateOptions) Checker {
	return func(ctx context.Context, sys system.System, o properties.Options) (*properties.Report, error) {
		plan := plan
		plan.Only, plan.Workers, plan.Memory = o.Only, o.Workers, o.Memory
		plan.Abridge, plan.Witnesses, plan.Progress = o.Abridge, o.Witnesses, o.Progress
		return properties.Simulate(ctx, sys, plan)
	}
}

// A Budget is what all jobs together may use. Zero means what it does in
// properties.Options.
type Budget struct {
	Workers int
	Memory  int64
}

// An Outcome is what became of a job: a report, or else an error. A job that a limit
// or a signal kept from starting has an inconclusive report and no Info.
type Outcome struct {
	Info    *system.Info
	Report  *properties.Report
	Err     error
	Elapsed time.Duration
	// NotStarted says that the context had ended before the job's turn came.
	NotStarted bool
}

// maxListed is how many jobs that never started are worth a line each.
const maxListed = 100

// Unstarted counts the jobs of a sweep that never started. A report lists only the first
// of them: there may be 100,000, and writing them all would go on long after the stop.
type Unstarted struct{ count int }

// Add counts an outcome, if its job never started.
func (u *Unstarted) Add(outcome Outcome) {
	if outcome.NotStarted {
		u.count++
	}
}

// Lists reports whether the outcome that was added last belongs in a report.
func (u *Unstarted) Lists(outcome Outcome) bool { return !outcome.NotStarted || u.count <= maxListed }

// Unlisted returns how many outcomes do not.
func (u *Unstarted) Unlisted() int { return max(0, u.count-maxListed) }

// A job is first tried on one thread. It counts as large, and starts again alone,
// once it has run for patience, or for idlePatience while other threads wait.
const (
	patience     = 2 * time.Second
	idlePatience = 200 * time.Millisecond
)

// laneMemory is the least share of a job that runs beside others: room to compile its spec.
var laneMemory int64 = 32 << 20

// Check yields the outcome of each job with its index, in order.
func Check(ctx context.Context, jobs []Job, budget Budget) iter.Seq2[int, Outcome] {
	return func(yield func(int, Outcome) bool) {
		budget := Budget{Workers: cmp.Or(budget.Workers, runtime.GOMAXPROCS(0)), Memory: budget.Memory}
		budget.Memory = cmp.Or(budget.Memory, properties.DefaultMemory())
		memory := min(budget.Memory, memory.AddressSpace())
		lanes := int(min(int64(budget.Workers), int64(len(jobs)), max(memory/laneMemory, 1)))
		if lanes <= 1 || slices.ContainsFunc(jobs, Job.runsAlone) {
			for i, job := range jobs {
				if !yield(i, job.run(ctx, budget)) {
					return
				}
			}
			return
		}
		share := Budget{Workers: 1, Memory: memory / int64(lanes)}

		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()
		p := newPool(jobs)
		for range lanes {
			running.Go(func() { p.work(ctx, share) })
		}
		for i, job := range jobs {
			t := <-p.trials[i]
			if t.large {
				t.Outcome = p.alone(ctx, job, budget)
			}
			if !yield(i, t.Outcome) {
				return
			}
		}
	}
}

// A pool tries jobs side by side.
type pool struct {
	jobs    []Job
	trials  []chan trial
	next    atomic.Int64 // the job to try next; past len(jobs) once a lane is idle
	machine sync.RWMutex // shared by trials, and owned by a large job
	wanted  atomic.Bool  // a large job waits for the machine
}

type trial struct {
	Outcome
	large bool
}

func newPool(jobs []Job) *pool {
	p := &pool{jobs: jobs, trials: make([]chan trial, len(jobs))}
	for i := range p.trials {
		p.trials[i] = make(chan trial, 1)
	}
	return p
}

func (p *pool) work(ctx context.Context, share Budget) {
	for {
		i := int(p.next.Add(1)) - 1
		if i >= len(p.jobs) {
			return
		}
		p.machine.RLock()
		p.trials[i] <- p.try(ctx, p.jobs[i], share)
		p.machine.RUnlock()
	}
}

func (p *pool) alone(ctx context.Context, job Job, budget Budget) Outcome {
	p.wanted.Store(true)
	p.machine.Lock()
	defer p.machine.Unlock()
	p.wanted.Store(false)
	return job.run(ctx, budget)
}

var errLarge = errors.New("the instance is large")

func (p *pool) try(ctx context.Context, job Job, share Budget) trial {
	if ctx.Err() != nil {
		return trial{Outcome: job.run(ctx, share)} // which returns at once
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		ticker := time.NewTicker(idlePatience)
		defer ticker.Stop()
		for began := time.Now(); ctx.Err() == nil; {
			select {
			case <-ticker.C:
				if time.Since(began) > patience || p.wanted.Load() || int(p.next.Load()) > len(p.jobs) {
					cancel(errLarge)
				}
			case <-ctx.Done():
			}
		}
	}()
	job.Options.Scratch = "" // with all the memory it may need none
	outcome := job.run(ctx, share)
	// A report that was finished as the trial was cancelled may have lost the
	// search for a trace, so it is not kept.
	large := errors.Is(context.Cause(ctx), errLarge) ||
		outcome.Report != nil && outcome.Report.Stopped == properties.OutOfMemory
	return trial{outcome, large}
}

func (j Job) run(ctx context.Context, budget Budget) Outcome {
	if err := ctx.Err(); err != nil {
		return Outcome{Report: properties.Unchecked(ctx, err), NotStarted: true}
	}
	began := time.Now()
	outcome, holds := j.tryShared(ctx, budget)
	if !holds {
		outcome = j.check(ctx, budget)
	}
	if report := properties.Unchecked(ctx, outcome.Err); report != nil {
		outcome = Outcome{Report: report}
	}
	outcome.Elapsed = time.Since(began)
	return outcome
}

// tryShared leaves all but a pass to the instance's own system, so that a counterexample is the one
// that checking it alone gives.
func (j Job) tryShared(ctx context.Context, budget Budget) (outcome Outcome, holds bool) {
	if j.Shared == nil || j.runsAlone() || j.Options.Engine == properties.Symbolic {
		return outcome, false
	}
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	shared := Job{
		System:  func(ctx context.Context) (system.System, error) { return j.Shared(ctx, giveUp) },
		Options: j.Options,
	}
	shared.Options.Engine = properties.Explicit
	// On one thread, whether it gives up does not depend on timing.
	outcome = shared.check(ctx, Budget{Workers: 1, Memory: budget.Memory})
	return outcome, ctx.Err() == nil && outcome.Err == nil && outcome.Report.Verdict == properties.Holds
}

// runsAlone reports that a try that is cut short would be saved, or would part the ranks.
func (j Job) runsAlone() bool { return j.Options.Checkpoint != nil || j.Options.Cluster != nil }

func (j Job) check(ctx context.Context, budget Budget) Outcome {
	sys, err := j.System(system.WithMemory(ctx, budget.Memory))
	if err != nil {
		return Outcome{Err: err}
	}
	j.Options.Workers = budget.Workers
	j.Options.Memory = budget.Memory
	if j.Check == nil {
		j.Check = properties.Check
	}
	report, err := j.Check(ctx, sys, j.Options)
	return Outcome{Info: sys.Info(), Report: report, Err: err}
}

// Property returns the declaration behind one of the report's results, or the zero Property.
func (o Outcome) Property(name string) system.Property {
	if o.Info != nil {
		for _, property := range o.Info.Properties {
			if property.Name == name {
				return property
			}
		}
	}
	return system.Property{}
}
