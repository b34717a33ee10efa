package properties

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/explorer/symbolic"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/alternate"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/stabilize"
	"github.com/mc/mc/properties/internal/stabilize/fixpoint"
	"github.com/mc/mc/properties/internal/vacuity"
)

// A configurationPass is what a pass over all configurations found, with either engine.
type configurationPass struct {
	stabilize.Findings
	stabilize.Runs
	engine Engine
	// figures has only the counts and the inputs.
	figures Stabilization
	counts  Counts
}

// worstCase is the most steps from a configuration to the goal.
func (s *Stabilization) worstCase() float64 {
	if s.Unbounded > 0 {
		return math.Inf(1)
	}
	return float64(len(s.Histogram) - 1)
}

// space returns the configurations. Diagrams do not need the bases, so where they may be used,
// those are listed only if they are few.
func (s passSearch) space() (*system.Space, error) {
	if s.options.Engine == Explicit {
		return s.system.Configurations(s.ctx)
	}
	space, err := s.system.Configurations(system.WithMemory(s.ctx, min(s.options.Memory, fewBasesMemory)))
	if _, short := errors.AsType[*system.MemoryError](err); !short {
		return space, err
	}
	if space == nil {
		return s.system.Configurations(s.ctx)
	}
	return space, nil
}

const fewBasesMemory = 64 << 20

// makePass makes a pass toward the goal of a property, and calls use with it.
func (s passSearch) makePass(
	space *system.Space, view system.View, p *property, use func(*configurationPass) error,
) error {
	symmetry, why, err := s.symmetryFor(space, view, p)
	if err != nil {
		return err
	}
	if symmetry != nil {
		err = s.makePassUnder(symmetry, space, view, p, use)
		why = asymmetryIn(err)
		if why == nil {
			return err
		}
	}
	return s.makePassUnder(nil, space, view, p, func(pass *configurationPass) error {
		if pass.engine == Explicit {
			s.ledger.report.SymmetryOff = cmp.Or(s.ledger.report.SymmetryOff, why)
		}
		return use(pass)
	})
}

// makePassUnder is makePass, in which the explicit engine applies a symmetry unless that is nil.
func (s passSearch) makePassUnder(
	symmetry *system.Symmetry, space *system.Space, view system.View, p *property, use func(*configurationPass) error,
) error {
	var explicit *explicitRuns
	defer func() { explicit.close() }()
	var onDiagrams *fixpoint.Pass
	task := &spaceTask{session: s.session, phase: "checking " + p.Name, bytes: 1}
	if size := space.Size(); space.Bases != nil && size.Cmp(big.NewInt(s.options.Memory)) <= 0 {
		task.states = size
	}
	task.explicit = func() (err error) {
		explicit, err = s.explicitPass(space, nil, view, p)
		return err
	}
	if symmetry != nil {
		task.paced = func(pace alternate.ExplicitPace) (err error) {
			explicit, err = s.orbitPass(space, symmetry, view, p, pace)
			return err
		}
		task.explicit = func() error { return task.paced(nil) }
	}
	task.symbolic = func(w *symbolic.Workspace) error {
		encoded, err := system.Encode(s.ctx, s.system, view, w.Manager)
		if err != nil {
			return err
		}
		onDiagrams, err = fixpoint.Search(encoded, p.needs.goal, fixpoint.Helpers{
			Steps: s.retracer.AllSteps, Try: w.Try, Progress: w.Found,
		})
		return err
	}
	err := task.run(func(engine Engine) error {
		pass := &configurationPass{engine: engine, figures: Stabilization{Inputs: space.Inputs}}
		if engine == Symbolic {
			pass.takeSymbolic(onDiagrams)
		} else {
			pass.takeExplicit(explicit, space)
			s.ledger.addReductions(explicit.program.Reductions())
		}
		return use(pass)
	})
	if shortage, short := errors.AsType[*memory.Error](err); short && shortage.Work == "" && space.Bases != nil {
		shortage.Work = "judging " + humanize.BigComma(space.Size()) + " configurations"
	}
	return err
}

func (p *configurationPass) takeSymbolic(found *fixpoint.Pass) {
	p.Findings, p.Runs = found.Findings, found
	p.counts = Counts{found.Configurations, found.Transitions}
	if found.FailsIn == nil {
		p.figures.setCounts(found.Configurations, found.Unbounded, found.Histogram)
	}
}

func (p *configurationPass) takeExplicit(found *explicitRuns, space *system.Space) {
	p.Findings, p.Runs = found.Findings, found
	p.counts = Counts{big.NewInt(found.Configurations), big.NewInt(found.Transitions)}
	if found.chooser != nil && found.FailsIn == nil {
		histogram, unbounded := found.WholeCounts()
		p.figures.setCounts(space.Size(), unbounded, histogram)
		return
	}
	p.figures.setSmallCounts(found.Configurations, found.Unbounded, found.Histogram)
}

// explicitRuns is an explicit pass with what it needs to find runs.
type explicitRuns struct {
	*stabilize.Result
	system   system.System
	program  system.Program
	property int
	retracer *retrace.Retracer
	chooser  system.Chooser // of a pass over orbits
}

// explicitPass goes through the orbits or, if those are nil, through all configurations.
func (s passSearch) explicitPass(
	space *system.Space, orbits *stabilize.Orbits, view system.View, p *property,
) (_ *explicitRuns, err error) {
	if space.Bases == nil {
		space, err = s.system.Configurations(s.ctx)
		if err != nil {
			return nil, err
		}
	}
	program, err := s.system.Open(view)
	if err != nil {
		return nil, err
	}
	info, watching := vacuity.WatchPremises(s.info, program)
	options := s.searchOptions("checking " + p.Name)
	var result *stabilize.Result
	if orbits != nil {
		result, err = orbits.Search(s.ctx, info, watching, p.needs.goal, options)
	} else {
		result, err = stabilize.Search(s.ctx, info, space, watching, p.needs.goal, options)
	}
	if err != nil {
		program.Close()
		return nil, err
	}
	return &explicitRuns{Result: result, system: s.system, program: program, property: p.id, retracer: s.retracer}, nil
}

// FairCycle compiles a program with labels, which most passes never need.
func (e *explicitRuns) FairCycle(ctx context.Context) (*stabilize.Run, error) {
	program, err := e.system.Open(system.View{Properties: []int{e.property}, Labels: true})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	return e.Result.FairCycle(ctx, program)
}

// close may be called on nil.
func (e *explicitRuns) close() {
	if e != nil {
		e.Close()
		e.program.Close()
	}
}
