// Package machine presents a lowered spec as a system.System: it sizes the state,
// compiles a program for each view, and turns the notes of its edges into labels and steps.
package machine

import (
	"cmp"
	"context"
	"sync"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/system"
)

// A specSystem is an instance of a spec with one layout.
type specSystem struct {
	// ctx bounds the methods that are given no context. See system.Within.
	ctx     context.Context
	checked *check.Checked
	layout  *layout.Layout
	info    *system.Info
	shared  *sharedProgram
	member  *member // nil unless it runs the code of its family
}

// A sharedProgram serves all narrators of a layout, and is released when it is collected.
type sharedProgram struct {
	mutex   sync.Mutex
	program *program
}

// New returns the system of a prepared instance, with a state that just holds
// what some runs of it need. The context bounds only this call.
func New(ctx context.Context, checked *check.Checked, in *instance.Instance) (system.System, error) {
	s, err := fitted(ctx, checked, in, sizing.WherePays)
	if err != nil {
		return nil, err
	}
	return s.Within(context.Background()), nil
}

// Refitted returns a system that New has made, laid out afresh under another policy.
func Refitted(sys system.System, policy sizing.Policy) (system.System, error) {
	s := sys.(*specSystem)
	refitted, err := fitted(s.ctx, s.checked, s.layout.Instance, policy)
	if err != nil {
		return nil, err
	}
	return refitted, nil
}

func fitted(
	ctx context.Context, checked *check.Checked, in *instance.Instance, policy sizing.Policy,
) (*specSystem, error) {
	s, err := laidOut(ctx, checked, in, nil)
	if err != nil || s.layout.Sizes.Fixed() {
		return s, err
	}
	sizes, err := s.probe(ctx, policy)
	if err != nil {
		return nil, err
	}
	return laidOut(ctx, checked, in, sizes)
}

func laidOut(ctx context.Context, checked *check.Checked, in *instance.Instance, sizes []int) (*specSystem, error) {
	y, err := layout.New(in.Within(ctx), sizes)
	if err != nil {
		return nil, err
	}
	return &specSystem{ctx: ctx, checked: checked, layout: y, info: inspect.Info(y), shared: &sharedProgram{}}, nil
}

// resized returns the same system in a layout with other sizes.
func (s *specSystem) resized(ctx context.Context, sizes []int) (*specSystem, error) {
	resized, err := laidOut(ctx, s.checked, s.layout.Instance, sizes)
	if err == nil {
		resized.member = s.member
	}
	return resized, err
}

// Within is what system.Within calls.
func (s *specSystem) Within(ctx context.Context) system.System { return s.within(ctx) }

func (s *specSystem) within(ctx context.Context) *specSystem {
	bound := *s
	bound.ctx = ctx
	bound.layout = s.layout.Within(ctx)
	return &bound
}

// narrationProgram returns the narrators' program, which it compiles on first use.
func (s *specSystem) narrationProgram(ctx context.Context) (*program, error) {
	s.shared.mutex.Lock()
	defer s.shared.mutex.Unlock()
	if s.shared.program != nil {
		return s.shared.program, nil
	}
	detail := lower.Detail{Loops: true, Moves: true, Messages: true, Picks: true, Narration: true}
	detail.Properties = s.info.StepChecks()
	// The program outlives this narrator, so it must not keep the narrator's context.
	var err error
	s.shared.program, err = s.within(context.Background()).compile(ctx, detail)
	return s.shared.program, err
}

func (s *specSystem) Info() *system.Info { return s.info }

func (s *specSystem) Resize(sizes []int) (system.System, error) {
	resized, err := s.resized(s.ctx, sizes)
	if err != nil {
		return nil, err
	}
	return resized, nil
}

func (s *specSystem) Open(view system.View) (system.Program, error) {
	view = view.Completed()
	s, err := s.tailoredTo(view)
	if err != nil {
		return nil, err
	}
	allowed := s.reductions(view)
	var plan symmetryPlan
	if allowed.Symmetry {
		plan, err = s.planSymmetry(view.Properties)
		if err != nil {
			return nil, err
		}
	}
	p, err := s.compile(s.ctx, lower.Detail{
		Properties: view.Properties, Loops: view.Loops, Order: allowed.Order && !plan.late,
		Moves: view.Labels, Messages: view.Messages, Picks: view.Picks,
		// The notes of a round are rearranged in lock step.
		Changes: view.Sample && !s.layout.LockStep(),
		// A representative has other moves than the target that it stands for.
		Sleep: view.Sleep && !plan.applies(), MarkAsleep: view.MarkAsleep,
	})
	if err != nil {
		return nil, err
	}
	p.view, p.symmetry = view, plan
	if !p.Reductions().Order {
		return p, nil
	}
	pays, err := p.tryOrder()
	if pays {
		return p, nil
	}
	p.Close()
	if err != nil {
		// The trial is cancelled when s.ctx ends, but only s.ctx says why.
		return nil, cmp.Or(s.ctx.Err(), err)
	}
	view.Reduce.Order = false
	return s.Open(view)
}

// outgrown is system.Outgrown with the size at fault, for the probe.
type outgrown struct {
	*system.Outgrown
	size int
}

func (e outgrown) Unwrap() error { return e.Outgrown }

func (s *specSystem) outgrown(size int) error {
	sizes, what := s.layout.Sizes.Wider(size, false)
	wider := func() (system.System, error) { return s.Resize(sizes) }
	return outgrown{&system.Outgrown{What: what, Wider: wider}, size}
}
