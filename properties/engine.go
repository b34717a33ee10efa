package properties

import (
	"fmt"
	"strings"

	"github.com/mc/mc/model/system"
)

// An Engine is a way to go through the states. Both give the same verdicts and figures.
type Engine string

// The engines.
const (
	// Auto starts with the explicit engine and, if the model proves large, lets the two take turns.
	// It is also what the zero value means.
	Auto Engine = "auto"
	// Explicit stores the states one by one, with reductions.
	Explicit Engine = "explicit"
	// Symbolic keeps sets of states as decision diagrams, without reductions.
	Symbolic Engine = "symbolic"
)

// engine returns the engine that the options ask for, or imply.
func (o Options) engine() (Engine, error) {
	switch o.Engine {
	case "", Auto:
		if o.Checkpoint != nil || o.Cluster != nil || o.NoSymmetry && o.NoOrder && o.NoSlicing {
			return Explicit, nil
		}
		return Auto, nil
	case Explicit:
		return Explicit, nil
	case Symbolic:
		if o.Checkpoint != nil {
			return "", notSymbolic("save a checkpoint")
		}
		if o.Cluster != nil {
			return "", notSymbolic("run on several ranks")
		}
		return Symbolic, nil
	}
	return "", fmt.Errorf("unknown engine %q; the choices are %s, %s and %s", o.Engine, Auto, Explicit, Symbolic)
}

// notSymbolic is the error for something that only the explicit engine can do.
func notSymbolic(what string) error {
	return fmt.Errorf("the symbolic engine cannot %s; use --engine auto or --engine explicit", what)
}

// suitsDiagrams reports whether the symbolic engine can decide the property.
func (p *property) suitsDiagrams() bool {
	return p.isSafety() && !p.Kind.IsInclusion() || p.needs.pass || p.needs.induction
}

// mayUseBothEngines reports whether the choice of engine for some properties is left to the check.
func (s *session) mayUseBothEngines(list []*property) bool {
	_, encodes := s.system.(system.Encoder)
	return encodes && s.options.Engine == Auto && refuseUnsuited(list) == nil
}

// refuseUnsuited returns an error that names the properties which the symbolic engine cannot decide, if any.
func refuseUnsuited(list []*property) error {
	_, unsuited := partition(list, (*property).suitsDiagrams)
	if len(unsuited) == 0 {
		return nil
	}
	return fmt.Errorf("%w, or select the other properties with --only", notSymbolic("check "+namesAndKinds(unsuited)))
}

func namesAndKinds(list []*property) string {
	var names []string
	for _, p := range list {
		names = append(names, fmt.Sprintf("%s (%s)", p.Name, p.Kind))
	}
	return strings.Join(names, ", ")
}
