package counterexamples

import (
	"context"
	"slices"

	"github.com/mc/mc/model"
)

// checkEpochs returns model.ErrEpochRange if undoing the shifts of a run would make
// an epoch wrap round. The run's Init must be known.
func (r Run) checkEpochs(ctx context.Context, narrator model.Narrator) error {
	shift := r.Shift(0)
	for _, step := range r.Steps {
		if shift == 0 && step.Shift == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if slices.ContainsFunc(step.Moves, func(move model.Move) bool { return moveWraps(move, shift) }) {
			return model.ErrEpochRange
		}
		var err error
		shift, err = model.AddEpochs(shift, step.Shift)
		if err != nil {
			return err
		}
		if step.Target != nil && stateWraps(narrator.Show(step.Target), shift) {
			return model.ErrEpochRange
		}
	}
	return nil
}

func stateWraps(state model.Snapshot, shift int64) bool {
	return slices.ContainsFunc(state.Variables, func(v model.Variable) bool { return wraps(v.Value, shift) }) ||
		mailWraps(state.Mail, shift)
}

// moveWraps leaves out what the move received, which the state before it had.
func moveWraps(move model.Move, shift int64) bool {
	return slices.ContainsFunc(move.Args, func(arg model.Binding) bool { return wraps(arg.Value, shift) }) ||
		slices.ContainsFunc(move.Choices, func(choice model.Choice) bool { return wraps(choice.Value, shift) }) ||
		mailWraps(move.Sent, shift)
}

func mailWraps(mail []model.Envelope, shift int64) bool {
	return slices.ContainsFunc(mail, func(e model.Envelope) bool { return wraps(e.Message, shift) })
}

func wraps(v model.Value, shift int64) bool {
	if v.Kind == model.Epoch {
		_, err := model.AddEpochs(v.Int, shift)
		return err != nil
	}
	return slices.ContainsFunc(v.Items, func(item model.Value) bool { return wraps(item, shift) })
}
