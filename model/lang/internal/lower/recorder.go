package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// The events that stand for all of their kind outside the atoms, in a program without Narration.
const (
	anyError = iota
	anyOverflow
)

var (
	intType  = &typed.Type{Kind: typed.Int}
	boolType = &typed.Type{Kind: typed.Bool}
)

// A datum is an argument of an event: a value with its type.
type datum struct {
	value encode.Value
	typ   *typed.Type
}

func number(x *core.Expr) datum { return datum{encode.Scalar(x), intType} }

// A recorder lists the events of a program, and emits the notes that its Detail asks for.
type recorder struct {
	e       *emit.Emitter
	locals  *eval.Locals
	detail  Detail
	network *typed.Network
	events  []*Event
	// outgrew is where the events of outgrowAmong begin, or 0 if there are none yet.
	outgrew int
	// atom is the one being evaluated, if any.
	atom *atomFailures
}

// atomFailures has the numbers of the events that stand, without Narration, for all failures of a kind in one atom.
type atomFailures struct {
	id     system.AtomID
	events map[EventKind]int
}

// inAtom emits the evaluation of an atom, whose failures then name it.
func (r *recorder) inAtom(id system.AtomID, evaluate func()) {
	r.atom = &atomFailures{id, map[EventKind]int{}}
	defer func() { r.atom = nil }()
	evaluate()
}

// failed returns a new Erred or Overflowed event.
func (r *recorder) failed(kind EventKind) *Event {
	if r.atom == nil {
		return &Event{Kind: kind}
	}
	return &Event{Kind: kind, InAtom: true, Atom: r.atom.id}
}

// anonymous returns the number of the event for a failure in a program without Narration.
func (r *recorder) anonymous(kind EventKind) int {
	switch {
	case r.atom != nil:
		if _, known := r.atom.events[kind]; !known {
			r.atom.events[kind] = r.add(r.failed(kind))
		}
		return r.atom.events[kind]
	case kind == Overflowed:
		return anyOverflow
	}
	return anyError
}

// add returns the number of a new event.
func (r *recorder) add(event *Event) int {
	r.events = append(r.events, event)
	return len(r.events) - 1
}

// note attaches an event to the edge being made.
func (r *recorder) note(event *Event, data ...datum) { r.noteWords(event, r.pack(event, data)) }

// noteOn is note for an event that happens on a link. Each link of the group gets an event of its own.
func (r *recorder) noteOn(k layout.LinkRef, kind EventKind, data ...datum) {
	shared := Event{Kind: kind}
	s := &core.Stmt{Op: core.Note, N: len(r.events), Args: r.pack(&shared, data)}
	if k.Known() == nil {
		s.Plus = k.Index
	}
	for _, link := range k.Group {
		event := shared
		event.From, event.To, event.Words = link.From.Index, link.To.Index, len(s.Args)
		r.add(&event)
	}
	r.e.Emit(s)
}

// pack returns the words of some data, and tells an event how to decode them.
func (r *recorder) pack(event *Event, data []datum) (args []*core.Expr) {
	for _, d := range data {
		c := encode.EncodingOf(r.e, d.value)
		event.encodings = append(event.encodings, c)
		event.types = append(event.types, d.typ)
		args = append(args, c.Pack(r.e, d.value).Words...)
	}
	return args
}

func (r *recorder) noteWords(event *Event, args []*core.Expr) {
	event.Words = len(args)
	r.e.Emit(&core.Stmt{Op: core.Note, N: r.add(event), Args: args})
}

// end ends the run with an event, where cond is true.
func (r *recorder) end(cond *core.Expr, event *Event) { r.e.When(cond, core.Check, r.add(event)) }

// Fail is that of emit.Checks.
func (r *recorder) Fail(cond *core.Expr, failure emit.Failure, numbers []*core.Expr) {
	kind := Erred
	if failure.Overflow {
		kind = Overflowed
	}
	if !r.detail.Narration {
		r.e.When(cond, core.Check, r.anonymous(kind))
		return
	}
	if len(numbers) > 0 {
		data := make([]datum, len(numbers))
		for i, x := range numbers {
			data[i] = number(x)
		}
		r.e.If(cond, func() { r.note(&Event{Kind: Explains}, data...) })
	}
	event := r.failed(kind)
	event.At, event.failure = failure.At, failure
	r.end(cond, event)
}

// Outgrow is that of emit.Checks.
func (r *recorder) Outgrow(cond *core.Expr, size *sizing.Size) {
	r.end(cond, &Event{Kind: Outgrew, Size: size.Index})
}

// outgrowAmong is Outgrow for the size at a computed index.
func (r *recorder) outgrowAmong(sizes *sizing.Table, index, cond *core.Expr) {
	if r.outgrew == 0 {
		r.outgrew = len(r.events)
		for i := range sizes.Len() {
			r.add(&Event{Kind: Outgrew, Size: i})
		}
	}
	r.e.Emit(&core.Stmt{Op: core.Check, X: cond, N: r.outgrew, Plus: index})
}

// mark raises the high-water mark of the size at an index, which may be computed.
func (r *recorder) mark(index, amount *core.Expr) {
	if index.Known() {
		r.e.Raise(int(index.K), amount)
	} else {
		r.e.Emit(&core.Stmt{Op: core.Mark, X: amount, Plus: index})
	}
}

// Probing is that of emit.Checks.
func (r *recorder) Probing() bool { return r.detail.Probe }

// forFairness notes an event if the program notes moves.
func (r *recorder) forFairness(event *Event, data ...datum) {
	if r.detail.Moves {
		r.note(event, data...)
	}
}

// bound notes the item that a parameter, a choose or a random took, once its names are bound.
func (r *recorder) bound(kind EventKind, b typed.Binder, index *core.Expr, item encode.Value) {
	wanted := r.detail.Picks || kind == Argument && r.detail.Moves
	switch {
	case !wanted:
	case b.InFlight == nil:
		for _, local := range walk.NamesToShow(b) {
			r.note(&Event{Kind: kind, Name: local.Name}, number(index), datum{r.locals.Get(local), local.Type})
		}
	case b.InFlight.Message != nil:
		r.note(&Event{Kind: kind, Name: "message"}, number(index), datum{item, b.InFlight.Message.Type})
	default:
		r.note(&Event{Kind: kind, Name: "message"}, number(index), number(index))
	}
}

// chose notes the value that a fault gave to a variable.
func (r *recorder) chose(name string, chosen datum) {
	if r.detail.Picks {
		r.note(&Event{Kind: Chose, Name: name}, number(core.False), chosen)
	}
}

// sent notes a message, and what happens to it. Fairness needs that only if it may be lost,
// and picks also if a crash may leave it unsent.
func (r *recorder) sent(k layout.LinkRef, outcome *core.Expr, message datum, mayCrash bool) {
	if r.detail.Messages || r.detail.Moves && r.network.Lossy || r.detail.Picks && mayCrash {
		r.noteOn(k, Sent, number(outcome), message)
	}
}

// received notes a message. On a FIFO link fairness needs only the link:
// a head that is never taken stays the head.
func (r *recorder) received(k layout.LinkRef, outcome int, message datum) {
	data := []datum{number(r.e.Int(outcome))}
	if r.detail.Messages || r.detail.Picks || r.network.Unordered {
		data = append(data, message)
	}
	if r.detail.Moves {
		r.noteOn(k, Received, data...)
	}
}

// independence notes what partial-order reduction finds of a move.
func (r *recorder) independence(mover system.Mover, private bool) {
	kind := Shared
	if private {
		kind = Private
	}
	r.note(&Event{Kind: kind, Mover: mover})
}
