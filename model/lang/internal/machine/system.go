// Package machine presents a lowered spec as a model.System: it sizes the state,
// compiles a program for each view, and turns what that notes into labels and steps.
package machine

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/lower"
)

type system struct {
	checked *check.Checked
	layout  *lower.Layout
	info    *model.Info
	// telling is shared by the narrators, and released when the system is collected.
	telling func() (*program, error)
}

// New returns the system of a prepared instance, with a state that just holds
// what some runs of it need.
func New(ctx context.Context, checked *check.Checked, instance *lower.Instance) (model.System, error) {
	s, err := laidOut(checked, instance, nil)
	if err != nil {
		return nil, err
	}
	if s.layout.Fixed() {
		return s, nil
	}
	sizes, err := s.probe(ctx)
	if err != nil {
		return nil, err
	}
	return s.Resize(sizes)
}

func laidOut(checked *check.Checked, instance *lower.Instance, sizes []int) (*system, error) {
	layout, err := instance.Layout(sizes)
	if err != nil {
		return nil, err
	}
	s := &system{checked: checked, layout: layout, info: layout.Info()}
	s.telling = sync.OnceValues(func() (*program, error) {
		detail := lower.Detail{Loops: true, Moves: true, Mail: true, Picks: true, Story: true}
		for i, claim := range layout.Claims {
			if claim.Kind == model.Assertion || claim.Kind == model.StepInvariant {
				detail.Claims = append(detail.Claims, i)
			}
		}
		return s.compile(detail)
	})
	return s, nil
}

func (s *system) tellingProgram(context.Context) (*program, error) { return s.telling() }

func (s *system) Info() *model.Info { return s.info }

func (s *system) Resize(sizes []int) (model.System, error) {
	resized, err := laidOut(s.checked, s.layout.Instance, sizes)
	if err != nil {
		return nil, err
	}
	return resized, nil
}

func (s *system) Open(view model.View) (model.Program, error) {
	allowed := s.reductions(view)
	p, err := s.compile(lower.Detail{
		Claims: view.Claims, Loops: view.Loops || view.Labels, Order: allowed.Order,
		Moves: view.Labels, Mail: view.Labels && view.Mail, Picks: view.Labels && view.Picks,
	})
	if err != nil {
		return nil, err
	}
	if allowed.Symmetry {
		p.group = s.layout.Symmetry()
	}
	if !p.Reductions().Order {
		return p, nil
	}
	pays, err := p.tryOrder()
	if pays {
		return p, nil
	}
	if p.Close(); err != nil {
		return nil, err
	}
	view.Reduce.Order = false
	return s.Open(view)
}

// outgrown is model.Outgrown with the size at fault, for the probe.
type outgrown struct {
	*model.Outgrown
	size int
}

func (e outgrown) Unwrap() error { return e.Outgrown }

func (s *system) outgrown(size int) error {
	sizes, what := s.layout.Wider(size, false)
	return outgrown{&model.Outgrown{What: what, Wider: func() (model.System, error) { return s.Resize(sizes) }}, size}
}

func (s *system) Configurations(ctx context.Context) (*model.Space, error) {
	space, size, err := s.layout.Space()
	switch {
	case err != nil:
		return nil, err
	case space == nil:
		return nil, s.outgrown(size)
	}
	p, err := s.compileInTime(ctx, lower.Detail{Inputs: s.layout.FreeInputs(), Unbounded: true})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	w, err := p.worker()
	if err != nil {
		return nil, err
	}
	digits := make([]uint64, s.layout.Words)
	for _, digit := range space.Digits {
		for bit := digit.Offset; bit < digit.Offset+digit.Width; bit++ {
			digits[bit/64] |= 1 << (bit % 64)
		}
	}
	seen, failed := stateSet{}, false
	err = w.Start(ctx, func(b *model.Batch) bool {
		failed = slices.ContainsFunc(b.Failures, func(f model.Failure) bool { return f.Claim < 0 })
		for base := range slices.Chunk(b.Targets, len(digits)) {
			for i := range base {
				base[i] &^= digits[i]
			}
			if seen.add(base) {
				space.Bases = append(space.Bases, slices.Clone(base))
			}
		}
		return !failed
	})
	switch {
	case err != nil:
		return nil, err
	case failed:
		return nil, errors.New("the start fails with a run-time error, so the inputs are unknown; check the spec with --only unread to see it")
	case len(space.Bases) == 0:
		return nil, errors.New("the spec has no start state")
	}
	return space, nil
}

// A stateSet is for the few states that sizing and inputs need.
type stateSet map[string]struct{}

func (s stateSet) add(state model.State) (added bool) {
	key, _ := binary.Append(nil, binary.LittleEndian, state)
	before := len(s)
	s[string(key)] = struct{}{}
	return len(s) > before
}
