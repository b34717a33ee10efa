package machine

import (
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/lang/internal/symmetry"
	"github.com/mc/mc/model/system"
)

// planForFigures is planSymmetry for properties of which some have figures.
func (s *specSystem) planForFigures(properties []int) (symmetryPlan, error) {
	all, err := reduce.Symmetry(s.layout, reduce.EveryFamily)
	if err != nil || all.Group == nil {
		return symmetryPlan{Asymmetry: all.Asymmetry}, err
	}
	if why := reduce.FiguresAsymmetry(s.layout.Instance, properties); why != nil {
		return symmetryPlan{Asymmetry: why}, nil
	}
	return symmetryPlan{Group: all.Group}, nil
}

// Symmetry is what system.SymmetryOf calls.
func (s *specSystem) Symmetry(properties []int) (*system.Symmetry, *system.Asymmetry, error) {
	if !reduce.HasFigures(s.layout.Instance, properties) {
		return nil, nil, nil
	}
	plan, err := s.planForFigures(properties)
	group := plan.Group
	if group == nil {
		return nil, plan.Asymmetry, err
	}
	generators := symmetry.Generators(group.Domains)
	images := func(state system.State) (images []system.State) {
		for _, to := range generators {
			images = append(images, group.Rename(state, to))
		}
		return images
	}
	chooser := func() system.Chooser { return group.Chooser() }
	return &system.Symmetry{Renamings: plan.count(), Images: images, Chooser: chooser}, nil, nil
}
