package properties

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// inductive holds if its condition is true in every start state, and every step from any state of
// the declared types that satisfies it keeps it.
type inductive struct{}

func (inductive) needs(system.Property, system.Assumptions) needs { return needs{induction: true} }

func (inductive) decide(e evidence, p *property) (Result, error) {
	answer := e.induction
	var run counterexamples.Run
	var err error
	switch {
	case answer.Source != nil:
		run, err = breakingStep(e.retracer, p, answer.Source, answer.Target)
	case answer.Forks != nil:
		run, err = startAlong(e.retracer, answer.Forks)
	case answer.Start != nil:
		run.First = answer.Start
	case answer.StartFails:
		run, err = failingStart(e.retracer)
	case answer.AtLimit:
		return Result{Reason: "some state of the declared types meets a value too large to store"}, nil
	default:
		return Result{Verdict: Holds}, nil
	}
	if errors.Is(err, retrace.ErrTooManySteps) {
		return Result{Verdict: Violated, Reason: unlistedRun}, nil
	}
	if err != nil {
		return Result{}, err
	}
	return judgeInduction(e.retracer, p, run).violation(e.retracer, run)
}

// breakingStep returns the run of one step from a state that does not keep the condition.
// Its target may be nil.
func breakingStep(r *retrace.Retracer, p *property, source, target system.State) (counterexamples.Run, error) {
	steps, err := stepsToward(r, source, target)
	if err != nil {
		return counterexamples.Run{}, err
	}
	for i := range steps {
		run := counterexamples.Run{First: source, Anywhere: true, Steps: steps[i : i+1]}
		if judgeInductiveStep(r, p, steps[i]).violates {
			return run, nil
		}
	}
	return counterexamples.Run{}, retrace.Mismatch("every step keeps %s", p.Name)
}

// stepsToward returns the step from a state to a target or, if that is nil, all its steps.
func stepsToward(r *retrace.Retracer, source, target system.State) ([]system.Step, error) {
	if target == nil {
		steps, _, err := r.AllSteps(source)
		return steps, err
	}
	step, err := r.StepInto(source, target, nil)
	if step == nil {
		return nil, err
	}
	return []system.Step{*step}, err
}

// startAlong returns the run of no steps whose start takes some forks. It spares a walk through all the starts.
func startAlong(r *retrace.Retracer, forks []int64) (counterexamples.Run, error) {
	var init *system.Step
	var err error
	if teller, can := r.Narrator.(system.StartTeller); can {
		init, err = teller.TellStart(r.Context, system.Following(forks))
	}
	if init == nil {
		return counterexamples.Run{}, cmp.Or(err, retrace.Mismatch("its start is missing"))
	}
	return counterexamples.Run{First: init.Target, Init: init, Forks: forks}, err
}

func failingStart(r *retrace.Retracer) (counterexamples.Run, error) {
	example, err := r.Confirm(errorWatch(system.RunTimeError, ErrorProperty), nil, nil)
	if err != nil {
		return counterexamples.Run{}, err
	}
	if example == nil {
		return counterexamples.Run{}, retrace.Mismatch("no start fails")
	}
	return example.Run, nil
}

func (inductive) judgeRun(
	s *session, p *property, run counterexamples.Run, _ counterexamples.Finding,
) (judgement, error) {
	return judgeInduction(s.retracer, p, run), nil
}

// judgeInduction says whether the start of a run, or its one step from an arbitrary state, refutes the property.
func judgeInduction(r *retrace.Retracer, p *property, run counterexamples.Run) judgement {
	if !run.Anywhere {
		start := system.Step{Target: run.First}
		if run.Init != nil {
			start = *run.Init
		}
		return judgeArrival(r, p, start, theStart)
	}
	if len(run.Steps) != 1 {
		return judgement{doubt: "the run is not a single step"}
	}
	for _, atom := range append([]system.AtomID{p.Atom}, p.Within...) {
		holds, _, problem := r.Narrator.Judge(run.First, atom)
		switch {
		case problem != nil && problem.Property == system.LimitReached:
			return judgement{doubt: problem.Message}
		case !holds && atom == p.Atom:
			return judgement{Finding: counterexamples.Finding{Headline: "state 0 does not satisfy " + p.Name}}
		case !holds:
			return judgement{doubt: "state 0 lies outside the bounds"}
		}
	}
	return judgeInductiveStep(r, p, run.Steps[0])
}

// judgeInductiveStep judges a step from a state that satisfies the condition.
func judgeInductiveStep(r *retrace.Retracer, p *property, step system.Step) judgement {
	j := judgeArrival(r, p, step, theStep)
	if j.violates {
		j.Advice = "State 0 satisfies " + p.Name + ", but need not be reachable. " +
			"If no run gets there, add a conjunct that rules it out."
	}
	return j
}

// The subjects of a headline.
const theStart, theStep = "the start", "the step"

// judgeArrival says whether a step fails to get to a state that satisfies the condition.
func judgeArrival(r *retrace.Retracer, p *property, step system.Step, subject string) judgement {
	finding := counterexamples.Finding{Property: p.inTrace()}
	var problem *system.Problem
	if i := slices.IndexFunc(step.Problems, func(p system.Problem) bool { return p.Property < 0 }); i >= 0 {
		problem = &step.Problems[i]
		finding.Ending = counterexamples.Fails
		finding.Headline = subject + " meets an error: "
	} else {
		// A step that a bound cuts, or that is ruled out after an assertion has failed, leads nowhere.
		holds := step.Target == nil || step.Label.Cut
		if !holds {
			holds, finding.Reasons, problem = r.Narrator.Judge(step.Target, p.Atom)
		}
		if holds {
			return judgement{Finding: counterexamples.Finding{Headline: "the run no longer violates " + p.Name}}
		}
		finding.Headline = "after " + subject + ", the condition meets an error: "
	}
	switch {
	case problem == nil && subject == theStart:
		finding.Headline = "it is false in a start state"
	case problem == nil:
		finding.Headline = "the step leads from a state that satisfies it to one that does not"
	case problem.Property == system.LimitReached:
		return judgement{doubt: problem.Message}
	default:
		finding.Headline += problem.Message
		finding.At, finding.Reasons = problem.At, problem.Why
	}
	return judgement{Finding: finding, violates: true}
}
