package counterexamples

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// stepsAmong returns the steps after a match. For a sampled run, it may leave out those that are not selected.
func (r *replayer) stepsAmong(at *match, selected system.Selection) ([]system.Step, system.Status, error) {
	if r.trace.Sampled {
		return system.SelectedSteps(r.ctx, r.narrator, at.step.Target, selected)
	}
	return r.narrator.Steps(r.ctx, at.step.Target)
}

// closestOptions selects, for each process of a recorded step, the options that agree best with what it did.
func (r *replayer) closestOptions(recorded []system.Move, shift int64) system.Selection {
	moves := map[int][]system.Move{} // by the system's number for their process
	for _, m := range recorded {
		if now, known := r.processes[m.Process]; known {
			moves[now] = append(moves[now], m)
		}
	}
	return func(offer *system.Offer) (selected []int) {
		fits, best := map[int]agreement{}, map[int]agreement{}
		for i, option := range offer.Options {
			if old := moves[option.Process]; old != nil {
				fits[i] = r.compare(old, shiftedMoves(offer.Moves(i), shift))
				best[option.Process] = max(best[option.Process], fits[i])
				selected = append(selected, i)
			}
		}
		return slices.DeleteFunc(selected, func(i int) bool {
			return fits[i] == differs || fits[i] < best[offer.Options[i].Process]
		})
	}
}

// aloneOptions selects the moves that are steps of their own, as faults are.
func aloneOptions(offer *system.Offer) (selected []int) {
	for i, option := range offer.Options {
		if option.Alone {
			selected = append(selected, i)
		}
	}
	return selected
}
