package lower

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A link is a row of slots: a queue with its head lowest or, if unordered, a
// multiset in descending order of code.
type link struct {
	from, to *process
	field
	// arrivals holds, past the end of the state, what is sent during a step with
	// several movers.
	arrivals field
	*route
	room *size
}

// A route is what the links from one kind of process to another can carry.
type route struct {
	messages []*typed.Message
	slot     *variant
}

// slots returns a row as a list whose items have only an index, as x, and a code.
func (l *lowering) slots(k *link, row core.Bits) value {
	count := l.used(k.slot, row)
	return value{form: listForm, kind: typed.Seq, x: count, most: count.Hi, item: func(index *core.Expr) value {
		return value{form: recordForm, x: index, code: l.slotAt(k.slot, row, index)}
	}}
}

func (l *lowering) overMail(mail *typed.Mail, m monoid, part func() value) value {
	return l.overMessages(mail, m, func(message value) value {
		l.bindAll(mail.Fields, message.parts)
		return part()
	})
}

// overMessages folds over the messages in flight that match.
func (l *lowering) overMessages(mail *typed.Mail, m monoid, part func(message value) value) value {
	if l.layout == nil || l.layout.variables == nil {
		l.refuse(l.at, "this must be a constant, but it reads the network")
	}
	l.readsAnything = true
	selects := func(*link) *core.Expr { return core.True }
	if mail.From != nil {
		senders, receivers := l.kindOf(mail.From.Type.Process), l.kindOf(mail.To.Type.Process)
		from, to := l.id(senders, l.number(mail.From)), l.id(receivers, l.number(mail.To))
		selects = func(k *link) *core.Expr {
			return l.And(core.Bool(k.from.kind == senders && k.to.kind == receivers), l.And(l.Is(from, k.from.id), l.Is(to, k.to.id)))
		}
	}
	total := m.zero
	for _, k := range l.layout.links {
		which, selected := slices.Index(k.messages, mail.Message), selects(k)
		if which < 0 && mail.Message != nil || selected == core.False {
			continue
		}
		slots := l.only(selected, l.slots(k, l.inFlight(k)))
		total = m.add(total, l.fold(slots, m, func(slot value) value {
			if which < 0 {
				return part(record(nil))
			}
			matches := l.holds(k.slot, which, slot.code)
			return l.only(matches, l.guarded(matches, func() value { return part(l.content(k.slot, which, slot.code)) }))
		}))
	}
	return total
}

// inFlight returns a link as expressions see it. A mover sees its own receive, but
// its sends arrive after the step.
func (l *lowering) inFlight(k *link) core.Bits {
	switch {
	case !l.moving:
		return l.load(k.field)
	case l.takenFrom == k:
		return l.left
	}
	return l.Source(k.offset, k.width)
}

// receiversOf returns the kind of process that a send goes to, or nil if its
// target is a set that is empty as written.
func receiversOf(s *typed.Stmt) *typed.Process {
	t := s.Target.Type
	if t.Kind == typed.Set {
		t = t.Elem
	}
	if t == nil {
		return nil
	}
	return t.Process
}

func (l *lowering) send(s *typed.Stmt) {
	message, target := record(l.exprs(s.Args)), l.expr(s.Target)
	l.admit(message, l.layout.messages[s.Message.Index], core.True)
	if receiversOf(s) == nil {
		return
	}
	receivers := l.kindOf(receiversOf(s))
	if s.Target.Type.Kind == typed.Set {
		l.claim(target, &typed.Type{Kind: typed.Set, Elem: receivers.decl.ID}, "a receiver")
	} else {
		id := l.id(receivers, target.scalar())
		target = value{form: listForm, bounds: &[2]*core.Expr{id, id}}
	}
	for _, q := range receivers.members {
		addressed := l.contains(target, scalar(l.Int(q.id)))
		if k := l.layout.linkBetween[[2]*process{l.self, q}]; k != nil {
			l.If(addressed, func() { l.transmit(k, s.Message, message) })
		} else if addressed != core.False {
			l.fail(addressed, fmt.Sprintf("%s sends to %s, which is not its neighbour", l.self.name, q.name))
		}
	}
}

// transmit sends one message, whose fate the faults and the network may fork.
func (l *lowering) transmit(k *link, decl *typed.Message, message value) {
	l.sends = true
	gone, lossy := l.gone(k.to), l.Assumptions.Network.Lossy
	fate := l.Select(gone, l.Int(discarded), l.fate(l.Not(gone)))
	if l.detail.Mail || l.detail.Moves && lossy {
		l.note(&Event{Kind: Sent, From: k.from.index, To: k.to.index}, number(fate), datum{message, decl.Type})
	}
	which := slices.Index(k.messages, decl)
	slot, row := l.wrap(k.slot, which, l.pack(message, k.slot.shapes[which])), k.field
	if l.together {
		row = k.arrivals
	}
	l.If(l.Is(fate, delivered), func() { l.push(k, row, slot) })
}

// push adds a message to a link, or to its arrivals.
func (l *lowering) push(k *link, f field, slot core.Bits) {
	network, row, width := l.Assumptions.Network, l.load(f), k.slot.width
	fresh := core.True
	for offset := 0; network.Unordered && network.Duplicating && offset < row.Width; offset += width {
		fresh = l.And(fresh, l.Not(l.Same(slot, l.Slice(row, offset, width))))
	}
	l.If(fresh, func() {
		if row.Width == 0 {
			l.outgrow(k.room, core.True)
			return
		}
		l.outgrow(k.room, l.Any(l.Slice(row, row.Width-width, width)))
		if l.detail.Probe {
			l.mark(k.room, l.Plus(l.used(k.slot, row), 1), core.True)
		}
		if network.Unordered {
			l.store(f, l.inserted(k.slot, row, slot))
		} else {
			l.store(f, l.appended(k.slot, row, slot))
		}
	})
}

// receivable calls body for each message of a link that may be taken next.
func (l *lowering) receivable(k *link, body func(index *core.Expr, slot core.Bits)) {
	row := l.Source(k.offset, k.width)
	if !l.Assumptions.Network.Unordered || row.Width <= k.slot.width {
		head := l.Slice(row, 0, k.slot.width)
		l.If(l.Any(head), func() { body(core.False, head) })
		return
	}
	l.If(l.Any(l.Slice(row, 0, k.slot.width)), func() {
		l.loop(l.slots(k, row), func(slot value) {
			// Of equal messages only the last is taken.
			next := l.slotAt(k.slot, l.without(k.slot, row, core.False), slot.x)
			l.If(l.Not(l.Same(slot.code, next)), func() { body(slot.x, slot.code) })
		})
	})
}

// take removes a message that is received, unless the link duplicates it.
func (l *lowering) take(k *link, index *core.Expr) {
	network, keep := l.Assumptions.Network, core.False
	if network.Duplicating {
		keep = l.Pick(l.Int(2))
	}
	row := l.load(k.field)
	l.takenFrom, l.left = k, l.Either(keep, row, l.without(k.slot, row, index))
	l.store(k.field, l.left)
	if keep != core.False && l.detail.Moves {
		l.If(keep, func() { l.note(&Event{Kind: Duplicated}) })
	}
}

// noteReceived tells of a message. On a FIFO link fairness needs only the link:
// a head that is never taken stays the head.
func (l *lowering) noteReceived(from, to *process, fate int, decl *typed.Message, message value) {
	data := []datum{number(l.Int(fate))}
	if l.detail.Mail || l.detail.Picks || l.Assumptions.Network.Unordered {
		data = append(data, datum{message, decl.Type})
	}
	l.note(&Event{Kind: Received, From: from.index, To: to.index}, data...)
}

// settle moves what arrived during a step onto the links.
func (l *lowering) settle() {
	for _, k := range l.layout.links {
		arrived := l.only(l.Not(l.gone(k.to)), l.slots(k, l.load(k.arrivals)))
		l.each(arrived, func(slot value) { l.push(k, k.field, slot.code) })
	}
}
