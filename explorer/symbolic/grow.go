package symbolic

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

// growthWork stands for compiling and probing a wider layout, which no manager counts.
const growthWork = 1 << 20

// gapIn returns the error of a gap that has some of the states, and notes a culprit for each size that they outgrow.
func (s *search) gapIn(states bdd.Node) error {
	var outgrown, other error
	for _, gap := range s.model.Gaps {
		culprit := s.model.Least(gap.Sources.Among(states))
		switch {
		case culprit == nil:
		case errors.As(gap.Err, new(*system.Outgrown)):
			outgrown = cmp.Or(outgrown, gap.Err)
			s.culprits = append(s.culprits, culprit)
		default:
			other = cmp.Or(other, gap.Err)
		}
	}
	return cmp.Or(s.m.Err(), other, outgrown)
}

// wider returns the system in which to search again. Runs from the culprits show how much room it needs.
func (s *search) wider(ctx context.Context, outgrown *system.Outgrown) (system.System, error) {
	s.meter.earlier += growthWork
	if err := s.meter.report(); err != nil {
		return nil, err
	}
	if len(s.culprits) == 0 {
		return outgrown.Wider()
	}
	program, err := s.result.System.Open(s.view())
	if err != nil {
		return nil, err
	}
	defer program.Close()
	widener, can := program.(system.Widener)
	if !can {
		return outgrown.Wider()
	}
	sizes, err := widener.SizesFor(ctx, slices.Concat(s.culprits...))
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		// A culprit may have too many steps for a run to be taken from it.
		return outgrown.Wider()
	}
	return s.result.System.Resize(sizes)
}
