package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// revised lists the rules under which an instance has other states, steps or failures
// than in the first release. Checkpoints store the list, so its wording must stay.
func (y *Layout) revised() (rules []string) {
	for _, rule := range []struct {
		applies bool
		words   string
	}{
		{y.mailOutlivesRestarts(), "a message may arrive after its receiver restarts"},
		{y.crashesInInit(), "a process may crash during its init"},
		{y.tampers(), "a byzantine process may set the variables that others read"},
		{y.Assumptions.Network.Widened && len(y.Spec.Messages) > 0, "a network line that names no order adds to the spec's"},
		{y.assertsBeforeDrops(), "an assert counts even if its move is then ruled out"},
		{y.judgesStarts(), "the conjuncts without old are judged in start states"},
		{y.regainsDeadlock(), "a property that when leaves out does not switch deadlock off"},
		{y.sendsToOverlappingSets(), "symmetry does not apply to a loop that sends to sets of processes"},
	} {
		if rule.applies {
			rules = append(rules, rule.words)
		}
	}
	return rules
}

func (y *Layout) mailOutlivesRestarts() bool {
	return y.budgets[recovering] > 0 && slices.ContainsFunc(y.links, func(k *link) bool { return y.canFail(k.to) })
}

func (y *Layout) crashesInInit() bool {
	return slices.ContainsFunc(y.Spec.Processes, func(decl *typed.Process) bool {
		return y.crashesDuring(decl, initCode(decl))
	})
}

func (y *Layout) tampers() bool {
	return slices.ContainsFunc(y.Spec.Processes, func(decl *typed.Process) bool {
		return slices.ContainsFunc(y.exposed[decl], func(x exposure) bool { return x.toMoves || x.toStart })
	})
}

func (y *Layout) assertsBeforeDrops() bool {
	var start []*typed.Stmt
	for _, k := range y.allKinds() {
		if slices.ContainsFunc(moveBodies(k.decl), dropsAfterAssert) {
			return true
		}
		start = append(start, initCode(k.decl)...)
	}
	return dropsAfterAssert(slices.Concat(start, start))
}

func (y *Layout) judgesStarts() bool {
	return slices.ContainsFunc(y.properties, func(p *typed.Property) bool { return p != nil && p.AtStart != nil })
}

func (y *Layout) regainsDeadlock() bool {
	hasDeadlock := slices.ContainsFunc(y.Properties, func(c system.Property) bool { return c.Kind == system.NoDeadlock })
	return hasDeadlock && slices.ContainsFunc(y.Spec.Properties, expectsAnEnd)
}

func (y *Layout) sendsToOverlappingSets() bool {
	return !y.Assumptions.Network.Unordered && slices.ContainsFunc(y.reorderedLoops(), func(loop *typed.Stmt) bool {
		return loop.Binder.Local.Type.Kind == typed.Set && hasStmt(loop.Body, typed.Send)
	})
}
