package eval

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A State is what expressions read. Package layout makes one from the bits of a state.
type State interface {
	// Variable returns one process's copy of a variable.
	Variable(decl *typed.Var, owner *instance.Process) encode.Value
	// CopyOf returns the copy of a variable that belongs to the process with a checked id, if it has a quicker way
	// to that than a choice among all the copies.
	CopyOf(decl *typed.Var, id *core.Expr) (v encode.Value, quick bool)
	// Faulty reports whether a process that can fail has failed.
	Faulty(p *instance.Process) *core.Expr
	// Apart reports whether a fault of the network that can part two processes does so.
	Apart(p, q *instance.Process, f instance.Fault) *core.Expr
	// FoldMessages combines what part gives for each message in flight that a filter lets through.
	FoldMessages(f MessageFilter, m encode.Monoid, part func(message encode.Value) encode.Value) encode.Value
	// Old returns the state that "old" reads.
	Old() State
}

// A MessageFilter selects messages in flight.
type MessageFilter struct {
	// Type is nil for messages of any type, which then have no fields.
	Type *typed.Message
	// Senders and Receivers are nil for the whole network. Otherwise the link is meant that leads
	// from the sender with the id From to the receiver with the id To.
	Senders, Receivers *instance.Kind
	From, To           *core.Expr
}

// noState is the State where only constants may be read.
type noState struct{ e *emit.Emitter }

func (s noState) Variable(decl *typed.Var, _ *instance.Process) encode.Value {
	s.e.Refuse("this must be a constant, but it reads %s", decl.Name)
	return encode.Value{}
}

func (s noState) CopyOf(*typed.Var, *core.Expr) (encode.Value, bool) { return encode.Value{}, false }

func (s noState) Faulty(*instance.Process) *core.Expr {
	s.e.Refuse("this must be a constant, but it asks who is faulty")
	return nil
}

func (s noState) FoldMessages(MessageFilter, encode.Monoid, func(encode.Value) encode.Value) encode.Value {
	s.e.Refuse("this must be a constant, but it reads the network")
	return encode.Value{}
}

func (s noState) Old() State { return s }

// Reads says what some code reads of the state.
type Reads struct {
	Variables Names
	// More says that it also reads a link, the faults of the network, or whether another process is faulty.
	More bool
	// Messages says that it looks at the messages in flight.
	Messages bool
}

// Clone returns a copy that can be added to separately.
func (r Reads) Clone() Reads { return Reads{slices.Clone(r.Variables), r.More, r.Messages} }

// Complete returns a copy of the variables if they are all that is read, and otherwise nil.
func (r Reads) Complete() []string {
	if r.More {
		return nil
	}
	return append([]string{}, r.Variables...)
}

// Names is a small set that keeps its order.
type Names []string

// Add adds a name, unless it is there.
func (n *Names) Add(name string) {
	if !slices.Contains(*n, name) {
		*n = append(*n, name)
	}
}

// variableRef returns the value of the variable that a VarRef names.
func (ev *Evaluator) variableRef(ref *typed.Expr) encode.Value {
	ps, read := ev.Processes, func(p *instance.Process) encode.Value { return ev.variable(ref.Var, p) }
	if ref.Var.Owner == ev.Instance.Top.Decl {
		return read(ev.Instance.Top)
	}
	k := ps.Kind(ref.Var.Owner)
	id := ps.CheckID(k, ev.Scalar(ref.Args[0]))
	ev.checkRead(ref.Var, k, id)
	if ev.NamesEachCopy || dependsOnSelf(ref.Var.Type) {
		return ps.withID(k, id, read)
	}
	v, quick := ev.State.CopyOf(ref.Var, id)
	if !quick {
		return ps.withID(k, id, read)
	}
	for _, p := range k.Between(id.Lo, id.Hi) {
		ev.Reads.Variables.Add(p.Path(ref.Var))
	}
	return v
}

func (ev *Evaluator) variable(decl *typed.Var, owner *instance.Process) encode.Value {
	ev.Reads.Variables.Add(owner.Path(decl))
	return ev.State.Variable(decl, owner)
}

// Faulty reports whether a process is faulty in any way.
func (ev *Evaluator) Faulty(p *instance.Process) *core.Expr {
	if !ev.Instance.CanFail(p.Decl) {
		return core.False
	}
	ev.Reads.More = ev.Reads.More || p != ev.Self
	return ev.State.Faulty(p)
}

func (ev *Evaluator) old(e *typed.Expr) encode.Value {
	now := ev.State
	defer func() { ev.State = now }()
	ev.State = now.Old()
	return ev.Value(e)
}

// foldMessages folds over the messages in flight that a binder ranges over.
func (ev *Evaluator) foldMessages(
	b *typed.InFlight, m encode.Monoid, part func(encode.Value) encode.Value,
) encode.Value {
	ev.Reads.More, ev.Reads.Messages = true, true
	filter := MessageFilter{Type: b.Message}
	if b.From != nil {
		filter.Senders, filter.Receivers = ev.Processes.Kind(b.From.Type.Process), ev.Processes.Kind(b.To.Type.Process)
		filter.From = ev.Processes.CheckID(filter.Senders, ev.Scalar(b.From))
		filter.To = ev.Processes.CheckID(filter.Receivers, ev.Scalar(b.To))
	}
	return ev.State.FoldMessages(filter, m, part)
}
