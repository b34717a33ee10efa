package lower

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// An inbox is all the links to the running process, which one run in lock step empties.
type inbox struct{ *move }

// An arrival is a message that is being received.
type arrival struct {
	link    layout.LinkRef
	decl    *typed.Message
	message encode.Value
	outcome int // an index into Deliveries
}

// receiveAll runs a handler for each message, by ascending sender, and then notes an event with the variables.
// If it is forging, the run also receives at least one message from a byzantine process.
func (in inbox) receiveAll(forging bool, gathered Event) {
	y, self := in.layout, in.eval.Self
	links := in.empty()
	if forging {
		links = slices.Concat(links, forgersOf(y, self))
		slices.SortStableFunc(links, func(a, b *layout.Link) int { return cmp.Compare(a.From.Index, b.From.Index) })
	}
	anyForged := core.False
	for _, k := range links {
		if k.Width > 0 {
			in.eachMessage(k, delivered, in.receive)
		} else {
			anyForged = in.Or(anyForged, in.receiveForged(k.Ref(in.Emitter)))
		}
	}
	if forging {
		in.When(in.Not(anyForged), core.Drop, 0)
	}
	gathered.Mover.Process = self.Index
	in.notes.noteWords(&gathered, in.target.Load(layout.Field{Width: y.LinksAt}).Words)
}

// missAll loses every message.
func (in inbox) missAll() {
	for _, k := range in.empty() {
		in.eachMessage(k, discarded, func(a arrival) { in.announce(a) })
	}
}

// fail is the error of a process all of whose ways to receive are ruled out. It shows at the first message.
func (in inbox) fail() {
	self := in.eval.Self
	for _, k := range in.empty() {
		in.eachMessage(k, delivered, func(a arrival) {
			in.announce(a)
			in.At = self.Decl.At
			in.Fail(core.True, emit.Verbatim(self.Name)+" must receive all its messages in this round, "+
				"but a require or choose in a handler rules that out")
		})
	}
}

// empty clears the links, and returns them. No handler sees the messages that wait for their turn.
func (in inbox) empty() []*layout.Link {
	links := in.layout.LinksTo(in.eval.Self)
	in.links.clear(links)
	return links
}

// eachMessage emits body for each message that a link has in the source, from its head.
func (in inbox) eachMessage(k *layout.Link, outcome int, body func(arrival)) {
	e, ref := in.Emitter, k.Ref(in.Emitter)
	in.each(k.Slot.Slots(e, source{e}.InFlight(ref)), func(slot encode.Value) {
		for which, decl := range k.Messages {
			isOfType := e.Or(core.Bool(len(k.Messages) == 1), k.Slot.Holds(e, which, slot.Code()))
			e.If(isOfType, func() { body(arrival{ref, decl, k.Slot.Content(e, which, slot.Code()), outcome}) })
		}
	})
}

// receiveForged forks the run for a sender that may be byzantine, and so send one message of each type,
// or none. It returns whether the run has received any.
func (in inbox) receiveForged(k layout.LinkRef) *core.Expr {
	some := core.False
	for _, decl := range k.Messages {
		if len(handlersFor(k, decl)) > 0 {
			sends := in.Pick(in.Plus(in.health.mayForge(k), 1))
			in.If(sends, func() { in.receive(arrival{k, decl, in.pickForged(decl), forged}) })
			some = in.Or(some, sends)
		}
	}
	return some
}

// receive forks the run for each handler that accepts a message.
func (in inbox) receive(a arrival) {
	candidates := handlersFor(a.link, a.decl)
	accepting := core.False
	// Ranks has how many handlers accept the message, up to each one that does, and 0 for the others.
	ranks := make([]*core.Expr, len(candidates))
	// A guard that fails must be somebody's move. A later note says which handler runs.
	event := in.announce(a)
	for i, h := range candidates {
		in.At = h.At
		accepts := in.Truth(h.accepts(in.eval, a.message))
		accepting = in.Add(accepting, accepts)
		ranks[i] = in.Select(accepts, accepting, core.False)
	}
	if a.outcome == forged {
		in.When(in.Not(accepting), core.Drop, 0)
	} else {
		in.At = in.eval.Self.Decl.At
		in.Fail(in.Not(accepting), emit.Verbatim(in.eval.Self.Name+" has no handler that accepts this "+a.decl.Name+
			`, and in lock step a message cannot wait; to ignore it, add "on else {}"`))
	}
	picked := in.Plus(in.Pick(accepting), 1)
	in.locations.written = nil
	for i, h := range candidates {
		in.If(in.Eq(ranks[i], picked), func() { in.handle(h, a) })
	}
	event.Writes, in.locations.written = in.locations.written, nil
}

func (in inbox) handle(h handler, a arrival) {
	y := in.layout
	in.At = h.At
	if a.outcome == delivered {
		in.Store(core.Facts, y.Facts.Actions[y.ActionAt[h.At]], core.Narrow(core.True, 1))
	}
	in.notes.forFairness(&Event{Kind: Handled, At: h.At})
	in.body(h.Body)
}

// announce notes the move that takes a message off its link.
func (in inbox) announce(a arrival) *Event {
	mover := system.Mover{Process: in.eval.Self.Index, Action: a.decl.Name, Kind: system.Receives}
	mover.Optional = a.outcome != delivered
	if a.outcome == discarded {
		mover.Kind = system.Misses
	}
	event := &Event{Mover: mover, At: in.eval.Self.Decl.At}
	in.notes.note(event)
	in.notes.received(a.link, a.outcome, datum{a.message, a.decl.Type})
	return event
}
