package properties

import (
	"cmp"
	"context"
	"errors"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/ltl"
	"github.com/mc/mc/properties/internal/retrace"
)

// temporal holds if every fair run satisfies its formula.
type temporal struct{}

func (temporal) needs(p system.Property, _ system.Assumptions) needs {
	n := needs{graph: true, acceptsCuts: true, compact: func() bool { return ltl.IsDirect(p.Formula) }}
	// A finite run refutes "always P", since fairness lets every finite run go on.
	if f := p.Formula; f.Op == system.Always && f.Args[0].Op == system.Holds {
		n.watch = &explorer.Watch{Atom: f.Args[0].Atom, Want: false}
	}
	return n
}

func (k temporal) decide(e evidence, p *property) (Result, error) {
	result, err := k.refute(e.ctx, e.session, e.graph, p)
	if err != nil || result.Verdict != Holds || e.status&system.Cut == 0 {
		return result, err
	}
	cuts, err := e.graph.cuts()
	if err != nil {
		return Result{}, err
	}
	if doubt := cuts.doubt(p.Formula); doubt != "" {
		return Result{Reason: doubt}, nil
	}
	return result, nil
}

// refute looks for a fair run of the graph that violates the formula.
func (temporal) refute(ctx context.Context, s *session, g *labelledGraph, p *property) (Result, error) {
	return refuteFormula(ctx, s, g, p, g.logic())
}

// refuteFormula gives the verdict of a checker, with the run that it found.
func refuteFormula(
	ctx context.Context, s *session, g *labelledGraph, p *property, logic *ltl.Checker,
) (Result, error) {
	lasso, err := logic.Counterexample(ctx, s.retracer.Context, p.Formula)
	if lasso != nil || errors.Is(err, ltl.ErrUntraced) {
		s.ledger.foundViolation(p.id)
	}
	switch {
	case errors.Is(err, ltl.ErrTooLarge):
		return Result{Reason: err.Error()}, nil
	case err != nil:
		return Result{}, err
	case lasso == nil:
		return Result{Verdict: Holds}, nil
	}
	run, err := s.retracer.Follow(g.State(lasso.Stem.First), logic.Offsets(lasso))
	if err != nil {
		return Result{}, err
	}
	j, err := judgeFormula(s.retracer, p, run, len(lasso.Stem.Edges))
	if err != nil {
		return Result{}, err
	}
	if p.Kind == system.Temporal {
		j.Advice = adviseOnLasso(s.retracer, g.Graph, lasso, run)
	}
	return j.violation(s.retracer, run)
}

func (temporal) judgeRun(
	s *session, p *property, run counterexamples.Run, stored counterexamples.Finding,
) (judgement, error) {
	return judgeFormula(s.retracer, p, run, loopStart(run, stored))
}

// judgeFormula judges, by the narrator alone, a run that repeats the steps after state
// loop, or that ends there if it has no more.
func judgeFormula(r *retrace.Retracer, p *property, run counterexamples.Run, loop int) (judgement, error) {
	unfair, err := r.WhyUnfair(run, loop)
	if err != nil || unfair != "" {
		return judgement{doubt: unfair}, err
	}
	var problem *system.Problem
	holds := func(state int, atom system.AtomID) bool {
		if r.Context.Err() != nil {
			return false
		}
		holds, _, failure := r.Narrator.Judge(run.State(state), atom)
		problem = cmp.Or(problem, failure)
		return holds
	}
	word := ltl.Word{Len: len(run.Steps), Loop: loop, Atoms: r.Info.Atoms, Holds: holds}
	finding := counterexamples.Finding{Property: p.inTrace(), Ending: counterexamples.Loops, Loop: loop}
	if loop == len(run.Steps) {
		word.Len++
		word.Ends = true
		finding = counterexamples.Finding{Property: p.inTrace(), Ending: counterexamples.Final}
	}
	if ltl.SeesMoves(p.Formula) {
		word.SeeSteps(run.Steps)
	}
	j := judgement{Finding: finding}
	satisfied := word.Satisfies(p.Formula)
	switch {
	case r.Context.Err() != nil:
		return j, r.Context.Err()
	case problem != nil:
		j.Headline = "the property cannot be evaluated: " + problem.Message
	case satisfied:
		j.Headline = "the run satisfies " + p.Name
	default:
		var awaited []system.AtomID
		j.Headline, awaited = word.Explain(p.Formula)
		for _, atom := range awaited {
			_, why, _ := r.Narrator.Judge(run.State(len(run.Steps)), atom)
			j.Reasons = append(j.Reasons, why...)
		}
		j.violates = true
	}
	return j, nil
}
