package typed

import "github.com/mc/mc/model/system"

// A Refinement is the body of a refines property.
type Refinement struct {
	Name string // of the module
	// Abstract is the module as a spec of its own. Its parameters are constants, which may use the importer's.
	Abstract *Spec
	Mappings []Mapping
}

// A Mapping gives a value to a variable of the abstract spec.
type Mapping struct {
	Name string // such as "v" or "Node.w"
	At   system.Position
	Var  *Var
	// Type is that of Var or, if several processes have a copy of it, an array of those by id.
	Type *Type
	// Value reads the importer's state, and has the importer's types. They have the form of Type, but enums match
	// by the names of members, structs by those of fields, and ids and symmetric values by number.
	Value *Expr
}

// An Object is a data type whose operations take effect one at a time.
type Object struct {
	Name string
	At   system.Position
	// Vars are its state.
	Vars       []*Var
	Operations []*Operation
	// Spec has no processes. Its top level has Vars first, then the variables and the action of each operation.
	// It may use the constants and types of the spec that declares the object, and none of its state.
	Spec *Spec
}

// Operation returns the op of some name, or nil.
func (o *Object) Operation(name string) *Operation {
	for _, op := range o.Operations {
		if op.Name == name {
			return op
		}
	}
	return nil
}

// An Operation is an op of an object.
type Operation struct {
	Name   string
	At     system.Position
	Object *Object
	Index  int // in Spec.Operations
	Params []*Local
	Result *Type // nil if it has none
	// Body assigns Returned before each Return that has a result.
	Body []*Stmt
	// Arguments is an optional struct with a field for each parameter. Where it is not none, the
	// operation's action runs Body. Returned is an optional struct, whose only field is the result.
	Arguments, Returned *Var
}

// NoCall is the value of a process's OpenCall while it has none.
const NoCall = 0

// Open returns the value of a process's OpenCall during a call of the operation.
func (o *Operation) Open() int { return 2*o.Index + 1 }

// Interrupted returns what that becomes when the process restarts. The process may then still
// respond. It may also invoke anew, which leaves the earlier call without a response for ever.
func (o *Operation) Interrupted() int { return o.Open() + 1 }

// FullName returns such as "Register.read".
func (o *Operation) FullName() string { return o.Object.Name + "." + o.Name }
