package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

func (l *lowering) assert(s *typed.Stmt) {
	claim := slices.IndexFunc(l.Properties, func(c system.Property) bool { return c.Kind == system.Assertion && c.Name == s.Name })
	soFar := core.True
	for _, conjunct := range conjuncts(s.Value) {
		holds := l.under(soFar, conjunct).scalar()
		if slices.Contains(l.detail.Properties, claim) {
			l.If(l.And(soFar, l.Not(holds)), func() { l.noteFailure(claim, conjunct) })
		}
		soFar = l.And(soFar, holds)
	}
}

func (l *lowering) noteFailure(claim int, conjunct *typed.Expr) {
	event := &Event{Kind: Failed, Property: claim, At: conjunct.At, Name: conjunct.Text}
	var data []datum
	if l.detail.Story {
		for _, operand := range telling(conjunct) {
			event.Names, data = append(event.Names, operand.Text), append(data, datum{l.expr(operand), operand.Type})
		}
	}
	l.note(event, data...)
	if l.failed != nil {
		l.write(*l.failed, scalar(core.True))
	}
}

// drop rules the run out where cond is true. If failures are being kept, a run in
// which an assertion has failed ends as an edge without a target instead.
func (l *lowering) drop(cond *core.Expr) {
	if l.failed != nil {
		l.When(l.And(l.Ne(cond, core.False), l.read(*l.failed).x), core.Check, l.event(&Event{Kind: Abandoned}))
	}
	l.When(cond, core.Drop, 0)
}

// keepFailures makes the rest of the run remember whether an assertion has failed.
func (l *lowering) keepFailures() {
	failed := l.cell(scalarShape(0, 1))
	l.write(failed, scalar(core.False))
	l.failed = &failed
}

// mayLoseFailures reports whether a block could be ruled out after an assertion
// has failed in it, in a program that looks for such failures.
func (l *lowering) mayLoseFailures(block []*typed.Stmt) bool {
	isAssertion := func(claim int) bool { return l.Properties[claim].Kind == system.Assertion }
	return slices.ContainsFunc(l.detail.Properties, isAssertion) && dropsAfterAssert(block)
}

// dropsAfterAssert reports whether a require or choose may run after an assert.
func dropsAfterAssert(block []*typed.Stmt) bool {
	asserted := false
	for i, s := range block {
		this := block[i : i+1]
		asserts, drops := hasStmt(this, typed.Assert), hasStmt(this, typed.Require, typed.Choose)
		if drops && (asserted || asserts && dropsAfterAssertWithin(s)) {
			return true
		}
		asserted = asserted || asserts
	}
	return false
}

// dropsAfterAssertWithin is dropsAfterAssert for one statement that contains both.
func dropsAfterAssertWithin(s *typed.Stmt) bool {
	switch s.Op {
	case typed.Branch:
		return dropsAfterAssert(s.Body) || dropsAfterAssert(s.Else)
	case typed.Run:
		return dropsAfterAssert(s.Proc.Body)
	}
	return true // in a loop, either may come first
}

// abandonedMove emits a second copy of a move, which makes only the edges of runs
// that are ruled out after an assertion has failed. The move itself cannot make
// them, since each of its edges counts as a way in which it is enabled.
func (l *lowering) abandonedMove(r rule) {
	event, body := *r.event, r.body
	event.Solo = true
	r.event, r.sets = &event, nil
	r.body = func() {
		l.keepFailures()
		body()
		l.When(core.True, core.Drop, 0)
	}
	l.emitMove(r)
}
