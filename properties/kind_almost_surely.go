package properties

import (
	"errors"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
	"github.com/mc/mc/properties/internal/retrace"
)

// almostSurely holds if its condition comes true, or its formula is satisfied, with probability 1
// under every fair scheduler.
type almostSurely struct{}

func (almostSurely) needs(system.Property, system.Assumptions) needs {
	return needs{graph: true, picks: true}
}

func (k almostSurely) decide(e evidence, p *property) (result Result, err error) {
	if p.Formula != nil {
		result, err = refuteFormula(e.ctx, e.session, e.graph, p, e.graph.logic().WithChance())
	} else {
		result, err = k.decideGoal(e, p)
	}
	if errors.Is(err, cost.ErrDrift) {
		return Result{Reason: err.Error()}, nil
	}
	return result, err
}

// decideGoal is for "eventually P", which needs no automaton.
func (k almostSurely) decideGoal(e evidence, p *property) (Result, error) {
	path, err := cost.Avoid(e.ctx, costInput(e), p.Atom)
	if err != nil {
		return Result{}, err
	}
	if path == nil {
		return Result{Verdict: Holds}, nil
	}
	e.ledger.foundViolation(p.id)
	example, err := followCostRun(e, p, path)
	if err != nil {
		return Result{}, err
	}
	j, err := k.avoids(e.retracer, p, example.Run, example.Finding)
	if err != nil {
		return Result{}, err
	}
	j.Advice = adviseOnAvoidance(e.retracer, p, example.Run, loopStart(example.Run, j.Finding))
	return j.violation(e.retracer, example.Run)
}

func (k almostSurely) judgeRun(
	s *session, p *property, run counterexamples.Run, stored counterexamples.Finding,
) (j judgement, err error) {
	if p.Formula != nil {
		j, err = judgeFormula(s.retracer, p, run, loopStart(run, stored))
	} else {
		j, err = k.avoids(s.retracer, p, run, stored)
	}
	if j.violates {
		// One run that violates the property does not show that a scheduler can force it.
		j.violates = false
		j.doubt = allRuns
		j.ifHolds = "the run is possible, but has probability 0"
	}
	return j, err
}

func (almostSurely) avoids(
	r *retrace.Retracer, p *property, run counterexamples.Run, stored counterexamples.Finding,
) (judgement, error) {
	goal := r.Info.Atoms[p.Atom].Text
	ifLoops := "from the loop on, a fair scheduler can avoid " + goal + " whatever is drawn"
	return judgeAvoidance(r, p, run, stored, ifLoops, "the run ends without "+goal)
}
