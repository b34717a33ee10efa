package typed

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// A Type is a type as written, with bounds left as constant expressions, which
// in a process may use self. These declared ranges play no part in type checking.
// A range check enforces them when a value is stored, sent or passed.
type Type struct {
	Kind Kind
	Name string // if declared with one

	// Within is the constant set, often a Range, that a Bool, Int, Enum, ID or
	// Symmetric is confined to. It is nil for the whole type.
	Within *Expr

	Enum    *EnumDecl      // of an Enum or a TaggedUnion
	Process *Process       // of an ID
	Values  *SymmetricDecl // of a Symmetric
	Fields  []Field
	// Tuple marks a Struct whose fields are named "0", "1" and so on.
	Tuple bool
	// Cases has a Struct for each member of a TaggedUnion, named like it. It may have no fields.
	Cases []*Type
	// Index is an Array's index type, which is finite, or a Map's key type.
	Index *Type
	// Elem is nil only in the type of a bare none, {}, [] or [:] with no context.
	Elem *Type
}

// Kind is the outermost form of a type.
type Kind uint8

// The kinds of type. Those up to Epoch are scalars, which are integers at run
// time: false is 0, and members, ids and symmetric values count from 0. A string is
// its position among all those of the instance, which are sorted by code point.
const (
	Bool Kind = iota
	Int
	Enum
	ID
	Symmetric
	String
	Epoch
	Optional
	Struct
	TaggedUnion // an enum in which some member has fields
	Map
	Array
	Set
	Seq
)

// Scalar reports whether values of the type are single integers.
func (t *Type) Scalar() bool { return t.Kind <= Epoch }

// Field returns the type of a Struct's field, or nil if it has none of that name.
func (t *Type) Field(name string) *Type {
	for _, f := range t.Fields {
		if f.Name == name {
			return f.Type
		}
	}
	return nil
}

// Case returns the fields of a member of an Enum or a TaggedUnion, as a Struct, or nil if it has no such member.
func (t *Type) Case(member string) *Type {
	switch i := slices.Index(t.Enum.Members, member); {
	case i < 0:
		return nil
	case t.Kind == Enum:
		return &Type{Kind: Struct, Name: member}
	default:
		return t.Cases[i]
	}
}

// An EnumDecl is the identity of an enumeration.
type EnumDecl struct {
	Members []string
	At      []system.Position // of each member; nil for an enum that is not written
}

// A SymmetricDecl is the identity of a set of interchangeable values.
type SymmetricDecl struct{ Count *Expr }

// A Field is a part of a struct or message.
type Field struct {
	Name string
	Type *Type
	At   system.Position // of its name, if that is written
}
