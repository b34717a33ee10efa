package system

import "math/big"

// A Property is a property to check, as data over atoms and counters.
type Property struct {
	Name string
	Kind PropertyKind
	Text string // as written, after the colon
	At   Position

	// Atom is the condition of an Invariant, Reachable, FinalStates,
	// AlmostSurely or Stabilizes claim.
	Atom AtomID
	// Within has the bounds of a Stabilizes claim, which meets configurations
	// that no step leads to.
	Within  []AtomID
	Formula *Formula // of a Temporal claim
	Cost    *Cost    // of a CostClaim

	// Premises are those inside the conditions of a claim that can hold vacuously.
	Premises []Premise
}

// PropertyKind says how a claim is judged.
type PropertyKind uint8

// The kinds of claim.
const (
	Invariant     PropertyKind = iota // Atom is true in every state
	StepInvariant                     // no step has a Failure for this claim
	Assertion                         // likewise
	Reachable                         // Atom is true in some state
	FinalStates                       // a Final state exists, and Atom, evaluated only there, is true in all
	NoDeadlock                        // no state is Stuck
	NoUnread                          // no state is Unread
	Temporal                          // every fair run satisfies Formula
	AlmostSurely                      // Atom is reached with probability 1
	Stabilizes                        // Atom is closed, and reached from every configuration
	CostProperty                      // a figure, perhaps with a comparison
)

// propertyKinds has a row for each kind. No reduction is applied for a kind that is
// not marked as safety.
var propertyKinds = map[PropertyKind]struct {
	keyword string
	safety  bool
}{
	Invariant:     {"invariant", true},
	StepInvariant: {"invariant", true},
	Assertion:     {"assert", true},
	Reachable:     {"reachable", true},
	FinalStates:   {"final", true},
	NoDeadlock:    {"deadlock", true},
	NoUnread:      {"unread", true},
	Temporal:      {"temporal", false},
	AlmostSurely:  {"almost_surely", false},
	Stabilizes:    {"stabilizes", false},
	CostProperty:  {"cost", false},
}

// IsSafety reports whether single states and steps decide a property of this kind, so
// that the search itself can watch for it and reductions preserve it.
func (k PropertyKind) IsSafety() bool { return propertyKinds[k].safety }

// String returns the word that declares the kind in a spec.
func (k PropertyKind) String() string { return propertyKinds[k].keyword }

// An AtomID is an index into Info.Atoms. Claims with the same condition share one.
type AtomID int

// NoAtom stands where a condition is absent.
const NoAtom AtomID = -1

// In reports whether the atom is true among one state's atom words.
func (a AtomID) In(atoms []uint64) bool { return atoms[a>>6]>>(a&63)&1 != 0 }

// An Atom is a condition on one state.
type Atom struct {
	Text string
	At   Position
}

// A Formula is linear temporal logic over atoms.
type Formula struct {
	Op   FormulaOp
	Atom AtomID
	Args []*Formula
	// Text is the formula as written. For names the instance of a quantifier
	// that it stands for, such as "p = 2".
	Text, For string
}

// FormulaOp is the operator at the top of a Formula.
type FormulaOp uint8

// The operators. And and Or take any number of arguments: And of none is true,
// Or of none false.
const (
	Holds FormulaOp = iota // Atom is true now
	Not
	And
	Or
	Always
	Eventually
	Until
	LeadsTo
	Terminates // the run has finitely many steps
)

// A Cost is a figure over runs, from the start or from wherever From holds, to
// the end or to the first state where Until holds.
type Cost struct {
	Aggregate   Aggregate
	Counter     Counter
	Only        string // the message type or action that alone counts, if any
	From, Until AtomID

	// Compare is "==", "!=", "<", "<=", ">" or ">=", or empty for a figure that
	// is only reported. A nil Claimed is "unbounded".
	Compare     string
	Claimed     *big.Rat
	ClaimedText string
}

// Aggregate says how the costs of runs become one figure.
type Aggregate uint8

// The aggregates.
const (
	Max Aggregate = iota
	Min
	Mean
	MaxMean
)

// Counter says what a run pays for.
type Counter uint8

// The counters.
const (
	Sent Counter = iota
	Steps
	Moves
	Rounds
	Time
)
