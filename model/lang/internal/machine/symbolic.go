package machine

import (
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
	if s.layout.LockStep() {
		return nil, &system.Unsupported{What: "a synchronous network"}
	}
	s, err := s.tailoredTo(view.Completed())
	if err != nil {
		return nil, err
	}
	y := s.layout.Within(ctx)
	p := &program{specSystem: s, detail: lower.Detail{Properties: view.Properties, Loops: true, Moves: true}}
	p.detail.ByMember = true
	code, events, err := lower.Program(y, p.detail)
	if err != nil {
		return nil, err
	}
	p.events = events
	p.labeller = p.newLabeller()
	encoded, err := symbolic.Encode(ctx, symbolic.Spec{
		Layout: y, Program: code, Events: events, Outgrown: s.outgrown,
		Label: func(notes []uint64) system.Label { return p.labelOf(p.decode(notes)) },
	}, m)
	if err != nil {
		return nil, err
	}
	encoded.LeftOut = p.LeftOut()
	return encoded, nil
}
