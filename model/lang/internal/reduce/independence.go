package reduce

import (
	"slices"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A LinkUse says that a statement only adds a message to a link, or only takes the one that its move receives.
type LinkUse struct {
	Link *layout.Link
	// Adds is the type of the message, or nil if one is taken.
	Adds *typed.Message
}

// touches is what some runs of a move may touch, as sets of a state's bits.
type touches struct {
	reads, writes bitset.Set
	// A link that is only added to is in adds instead, and one that is only received from in takes.
	adds, takes bitset.Set
	// sent and received have a bit of those links for each type of message. See typeBit.
	sent, received bitset.Set
	// overtakes holds the links of adds where what is added may be received before an earlier message,
	// or may be more than one message.
	overtakes bitset.Set
	// opaque says that the runs depend on more than the state's bits, as a timeout does on the other moves.
	opaque bool
	// observed is what a property sees of them, so that it may tell in which order they and other runs come.
	observed Observations
}

// Observations is a set of the kinds of thing that a property sees. The order of two invocations makes no
// difference, and neither does that of two responses.
type Observations uint8

// The kinds of observation.
const (
	Invocations Observations = 1 << iota
	Responses
	anyObservation = Invocations | Responses
)

func (o Observations) commute(other Observations) bool {
	return o == 0 || other == 0 || o|other != anyObservation
}

func newTouches(y *layout.Layout) *touches {
	none := func() bitset.Set { return bitset.New(64 * y.TargetWords) }
	return &touches{
		reads: none(), writes: none(), adds: none(), takes: none(), sent: none(), received: none(), overtakes: none(),
	}
}

func (a *touches) add(other *touches) {
	a.reads.Union(other.reads)
	a.writes.Union(other.writes)
	a.adds.Union(other.adds)
	a.takes.Union(other.takes)
	a.sent.Union(other.sent)
	a.received.Union(other.received)
	a.overtakes.Union(other.overtakes)
	a.opaque = a.opaque || other.opaque
	a.observed |= other.observed
}

// disturbs reports whether a may change what the other uses, apart from the two ends of one link.
func (a *touches) disturbs(other *touches) bool {
	for i, writes := range a.writes {
		uses := other.reads[i] | other.writes[i]
		if writes&uses|a.adds[i]&(uses|other.adds[i])|a.takes[i]&(uses|other.takes[i]) != 0 {
			return true
		}
	}
	return false
}

// A commutation says when a run could also have come before the run that it follows, with the same result.
type commutation uint8

const (
	never commutation = iota
	// ifQueued: if the link that it receives from has two messages, so that the first is not the one just sent.
	ifQueued
	always
)

// commutes judges a run that follows an earlier one. On one link, a receive may go before the send of another
// message. A send may always go before a receive: if the link is then too short, the layout is already outgrown.
func (a *touches) commutes(earlier *touches) commutation {
	switch {
	case a.opaque || earlier.opaque || !a.observed.commute(earlier.observed):
		return never
	case a.disturbs(earlier) || earlier.disturbs(a):
		return never
	case !a.received.Overlaps(earlier.sent):
		return always
	case a.takes.Overlaps(earlier.overtakes):
		return never
	}
	return ifQueued
}

// A surveyor collects what the code of one move touches.
type surveyor struct {
	*touches
	layout   *layout.Layout
	move     Move
	linkUses map[*core.Stmt]LinkUse
	// seen holds the expressions whose fields are in reads.
	seen map[*core.Expr]bool
}

func (v *surveyor) block(block []*core.Stmt, repeated bool) {
	for _, s := range block {
		if use, known := v.linkUses[s]; known && v.keepsApart(use) {
			v.linkStmt(s, use, repeated)
			continue
		}
		v.stmt(s)
		v.block(s.Body, repeated || s.Op == core.Loop)
		v.block(s.Else, repeated)
	}
}

// keepsApart reports whether a use of a link may commute with those at its other end. It does not on a link
// that is a set, or that cannot grow, and not in a move that looks at links or uses both ends.
func (v *surveyor) keepsApart(use LinkUse) bool {
	network := v.layout.Assumptions.Network
	if network.Unordered && network.Duplicating || use.Link.Room.AtLimit() || v.move.ReadsMessages {
		return false
	}
	return use.Link.From != use.Link.To
}

// linkStmt surveys a statement with a LinkUse. What it does to other bits, such as reading a message's fields, counts
// as usual.
func (v *surveyor) linkStmt(s *core.Stmt, use LinkUse, repeated bool) {
	inner := surveyor{touches: newTouches(v.layout), layout: v.layout, seen: map[*core.Expr]bool{}}
	inner.block([]*core.Stmt{s}, repeated)
	link := bitset.New(64 * v.layout.TargetWords)
	use.Link.AddTo(link)
	if use.Adds == nil {
		inner.takes = link
		typeBit(use.Link, v.move.Mover.Action).AddTo(inner.received)
	} else if inner.writes.Overlaps(link) {
		inner.adds = link
		typeBit(use.Link, use.Adds.Name).AddTo(inner.sent)
		if repeated || v.adds.Overlaps(link) || v.layout.Assumptions.Network.Unordered {
			inner.overtakes = link
		}
	}
	remove(inner.reads, link)
	remove(inner.writes, link)
	v.add(inner.touches)
}

// typeBit picks a bit of a link to stand for a type of message, by its name. Types may share one.
func typeBit(k *layout.Link, name string) layout.Field {
	i := slices.IndexFunc(k.Messages, func(m *typed.Message) bool { return m.Name == name })
	if i < 0 || k.Width == 0 {
		return k.Field
	}
	return layout.Field{Offset: k.Offset + i%k.Width, Width: 1}
}

func remove(set, members bitset.Set) {
	for i, word := range members {
		set[i] &^= word
	}
}

// stmt surveys a statement, but not those inside it.
func (v *surveyor) stmt(s *core.Stmt) {
	v.expr(s.X)
	for _, arg := range s.Args {
		v.expr(arg)
	}
	field := layout.Field{Offset: s.Offset, Width: s.Width}
	switch s.Op {
	case core.Load, core.Store:
		switch {
		case s.Region == core.Cells:
		case s.Region != core.Target:
			v.opaque = true
		case s.Op == core.Load:
			field.AddTo(v.reads)
		default:
			field.AddTo(v.writes)
		}
	case core.LoadAt:
		field.AddTo(v.reads)
	case core.Let, core.If, core.Loop, core.Break, core.Pick, core.Drop, core.Note, core.Check, core.Mark:
	default:
		v.opaque = true
	}
}

func (v *surveyor) expr(x *core.Expr) {
	if x == nil || x.Known() || v.seen[x] {
		return
	}
	v.seen[x] = true
	if x.Op == core.Field {
		layout.Field{Offset: int(x.K), Width: x.Width}.AddTo(v.reads)
	}
	v.opaque = v.opaque || x.Op > core.TrailingZeros
	v.expr(x.A)
	v.expr(x.B)
	v.expr(x.C)
}

// eachAttempt calls visit on each attempt in a block, with the statements outside attempts that it may depend on.
func eachAttempt(block, around []*core.Stmt, visit func(attempt *core.Stmt, around []*core.Stmt)) []*core.Stmt {
	for _, s := range block {
		if s.Op == core.Attempt {
			visit(s, around)
			continue
		}
		around = append(around, s)
		if s.Op == core.Loop {
			// A turn depends on all that the turn before did.
			around = eachAttempt(s.Body, around, func(*core.Stmt, []*core.Stmt) {})
		}
		around = eachAttempt(slices.Concat(s.Body, s.Else), around, visit)
	}
	return around
}
