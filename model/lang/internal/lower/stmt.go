package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// statements lowers the statements of a run that have effects. Package eval does the control flow.
type statements struct {
	*run
	locations *locations
	links     *links
	crashes   *crashes
	// countDraws says that a draw is noted only by how many values it had, since nothing in
	// the step can be decided in the light of it, and nobody will read what was drawn.
	countDraws bool
}

func newStatements(r *run) *statements {
	c := &crashes{run: r}
	return &statements{run: r, locations: &locations{run: r}, links: &links{run: r, crashes: c}, crashes: c}
}

// body lowers the whole body of an action, a handler, an init or a recover, during which its process may crash.
func (x *statements) body(block []*typed.Stmt) {
	x.crashes.during(block, func() { x.eval.Run(block, x) })
}

// BeforeLoop is that of eval.Effects.
func (x *statements) BeforeLoop() { x.target.mayChangeAnywhere() }

// Do is that of eval.Effects.
func (x *statements) Do(s *typed.Stmt) {
	if x.layout.LeftOut.Statements[s] {
		return
	}
	switch s.Op {
	case typed.Assign:
		v := x.eval.Value(s.Value)
		x.locations.find(s.Target, func(at location) {
			defer x.Enter(s.At)()
			x.locations.set(at, v)
		})
	case typed.Send:
		x.links.send(s)
	case typed.Choose:
		x.choose(Chose, s.Binder, s.Value)
		x.require(s.Value)
	case typed.Random:
		if s.Value == nil {
			x.draw(s.Binder)
		} else {
			x.drawByWeight(s.Binder, s.Value)
		}
	case typed.Require:
		x.require(s.Value)
	case typed.Assert:
		x.assert(s)
	case typed.Invoke:
		calls{x}.invoke(s)
	case typed.Respond:
		calls{x}.respond(s)
	}
}

// choose binds the names of a binder to each item that matches, each in a run of its own.
// The caller goes on to require a condition, which may be nil.
func (x *statements) choose(kind EventKind, b typed.Binder, required *typed.Expr) {
	index, item := x.pickMember(x.eval.Choices(b, required))
	if matches := x.eval.BindItem(b, item); matches != core.True {
		x.drop(x.Not(matches))
	}
	x.notes.bound(kind, b, index, item)
}

// draw is choose for a random, whose pattern matches every item.
func (x *statements) draw(b typed.Binder) {
	set := x.eval.Domain(b)
	count := encode.AsList(x.Emitter, set).Scalar()
	x.Fail(x.Not(count), "there is nothing to draw from")
	index, item := x.pick(set)
	x.eval.BindItem(b, item)
	if x.countDraws {
		x.notes.note(&Event{Kind: DrewAmong}, number(count))
	} else {
		x.notes.bound(Drew, b, index, item)
	}
}

// drawByWeight is draw with one run for each item whose weight is not 0.
func (x *statements) drawByWeight(b typed.Binder, weight *typed.Expr) {
	set := x.eval.Domain(b)
	total := x.eval.Over(&typed.Expr{Binders: []typed.Binder{b}}, encode.SumOf(x.Emitter), func() encode.Value {
		share := x.eval.Value(weight)
		defer x.Enter(weight.At)()
		x.Fail(x.Lt(share.Scalar(), core.False), "a weight is negative")
		return share
	}).Scalar()
	x.Fail(x.Not(total), "there is nothing to draw with a weight above 0")
	index, item := x.pick(set)
	x.eval.BindItem(b, item)
	share := x.eval.Scalar(weight)
	x.drop(x.Not(share))
	switch {
	case x.countDraws:
		x.notes.noteWords(&Event{Kind: DrewShare}, []*core.Expr{total, share})
	case x.notes.detail.Picks:
		x.notes.noteWords(&Event{Kind: Weighed}, []*core.Expr{index, share})
		x.notes.bound(Drew, b, index, item)
	}
}

// require drops the run unless a condition, which may be nil, is true. Cheap
// conjuncts share a branch, since branches on the state are hard to predict.
func (x *statements) require(e *typed.Expr) { x.drop(x.Not(x.eval.Condition(e))) }

func (x *statements) assert(s *typed.Stmt) {
	defer x.eval.ReadAs(nil)() // it is no part of the algorithm
	property := slices.IndexFunc(x.layout.Properties, func(p instance.Property) bool {
		return p.Kind == system.Assertion && p.Name == s.Name
	})
	soFar := core.True
	for _, conjunct := range walk.Conjuncts(s.Value) {
		holds := x.eval.Under(soFar, conjunct).Scalar()
		if slices.Contains(x.detail.Properties, property) {
			x.If(x.And(soFar, x.Not(holds)), func() { x.assertionFails(property, conjunct) })
		}
		soFar = x.And(soFar, holds)
	}
}

func (x *statements) assertionFails(property int, conjunct *typed.Expr) {
	event := &Event{Kind: Failed, Property: property, At: conjunct.At, Name: conjunct.Text}
	var data []datum
	if x.detail.Narration {
		for _, operand := range walk.ValuesToShow(conjunct) {
			event.Names = append(event.Names, operand.Text)
			data = append(data, datum{x.eval.Value(operand), operand.Type})
		}
	}
	x.notes.note(event, data...)
	if x.failed != nil {
		x.failed.Write(x.Emitter, encode.Scalar(core.True))
	}
}
