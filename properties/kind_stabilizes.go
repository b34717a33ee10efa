package properties

import (
	"context"
	"fmt"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/stabilize"
)

// stabilizes holds if no step leaves the legitimate configurations (closure), and every
// fair run from any configuration reaches one (convergence).
type stabilizes struct{}

func (stabilizes) needs(p system.Property, _ system.Assumptions) needs {
	return needs{pass: true, goal: p.Atom}
}

func (k stabilizes) decide(e evidence, p *property) (Result, error) {
	if e.pass != nil {
		return k.judge(e, p, e.pass.figures, e.pass.Escape, e.pass.divergence)
	}
	found, err := stabilize.OnGraph(e.ctx, fair.New(e.graph.Graph, e.graph.labels), p.Atom)
	if err != nil {
		return Result{}, err
	}
	figures := Stabilization{Inputs: e.inputs}
	figures.setSmallCounts(found.Configurations, found.Unbounded, found.Histogram)
	return k.judge(e, p, figures, found.Escape, found.Divergence)
}

// A runFinder returns a run of some kind, or nil if there is none.
type runFinder func(context.Context) (*stabilize.Run, error)

// judge completes the figures, which have only the counts and the inputs so far.
func (k stabilizes) judge(
	e evidence, p *property, figures Stabilization, escape, divergence runFinder,
) (Result, error) {
	figures.Worst = new(figureBetween(figures.worstCase(), figures.worstCase()))
	halves := []struct {
		verdict        *Verdict
		counterexample runFinder
	}{{&figures.Closure, escape}, {&figures.Convergence, divergence}}
	result := Result{Stabilization: &figures}
	for _, half := range halves {
		path, err := half.counterexample(e.ctx)
		stop := e.ledger.stopFor(err)
		switch {
		case stop != Finished && path != nil:
			*half.verdict = Violated
			e.ledger.foundViolation(p.id)
			if result.Trace == nil {
				result.Reason = e.ledger.refuted[p.id].Reason
			}
		case stop != Finished:
			if result.Trace == nil {
				result.Reason = e.ledger.stopReason
			}
		case err != nil:
			return Result{}, err
		case path == nil:
			*half.verdict = Holds
		default:
			*half.verdict = Violated
			e.ledger.foundViolation(p.id)
			if result.Trace != nil {
				continue
			}
			result.Trace, err = k.trace(e.retracer, p, path)
			if err != nil {
				return Result{}, err
			}
			result.Reason = result.Trace.Headline
		}
	}
	result.Verdict = figures.Closure.And(figures.Convergence)
	return result, nil
}

// divergence returns a fair run that never becomes legitimate, or nil.
func (p *configurationPass) divergence(ctx context.Context) (*stabilize.Run, error) {
	if p.Stuck != nil {
		return &stabilize.Run{First: p.Stuck}, nil
	}
	if p.figures.Unbounded == 0 {
		return nil, nil
	}
	return p.FairCycle(ctx)
}

func (stabilizes) trace(r *retrace.Retracer, p *property, path *stabilize.Run) (*counterexamples.Trace, error) {
	example, err := followPassRun(r, p, path)
	if err != nil {
		return nil, err
	}
	j, err := judgeInstability(r, p, example.Run, example.Finding)
	if err != nil {
		return nil, err
	}
	j.Advice = adviseOnAvoidance(r, p, example.Run, loopStart(example.Run, j.Finding))
	result, err := j.violation(r, example.Run)
	return result.Trace, err
}

func (stabilizes) judgeRun(
	s *session, p *property, run counterexamples.Run, stored counterexamples.Finding,
) (judgement, error) {
	// Only a run that breaks closure may stop where it could go on.
	if stored.Ending != counterexamples.Reaches {
		unfair, err := s.retracer.WhyUnfair(run, loopStart(run, stored))
		if err != nil || unfair != "" {
			return judgement{doubt: unfair}, err
		}
	}
	space, err := s.system.Configurations(s.ctx)
	if err != nil {
		return judgement{}, err
	}
	if why, err := (recoverySearch{s}).whyNoConfiguration(space, p.id, run.First); err != nil || why != "" {
		return judgement{Finding: counterexamples.Finding{Headline: why}}, err
	}
	return judgeInstability(s.retracer, p, run, stored)
}

// whyNoConfiguration says why a stabilizes property does not range over the first state of a run, or returns "".
func (s recoverySearch) whyNoConfiguration(space *system.Space, legitimacy int, first system.State) (string, error) {
	if !stabilize.Contains(space, first) {
		why := fmt.Sprintf("state 0 is no configuration: no start state has these values of %v", space.Inputs)
		if s.info.Assumptions.Has("garbage") {
			why += ", or its links hold more than the fault garbage allows"
		}
		return why, nil
	}
	if len(space.Corruptions) == 0 {
		return "", nil
	}
	near, err := s.configurations(space, legitimacy)
	if err != nil || near.Find(first) >= 0 {
		return "", err
	}
	return "state 0 is further from every legitimate configuration than the fault corrupt allows", nil
}

// judgeInstability says whether a run that ends as stored breaks closure or convergence.
func judgeInstability(
	r *retrace.Retracer, p *property, run counterexamples.Run, stored counterexamples.Finding,
) (judgement, error) {
	last := len(run.Steps)
	if last == 0 || stored.Ending != counterexamples.Reaches {
		return judgeAvoidance(r, p, run, stored,
			"convergence fails: a fair cycle never becomes legitimate",
			"convergence fails: stuck in a configuration that is not legitimate")
	}
	finding := counterexamples.Finding{Property: p.inTrace()}
	before, _, _ := r.Narrator.Judge(run.State(last-1), p.Atom)
	after, why, problem := r.Narrator.Judge(run.State(last), p.Atom)
	if !before || after || problem != nil {
		finding.Headline = "the step does not leave the legitimate configurations"
		return judgement{Finding: finding}, nil
	}
	finding.Headline = "closure fails: a step leaves the legitimate configurations"
	finding.Reasons = why
	return judgement{Finding: finding, violates: true}, nil
}
