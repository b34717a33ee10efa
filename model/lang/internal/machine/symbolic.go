package machine

import (
	"cmp"
	"context"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic"
	"github.com/mc/mc/model/system"
)

// Encode is that of system.Encoder. Nothing is compiled to WebAssembly for it.
func (s *specSystem) Encode(ctx context.Context, view system.View, m *bdd.Manager) (*system.Symbolic, error) {
	for _, i := range view.Properties {
		if p := s.info.Properties[i]; p.Kind.IsInclusion() {
			return nil, &system.Unsupported{What: p.Kind.String() + " " + p.Name}
		}
	}
	p, spec, err := s.lowerForCircuits(ctx, view, false)
	if err != nil {
		return nil, err
	}
	encoded, err := symbolic.Encode(ctx, spec, m)
	if err != nil {
		return nil, err
	}
	encoded.LeftOut = p.LeftOut()
	return encoded, nil
}

// Prove is that of system.Prover.
func (s *specSystem) Prove(
	ctx context.Context, property int, space *system.Space, m *bdd.Manager,
) (system.Induction, error) {
	_, spec, err := s.lowerForCircuits(ctx, system.View{Properties: []int{property}, Loops: true}, true)
	if err != nil {
		// Unless a limit is to blame, the same spec may still be lowered with its loops.
		return system.Induction{}, cmp.Or(ctx.Err(), error(&system.Unsupported{What: "unrolling so many loops"}))
	}
	return symbolic.Prove(ctx, spec, s.info.Properties[property], space, m)
}

func (s *specSystem) lowerForCircuits(
	ctx context.Context, view system.View, unrollMasks bool,
) (*program, symbolic.Spec, error) {
	if s.layout.LockStep() {
		return nil, symbolic.Spec{}, &system.Unsupported{What: "a synchronous network"}
	}
	s, err := s.tailoredTo(view.Completed())
	if err != nil {
		return nil, symbolic.Spec{}, err
	}
	y := s.layout.Within(ctx)
	p := &program{specSystem: s, detail: lower.Detail{Properties: view.Properties, Loops: true, Moves: true}}
	p.detail.ByMember, p.detail.UnrollMasks = true, unrollMasks
	code, events, err := lower.Program(y, p.detail)
	if err != nil {
		return nil, symbolic.Spec{}, err
	}
	p.events = events
	p.labeller = p.newLabeller()
	return p, symbolic.Spec{
		Layout: y, Program: code, Events: events, Sampled: view.Sampled, Outgrown: s.outgrown,
		Label: func(notes []uint64) system.Label { return p.labelOf(p.decode(notes)) },
	}, nil
}
