package typed

import "github.com/mc/mc/model/system"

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
	Operations    []*Operation
	Loop          *Stmt // a For or While around this statement
}

// StmtOp is a kind of statement.
type StmtOp uint8

// The statements. Names that they bind last to the end of the block.
const (
	// Assign is Target = Value, which "+=" and "-=" become too. Target is a VarRef
	// or LocalRef under any number of FieldOf, Index and Unwrap. It never leads into a map or a tagged
	// union, which are assigned whole.
	Assign   StmtOp = iota
	Bind            // let Local = Value
	Branch          // if Value { Body } else { Else }
	For             // for Binder { Body }; the set is computed once, first
	While           // while Value { Body }
	Send            // Message(Args...) to Target, an id or a set of ids (ascending)
	Choose          // choose Binder where Value, which may be nil
	Random          // random Binder weight Value, which may be nil; an error if there is nothing to draw
	Require         // Value
	Assert          // Name: Value; the move goes on if it is false
	Run             // Proc(Args...), as the running process
	Break           // leaves Loop, which need not be the innermost
	Continue        // goes on with the next turn of Loop, which is the innermost
	// Return ends a Block with Value. Without one it ends a proc, or else the body of a move or an
	// init, whose effects so far stand.
	Return
	// Invoke opens the running process's call of the only one of Operations, with Args.
	Invoke
	// Respond closes that call, which must be of one of Operations. Args has the result for each of
	// them, or nil, and only that of the open call is evaluated.
	Respond
)
