package properties

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
	"github.com/mc/mc/properties/internal/fair"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/stabilize"
)

// A quotient ties a graph of representatives to the real system. Each representative keeps all of its edges, also
// several into one orbit, and so does the start. So every choice and every chance is as it is in a real state.
type quotient struct {
	*session
	graph     *explorer.Graph
	view      system.View // of the graph
	represent func(system.State) error
	// orbits, if set, has the targets of the start edges, in place of one edge for each real start.
	orbits *stabilize.Orbits
}

const (
	// mostListedBits limits the start states that are listed by orbit, so that the chance of one is far from 0.
	mostListedBits = 256
	// mostStartsTold is the most start states among which a trace looks for its own.
	mostStartsTold = 1 << 20
)

// startOrbits lists the orbits of the start states if those are all the configurations, so that a program which applies
// symmetry need not make each of them. Otherwise it returns nil.
func (s graphSearch) startOrbits(program system.Program, view system.View) (*stabilize.Orbits, error) {
	// A saved search must begin in the same way whatever memory it is resumed with.
	if !program.Reductions().Symmetry || s.options.Checkpoint != nil {
		return nil, nil
	}
	// The error says that the system has no configurations, or else the search will meet it too.
	space, _ := s.system.Configurations(system.WithMemory(s.ctx, min(s.options.Memory, fewBasesMemory)))
	if space == nil || !space.AllStart || space.Bases == nil || space.Size().BitLen() > mostListedBits {
		return nil, nil
	}
	symmetry, _, err := system.SymmetryOf(s.system, view.Properties)
	if symmetry == nil || !stabilize.IsSymmetric(space, symmetry) {
		return nil, err
	}
	orbits, err := stabilize.ListOrbits(s.ctx, space, symmetry, s.options.Memory/2, func(orbits, bytes int64) error {
		s.showListing(orbits, bytes)
		return nil
	})
	if memory.Shortage(err) != nil {
		return nil, nil // the graph stores a state in less
	}
	return orbits, err
}

// forStartsIn returns the session for a graph that begins in some orbits. If the start states are very
// many, its traces begin in a configuration, as those of a pass do.
func (s graphSearch) forStartsIn(orbits *stabilize.Orbits) *session {
	own, retracer := *s.session, *s.retracer
	retracer.Anywhere = orbits.Configurations().Cmp(big.NewInt(mostStartsTold)) > 0
	own.retracer = &retracer
	return &own
}

// quotientOf returns nil unless the program of a graph applies symmetry.
func (s graphSearch) quotientOf(
	g *explorer.Graph, program system.Program, view system.View, orbits *stabilize.Orbits,
) (*quotient, error) {
	if !program.Reductions().Symmetry {
		return nil, nil
	}
	worker, err := program.Worker()
	if err != nil {
		return nil, err
	}
	return &quotient{session: s.session, graph: g, view: view, represent: worker.Represent, orbits: orbits}, nil
}

// weighStarts adds to the input of a mean what it must know of the real start states.
func (q *quotient) weighStarts(input *cost.Input) error {
	if q.orbits != nil {
		input.StartChances = q.orbits.Shares()
		return nil
	}
	starts, err := q.realStarts()
	if err != nil {
		return err
	}
	defer starts.Close()
	input.RealStarts = starts.StartEdges
	return nil
}

// realStarts returns a graph with nothing but the real start states. Its start edges match those of the quotient.
func (q *quotient) realStarts() (*explorer.Graph, error) {
	view := q.view
	view.Reduce = system.Reductions{}
	program, err := q.system.Open(view)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	starts, err := fair.Build(q.ctx, q.info, onlyStarts{program, q.info}, q.resources(), q.graph.Budget().Used())
	if err == nil && len(starts.StartEdges) != len(q.graph.StartEdges) {
		starts.Close()
		return nil, retrace.Mismatch("symmetry has changed the number of starts")
	}
	return starts, err
}

// lift returns the first state of a real run that costs as much as one of the quotient, and changes that one into it.
func (q *quotient) lift(run *cost.Run) (system.State, error) {
	first, err := q.liftStart(run)
	if err != nil {
		return nil, err
	}
	loops := run.Ending == cost.FairLoop || run.Ending == cost.CostlyLoop
	stored := retrace.Path{First: q.graph.State(run.First), Edges: run.Edges, Loops: loops, Loop: run.Loop}
	lifted, _, err := q.retracer.Lift(stored, first, q.represent)
	run.Edges, run.Loop = lifted.Edges, lifted.Loop
	return first, err
}

// liftStart returns the real target of a run's start edge, and lets its Init count the edges into that.
func (q *quotient) liftStart(run *cost.Run) (system.State, error) {
	if q.orbits != nil {
		return q.graph.State(run.First), nil
	}
	starts, err := q.realStarts()
	if err != nil {
		return nil, err
	}
	defer starts.Close()
	own := slices.IndexFunc(q.graph.StartEdges, func(e explorer.StartEdge) bool {
		if e.Target == run.First {
			run.Init--
		}
		return run.Init < 0
	})
	first := starts.StartEdges[own].Target
	run.Init = 0
	for _, e := range starts.StartEdges[:own] {
		if e.Target == first {
			run.Init++
		}
	}
	return starts.State(first), nil
}

// needsRealStates returns why a decider failed on representatives, or nil if its error is another.
func needsRealStates(p *property, err error) *withoutSymmetry {
	switch {
	case errors.Is(err, fair.ErrRenamed):
		return fairnessNeedsNames(p)
	case errors.Is(err, cost.ErrLongRounds):
		return &withoutSymmetry{system.Asymmetry{At: p.At, Reason: p.Name + " counts rounds: " + err.Error()}}
	}
	return nil
}

// onlyStarts is a program whose states have no edges.
type onlyStarts struct {
	system.Program
	info *system.Info
}

func (p onlyStarts) Worker() (system.Worker, error) {
	worker, err := p.Program.Worker()
	return onlyStartsWorker{worker, p.info}, err
}

type onlyStartsWorker struct {
	system.Worker
	info *system.Info
}

func (w onlyStartsWorker) Expand(_ context.Context, states []uint64) (*system.Batch, error) {
	return withoutEdges(w.info, len(states)/w.info.Words()), nil
}
