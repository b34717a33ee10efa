package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A run is code that makes one target: a move, the start, or the amending of an edge.
// Where it forks, each way is a run of its own.
type run struct {
	*pass
	target  *target
	effects effects
	// failed, if it is there, holds whether an assertion has failed in the run.
	failed *encode.Cell
}

// newRun begins a run on a target that nothing else changes, and about which nothing is known.
func newRun(p *pass) *run {
	r := &run{pass: p, target: unknownTarget(p), effects: immediate{}}
	p.read(r.target)
	return r
}

// drop rules the run out where cond is true. If failures are being kept, a run in
// which an assertion has failed ends as an edge without a target instead.
func (r *run) drop(cond *core.Expr) {
	if r.failed != nil {
		abandoned := r.And(r.Truth(cond), r.failed.Read(r.Emitter).Scalar())
		r.notes.end(abandoned, &Event{Kind: Abandoned})
	}
	r.When(cond, core.Drop, 0)
}

// keepFailures makes the rest of the run remember whether an assertion has failed.
func (r *run) keepFailures() {
	r.failed = new(encode.NewCell(r.Emitter, encode.ScalarEncoding(0, 1)))
	r.failed.Write(r.Emitter, encode.Scalar(core.False))
}

// pick forks the run for each item of a collection, and drops it if there is none.
func (r *run) pick(collection encode.Value) (index *core.Expr, item encode.Value) {
	list := encode.AsList(r.Emitter, collection)
	r.drop(r.Not(list.Scalar()))
	index = r.Pick(list.Scalar())
	return index, list.At(index)
}

// pickAny forks the run for each value of a finite encoding.
func (r *run) pickAny(c *encode.Encoding) encode.Value {
	switch {
	case c.Form == encode.RecordForm:
		parts := make([]encode.Value, len(c.Parts))
		for i, part := range c.Parts {
			parts[i] = r.pickAny(part)
		}
		return encode.Record(parts)
	case c.IsArray():
		items := make([]encode.Value, len(c.Keys))
		for i := range items {
			items[i] = r.pickAny(c.Elem)
		}
		return encode.Array(r.Emitter, c.Keys, items)
	case c.Form == encode.TableForm && c.Finite:
		return c.Tabulate(r.Emitter, func() encode.Value { return r.pickAny(c.SlotEncoding()) })
	}
	_, item := r.pick(c.Universe(r.Emitter))
	return item
}

// pickMessage forks the run for each message of a type. Why begins the sentence that refuses an infinite one.
func (r *run) pickMessage(decl *typed.Message, why string) encode.Value {
	c := r.layout.Messages[decl.Index]
	if !c.Finite {
		emit.Refuse(decl.At, "%s any %s, so its fields need finite types; give them ranges", why, decl.Name)
	}
	return r.pickAny(c)
}

// each emits body for each item of a collection, in order.
func (r *run) each(collection encode.Value, body func(item encode.Value)) {
	unrolled := encode.TryUnroll(r.Emitter, collection, func(in *core.Expr, item encode.Value) {
		r.If(in, func() { body(item) })
	})
	if !unrolled {
		r.target.mayChangeAnywhere()
		encode.Loop(r.Emitter, collection, body)
	}
}
