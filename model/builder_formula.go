package model

import (
	"slices"

	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// Temporal declares that every fair run satisfies a formula over Conditions and Taken.
// Each of them must stand under Always, Eventually, Until, LeadsTo or Initially.
func (b *Builder[S]) Temporal(name string, formula *Formula) {
	b.addFormula(name, system.Temporal, formula, caller())
}

// AlmostSurely declares that a formula, as for Temporal, is satisfied with probability 1 under
// every fair scheduler. A Condition alone stands for its Eventually.
func (b *Builder[S]) AlmostSurely(name string, formula *Formula) {
	if formula != nil && formula.Op == system.Holds {
		formula = &Formula{
			Op: system.Eventually, Atom: system.NoAtom, Args: []*Formula{formula}, Text: "eventually " + formula.Text,
		}
	}
	b.addFormula(name, system.AlmostSurely, formula, caller())
}

func (b *Builder[S]) addFormula(name string, kind system.PropertyKind, formula *Formula, at system.Position) {
	foreign := func(f *Formula) bool {
		return f == nil || !wellFormed(f) || f.Op == system.Holds && !b.conditions[f]
	}
	if formula.Contains(foreign) {
		b.refuse(at, "%s must be made of this model's Conditions", name)
		return
	}
	b.refuseUntimed(name, formula, at)
	property := system.Property{Name: name, Kind: kind, Text: formula.Text, At: at, Atom: system.NoAtom}
	property.SetFormula(formula)
	b.addProperty(property)
}

// Initially is true of a run if f is true at its start. It may not stand under
// Always, Eventually, Until or LeadsTo.
func (b *Builder[S]) Initially(f *Formula) *Formula {
	text := "initially " + f.AsOperand()
	initially := &Formula{Op: system.And, Atom: system.NoAtom, Args: []*Formula{f}, Text: text}
	b.initial = append(b.initial, initially)
	return initially
}

// Taken is true where the step into the state took an action of this name, whichever process
// it belongs to. It is false in a start state, and while a run stays in the state where it ended.
func (b *Builder[S]) Taken(action string) *Formula {
	return taken(system.MovePattern{Action: action, AnyProcess: true}, action)
}

// Taken is [Builder.Taken] for an action of this process alone.
func (p Process[S]) Taken(action string) *Formula {
	name := p.builder.declared.Info.Processes[p.ID]
	return taken(system.MovePattern{Action: action, Process: p.ID}, name+"."+action)
}

func taken(move system.MovePattern, text string) *Formula {
	return &Formula{Op: system.Taken, Atom: system.NoAtom, Move: move, Text: "taken(" + text + ")"}
}

// unknownActions returns a mistake for each Taken of an action that has not been declared.
func (b *Builder[S]) unknownActions() (mistakes []error) {
	var movers []system.Mover
	for _, rule := range b.declared.Rules {
		movers = append(movers, rule.Mover)
	}
	for _, p := range b.declared.Info.Properties {
		var unknown *Formula
		isUnknown := func(f *Formula) bool {
			unknown = f
			return f.Op == system.Taken && !f.Move.In(movers)
		}
		if p.Formula != nil && p.Formula.Contains(isUnknown) {
			const format = "%s has %s, but there is no such action"
			mistakes = append(mistakes, usercode.ErrorAt(p.At, format, p.Name, unknown.Text))
		}
	}
	return mistakes
}

func (b *Builder[S]) isInitial(f *Formula) bool { return slices.Contains(b.initial, f) }

// refuseUntimed refuses the conditions that would be judged only in start states
// without saying so, and an Initially that would be judged in others too.
func (b *Builder[S]) refuseUntimed(name string, f *Formula, at system.Position) {
	switch {
	case b.isInitial(f):
	case f.Op == system.Holds || f.Op == system.Taken:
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
	case system.Holds, system.Terminates, system.Taken:
		return len(f.Args) == 0
	case system.Not, system.Always, system.Eventually:
		return len(f.Args) == 1
	case system.Until, system.LeadsTo:
		return len(f.Args) == 2
	default:
		return f.Op == system.And || f.Op == system.Or
	}
}
