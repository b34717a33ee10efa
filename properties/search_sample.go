package properties

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
	"github.com/mc/mc/properties/internal/experiment"
)

const (
	// SampledRuns is how many runs Simulate takes for each figure, unless it is given a number.
	SampledRuns = 1000
	// Without a limit from the user, a run has leastSteps steps, or stepsPerPair for each pair of processes if
	// that is more. After mostCut such runs a figure is given up, since it has no mean.
	leastSteps, stepsPerPair, mostCut = 100_000, 10, 10
)

// isSampled reports whether a simulation measures a property.
func isSampled(p system.Property) bool { return p.Kind == system.Stabilizes || p.Cost != nil }

// sampledCost returns the figure that is measured for a property.
func sampledCost(p *property) *system.Cost {
	if p.Cost != nil {
		return p.Cost
	}
	return &system.Cost{Aggregate: system.Max, Counter: system.Steps, From: system.NoAtom, Until: p.Atom}
}

// A sampleSearch measures figures on random runs.
type sampleSearch struct {
	*session
	plan SimulateOptions
	lab  *experiment.Lab
	// last has the configurations of the last figure that began in any. Listing them can take long.
	last *configurationStarts
}

// withLab calls use with a search whose lab evaluates some properties.
func (s sampleSearch) withLab(list []*property, workers int, use func(sampleSearch) error) error {
	ids := append(idsOf(list), s.info.StepChecks()...)
	slices.Sort(ids)
	view := system.View{Properties: slices.Compact(ids), Sample: true}
	for _, p := range list {
		view.Messages = view.Messages || p.Cost != nil && cost.NeedsMessages(p.Cost)
	}
	program, err := s.system.Open(view)
	if err != nil {
		return err
	}
	defer program.Close()
	s.lab, err = experiment.NewLab(s.info, program, workers)
	if err != nil {
		return err
	}
	return use(s)
}

// check measures the selected figures, one after another. If there is a deadline, they share the time that is left
// equally with each other, and with so much other work.
func (s sampleSearch) check(others int) error {
	list := randomSearch{s.session}.begin(s.plan.Seed, func(p *property) bool { return isSampled(p.Property) })
	s.retracer.Evaluated, s.last = idsOf(list), &configurationStarts{}
	return s.withLab(list, s.options.Workers, func(s sampleSearch) error {
		for i, p := range list {
			err := s.measure(p, len(list)-i+others)
			if why, unsampled := errors.AsType[experiment.Unsampled](err); unsampled {
				s.ledger.set(p.id, Result{Reason: "simulation cannot measure it: " + string(why)})
			} else if err := s.ledger.leaveOpenFor(err, p); err != nil {
				return err
			}
			if s.ledger.gap() != "" || s.ctx.Err() != nil {
				return s.ctx.Err()
			}
		}
		return nil
	})
}

// huntedSteps is the most steps in a run of hunt, unless the user gives a limit.
const huntedSteps = 1024

// hunt is randomSearch with steps that are drawn as for a mean, and so need not be listed. It does not shorten
// the run that it finds.
func (s sampleSearch) hunt() error {
	search := randomSearch{s.session}
	list := search.begin(s.plan.Seed, isRefutable)
	s.retracer.Evaluated = idsOf(list)
	return s.withLab(list, s.options.Workers, func(s sampleSearch) (err error) {
		e := &experiment.Experiment{
			Watches: watchesOf(list), Seed: s.plan.Seed,
			Runs: cmp.Or(s.plan.Runs, math.MaxInt64), Steps: cmp.Or(s.plan.Steps, huntedSteps),
		}
		e.Starts, _, err = s.lab.StartStates(s.ctx, &system.Cost{})
		if err != nil {
			return err
		}
		tally, err := s.conduct(s.ctx, "simulating", e)
		if tally.Runs > 0 {
			search.leaveOpen(list, unrefuted)
		}
		if tally.Hit == nil {
			return err
		}
		return s.recordHit(e, tally.Hit, e.Watches)
	})
}

// share returns a context that ends after one of so many equal parts of the time that is left.
func share(ctx context.Context, parts int) (context.Context, context.CancelFunc) {
	deadline, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Until(deadline)/time.Duration(parts))
}

// measure samples one figure in one of so many parts of the time, and enters its result.
func (s sampleSearch) measure(p *property, parts int) error {
	e, sample, err := s.design(p)
	if err != nil {
		return err
	}
	if s.plan.Witnesses {
		parts *= 2 // telling a run takes time too
	}
	ctx, cancel := share(s.ctx, parts)
	defer cancel()
	tally, err := s.conduct(ctx, "measuring "+p.Name, e)
	if stop, _ := StopOf(s.ctx, err); err != nil && (stop == Finished || tally.Runs == 0) {
		return err
	}
	if tally.Hit != nil {
		return s.recordHit(e, tally.Hit, errorWatches)
	}
	sample.enter(tally, e.Cost)
	if s.ledger.stopFor(err) != Finished {
		sample.Shortfall = s.ledger.stopReason
	} else if tally.Runs < e.Runs {
		sample.Shortfall = "too many met the step limit"
	}
	return s.recordSample(p, e, tally, sample)
}

// conduct takes the runs of an experiment, and counts them in the report.
func (s sampleSearch) conduct(ctx context.Context, phase string, e *experiment.Experiment) (*experiment.Tally, error) {
	total := s.ledger.report.Simulation
	e.Progress = func(t *experiment.Tally) {
		s.progress(Progress{Phase: phase, Runs: total.Runs + t.Runs, Transitions: total.Steps + t.Steps})
	}
	tally, err := s.lab.Conduct(ctx, e)
	total.Runs += tally.Runs
	total.Steps += tally.Steps
	return tally, err
}

// design returns the experiment for a figure, and a sample that describes it.
func (s sampleSearch) design(p *property) (*experiment.Experiment, *Sample, error) {
	c, processes := sampledCost(p), int64(len(s.info.Processes))
	if c.Counter == system.Time {
		return nil, nil, experiment.Unsampled("time is counted only on the whole state graph")
	}
	e := &experiment.Experiment{
		Cost: c, Closure: p.Kind == system.Stabilizes, Within: p.Within,
		Greedy: s.plan.Scheduler == GreedyScheduler && c.Aggregate == system.Max,
		Seed:   s.plan.Seed, Runs: cmp.Or(s.plan.Runs, SampledRuns), Steps: s.plan.Steps,
	}
	if e.Steps == 0 {
		steps := max(leastSteps, stepsPerPair*processes*processes)
		if c.Event != nil {
			steps += min(max(c.Event.Steps, 0), math.MaxInt32)
		}
		e.Steps, e.MostCut = int(min(steps, math.MaxInt32)), mostCut
	}
	sample := &Sample{Scheduler: RandomScheduler, Counter: counterNames[c.Counter], StepLimit: e.Steps}
	sample.Claimed = claimedBy(c)
	if e.Greedy {
		sample.Scheduler = GreedyScheduler
	}
	var err error
	e.Starts, sample.Origin, err = s.starts(p, e)
	return e, sample, err
}

var counterNames = map[system.Counter]string{
	system.Sent: "sent", system.Steps: "steps", system.Moves: "moves", system.Rounds: "rounds",
}
