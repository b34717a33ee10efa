package system

import (
	"math/big"
	"slices"
)

// A Property is something that a user asks of a system, as data over atoms and counters.
type Property struct {
	Name string
	Kind PropertyKind
	Text string // as written, after the colon
	At   Position

	// Atom is the condition of an Invariant, Reachable, FinalStates,
	// AlmostSurely, Stabilizes, AlwaysReachable or Inductive property.
	Atom AtomID
	// Within has the bounds of a property that may meet configurations that no step leads to:
	// a Stabilizes or Inductive one, or a cost under the fault corrupt.
	Within  []AtomID
	Formula *Formula // of a Temporal property, or an AlmostSurely one without an Atom
	Cost    *Cost    // of a CostProperty or a Probability

	// Premises are those inside the conditions of a property that can hold vacuously.
	Premises []Premise
}

// SetFormula gives a Temporal or AlmostSurely property its formula.
func (p *Property) SetFormula(f *Formula) {
	if p.Kind == AlmostSurely && f.Op == Eventually && f.Args[0].Op == Holds {
		p.Atom = f.Args[0].Atom
	} else {
		p.Formula = f
	}
}

// PropertyKind says how a property is judged.
type PropertyKind uint8

// The kinds of property. These are tags on a Property: a model declares one with a
// method of model.Builder, or with a keyword of the spec language.
const (
	// Invariant is the kind of a property whose Atom must be true in every state.
	Invariant PropertyKind = iota
	// StepInvariant is the kind of a condition on every step. A step that breaks it has a Failure.
	StepInvariant
	// Assertion is the kind of an assert statement. A step that breaks it has a Failure.
	Assertion
	// Reachable is the kind of a property whose Atom must be true in some state.
	Reachable
	// FinalStates is the kind of a property that needs a Final state, and its Atom true in
	// every one. The atom is evaluated only there.
	FinalStates
	// NoDeadlock is the kind of the built-in property that no state is Stuck.
	NoDeadlock
	// NoUnread is the kind of the built-in property that no state is Unread.
	NoUnread
	// Temporal is the kind of a property whose Formula every fair run must satisfy.
	Temporal
	// AlmostSurely is the kind of a property whose Atom must be reached, or whose Formula must be
	// satisfied, with probability 1.
	AlmostSurely
	// Stabilizes is the kind of a property whose Atom must be reached from every
	// configuration, and then stay true.
	Stabilizes
	// CostProperty is the kind of a property that has a Cost: a figure, perhaps with a comparison.
	CostProperty
	// AlwaysReachable is the kind of a property whose Atom must be true in some state that can be
	// reached from each reachable one.
	AlwaysReachable
	// Refines is the kind of a property that every run, seen through a Mapping, is one of an abstract
	// system. See Inclusion.
	Refines
	// Linearizable is the kind of a property that an Object explains the calls of every run. See Inclusion.
	Linearizable
	// Inductive is the kind of a property whose Atom must be true in every start state, and be kept
	// by every step from any state of the declared types, reachable or not.
	Inductive
	// Probability is the kind of a property whose Cost has an Event: a figure, perhaps with a comparison.
	Probability
)

// propertyKinds has a row for each kind. No reduction is applied for a kind that is
// not marked as safety.
var propertyKinds = map[PropertyKind]struct {
	keyword string
	safety  bool
}{
	Invariant:       {"invariant", true},
	StepInvariant:   {"invariant", true},
	Assertion:       {"assert", true},
	Reachable:       {"reachable", true},
	FinalStates:     {"final", true},
	NoDeadlock:      {"deadlock", true},
	NoUnread:        {"unread", true},
	Temporal:        {"temporal", false},
	AlmostSurely:    {"almost_surely", false},
	Stabilizes:      {"stabilizes", false},
	CostProperty:    {"cost", false},
	AlwaysReachable: {"always_reachable", false},
	Refines:         {"refines", true},
	Linearizable:    {"linearizable", true},
	Inductive:       {"inductive", false},
	Probability:     {"probability", false},
}

// IsSafety reports whether single states and steps decide a property of this kind, so
// that the search itself can watch for it and reductions preserve it.
func (k PropertyKind) IsSafety() bool { return propertyKinds[k].safety }

// IsInclusion reports whether a property of this kind has an Inclusion.
func (k PropertyKind) IsInclusion() bool { return k == Refines || k == Linearizable }

// ExpectsAnEnd reports whether a property of this kind takes it for granted that runs may
// end. Such a property switches the built-in deadlock off, as a formula with Terminates does.
func (k PropertyKind) ExpectsAnEnd() bool { return k == FinalStates || k == Stabilizes }

// String returns the word that declares the kind in a spec.
func (k PropertyKind) String() string { return propertyKinds[k].keyword }

// An AtomID is an index into Info.Atoms. Properties with the same condition share one.
type AtomID int

// NoAtom stands where a condition is absent.
const NoAtom AtomID = -1

// In reports whether the atom is true among one state's atom words.
func (a AtomID) In(atoms []uint64) bool { return atoms[a>>6]>>(a&63)&1 != 0 }

// An Atom is a condition on one state.
type Atom struct {
	Text string
	At   Position
	// AsksEnabled says that it depends on the moves of the state. A Narrator can judge it only
	// where Steps would succeed.
	AsksEnabled bool
}

// A Formula is linear temporal logic over atoms and moves.
type Formula struct {
	Op   FormulaOp
	Atom AtomID      // of Holds
	Move MovePattern // of Taken
	Args []*Formula
	// Text is the formula as written. For names the instance of a quantifier
	// that it stands for, such as "p = 2".
	Text, For string
}

// FormulaOp is the operator at the top of a Formula.
type FormulaOp uint8

// The operators. These are tags on a Formula: to build one, use its methods.
const (
	// Holds tags a formula that is true where its Atom is.
	Holds FormulaOp = iota
	// Not tags the negation of its one argument.
	Not
	// And tags the conjunction of any number of arguments. That of none is true.
	And
	// Or tags the disjunction of any number of arguments. That of none is false.
	Or
	// Always tags a formula that is true where its argument is true from now on.
	Always
	// Eventually tags a formula that is true where its argument is true now or later.
	Eventually
	// Until tags a formula whose second argument comes true, with the first true until then.
	Until
	// LeadsTo tags a formula whose first argument is always followed by its second.
	LeadsTo
	// Terminates tags the formula that is true of a run with finitely many steps.
	Terminates
	// Taken tags a formula that is true where the step into the state had a move that fits
	// its Move. It is false in a start state, and while a run stays in the state where it ended.
	Taken
)

// A MovePattern stands for the instances of an action, or the receives of a type of message.
type MovePattern struct {
	Action string // as in Mover
	// Process, as in Mover, is who must make the move, unless AnyProcess is set.
	Process    int
	AnyProcess bool
}

// In reports whether one of the movers of a step fits the pattern.
func (p MovePattern) In(movers []Mover) bool {
	return slices.ContainsFunc(movers, func(m Mover) bool {
		return m.IsDeclared() && m.Action == p.Action && (p.AnyProcess || m.Process == p.Process)
	})
}

// A Cost is a figure over runs, from the start or from wherever From holds, to
// the end or to the first state where Until holds.
type Cost struct {
	Aggregate   Aggregate
	Counter     Counter
	Only        string // the message type or action that alone counts, if any
	From, Until AtomID
	// Event, if not nil, makes the figure the probability of reaching Until. That is the mean of a
	// run's success, so the Aggregate is one of the means. The Counter is Steps, and there is no From.
	Event *Event `json:",omitempty"`

	// Compare is "==", "!=", "<", "<=", ">" or ">=", or empty for a figure that
	// is only reported. A nil Claimed is "unbounded".
	Compare     string
	Claimed     *big.Rat
	ClaimedText string
}

// An Event says in which ways a run must reach the goal of a probability.
type Event struct {
	// While must be true in every earlier state, unless it is NoAtom.
	While AtomID
	// Steps is the most that the run may take, or NoLimit.
	Steps int64
}

// NoLimit stands for any number of steps.
const NoLimit = -1

// IsLimited reports whether the steps are counted.
func (e *Event) IsLimited() bool { return e.Steps != NoLimit }

// Atoms returns the conditions of the figure. Some may be NoAtom.
func (c *Cost) Atoms() []AtomID {
	if c.Event != nil {
		return []AtomID{c.Event.While, c.Until}
	}
	return []AtomID{c.From, c.Until}
}

// Aggregate says how the costs of runs become one figure.
type Aggregate uint8

// The aggregates.
const (
	Max     Aggregate = iota // the greatest cost of a run
	Min                      // the least
	Mean                     // the expected cost, if the scheduler too picks at random
	MaxMean                  // the expected cost under the worst scheduler
	MinMean                  // the expected cost under the best scheduler
)

// IsMean reports whether the figure is an expected value, so that draws count by their chances.
func (a Aggregate) IsMean() bool { return a >= Mean }

// Counter says what a run pays for.
type Counter uint8

// The counters.
const (
	Sent   Counter = iota // messages that are sent
	Steps                 // steps of the daemon
	Moves                 // moves of single processes, of which a step may have several
	Rounds                // stretches in which each enabled process moves or is disabled
	Time                  // message delays
)
