package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// foldingWork is the most that is spent on evaluating one fold in advance.
const foldingWork = 20_000

// A closure is what an expression needs beside constants.
type closure struct {
	free []*typed.Local
	// open says that it reads the state, or has proved too costly to evaluate.
	open bool
}

// precomputed evaluates a fold whose inputs are all known. Deep inside unrolled
// loops it would otherwise become a loop itself, and hide a constant from all that
// encloses it.
func (l *lowering) precomputed(e *typed.Expr) (v value, ok bool) {
	if l.folding || l.copies == 1 {
		return v, false
	}
	c := l.closures[e]
	if c == nil {
		c = closureOf(e)
		l.closures[e] = c
	}
	if c.open || slices.ContainsFunc(c.free, func(local *typed.Local) bool { return !l.locals[local].known() }) {
		return v, false
	}
	limit := l.limit
	l.limit = min(limit, l.Work+foldingWork)
	// If it fails, the failure must happen at run time, and only if it is reached.
	ok = try(func() { v = l.constant(e) }) == nil
	c.open, l.limit = l.Work > l.limit, limit
	return v, ok
}

func closureOf(e *typed.Expr) *closure {
	c, bound := &closure{}, map[*typed.Local]bool{}
	eachExpr(e, func(e *typed.Expr) {
		for _, binder := range e.Binders {
			bound[binder.Local], c.open = true, c.open || binder.Mail != nil
		}
		switch e.Op {
		case typed.VarRef, typed.Faulty, typed.Old:
			c.open = true
		case typed.Let:
			bound[e.Local] = true
		case typed.Call:
			for _, param := range e.Def.Params {
				bound[param] = true
			}
		case typed.LocalRef:
			if c.open = c.open || e.Local.Assigned; !bound[e.Local] {
				c.free = append(c.free, e.Local)
			}
		}
	})
	return c
}

// known reports that a value is certainly a constant.
func (v value) known() bool {
	switch v.form {
	case noForm, listForm:
		return false
	case recordForm:
		return !slices.ContainsFunc(v.parts, func(part value) bool { return !part.known() })
	case optionalForm:
		return v.x.Known() && (v.x.K == 0 || v.part(0).known())
	}
	return v.x.Known() && (v.bounds == nil || v.bounds[0].Known() && v.bounds[1].Known())
}

// switchesOff reports whether the parameters make a guard false for every member
// of a kind, whatever the state.
func (in *Instance) switchesOff(k *kind, guard *typed.Expr) bool {
	if guard == nil || guard.Op == typed.Literal || len(in.Params) == 0 {
		return false
	}
	l := in.evaluator(nil, nil)
	l.limit = foldingWork
	return !slices.ContainsFunc(k.members, func(p *process) bool {
		l.self, l.Work = p, 0
		return !l.certainly(guard, false)
	})
}

// certainly reports that the parts of a condition that are constant give it a value.
func (l *lowering) certainly(e *typed.Expr, is bool) bool {
	if l.Work++; l.Work > l.limit {
		return false
	}
	switch e.Op {
	case typed.Not:
		return l.certainly(e.Args[0], !is)
	case typed.And, typed.Or, typed.Implies:
		first := l.certainly(e.Args[0], is != (e.Op == typed.Implies))
		if is == (e.Op == typed.And) {
			return first && l.certainly(e.Args[1], is)
		}
		return first || l.certainly(e.Args[1], is)
	case typed.Call:
		if len(e.Def.Params) == 0 && (len(e.Args) == 0 || e.Args[0].Op == typed.Self) {
			return l.certainly(e.Def.Body, is)
		}
	}
	if c := closureOf(e); c.open || len(c.free) > 0 {
		return false
	}
	var holds bool
	return try(func() { holds = l.constantInt(e) != 0 }) == nil && holds == is
}
