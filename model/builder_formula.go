package model

import "slices"

// Temporal claims that every fair run satisfies a formula over Conditions. Each
// Condition must stand under Always, Eventually, Until, LeadsTo or Initially.
func (b *Builder[S]) Temporal(name string, formula *Formula) {
	at := caller()
	foreign := func(f *Formula) bool { return f == nil || !f.wellFormed() || f.Op == Holds && !b.conditions[f] }
	if formula.contains(foreign) {
		b.refuse(at, "%s must be made of this model's Conditions", name)
		return
	}
	b.refuseUntimed(name, formula, at)
	b.claim(Claim{Name: name, Kind: Temporal, Text: formula.Text, At: at, Atom: NoAtom, Formula: formula})
}

// Initially is true of a run if f is true at its start. It may not stand under
// Always, Eventually, Until or LeadsTo.
func (b *Builder[S]) Initially(f *Formula) *Formula {
	initially := &Formula{Op: And, Atom: NoAtom, Args: []*Formula{f}, Text: "initially " + f.operand()}
	b.initial = append(b.initial, initially)
	return initially
}

func (b *Builder[S]) isInitial(f *Formula) bool { return slices.Contains(b.initial, f) }

// refuseUntimed refuses the conditions that would be judged only in start states
// without saying so, and an Initially that would be judged in others too.
func (b *Builder[S]) refuseUntimed(name string, f *Formula, at Position) {
	switch {
	case b.isInitial(f):
	case f.Op == Holds:
		b.refuse(at, "%s would judge the condition %q only in start states; "+
			"put it under Always or Eventually, or pass it to Initially if that is meant", name, f.Text)
	case f.Op == Not || f.Op == And || f.Op == Or:
		for _, arg := range f.Args {
			b.refuseUntimed(name, arg, at)
		}
	case f.contains(b.isInitial):
		b.refuse(at, "%s has Initially under Always, Eventually, Until or LeadsTo; move it outside them", name)
	}
}
