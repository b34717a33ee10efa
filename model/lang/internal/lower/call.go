package lower

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/typed"
)

// calls opens and closes the running process's calls of objects.
type calls struct{ *statements }

// openCall returns where the process keeps its open call, and the code that is there. See typed.Operation.Open.
func (c calls) openCall() (location, *core.Expr) {
	v := c.layout.Copies(c.eval.Self.Decl.OpenCall)[c.eval.Self.ID]
	c.eval.Reads.Variables.Add(v.Path)
	at := variableLocation(v)
	return at, c.locations.get(at).Scalar()
}

// isOpen tells a call that is under way, whose code is odd, from none and from one that a restart has interrupted.
func (c calls) isOpen(code *core.Expr) *core.Expr { return c.Extract(code, 0, 1) }

func (c calls) invoke(s *typed.Stmt) {
	op := s.Operations[0]
	var data []datum
	for i, arg := range c.eval.Values(s.Args) {
		c.eval.Types.Check(arg, op.Params[i].Type, op.Params[i].Name)
		data = append(data, datum{arg, op.Params[i].Type})
	}
	at, code := c.openCall()
	caller := c.eval.Self.Name
	c.failFor(c.isOpen(code), code, func(open *typed.Operation) string {
		return fmt.Sprintf("%s invokes %s, but has not responded to its call of %s",
			caller, op.FullName(), open.FullName())
	})
	c.locations.set(at, encode.Scalar(c.Int(op.Open())))
	c.note(Invoked, op, data)
}

func (c calls) respond(s *typed.Stmt) {
	at, code := c.openCall()
	caller := c.eval.Self.Name
	c.Fail(c.Is(code, typed.NoCall), caller+" responds, but has no open call")
	answers := func(op *typed.Operation) *core.Expr {
		return c.Between(code, int64(op.Open()), int64(op.Interrupted()))
	}
	answered := core.False
	for _, op := range s.Operations {
		answered = c.Or(answered, answers(op))
	}
	c.failFor(c.Not(answered), code, func(open *typed.Operation) string {
		return fmt.Sprintf("%s responds to its call of %s, %s", caller, open.FullName(), mismatch(open, s))
	})
	for i, op := range s.Operations {
		c.If(answers(op), func() { c.note(Responded, op, c.result(op, s.Args[i])) })
	}
	c.locations.set(at, encode.Scalar(c.Int(typed.NoCall)))
}

// mismatch says why a respond statement cannot close a call.
func mismatch(open *typed.Operation, s *typed.Stmt) string {
	switch {
	case open.Result == nil:
		return "which has no result, with a value"
	case s.Args[0] == nil:
		return "which has a result, without a value"
	}
	return "whose result has another type than " + s.Args[0].Text
}

// result evaluates and checks what a response gives, which may be nil.
func (c calls) result(op *typed.Operation, e *typed.Expr) []datum {
	if e == nil {
		return nil
	}
	v := c.eval.Value(e)
	c.eval.Types.Check(v, op.Result, "the result of "+op.FullName())
	return []datum{{v, op.Result}}
}

// interrupt marks the open call, if there is one, of a process that restarts.
func (c calls) interrupt() {
	if c.eval.Self.Decl.OpenCall != nil {
		at, code := c.openCall()
		c.locations.set(at, encode.Scalar(c.Add(code, c.isOpen(code))))
	}
}

// failFor makes a run-time error whose message names the call that has a code.
func (c calls) failFor(cond, code *core.Expr, describe func(open *typed.Operation) string) {
	operations := c.layout.Spec.Operations
	c.FailAs(cond, func(numbers []int64) string {
		return describe(operations[max(numbers[0]-1, 0)/2])
	}, []*core.Expr{code})
}

// note records a call for the narrator, and for the properties that are about its object.
func (c calls) note(kind EventKind, op *typed.Operation, data []datum) {
	if c.detail.Narration || slices.Contains(c.layout.Objects(c.detail.Properties), op.Object) {
		event := &Event{Kind: kind, Operation: op}
		event.Mover.Process = c.eval.Self.Index
		c.notes.note(event, data...)
	}
}
