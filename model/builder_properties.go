package model

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// Invariant declares that holds is true in every reachable state.
func (b *Builder[S]) Invariant(name string, holds func(*S) bool) {
	b.addStateProperty(system.Invariant, name, holds, caller())
}

// Reachable declares that holds is true in some reachable state.
func (b *Builder[S]) Reachable(name string, holds func(*S) bool) {
	b.addStateProperty(system.Reachable, name, holds, caller())
}

// AlwaysReachable declares that from every reachable state some state can be reached in
// which holds is true.
func (b *Builder[S]) AlwaysReachable(name string, holds func(*S) bool) {
	b.addStateProperty(system.AlwaysReachable, name, holds, caller())
}

// Inductive declares that holds is true in every start state, and that every step from any
// state where it is true keeps it, whether or not that state is reachable. Every field of
// the state needs a Domain.
func (b *Builder[S]) Inductive(name string, holds func(*S) bool) {
	b.addStateProperty(system.Inductive, name, holds, caller())
}

// AllowDeadlock switches off the built-in check that some action is enabled in every state.
func (b *Builder[S]) AllowDeadlock() { b.declared.DeadlockAllowed = true }

// Final declares that a run can end, and that holds is true wherever one can. A
// model with Final, Stabilizes or Termination is not checked for deadlock.
func (b *Builder[S]) Final(name string, holds func(*S) bool) {
	b.addStateProperty(system.FinalStates, name, holds, caller())
}

// StepInvariant declares that holds is true across every step.
func (b *Builder[S]) StepInvariant(name string, holds func(before, after *S) bool) {
	at := caller()
	if holds == nil {
		b.refuse(at, "%s needs a function", name)
	}
	b.declared.StepInvariants[len(b.declared.Info.Properties)] = holds
	b.addProperty(system.Property{Name: name, Kind: system.StepInvariant, Text: name, At: at, Atom: system.NoAtom})
}

// Bound keeps the search to the states where within is true. Once a state has
// been cut off, verdicts say so.
func (b *Builder[S]) Bound(within func(*S) bool) {
	if within == nil {
		b.refuse(caller(), "Bound needs a function")
		return
	}
	b.declared.Bounds = append(b.declared.Bounds, b.atom("the bound", within, caller()))
}

// Condition names a test of one state, for use in formulas, costs, Stabilizes
// and AlmostSurely.
func (b *Builder[S]) Condition(text string, holds func(*S) bool) *Formula {
	condition := &Formula{Op: system.Holds, Atom: b.atom(text, holds, caller()), Text: text}
	b.conditions[condition] = true
	return condition
}

// Stabilizes declares that from every configuration every fair run reaches a
// Condition, and that no step leaves it. Configurations range over each Domain.
// Other fields are inputs: they keep their start values, and an action that
// changes one is a run-time error.
func (b *Builder[S]) Stabilizes(name string, legitimate *Formula) {
	at := caller()
	atom := b.atomOf(legitimate, at)
	if atom != system.NoAtom {
		b.addProperty(system.Property{Name: name, Kind: system.Stabilizes, Text: legitimate.Text, At: at, Atom: atom})
	}
}

func (b *Builder[S]) addStateProperty(kind system.PropertyKind, name string, holds func(*S) bool, at system.Position) {
	b.addProperty(system.Property{Name: name, Kind: kind, Text: name, At: at, Atom: b.atom(name, holds, at)})
}

func (b *Builder[S]) addProperty(property system.Property) {
	sameName := func(other system.Property) bool { return other.Name == property.Name }
	switch {
	case property.Name == "" || property.Name == "deadlock" || property.Name == "error":
		b.refuse(property.At, "a property cannot be named %q", property.Name)
	case slices.ContainsFunc(b.declared.Info.Properties, sameName):
		b.refuse(property.At, "there is already a property named %s", property.Name)
	}
	b.declared.Info.Properties = append(b.declared.Info.Properties, property)
}

func (b *Builder[S]) atom(text string, holds func(*S) bool, at system.Position) system.AtomID {
	if holds == nil {
		b.refuse(at, "%s needs a function", text)
	}
	b.declared.Atoms = append(b.declared.Atoms, holds)
	b.declared.Info.Atoms = append(b.declared.Info.Atoms, system.Atom{Text: text, At: at})
	return system.AtomID(len(b.declared.Atoms) - 1)
}

func (b *Builder[S]) atomOf(condition *Formula, at system.Position) system.AtomID {
	if !b.conditions[condition] {
		b.refuse(at, "this takes a result of this model's Condition, not a longer formula")
		return system.NoAtom
	}
	return condition.Atom
}
