package stepper

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// maxStarts is how many start states are offered.
const maxStarts = 1000

// A walk is a run that is being picked, and the steps that may extend it.
type walk struct {
	info     *model.Info
	narrator model.Narrator
	run      counterexamples.Run
	// next holds the steps from the last state or, before the run has begun, into
	// the first start states.
	next       []model.Step
	status     model.Status
	moreStarts bool
}

func (w *walk) begun() bool { return w.run.Init != nil || w.run.Anywhere }

// state returns the last state, or nil before the start and after an error.
func (w *walk) state() model.State { return w.run.State(len(w.run.Steps)) }

// open moves to a system, and on it to the end of a trace, if there is one.
func (w *walk) open(ctx context.Context, system model.System, trace *counterexamples.Trace) error {
	var opened walk
	_, err := model.Fit(system, func(system model.System) (err error) {
		opened.close()
		opened = walk{info: system.Info()}
		if opened.narrator, err = system.Narrator(); err != nil {
			return err
		}
		if trace != nil {
			var refusal *counterexamples.Refusal
			if opened.run, refusal, err = counterexamples.Replay(ctx, opened.info, opened.narrator, trace); err != nil {
				return err
			} else if refusal != nil {
				return fmt.Errorf("the spec does not allow the run: %s", refusal)
			}
		}
		return opened.look(ctx)
	})
	if err != nil {
		opened.close()
		return err
	}
	w.close()
	*w = opened
	return nil
}

func (w *walk) close() {
	if w.narrator != nil {
		w.narrator.Close()
	}
}

// look finds the next steps.
func (w *walk) look(ctx context.Context) (err error) {
	w.next, w.status, w.moreStarts = nil, 0, false
	if !w.begun() {
		return w.narrator.Starts(ctx, nil, func(step model.Step) bool {
			if w.moreStarts = len(w.next) == maxStarts; !w.moreStarts {
				w.next = append(w.next, step)
			}
			return !w.moreStarts
		})
	}
	if state := w.state(); state != nil {
		w.next, w.status, err = w.narrator.Steps(ctx, state)
	}
	return err
}

// goTo makes a run the current one. If its next steps need a wider layout, the run
// is carried over to that as a trace.
func (w *walk) goTo(ctx context.Context, run counterexamples.Run) error {
	moved := *w
	moved.run = run
	err := moved.look(ctx)
	if outgrown, ok := errors.AsType[*model.Outgrown](err); ok {
		var trace *counterexamples.Trace
		if moved.begun() {
			if trace, err = counterexamples.Build(ctx, w.info, w.narrator, run, counterexamples.Finding{}); err != nil {
				return err
			}
		}
		wider, err := outgrown.Wider()
		if err != nil {
			return err
		}
		return w.open(ctx, wider, trace)
	}
	if err == nil {
		*w = moved
	}
	return err
}

// extended returns the run with one more step.
func (w *walk) extended(step model.Step) counterexamples.Run {
	if !w.begun() {
		return counterexamples.Run{First: step.Target, Init: &step}
	}
	run := w.run
	run.Steps = append(slices.Clip(run.Steps), step)
	return run
}

// tell returns a step from state i of the run as a trace has it: with its changes,
// and its epochs unshifted. Before the run has begun, it tells a start.
func (w *walk) tell(ctx context.Context, i int, step model.Step) (*counterexamples.Trace, error) {
	run := counterexamples.Run{First: step.Target, Init: &step}
	if w.begun() {
		from := w.run.State(i)
		run = counterexamples.Run{First: from, Init: &model.Step{Target: from, Shift: w.run.Shift(i)}, Steps: []model.Step{step}}
	}
	return counterexamples.Build(ctx, w.info, w.narrator, run, counterexamples.Finding{})
}

// findings lists what the last step and the last state violate.
func (w *walk) findings() []counterexamples.Finding {
	var found []counterexamples.Finding
	fail := func(ending counterexamples.Ending, problem model.Problem) {
		finding := counterexamples.Finding{Ending: ending, Headline: problem.Message, At: problem.At, Reasons: problem.Why}
		switch problem.Claim {
		case model.RunTimeError:
			finding.Property = counterexamples.Property{Name: properties.ErrorProperty, Kind: properties.ErrorProperty}
		case model.LimitReached:
			finding.Property = counterexamples.Property{Name: properties.LimitProperty, Kind: properties.LimitProperty}
		default:
			finding.Property = counterexamples.PropertyOf(w.info.Claims[problem.Claim])
		}
		found = append(found, finding)
	}
	last := w.run.Init
	if n := len(w.run.Steps); n > 0 {
		last = &w.run.Steps[n-1]
	}
	if last != nil {
		for _, problem := range last.Problems {
			fail(counterexamples.Fails, problem)
		}
	}
	state := w.state()
	for i, claim := range w.info.Claims {
		switch {
		case state == nil:
		case claim.Kind == model.NoDeadlock && w.status&model.Stuck != 0, claim.Kind == model.NoUnread && w.status&model.Unread != 0:
			fail(counterexamples.Stuck, model.Problem{Claim: i})
		case claim.Kind == model.Invariant, claim.Kind == model.FinalStates && w.status&model.Final != 0:
			ending := counterexamples.Reaches
			if claim.Kind == model.FinalStates {
				ending = counterexamples.Final
			}
			if holds, why, problem := w.narrator.Judge(state, claim.Atom); problem != nil {
				fail(counterexamples.Reaches, *problem)
			} else if !holds {
				fail(ending, model.Problem{Claim: i, Why: why})
			}
		}
	}
	return found
}

// trace returns the run so far, as a counterexample if it ends in a violation.
func (w *walk) trace(ctx context.Context) (*counterexamples.Trace, error) {
	if !w.begun() {
		return nil, errNotBegun
	}
	var finding counterexamples.Finding
	if found := w.findings(); len(found) > 0 {
		finding = found[0]
	}
	return counterexamples.Build(ctx, w.info, w.narrator, w.run, finding)
}

var errNotBegun = errors.New("the run has not begun; pick a start state by its number")
