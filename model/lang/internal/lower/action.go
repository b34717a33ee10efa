package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// copyLimit is the most values of an action's parameters that get code of their own.
const copyLimit = 64

// An argument is the value of a parameter in one copy of an action.
type argument struct {
	item encode.Value
	// ifMember says that the parameter's set depends on the state, so that the copy must look for the item in it.
	ifMember bool
	// position tells the item from the others, even from an equal one of a sequence.
	position *core.Expr
}

// actions are the rules of a process's actions.
type actions struct{ *moves }

// emit emits the move of an action's rule. In lock step, the receives of the round come first.
func (a actions) emit(r rule) {
	if a.layout.LockStep() && a.eval.Self != a.layout.Top {
		rounds(a).receiveAndAct(r)
	} else {
		a.moves.emit(r)
	}
}

func (a actions) ordinary(p *instance.Process) {
	for _, action := range p.Decl.Actions {
		if !action.Timeout {
			a.eachCopy(p, action, func(fixed []argument) { a.emit(a.rule(action, fixed)) })
		}
	}
}

func (a actions) timeouts(p *instance.Process) {
	for _, action := range p.Decl.Actions {
		if action.Timeout {
			a.eachCopy(p, action, func(fixed []argument) { a.timeout(action, fixed) })
		}
	}
}

// timeout emits a timeout action, which is due once nothing ordinary can happen.
// If it may fire early, it is optional until then. So early timeouts only add runs.
func (a actions) timeout(action *typed.Action, fixed []argument) {
	busy := a.Or(a.learnt(a.layout.Facts.Ordinary), a.health.messageAwaitsRestart())
	due := func() { a.emit(a.rule(action, fixed)) }
	early := func() {
		if a.layout.TimesOutEarly() {
			r := a.rule(action, fixed)
			r.event.Mover.Optional = true
			a.emit(r)
		}
	}
	a.IfElse(a.Not(busy), due, early)
}

// eachCopy emits body, as a unit that runs while the process is up, for each value of an
// action's leading parameters, as far as their sets are small constants, or subsets of such.
func (a actions) eachCopy(p *instance.Process, action *typed.Action, body func(fixed []argument)) {
	a.At = action.At
	c := actionCopies{a, action, body}
	c.fix(nil, 1, a.And(a.health.up(p), a.phase(action)))
}

// actionCopies emits the copies of one action.
type actionCopies struct {
	actions
	action *typed.Action
	body   func(fixed []argument)
}

// fix emits, to run where cond is true, the copies whose leading parameters have some values.
// Those parameters have made so many copies already.
func (c actionCopies) fix(fixed []argument, copies int64, cond *core.Expr) {
	rest := c.action.Params[len(fixed):]
	set, constant := c.constantDomain(rest)
	if !constant && c.fixMembers(fixed, copies, cond) {
		return
	}
	if !constant || set.Most() > copyLimit/copies {
		c.unit(cond, func() { c.body(fixed) })
		return
	}
	with := func(position *core.Expr, item encode.Value, cond *core.Expr) {
		if matches := c.eval.BindItem(rest[0], item); matches != core.False {
			next := argument{item: item, position: position}
			c.fix(append(slices.Clip(fixed), next), copies*set.Most(), c.And(cond, matches))
		}
	}
	if scalars, known := knownScalars(c.Emitter, set); known && c.layout.LoopsOver(len(scalars)) {
		if len(rest) == 1 {
			cond = c.And(cond, c.precondition())
		}
		c.unit(cond, func() {
			loopOver(c.Emitter, scalars, func(position *core.Expr, item encode.Value) {
				with(position, item, core.True)
			})
		})
		return
	}
	for i, item := range encode.KnownItems(c.Emitter, set) {
		with(c.Int(i), item, cond)
	}
}

// precondition returns the test with which the action's guard begins, if that cannot fail and is the same
// for all its parameters. Where it is false, a loop over them can be passed over. In lock step there is
// none, since the guard is not judged in the source.
func (c actionCopies) precondition() *core.Expr {
	if c.action.When == nil || c.layout.LockStep() {
		return core.True
	}
	first, test := walk.Conjuncts(c.action.When)[0], core.True
	if walk.Mentions(first, typed.LocalRef, typed.LocalRef) {
		return core.True
	}
	if checks := c.Block(func() { test = c.eval.Scalar(first) }); len(checks) > 0 {
		return core.True
	}
	return test
}

// constantDomain lists what the first of some parameters ranges over, if that is a constant.
func (a actions) constantDomain(params []typed.Binder) (list encode.Value, constant bool) {
	if len(params) == 0 || params[0].InFlight != nil {
		return list, false
	}
	problem := emit.Try(func() { list = encode.AsList(a.Emitter, a.eval.ConstantValue(params[0].In)) })
	return list, problem == nil
}

// phase returns the test with which an action's guard begins, if that compares a
// variable with a constant. Actions of different phases can share one decision, except in lock step.
func (a actions) phase(action *typed.Action) *core.Expr {
	if action.When == nil || len(action.Params) > 0 || a.layout.LockStep() {
		return core.True
	}
	var test *core.Expr
	checks := a.Block(func() { test = a.eval.Scalar(walk.Conjuncts(action.When)[0]) })
	if len(checks) > 0 || !test.TestsField() {
		return core.True
	}
	return test
}

// rule returns that of an action whose leading parameters are fixed.
func (a actions) rule(action *typed.Action, fixed []argument) rule {
	mover := system.Mover{Action: action.Name, Kind: system.Acts, Optional: action.Optional}
	if action.Timeout {
		mover.Kind = system.TimesOut
	}
	r := rule{
		event: &Event{Mover: mover, At: action.At, Strong: action.Strong},
		facts: []int{a.layout.Facts.Actions[a.layout.ActionAt[action.At]]},
		describe: func() {
			for i, arg := range fixed {
				a.notes.bound(Argument, action.Params[i], arg.position, arg.item)
			}
		},
		guard: func() *core.Expr { return a.guardWith(a.present(action, fixed), action.When) },
		code:  action.Body,
		body:  func(m *move) { m.body(action.Body) },
	}
	if rest := action.Params[len(fixed):]; len(rest) > 0 {
		r.choose = func(m *move) {
			m.drop(a.Not(a.present(action, fixed)))
			for _, param := range rest[:len(rest)-1] {
				m.choose(Argument, param, nil)
			}
			m.choose(Argument, rest[len(rest)-1], action.When)
		}
		r.guard = func() *core.Expr { return a.eval.Condition(action.When) }
	}
	return r
}
