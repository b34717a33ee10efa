package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// rounds are the rules of a process in lock step. Each empties the links to the process, and most then
// take an action. The rule that only receives stands for a round in which no action has to follow. One run
// cannot see whether another gets through, so whoever joins the moves decides that, from the Gathered notes.
//
// A run that receives a forged message is never forced, so it has a rule of its own, which sets no facts.
type rounds struct{ *moves }

// receiveAndAct emits the rule of an action, behind the receives.
func (rs rounds) receiveAndAct(action rule) {
	gathered := Event{Kind: Gathered, Mover: action.event.Mover}
	code := slices.Concat(walk.HandlerCode(rs.eval.Self.Decl), action.code)
	behindReceives := func(forging bool) func(*move, func()) {
		return func(m *move, rest func()) {
			m.crashes.during(code, func() {
				inbox{m}.receiveAll(forging, gathered)
				rest()
			})
		}
	}
	action.around = behindReceives(false)
	rs.emit(action)
	rs.If(rs.mayGetForgery(), func() {
		action.event = new(*action.event)
		action.event.Mover.Optional = true
		action.facts, action.around = nil, behindReceives(true)
		rs.emit(action)
	})
}

// onlyReceive emits the rules in which no action follows the receives.
func (rs rounds) onlyReceive(p *instance.Process) {
	code, receives := walk.HandlerCode(p.Decl), rs.layout.Facts.Receives[p.Index]
	receive := func(forging bool, facts ...int) {
		gathered := Event{Kind: Gathered, Mover: system.Mover{Optional: true}}
		r := unnamedRule(func(in inbox) { in.crashes.during(code, func() { in.receiveAll(forging, gathered) }) })
		r.facts, r.code = facts, slices.Concat(code, code) // a handler may follow itself
		rs.emit(r)
	}
	rs.unit(rs.And(rs.health.up(p), rs.hasMessages(p)), func() {
		receive(false, receives)
		if mayBeRuledOut(code) {
			failure := unnamedRule(inbox.fail)
			failure.facts = []int{receives}
			rs.If(rs.Not(rs.Load(core.Facts, receives, 1).Word(0)), func() { rs.emit(failure) })
		}
	})
	rs.unit(rs.And(rs.health.up(p), rs.mayGetForgery()), func() { receive(true) })
}

// unnamedRule returns a rule whose only moves are those that it makes of the messages.
func unnamedRule(body func(inbox)) rule {
	return rule{event: &Event{}, unnamed: true, body: func(m *move) { body(inbox{m}) }}
}

func mayBeRuledOut(code []*typed.Stmt) bool {
	return walk.HasStmt(code, typed.Require) || walk.HasStmt(code, typed.Choose)
}

// missMessages emits the round of a process that waits to restart, which loses all that was sent to it.
func (rs rounds) missMessages(p *instance.Process) {
	rs.unit(rs.And(rs.health.suffers(p, instance.Recovering), rs.hasMessages(p)), func() {
		rs.emit(unnamedRule(inbox.missAll))
	})
}

func (rs rounds) hasMessages(p *instance.Process) *core.Expr {
	some := core.False
	for _, k := range rs.layout.LinksTo(p) {
		some = rs.Or(some, rs.Any(rs.Source(k.Offset, k.Slot.Width)))
	}
	return some
}

// mayGetForgery reports whether a byzantine process can send to the running one.
func (rs rounds) mayGetForgery() *core.Expr {
	some := core.False
	for _, k := range forgersOf(rs.layout, rs.eval.Self) {
		refuseInferredSenders(k.To.Decl, k.From.Decl)
		some = rs.Or(some, rs.health.mayForge(k.Ref(rs.Emitter)))
	}
	return some
}
