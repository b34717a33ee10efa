package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// links sends and receives the messages of a run, with the losses and duplicates that the network allows.
type links struct {
	*run
	crashes *crashes
	// sends says that the run may send.
	sends bool
}

func (l *links) send(s *typed.Stmt) {
	message := encode.Record(l.eval.Values(s.Args))
	target := l.eval.Value(s.Target)
	l.layout.Messages[s.Message.Index].Check(l.Emitter, message)
	if walk.Receivers(s) == nil {
		return
	}
	transmit := func(k layout.LinkRef) { l.transmit(k, s.Message, message) }
	a := addressing{l.run, l.layout.Kinds[walk.Receivers(s)], transmit}
	if s.Target.Type.Kind == typed.Set {
		a.toSet(target)
	} else {
		a.toID(target.Scalar())
	}
}

// transmit sends one message. The run forks for each thing that may happen to it.
func (l *links) transmit(k layout.LinkRef, decl *typed.Message, message encode.Value) {
	l.sends = true
	gone := l.health.at(k, layout.Receiver).gone()
	failed, split := l.health.apart(k, instance.LinkFailure), l.health.apart(k, instance.Partition)
	outcome := l.forkDelivery(l.Not(l.Or(gone, l.Or(failed, split))))
	// Of several reasons for a loss, the most lasting is given.
	outcome = l.Select(split, l.Int(partitioned), outcome)
	outcome = l.Select(failed, l.Int(linkFailed), outcome)
	outcome = l.Select(gone, l.Int(discarded), outcome)
	l.notes.sent(k, outcome, datum{message, decl.Type}, l.crashes.possible())
	slot := k.Slot.Pack(l.Emitter, slices.Index(k.Messages, decl), message)
	l.If(l.Is(outcome, delivered), func() {
		use := reduce.LinkUse{Link: k.Known(), Adds: decl}
		l.use(use, func() { l.push(k, k.Place(l.effects.sendTo), slot) })
	})
}

// forkDelivery returns what happens to a message, where it can reach a receiver that is not gone for good.
func (l *links) forkDelivery(receivable *core.Expr) *core.Expr {
	lossy := core.Bool(l.layout.Assumptions.Network.Lossy)
	if l.crashes.possible() {
		return l.crashes.forkDelivery(receivable, lossy)
	}
	isLost := l.Pick(l.Plus(l.And(receivable, lossy), 1))
	return l.Select(isLost, l.Int(lost), l.Int(delivered))
}

// push adds a message to a row: a link, or its arrivals.
func (l *links) push(k layout.LinkRef, at layout.Place, slot core.Bits) {
	e, network := l.Emitter, l.layout.Assumptions.Network
	row, width := l.target.LoadAt(at), k.Slot.Width
	// A link that is unordered and duplicates is a set: a second copy would add nothing.
	fresh := core.True
	if network.Unordered && network.Duplicating {
		for offset := 0; offset < row.Width; offset += width {
			fresh = e.And(fresh, e.Not(e.Same(slot, e.Slice(row, offset, width))))
		}
	}
	e.If(fresh, func() {
		if row.Width == 0 {
			l.outgrow(k, core.True)
			return
		}
		l.outgrow(k, l.isFull(k, row))
		if e.Probing() {
			l.notes.mark(roomOf(k), e.Plus(k.Slot.Used(e, row), 1))
		}
		if network.Unordered {
			l.target.storeAt(at, k.Slot.Inserted(e, row, slot))
		} else {
			l.target.storeAt(at, k.Slot.Appended(e, row, slot))
		}
	})
}

// isFull reports whether a row of a link, which is padded to the widest of its group, has no free slot.
func (l *links) isFull(k layout.LinkRef, row core.Bits) *core.Expr {
	capacity := k.Number(func(link *layout.Link) int { return link.Room.Capacity() })
	if capacity.Known() {
		return l.Any(l.Slice(row, row.Width-k.Slot.Width, k.Slot.Width))
	}
	return l.Le(capacity, k.Slot.Used(l.Emitter, row))
}

// outgrow ends the run where cond is true, since a link has too little room.
func (l *links) outgrow(k layout.LinkRef, cond *core.Expr) {
	for i, link := range k.Group {
		if link == k.Known() || link.Room.AtLimit() {
			l.Outgrow(link.Room, l.And(cond, l.Is(k.Index, i)))
		}
	}
	if k.Known() == nil {
		l.notes.outgrowAmong(l.layout.Sizes, roomOf(k), cond)
	}
}

// roomOf returns the index of a link's size.
func roomOf(k layout.LinkRef) *core.Expr {
	return k.Number(func(link *layout.Link) int { return link.Room.Index })
}

// take removes a message that is received, unless the link duplicates it. It returns what is left.
func (l *links) take(k layout.LinkRef, index *core.Expr) (left core.Bits) {
	keep := core.False
	if l.layout.Assumptions.Network.Duplicating {
		keep = l.Pick(l.Int(2))
	}
	at := k.Place(layout.Row)
	row := l.target.LoadAt(at)
	left = l.Either(keep, row, k.Slot.Without(l.Emitter, row, index))
	l.use(reduce.LinkUse{Link: k.Known()}, func() { l.target.storeAt(at, left) })
	l.If(keep, func() { l.notes.forFairness(&Event{Kind: Duplicated}) })
	return left
}

// use records what the statements that build emits do with a link.
func (l *links) use(use reduce.LinkUse, build func()) {
	for _, s := range l.Emitted(build) {
		if l.detail.Sleep && use.Link != nil {
			l.linkUses[s] = use
		}
	}
}

// discard removes a message that nobody receives.
func (l *links) discard(k layout.LinkRef, index *core.Expr) {
	at := k.Place(layout.Row)
	l.target.storeAt(at, k.Slot.Without(l.Emitter, l.target.LoadAt(at), index))
}

// clear removes all messages from some links.
func (l *links) clear(some []*layout.Link) {
	for _, k := range some {
		l.target.store(k.Field, core.Bits{}.Resized(k.Width))
	}
}

// settle moves what arrived during a step with several movers onto the links.
func (l *links) settle() {
	l.layout.EachLink(l.Emitter, l.layout.Links, func(k layout.LinkRef) {
		receivable := l.Not(l.health.at(k, layout.Receiver).gone())
		arrivals := l.target.LoadAt(k.Place(deferred{}.sendTo))
		arrived := encode.Only(l.Emitter, receivable, k.Slot.Slots(l.Emitter, arrivals))
		l.each(arrived, func(slot encode.Value) { l.push(k, k.Place(layout.Row), slot.Code()) })
	})
}

// eachReceivable emits body for each message of a link that may be taken next, in the source.
func eachReceivable(p *pass, k layout.LinkRef, body func(index *core.Expr, slot core.Bits)) {
	e := p.Emitter
	row := source{e}.InFlight(k)
	head := e.Slice(row, 0, k.Slot.Width)
	e.If(e.Any(head), func() {
		if !p.layout.Assumptions.Network.Unordered || row.Width <= k.Slot.Width {
			body(core.False, head)
			return
		}
		encode.Loop(e, k.Slot.Slots(e, row), func(slot encode.Value) {
			index := slot.Scalar()
			code, next := k.Slot.ReadWithNext(e, row, index)
			// Of equal messages only the last is taken.
			e.If(e.Not(e.Same(code, next)), func() { body(index, code) })
		})
	})
}
