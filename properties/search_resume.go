package properties

import (
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// openToResume returns the program for a search, and why it lacks symmetry reduction, if that needs saying.
// In a checkpoint of the first release, it does without what would keep a saved search from going on.
func (s safetySearch) openToResume(
	matches []explorer.Watch, options explorer.Options,
) (system.Program, *system.Asymmetry, error) {
	if options.Checkpoint.FromFirstRelease() {
		options.View.Reduce.Slicing = false
		options.View.Unrolled = options.View.Reduce.Order
	}
	program, err := s.system.Open(options.View)
	if err != nil {
		return nil, nil, err
	}
	if !program.Reductions().Symmetry || !options.Checkpoint.BegunWithoutSymmetry(s.info, matches, options) {
		return program, system.AsymmetryOf(program), nil
	}
	program.Close()
	options.View.Reduce.Symmetry = false
	program, err = s.system.Open(options.View)
	const reason = "an earlier release began the saved search without it; a new checkpoint would use it"
	return program, &system.Asymmetry{Reason: reason}, err
}

// openToResume is that of safetySearch, for a graph. It takes symmetry out of the options' view if it does without.
func (s graphSearch) openToResume(
	matches []explorer.Watch, options *explorer.Options,
) (system.Program, *system.Asymmetry, error) {
	program, err := s.system.Open(options.View)
	if err != nil {
		return nil, nil, err
	}
	reason := "the saved search was begun without it; a new checkpoint would use it"
	switch {
	case !program.Reductions().Symmetry:
		return program, system.AsymmetryOf(program), nil
	case s.from != nil:
		reason = "the configurations of the faults corrupt and garbage are counted one by one"
	case !options.Checkpoint.GraphBegunWithoutSymmetry(s.info, matches, *options):
		return program, nil, nil
	}
	program.Close()
	options.View.Reduce.Symmetry = false
	program, err = s.system.Open(options.View)
	return program, &system.Asymmetry{Reason: reason}, err
}
