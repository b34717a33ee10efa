package properties

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples"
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
	// Stopped is the limit or signal that ended a replay before it had a run to show.
	Stopped Stop `json:"stopped,omitempty"`
	// Step is where the run is refused, goes wrong or ends; 0 is the start.
	Step int `json:"step"`
	// Reason says what happened there, in a phrase.
	Reason string `json:"reason"`
	// Trace is as much of the run as the system allows, told afresh. It is nil if
	// not even the start is allowed.
	Trace *counterexamples.Trace `json:"trace,omitempty"`
	// Shown has the value of each expression asked for, in each state of Trace.
	Shown [][]string `json:"shown,omitempty"`
}

// Replay follows a stored trace on a system, which may have been edited since,
// and judges the run afresh. It evaluates the expressions in show in each state.
// A trace that is damaged, or uses a name that the system lacks, is an error.
func Replay(ctx context.Context, sys system.System, trace *counterexamples.Trace, show ...string) (*Replayed, error) {
	var options Options
	name := trace.Property.Name
	if !slices.Contains([]string{"", ErrorProperty, LimitProperty}, name) {
		options.Only = []string{name}
	}
	claim := slices.IndexFunc(sys.Info().Properties, func(claim system.Property) bool { return claim.Name == name })
	var replayed *Replayed
	var failure error
	_, err := attempt(ctx, sys, options, func(c *checker) error {
		r := replayer{checker: c, stored: trace, claim: claim}
		replayed, failure = r.replay()
		if failure == nil && replayed.Trace != nil {
			replayed.Shown, failure = r.show(show)
		}
		return failure
	})
	// For a check, being stopped is no error. Here it leaves nothing to report.
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	return replayed, nil
}

type replayer struct {
	*checker
	stored *counterexamples.Trace
	claim  int // negative if the trace is about none of the system's claims
	run    counterexamples.Run
}

func (r *replayer) replay() (*Replayed, error) {
	var sighted *counterexamples.Finding
	sought := r.sought()
	shows := func(step system.Step) (found bool, err error) {
		sighted, err = r.sightingAt(sought, step)
		return sighted != nil, err
	}
	outcome, err := counterexamples.Search(r.ctx, r.info, r.narrator, r.stored, shows)
	if err != nil {
		return nil, err
	}
	r.run = outcome.Run
	replayed := &Replayed{Runs: outcome.Refusal == nil, Step: len(r.run.Steps)}
	var finding counterexamples.Finding
	if outcome.Found {
		finding = *sighted
		replayed.Inconclusive = finding.Property.Kind == LimitProperty
		replayed.Violates = !finding.Witness && !replayed.Inconclusive
		replayed.Reason = cmp.Or(finding.Headline, stillShows(finding))
		replayed.Runs, err = r.runsWhole()
	} else {
		finding, err = r.judgeUnsighted(outcome, replayed)
	}
	if err == nil && (r.run.First != nil || r.run.Init != nil) {
		replayed.Trace, err = r.trace(r.run, finding)
	}
	// A narrator that was stopped judges nothing, which must not pass for a verdict.
	return replayed, cmp.Or(r.ctx.Err(), err)
}

// runsWhole reports whether the system allows the run beyond what was sighted.
func (r *replayer) runsWhole() (bool, error) {
	if len(r.run.Steps) >= len(r.stored.Steps) && r.stored.Ending != counterexamples.Loops {
		return true, nil
	}
	_, refusal, err := counterexamples.Replay(r.ctx, r.info, r.narrator, r.stored)
	return refusal == nil, err
}

func stillShows(finding counterexamples.Finding) string {
	if finding.Witness {
		return "the run still bears out " + finding.Property.Name
	}
	return "the run still violates " + finding.Property.Name
}

// sought lists what a single state or step of the run may show: its claim, if that is
// watchable, and the mishaps. An edit may give an assertion another name.
func (r *replayer) sought() []int {
	var sought []int
	if r.claim >= 0 && isWatchable(r.info.Properties[r.claim]) {
		sought = append(sought, r.claim)
	}
	for i, claim := range r.info.Properties {
		if claim.Kind == system.Assertion && r.stored.Property.Name == "assert" && i != r.claim {
			sought = append(sought, i)
		}
	}
	return append(sought, mishaps...)
}

// sightingAt returns what a step, or the state after it, shows of the sought.
func (r *replayer) sightingAt(sought []int, step system.Step) (*counterexamples.Finding, error) {
	for _, claim := range sought {
		if finding := r.onStep(claim, step); finding != nil {
			return finding, nil
		}
	}
	if step.Target == nil {
		return nil, nil
	}
	_, status, err := r.narrator.Steps(r.ctx, step.Target)
	if err != nil {
		return nil, err
	}
	for _, claim := range sought {
		if finding := r.inState(claim, step.Target, status); finding != nil {
			return finding, nil
		}
	}
	return nil, nil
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
			value, err := r.narrator.Evaluate(r.run.State(i), expression)
			if err == nil {
				column[i], works = value.Shifted(shift).String(), true
				continue
			}
			if _, outgrown := errors.AsType[*system.Outgrown](err); outgrown {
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
