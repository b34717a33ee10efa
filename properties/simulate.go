package properties

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/experiment"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/shrink"
	"github.com/mc/mc/properties/internal/simulate"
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
	// Runs is how many runs to take for each figure, and for the safety properties. If it is 0, a figure gets
	// SampledRuns, and the search for a violation goes on until the context ends.
	Runs int64
	// Steps is the most steps in a run. If it is 0, a figure gets a limit that grows with the number of
	// processes, and the search for a violation a mix of lengths.
	Steps int
	// Scheduler picks the steps of the runs that are measured.
	Scheduler Scheduler
	// Witnesses asks for the extreme run of each figure.
	Witnesses bool
}

// A Simulation says how much was sampled.
type Simulation struct {
	Seed  uint64 `json:"seed"`
	Runs  int64  `json:"runs"`
	Steps int64  `json:"steps"`
}

// Simulate measures each stabilizes, cost and probability property on random runs, and gives its result a Sample.
// It then takes random runs until one violates a safety property, and shrinks that run, unless Only names just
// figures. These parts share the time until the context's deadline. No verdict is ever Holds.
func Simulate(ctx context.Context, sys system.System, options SimulateOptions) (*Report, error) {
	if err := options.Scheduler.validate(); err != nil {
		return nil, err
	}
	shared := Options{
		Only: options.Only, Workers: options.Workers, Memory: options.Memory,
		Abridge: options.Abridge, Progress: options.Progress,
	}
	selected, err := selectProperties(sys.Info(), options.Only)
	if err != nil {
		return nil, err
	}
	figures := slices.DeleteFunc(slices.Clone(selected), func(id int) bool {
		return !isSampled(sys.Info().Properties[id])
	})
	hunts := len(options.Only) == 0 || len(options.Only) > len(figures)
	var report *Report
	if len(figures) > 0 {
		huntShare := 0
		if hunts {
			huntShare = len(figures) // as much as all of them
		}
		report, err = inSessions(ctx, sys, shared, func(s *session) error {
			return sampleSearch{session: s, plan: options}.check(huntShare)
		})
		// If nothing could be measured, the start may have an error, which the hunt shows.
		hunts = hunts || err == nil && report.Stopped == Finished && report.Simulation.Runs == 0
	}
	if err == nil && hunts && (report == nil || report.Result(ErrorProperty) == nil) {
		measured := report
		report, err = huntWithWeights(ctx, sys, shared, options)
		if err == nil && measured != nil {
			report.addFigures(measured, sys.Info(), figures)
		}
	}
	if err != nil {
		return nil, err
	}
	if report.Verdict == Holds {
		report.Verdict = Inconclusive
	}
	for i, result := range report.Results {
		switch {
		case result.Verdict != Inconclusive || result.Reason != report.Stopped.Reason():
		case slices.ContainsFunc(figures, func(id int) bool { return sys.Info().Properties[id].Name == result.Name }):
			report.Results[i].Reason += " before its first run ended"
		default:
			report.Results[i].Reason += " before any run began"
		}
	}
	return report, nil
}

// unweightedRuns is when a hunt that has no end goes over to runs that follow the weights.
const unweightedRuns = 1 << 16

// huntWithWeights begins with hunt, whose runs ignore weights so that rare outcomes are tried. They miss what takes
// a long series of likely outcomes. So if there are weights, runs that follow them get the second half of the time.
func huntWithWeights(ctx context.Context, sys system.System, shared Options, options SimulateOptions) (*Report, error) {
	if !sys.Info().Weighted || selectsInclusion(sys.Info(), options.Only) {
		return hunt(ctx, sys, shared, options)
	}
	plan := options
	if _, limited := ctx.Deadline(); !limited {
		plan.Runs = cmp.Or(plan.Runs, unweightedRuns)
	}
	firstHalf, cancel := share(ctx, 2)
	defer cancel()
	report, err := hunt(firstHalf, sys, shared, plan)
	if err != nil || report.Verdict == Violated || report.Result(LimitProperty) != nil || ctx.Err() != nil {
		return report, err
	}
	weighted, err := inSessions(ctx, sys, shared, func(s *session) error {
		return sampleSearch{session: s, plan: options}.hunt()
	})
	if _, unsampled := errors.AsType[experiment.Unsampled](err); unsampled {
		return report, nil
	} else if err != nil {
		return nil, err
	}
	if weighted.Verdict != Violated {
		weighted.Stopped = cmp.Or(weighted.Stopped, report.Stopped)
	}
	if weighted.Verdict != Violated && (weighted.Simulation == nil || weighted.Simulation.Runs == 0) {
		report.Stopped = weighted.Stopped
		return report, nil
	}
	weighted.addRuns(report)
	return weighted, nil
}

// mostListedRounds is the most steps of one state that a hunt lists in lock step, where the losses and
// crashes of all processes multiply. Past it, drawing a step is much quicker.
const mostListedRounds = 1 << 10

// hunt takes random runs until one violates a safety property.
func hunt(ctx context.Context, sys system.System, shared Options, options SimulateOptions) (*Report, error) {
	included, mostEdges := selectsInclusion(sys.Info(), options.Only), 0
	if sys.Info().Assumptions.LockStep() && !included {
		mostEdges = mostListedRounds
	}
	work := func(s *session) error { return randomSearch{s}.check(options, mostEdges) }
	drawSteps := func(s *session) error { return sampleSearch{session: s, plan: options}.hunt() }
	report, err := onProduct(ctx, inclusion.Product, sys, shared, work)
	if errors.Is(err, simulate.ErrManyEdges) {
		report, err = inSessions(ctx, sys, shared, drawSteps)
		if _, unsampled := errors.AsType[experiment.Unsampled](err); !unsampled {
			return report, err
		}
		mostEdges = 0
		report, err = onProduct(ctx, inclusion.Product, sys, shared, work)
	}
	if err != nil || report.Verdict == Violated {
		return report, err
	}
	limit := report.Result(LimitProperty)
	switch {
	case included && limit != nil:
		// The limit may be the other system's. That ends no run of this one, so it must not end the simulation.
		report, err = onProduct(ctx, inclusion.Refuter, sys, shared, work)
		if err == nil && report.Result(LimitProperty) == nil {
			report.Results = append(report.Results, *limit)
		}
	case !included && sys.Info().Assumptions.Daemon != "central" && (limit != nil || report.Stopped == OutOfMemory):
		// A state may have had too many steps to list.
		again, err := inSessions(ctx, sys, shared, drawSteps)
		if _, unsampled := errors.AsType[experiment.Unsampled](err); !unsampled {
			return again, err
		}
	}
	return report, err
}

// addFigures takes over the results of some properties, and the limit, from the report of their measurement.
func (r *Report) addFigures(measured *Report, info *system.Info, figures []int) {
	for _, id := range figures {
		result := measured.Result(info.Properties[id].Name)
		*r.Result(result.Name) = *result
	}
	if limit := measured.Result(LimitProperty); limit != nil && r.Result(LimitProperty) == nil {
		r.Results = append(r.Results, *limit)
	}
	r.Verdict, r.Stopped = r.Verdict.And(measured.Verdict), cmp.Or(r.Stopped, measured.Stopped)
	r.addRuns(measured)
}

// addRuns also counts the runs of another simulation.
func (r *Report) addRuns(other *Report) {
	if r.Simulation != nil && other.Simulation != nil {
		r.Simulation.Runs += other.Simulation.Runs
		r.Simulation.Steps += other.Simulation.Steps
	}
}

const (
	cannotSimulate = "simulation cannot judge this kind of property"
	unrefuted      = "no run that was tried violates it"
)

// A randomSearch has a simulator look out for the watches of the selected properties,
// and turns what hits them into results.
type randomSearch struct{ *session }

func isRefutable(p *property) bool { return p.hasWatch() && p.watch().Refutes() }

// begin returns the selected properties that a simulation serves, and leaves the others open.
func (s randomSearch) begin(seed uint64, serves func(*property) bool) []*property {
	s.ledger.report.Simulation = &Simulation{Seed: seed}
	list, others := partition(s.selected, serves)
	s.leaveOpen(others, cannotSimulate)
	return list
}

func (s randomSearch) check(options SimulateOptions, mostEdges int) error {
	list := s.begin(options.Seed, isRefutable)
	sampled := s.ledger.report.Simulation
	program, err := s.system.Open(system.View{Properties: idsOf(list)})
	if err != nil {
		return err
	}
	defer program.Close()
	plan := s.plan(options)
	plan.MostEdges = mostEdges
	simulator, err := simulate.New(s.ctx, s.info, program, watchesOf(list), plan)
	if err != nil {
		return err
	}
	if simulator.NoStart() {
		return ErrNoStart
	}
	var examples retrace.Examples
	if simulator.StartFails() {
		s.leaveOpen(list, unrefuted)
		examples, err = simulator.StartExamples(s.retracer)
	} else {
		hit, totals, searchErr := simulator.Search(s.ctx)
		sampled.Runs = totals.Runs
		sampled.Steps = totals.Steps
		// Want of memory is a reason of its own, as is a stop before any run was tried.
		if stop, _ := StopOf(s.ctx, searchErr); hit != nil || stop != OutOfMemory && totals.Runs > 0 {
			s.leaveOpen(list, unrefuted)
		}
		if hit == nil {
			return searchErr
		}
		if hit.Watch != system.LimitReached {
			s.ledger.foundViolation(hit.Watch)
		}
		examples, err = simulator.Examples(s.retracer, hit)
	}
	if err != nil {
		return err
	}
	return s.record(list, examples, simulator.FewStarts())
}

func (s randomSearch) plan(options SimulateOptions) simulate.Plan {
	return simulate.Plan{
		Seed: options.Seed, Runs: options.Runs, Steps: options.Steps, Workers: s.options.Workers,
		Progress: func(totals simulate.Totals) {
			s.progress(Progress{Phase: "simulating", Runs: totals.Runs, Transitions: totals.Steps})
		},
	}
}

func (s randomSearch) leaveOpen(list []*property, reason string) {
	for _, p := range list {
		s.ledger.set(p.id, Result{Reason: reason})
	}
}

// record enters the examples, with runs as short as the limits allow.
func (s randomSearch) record(list []*property, examples retrace.Examples, fewStarts bool) error {
	search, watches := safetySearch(s), watchesOf(list)
	if fewStarts {
		shortest, err := shortener{search}.shorten(list, &exploration{Result: &explorer.Result{}, examples: examples})
		if err != nil {
			return err
		}
		examples = shortest.examples
	} else {
		// A search for shortest runs would not get past the start states.
		if err := shrink.All(s.ctx, s.retracer, watches, examples); err != nil {
			return err
		}
	}
	if err := search.recordExamples(watches, examples); err != nil {
		return err
	}
	s.ledger.stopAtHit()
	return nil
}
