package properties

import (
	"cmp"
	"fmt"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/properties/internal/retrace"
)

// A judgement is what one whole run says of its property, by the narrator alone. It serves
// to confirm what a search found, and to replay a stored trace. The finding's headline
// gives the reason, whether or not the run violates the property.
type judgement struct {
	counterexamples.Finding
	violates bool
	// doubt, if not empty, says why this run cannot settle the property.
	doubt string
	// ifHolds, if not empty, is what a replay says if the property, checked afresh, holds.
	ifHolds string
}

// allRuns is the doubt about a property such as a figure or a probability, which no single
// run settles. A replay does not mention it.
const allRuns = "it speaks of all runs"

// violation returns the result for a counterexample that a search found, or an error if
// the judgement does not confirm it.
func (j judgement) violation(r *retrace.Retracer, run counterexamples.Run) (Result, error) {
	if !j.violates {
		return Result{}, retrace.Mismatch("%s", cmp.Or(j.Headline, j.doubt))
	}
	trace, err := r.Trace(run, j.Finding)
	return Result{Verdict: Violated, Reason: j.Headline, Trace: trace}, err
}

// loopStart returns the state after which a run's steps repeat, or its last if none do.
func loopStart(run counterexamples.Run, finding counterexamples.Finding) int {
	if finding.Ending == counterexamples.Loops {
		return finding.Loop
	}
	return len(run.Steps)
}

// judgeAvoidance says whether a run that ends as stored is fair, and never makes the
// property's condition true. If so, the headline is ifLoops or ifEnds.
func judgeAvoidance(
	r *retrace.Retracer, p *property, run counterexamples.Run, stored counterexamples.Finding, ifLoops, ifEnds string,
) (judgement, error) {
	unfair, err := r.WhyUnfair(run, loopStart(run, stored))
	if err != nil || unfair != "" {
		return judgement{doubt: unfair}, err
	}
	finding := counterexamples.Finding{Property: p.inTrace(), Ending: counterexamples.Final, Headline: ifEnds}
	if stored.Ending == counterexamples.Loops {
		finding.Ending = counterexamples.Loops
		finding.Loop = stored.Loop
		finding.Headline = ifLoops
	}
	for i := range len(run.Steps) + 1 {
		holds, why, problem := r.Narrator.Judge(run.State(i), p.Atom)
		finding.Reasons = why
		if holds || problem != nil {
			finding.Headline = fmt.Sprintf("%s is not false in state %d", r.Info.Atoms[p.Atom].Text, i)
			return judgement{Finding: finding}, nil
		}
	}
	return judgement{Finding: finding, violates: true}, nil
}
