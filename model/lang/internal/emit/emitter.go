// Package emit builds core code on behalf of a spec. To core.Builder it adds the position in
// the source, limits on work and memory, run-time checks, and a way to refuse the spec.
//
// Compiling is partial evaluation: what is known folds away, and the rest becomes code. An
// emitter that is folding knows every value, so the same rules also compute constants and
// evaluate expressions in a given state.
package emit

import (
	"fmt"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/system"
)

// An Emitter serves one pass over parts of a spec, by one goroutine.
type Emitter struct {
	core.Builder
	// At is the position of the innermost expression or statement, which errors name.
	At system.Position
	// Copies is how many times the unrolled loops around the current code repeat it.
	Copies int64
	// UnrollMasks lifts the limits on unrolling a loop over a set with a bit for each member. Circuits unroll
	// every loop anyway, and one that seeks the next member makes each turn depend on the whole set.
	UnrollMasks bool
	// WorkLimit is the value of Work past which the pass gives up.
	WorkLimit int
	// Verb is what a spec is then too large for: "compile" or "evaluate".
	Verb string
	// Scratch is the room for collections that are being computed. Folding needs none.
	Scratch *sizing.Size
	// Outgrown is the size that a known value did not fit, if that stopped the folding.
	Outgrown *sizing.Size
	// MarkItems says that a probe raises the marks for the items of each list that is built, also for
	// those that are known to fit.
	MarkItems bool
	// Strings lists those of the instance, sorted. A string's value is its position here.
	Strings []string

	checks Checks // nil while folding
	limits *Limits
	polled int // Work at the last poll
}

// New returns an emitter that folds, until Compile is called.
func New(limits *Limits) *Emitter {
	e := &Emitter{Copies: 1, WorkLimit: workLimit, Verb: "compile", limits: limits}
	// One operation on a wide value can make millions of expressions.
	e.Grown = e.Poll
	return e
}

// Folder returns a function that makes emitters which fold, for the same instance. It does not keep e alive.
func (e *Emitter) Folder() func() *Emitter {
	limits, strings := e.limits, e.Strings
	return func() *Emitter {
		folder := New(limits)
		folder.Strings = strings
		return folder
	}
}

// Compile makes the emitter generate code, in which checks may fail at run time.
func (e *Emitter) Compile(checks Checks) { e.checks = checks }

// Folding reports that every value is known, so that a check that can fail does fail.
func (e *Emitter) Folding() bool { return e.checks == nil }

// Fold makes the emitter fold, until the result is called.
func (e *Emitter) Fold() (resume func()) {
	outer := e.checks
	e.checks = nil
	return func() { e.checks = outer }
}

// Enter makes at the position that errors name, until the result is called.
func (e *Emitter) Enter(at system.Position) (leave func()) {
	e.CheckLimits()
	outer := e.At
	if at.Line > 0 {
		e.At = at
	}
	return func() { e.At = outer }
}

// Negative returns x < 0.
func (e *Emitter) Negative(x *core.Expr) *core.Expr { return e.Lt(x, core.False) }

// Truth returns x != 0.
func (e *Emitter) Truth(x *core.Expr) *core.Expr { return e.Ne(x, core.False) }

// A refusal unwinds a pass, to the Try around it.
type refusal struct{ system.Problem }

// Refuse stops the work, since the spec is at fault at the current position.
func (e *Emitter) Refuse(format string, args ...any) { Refuse(e.At, format, args...) }

// Refuse stops the work, since the spec is at fault. It does not return, so there must be
// a Try around it.
func Refuse(at system.Position, format string, args ...any) {
	panic(refusal{system.Problem{Property: system.RunTimeError, At: at, Message: fmt.Sprintf(format, args...)}})
}

// Try runs work, and returns the problem that stopped it, if one did.
func Try(work func()) (problem *system.Problem) {
	defer func() {
		if caught := recover(); caught != nil {
			refused, ok := caught.(refusal)
			if !ok {
				panic(caught)
			}
			problem = &refused.Problem
		}
	}()
	work()
	return nil
}
