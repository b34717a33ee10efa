package systemtest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// checkStarts checks the other ways to a start state against Worker.Start.
func checkStarts(ctx context.Context, s *sample) error {
	narrator, err := s.system.Narrator()
	if err != nil {
		return err
	}
	defer narrator.Close()
	told, err := toldStarts(ctx, narrator, nil)
	if err != nil {
		return err
	}
	if err := same("the narrator's starts", withoutPicks(told), withoutPicks(s.starts)); err != nil {
		return err
	}
	if len(s.starts) == 0 || len(s.starts) == MaxStates {
		return nil
	}

	last := s.starts[len(s.starts)-1].Target
	told, err = toldStarts(ctx, narrator, last)
	if err != nil {
		return err
	}
	elsewhere := func(e edge) bool { return !slices.Equal(e.Target, last) }
	want := slices.DeleteFunc(slices.Clone(s.starts), elsewhere)
	if err := same("the starts into one state", targetsOf(told), targetsOf(want)); err != nil {
		return err
	}

	r, err := open(s.system, s.view)
	if err != nil {
		return err
	}
	defer r.program.Close()
	if err := checkStartStops(ctx, r.worker); err != nil {
		return err
	}
	chooser, chooses := r.worker.(system.StartChooser)
	teller, tells := narrator.(system.StartTeller)
	if chooses != tells {
		return errors.New("a StartChooser needs a StartTeller")
	}
	if !chooses {
		return nil
	}
	chosen, err := chosenStarts(ctx, chooser, teller)
	if err != nil {
		return err
	}
	return same("the chosen starts", chosen, targetsOf(s.starts))
}

func targetsOf(edges []edge) (targets []uint64) {
	for _, e := range edges {
		targets = append(targets, e.Target...)
	}
	return targets
}

// toldStarts returns the first MaxStates of the narrator's starts that do not fail.
func toldStarts(ctx context.Context, narrator system.Narrator, into system.State) (edges []edge, err error) {
	err = narrator.Starts(ctx, into, func(step system.Step) bool {
		if step.Target != nil {
			edges = append(edges, edge{step.Target, step.Label})
		}
		return len(edges) < MaxStates
	})
	return edges, err
}

func checkStartStops(ctx context.Context, worker system.Worker) error {
	batches := 0
	err := worker.Start(ctx, func(*system.Batch) bool {
		batches++
		return false
	})
	return errors.Join(err, same("batches of starts, if the first is refused", batches, 1))
}

// chosenStarts follows every path of forks, in order, and returns the start states.
func chosenStarts(ctx context.Context, chooser system.StartChooser, teller system.StartTeller) ([]uint64, error) {
	var targets []uint64
	for path, more := []int64(nil), true; more; {
		var taken, offered []int64
		follow := system.Following(path)
		batch, err := chooser.ChooseStart(ctx, func(ways int64) int64 {
			offered = append(offered, ways)
			taken = append(taken, follow(ways))
			return taken[len(taken)-1]
		})
		if err != nil {
			return nil, err
		}
		step, err := teller.TellStart(ctx, system.Following(taken))
		if err != nil {
			return nil, err
		}
		var told system.State
		if step != nil {
			told = step.Target
		}
		if err := same(fmt.Sprint("the start along ", taken), told, batch.Targets); err != nil {
			return nil, err
		}
		targets = append(targets, batch.Targets...)
		path, more = nextPath(taken, offered)
	}
	return targets, nil
}

// nextPath takes the next way at the last fork that has one.
func nextPath(taken, offered []int64) (path []int64, exists bool) {
	for i := len(taken) - 1; i >= 0; i-- {
		if taken[i]+1 < offered[i] {
			return append(taken[:i], taken[i]+1), true
		}
	}
	return nil, false
}
