package properties

import (
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/experiment"
	"github.com/mc/mc/properties/internal/retrace"
)

const onlySampled = "a sample proves nothing about other runs"

// recordSample enters the result for a figure, with the run that refutes it or, if that is wanted, its extreme run.
func (s sampleSearch) recordSample(p *property, e *experiment.Experiment, t *experiment.Tally, sample *Sample) error {
	result := Result{Sample: sample, Reason: onlySampled}
	shown, first, last := t.Extreme, 0, 0
	switch {
	case e.Closure && t.Leaving != nil:
		shown, first, last = t.Leaving, t.Leaving.LeavesAt-1, t.Leaving.LeavesAt
		result.Verdict, result.Reason = Violated, "closure fails"
	case e.Closure && t.Missing != nil:
		shown, first, last = t.Missing, t.Missing.Length, t.Missing.Length
		result.Verdict, result.Reason = Violated, "convergence fails"
	case t.Refuting != nil:
		run := *t.Refuting
		shown, last = &run, run.Length
		if run.Ending != experiment.Finished && run.Ending != experiment.Missed {
			last = run.BeatsAt
		}
		result.Verdict, result.Reason = Violated, sampledHeadline(s.info, e.Cost, run)
	case shown != nil && s.plan.Witnesses:
		last = shown.Length
	default:
		shown = nil
	}
	if (recoverySearch{s.session}).legitimacyFor(p) >= 0 {
		first = 0 // the later states may be none that a run can begin in
	}
	s.ledger.set(p.id, result)
	if shown == nil {
		return nil
	}
	trace, err := s.trace(p, e, *shown, first, last, result.Verdict == Violated)
	if err == nil {
		result.Trace = trace
		if result.Verdict == Violated {
			result.Reason = trace.Headline
		}
		s.ledger.set(p.id, result)
	}
	return s.ledger.absorb(err)
}

// trace tells a part of a run that was measured, and confirms what it shows.
func (s sampleSearch) trace(
	p *property, e *experiment.Experiment, measured experiment.Run, first, last int, violates bool,
) (*counterexamples.Trace, error) {
	run, _, err := s.lab.Retell(s.retracer, e, measured.Number, first, last)
	if err != nil {
		return nil, err
	}
	j := sampledJudgement(s.info, p, measured)
	switch {
	case e.Closure && violates && (run.Omitted.Steps == 0 || measured.LeavesAt > 0):
		j, err = judgeInstability(s.retracer, p, run, instabilityEnding(measured))
	case e.Closure && violates:
		j.violates, j.Witness = true, false
	case run.Omitted.Steps == 0:
		j, err = s.judge(p, run)
	case last < measured.Length:
		j.Headline = "the run costs more than is claimed"
	}
	if err != nil {
		return nil, err
	}
	if j.violates != violates {
		return nil, retrace.Mismatch("%s", j.Headline)
	}
	j.Sampled = true
	return s.retracer.Trace(run, j.Finding)
}

func instabilityEnding(run experiment.Run) counterexamples.Finding {
	if run.LeavesAt > 0 {
		return counterexamples.Finding{Ending: counterexamples.Reaches}
	}
	return counterexamples.Finding{Ending: counterexamples.Final}
}

// judge measures a run that the narrator has told.
func (s sampleSearch) judge(p *property, run counterexamples.Run) (judgement, error) {
	measured, err := s.lab.Measure(s.retracer.Context, sampledCost(p), run)
	return sampledJudgement(s.info, p, measured), err
}

func sampledJudgement(info *system.Info, p *property, run experiment.Run) judgement {
	c := sampledCost(p)
	j := judgement{violates: run.Refutes(c)}
	j.Finding = counterexamples.Finding{
		Property: p.inTrace(), Witness: !j.violates, Headline: sampledHeadline(info, c, run),
		CountsFrom: run.CountsFrom, Sampled: true,
	}
	endsAnyway := run.Ending == experiment.Finished && c.Until == system.NoAtom
	if endsAnyway || run.Ending == experiment.Missed && c.Event == nil {
		j.Ending = counterexamples.Final
	}
	return j
}

func sampledHeadline(info *system.Info, c *system.Cost, run experiment.Run) string {
	var words string
	switch end := run.Ending; {
	case end == experiment.Finished && c.Event != nil:
		words = "the run reaches " + info.Atoms[c.Until].Text
	case end == experiment.Finished:
		words = fmt.Sprintf("the run costs %d", run.Cost)
	case end == experiment.Missed && c.Event != nil:
		words = "the run misses " + info.Atoms[c.Until].Text
	case end == experiment.Missed:
		words = "the run never reaches " + info.Atoms[c.Until].Text
	case end == experiment.Uncounted:
		words = "the run never reaches " + info.Atoms[c.From].Text
	default:
		words = fmt.Sprintf("the run is not over, and has cost %d", run.Cost)
	}
	if !run.Refutes(c) {
		return words
	}
	extreme := "maximum"
	if c.Aggregate == system.Min {
		extreme = "minimum"
	}
	return fmt.Sprintf("%s, but the %s is claimed to be %s %s", words, extreme, c.Compare, claimedBy(c))
}

// recordHit enters the run that ended at one of some watches.
func (s sampleSearch) recordHit(e *experiment.Experiment, hit *experiment.Run, watches []retrace.Watch) error {
	if hit.Watch != system.LimitReached {
		s.ledger.foundViolation(hit.Watch)
	}
	run, options, err := s.lab.Retell(s.retracer, e, hit.Number, 0, hit.Length)
	if err != nil {
		return err
	}
	last := run.State(len(run.Steps))
	steps, status, err := experiment.TellSteps(s.retracer, last, options)
	if err != nil {
		return err
	}
	watch := watches[slices.IndexFunc(watches, func(w retrace.Watch) bool { return w.ID == hit.Watch })]
	finding, failing := s.retracer.InStateOrStep(watch, last, steps, status)
	if finding == nil {
		return retrace.Mismatch("it shows nothing")
	}
	run.Steps = append(run.Steps, failing...)
	finding.Sampled, finding.MaybeNotShortest = true, len(run.Steps) > 0
	examples := retrace.Examples{watch.ID: {Run: run, Finding: *finding}}
	if err := (safetySearch{s.session}).recordExamples(watches, examples); err != nil {
		return err
	}
	s.ledger.stopAtHit()
	return nil
}

// replayInLab is replay, with a lab at hand if the trace is a sampled run of a figure.
func (r *replayer) replayInLab() (replayed *Replayed, err error) {
	if !r.stored.Sampled || r.property == nil || !isSampled(r.property.Property) {
		return r.replay()
	}
	err = sampleSearch{session: r.session}.withLab([]*property{r.property}, 1, func(s sampleSearch) error {
		r.lab = s.lab
		replayed, err = r.replay()
		return err
	})
	return replayed, err
}

// judgeSampled judges the replay of a sampled run of a figure by that run alone.
func (r *replayer) judgeSampled(stored counterexamples.Finding) (j judgement, err error) {
	p, search := r.property, sampleSearch{session: r.session, lab: r.lab}
	switch {
	case p.Kind == system.Stabilizes && !stored.Witness:
		j, err = judgeInstability(r.retracer, p, r.run, stored)
	case sampledCost(p).Counter == system.Time:
		return judgement{doubt: allRuns}, nil
	default:
		j, err = search.judge(p, r.run)
	}
	if err != nil || !j.violates || !r.run.Anywhere {
		return j, err
	}
	why, err := search.whyNoStart(p, r.run.First)
	if why != "" {
		j = judgement{Finding: counterexamples.Finding{Headline: why}}
	}
	return j, err
}
