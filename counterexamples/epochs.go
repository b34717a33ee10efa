package counterexamples

import (
	"context"
	"slices"

	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/model/system"
)

// A system shifts its epochs down after each step, so that its states are finite. A trace
// undoes those shifts.

func shifting(by int64) values.Change {
	return func(v system.Value) system.Value { return v.Shifted(by) }
}

func shiftedSnapshot(s system.Snapshot, by int64) system.Snapshot {
	if by == 0 {
		return s
	}
	s.Variables, s.Messages = shifting(by).Variables(s.Variables), shifting(by).Messages(s.Messages)
	return s
}

func shiftedMoves(moves []system.Move, by int64) []system.Move {
	if by == 0 {
		return moves
	}
	return shifting(by).Moves(moves)
}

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
		messagesWrap(state.Messages, shift)
}

// moveWraps leaves out what the move received, which the state before it had.
func moveWraps(move system.Move, shift int64) bool {
	return slices.ContainsFunc(move.Args, func(arg system.Binding) bool { return wraps(arg.Value, shift) }) ||
		slices.ContainsFunc(move.Choices, func(choice system.Choice) bool { return wraps(choice.Value, shift) }) ||
		messagesWrap(move.Sent, shift)
}

func messagesWrap(messages []system.Envelope, shift int64) bool {
	return slices.ContainsFunc(messages, func(e system.Envelope) bool { return wraps(e.Message, shift) })
}

func wraps(v system.Value, shift int64) bool {
	if v.Kind == system.Epoch {
		_, err := system.AddEpochs(v.Int, shift)
		return err != nil
	}
	return slices.ContainsFunc(values.Parts(v), func(part system.Value) bool { return wraps(part, shift) })
}
