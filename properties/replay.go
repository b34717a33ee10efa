package properties

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/mc/mc/properties/internal/experiment"
	"github.com/mc/mc/properties/internal/retrace"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
)

// A Replayed is what became of a stored trace on a system.
type Replayed struct {
	// Runs says that the system allows the whole run.
	Runs bool `json:"runs"`
	// Violates says that the run still violates its property, or meets a run-time error.
	Violates bool `json:"violates"`
	// Inconclusive says that a bound or a limit keeps that from being known. With
	// neither flag, guards or effects rule the run out, or its property is true of it.
	Inconclusive bool `json:"inconclusive,omitempty"`
	// BorneOut says that the run is a witness, and still gets to its state.
	BorneOut bool `json:"borne_out,omitempty"`
	// Afresh says that the run settled nothing, so its property was checked on all runs.
	// Violates and Inconclusive then give the verdict of that check.
	Afresh bool `json:"afresh,omitempty"`
	// Stopped is the limit or signal that ended a replay before it had a run to show.
	Stopped Stop `json:"stopped,omitempty"`
	// Step is where the run is refused, goes wrong or ends; 0 is the start.
	Step int `json:"step"`
	// Reason says what happened there, in a phrase.
	Reason string `json:"reason"`
	// Others lists the other safety properties that the run violates, if it does not
	// violate its own.
	Others []OtherViolation `json:"others,omitempty"`
	// Trace is as much of the run as the system allows, told afresh. It is nil if
	// not even the start is allowed.
	Trace *counterexamples.Trace `json:"trace,omitempty"`
	// Shown has the value of each expression asked for, in each state of Trace.
	Shown [][]string `json:"shown,omitempty"`
}

// An OtherViolation is the first step at which a replayed run violates a property that its
// trace is not about.
type OtherViolation struct {
	Property string `json:"property"`
	Step     int    `json:"step"`
}

// Replay follows a stored trace on a system, which may have been edited since,
// and judges the run afresh. It evaluates the expressions in show in each state.
// It keeps to the [system.Memory] of ctx, if that has one.
// A trace that is damaged, or uses a name that the system lacks, is an error.
func Replay(ctx context.Context, sys system.System, trace *counterexamples.Trace, show ...string) (*Replayed, error) {
	sys, err := trace.WithItsBounds(system.Within(ctx, sys))
	if err != nil {
		return nil, err
	}
	var options Options
	if limit := system.Memory(ctx); limit < math.MaxInt64 {
		options.Memory = limit
	}
	name := trace.Property.Name
	if !slices.Contains([]string{"", ErrorProperty, LimitProperty}, name) {
		options.Only = []string{name}
	}
	on := func(product productMaker) (*Replayed, error) {
		return replayOn(ctx, product, sys, options, trace, show)
	}
	switch {
	case name == LimitProperty || !selectsInclusion(sys.Info(), options.Only):
		return on(inclusion.Product)
	case name == "":
		return on(inclusion.Refuter)
	case name == ErrorProperty:
		// Only an error in a mapping or a call needs the other systems, which may be endless.
		if replayed, err := on(noProduct); err != nil || replayed.Violates {
			return replayed, err
		}
		return on(inclusion.Refuter)
	}
	replayed, err := on(inclusion.Product)
	if err != nil || !replayed.Inconclusive || replayed.Afresh {
		return replayed, err
	}
	// A step that the other system leaves open may come before one that it refuses.
	if beyond, err := on(inclusion.Refuter); err != nil || beyond.Violates {
		return beyond, err
	}
	return replayed, nil
}

func replayOn(
	ctx context.Context, product productMaker, sys system.System, options Options,
	trace *counterexamples.Trace, show []string,
) (*Replayed, error) {
	var replayed *Replayed
	var failure error
	_, err := onProduct(ctx, product, sys, options, func(s *session) error {
		r, name := replayer{session: s, stored: trace}, trace.Property.Name
		if id := slices.IndexFunc(s.properties, func(p *property) bool { return p.Name == name }); id >= 0 {
			r.property = s.properties[id]
		}
		replayed, failure = r.replayInLab()
		if failure == nil && replayed.Trace != nil {
			replayed.Trace.Unbounded = trace.Unbounded
			replayed.Shown, failure = r.show(show)
		}
		return failure
	})
	// For a check, being stopped is no error. Here it leaves nothing to report.
	if err := cmp.Or(err, failure); err != nil {
		return nil, err
	}
	return replayed, nil
}

// A replayer follows one stored trace.
type replayer struct {
	*session
	stored   *counterexamples.Trace
	property *property // nil if the trace is about none of the system's
	run      counterexamples.Run
	lab      *experiment.Lab // nil unless the run is a sampled one of a figure
}

func (r *replayer) replay() (*Replayed, error) {
	var hit *counterexamples.Finding
	watches := r.watches()
	shows := func(step system.Step) (found bool, err error) {
		hit, err = r.hitAt(watches, step)
		return hit != nil, err
	}
	outcome, err := counterexamples.Search(r.ctx, r.info, r.retracer.Narrator, r.stored, shows)
	if err != nil {
		return nil, err
	}
	r.run = outcome.Run
	replayed := &Replayed{Runs: outcome.Refusal == nil && !outcome.OtherContents, Step: len(r.run.Steps)}
	var finding counterexamples.Finding
	if outcome.Found {
		finding = *hit
		replayed.Inconclusive = finding.Property.Kind == LimitProperty
		replayed.Violates = !finding.Witness && !replayed.Inconclusive
		replayed.BorneOut = finding.Witness
		replayed.Reason = cmp.Or(finding.Headline, stillShows(finding))
		if replayed.Runs {
			replayed.Runs, err = r.runsWhole()
		}
	} else {
		finding, err = r.judgeWithoutHit(outcome, replayed)
	}
	started := r.run.First != nil || r.run.Init != nil
	if err == nil && started && !replayed.Violates {
		replayed.Others, err = r.otherViolations()
	}
	if err == nil && started {
		finding.Sampled = r.stored.Sampled
		replayed.Trace, err = r.retracer.Trace(r.run, finding)
	}
	// A narrator that was stopped judges nothing, which must not pass for a verdict.
	return replayed, cmp.Or(r.ctx.Err(), err)
}

// runsWhole reports whether the system allows the run beyond the step that hit a watch.
func (r *replayer) runsWhole() (bool, error) {
	if len(r.run.Steps) >= len(r.stored.Steps) && r.stored.Ending != counterexamples.Loops {
		return true, nil
	}
	_, refusal, err := counterexamples.Replay(r.ctx, r.info, r.retracer.Narrator, r.stored)
	return refusal == nil, err
}

func stillShows(finding counterexamples.Finding) string {
	if finding.Witness {
		return "the run still bears out " + finding.Property.Name
	}
	return "the run still violates " + finding.Property.Name
}

// watches lists what a single state or step of the run may show: its property, if that has
// a watch, and the errors. An edit may have given an assertion another name.
func (r *replayer) watches() []retrace.Watch {
	if r.property != nil && r.property.needs.induction {
		return nil // an error counts only in a step from a state that satisfies the property
	}
	var list []*property
	if r.property != nil && r.property.hasWatch() {
		list = append(list, r.property)
	}
	for _, p := range r.properties {
		if p.Kind == system.Assertion && r.stored.Property.Name == "assert" && p != r.property {
			list = append(list, p)
		}
	}
	return watchesOf(list)
}

// hitAt returns what a step, or the state after it, shows of the first watch that it hits.
func (r *replayer) hitAt(watches []retrace.Watch, step system.Step) (*counterexamples.Finding, error) {
	for _, watch := range watches {
		if finding := watch.OnStep(step); finding != nil {
			return finding, nil
		}
	}
	if step.Target == nil {
		return nil, nil
	}
	if r.lab != nil {
		// A figure has no watch of its own, so a state can only show an error.
		if fails, err := r.lab.Fails(r.ctx, step.Target); !fails {
			return nil, err
		}
	}
	status, err := r.statusFor(watches, step.Target)
	if err != nil {
		return nil, err
	}
	for _, watch := range watches {
		if finding := r.retracer.InState(watch, step.Target, status); finding != nil {
			return finding, nil
		}
	}
	return nil, nil
}

// statusFor returns the status of a state, if some watch asks about it or about what is enabled
// there. So a move that outgrows the layout is met here, where the replay can start again.
func (r *replayer) statusFor(watches []retrace.Watch, state system.State) (system.Status, error) {
	// A final property meets its errors only in a final state.
	hasFinal := slices.ContainsFunc(r.retracer.Evaluated, func(id int) bool {
		return r.info.Properties[id].Kind == system.FinalStates
	})
	asksStatus := func(w retrace.Watch) bool { return w.Match.Status != 0 || w.IsError() && hasFinal }
	asksEnabled := func(a system.Atom) bool { return a.AsksEnabled }
	if !slices.ContainsFunc(watches, asksStatus) && !slices.ContainsFunc(r.info.Atoms, asksEnabled) {
		return 0, nil
	}
	_, status, err := system.SelectedSteps(r.ctx, r.retracer.Narrator, state, system.NoOptions)
	return status, err
}

// otherViolations lists the properties, other than the trace's, that a state or step of the
// run violates.
func (r *replayer) otherViolations() ([]OtherViolation, error) {
	var watches []retrace.Watch
	for _, p := range r.properties {
		if p != r.property && p.hasWatch() && p.watch().Refutes() {
			watches = append(watches, p.watch())
		}
	}
	var others []OtherViolation
	for i := 0; i <= len(r.run.Steps) && len(watches) > 0; i++ {
		step := r.stepInto(i)
		var status system.Status
		err := r.ctx.Err()
		if err == nil && step.Target != nil {
			status, err = r.statusFor(watches, step.Target)
		}
		if err != nil {
			return nil, err
		}
		var unhit []retrace.Watch
		for _, watch := range watches {
			finding := watch.OnStep(step)
			if finding == nil && step.Target != nil {
				finding, _ = watch.InState(r.retracer.Narrator, step.Target, status)
			}
			if finding == nil {
				unhit = append(unhit, watch)
			} else {
				others = append(others, OtherViolation{Property: watch.Property.Name, Step: i})
			}
		}
		watches = unhit
	}
	return others, nil
}

// stepInto returns the step into state i of the run.
func (r *replayer) stepInto(i int) system.Step {
	switch {
	case i > 0:
		return r.run.Steps[i-1]
	case r.run.Init != nil:
		return *r.run.Init
	}
	return system.Step{Target: r.run.First}
}

// show evaluates expressions in each state of the run. One that fails in some
// states shows its error there, and one that fails in all is an error.
func (r *replayer) show(expressions []string) ([][]string, error) {
	var columns [][]string
	for _, expression := range expressions {
		column := make([]string, len(r.run.Steps)+1)
		var failure error
		works, shift := false, r.run.Shift(0)
		for i := range column {
			if i > 0 {
				shift += r.run.Steps[i-1].Shift
			}
			if err := r.ctx.Err(); err != nil {
				return nil, err
			}
			if r.run.State(i) == nil {
				continue
			}
			value, err := r.retracer.Narrator.Evaluate(r.run.State(i), expression)
			if err == nil {
				column[i] = value.Shifted(shift).String()
				works = true
				continue
			}
			if isOutgrown(err) {
				return nil, err
			}
			failure = cmp.Or(failure, err)
			column[i], _, _ = strings.Cut("error: "+err.Error(), "\n")
		}
		if !works && failure != nil {
			return nil, failure
		}
		columns = append(columns, column)
	}
	return columns, nil
}
