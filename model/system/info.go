package system

import (
	"fmt"
	"strings"
)

// Info describes one instance of a model.
type Info struct {
	Name        string
	Params      []Binding
	Assumptions Assumptions

	// StateBytes is how many leading bytes of a State matter, at least one.
	StateBytes int
	// Parts says what takes the bits of a state, in no particular order.
	Parts []StatePart
	// Digest identifies the model's text, parameters and assumptions, and Sizes
	// its layout. Where both are equal, so are the states and their order.
	Digest string
	Sizes  []int
	// SameSizes lists the Sizes that the first release may have given the same layout, those that it
	// came to last first. Only [AsFirstReleased] sets it.
	SameSizes [][]int
	// Revised lists, in plain words, the rules of the language that give this
	// instance another meaning than the first release gave it. Stored results
	// are valid only under an equal list.
	Revised []string

	// Weighted says that the text of the model has a draw with weights. A Go model has no text to tell by.
	Weighted bool

	Properties []Property
	Atoms      []Atom
	// Omitted names the properties that are declared only for other parameters.
	Omitted []string

	Processes []string // such as "Node[0]" and "Server"
	Links     [][2]int // the topology: ordered pairs of neighbouring processes
	Actions   []Action
	Sources   []Source // the spec first, then what it imports
}

// A StatePart is all copies of one variable, or all links between two kinds of process.
type StatePart struct {
	Name string `json:"name"` // such as "Node.log" or "links from Node to Server"
	Bits int    `json:"bits"`
}

// Words is the length of a State.
func (i *Info) Words() int { return (i.StateBytes + 7) / 8 }

// AtomWords is the number of words that hold one state's atoms.
func (i *Info) AtomWords() int { return (len(i.Atoms) + 63) / 64 }

// Assumptions are what a verdict rests on, spelled as the flags take them.
// Network, Topology and Timeouts are empty for a model that has none. Topology
// names the member of a family, such as "graph(0-1, 1-2)".
type Assumptions struct {
	Network  string `json:"network,omitempty"`
	Faults   string `json:"faults,omitempty"`
	Daemon   string `json:"daemon,omitempty"`
	Fairness string `json:"fairness,omitempty"`
	Topology string `json:"topology,omitempty"`
	Timeouts string `json:"timeouts,omitempty"`
	// Reads is empty unless the spec or a setting gives it.
	Reads string `json:"reads,omitempty"`
}

// LockStep reports whether the network is synchronous. A process may then make several moves in one step.
func (a Assumptions) LockStep() bool { return strings.HasPrefix(a.Network, "synchronous") }

// Has reports whether there is a budget for a fault, such as "crash".
func (a Assumptions) Has(fault string) bool { return strings.Contains(","+a.Faults, ","+fault+"=") }

// An Action names a declared action or handler, whichever process runs it, for reports.
// To declare one in Go, use model.Builder.Action.
type Action struct {
	Name string // such as "Node.wake" or "Node.on Token"
	At   Position
	// SwitchedOff says that the parameters alone make its guard false.
	SwitchedOff bool
}

// A Source is one file of a spec, with LF line ends.
type Source struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A Position is a stretch of a Source. Lines and columns count from 1, columns
// in characters; the end is exclusive. The zero Position is unknown.
type Position struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line,omitempty"`
	EndColumn int    `json:"end_column,omitempty"`
}

func (p Position) String() string {
	if p.Column == 0 {
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}
