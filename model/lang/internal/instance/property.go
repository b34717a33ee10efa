package instance

import (
	"slices"
	"sync/atomic"

	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// A Property is one that the spec declares, an assertion, or one that is built in.
type Property struct {
	system.Property
	Decl *typed.Property // nil for assertions and those built in
	// Atoms lists the conditions on single states that the property needs.
	Atoms []system.AtomID
	// Other is the abstract system of a refines property, or the object of a linearizable one.
	Other *Instance
	// OtherSizes remembers the sizes that a probe of the abstract system has found.
	OtherSizes *atomic.Pointer[[]int]
}

// An Atom is a condition, with values for the names that quantifiers around it bind.
type Atom struct {
	Body  *typed.Expr
	Bound []Binding
	// Final says that it is evaluated only in final states. Elsewhere it could raise an error.
	Final bool
	// Asks lists the moves that an "enabled" in it may be about.
	Asks []NamedMove
}

// A Binding gives a name a constant, as bits, so that it outlives the emitter that computed it.
type Binding struct {
	Local    *typed.Local
	Encoding *encode.Encoding
	Words    []uint64
	Text     string // such as "p = 2"
}

// HasKind reports whether one of some properties is of a kind.
func (in *Instance) HasKind(properties []int, kind system.PropertyKind) bool {
	return slices.ContainsFunc(properties, func(i int) bool { return in.Properties[i].Kind == kind })
}

// JudgesStarts reports whether an invariant with old also asks something of the start
// states, so that an edge into one may fail.
func (in *Instance) JudgesStarts() bool {
	return slices.ContainsFunc(in.Properties, func(p Property) bool { return p.Decl != nil && p.Decl.AtStart != nil })
}

// ExpectsAnEnd reports whether a property switches the built-in deadlock off.
func ExpectsAnEnd(p *typed.Property) bool {
	return p.Kind.ExpectsAnEnd() || walk.Mentions(p.Body, typed.Terminates, typed.Terminates)
}
