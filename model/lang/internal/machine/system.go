// Package machine presents a lowered spec as a system.System: it sizes the state,
// compiles a program for each view, and turns what that notes into labels and steps.
package machine

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/system"
)

type specSystem struct {
	// ctx bounds the methods that are given no context. See system.Within.
	ctx     context.Context
	checked *check.Checked
	layout  *lower.Layout
	info    *system.Info
	shared  *sharedProgram
}

// A sharedProgram serves all narrators of a layout, and is released when it is collected.
type sharedProgram struct {
	mutex   sync.Mutex
	program *program
}

// New returns the system of a prepared instance, with a state that just holds
// what some runs of it need. The context bounds only this call.
func New(ctx context.Context, checked *check.Checked, instance *lower.Instance) (system.System, error) {
	s, err := laidOut(ctx, checked, instance, nil)
	if err != nil {
		return nil, err
	}
	if !s.layout.Fixed() {
		sizes, err := s.probe(ctx)
		if err != nil {
			return nil, err
		}
		if s, err = laidOut(ctx, checked, instance, sizes); err != nil {
			return nil, err
		}
	}
	return s.Within(context.Background()), nil
}

func laidOut(ctx context.Context, checked *check.Checked, instance *lower.Instance, sizes []int) (*specSystem, error) {
	layout, err := instance.Within(ctx).Layout(sizes)
	if err != nil {
		return nil, err
	}
	return &specSystem{ctx: ctx, checked: checked, layout: layout, info: layout.Info(), shared: &sharedProgram{}}, nil
}

// Within is what system.Within calls.
func (s *specSystem) Within(ctx context.Context) system.System { return s.within(ctx) }

func (s *specSystem) within(ctx context.Context) *specSystem {
	bound := *s
	bound.ctx, bound.layout = ctx, s.layout.Within(ctx)
	return &bound
}

// tellingProgram returns the narrators' program, which it compiles on first use.
func (s *specSystem) tellingProgram(ctx context.Context) (*program, error) {
	s.shared.mutex.Lock()
	defer s.shared.mutex.Unlock()
	if s.shared.program != nil {
		return s.shared.program, nil
	}
	detail := lower.Detail{Loops: true, Moves: true, Mail: true, Picks: true, Story: true}
	for i, claim := range s.layout.Properties {
		if claim.Kind == system.Assertion || claim.Kind == system.StepInvariant {
			detail.Properties = append(detail.Properties, i)
		}
	}
	// The program outlives this narrator, so it must not keep the narrator's context.
	var err error
	s.shared.program, err = s.within(context.Background()).compile(ctx, detail)
	return s.shared.program, err
}

func (s *specSystem) Info() *system.Info { return s.info }

func (s *specSystem) Resize(sizes []int) (system.System, error) {
	resized, err := laidOut(s.ctx, s.checked, s.layout.Instance, sizes)
	if err != nil {
		return nil, err
	}
	return resized, nil
}

func (s *specSystem) Open(view system.View) (system.Program, error) {
	view = view.Completed()
	allowed := s.reductions(view)
	p, err := s.compile(s.ctx, lower.Detail{
		Properties: view.Properties, Loops: view.Loops, Order: allowed.Order,
		Moves: view.Labels, Mail: view.Mail, Picks: view.Picks,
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
	sizes, what := s.layout.Wider(size, false)
	return outgrown{&system.Outgrown{What: what, Wider: func() (system.System, error) { return s.Resize(sizes) }}, size}
}

// leastMemory is what inputs, or labels, may take however low the limit is, in bytes.
const leastMemory = 64 << 20

func (s *specSystem) Configurations(ctx context.Context) (*system.Space, error) {
	space, size, err := s.layout.Within(ctx).Space()
	switch {
	case err != nil:
		return nil, err
	case space == nil:
		return nil, s.outgrown(size)
	}
	p, err := s.compile(ctx, lower.Detail{Inputs: s.layout.FreeInputs(), Unbounded: true})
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
	// A base is kept in the space and in the set, and as much again is garbage.
	mostBases := max(system.Memory(ctx), leastMemory) / int64(4*(8*len(digits)+48))
	seen, failed := stateSet{}, false
	err = w.Start(ctx, func(b *system.Batch) bool {
		failed = slices.ContainsFunc(b.Failures, func(f system.Failure) bool { return f.Property < 0 })
		for base := range slices.Chunk(b.Targets, len(digits)) {
			for i := range base {
				base[i] &^= digits[i]
			}
			if seen.add(base) {
				space.Bases = append(space.Bases, slices.Clone(base))
			}
		}
		return !failed && int64(len(seen)) <= mostBases
	})
	switch {
	case err != nil:
		return nil, err
	case failed:
		return nil, errors.New("the start fails with a run-time error, so the inputs are unknown; check the spec with --only unread to see it")
	case int64(len(seen)) > mostBases:
		return nil, &system.MemoryError{What: "listing the start values of the inputs"}
	case len(space.Bases) == 0:
		return nil, errors.New("the spec has no start state")
	}
	return space, nil
}

// A stateSet is for the few states that sizing and inputs need.
type stateSet map[string]struct{}

func (s stateSet) add(state system.State) (added bool) {
	key, _ := binary.Append(nil, binary.LittleEndian, state)
	before := len(s)
	s[string(key)] = struct{}{}
	return len(s) > before
}
