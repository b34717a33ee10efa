package model

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// Temporal declares that every fair run satisfies a formula over Conditions. Each
// Condition must stand under Always, Eventually, Until, LeadsTo or Initially.
func (b *Builder[S]) Temporal(name string, formula *Formula) {
	at := caller()
	foreign := func(f *Formula) bool {
		return f == nil || !wellFormed(f) || f.Op == system.Holds && !b.conditions[f]
	}
	if formula.Contains(foreign) {
		b.refuse(at, "%s must be made of this model's Conditions", name)
		return
	}
	b.refuseUntimed(name, formula, at)
	b.addProperty(system.Property{
		Name: name, Kind: system.Temporal, Text: formula.Text, At: at, Atom: system.NoAtom, Formula: formula,
	})
}

// Initially is true of a run if f is true at its start. It may not stand under
// Always, Eventually, Until or LeadsTo.
func (b *Builder[S]) Initially(f *Formula) *Formula {
	text := "initially " + f.AsOperand()
	initially := &Formula{Op: system.And, Atom: system.NoAtom, Args: []*Formula{f}, Text: text}
	b.initial = append(b.initial, initially)
	return initially
}

func (b *Builder[S]) isInitial(f *Formula) bool { return slices.Contains(b.initial, f) }

// refuseUntimed refuses the conditions that would be judged only in start states
// without saying so, and an Initially that would be judged in others too.
func (b *Builder[S]) refuseUntimed(name string, f *Formula, at system.Position) {
	switch {
	case b.isInitial(f):
	case f.Op == system.Holds:
		b.refuse(at, "%s would judge the condition %q only in start states; "+
			"put it under Always or Eventually, or pass it to Initially if that is meant", name, f.Text)
	case f.Op == system.Not || f.Op == system.And || f.Op == system.Or:
		for _, arg := range f.Args {
			b.refuseUntimed(name, arg, at)
		}
	case f.Contains(b.isInitial):
		b.refuse(at, "%s has Initially under Always, Eventually, Until or LeadsTo; move it outside them", name)
	}
}

// wellFormed reports whether the operator has as many arguments as it takes.
func wellFormed(f *Formula) bool {
	switch f.Op {
	case system.Holds, system.Terminates:
		return len(f.Args) == 0
	case system.Not, system.Always, system.Eventually:
		return len(f.Args) == 1
	case system.Until, system.LeadsTo:
		return len(f.Args) == 2
	default:
		return f.Op == system.And || f.Op == system.Or
	}
}
