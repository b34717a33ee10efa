package properties

import (
	"cmp"
	"fmt"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// judgeWithoutHit judges a replay in which no single state or step showed anything. It
// fills in the verdict, and returns the finding to show the run with.
func (r *replayer) judgeWithoutHit(
	outcome counterexamples.Outcome, replayed *Replayed,
) (counterexamples.Finding, error) {
	var finding counterexamples.Finding
	var doubt, ifHolds string
	if refusal := outcome.Refusal; refusal != nil {
		replayed.Step = refusal.Step
		replayed.Reason = refusal.Why
		doubt = r.doubtRefusal(outcome)
	} else {
		whole, err := r.judgeWhole(outcome)
		if err != nil {
			return finding, err
		}
		replayed.Violates = whole.violates
		replayed.Reason = whole.Headline
		if whole.violates {
			return whole.Finding, nil
		}
		finding.Ending = whole.Ending
		finding.Loop = whole.Loop
		doubt = whole.doubt
		ifHolds = whole.ifHolds
	}
	if doubt == "" && outcome.Untried != "" {
		doubt = replayed.Reason + ", but " + outcome.Untried
	}
	if doubt != "" && r.stored.Property.Name != "" {
		if err := r.checkAfresh(doubt, ifHolds, outcome.Endless, replayed); err != nil {
			return finding, err
		}
		kind := r.stored.Property.Kind
		isFigure := kind == system.CostProperty.String() || kind == system.Probability.String()
		if replayed.Violates && replayed.Runs && isFigure {
			finding.Property = r.stored.Property
			finding.Headline = replayed.Reason
			finding.CountsFrom = outcome.CountsFrom
		}
		if replayed.Violates || replayed.Inconclusive {
			return finding, nil
		}
	}
	open, err := r.leftOpen(outcome)
	if open != "" {
		replayed.Inconclusive = true
		replayed.Reason = open
	}
	return finding, err
}

// doubtRefusal says why the property is still in doubt although the run is refused, or
// returns "".
func (r *replayer) doubtRefusal(outcome counterexamples.Outcome) string {
	p, why := r.property, outcome.Refusal.Why
	if p == nil || r.stored.Sampled {
		return ""
	}
	_, oneRunSettles := p.decider.(runJudge)
	switch {
	case r.stored.Witness, p.needs.witness, !p.hasWatch() && !oneRunSettles:
		// Losing a witness, or one run of the many behind a figure, repairs nothing.
		return why
	case !p.hasWatch() && outcome.MayEnd && outcome.Untried == "":
		return why + ", but the run may end there"
	}
	return ""
}

// leftOpen says which bound or limit may hide the run, or returns "".
func (r *replayer) leftOpen(outcome counterexamples.Outcome) (string, error) {
	if outcome.Open != "" || !outcome.OtherStart {
		return outcome.Open, nil
	}
	program, err := r.system.Open(system.View{})
	if err != nil {
		return "", err
	}
	defer program.Close()
	worker, err := program.Worker()
	if err != nil {
		return "", err
	}
	open := ""
	err = worker.Start(r.ctx, func(batch *system.Batch) bool {
		if batch.Status[0]&system.Cut != 0 {
			open = "the recorded start state may now lie outside the bounds"
		}
		return open == ""
	})
	return open, err
}

// judgeWhole judges a run that was followed to its end.
func (r *replayer) judgeWhole(outcome counterexamples.Outcome) (j judgement, err error) {
	stored := r.stored.Finding
	stored.Loop = r.run.Loop
	p, name := r.property, stored.Property.Name
	j.Headline = "the run no longer violates " + name
	several := ""
	if outcome.Several {
		several = "several runs fit the trace"
	}
	switch {
	case name == "":
		j.Headline = "the run is about no property"
	case p == nil && name == ErrorProperty:
		j.Headline = "the run no longer meets an error"
	case p == nil:
	case p.Kind.String() != stored.Property.Kind:
		j.doubt = fmt.Sprintf("%s is now declared as %v", name, p.Kind)
	case r.lab != nil:
		j, err = r.judgeSampled(stored)
	case !p.hasWatch():
		j, err = r.askDecider(stored)
		j.doubt = cmp.Or(j.doubt, several)
	case p.needs.watch.Status == system.Final:
		// A run that is not over may yet end as badly.
		j.doubt, err = r.retracer.WhyUnfair(r.run, len(r.run.Steps))
		j.doubt = cmp.Or(j.doubt, several)
	case p.needs.watch.Status != 0:
		// A way out of a deadlock may only put it off.
		j.doubt = j.Headline
	case p.needs.witness:
		j.doubt = "the run no longer bears out " + name
	}
	return j, err
}

// askDecider judges a property that no single state or step settles.
func (r *replayer) askDecider(stored counterexamples.Finding) (judgement, error) {
	if judge, can := r.property.decider.(runJudge); can {
		return judge.judgeRun(r.session, r.property, r.run, stored)
	}
	return judgement{Finding: counterexamples.Finding{Ending: stored.Ending, Loop: stored.Loop}, doubt: allRuns}, nil
}

// openLoopMemory limits the check that follows a loop which no longer closes. What
// keeps it open is often a counter without end, and replay must still return.
const openLoopMemory = 16 << 20

// checkAfresh gives the replay the verdict of a check of its property. Doubt and ifHolds
// are as in a judgement, and endless as in an Outcome.
func (r *replayer) checkAfresh(doubt, ifHolds string, endless bool, replayed *Replayed) error {
	name := r.stored.Property.Name
	options := Options{Only: r.options.Only, Memory: r.options.Memory, KeepGoing: true}
	mayBeEndless := endless && !r.stored.Anywhere
	if mayBeEndless {
		options.Memory = min(options.Memory, openLoopMemory)
	}
	report, err := Check(r.ctx, r.system, options)
	if err != nil {
		return err
	}
	result := report.Result(name)
	if result == nil { // an error or a limit, which did not happen
		result = &Result{Verdict: Holds}
		if report.Stopped != Finished {
			result = &Result{Reason: report.Stopped.Reason()}
		}
	}
	replayed.Violates = result.Verdict == Violated
	replayed.Inconclusive = result.Verdict == Inconclusive
	replayed.Afresh = true
	switch {
	case replayed.Inconclusive && mayBeEndless:
		replayed.Reason = fmt.Sprintf("a small search does not settle %s, so check it in full", name)
	case replayed.Inconclusive && report.Stopped == OutOfMemory:
		// The search's own advice may name an option that a replay lacks.
		replayed.Reason = fmt.Sprintf("memory ran out while %s was checked afresh, so check it in full", name)
	case replayed.Inconclusive:
		replayed.Reason = fmt.Sprintf("%s cannot be judged afresh: %s", name, result.Reason)
	case replayed.Violates && doubt == allRuns:
		replayed.Reason = result.Reason
	case replayed.Violates && result.Trace == nil:
		replayed.Reason = fmt.Sprintf("checked afresh, %s is violated: %s", name, result.Reason)
	case replayed.Violates:
		replayed.Reason = fmt.Sprintf("checked afresh, %s is violated by another run", name)
	case result.Cost != nil:
		replayed.Reason = fmt.Sprintf("%s holds: it is %s", name, result.Value)
	case ifHolds != "":
		replayed.Reason = ifHolds
	default:
		replayed.Reason = fmt.Sprintf("checked afresh, %s holds", name)
	}
	if doubt != allRuns {
		replayed.Reason = doubt + "; " + replayed.Reason
	}
	return nil
}
