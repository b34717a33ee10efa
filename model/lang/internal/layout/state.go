package layout

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
)

// Contents are the bits of a state. They may be known, or be those of the source or the
// target of a step in compiled code.
type Contents interface {
	// Load reads a field.
	Load(Field) core.Bits
	// LoadAt reads a place, padded with zeros to the most bits that it may have.
	LoadAt(Place) core.Bits
	// InFlight returns a link as expressions see it.
	InFlight(LinkRef) core.Bits
}

// Read returns the value that a variable has in some contents.
func (v *Variable) Read(e *emit.Emitter, contents Contents) encode.Value {
	return v.Encoding.Unpack(e, contents.Load(v.Field))
}

// State returns what expressions read, given the bits of the state and those that "old" means.
func (y *Layout) State(e *emit.Emitter, now, old Contents) eval.State { return &state{y, e, now, old} }

type state struct {
	layout   *Layout
	e        *emit.Emitter
	now, old Contents
}

func (s *state) Old() eval.State { return s.layout.State(s.e, s.old, s.old) }

func (s *state) Variable(decl *typed.Var, owner *instance.Process) encode.Value {
	return s.layout.copies[decl][owner.ID].Read(s.e, s.now)
}

// CopyOf reads from memory if the copies are many, alike and evenly spaced, and none has been changed.
func (s *state) CopyOf(decl *typed.Var, id *core.Expr) (encode.Value, bool) {
	copies := s.layout.copies[decl]
	if id.Known() || s.e.Folding() || !s.layout.LoopsOver(len(copies)) {
		return encode.Value{}, false
	}
	first, stride := copies[0], copies[1].Offset-copies[0].Offset
	for i, v := range copies {
		at, inSource := s.now.Load(v.Field).InSource()
		if !inSource || at != first.Offset+i*stride || !v.Encoding.SameCodes(first.Encoding) {
			return encode.Value{}, false
		}
	}
	return first.Encoding.Unpack(s.e, encode.ReadSource(s.e, first.Offset, stride, len(copies), first.Width, id)), true
}

func (s *state) Faulty(p *instance.Process) *core.Expr {
	return s.e.Any(s.now.Load(s.layout.Health[p.Index]))
}

func (s *state) Apart(p, q *instance.Process, f instance.Fault) *core.Expr {
	return s.now.Load(Field{s.layout.Apart(p, q, f).Offset, 1}).Word(0)
}

func (s *state) FoldMessages(f eval.MessageFilter, m encode.Monoid, part func(encode.Value) encode.Value) encode.Value {
	e := s.e
	return s.layout.FoldLinks(e, s.layout.linksUnder(f), m, func(k LinkRef) encode.Value {
		selected, which := core.True, slices.Index(k.Messages, f.Type)
		if f.Senders != nil {
			selected = e.And(e.Eq(f.From, k.ID(Sender)), e.Eq(f.To, k.ID(Receiver)))
		}
		slots := encode.Only(e, selected, k.Slot.Slots(e, s.now.InFlight(k)))
		return m.Fold(slots, func(slot encode.Value) encode.Value {
			if f.Type == nil {
				return part(encode.Record(nil))
			}
			matches := k.Slot.Holds(e, which, slot.Code())
			return m.Where(matches, func() encode.Value { return part(k.Slot.Content(e, which, slot.Code())) })
		})
	})
}

// linksUnder returns the links that may hold a message that a filter lets through.
func (y *Layout) linksUnder(f eval.MessageFilter) []*Link {
	candidates := y.Links
	if f.Senders != nil {
		candidates = nil
		for _, from := range f.Senders.Between(f.From.Lo, f.From.Hi) {
			for _, to := range f.Receivers.Between(f.To.Lo, f.To.Hi) {
				candidates = append(candidates, y.Link(from, to))
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(k *Link) bool {
		return k == nil || k.Width == 0 || f.Type != nil && !slices.Contains(k.Messages, f.Type)
	})
}
