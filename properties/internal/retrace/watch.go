package retrace

import (
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// A Watch is a kind of state or step that settles a property, or that is an error in
// the model. Searches, simulation, shrinking and replay all share this one definition.
type Watch struct {
	// ID is the index of the property, system.RunTimeError or system.LimitReached.
	ID int
	// Property is what traces and results call it.
	Property counterexamples.Property
	// Match says which states or steps hit the watch.
	Match explorer.Watch
	// Witness says that a hit makes the property hold. Otherwise a hit violates it.
	Witness bool
	// Advice is that of the finding, where a state hits the watch.
	Advice string
}

// IsError reports whether the watch is for a run-time error or a limit, not a property.
func (w Watch) IsError() bool { return w.ID < 0 }

// Refutes reports whether a hit violates a property.
func (w Watch) Refutes() bool { return !w.IsError() && !w.Witness }

// MatchesState reports whether a state with some status and atoms hits the watch.
func (w Watch) MatchesState(status system.Status, atoms []uint64) bool {
	match := &w.Match
	return !match.Failure && status&match.Status == match.Status &&
		(match.Atom == system.NoAtom || match.Atom.In(atoms) == match.Want)
}

// OnStep returns what a step shows of the watch, or nil.
func (w Watch) OnStep(step system.Step) *counterexamples.Finding {
	for _, problem := range step.Problems {
		if problem.Property == w.ID {
			return w.findingOf(problem, counterexamples.Fails)
		}
	}
	return nil
}

// InState returns what a state shows of a property's watch, or nil. If the watch's
// condition cannot be evaluated there, it returns the problem instead.
func (w Watch) InState(
	narrator system.Narrator, state system.State, status system.Status,
) (*counterexamples.Finding, *system.Problem) {
	match := w.Match
	if match.Failure || status&match.Status != match.Status {
		return nil, nil
	}
	finding := &counterexamples.Finding{Property: w.Property, Witness: w.Witness, Advice: w.Advice}
	if match.Atom != system.NoAtom {
		holds, why, problem := narrator.Judge(state, match.Atom)
		if problem != nil || holds != match.Want {
			return nil, problem
		}
		finding.Reasons = why
	}
	switch match.Status {
	case system.Final:
		finding.Ending = counterexamples.Final
	case system.Stuck:
		finding.Ending = counterexamples.Stuck
		finding.Headline = "nothing is enabled"
	case system.Unread:
		finding.Ending = counterexamples.Stuck
		finding.Headline = "nothing is enabled, and mail is still unread"
	}
	return finding, nil
}

func (w Watch) findingOf(problem system.Problem, ending counterexamples.Ending) *counterexamples.Finding {
	return &counterexamples.Finding{
		Property: w.Property, Headline: problem.Message, At: problem.At, Reasons: problem.Why, Ending: ending,
	}
}
