package lower

import (
	"math"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
)

// An addressing finds the links that one send of the running process goes out on.
type addressing struct {
	*run
	receivers *instance.Kind
	// transmit emits the sending of the message on one link.
	transmit func(layout.LinkRef)
}

// toID checks an id, and sends to that process.
func (a addressing) toID(id *core.Expr) {
	id = a.eval.Processes.CheckID(a.receivers, id)
	candidates := a.receivers.Between(id.Lo, id.Hi)
	if a.layout.LoopsOver(len(candidates)) {
		a.sendTo(core.True, id)
		return
	}
	for _, q := range candidates {
		a.sendTo(a.And(a.Le(id, a.Int(q.ID)), a.Le(a.Int(q.ID), id)), a.Int(q.ID))
	}
}

// toSet checks a set of ids, and sends to each of those processes, ascending.
func (a addressing) toSet(set encode.Value) {
	a.eval.Types.Check(set, &typed.Type{Kind: typed.Set, Elem: a.receivers.Decl.ID}, "a receiver")
	ids, known := knownScalars(a.Emitter, set)
	last := int64(len(a.receivers.Members) - 1)
	turn := func(id encode.Value) { a.sendTo(core.True, a.Assume(id.Scalar(), 0, last)) }
	switch {
	case known && !a.layout.LoopsOver(len(ids)):
		for _, id := range ids {
			a.sendTo(core.True, a.Const(id))
		}
	case known:
		a.beforeLoop()
		loopOver(a.Emitter, ids, func(_ *core.Expr, id encode.Value) { turn(id) })
	case !a.layout.LoopsOver(len(a.receivers.Members)):
		for _, q := range a.receivers.Members {
			a.sendTo(encode.Contains(a.Emitter, set, encode.Scalar(a.Int(q.ID))), a.Int(q.ID))
		}
	default:
		a.beforeLoop()
		encode.Loop(a.Emitter, set, turn)
	}
}

// beforeLoop comes before a loop that sends, since each turn reads what earlier ones wrote.
func (a addressing) beforeLoop() {
	a.target.mayChange(a.linksBetween(0, math.MaxInt64).Span(layout.Row))
}

// sendTo sends to the process with an id, where addressed is true.
func (a addressing) sendTo(addressed, id *core.Expr) {
	links := a.linksBetween(id.Lo, id.Hi)
	index, linked := a.locate(links, id)
	if self := a.eval.Self; self.Late && self.Kind == a.receivers {
		linked = a.And(linked, a.eval.Processes.MaySend(self, id))
	}
	format := emit.Verbatim(a.eval.Self.Name+" sends to "+a.receivers.Decl.Name) + "[%d], which is not its neighbour"
	a.Fail(a.And(addressed, a.Not(linked)), format, id)
	if len(links) > 0 {
		a.If(addressed, func() { a.transmit(links.At(a.Emitter, index)) })
	}
}

// locate returns the position of the link to a process among some, and whether there is one.
func (a addressing) locate(links layout.Group, id *core.Expr) (index, found *core.Expr) {
	ids := make([]int, len(links))
	for i, k := range links {
		ids[i] = k.To.ID
	}
	return encode.Locate(a.Emitter, encode.KeysOf(a.Emitter, encode.SetOfInts(a.Emitter, ids)), encode.Scalar(id))
}

// linksBetween lists the links to the receivers whose ids are from lo to hi.
func (a addressing) linksBetween(lo, hi int64) (links layout.Group) {
	for _, q := range a.receivers.Between(lo, hi) {
		if k := a.layout.Link(a.eval.Self, q); k != nil {
			links = append(links, k)
		}
	}
	return links
}

// knownScalars lists a collection, if its items are known scalars and there are not more than of processes.
func knownScalars(e *emit.Emitter, collection encode.Value) (scalars []int64, known bool) {
	list := encode.AsList(e, collection)
	if !list.Scalar().Known() || list.Most() > instance.ProcessLimit {
		return nil, false
	}
	items := encode.KnownItems(e, list)
	if slices.ContainsFunc(items, func(item encode.Value) bool { return !item.IsScalar() || !item.Known() }) {
		return nil, false
	}
	for _, item := range items {
		scalars = append(scalars, item.Scalar().K)
	}
	return scalars, true
}

// loopOver emits a loop over some scalars.
func loopOver(e *emit.Emitter, scalars []int64, body func(position *core.Expr, item encode.Value)) {
	encode.Loop(e, encode.Range(e, core.False, e.Int(len(scalars)-1)), func(index encode.Value) {
		body(index.Scalar(), encode.Scalar(e.Lookup(scalars, index.Scalar())))
	})
}
