package experiment

import (
	"context"

	"github.com/mc/mc/model/bfs"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/stabilize"
)

// Listed gives each of some configurations the same chance. There must be one.
type Listed struct{ States *bfs.Queue }

func (l Listed) draw(_ context.Context, r *runner) (Start, error) {
	return Start{State: l.States.States(r.random.IntN(l.States.Len()), 1)}, nil
}

// Corrupted stands in for the configurations of the fault corrupt, where those are too many to list. A random run
// leads from any configuration to a legitimate one. Then each budget is spent in full, on random processes.
func Corrupted(space *system.Space, legitimate system.AtomID, steps int) Starts {
	cost := &system.Cost{Aggregate: system.Max, Counter: system.Steps, From: system.NoAtom, Until: legitimate}
	return corrupted{space, &Experiment{Cost: cost, Steps: steps}}
}

type corrupted struct {
	space    *system.Space
	settling *Experiment
}

// settleTries is how many runs are taken to find one legitimate configuration.
const settleTries = 100

func (c corrupted) draw(ctx context.Context, r *runner) (Start, error) {
	settler := newRunner(r.info, r.program, r.worker, r.sampler)
	settler.source.Seed(r.source.Uint64(), r.source.Uint64())
	settler.experiment, settler.meter = c.settling, newMeter(r.info, c.settling.Cost)
	for range settleTries {
		start, _ := Configurations{c.space}.draw(ctx, settler)
		settler.meter.begin(nil)
		if err := settler.walk(ctx, start.State, nil); err != nil {
			return Start{}, err
		}
		// A run may leave more on the links than a configuration has.
		if settler.meter.run.Ending != Finished || !stabilize.Contains(c.space, start.State) {
			continue
		}
		for _, budget := range c.space.Corruptions {
			order := r.random.Perm(len(budget.Processes))
			for _, p := range order[:min(budget.Count, len(order))] {
				system.Randomize(start.State, budget.Processes[p], r.random)
			}
		}
		return start, nil
	}
	return Start{}, Unsampled("no legitimate configuration was found to corrupt")
}
