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
	doubt, ifHolds := outcome.Untried, ""
	if refusal := outcome.Refusal; refusal != nil {
		replayed.Step = refusal.Step
		replayed.Reason = refusal.Why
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
		doubt = cmp.Or(whole.doubt, doubt)
		ifHolds = whole.ifHolds
	}
	if doubt != "" && r.stored.Property.Name != "" {
		if err := r.checkAfresh(doubt, ifHolds, replayed); err != nil {
			return finding, err
		}
		if replayed.Violates && replayed.Runs && r.stored.Property.Kind == system.CostProperty.String() {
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
	switch {
	case name == "":
		j.Headline = "the run is about no property"
	case p == nil && name == ErrorProperty:
		j.Headline = "the run no longer meets an error"
	case p == nil:
	case p.Kind.String() != stored.Property.Kind:
		j.doubt = fmt.Sprintf("%s is now declared as %v", name, p.Kind)
	case !p.hasWatch():
		j, err = r.askDecider(stored)
		if outcome.Several && j.doubt == "" {
			j.doubt = "several runs fit the trace"
		}
	case p.needs.watch.Status == system.Final:
		// A run that is not over may yet end as badly.
		j.doubt, err = r.retracer.WhyUnfair(r.run, len(r.run.Steps))
	case stored.Witness:
		j.Headline = "the run no longer bears out " + name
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
// are as in a judgement.
func (r *replayer) checkAfresh(doubt, ifHolds string, replayed *Replayed) error {
	name := r.stored.Property.Name
	options := Options{Only: r.options.Only, Memory: r.options.Memory, KeepGoing: true}
	mayBeEndless := !replayed.Runs && !r.stored.Anywhere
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
	noRunEnds := result.Kind == system.FinalStates.String() && result.Trace == nil && report.Stopped == Finished
	switch {
	case replayed.Violates && noRunEnds:
		replayed.Violates = false
		replayed.Reason = fmt.Sprintf("it no longer violates %s, since %s", name, result.Reason)
	case replayed.Inconclusive && mayBeEndless:
		replayed.Reason = fmt.Sprintf("a small search does not settle %s, so check it in full", name)
	case replayed.Inconclusive:
		replayed.Reason = fmt.Sprintf("%s cannot be judged afresh: %s", name, result.Reason)
	case replayed.Violates && doubt == allRuns:
		replayed.Reason = result.Reason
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
