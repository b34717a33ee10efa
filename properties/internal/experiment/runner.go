package experiment

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// A runner takes one run after another, for one goroutine.
type runner struct {
	info    *system.Info
	program system.Program
	worker  system.Worker
	sampler system.Sampler
	source  *rand.PCG
	random  *rand.Rand
	drawer  drawer

	experiment *Experiment
	meter      *meter
	// next is the step that was tried last, and best that which a greedy search has kept.
	next, best candidate
}

// A candidate is a step that a run may take.
type candidate struct {
	options []int
	// label has only the movers and the messages sent.
	label  system.Label
	target system.State // empty if it has none
	only   bool         // the state has no other step
	cut    bool
	fails  bool
	watch  int // which it hits, if it fails
}

// An observer sees a run as it is taken. An error of either function ends the run.
type observer struct {
	start func(Start) error
	// step is given the state before a step, and the options that make it, also for one that fails.
	step func(state system.State, options []int) error
}

func newRunner(info *system.Info, program system.Program, worker system.Worker, sampler system.Sampler) *runner {
	r := &runner{info: info, program: program, worker: worker, sampler: sampler, source: rand.NewPCG(0, 0)}
	r.random = rand.New(r.source)
	r.drawer.random = r.random
	return r
}

// endless is the figure of runs that only look out for watches.
var endless = &system.Cost{Aggregate: system.Mean, Counter: system.Steps, From: system.NoAtom, Until: system.NoAtom}

// take takes the run with a number. The observer may be nil.
func (r *runner) take(ctx context.Context, e *Experiment, number int64, o *observer) (Run, error) {
	if r.experiment != e {
		r.experiment, r.meter = e, newMeter(r.info, e.figure())
	}
	// The generator is seeded twice, so that runs with neighbouring numbers or seeds have nothing in common.
	r.source.Seed(e.Seed, uint64(number))
	r.source.Seed(r.source.Uint64(), r.source.Uint64())
	r.drawer.approximate = false
	start, err := e.Starts.draw(ctx, r)
	if err == nil && o != nil {
		err = o.start(start)
	}
	r.meter.begin(start.Label)
	if err == nil {
		err = r.walk(ctx, slices.Clone(start.State), o)
	}
	r.meter.run.Number, r.meter.run.Approximate = number, r.drawer.approximate
	return r.meter.run, err
}

func (e *Experiment) figure() *system.Cost {
	if e.Cost == nil {
		return endless
	}
	return e.Cost
}

// walk takes steps from a state, which it changes, until the run ends.
func (r *runner) walk(ctx context.Context, state system.State, o *observer) error {
	run := &r.meter.run
	visitAndDraw := func(offer *system.Offer) []int {
		if r.visit(offer) {
			return r.drawer.draw(offer)
		}
		return nil
	}
	for {
		if err := r.tryPossible(ctx, state, visitAndDraw); err != nil {
			return err
		}
		if r.experiment.Greedy && run.Ending == goesOn {
			if err := r.lengthen(ctx, state); err != nil {
				return err
			}
		}
		next := &r.next
		if o != nil && (next.fails || len(next.target) > 0) {
			if err := o.step(state, next.options); err != nil {
				return err
			}
		}
		switch {
		case next.fails:
			run.Ending, run.Watch, run.Length = AtHit, next.watch, run.Steps
			return nil
		case len(next.target) == 0:
			if run.Ending == goesOn {
				run.Ending = OutOfBounds
			}
			return nil
		case run.Ending == goesOn && r.meter.cost.Event != nil && next.only && slices.Equal(next.target, state):
			run.Ending = Missed
			return nil
		case run.Ending == goesOn:
			r.meter.step(&next.label)
		}
		run.Steps++
		copy(state, next.target)
	}
}

// leastClosureSteps is how many steps at least are taken after the goal, to see whether it stays true.
// With more processes, there is one step for each.
const leastClosureSteps = 16

// visit looks at the next state of the run, and reports whether to take a step from there.
func (r *runner) visit(offer *system.Offer) bool {
	e, run := r.experiment, &r.meter.run
	for _, w := range e.Watches {
		if w.MatchesState(offer.Status, offer.Atoms) {
			run.Ending, run.Watch, run.Length = AtHit, w.ID, run.Steps
			return false
		}
	}
	isFalse := func(atom system.AtomID) bool { return !atom.In(offer.Atoms) }
	switch {
	case run.Steps == 0 && slices.ContainsFunc(e.Within, isFalse):
		run.Ending = OutOfBounds
	case run.Ending == goesOn:
		r.meter.visit(offer)
	case isFalse(e.Cost.Until):
		run.LeavesAt = run.Steps
		return false
	}
	if run.Ending == goesOn && run.Length == e.Steps {
		run.Ending = AtStepLimit
	}
	watchesGoal := e.Closure && run.Ending == Finished && len(offer.Options) > 0 &&
		run.Steps < min(run.Length+max(leastClosureSteps, len(r.info.Processes)), e.Steps)
	return run.Ending == goesOn || watchesGoal
}

// fairRedraws is how often the faults of a step are drawn again, if together they pass a budget.
// After that, one mover fewer may crash.
const fairRedraws = 32

// tryPossible is try, for a selection that ends in a call of the drawer.
func (r *runner) tryPossible(ctx context.Context, state system.State, selected system.Selection) error {
	err := r.try(ctx, state, selected)
	for most := min(r.drawer.mostCrashes, len(r.drawer.fates)); most >= 0; most-- {
		for range fairRedraws {
			if err != nil || !r.next.isImpossible() {
				return err
			}
			err = r.try(ctx, state, func(*system.Offer) []int { return r.drawer.redrawFaults(most) })
		}
	}
	return err
}

func (c *candidate) isImpossible() bool {
	return len(c.options) > 0 && len(c.target) == 0 && !c.cut && !c.fails
}

// try sets next to the step of a selection.
func (r *runner) try(ctx context.Context, state system.State, selected system.Selection) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c := &r.next
	c.options, c.label.Movers, c.label.Sent = c.options[:0], c.label.Movers[:0], c.label.Sent[:0]
	step, err := r.sampler.Sample(ctx, state, func(offer *system.Offer) []int {
		c.options = append(c.options, selected(offer)...)
		c.only = len(offer.Options) == 1 || len(c.options) == len(offer.Options) &&
			!slices.ContainsFunc(offer.Options, func(o system.Option) bool { return !o.Obliges })
		for _, option := range c.options {
			label := offer.Label(option)
			c.label.Movers = append(c.label.Movers, label.Movers...)
			c.label.Sent = append(c.label.Sent, label.Sent...)
		}
		return c.options
	})
	if err != nil {
		return err
	}
	c.target, c.cut = append(c.target[:0], step.Target...), step.Cut
	c.watch, c.fails = firstFailure(step, r.experiment.Watches)
	return nil
}

// firstFailure passes over those of the properties that are not watched.
func firstFailure(step *system.SampledStep, watches []retrace.Watch) (id int, fails bool) {
	for _, id := range step.Failures {
		if id < 0 || slices.ContainsFunc(watches, func(w retrace.Watch) bool { return w.ID == id }) {
			return id, true
		}
	}
	return 0, false
}
