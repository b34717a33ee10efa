package properties

import (
	"cmp"
	"fmt"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// judgeUnsighted judges a replay in which no single state or step showed anything. It
// fills in the verdict, and returns the finding to show the run with.
func (r *replayer) judgeUnsighted(
	outcome counterexamples.Outcome, replayed *Replayed,
) (counterexamples.Finding, error) {
	var finding counterexamples.Finding
	doubt := outcome.Untried
	if refusal := outcome.Refusal; refusal != nil {
		replayed.Step, replayed.Reason = refusal.Step, refusal.Why
	} else {
		whole, err := r.judgeWhole(outcome)
		if err != nil {
			return finding, err
		}
		replayed.Violates, replayed.Reason = whole.violates, whole.Headline
		if whole.violates {
			return whole.Finding, nil
		}
		finding.Ending, finding.Loop = whole.Ending, whole.Loop
		doubt = cmp.Or(whole.doubt, doubt)
	}
	if doubt != "" && r.stored.Property.Name != "" {
		if err := r.checkAfresh(doubt, replayed); err != nil {
			return finding, err
		}
		if replayed.Violates && replayed.Runs && r.stored.Property.Kind == system.CostProperty.String() {
			finding.Property, finding.Headline = r.stored.Property, replayed.Reason
			finding.CountsFrom = outcome.CountsFrom
		}
		if replayed.Violates || replayed.Inconclusive {
			return finding, nil
		}
	}
	open, err := r.leftOpen(outcome)
	if open != "" {
		replayed.Inconclusive, replayed.Reason = true, open
	}
	return finding, err
}

// leftOpen says which bound or limit may hide the run, or returns "".
func (r *replayer) leftOpen(outcome counterexamples.Outcome) (string, error) {
	if outcome.Open != "" || !outcome.OtherStart {
		return outcome.Open, nil
	}
	program, err := r.open(system.View{})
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

// A judgement is what a run that was followed to its end says of its property. The
// finding's headline gives the reason.
type judgement struct {
	counterexamples.Finding
	violates bool
	// doubt, if not empty, says why this run cannot settle the property.
	doubt string
}

// allRuns is the doubt about a figure or a probability, which needs no words.
const allRuns = "it speaks of all runs"

func (r *replayer) judgeWhole(outcome counterexamples.Outcome) (j judgement, err error) {
	stored := r.stored.Finding
	stored.Loop = r.run.Loop
	name := stored.Property.Name
	j.Headline = "the run no longer violates " + name
	switch {
	case name == "":
		j.Headline = "the run is about no property"
	case r.claim < 0 && name == ErrorProperty:
		j.Headline = "the run no longer meets an error"
	case r.claim < 0:
	case r.info.Properties[r.claim].Kind.String() != stored.Property.Kind:
		j.doubt = fmt.Sprintf("%s is now declared as %v", name, r.info.Properties[r.claim].Kind)
	case r.info.Properties[r.claim].Kind == system.FinalStates:
		// A run that is not over may yet end as badly.
		j.doubt, err = r.unfairTo(r.run, len(r.run.Steps))
	case isWatchable(r.info.Properties[r.claim]):
		if stored.Witness {
			j.Headline = "the run no longer bears out " + name
		}
	default:
		j, err = r.judgeEndless(stored)
		if outcome.Several && j.doubt == "" {
			j.doubt = "several runs fit the trace"
		}
	}
	return j, err
}

// judgeEndless judges a claim that no finite run shows.
func (r *replayer) judgeEndless(stored counterexamples.Finding) (j judgement, err error) {
	kind := r.info.Properties[r.claim].Kind
	j.Ending, j.Loop = stored.Ending, stored.Loop
	if kind == system.CostProperty {
		j.doubt = allRuns
		return j, nil
	}
	loop := len(r.run.Steps)
	if stored.Ending == counterexamples.Loops {
		loop = stored.Loop
	}
	// Another loop, or a longer run, may be fair and show the same.
	breaksClosure := kind == system.Stabilizes && stored.Ending == counterexamples.Reaches
	if !breaksClosure {
		j.doubt, err = r.unfairTo(r.run, loop)
		if j.doubt != "" || err != nil {
			j.Ending, j.Loop = counterexamples.Reaches, 0
			return j, err
		}
	}
	switch kind {
	case system.Stabilizes:
		j.Finding, j.violates, err = r.replayStabilization(r.claim, r.run, stored)
	case system.Temporal:
		j.Finding, j.violates, err = r.judgeForever(r.claim, r.run, loop)
	default:
		var avoids bool
		j.Finding, avoids, err = r.judgeAvoidance(r.claim, r.run, stored)
		if avoids {
			j.doubt = allRuns
		}
	}
	return j, err
}

// openLoopMemory limits the check that follows a loop which no longer closes. What
// keeps it open is often a counter without end, and replay must still return.
const openLoopMemory = 16 << 20

// checkAfresh gives the replay the verdict of a check of its property.
func (r *replayer) checkAfresh(doubt string, replayed *Replayed) error {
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
	replayed.Violates, replayed.Inconclusive = result.Verdict == Violated, result.Verdict == Inconclusive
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
	case doubt == allRuns:
		replayed.Reason = "the run is possible, but has probability 0"
	default:
		replayed.Reason = fmt.Sprintf("checked afresh, %s holds", name)
	}
	if doubt != allRuns {
		replayed.Reason = doubt + "; " + replayed.Reason
	}
	return nil
}
