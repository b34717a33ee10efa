package properties

import (
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// holdsUnlessHit decides a kind whose watch is its only way to fail.
type holdsUnlessHit struct{}

func (holdsUnlessHit) decide(evidence, *property) (Result, error) { return Result{Verdict: Holds}, nil }

// An invariant is violated by a state in which its condition is false.
type invariant struct{ holdsUnlessHit }

func (invariant) needs(p system.Property, _ system.Assumptions) needs {
	return needs{watch: &explorer.Watch{Atom: p.Atom, Want: false}}
}

// A stepCheck is an assertion, or an invariant about steps. The system evaluates it, and
// reports a step that violates it as a system.Failure.
type stepCheck struct{ holdsUnlessHit }

func (stepCheck) needs(system.Property, system.Assumptions) needs {
	return needs{watch: &explorer.Watch{Atom: system.NoAtom, Failure: true}}
}

// noStateIs is violated by a state with some status, such as a deadlock.
type noStateIs struct {
	holdsUnlessHit
	status system.Status
}

func (k noStateIs) needs(system.Property, system.Assumptions) needs {
	return needs{watch: &explorer.Watch{Atom: system.NoAtom, Status: k.status}}
}

// reachable holds if its condition is true in some state.
type reachable struct{}

func (reachable) needs(p system.Property, _ system.Assumptions) needs {
	return needs{watch: &explorer.Watch{Atom: p.Atom, Want: true}, witness: true}
}

func (reachable) decide(e evidence, _ *property) (Result, error) {
	return missingState(e, "no reachable state satisfies it"), nil
}

// finalStates holds if some state is final, and its condition is true in all that are.
type finalStates struct{}

func (finalStates) needs(p system.Property, _ system.Assumptions) needs {
	return needs{watch: &explorer.Watch{Atom: p.Atom, Want: false, Status: system.Final}}
}

func (finalStates) decide(e evidence, _ *property) (Result, error) {
	if e.status&system.Final == 0 {
		return missingState(e, "no run ends: no final state is reachable"), nil
	}
	return Result{Verdict: Holds}, nil
}

// missingState is the result for a property that asks for a state which the search did not
// find. If a bound cut some step, that state may lie beyond it.
func missingState(e evidence, reason string) Result {
	if e.status&system.Cut != 0 {
		return Result{Reason: reason + " within the bounds"}
	}
	return Result{Verdict: Violated, Reason: reason}
}
