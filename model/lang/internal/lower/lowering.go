// Package lower turns a typed spec into the core form. It is a partial evaluator:
// what is known folds away, and the rest becomes code. So the same rules compute
// constants, and evaluate expressions in a given state.
package lower

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// A lowering is one pass over parts of a spec, by one goroutine.
type lowering struct {
	core.Builder
	*Instance
	layout  *Layout // nil where only constants may be read
	detail  Detail
	events  []*Event
	emitted []*emitted

	// folding says that every value is known, so that a failed check is certain.
	folding bool
	// now and before are the known states, if there are any.
	now, before *core.Bits
	inOld       bool
	outgrown    *size // what a known value did not fit

	self   *process
	locals map[*typed.Local]value
	cells  map[*typed.Local]place // the locals that are assigned
	consts map[constKey]value
	// computing lists the constants being evaluated.
	computing []constKey
	at        system.Position // of the innermost expression or statement
	copies    int64           // how many times enclosing unrolled loops repeat this code
	limit     int             // of Work
	polled    int             // Work at the last poll
	closures  map[*typed.Expr]*closure

	attempt
}

type constKey struct {
	decl *typed.Const
	self *process
}

func (in *Instance) lowering(layout *Layout) *lowering {
	l := &lowering{
		Instance: in, layout: layout, copies: 1, limit: workLimit, closures: map[*typed.Expr]*closure{},
		locals: map[*typed.Local]value{}, cells: map[*typed.Local]place{}, consts: map[constKey]value{},
	}
	// One operation on a wide value can make millions of expressions.
	l.Grown = l.poll
	return l
}

// evaluator returns a lowering that folds everything, in a state or with none.
func (in *Instance) evaluator(layout *Layout, state system.State) *lowering {
	l := in.lowering(layout)
	l.folding = true
	if state != nil {
		bits := l.Constant(state)
		l.now = &bits
	}
	return l
}

// A refusal unwinds a lowering, to the try around it.
type refusal struct{ system.Problem }

func (l *lowering) refuse(at system.Position, format string, args ...any) {
	panic(refusal{system.Problem{Property: system.RunTimeError, At: at, Message: fmt.Sprintf(format, args...)}})
}

// try runs work, and returns the problem that stopped it, if one did.
func try(work func()) (problem *system.Problem) {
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

// run is try with the problem as a spec error, or else the limit that stopped the work.
func (in *Instance) run(work func()) error {
	problem := try(work)
	if reached := in.limits.reached.Load(); reached != nil {
		return *reached
	}
	if problem != nil {
		return diagnostic.At(in.Spec.Sources, problem.At, "%s", problem.Message)
	}
	return nil
}

// enter makes at the place that errors name, until the result is called.
func (l *lowering) enter(at system.Position) (leave func()) {
	if l.Work > l.limit {
		l.tooLarge()
	}
	l.poll()
	outer := l.at
	if at.Line > 0 {
		l.at = at
	}
	return func() { l.at = outer }
}

// as runs work as a process.
func (l *lowering) as(p *process, work func()) {
	outer := l.self
	defer func() { l.self = outer }()
	l.self = p
	work()
}

// constant evaluates an expression that does not read the state.
func (l *lowering) constant(e *typed.Expr) value {
	outer := l.folding
	defer func() { l.folding = outer }()
	l.folding = true
	return l.expr(e)
}

func (l *lowering) constantInt(e *typed.Expr) int64 {
	x := l.constant(e).scalar()
	if !x.Known() {
		l.refuse(e.At, "%s must be a constant", e.Text)
	}
	return x.K
}

func (l *lowering) named(decl *typed.Const) value {
	key := constKey{decl: decl}
	if decl.Owner != nil {
		key.self = l.self
	}
	v, known := l.consts[key]
	if !known {
		outer := l.folding
		defer func() { l.folding = outer }()
		l.folding = true
		source := decl.Value
		if override := l.overrides[decl]; override != nil {
			source = override
		}
		if slices.Contains(l.computing, key) {
			l.refuse(decl.At, "%s depends on itself, once the overrides are applied", decl.Name)
		}
		l.computing = append(l.computing, key)
		defer func() { l.computing = l.computing[:len(l.computing)-1] }()
		v = l.expr(source)
		if decl.Param {
			defer l.enter(decl.At)()
			l.claim(v, decl.Type, decl.Name)
		}
		l.consts[key] = v
	}
	return v
}
