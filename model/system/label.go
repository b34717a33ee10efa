package system

import "slices"

// A LabelID is an index into Program.Labels.
type LabelID uint32

// A Label is what analyses need to know of an edge. Edges share labels, and an
// edge into a start state has one without movers.
type Label struct {
	Movers []Mover

	// The classes enabled in a state are the Enables of all its edges, cut ones
	// included. A run is fair unless, for some class that it Takes only finitely
	// often, the class is enabled for ever from some point on, or is Strong and
	// enabled infinitely often, or the run Owes it infinitely often. Classes that
	// the fairness assumption leaves free are not listed.
	Enables, Takes, Owes []Class

	// Shift is what was subtracted from every epoch after the step. Along a run, a
	// Dated class stands for itself Shifted by the sum of the earlier shifts.
	Shift int64 `json:",omitempty"`

	// Cut marks an edge that leaves the bounds. It is no step, and its target is
	// a copy of its source.
	Cut bool
	// Crashes says that a process goes down in the middle of its move.
	Crashes bool `json:",omitempty"`

	Sent     []string // under View.Messages: the type of each message sent, lost ones too
	Received []string // under View.Messages: the Envelope.Key of each message taken
	Picks    []Pick   // under View.Picks
}

// Dated reports whether the label has a Dated class.
func (l Label) Dated() bool {
	return l.hasClass(func(c Class) bool { return c.Dated })
}

// HasFault reports whether something goes wrong in the step: a process or a link fails, or
// a message is lost, duplicated or forged. A restart is no fault.
func (l Label) HasFault() bool {
	// Faults are the optional moves that are no action, and only a link that fails owes anything.
	isFault := func(m Mover) bool { return m.Optional && m.Kind != Acts && m.Kind != TimesOut }
	return l.Crashes || len(l.Owes) > 0 || slices.ContainsFunc(l.Movers, isFault)
}

// HasNamedClass reports whether the label has a class of the kind NamedClass.
func (l Label) HasNamedClass() bool {
	return l.hasClass(func(c Class) bool { return c.Kind == NamedClass })
}

func (l Label) hasClass(matches func(Class) bool) bool {
	return slices.ContainsFunc(l.Enables, matches) ||
		slices.ContainsFunc(l.Takes, matches) ||
		slices.ContainsFunc(l.Owes, matches)
}

// A Mover is one process's part in an edge.
type Mover struct {
	Process int    // an index into Info.Processes, or TopLevel
	Action  string // the action's name, or for a receive the message's type
	Kind    MoveKind
	// Optional moves are never forced, and do not make their process enabled.
	// Faults are optional.
	Optional bool
}

// IsDeclared reports whether the move runs one of the model's actions or handlers.
func (m Mover) IsDeclared() bool { return m.Kind == Acts || m.Kind == TimesOut || m.Kind == Receives }

// TopLevel is the process of actions that belong to no other.
const TopLevel = -1

// MoveKind says what sort of thing a process did.
type MoveKind string

// The kinds of move.
const (
	Acts     MoveKind = "action"
	TimesOut MoveKind = "timeout"
	Receives MoveKind = "receive"
	Crashes  MoveKind = "crash" // between moves
	Restarts MoveKind = "restart"
	Starts   MoveKind = "init"
	// Misses is the loss of a message that arrives while its receiver waits to restart.
	Misses MoveKind = "miss"
	// Tampers is a byzantine process setting a variable that others read.
	Tampers MoveKind = "tamper"
	// Splits begins a partition, Heals ends it, and Breaks is a link failing for good.
	Splits MoveKind = "partition"
	Heals  MoveKind = "heal"
	Breaks MoveKind = "link_failure"
)

// OfNetwork reports whether moves of this kind happen to the network. No process makes them, so
// their Process is TopLevel. Each is a step of its own, or comes between the init blocks of a start.
func (k MoveKind) OfNetwork() bool { return k == Splits || k == Heals || k == Breaks }

// A Pick is one fork on the way from a state to an edge. The Picks of a state's
// edges are the paths of a tree: first the moves, then their choices. At a Random
// fork each branch is as likely as its Share; the scheduler decides the others, knowing
// the forks above. No two edges of a state have the same path, except that start
// edges may if init draws nothing, and edges whose paths end in unnamed draws.
type Pick struct {
	Branch string // differs from its siblings; the text itself may depend on the view
	Random bool
	// Among, if not 0, leaves the branch of a draw unnamed, and is the sum of the shares of all its
	// branches. Only such picks may follow it. Outcomes with equal shares can then share a label.
	Among int64
	// Weight is the Share of a branch of a weighted draw, and otherwise 0.
	Weight int64 `json:",omitempty"`
}

// Share is how likely a Random branch is, in proportion to its siblings.
func (p Pick) Share() int64 { return max(p.Weight, 1) }
