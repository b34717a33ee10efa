package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// byzantineRules are the moves that byzantine faults add. A byzantine process runs no code:
// others may receive anything from it, and may read anything in the variables that it can write.
type byzantineRules struct{ *moves }

// forge lets a process receive anything from those that may be byzantine.
func (b byzantineRules) forge(p *instance.Process) {
	for _, group := range b.layout.Groups(forgersOf(b.layout, p)) {
		refuseInferredSenders(p.Decl, group[0].From.Decl)
		b.unit(b.health.up(p), func() { group.Each(b.Emitter, b.forgeOn) })
	}
}

// forgersOf returns a link from each process that may forge messages to p. Such a link holds nothing,
// and is no part of the layout.
func forgersOf(y *layout.Layout, p *instance.Process) (links []*layout.Link) {
	for _, senders := range y.Spec.Processes {
		if !y.CanSuffer(senders, instance.Byzantine) || len(p.Decl.Handlers) == 0 {
			continue
		}
		route := &layout.Route{Messages: y.Spec.Messages}
		for _, sender := range y.Kinds[senders].Members {
			if sender != p && sender.MaySendTo(p) {
				links = append(links, &layout.Link{Route: route, From: sender, To: p})
			}
		}
	}
	return links
}

func (b byzantineRules) forgeOn(k layout.LinkRef) {
	b.If(b.health.mayForge(k), func() {
		for _, decl := range k.Messages {
			for _, h := range handlersFor(k, decl) {
				b.receiveForged(h)
			}
		}
	})
}

func (b byzantineRules) receiveForged(h handler) {
	b.At = h.At
	decl := h.message
	var message encode.Value
	b.emit(rule{
		event: &Event{Mover: system.Mover{Action: decl.Name, Kind: system.Receives, Optional: true}, At: h.At},
		choose: func(m *move) {
			message = m.pickForged(decl)
			b.notes.received(h.link, forged, datum{message, decl.Type})
		},
		guard: func() *core.Expr { return h.accepts(b.eval, message) },
		code:  h.Body,
		body:  func(m *move) { m.body(h.Body) },
	})
}

// pickForged forks the run for each message of a type that a byzantine process may send.
func (r *run) pickForged(decl *typed.Message) encode.Value {
	return r.pickMessage(decl, "a byzantine process may send")
}

// mayForge reports whether a link may bring forged messages. A partition stops nothing: whatever
// arrives during it may have been sent before.
func (h health) mayForge(k layout.LinkRef) *core.Expr {
	linked := h.p.Not(h.apart(k, instance.LinkFailure))
	return h.p.And(h.at(k, layout.Sender).suffers(instance.Byzantine), linked)
}

// refuseInferredSenders refuses a handler that was typed only for the kinds whose code sends
// its message, since a byzantine process of another kind could reach it too.
func refuseInferredSenders(receiver, byzantine *typed.Process) {
	for _, h := range receiver.Handlers {
		covers := func(other *typed.Handler) bool { return other.At == h.At && other.Senders == byzantine }
		if h.Inferred && !slices.ContainsFunc(receiver.Handlers, covers) {
			emit.Refuse(h.At, "a byzantine %s could send this too; say which kind it is taken from, "+
				`as in "from %s in %[1]s" or "from %[2]s in %s"`, byzantine.Name, h.Sender.Name, h.Senders.Name)
		}
	}
}

// tamper lets a byzantine process change what other processes' moves read.
func (b byzantineRules) tamper(p *instance.Process) {
	for _, x := range b.layout.Exposed[p.Decl] {
		if !x.ToMoves {
			continue
		}
		body := func(m *move) {
			m.locations.find(x.Target, func(at location) {
				before := m.locations.get(at)
				chosen := setToAnything(m.locations, x, at)
				m.drop(encode.Equal(b.Emitter, before, chosen))
				b.notes.chose(x.Target.Text, datum{chosen, x.Target.Type})
			})
		}
		mover := system.Mover{Action: "tamper", Kind: system.Tampers, Optional: true}
		b.unit(b.health.suffers(p, instance.Byzantine), func() {
			b.emit(rule{event: &Event{Mover: mover, At: x.Decl.At, Solo: true}, body: body})
		})
	}
}

// tamperAtStart lets byzantine processes set a variable before others start from it.
func tamperAtStart(l *locations, decl *typed.Var) {
	for _, p := range l.layout.Processes {
		for _, x := range l.layout.Exposed[p.Decl] {
			if x.Decl != decl || !x.ToStart {
				continue
			}
			l.eval.As(p, func() {
				l.If(l.health.suffers(p, instance.Byzantine), func() {
					l.find(x.Target, func(at location) { setToAnything(l, x, at) })
				})
			})
		}
	}
}

// setToAnything forks the run for each value of a location, and returns the value.
func setToAnything(l *locations, x instance.Exposure, at location) encode.Value {
	if !at.encoding.Finite {
		emit.Refuse(x.Decl.At, "others read %s, so a byzantine %s may set it to anything; "+
			"give it a finite type, such as a range", x.Decl.Name, l.eval.Self.Decl.Name)
	}
	chosen := l.pickAny(at.encoding)
	l.set(at, chosen)
	return chosen
}
