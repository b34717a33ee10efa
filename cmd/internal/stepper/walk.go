package stepper

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// maxStarts is how many start states are offered.
const maxStarts = 1000

// A walk is a run that is being picked, and the steps that may extend it.
type walk struct {
	info     *system.Info
	narrator system.Narrator
	run      counterexamples.Run
	// next holds the steps from the last state or, before the run has begun, into
	// the first start states.
	next       []system.Step
	status     system.Status
	moreStarts bool
}

func (w *walk) begun() bool { return w.run.Init != nil || w.run.Anywhere }

// state returns the last state, or nil before the start and after an error.
func (w *walk) state() system.State { return w.run.State(len(w.run.Steps)) }

// open moves to a system, and on it to the end of a trace, if there is one.
func (w *walk) open(ctx context.Context, sys system.System, trace *counterexamples.Trace) error {
	var opened walk
	_, err := system.Fit(sys, func(sys system.System) (err error) {
		opened.close()
		opened = walk{info: sys.Info()}
		opened.narrator, err = sys.Narrator()
		if err != nil {
			return err
		}
		if trace != nil {
			var refusal *counterexamples.Refusal
			opened.run, refusal, err = counterexamples.Replay(ctx, opened.info, opened.narrator, trace)
			if err != nil {
				return err
			}
			if refusal != nil {
				return fmt.Errorf("the spec does not allow the run: %s", refusal)
			}
		}
		return opened.findNext(ctx)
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

// findNext finds the steps that may extend the run.
func (w *walk) findNext(ctx context.Context) (err error) {
	w.next = nil
	w.status = 0
	w.moreStarts = false
	if !w.begun() {
		return w.narrator.Starts(ctx, nil, func(step system.Step) bool {
			w.moreStarts = len(w.next) == maxStarts
			if !w.moreStarts {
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
	err := moved.findNext(ctx)
	if outgrown, ok := errors.AsType[*system.Outgrown](err); ok {
		var trace *counterexamples.Trace
		if moved.begun() {
			trace, err = counterexamples.Build(ctx, w.info, w.narrator, run, counterexamples.Finding{})
			if err != nil {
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
func (w *walk) extended(step system.Step) counterexamples.Run {
	if !w.begun() {
		return counterexamples.Run{First: step.Target, Init: &step}
	}
	run := w.run
	run.Steps = append(slices.Clip(run.Steps), step)
	return run
}

// tell returns a step from state i of the run as a trace has it: with its changes,
// and its epochs unshifted. Before the run has begun, it tells a start.
func (w *walk) tell(ctx context.Context, i int, step system.Step) (*counterexamples.Trace, error) {
	run := counterexamples.Run{First: step.Target, Init: &step}
	if w.begun() {
		from := w.run.State(i)
		into := &system.Step{Target: from, Shift: w.run.Shift(i)}
		run = counterexamples.Run{First: from, Init: into, Steps: []system.Step{step}}
	}
	return counterexamples.Build(ctx, w.info, w.narrator, run, counterexamples.Finding{})
}

// findings lists what the last step and the last state violate.
func (w *walk) findings() []counterexamples.Finding {
	var found []counterexamples.Finding
	fail := func(ending counterexamples.Ending, problem system.Problem) {
		finding := counterexamples.Finding{
			Ending: ending, Headline: problem.Message, At: problem.At, Reasons: problem.Why,
		}
		switch problem.Property {
		case system.RunTimeError:
			finding.Property = counterexamples.Property{Name: properties.ErrorProperty, Kind: properties.ErrorProperty}
		case system.LimitReached:
			finding.Property = counterexamples.Property{Name: properties.LimitProperty, Kind: properties.LimitProperty}
		default:
			finding.Property = counterexamples.PropertyOf(w.info.Properties[problem.Property])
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
	for id, property := range w.info.Properties {
		if state == nil || property.Kind == system.Reachable { // which no run violates
			continue
		}
		violation, problem := properties.JudgeState(w.info, w.narrator, id, state, w.status)
		if problem != nil {
			fail(counterexamples.Reaches, *problem)
		} else if violation != nil {
			fail(violation.Ending, system.Problem{Property: id, Why: violation.Reasons})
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
