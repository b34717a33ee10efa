package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// premiseMarks finds out which premises are never met, so that a pass is known to be vacuous.
//
// Each premise of each property has a high-water mark, which a program raises where the
// premise is met, and also wherever it cannot be sure. The premise is then not
// evaluated again, so it costs next to nothing unless it is never met.
type premiseMarks struct{ *pass }

// firstPremise returns the mark of a property's first premise.
func firstPremise(y *layout.Layout, property int) (mark int) {
	for _, earlier := range y.Properties[:property] {
		mark += len(earlier.Premises)
	}
	return mark
}

// count is the number of marks that the program has for premises.
func (m premiseMarks) count() int {
	if m.detail.Probe || m.detail.Narration {
		return 0
	}
	return firstPremise(m.layout, len(m.layout.Properties))
}

// Each is that of reduce.Premises.
func (m premiseMarks) Each(property int, in string, condition *typed.Expr, visit func(mark int, met *typed.Expr)) {
	listed := m.layout.Properties[property].Premises
	if len(listed) == 0 || condition == nil || m.count() == 0 {
		return
	}
	for _, p := range instance.PremisesOf(condition).List {
		i := slices.IndexFunc(listed, func(q system.Premise) bool { return q.In == in && q.Text == p.Text })
		if i >= 0 {
			visit(firstPremise(m.layout, property)+i, p.Met)
		}
	}
}

// Affordable keeps premises from making a program too large to compile.
func (m premiseMarks) Affordable() bool { return m.Work < m.WorkLimit/8 }

// mark raises a mark if the premise is met. Where its whole condition is false, the
// premise may not be safe to evaluate, and the property is not vacuous anyway.
func (m premiseMarks) mark(mark int, met *typed.Expr, holds *core.Expr) {
	raise := func() { m.Raise(mark, core.True) }
	if !m.Affordable() {
		raise()
		return
	}
	m.IfElse(holds, func() { m.Raise(mark, m.Truth(m.eval.Scalar(met))) }, raise)
}

// markStates comes after the atoms have been evaluated.
func (m premiseMarks) markStates() {
	for _, property := range m.detail.Properties {
		for _, id := range m.layout.Properties[property].Atoms {
			body := m.layout.Atoms[id].Body
			m.Each(property, body.Text, body, func(mark int, met *typed.Expr) {
				m.unit(core.True, func() { m.markState(id, mark, met) })
			})
		}
	}
}

func (m premiseMarks) markState(id system.AtomID, mark int, met *typed.Expr) {
	open := m.Not(m.Raised(mark))
	m.If(m.And(open, facts(m).applies(id)), func() {
		m.observe(func() {
			m.eval.Recall(id)
			m.mark(mark, met, m.Load(core.Facts, int(id), 1).Word(0))
		})
	})
}

// markStep comes after a condition of a step invariant has been evaluated.
func (m premiseMarks) markStep(property int, condition *typed.Expr, holds *core.Expr) {
	m.Each(property, "", condition, func(mark int, met *typed.Expr) {
		m.If(m.Not(m.Raised(mark)), func() { m.mark(mark, met, holds) })
	})
}
