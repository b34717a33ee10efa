package model

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// claims is the code behind Info.Claims and Info.Atoms.
type claims[S comparable] struct {
	atoms      []func(*S) bool
	steps      map[int]func(before, after *S) bool // by claim
	bounds     []func(*S) bool
	boundAtoms []system.AtomID
	conditions map[*system.Formula]bool
	initial    []*system.Formula // the results of Initially
}

// Invariant claims that holds is true in every reachable state.
func (b *Builder[S]) Invariant(name string, holds func(*S) bool) {
	b.claimOf(system.Invariant, name, holds, caller())
}

// Reachable claims that holds is true in some reachable state.
func (b *Builder[S]) Reachable(name string, holds func(*S) bool) {
	b.claimOf(system.Reachable, name, holds, caller())
}

// Final claims that a run can end, and that holds is true wherever one can. A
// model with Final, Stabilizes or Termination is not checked for deadlock.
func (b *Builder[S]) Final(name string, holds func(*S) bool) {
	b.claimOf(system.FinalStates, name, holds, caller())
}

// StepInvariant claims that holds is true across every step.
func (b *Builder[S]) StepInvariant(name string, holds func(before, after *S) bool) {
	at := caller()
	if holds == nil {
		b.refuse(at, "%s needs a function", name)
	}
	if b.steps == nil {
		b.steps = map[int]func(before, after *S) bool{}
	}
	b.steps[len(b.info.Properties)] = holds
	b.claim(system.Property{Name: name, Kind: system.StepInvariant, Text: name, At: at, Atom: system.NoAtom})
}

// Bound keeps the search to the states where within is true. Once a state has
// been cut off, verdicts say so.
func (b *Builder[S]) Bound(within func(*S) bool) {
	if within == nil {
		b.refuse(caller(), "Bound needs a function")
	}
	b.bounds = append(b.bounds, within)
	if within != nil {
		b.boundAtoms = append(b.boundAtoms, b.atom("the bound", within, caller()))
	}
}

// Condition names a test of one state, for use in formulas, costs, Stabilizes
// and AlmostSurely.
func (b *Builder[S]) Condition(text string, holds func(*S) bool) *system.Formula {
	condition := &system.Formula{Op: system.Holds, Atom: b.atom(text, holds, caller()), Text: text}
	if b.conditions == nil {
		b.conditions = map[*system.Formula]bool{}
	}
	b.conditions[condition] = true
	return condition
}

// AlmostSurely claims that a Condition is reached with probability 1 under every
// fair scheduler.
func (b *Builder[S]) AlmostSurely(name string, goal *system.Formula) {
	at := caller()
	if atom := b.atomOf(goal, at); atom != system.NoAtom {
		b.claim(system.Property{Name: name, Kind: system.AlmostSurely, Text: "eventually " + goal.Text, At: at, Atom: atom})
	}
}

// Stabilizes claims that from every configuration every fair run reaches a
// Condition, and that no step leaves it. Configurations range over each Domain.
// Other fields are inputs: they keep their start values, and an action that
// changes one is a run-time error.
func (b *Builder[S]) Stabilizes(name string, legitimate *system.Formula) {
	at := caller()
	if atom := b.atomOf(legitimate, at); atom != system.NoAtom {
		b.claim(system.Property{Name: name, Kind: system.Stabilizes, Text: legitimate.Text, At: at, Atom: atom})
	}
}

func (b *Builder[S]) claimOf(kind system.PropertyKind, name string, holds func(*S) bool, at system.Position) {
	b.claim(system.Property{Name: name, Kind: kind, Text: name, At: at, Atom: b.atom(name, holds, at)})
}

func (b *Builder[S]) claim(claim system.Property) {
	switch {
	case claim.Name == "" || claim.Name == "deadlock" || claim.Name == "error":
		b.refuse(claim.At, "a claim cannot be named %q", claim.Name)
	case slices.ContainsFunc(b.info.Properties, func(other system.Property) bool { return other.Name == claim.Name }):
		b.refuse(claim.At, "there is already a claim named %s", claim.Name)
	}
	b.info.Properties = append(b.info.Properties, claim)
}

func (b *Builder[S]) atom(text string, holds func(*S) bool, at system.Position) system.AtomID {
	if holds == nil {
		b.refuse(at, "%s needs a function", text)
	}
	b.atoms = append(b.atoms, holds)
	b.info.Atoms = append(b.info.Atoms, system.Atom{Text: text, At: at})
	return system.AtomID(len(b.atoms) - 1)
}

func (b *Builder[S]) atomOf(condition *system.Formula, at system.Position) system.AtomID {
	if !b.conditions[condition] {
		b.refuse(at, "this takes a result of this model's Condition, not a longer formula")
		return system.NoAtom
	}
	return condition.Atom
}
