package typed

// A Type is a type as written, with bounds left as constant expressions, which
// in a process may use self. These declared ranges play no part in type checking.
// A range check enforces them when a value is stored, sent or passed.
type Type struct {
	Kind Kind
	Name string // if declared with one

	// Within is the constant set, often a Range, that a Bool, Int, Enum, ID or
	// Symmetric is confined to. It is nil for the whole type.
	Within *Expr

	Enum    *EnumDecl
	Process *Process       // of an ID
	Values  *SymmetricDecl // of a Symmetric
	Fields  []Field
	// Index is an Array's index type, a finite scalar.
	Index *Type
	// Elem is nil only in the type of a bare none, {} or [] with no context.
	Elem *Type
}

// Kind is the outermost form of a type.
type Kind uint8

// The kinds of type. Those up to Epoch are scalars, which are integers at run
// time: false is 0, and members, ids and symmetric values count from 0.
const (
	Bool Kind = iota
	Int
	Enum
	ID
	Symmetric
	Epoch
	Optional
	Struct
	Array
	Set
	Seq
)

// Scalar reports whether values of the type are single integers.
func (t *Type) Scalar() bool { return t.Kind <= Epoch }

// An EnumDecl is the identity of an enumeration.
type EnumDecl struct{ Members []string }

// A SymmetricDecl is the identity of a set of interchangeable values.
type SymmetricDecl struct{ Count *Expr }

// A Field is a part of a struct or message.
type Field struct {
	Name string
	Type *Type
}
