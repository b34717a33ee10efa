// Package eval gives the expressions of a spec their meaning. An Evaluator turns an expression
// into an encode.Value, and emits the checks that it makes. It reads the state only through
// State, so the same rules serve for constants, for a known state and for compiled code.
package eval

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// An Evaluator evaluates expressions with one emitter.
type Evaluator struct {
	*emit.Emitter
	Instance *instance.Instance
	State    State
	// Self is the process whose code is being evaluated, if any.
	Self *instance.Process
	// reader is the process that the assumption "reads" confines, if any. In another's def it is not Self.
	reader *instance.Process
	// CanMove reports whether a move is enabled in the State. It is nil where that is not known.
	CanMove func(instance.NamedMove) *core.Expr
	// Reads collects what is read of the state. Callers reset it as they need.
	Reads Reads
	// NamesEachCopy keeps code from reading a process's variable at a computed place. An analysis of the code then
	// sees which variables it reads.
	NamesEachCopy bool
	// Blanks says what the code looks up of a graph that the instance lacks, if withoutGraph says that it does.
	Blanks       Blanks
	withoutGraph bool

	Locals    Locals
	Processes Processes
	Types     encode.Types
	constants constants
}

// New returns an evaluator that folds, and has no state.
func New(in *instance.Instance) *Evaluator {
	e := in.Emitter()
	ev := &Evaluator{Emitter: e, Instance: in, State: noState{e}}
	for _, k := range in.Kinds {
		if k.Late && k.Graph == nil {
			ev.Blanks, ev.withoutGraph = Blanks{}, true
		}
	}
	ev.Types = encode.NewTypes(e, ev)
	ev.Locals = newLocals(e, ev.Types)
	ev.Processes = Processes{ev}
	ev.constants = newConstants(ev)
	return ev
}

// As runs work as a process.
func (ev *Evaluator) As(p *instance.Process, work func()) {
	outer := ev.Self
	defer func() { ev.Self = outer }()
	ev.Self = p
	work()
}

// ConstantValue evaluates an expression that does not read the state.
func (ev *Evaluator) ConstantValue(e *typed.Expr) encode.Value {
	defer ev.Fold()()
	return ev.Value(e)
}

// ConstantInt is ConstantValue for a scalar.
func (ev *Evaluator) ConstantInt(e *typed.Expr) int64 {
	x := ev.ConstantValue(e).Scalar()
	if !x.Known() {
		emit.Refuse(e.At, "%s must be a constant", e.Text)
	}
	return x.K
}

// Decided evaluates a condition, if it is a constant and does not fail.
func (ev *Evaluator) Decided(e *typed.Expr) (holds, decided bool) {
	problem := emit.Try(func() { holds = ev.ConstantInt(e) != 0 })
	return holds, problem == nil
}

// Named returns the value of a constant or parameter.
func (ev *Evaluator) Named(decl *typed.Const) encode.Value { return ev.constants.named(decl) }

// ProcessCount returns how many processes a declaration stands for.
func (ev *Evaluator) ProcessCount(decl *typed.Process) int {
	return len(ev.Processes.Kind(decl).Members)
}

// Recall binds the names of an atom, and returns its condition.
func (ev *Evaluator) Recall(id system.AtomID) *typed.Expr {
	atom := ev.Instance.Atoms[id]
	for _, b := range atom.Bound {
		ev.Locals.Set(b.Local, b.Encoding.UnpackWords(ev.Emitter, b.Words))
	}
	return atom.Body
}
