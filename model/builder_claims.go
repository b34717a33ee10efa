package model

import (
	"math/big"
	"slices"
)

// claims is the code behind Info.Claims and Info.Atoms.
type claims[S comparable] struct {
	atoms      []func(*S) bool
	steps      map[int]func(before, after *S) bool // by claim
	bounds     []func(*S) bool
	boundAtoms []AtomID
	conditions map[*Formula]bool
}

// Invariant claims that holds is true in every reachable state.
func (b *Builder[S]) Invariant(name string, holds func(*S) bool) {
	b.claimOf(Invariant, name, holds, caller())
}

// Reachable claims that holds is true in some reachable state.
func (b *Builder[S]) Reachable(name string, holds func(*S) bool) {
	b.claimOf(Reachable, name, holds, caller())
}

// Final claims that a run can end, and that holds is true wherever one can. A
// model with Final, Stabilizes or Termination is not checked for deadlock.
func (b *Builder[S]) Final(name string, holds func(*S) bool) {
	b.claimOf(FinalStates, name, holds, caller())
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
	b.steps[len(b.info.Claims)] = holds
	b.claim(Claim{Name: name, Kind: StepInvariant, Text: name, At: at, Atom: NoAtom})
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
func (b *Builder[S]) Condition(text string, holds func(*S) bool) *Formula {
	condition := &Formula{Op: Holds, Atom: b.atom(text, holds, caller()), Text: text}
	if b.conditions == nil {
		b.conditions = map[*Formula]bool{}
	}
	b.conditions[condition] = true
	return condition
}

// Temporal claims that every fair run satisfies a formula over Conditions.
func (b *Builder[S]) Temporal(name string, formula *Formula) {
	at := caller()
	if formula.contains(func(f *Formula) bool { return f == nil || !f.wellFormed() || f.Op == Holds && !b.conditions[f] }) {
		b.refuse(at, "%s must be made of this model's Conditions", name)
		return
	}
	b.claim(Claim{Name: name, Kind: Temporal, Text: formula.Text, At: at, Atom: NoAtom, Formula: formula})
}

// AlmostSurely claims that a Condition is reached with probability 1 under every
// fair scheduler.
func (b *Builder[S]) AlmostSurely(name string, goal *Formula) {
	at := caller()
	if atom := b.atomOf(goal, at); atom != NoAtom {
		b.claim(Claim{Name: name, Kind: AlmostSurely, Text: "eventually " + goal.Text, At: at, Atom: atom})
	}
}

// Stabilizes claims that from every configuration every fair run reaches a
// Condition, and that no step leaves it. Configurations range over each Domain.
// Other fields are inputs: they keep their start values, and an action that
// changes one is a run-time error.
func (b *Builder[S]) Stabilizes(name string, legitimate *Formula) {
	at := caller()
	if atom := b.atomOf(legitimate, at); atom != NoAtom {
		b.claim(Claim{Name: name, Kind: Stabilizes, Text: legitimate.Text, At: at, Atom: atom})
	}
}

// A Figure is a cost being declared. Its methods refine it, and return it.
type Figure[S comparable] struct {
	builder *Builder[S]
	cost    *Cost
}

// Cost asks for a figure over whole runs. Sent counts the calls of Turn.Send.
// Time is refused, since the checker cannot see a Go model's messages in flight.
func (b *Builder[S]) Cost(name string, aggregate Aggregate, counter Counter) Figure[S] {
	at := caller()
	cost := &Cost{Aggregate: aggregate, Counter: counter, From: NoAtom, Until: NoAtom}
	if aggregate > MaxMean || counter >= Time {
		b.refuse(at, "%s: a Go model has the Max, Min, Mean or MaxMean of Sent, Steps, Moves or Rounds", name)
	} else {
		b.claim(Claim{Name: name, Kind: CostClaim, At: at, Atom: NoAtom, Cost: cost})
	}
	return Figure[S]{b, cost}
}

// Only counts just the messages of one kind, or the steps of one action.
func (f Figure[S]) Only(name string) Figure[S] {
	if f.cost.Counter != Sent && f.cost.Counter != Steps {
		f.builder.refuse(caller(), "Only goes with Sent or Steps")
	}
	f.cost.Only = name
	return f
}

// From counts from every state where a Condition holds.
func (f Figure[S]) From(condition *Formula) Figure[S] {
	f.cost.From = f.builder.atomOf(condition, caller())
	return f
}

// Until counts up to the first state where a Condition holds.
func (f Figure[S]) Until(condition *Formula) Figure[S] {
	f.cost.Until = f.builder.atomOf(condition, caller())
	return f
}

// Compare claims that the figure is "==", "!=", "<", "<=", ">" or ">=" a value.
// A nil value stands for unbounded.
func (f Figure[S]) Compare(operator string, value *big.Rat) Figure[S] {
	if !slices.Contains([]string{"==", "!=", "<", "<=", ">", ">="}, operator) {
		f.builder.refuse(caller(), "unknown comparison %q; use ==, !=, <, <=, > or >=", operator)
	}
	f.cost.Compare, f.cost.Claimed, f.cost.ClaimedText = operator, nil, "unbounded"
	if value != nil {
		f.cost.Claimed, f.cost.ClaimedText = new(big.Rat).Set(value), value.RatString()
	}
	return f
}

// spell writes a cost as a spec would.
func (c *Cost) spell(atoms []Atom) string {
	text := [...]string{"max", "min", "mean", "max_mean"}[c.Aggregate] + "(" +
		[...]string{"sent", "steps", "moves", "rounds"}[c.Counter]
	if c.Only != "" {
		text += "(" + c.Only + ")"
	}
	if c.From != NoAtom {
		text += " from " + atoms[c.From].Text
	}
	if c.Until != NoAtom {
		text += " until " + atoms[c.Until].Text
	}
	if c.Compare == "" {
		return text + ")"
	}
	return text + ") " + c.Compare + " " + c.ClaimedText
}

func (b *Builder[S]) claimOf(kind ClaimKind, name string, holds func(*S) bool, at Position) {
	b.claim(Claim{Name: name, Kind: kind, Text: name, At: at, Atom: b.atom(name, holds, at)})
}

func (b *Builder[S]) claim(claim Claim) {
	switch {
	case claim.Name == "" || claim.Name == "deadlock" || claim.Name == "error":
		b.refuse(claim.At, "a claim cannot be named %q", claim.Name)
	case slices.ContainsFunc(b.info.Claims, func(other Claim) bool { return other.Name == claim.Name }):
		b.refuse(claim.At, "there is already a claim named %s", claim.Name)
	}
	b.info.Claims = append(b.info.Claims, claim)
}

func (b *Builder[S]) atom(text string, holds func(*S) bool, at Position) AtomID {
	if holds == nil {
		b.refuse(at, "%s needs a function", text)
	}
	b.atoms = append(b.atoms, holds)
	b.info.Atoms = append(b.info.Atoms, Atom{text, at})
	return AtomID(len(b.atoms) - 1)
}

func (b *Builder[S]) atomOf(condition *Formula, at Position) AtomID {
	if !b.conditions[condition] {
		b.refuse(at, "this takes a result of this model's Condition, not a longer formula")
		return NoAtom
	}
	return condition.Atom
}
