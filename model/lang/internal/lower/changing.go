package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// refuseBareConditions refuses a condition that steps can change, and that stands
// under no temporal operator. It would be judged in start states alone, which is
// seldom what its author meant.
func (l *lowering) refuseBareConditions(formula *typed.Expr) {
	switch {
	case formula.Op >= typed.Always:
	case mentions(formula, typed.Always, typed.Terminates):
		for _, operand := range formula.Args {
			l.refuseBareConditions(operand)
		}
	case l.stepsChange(formula):
		l.refuse(formula.At, "steps can change this, but it stands outside every temporal operator; "+
			`put it under one, as in "always (...)", or write "initially (%s)" to mean the start state`, formula.Text)
	}
}

// stepsChange reports whether an expression may differ between two states of a run.
func (in *Instance) stepsChange(e *typed.Expr) (changes bool) {
	eachExpr(e, func(e *typed.Expr) {
		switch {
		case changes:
		case e.Op == typed.VarRef:
			changes = in.stepsWrite(e.Var)
		case e.Op == typed.Faulty:
			changes = in.budgets[crashed]+in.budgets[recovering] > 0 && in.kindCanFail(e.Process)
		default:
			changes = rangesOverMail(e)
		}
	})
	return changes
}

func rangesOverMail(e *typed.Expr) bool {
	return slices.ContainsFunc(e.Binders, func(b typed.Binder) bool { return b.Mail != nil })
}

// stepsWrite reports whether a move or a fault may change a variable.
func (in *Instance) stepsWrite(decl *typed.Var) bool {
	if decl.Assigned {
		return true
	}
	for _, exposures := range in.exposed {
		if slices.ContainsFunc(exposures, func(x exposure) bool { return x.decl == decl && x.toMoves }) {
			return true
		}
	}
	resets := in.budgets[recovering] > 0 && in.kindCanFail(decl.Owner) && !decl.Durable
	return resets && !in.keepsStartValue(decl)
}

// keepsStartValue reports whether a variable that no move assigns is the same after a restart.
func (in *Instance) keepsStartValue(decl *typed.Var) bool {
	keeps := decl.Start != nil
	eachExpr(decl.Start, func(e *typed.Expr) {
		keeps = keeps && e.Op != typed.VarRef && e.Op != typed.Faulty && !rangesOverMail(e)
	})
	for _, k := range in.allKinds() {
		eachStmt(initCode(k.decl), map[*typed.Proc]bool{}, func(s *typed.Stmt) {
			keeps = keeps && (s.Op != typed.Assign || rootOf(s.Target).Var != decl)
		})
	}
	return keeps
}
