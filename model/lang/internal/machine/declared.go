package machine

import (
	"context"

	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/system"
)

func (s *specSystem) DeclaredStates(ctx context.Context) (system.System, *system.Space, error) {
	for sizes := s.layout.Sizes.Whole(); ; {
		whole, err := s.resized(ctx, sizes)
		if err != nil {
			return nil, nil, err
		}
		space, outgrown, err := inspect.DeclaredStates(whole.layout)
		if err != nil {
			return nil, nil, err
		}
		if space != nil {
			return whole, space, nil
		}
		sizes, _ = whole.layout.Sizes.Wider(outgrown, false)
	}
}
