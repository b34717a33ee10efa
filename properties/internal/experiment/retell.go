package experiment

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

var errTold = errors.New("the run has been told")

// Retell takes a run again, and has the narrator tell its states from first to last. Unless first is 0, that
// state must be a configuration. The options are those that the run selected in its last state, if any.
func (l *Lab) Retell(
	teller *retrace.Retracer, e *Experiment, number int64, first, last int,
) (run counterexamples.Run, options []int, err error) {
	var recorder *counterexamples.Recorder
	at, r := 0, l.runners[0]
	o := observer{
		start: func(start Start) (err error) {
			recorder = teller.NewRecorder(start.State, last-first)
			recorder.Anywhere, recorder.Forks = start.Label == nil, start.forks
			if start.Label != nil {
				recorder.Init, err = tellStart(teller, start)
			}
			return err
		},
		step: func(state system.State, selected []int) error {
			at++
			switch {
			case at > last:
				options = slices.Clone(selected)
				return errTold
			case at <= first:
				recorder.First = slices.Clone(r.next.target)
				return nil
			}
			step, err := tellStep(teller, state, selected, r.next.target)
			if err == nil {
				recorder.Add(step)
			}
			return err
		},
	}
	if _, err := r.take(teller.Context, e, number, &o); err != nil && !errors.Is(err, errTold) {
		return run, nil, err
	}
	return recorder.Run, options, nil
}

func tellStart(teller *retrace.Retracer, start Start) (init *system.Step, err error) {
	if starts, can := teller.Narrator.(system.StartTeller); can && start.forks != nil {
		init, err = starts.TellStart(teller.Context, system.Following(start.forks))
	} else {
		// Steps into one state may differ in what they send. If the view has no messages, any will do.
		err = teller.Narrator.Starts(teller.Context, start.State, func(step system.Step) bool {
			init = &step
			return !slices.Equal(step.Label.Sent, start.Label.Sent)
		})
	}
	if err == nil && (init == nil || !slices.Equal(init.Target, start.State)) {
		err = retrace.Mismatch("its start is missing")
	}
	return init, err
}

func tellStep(teller *retrace.Retracer, state system.State, options []int, target system.State) (system.Step, error) {
	steps, _, err := TellSteps(teller, state, options)
	if err != nil {
		return system.Step{}, err
	}
	if len(steps) == 0 || !slices.Equal(steps[0].Target, target) {
		return system.Step{}, retrace.Mismatch("a step is missing")
	}
	return steps[0], nil
}

// TellSteps returns the step of some options, and then the moves that fail.
func TellSteps(teller *retrace.Retracer, state system.State, options []int) ([]system.Step, system.Status, error) {
	return system.SelectedSteps(teller.Context, teller.Narrator, state, func(offer *system.Offer) []int {
		if len(options) > 0 && slices.Max(options) >= len(offer.Options) {
			return nil
		}
		return options
	})
}

// Measure works out the cost of a run that the narrator has told, as an experiment would. The result has no
// Ending if the run stops where it could go on.
func (l *Lab) Measure(ctx context.Context, c *system.Cost, run counterexamples.Run) (Run, error) {
	m := newMeter(l.info, c)
	if run.Init == nil {
		m.begin(nil)
	} else {
		m.begin(&run.Init.Label)
	}
	for i := 0; ; i++ {
		step, err := l.runners[0].sampler.Sample(ctx, run.State(i), func(offer *system.Offer) []int {
			m.visit(offer)
			return nil
		})
		if err != nil {
			return Run{}, err
		}
		if id, fails := firstFailure(step, nil); fails {
			return Run{Ending: AtHit, Watch: id, Length: i, BeatsAt: -1}, nil
		}
		if m.run.Ending != goesOn || i == len(run.Steps) {
			return m.run, nil
		}
		m.step(&run.Steps[i].Label)
	}
}

// Fails reports whether a condition or a move meets an error in a state. That is much quicker than to ask a narrator.
func (l *Lab) Fails(ctx context.Context, state system.State) (bool, error) {
	step, err := l.runners[0].sampler.Sample(ctx, state, system.NoOptions)
	if err != nil {
		return false, err
	}
	_, fails := firstFailure(step, nil)
	return fails, nil
}
