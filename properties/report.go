package properties

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// A Verdict is the answer for a property. Verdicts are worded, in JSON too, as
// "inconclusive", "holds" and "violated".
type Verdict uint8

// The verdicts. The cautious one is the zero value, so that a forgotten
// assignment cannot pass for a proof.
const (
	Inconclusive Verdict = iota
	Holds
	Violated
)

var verdictNames = []string{"inconclusive", "holds", "violated"}

func (v Verdict) String() string { return verdictNames[v] }

// MarshalText returns the verdict's word.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's word.
func (v *Verdict) UnmarshalText(text []byte) error {
	i := slices.Index(verdictNames, string(text))
	if i < 0 {
		return fmt.Errorf("%q is no verdict", text)
	}
	*v = Verdict(i)
	return nil
}

// And is the verdict of two properties together: a violation outranks an
// inconclusive answer, which outranks a pass.
func (v Verdict) And(w Verdict) Verdict {
	if v == Holds || w == Violated {
		return w
	}
	return v
}

// A Stop says why a check left something unexplored.
type Stop string

// The reasons to stop.
const (
	Finished    Stop = ""
	AtViolation Stop = "violation"
	AtLimit     Stop = "limit" // something grew past what can be stored, or a module or object could not be followed
	OutOfTime   Stop = "timeout"
	OutOfMemory Stop = "memory"
	OutOfDisk   Stop = "disk"
	Interrupted Stop = "interrupt"
)

// Reason words the stop as the reason for an inconclusive verdict.
func (s Stop) Reason() string {
	return map[Stop]string{
		AtViolation: "the search stopped at a violation",
		AtLimit:     "the search met a limit",
		OutOfTime:   "time ran out",
		OutOfMemory: "memory ran out",
		OutOfDisk:   "disk space ran out",
		Interrupted: "the search was interrupted",
	}[s]
}

// A Report is the outcome for one instance of a model.
type Report struct {
	Name string `json:"name"`
	// Verdict joins those of the Results, and is never Holds if Stopped is set.
	Verdict     Verdict            `json:"verdict"`
	Params      Params             `json:"params"`
	Assumptions system.Assumptions `json:"assumptions"`

	// Engine is the one that made the search, Explicit or Symbolic. A simulation has none.
	Engine Engine `json:"engine,omitempty"`
	// States counts the distinct states found, and Transitions every successor made. Each may be NotCounted.
	// A count past math.MaxInt64 is given as that; see Exact.
	States      int64 `json:"states"`
	Transitions int64 `json:"transitions"`
	// StateBytes is the size of a state in the layout that the search ended with, before the store packs it further.
	// WidestParts are the few parts that take most of it. A check that stores no states has neither.
	StateBytes  int                `json:"state_bytes,omitempty"`
	WidestParts []system.StatePart `json:"widest_parts,omitempty"`
	// ResumedStates is how many of the States came from a checkpoint.
	ResumedStates int64 `json:"resumed_states,omitempty"`
	// Depth is the number of steps from the start within which every state was
	// judged, or -1 if not even the start states were, or EveryDepth.
	Depth   int  `json:"depth"`
	Stopped Stop `json:"stopped,omitempty"`
	// Reductions names those applied: "symmetry", "order" and "slicing".
	Reductions []string `json:"reductions,omitempty"`
	// LeftOut names the variables that slicing left out of the search.
	LeftOut []string `json:"left_out,omitempty"`
	// SymmetryOff says what kept that reduction from a search that could otherwise have used it.
	SymmetryOff *system.Asymmetry `json:"symmetry_off,omitempty"`
	// WithinBounds says that a bound cut some step, so that a pass speaks only of
	// the states inside the bounds.
	WithinBounds bool `json:"within_bounds,omitempty"`
	// NeverFired names the actions that no state enables, nor any configuration that was checked.
	// Only a complete search lists any.
	NeverFired []string `json:"never_fired,omitempty"`
	// SwitchedOff names those of them whose guards the parameters alone make false.
	SwitchedOff []string `json:"switched_off,omitempty"`
	// Simulation is set by Simulate, which stores no states.
	Simulation *Simulation `json:"simulation,omitempty"`

	// Results has the selected properties in order of declaration, and after them
	// ErrorProperty or LimitProperty if either happened.
	Results []Result `json:"properties"`

	large Counts
}

// The names, and the kinds, of the results that belong to no property.
const (
	ErrorProperty = "error" // a run-time error: violated
	LimitProperty = "limit" // something grew past what can be stored: inconclusive
)

// Result returns the result for a property, or nil if it was not checked.
func (r *Report) Result(name string) *Result {
	for i := range r.Results {
		if r.Results[i].Name == name {
			return &r.Results[i]
		}
	}
	return nil
}

// A Result is the outcome for one property.
type Result struct {
	Name    string  `json:"name"`
	Kind    string  `json:"kind"` // a system.PropertyKind, spelled out, or ErrorProperty or LimitProperty
	Verdict Verdict `json:"verdict"`
	// Engine is set if the property was decided by another engine than that of the Report.
	Engine Engine `json:"engine,omitempty"`
	// Reason says in a phrase what went wrong, or why there is no answer. It is
	// empty where the verdict, or the verdict and the trace, say it all.
	Reason string `json:"reason,omitempty"`
	// Vacuous says that the property holds only because none of its premises, the
	// left sides of its implications and leadsto, is ever true. Reason names them.
	// If only some are never true, Reason names those, and Vacuous is false.
	Vacuous bool `json:"vacuous,omitempty"`
	// Trace is a counterexample, or a witness if Options.Witnesses asked for one.
	// Some violations have none, such as a state that cannot be reached.
	Trace *counterexamples.Trace `json:"trace,omitempty"`
	// Cost is set for a cost property whose figure is known. It is embedded for the
	// sake of JSON: test it for nil before reading its fields.
	*Cost
	// Stabilization is set for a stabilizes property whose configurations were all judged.
	Stabilization *Stabilization `json:"stabilization,omitempty"`
	// Sample is set by Simulate for a figure that it measured. Trace may then be its extreme run.
	Sample *Sample `json:"sample,omitempty"`
}

// Params are the parameters of an instance. In JSON they are an object, in order
// of declaration, of numbers, booleans and otherwise strings.
type Params []system.Binding

// MarshalJSON writes the object.
func (p Params) MarshalJSON() ([]byte, error) {
	fields := make([][]byte, len(p))
	for i, param := range p {
		name, err := json.Marshal(param.Name)
		if err != nil {
			return nil, err
		}
		value := []byte(param.Value.String())
		if param.Value.Kind == system.String {
			value = []byte(param.Value.Name)
		}
		if kind := param.Value.Kind; kind != system.Int && kind != system.Bool {
			value, err = json.Marshal(string(value))
			if err != nil {
				return nil, err
			}
		}
		fields[i] = fmt.Appendf(nil, "%s:%s", name, value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(fields, []byte(","))), nil
}
