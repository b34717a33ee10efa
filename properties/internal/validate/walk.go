package validate

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/system"
)

// mostStarts is how many start states a random run picks from.
const mostStarts = 1 << 16

// A walk is a random run that keeps to the invariants and the bounds.
type walk struct {
	*machine
	random *rand.Rand
	schema *system.Schema
	state  system.State
	shift  int64
}

// WriteRandom writes the log of a random run, which takes some number of steps unless it cannot go on.
// Properties has the indices of the invariants and assertions that it keeps to. It returns the steps taken.
func WriteRandom(
	ctx context.Context, sys system.Loggable, properties []int, seed uint64, steps int, out io.Writer,
) (taken int, err error) {
	m, err := newMachine(sys, properties)
	if err != nil {
		return 0, err
	}
	defer m.close()
	schema := sys.Schema()
	w := &walk{machine: m, random: rand.New(rand.NewPCG(seed, 0)), schema: schema}
	log := eventlog.NewVocabulary(sys.Info(), schema).NewWriter(out)
	err = m.fit(ctx, func() error { return w.start(ctx) }, w.rewrite)
	for ; err == nil && taken < steps; taken++ {
		var moves []eventlog.Move
		err = m.fit(ctx, func() (err error) {
			moves, err = w.step(ctx)
			return err
		}, w.rewrite)
		if moves == nil || err != nil {
			break
		}
		err = errors.Join(log.Step(moves, w.values()), ctx.Err())
	}
	if _, full := errors.AsType[*tooLarge](err); full && w.state != nil {
		return taken, ctx.Err()
	}
	return taken, err
}

func (w *walk) rewrite(translate translation) (err error) {
	if w.state != nil {
		w.state, _, err = translate(w.state)
	}
	return err
}

// ErrNoSafeStart says that there is no run to log.
var ErrNoSafeStart = errors.New("no start state is within the invariants")

func (w *walk) start(ctx context.Context) error {
	var starts []system.Transition
	err := w.starter.Starts(ctx, func(t *system.Transition) bool {
		starts = append(starts, *t)
		starts[len(starts)-1].Target = slices.Clone(t.Target)
		return len(starts) < mostStarts
	})
	if err != nil {
		return err
	}
	taken, err := w.take(ctx, starts)
	if err == nil && taken < 0 {
		return ErrNoSafeStart
	}
	return err
}

// step returns nil if there is none to take.
func (w *walk) step(ctx context.Context) (moves []eventlog.Move, err error) {
	_, steps, err := w.starter.Expand(ctx, w.state)
	if err != nil {
		return nil, err
	}
	shift := w.shift
	taken, err := w.take(ctx, steps)
	if taken < 0 || err != nil {
		return nil, err
	}
	for i, mover := range steps[taken].Movers {
		arguments := slices.Clone(w.starter.Arguments(taken, i))
		for j := range arguments {
			arguments[j].Value = arguments[j].Value.Shifted(shift)
		}
		if w.hasOneSender(mover) {
			arguments = arguments[:len(arguments)-1]
		}
		moves = append(moves, eventlog.Move{Mover: *mover, Arguments: arguments})
	}
	return moves, nil
}

// hasOneSender reports whether a move is a receive whose last argument, the sender, goes without saying.
func (w *walk) hasOneSender(m *system.Mover) bool {
	senders := 0
	for _, link := range w.schema.Links {
		if link.To == m.Process && link.From != link.To && slices.Contains(link.Messages, m.Action) {
			senders++
		}
	}
	return senders <= 1 && slices.ContainsFunc(w.schema.Moves, func(move system.MoveType) bool {
		return move.NamesSender && move.Process == m.Process && move.Kind == m.Kind && move.Action == m.Action
	})
}

// take takes a random one of the steps that violate nothing, and returns its index or -1.
func (w *walk) take(ctx context.Context, steps []system.Transition) (int, error) {
	for _, i := range w.random.Perm(len(steps)) {
		shift, err := system.AddEpochs(w.shift, steps[i].Shift)
		if steps[i].Failed || err != nil {
			continue
		}
		atoms, _, err := w.worker.Expand(ctx, steps[i].Target)
		if err != nil {
			return -1, err
		}
		if w.allows(atoms) {
			w.state, w.shift = slices.Clone(steps[i].Target), shift
			return i, nil
		}
	}
	return -1, nil
}

func (w *walk) values() []system.Value {
	values := make([]system.Value, len(w.schema.Variables))
	for i := range values {
		values[i] = w.worker.Value(w.state, i).Shifted(w.shift)
	}
	return values
}
