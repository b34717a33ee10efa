package walk

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// Exprs visits the parts of an expression, and of the defs and constants that it uses.
func Exprs(e *typed.Expr, visit func(*typed.Expr)) {
	seen := map[*typed.Expr]bool{}
	var descend func(*typed.Expr) bool
	descend = func(e *typed.Expr) bool {
		if seen[e] {
			return false
		}
		seen[e] = true
		visit(e)
		switch e.Op {
		case typed.Call:
			e.Def.Body.Walk(descend)
		case typed.ConstRef:
			e.Const.Value.Walk(descend)
		}
		return true
	}
	e.Walk(descend)
}

// Any reports whether some part that Exprs visits passes a test.
func Any(e *typed.Expr, test func(*typed.Expr) bool) (found bool) {
	Exprs(e, func(part *typed.Expr) { found = found || test(part) })
	return found
}

// Mentions reports whether an expression's own text uses an operator from first to last.
func Mentions(e *typed.Expr, first, last typed.Op) (found bool) {
	e.Walk(func(e *typed.Expr) bool {
		found = found || e.Op >= first && e.Op <= last
		return !found
	})
	return found
}

// Selects reports whether an expression takes a part of its first operand.
func Selects(e *typed.Expr) bool {
	return e.Op == typed.Index || e.Op == typed.FieldOf || e.Op == typed.Unwrap
}

// Root returns what a path such as log[i].term leads into.
func Root(path *typed.Expr) *typed.Expr {
	for Selects(path) {
		path = path.Args[0]
	}
	return path
}

// Conjuncts splits a condition at each "&&".
func Conjuncts(e *typed.Expr) []*typed.Expr {
	if e.Op == typed.And {
		return append(Conjuncts(e.Args[0]), Conjuncts(e.Args[1])...)
	}
	return []*typed.Expr{e}
}

// OperandsToShow returns the operands of a comparison, or of a test for a member, whose values
// a reader cannot see in its text.
func OperandsToShow(e *typed.Expr) []*typed.Expr {
	if (e.Op < typed.Equal || e.Op > typed.In) && e.Op != typed.IsCase {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Args), showsItsValue)
}

// ValuesToShow is OperandsToShow for a false assertion, which is not explained part by part. All
// that it returns has been evaluated for the assertion to be false.
func ValuesToShow(e *typed.Expr) []*typed.Expr {
	switch e.Op {
	case typed.Call:
		return ArgumentsToShow(e)
	case typed.Not:
		if e.Args[0].Op != typed.Or {
			return ValuesToShow(e.Args[0])
		}
	case typed.Or:
		shown := ValuesToShow(e.Args[0])
		for _, operand := range ValuesToShow(e.Args[1]) {
			if !slices.ContainsFunc(shown, func(other *typed.Expr) bool { return other.Text == operand.Text }) {
				shown = append(shown, operand)
			}
		}
		return shown
	}
	return OperandsToShow(e)
}

// ArgumentsToShow is OperandsToShow for the call of a def.
func ArgumentsToShow(call *typed.Expr) []*typed.Expr {
	return slices.DeleteFunc(slices.Clone(call.Args[len(call.Args)-len(call.Def.Params):]), showsItsValue)
}

func showsItsValue(e *typed.Expr) bool {
	if e.Op == typed.Wrap {
		e = e.Args[0]
	}
	switch e.Op {
	case typed.Literal, typed.StringLiteral, typed.NoneOf, typed.Universe, typed.Range, typed.Subsets,
		typed.Permutations:
		return true
	case typed.MakeSet, typed.MakeCase, typed.MakeStruct:
		return !Mentions(e, typed.ConstRef, typed.Call)
	}
	return false
}

// ReadsState reports whether an operator itself, whatever its operands, reads a variable,
// a process's health, the faults of the network, the messages in flight or what is enabled.
func ReadsState(e *typed.Expr) bool {
	overMessages := slices.ContainsFunc(e.Binders, func(b typed.Binder) bool { return b.InFlight != nil })
	return overMessages || slices.Contains([]typed.Op{typed.VarRef, typed.Faulty, typed.Connected, typed.Enabled}, e.Op)
}

// ReadsGraph reports whether an expression, or a def or constant that it uses, asks about a topology.
// A parameter never does.
func ReadsGraph(e *typed.Expr) bool {
	if e.Op == typed.ConstRef && e.Const.Param {
		return false
	}
	return Any(e, func(part *typed.Expr) bool { return part.Op >= typed.Next && part.Op <= typed.EdgeCount })
}

// ReadsOthers reports whether an expression may read a variable of another process than self.
func ReadsOthers(e *typed.Expr) bool {
	return Any(e, func(e *typed.Expr) bool {
		owned := e.Op == typed.VarRef && len(e.Args) > 0 || e.Op == typed.Call && e.Def.Owner != nil
		return owned && e.Args[0].Op != typed.Self
	})
}
