package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/system"
)

// crashRules are the moves that the faults crash and recover add.
type crashRules struct{ *moves }

// crash lets a process crash between moves.
func (c crashRules) crash(p *instance.Process) {
	for _, f := range []instance.Fault{instance.Crashed, instance.Recovering} {
		if !c.layout.CanSuffer(p.Decl, f) {
			continue
		}
		mover := system.Mover{Action: "crash", Kind: system.Crashes, Optional: true}
		c.unit(c.And(c.health.up(p), c.health.affords(p, f)), func() {
			c.emit(rule{
				event: &Event{Mover: mover, At: p.Decl.At, Solo: true},
				body:  func(m *move) { m.crashes.crash(c.health.code(f)) },
			})
		})
	}
}

// restart lets a process that is down come back, with only its durable variables.
func (c crashRules) restart(p *instance.Process) {
	at := p.Decl.RecoverAt
	if at.Line == 0 {
		at = p.Decl.At
	}
	c.unit(c.health.suffers(p, instance.Recovering), func() {
		c.emit(rule{
			event: &Event{Mover: system.Mover{Action: "recover", Kind: system.Restarts}, At: at, Solo: true},
			facts: []int{c.layout.Facts.Restart},
			code:  p.Decl.Recover,
			body: func(m *move) {
				m.setHealth(p, core.False)
				starter{m.statements}.resetVariables(p)
				calls{m.statements}.interrupt()
				m.body(p.Decl.Recover)
			},
		})
	})
}

// missMessages lets a message arrive, and be lost, while its receiver waits to restart.
func (c crashRules) missMessages(p *instance.Process) {
	down := c.health.suffers(p, instance.Recovering)
	c.eachArrival(p, down, func(k layout.LinkRef, index *core.Expr, slot core.Bits) {
		for which := range k.Messages {
			c.If(k.Slot.Holds(c.Emitter, which, slot), func() { c.miss(k, which, index, slot) })
		}
	})
}

func (c crashRules) miss(k layout.LinkRef, which int, index *core.Expr, slot core.Bits) {
	decl := k.Messages[which]
	mover := system.Mover{Action: decl.Name, Kind: system.Misses, Optional: true}
	c.emit(rule{
		event:   &Event{Mover: mover, At: k.Kind(layout.Receiver).Decl.At, Solo: true},
		changes: true,
		describe: func() {
			c.notes.received(k, discarded, datum{k.Slot.Content(c.Emitter, which, slot), decl.Type})
		},
		body: func(m *move) { m.links.discard(k, index) },
	})
}
