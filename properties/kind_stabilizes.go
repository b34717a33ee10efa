package properties

import (
	"fmt"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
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
	pass := e.pass
	worst := figureBetween(pass.worstCase(), pass.worstCase())
	figures := new(pass.figures)
	figures.Worst = &worst
	halves := []struct {
		verdict        *Verdict
		counterexample func() (*stabilize.Run, error)
	}{
		{&figures.Closure, func() (*stabilize.Run, error) { return pass.Escape(e.ctx) }},
		{&figures.Convergence, func() (*stabilize.Run, error) { return divergence(e) }},
	}
	result := Result{Stabilization: figures}
	for _, half := range halves {
		path, err := half.counterexample()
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
func divergence(e evidence) (*stabilize.Run, error) {
	if e.pass.Stuck != nil {
		return &stabilize.Run{First: e.pass.Stuck}, nil
	}
	if e.pass.figures.Unbounded == 0 {
		return nil, nil
	}
	return e.pass.FairCycle(e.ctx)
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
	if !stabilize.Contains(space, run.First) {
		headline := fmt.Sprintf("state 0 is no configuration: no start state has these values of %v", space.Inputs)
		return judgement{Finding: counterexamples.Finding{Headline: headline}}, nil
	}
	return judgeInstability(s.retracer, p, run, stored)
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
