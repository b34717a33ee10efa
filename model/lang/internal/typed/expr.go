package typed

import "github.com/mc/mc/model/system"

// An Expr is an expression. Its Op says which other fields are set.
//
// Scalars are ordered as integers, and none comes before every other optional.
// Structs, arrays and sequences are ordered lexicographically. So are sets, with
// their members listed from the greatest down.
type Expr struct {
	Op   Op
	Type *Type
	At   system.Position
	Text string // as written

	Args []*Expr
	Int  int64

	Const   *Const
	Var     *Var
	Local   *Local
	Def     *Def
	Process *Process
	Binders []Binder
	Where   *Expr // may be nil
}

// A Binder ranges over a set (ascending) or a sequence or array (in order), or
// over messages in flight. A later binder's set may use an earlier one's name.
type Binder struct {
	Local    *Local
	In       *Expr
	InFlight *InFlight // instead of Local and In
}

// InFlight matches messages in flight, each copy on its own.
type InFlight struct {
	Message  *Message // nil for every type
	Fields   []*Local // as in Handler
	From, To *Expr    // ids, for one link; nil for the whole network
}

// Op is an operator. Below, a, b and c are the Args.
type Op uint8

// The operators.
const (
	Literal  Op = iota // Int, as any scalar type
	ConstRef           // Const
	LocalRef           // Local
	VarRef             // Var: a global, or else of the process with id a
	Self               // the id of the running process
	Call               // Def(Args...); with an Owner, a is the id to run as, and the rest are the arguments
	Let                // let Local = a in b
	If                 // if a then b else c
	Old                // a, before the step

	// Conversions. Those inside structs and collections are spelled out with
	// MakeStruct, SetOf, SeqOf and ArrayOf, except that integers and ids inside
	// them mix freely and are checked when stored.
	NoneOf // none
	Wrap   // a as an optional
	Unwrap // what the optional a holds; an error if none
	ToID   // the integer a as an id of Type.Process; an error if there is none such

	Not
	And     // stops early
	Or      // stops early
	Implies // stops early

	Equal // a and b have one type, but for bounds, and integers mixing with ids
	NotEqual
	Less // on sets too it is the order of values, which specs cannot write
	LessEqual
	Greater
	GreaterEqual
	In // a is among the set, sequence or array b

	Negate
	Add // integers, or an epoch and an integer
	Subtract
	Multiply
	Divide
	Modulo
	BitAnd
	Abs
	Pow
	Least    // min(a, b), of any ordered type
	Greatest // max(a, b)

	MakeStruct // Args, in the order of Type.Fields
	FieldOf    // field number Int of a
	MakeArray  // Args, one for each value of Type.Index
	MakeSeq
	MakeSet
	Index // a[b], of an array or sequence
	Slice // a[b:c]; b and c may be nil
	Len   // of a set, sequence or array
	Head
	Tail
	Concat
	Union
	Difference
	Intersection
	Range        // the set a..b
	Universe     // the set of all values of the finite Type.Elem
	Permutations // of the constant set a: the arrays with Type.Elem.Index that hold each member once
	Subsets      // of the set a

	// Folds range over Binders, keep what satisfies Where, and combine a. They
	// evaluate every element: none stops early.
	Forall
	Exists
	Count // has no a
	Sum
	Min
	Max
	SetOf
	SeqOf
	ArrayOf // one binder, over a constant set of scalars, which are the indices
	// Reaches is a path of one edge or more from a to b. The two Binders range
	// over one finite set, and Where says which pairs are edges.
	Reaches

	// The topology of Process. Operands are its ids.
	Next
	Prev
	Neighbors
	Weight
	Distance
	Parent
	Children
	Diameter
	EdgeCount
	UnderDaemon // whether the daemon is Daemons[Int]
	Faulty      // the process of kind Process with id a

	// Temporal operators occur only in a Temporal property, under each other and
	// Not, And, Or, Implies, and Forall and Exists over constant sets.
	Always
	Eventually
	Until
	LeadsTo
	Initially // a, at the start of the run; it stands under no other temporal operator
	Terminates
)

// A Stmt is a statement. Its Op says which other fields are set.
type Stmt struct {
	Op   StmtOp
	At   system.Position
	Text string // as written; for one with a body, its first line

	Target, Value *Expr
	Local         *Local
	Binder        Binder
	Body, Else    []*Stmt
	Message       *Message
	Proc          *Proc
	Args          []*Expr
	Name          string
}

// StmtOp is a kind of statement.
type StmtOp uint8

// The statements. Names that they bind last to the end of the block.
const (
	// Assign is Target = Value, which "+=" and "-=" become too. Target is a VarRef
	// or LocalRef under any number of FieldOf, Index and Unwrap.
	Assign  StmtOp = iota
	Bind           // let Local = Value
	Branch         // if Value { Body } else { Else }
	For            // for Binder { Body }; the set is computed once, first
	While          // while Value { Body }
	Send           // Message(Args...) to Target, an id or a set of ids (ascending)
	Choose         // choose Binder where Value, which may be nil
	Random         // random Binder; an error if there is nothing to draw
	Require        // Value
	Assert         // Name: Value; the move goes on if it is false
	Run            // Proc(Args...), as the running process
)

// Walk calls visit on e and, if that returns true, on every expression directly
// in it. It does not follow references to constants and defs.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	for _, binder := range e.Binders {
		binder.walk(visit)
	}
	e.Where.Walk(visit)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

func (b Binder) walk(visit func(*Expr) bool) {
	b.In.Walk(visit)
	if b.InFlight != nil {
		b.InFlight.From.Walk(visit)
		b.InFlight.To.Walk(visit)
	}
}
