package properties

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
)

// A Replayed is what became of a stored trace on a system.
type Replayed struct {
	// Runs says that the system allows the whole run.
	Runs bool `json:"runs"`
	// Violates says that the run still violates its property, or meets a run-time error.
	Violates bool `json:"violates"`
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
func Replay(ctx context.Context, system model.System, trace *counterexamples.Trace, show ...string) (*Replayed, error) {
	var options Options
	// Asserts without a name, like the built-ins, may come and go with an edit.
	name := trace.Property.Name
	claim := slices.IndexFunc(system.Info().Claims, func(claim model.Claim) bool { return claim.Name == name })
	if claim >= 0 || !slices.Contains([]string{"", "assert", ErrorProperty, LimitProperty}, name) {
		options.Only = []string{name}
	}
	var replayed *Replayed
	report, err := attempt(ctx, system, options, func(c *checker) error {
		r := replayer{checker: c, stored: trace, claim: claim}
		var err error
		if replayed, err = r.replay(); err != nil || replayed.Trace == nil {
			return err
		}
		replayed.Shown, err = r.show(show)
		return err
	})
	if err == nil && report.Stopped != Finished {
		err = fmt.Errorf("the replay did not finish: %w", context.Cause(ctx))
	}
	if err != nil {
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
	run, refusal, err := counterexamples.Replay(r.ctx, r.info, r.narrator, r.stored)
	if err != nil {
		return nil, err
	}
	r.run = run
	replayed := &Replayed{Runs: refusal == nil}
	if refusal != nil {
		replayed.Step, replayed.Reason = refusal.Step, refusal.Why
	}
	if run.First == nil && run.Init == nil {
		return replayed, nil
	}
	finding, err := r.firstSighting()
	switch {
	case err != nil:
		return nil, err
	case finding != nil:
		replayed.Violates = !finding.Witness && finding.Property.Kind != LimitProperty
		replayed.Step, replayed.Reason = len(r.run.Steps), cmp.Or(finding.Headline, stillShows(*finding))
	case refusal != nil:
		finding = &counterexamples.Finding{}
	default:
		if finding, replayed.Violates, err = r.judgeWhole(); err != nil {
			return nil, err
		}
		replayed.Step, replayed.Reason = len(r.run.Steps), finding.Headline
		if !replayed.Violates && !finding.Witness {
			finding = &counterexamples.Finding{Ending: finding.Ending, Loop: finding.Loop}
		}
	}
	replayed.Trace, err = r.trace(r.run, *finding)
	return replayed, err
}

func stillShows(finding counterexamples.Finding) string {
	if finding.Witness {
		return "the run still bears out " + finding.Property.Name
	}
	return "the run still violates " + finding.Property.Name
}

// firstSighting cuts the run at the first state or step that shows a mishap, or
// the claim if that is watchable, and returns what it shows.
func (r *replayer) firstSighting() (*counterexamples.Finding, error) {
	sought := mishaps
	if r.claim >= 0 && isWatchable(r.info.Claims[r.claim]) {
		sought = append([]int{r.claim}, mishaps...)
	}
	into := r.run.Init
	for i := 0; i <= len(r.run.Steps); i++ {
		if i > 0 {
			into = &r.run.Steps[i-1]
		}
		finding, err := r.sightingAt(sought, into, r.run.State(i))
		if finding != nil || err != nil {
			r.run.Steps = r.run.Steps[:i]
			return finding, err
		}
	}
	return nil, nil
}

func (r *replayer) sightingAt(sought []int, into *model.Step, state model.State) (*counterexamples.Finding, error) {
	for _, claim := range sought {
		if into != nil && r.onStep(claim, *into) != nil {
			return r.onStep(claim, *into), nil
		}
	}
	if state == nil {
		return nil, nil
	}
	_, status, err := r.narrator.Steps(r.ctx, state)
	if err != nil {
		return nil, err
	}
	for _, claim := range sought {
		if finding := r.inState(claim, state, status); finding != nil {
			return finding, nil
		}
	}
	return nil, nil
}

// judgeWhole judges a run that was followed to its end without a sighting.
func (r *replayer) judgeWhole() (*counterexamples.Finding, bool, error) {
	stored := r.stored.Finding
	stored.Loop = r.run.Loop
	finding := counterexamples.Finding{Headline: "the run no longer violates " + stored.Property.Name}
	violates, err := false, error(nil)
	switch {
	case stored.Property.Name == "":
		finding.Headline = "the run is about no property"
	case r.claim < 0 && stored.Property.Kind == ErrorProperty:
		finding.Headline = "the run no longer meets an error"
	case r.claim < 0 || isWatchable(r.info.Claims[r.claim]):
		if stored.Witness {
			finding.Headline = "the run no longer bears out " + stored.Property.Name
		}
	case r.info.Claims[r.claim].Kind != model.Temporal:
		finding, violates, err = r.replayQuantity(r.claim, r.run, stored)
	case stored.Ending == counterexamples.Loops:
		finding, violates, err = r.judgeForever(r.claim, r.run, stored.Loop)
	default:
		finding, violates, err = r.judgeForever(r.claim, r.run, len(r.run.Steps))
	}
	return &finding, violates, err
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
			if r.run.State(i) == nil {
				continue
			}
			value, err := r.narrator.Evaluate(r.run.State(i), expression)
			if err == nil {
				column[i], works = value.Shifted(shift).String(), true
				continue
			}
			if _, outgrown := errors.AsType[*model.Outgrown](err); outgrown {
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
