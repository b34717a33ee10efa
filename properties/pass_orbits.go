package properties

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/alternate"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/stabilize"
)

const (
	// An orbit takes as long as up to orbitSlowdown configurations that are numbered by their digits. So a pass
	// goes through orbits only if there are more renamings than that, or if the space is so small that either is quick.
	orbitSlowdown = 100
	smallSpace    = 1 << 14
	// mostUnfolded is the most unbounded configurations whose loops are searched one by one, if diagrams could be used.
	mostUnfolded = 1 << 20
)

// A withoutSymmetry is the error of work on representatives that has to be done again on all states.
type withoutSymmetry struct{ system.Asymmetry }

func (e *withoutSymmetry) Error() string {
	return "internal error: symmetry cannot be used: " + e.Reason
}

func fairnessNeedsNames(p *property) *withoutSymmetry {
	reason := p.Name + " depends on whether a loop is fair, and fairness tells processes, arguments and messages apart"
	return &withoutSymmetry{system.Asymmetry{At: p.At, Reason: reason}}
}

// passAsymmetry gives a reason that applies only to the pass for a property. It names that property,
// since another search in the same report may use symmetry.
func passAsymmetry(p *property, reason string) *system.Asymmetry {
	return &system.Asymmetry{At: p.At, Reason: "for " + p.Name + ", " + reason}
}

// symmetryFor returns the symmetry for a pass, or else perhaps why it has none.
func (s passSearch) symmetryFor(
	space *system.Space, view system.View, p *property,
) (*system.Symmetry, *system.Asymmetry, error) {
	if s.options.NoSymmetry || s.options.Engine == Symbolic || space.Bases == nil {
		return nil, nil, nil
	}
	symmetry, why, err := system.SymmetryOf(s.system, view.Properties)
	switch {
	case symmetry == nil:
		return nil, why, err
	case symmetry.Renamings < orbitSlowdown && space.Size().Cmp(big.NewInt(smallSpace)) > 0:
		return nil, passAsymmetry(p, "there are so few renamings that it is faster to judge every configuration"), nil
	case !stabilize.IsSymmetric(space, symmetry):
		return nil, passAsymmetry(p, "the start values of the inputs tell symmetric values apart"), nil
	}
	return symmetry, nil, nil
}

// orbitPass is explicitPass on one configuration of each orbit. Pace is nil unless diagrams take turns with it.
func (s passSearch) orbitPass(
	space *system.Space, symmetry *system.Symmetry, view system.View, p *property, pace alternate.ExplicitPace,
) (*explicitRuns, error) {
	orbits, err := stabilize.ListOrbits(s.ctx, space, symmetry, s.options.Memory, func(orbits, bytes int64) error {
		s.showListing(orbits, bytes)
		if pace == nil {
			return nil
		}
		return pace(float64(orbits)*orbitWork(s.info), bytes)
	})
	if memory.Shortage(err) != nil && space.Size().Cmp(big.NewInt(s.options.Memory)) <= 0 {
		return nil, &withoutSymmetry{*passAsymmetry(p, "the orbits take more memory than all configurations")}
	}
	if err != nil {
		return nil, err
	}
	view.Reduce.Symmetry = true
	found, err := s.explicitPass(space, orbits, view, p)
	if err != nil {
		return nil, err
	}
	found.chooser = symmetry.Chooser()
	if pace == nil || found.FailsIn != nil || found.Stuck != nil {
		return found, nil
	}
	i := slices.IndexFunc(view.Properties, func(id int) bool { return s.properties[id].Kind == system.Stabilizes })
	if _, unbounded := found.WholeCounts(); i >= 0 && unbounded.Cmp(big.NewInt(mostUnfolded)) > 0 {
		found.close()
		return nil, fairnessNeedsNames(s.properties[view.Properties[i]])
	}
	return found, nil
}

// showListing reports, now and then, how far a listing of orbits has come.
func (s *session) showListing(orbits, bytes int64) {
	if orbits%(1<<12) == 0 {
		s.progress(Progress{Phase: "listing orbits", States: orbits, Memory: bytes})
	}
}

// orbitWork estimates what it takes to list an orbit and to judge it.
func orbitWork(info *system.Info) alternate.Work { return orbitSlowdown * expansionWork(info) }

// Worst is that of stabilize.Runs. Among representatives it is the only run with more than one step.
func (e *explicitRuns) Worst(ctx context.Context) (*stabilize.Run, error) {
	run, err := e.Result.Worst(ctx)
	if err != nil || e.chooser == nil {
		return run, err
	}
	stored := retrace.Path{First: run.First, Edges: run.Edges, Loops: run.Loops}
	lifted, entry, err := e.retracer.Lift(stored, run.First, func(state system.State) error {
		e.chooser.Represent(state)
		return nil
	})
	if run.Loops {
		run.First = entry
	}
	run.Edges = lifted.Edges[lifted.Loop:]
	return run, err
}

// asymmetryIn returns the reason that an error gives for doing without symmetry, or nil if it is another error.
func asymmetryIn(err error) *system.Asymmetry {
	if without, is := errors.AsType[*withoutSymmetry](err); is {
		return &without.Asymmetry
	}
	return nil
}
