package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Each premise of each claim has a high-water mark, which a program raises where the
// premise is met, and also wherever it cannot be sure. The premise is then not
// evaluated again, so it costs next to nothing unless it is never met.

// listPremises returns those of the latest claim.
func (l *lowering) listPremises() (list []system.Premise) {
	add := func(in string, condition *typed.Expr) {
		found := premisesOf(condition)
		for _, p := range found.list {
			if listed := (system.Premise{Text: p.text, In: in, Partial: found.partial}); !slices.Contains(list, listed) {
				list = append(list, listed)
			}
		}
	}
	claim := len(l.Properties) - 1
	switch l.Properties[claim].Kind {
	case system.StepInvariant:
		add("", l.properties[claim].Body)
	case system.Invariant, system.FinalStates, system.Temporal:
		seen := map[*typed.Expr]bool{}
		for _, id := range l.claimAtoms[claim] {
			if body := l.atoms[id].body; !seen[body] {
				seen[body] = true
				add(body.Text, body)
			}
		}
	}
	return list
}

// firstMark returns the mark of a claim's first premise.
func (l *lowering) firstMark(claim int) (mark int) {
	for _, earlier := range l.Properties[:claim] {
		mark += len(earlier.Premises)
	}
	return mark
}

// premiseMarks is the number of marks that the program has for premises.
func (l *lowering) premiseMarks() int {
	if l.detail.Probe || l.detail.Story {
		return 0
	}
	return l.firstMark(len(l.Properties))
}

// eachPremise calls visit on the premises of a claim that one of its conditions has.
func (l *lowering) eachPremise(claim int, in string, condition *typed.Expr, visit func(mark int, met *typed.Expr)) {
	listed := l.Properties[claim].Premises
	if len(listed) == 0 || condition == nil || l.premiseMarks() == 0 {
		return
	}
	for _, p := range premisesOf(condition).list {
		if i := slices.IndexFunc(listed, func(q system.Premise) bool { return q.In == in && q.Text == p.text }); i >= 0 {
			visit(l.firstMark(claim)+i, p.met)
		}
	}
}

// affordsPremises keeps premises from making a program too large to compile.
func (l *lowering) affordsPremises() bool { return l.Work < l.limit/8 }

// markPremise raises a mark if the premise is met. Where its whole condition is
// false, the premise may not be safe to evaluate, and is no excuse either.
func (l *lowering) markPremise(mark int, met *typed.Expr, holds *core.Expr) {
	if !l.affordsPremises() {
		l.Raise(mark, core.True)
		return
	}
	l.IfElse(holds, func() { l.Raise(mark, l.Ne(l.number(met), core.False)) }, func() { l.Raise(mark, core.True) })
}

// markStatePremises comes after the atoms have been evaluated.
func (l *lowering) markStatePremises() {
	for _, claim := range l.detail.Properties {
		for _, id := range l.claimAtoms[claim] {
			a := l.atoms[id]
			l.eachPremise(claim, a.body.Text, a.body, func(mark int, met *typed.Expr) {
				l.unit(core.True, func() {
					open := l.Not(l.Raised(mark))
					if a.final {
						open = l.And(open, l.Not(l.learnt(l.layout.Facts.Demanded)))
					}
					l.If(open, func() {
						l.attempted(&core.Stmt{}, func() {
							l.recall(id)
							l.markPremise(mark, met, l.Load(core.Facts, int(id), 1).Word(0))
							l.When(core.True, core.Drop, 0)
						})
					})
				})
			})
		}
	}
}

// markStepPremises comes after a condition of a step invariant has been evaluated.
func (l *lowering) markStepPremises(claim int, condition *typed.Expr, holds *core.Expr) {
	l.eachPremise(claim, "", condition, func(mark int, met *typed.Expr) {
		l.If(l.Not(l.Raised(mark)), func() { l.markPremise(mark, met, holds) })
	})
}
