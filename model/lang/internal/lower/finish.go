package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// A finisher finishes an edge once all of its movers are done: it carries out their deferred
// effects, checks the bounds and the step invariants, and shifts the epochs.
type finisher struct{ *statements }

func newFinisher(p *pass) finisher { return finisher{newStatements(newRun(p))} }

func (f finisher) afterStart() {
	f.finish(func(p *typed.Property) *typed.Expr { return p.AtStart })
}

func (f finisher) afterStep() {
	if f.layout.Simultaneous() {
		f.crashes.settle()
		f.links.settle()
	}
	f.finish(func(p *typed.Property) *typed.Expr { return p.Body })
}

// finish takes a function that says what a step invariant demands of this kind of edge.
func (f finisher) finish(demanded func(*typed.Property) *typed.Expr) {
	y := f.layout
	if !f.detail.Unbounded {
		for _, bound := range y.Spec.Bounds {
			f.notes.end(f.Not(f.eval.Scalar(bound.Body)), &Event{Kind: Cut})
		}
	}
	for _, property := range f.detail.Properties {
		if p := y.Properties[property]; p.Kind == system.StepInvariant {
			f.checkStepInvariant(property, demanded(p.Decl))
		}
	}
	if y.HasEpochs {
		f.normalizeEpochs()
	}
}

func (f finisher) checkStepInvariant(property int, condition *typed.Expr) {
	holds := f.eval.Condition(condition)
	f.If(f.Not(holds), func() { f.notes.note(&Event{Kind: Failed, Property: property}) })
	premiseMarks{f.pass}.markStep(property, condition, holds)
}

// normalizeEpochs shifts all epochs so that the least is 0.
func (f finisher) normalizeEpochs() {
	e := f.Emitter
	by := f.extremeEpoch(encode.LeastOf(e))
	e.If(by, func() {
		// Subtracting a negative epoch raises the others, and the greatest must still fit.
		e.If(e.Negative(by), func() { e.Exact().Subtract(f.extremeEpoch(encode.GreatestOf(e)), by) })
		f.notes.forFairness(&Event{Kind: Shifted}, number(by))
		for _, v := range f.layout.Variables {
			if v.Encoding.HasEpochs() {
				f.locations.set(variableLocation(v), v.Encoding.ShiftEpochs(e, v.Read(e, f.target), by))
			}
		}
		for slot := range f.layout.EpochSlots {
			holds, message := slot.Read(e, f.target)
			e.If(holds, func() {
				shifted := slot.Encoding().ShiftEpochs(e, message, by)
				slot.Encoding().Check(e, shifted)
				f.target.store(slot.Field, slot.Variant.Pack(e, slot.Case, shifted))
			})
		}
	})
}

// extremeEpoch returns the least or greatest epoch of all variables and messages, or 0 if they have none.
func (f finisher) extremeEpoch(m encode.Monoid) *core.Expr {
	e, extreme := f.Emitter, m.Zero
	for _, v := range f.layout.Variables {
		extreme = m.Add(extreme, v.Encoding.ExtremeEpoch(m, v.Read(e, f.target)))
	}
	for slot := range f.layout.EpochSlots {
		holds, message := slot.Read(e, f.target)
		extreme = m.Add(extreme, encode.Only(e, holds, slot.Encoding().ExtremeEpoch(m, message)))
	}
	return e.Select(extreme.Scalar(), extreme.Part(0).Scalar(), core.False)
}
