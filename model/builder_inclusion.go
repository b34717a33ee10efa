package model

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/mc/mc/model/internal/gosystem"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// Refines declares that every run of a model, seen through a mapping and with repeats removed, is a run
// of an abstract one. The properties of that one are ignored.
//
// Hidden names the variables of the abstract model that the mapping says nothing about, as traces name
// them: "secret", "Node[0].term", or "Node.term" for every Node. They may take any values that fit.
func Refines[S, A comparable](b *Builder[S], name string, abstract *Builder[A], mapping func(*S) A, hidden ...string) {
	at := caller()
	if abstract == nil || mapping == nil {
		b.refuse(at, "%s needs a model and a function", name)
		return
	}
	text := abstract.declared.Info.Name
	for _, param := range abstract.declared.Info.Params {
		text += fmt.Sprintf(" %s=%v", param.Name, param.Value)
	}
	if len(hidden) > 0 {
		text += ", hiding " + strings.Join(hidden, ", ")
	}
	refinement := gosystem.NewRefinement(&abstract.declared, abstract.allMistakes, mapping, slices.Clone(hidden), at)
	b.declared.Refinements[len(b.declared.Info.Properties)] = refinement
	b.addProperty(system.Property{
		Name: name, Kind: system.Refines, Text: text, At: at, Atom: system.NoAtom, Premises: system.MappingPremises(),
	})
}

// An Object is a sequential specification, such as a register or a queue, whose state is the struct O.
type Object[O comparable] struct{ declared *gosystem.Object[O] }

// NewObject begins an object that starts in some state. O may hold what the state of a model may.
func NewObject[O comparable](name string, start O) Object[O] {
	return Object[O]{gosystem.NewObject(name, start)}
}

// None is the argument, or the result, of an operation that has none.
type None = struct{}

// An Operation of an Object takes an A and returns an R. Both may hold what the state of a model may.
type Operation[A, R comparable] struct{ declared *gosystem.Operation[A, R] }

// NewOperation adds an operation to an object. Apply says what it does when it runs alone. It may
// Choose, and it may Drop where the operation must wait.
func NewOperation[O, A, R comparable](object Object[O], name string, apply func(*O, A, *Turn) R) Operation[A, R] {
	// A Turn has exactly the layout of the usercode.Turn in it.
	effect := *(*func(*O, A, *usercode.Turn) R)(unsafe.Pointer(&apply))
	return Operation[A, R]{gosystem.NewOperation(object.declared, name, effect, caller())}
}

// Invoke opens a call by the process whose turn it is. That process must have no open call on the object.
func (o Operation[A, R]) Invoke(t *Turn, argument A) { o.declared.Invoke(&t.state, argument) }

// Respond closes the open call of the process whose turn it is. That must be a call of this operation.
func (o Operation[A, R]) Respond(t *Turn, result R) { o.declared.Respond(&t.state, result) }

// Linearizable declares that, in every run of a model, each call on an object seems to take effect at one
// moment between its invocation and its response. A call that never closes may or may not take effect.
func Linearizable[S, O comparable](b *Builder[S], name string, object Object[O]) {
	at := caller()
	if object.declared == nil {
		b.refuse(at, "%s needs a result of NewObject", name)
		return
	}
	b.declared.Objects[len(b.declared.Info.Properties)] = object.declared
	text := object.declared.Name()
	b.addProperty(system.Property{
		Name: name, Kind: system.Linearizable, Text: text, At: at, Atom: system.NoAtom,
		Premises: system.ObjectPremises(text),
	})
}
