package counterexamples

import (
	"context"
	"slices"

	"github.com/mc/mc/model/system"
)

// checkEpochs returns system.ErrEpochRange if undoing the shifts of a run would make
// an epoch wrap round. The run's Init must be known.
func (r Run) checkEpochs(ctx context.Context, narrator system.Narrator) error {
	shift := r.Shift(0)
	for _, step := range r.Steps {
		if shift == 0 && step.Shift == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if slices.ContainsFunc(step.Moves, func(move system.Move) bool { return moveWraps(move, shift) }) {
			return system.ErrEpochRange
		}
		var err error
		shift, err = system.AddEpochs(shift, step.Shift)
		if err != nil {
			return err
		}
		if step.Target != nil && stateWraps(narrator.Show(step.Target), shift) {
			return system.ErrEpochRange
		}
	}
	return nil
}

func stateWraps(state system.Snapshot, shift int64) bool {
	return slices.ContainsFunc(state.Variables, func(v system.Variable) bool { return wraps(v.Value, shift) }) ||
		mailWraps(state.Mail, shift)
}

// moveWraps leaves out what the move received, which the state before it had.
func moveWraps(move system.Move, shift int64) bool {
	return slices.ContainsFunc(move.Args, func(arg system.Binding) bool { return wraps(arg.Value, shift) }) ||
		slices.ContainsFunc(move.Choices, func(choice system.Choice) bool { return wraps(choice.Value, shift) }) ||
		mailWraps(move.Sent, shift)
}

func mailWraps(mail []system.Envelope, shift int64) bool {
	return slices.ContainsFunc(mail, func(e system.Envelope) bool { return wraps(e.Message, shift) })
}

func wraps(v system.Value, shift int64) bool {
	if v.Kind == system.Epoch {
		_, err := system.AddEpochs(v.Int, shift)
		return err != nil
	}
	return slices.ContainsFunc(v.Items, func(item system.Value) bool { return wraps(item, shift) })
}
