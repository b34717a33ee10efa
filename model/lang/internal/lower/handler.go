package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// A handler is one that may accept a type of message from one process.
type handler struct {
	*typed.Handler
	from    *instance.Process
	message *typed.Message
	// For an "on else", preferred lists the handlers that must all turn the message down.
	preferred []*typed.Handler
}

// handlersFor returns the handlers that name a type of message, and then each "on else".
func handlersFor(from, to *instance.Process, message *typed.Message) (list []handler) {
	var named, fallbacks []*typed.Handler
	for _, h := range to.Decl.Handlers {
		switch {
		case h.Senders != nil && h.Senders != from.Decl:
		case h.Message == message:
			named = append(named, h)
		case h.Message == nil:
			fallbacks = append(fallbacks, h)
		}
	}
	for _, h := range named {
		list = append(list, handler{Handler: h, from: from, message: message})
	}
	for _, h := range fallbacks {
		list = append(list, handler{Handler: h, from: from, message: message, preferred: named})
	}
	return list
}

// accepts binds the handler's names to a message, and returns its guard.
func (h handler) accepts(ev *eval.Evaluator, message encode.Value) *core.Expr {
	guardUnder := func(cond *core.Expr, decl *typed.Handler) *core.Expr {
		return encode.Guarded(ev.Emitter, cond, func() encode.Value {
			ev.Locals.BindAll(decl.Fields, message.Parts())
			if decl.Sender != nil {
				ev.Locals.Bind(decl.Sender, encode.Scalar(ev.Int(h.from.ID)))
			}
			return encode.Scalar(ev.Condition(decl.When))
		}).Scalar()
	}
	untaken := core.True
	for _, other := range h.preferred {
		untaken = ev.And(untaken, ev.Not(guardUnder(untaken, other)))
	}
	return ev.And(untaken, guardUnder(untaken, h.Handler))
}

// handlers are the rules by which a process receives messages.
type handlers struct{ *moves }

func (hs handlers) receive(p *instance.Process) {
	for _, k := range linksTo(hs.layout, p) {
		// The links to a process that is down for good are empty.
		hs.unit(hs.Not(hs.health.suffers(p, instance.Recovering)), func() {
			eachReceivable(hs.pass, k, func(index *core.Expr, slot core.Bits) {
				for which := range k.Messages {
					isOfType := hs.Or(core.Bool(len(k.Messages) == 1), k.Slot.Holds(hs.Emitter, which, slot))
					hs.If(isOfType, func() { hs.handle(k, which, index, slot) })
				}
			})
		})
	}
}

// handle emits a move for each handler that may accept the message in a slot, whose case is known.
func (hs handlers) handle(k *layout.Link, which int, index *core.Expr, slot core.Bits) {
	y, decl := hs.layout, k.Messages[which]
	for _, h := range handlersFor(k.From, k.To, decl) {
		hs.At = h.At
		message := k.Slot.Content(hs.Emitter, which, slot)
		hs.emit(rule{
			event:    &Event{Mover: system.Mover{Action: decl.Name, Kind: system.Receives}, At: h.At},
			facts:    []int{y.Facts.Actions[y.ActionAt[h.At]]},
			from:     k,
			changes:  k.From != k.To && !y.Assumptions.Network.Duplicating,
			describe: func() { hs.notes.received(k.From, k.To, delivered, datum{message, decl.Type}) },
			guard:    func() *core.Expr { return h.accepts(hs.eval, message) },
			code:     h.Body,
			body: func(m *move) {
				m.receive(k, index)
				m.body(h.Body)
			},
		})
	}
}
