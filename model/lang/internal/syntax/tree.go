// Package syntax reads the text of a spec into a tree that keeps its positions,
// parentheses and comments. It knows nothing of names or types.
package syntax

import "github.com/mc/mc/model/system"

// A Span is a stretch of source. On its own it is a name, keyword or comment.
type Span struct {
	At   system.Position
	Text string
}

// A File is one parsed source. After a syntax error it holds what could be read: a missing
// name is an empty Span, and a missing expression or type is Bad.
type File struct {
	Decls    []Decl
	Comments []Span
	// Enums lists every enum type, however deep, since members are global names.
	Enums []*Expr
	// Extents spans each declaration from its first token to its last, in processes and objects too.
	// Headers is the same without the block that ends a declaration, if it has one.
	Extents, Headers map[Decl]Span
	Damage           Damage
	// Expected lists the keywords that could stand in the place of Cursor.
	Expected []string
}

// Damage says what syntax errors have done to a tree.
type Damage struct {
	// Broken has the declarations with an error inside. A process, object or module is not broken by its members.
	Broken map[Decl]bool
	// Skipped has the names in the text that was passed over. Some of them may have been declared there.
	Skipped map[string]bool
	// Widespread says that declarations without an error may be misread too, as after a missing brace.
	Widespread bool
}

// A Decl is a pointer to one of the declaration types below, or an Assumption.
type Decl interface {
	Position() system.Position
	Head() Span
}

// Head returns the span itself. In a declaration that is its name, or what stands for one.
func (s Span) Head() Span { return s }

// Position returns where the span is.
func (s Span) Position() system.Position { return s.At }

// An Import spans its quoted path. With "as" it names a module, and may set its parameters.
// A module that is written in place is an Import too: it spans its name, and has a Body instead of a Path.
type Import struct {
	Span
	Path      string
	As        Span // empty if not written
	Overrides []Override
	Body      *File // with only Decls and Enums; the file around it has the rest
}

// A DeadlockAllowed spans those two words.
type DeadlockAllowed struct{ Span }

// A Definition gives a name to a param, const, var, type, def, proc, op or message,
// as Keyword says. It spans the name.
type Definition struct {
	Span
	Keyword string
	Durable bool
	Params  []Field // of a def, proc, op or message
	Type    *Expr   // may be nil, except in a type
	Value   *Expr   // nil for a var that starts as any, and for a def with a Body
	Body    []*Stmt
}

// A Field is a name with a type.
type Field struct {
	Name Span
	Type *Expr
}

// A Require spans its keyword.
type Require struct {
	Span
	Condition *Expr
}

// A Process spans its name.
type Process struct {
	Span
	Count     *Expr
	Symmetric bool
	Topology  *Assumption
	Decls     []Decl
	Enums     []*Expr // those of File.Enums that stand in the process
}

// An Init spans its keyword.
type Init struct {
	Span
	Body []*Stmt
}

// An Action spans its name.
type Action struct {
	Span
	Optional, Strong, Timeout bool
	Params                    []Binder
	When                      *Expr
	Body                      []*Stmt
}

// A Handler spans "on" and its pattern, whose name may be "else" or "recover".
type Handler struct {
	Span
	Pattern         Pattern
	Sender, Senders Span // "from Sender in Senders"; empty if not written
	When            *Expr
	Body            []*Stmt
}

// A Property is a property or bound. It spans its name.
type Property struct {
	Span
	Keyword string
	When    *Expr // may be nil
	Body    *Expr
	// One of these may stand instead of Body.
	Cost       *Cost
	Refinement *Refinement
}

// A Cost is Aggregate(Counter(Only) from From until Until) Compare Claimed. A probability
// is Aggregate(Event within Steps steps) Compare Claimed.
type Cost struct {
	Span
	Aggregate, Counter, Only Span
	OnlyPath                 *Expr // Only, as a Name or a Select; may be nil
	From, Until              *Expr
	Event, Steps             *Expr
	Compare                  string
	Claimed                  *Expr
}

// A Test spans its quoted name.
type Test struct {
	Span
	Name         string
	Overrides    []Override
	Assumptions  []*Assumption
	Fails, Holds []Span
}

// An Override gives values to a parameter.
type Override struct {
	Name   Span
	Values []*Expr
}

// A Pattern is a name, a name with patterns in parentheses, or a tuple of patterns.
type Pattern struct {
	Span
	// Name is a Name, or a Select such as Type.Member. It is nil in a tuple.
	Name   *Expr
	Fields []Pattern // nil without parentheses
}

// Bare reports whether the pattern is one word.
func (p Pattern) Bare() bool { return p.Name != nil && p.Name.Kind == Name && p.Fields == nil }

// An Arm is one case of a match. The name of its pattern may be "else" or "none".
type Arm struct {
	Pattern Pattern
	Value   *Expr   // in an expression
	Body    []*Stmt // in a statement
}

// A Binder is "p, q in S" or "Token(x) in network".
type Binder struct {
	Patterns []Pattern
	In       *Expr // nil in a Lambda that names no set
	AfterFor bool  // it belongs to a for loop or a comprehension
}

// An Expr is an expression or a type.
type Expr struct {
	Span
	Kind    ExprKind
	Word    Span // a name, keyword or operator
	Int     int64
	Args    []*Expr
	Labels  []Span // of Args, or nil if none has a label
	Binders []Binder
	Where   *Expr
	Type    *Expr
	Pattern *Pattern
	Arms    []Arm
}

// ExprKind says which fields of an Expr are set. Below, a, b and c are the Args.
type ExprKind uint8

// The kinds of expression, then those of types. Any other expression in the
// place of a type names one, or is a constant set.
const (
	Name     ExprKind = iota // Word
	Constant                 // Word: true, false, none or self
	Number                   // Int
	String                   // Word, with its quotes
	Tuple                    // (a, b, ...)
	Paren                    // (a)
	Unary                    // Word a
	Binary                   // a Word b
	If                       // if a then b else c
	Let                      // let Pattern: Type = a in b
	Match                    // match a { Arms }
	With                     // a with b, where b is a Record or a Table
	Select                   // a.Word, where Word may be a number
	Index                    // a[b]
	Slice                    // a[b:c], where b and c may be nil
	Call                     // a(b, c, ...)
	Record                   // (label: a, ...)
	Set                      // {a, b, ...}
	List                     // [a, b, ...]
	Table                    // [key: value, ...], with keys and values alternating
	Filter                   // {Binders: Where}
	SetOf                    // {a for Binders: Where}
	ListOf                   // [a for Binders: Where]
	MapOf                    // [a: b for Binders: Where]
	Fold                     // Word Binders where Where: a, perhaps with no a
	Lambda                   // (Binders) => a

	EnumType      // enum { Labels }, with a StructType in Args for each member
	TupleType     // (a, b, ...)
	MapType       // map[a]b
	StructType    // struct { label: a, ... }
	OptionalType  // a?
	ArrayType     // [a]b
	SetType       // set[a]
	SeqType       // seq[a]
	SymmetricType // symmetric a

	Bad // missing, because of a syntax error
)

// A Stmt is a statement. One with a body spans only what comes before that.
type Stmt struct {
	Span
	// Keyword is the first word, an assignment's operator, or "call". After a syntax error it may be "bad".
	Keyword string
	Name    Span    // of an assert
	Pattern Pattern // of a let
	Type    *Expr   // of a let
	// Target is what is assigned or sent to. Value is the right side, the
	// condition, the message, the call, or what is matched, returned, invoked or responded.
	Target, Value *Expr
	Weight        *Expr // of a random, or nil
	Binders       []Binder
	Body, Else    []*Stmt
	Arms          []Arm
}
