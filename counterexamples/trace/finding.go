package trace

import (
	"github.com/mc/mc/model/system"
)

// A Finding is what a run shows. The zero Finding is a run that shows nothing.
type Finding struct {
	Property Property
	// Witness says that the run is an example of what the property asks for. Otherwise it violates it.
	Witness bool
	// Headline says in a phrase what happens, without the property's name or the
	// number of steps: "index 3 is outside 0..2". It may be empty.
	Headline string
	// At is where the run goes wrong, if that is not the property's own position.
	At system.Position
	// Reasons speak of the last state, or of the last step if the run Fails.
	Reasons []system.Reason

	Ending Ending
	// Loop is the index of the state that the last step returns to, if the run Loops.
	Loop int
	// CountsFrom is the index of the state from which a cost is counted.
	CountsFrom int
	// MaybeNotShortest says that a shorter run may show the same.
	MaybeNotShortest bool
	// Sampled says that the run is one of a sample. Its instance may be too large to check, and its states
	// to have all their steps listed, so a replay does neither.
	Sampled bool
	// Advice says how to mend the model if the run was not meant, in a sentence to each line. It may be empty.
	Advice string
}

// A Property says which property a run is about.
type Property struct {
	Name string          `json:"name"`
	Kind string          `json:"kind"` // a system.PropertyKind, spelled out, "error" or "limit"
	Text string          `json:"text,omitempty"`
	At   system.Position `json:"position,omitzero"`
}

// LimitKind is the Kind of Property for a run in which something grows past what can be stored.
const LimitKind = "limit"

// PropertyOf returns what a trace records of a property.
func PropertyOf(p system.Property) Property {
	return Property{Name: p.Name, Kind: p.Kind.String(), Text: p.Text, At: p.At}
}

// An Ending says how a run ends.
type Ending string

// The endings.
const (
	Reaches Ending = ""      // the last state is the point; the run could go on
	Fails   Ending = "fails" // the last step, or init if there is none, goes wrong
	Stuck   Ending = "stuck" // nothing is enabled in the last state
	Final   Ending = "final" // the run may stay in the last state for ever
	Loops   Ending = "loops" // the steps after state Loop repeat for ever
)

// Violates reports whether the run is a counterexample.
func (f Finding) Violates() bool {
	return !f.Witness && f.Property.Name != "" && f.Property.Kind != LimitKind
}
