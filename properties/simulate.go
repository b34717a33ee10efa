package properties

import (
	"context"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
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
	shared := Options{
		Only: options.Only, Workers: options.Workers, Memory: options.Memory,
		Abridge: options.Abridge, Progress: options.Progress,
	}
	work := func(s *session) error { return randomSearch{s}.check(options) }
	report, err := onProduct(ctx, inclusion.Product, sys, shared, work)
	if err != nil {
		return nil, err
	}
	limit := report.Result(LimitProperty)
	if limit != nil && report.Verdict != Violated && selectsInclusion(sys.Info(), options.Only) {
		// The limit may be the other system's. That ends no run of this one, so it must not end the simulation.
		report, err = onProduct(ctx, inclusion.Refuter, sys, shared, work)
		if err != nil {
			return nil, err
		}
		if report.Result(LimitProperty) == nil {
			report.Results = append(report.Results, *limit)
		}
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

// A randomSearch has a simulator look out for the watches of the selected properties,
// and turns what hits them into results.
type randomSearch struct{ *session }

func (s randomSearch) check(options SimulateOptions) error {
	sampled := &Simulation{Seed: options.Seed}
	s.ledger.report.Simulation = sampled
	list, others := partition(s.selected, func(p *property) bool { return p.hasWatch() && p.watch().Refutes() })
	s.leaveOpen(others, "simulation cannot judge this kind of property")
	program, err := s.system.Open(system.View{Properties: idsOf(list)})
	if err != nil {
		return err
	}
	defer program.Close()
	simulator, err := simulate.New(s.ctx, s.info, program, watchesOf(list), s.plan(options))
	if err != nil {
		return err
	}
	if simulator.NoStart() {
		return ErrNoStart
	}
	const unrefuted = "no run that was tried violates it"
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
