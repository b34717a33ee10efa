package check

import (
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A currency says in what ways a local name may hold a value from after the step: it is read from
// that state, or it comes from some parameters of the def around it, which the caller may read there.
type currency uint64

const fromTheState currency = 1

// fromParameter gives the last parameters of a very long list one bit together.
func fromParameter(position int) currency { return 2 << min(position, 62) }

// old checks old(e). It changes which state the variables in e are read from, but a
// local name keeps the value that it was given. Where that could mislead, it is refused.
func (c *checker) old(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	mark := len(c.serials)
	e := c.withFullType(c.expr(source.Args[1], hint))
	switch {
	case !c.allowOld:
		return c.fail(source.At, "old stands only in an invariant, or in a def that only invariants use")
	case c.factsOf(e).old:
		return c.fail(source.At, "old cannot stand inside old: an invariant sees one step")
	case failed(e):
		return e
	}
	for _, l := range c.valuesIn(e) {
		if l.current&fromTheState != 0 {
			return c.fail(source.At, "%s keeps its value from after the step, even inside old; "+
				"apply old to the variables instead, as in let before = old(...)", l.Name)
		}
		l.underOld = true
		c.noteUnderOld(l.current)
	}
	// After a syntax error, the variable that it reads may be the part that is missing.
	if c.factsOf(e).state == nil && !c.fixed(e, mark) && len(c.loader.errors) == 0 {
		return c.fail(source.At, "this reads no variable, so old would change nothing; "+
			"apply old to the variables instead, as in old(p.x)")
	}
	return node(source, typed.Old, e.Type, e)
}

// noteUnderOld notes that the def being checked uses some of its parameters inside old.
func (c *checker) noteUnderOld(parameters currency) {
	if c.user != nil {
		c.user.underOld |= parameters
	}
}

// refuseCurrentArguments is the check of old for the values that a def is called with.
func (c *checker) refuseCurrentArguments(def *entity, args []*typed.Expr) {
	for i, arg := range args {
		if def.underOld&fromParameter(i) == 0 {
			continue
		}
		current := c.currencyOf(arg)
		if current&fromTheState != 0 {
			c.errorf(arg.At, "%s uses %s inside old, where it would keep its value from after the step; "+
				"pass old(%s) as another argument, or let %[1]s read the variables itself",
				def.Text, def.def.Params[i].Name, arg.Text)
		}
		c.noteUnderOld(current &^ fromTheState)
	}
}

// localOf returns the local in scope that e names, or nil.
func (c *checker) localOf(e *typed.Expr) *local {
	if e.Op != typed.LocalRef {
		return nil
	}
	if l := c.locals[e.Local.Name]; l != nil && l.Local == e.Local {
		return l
	}
	return nil
}

// currencyOf says in what ways an expression depends on the state after the step. Where old cannot
// stand, that does not matter.
func (c *checker) currencyOf(e *typed.Expr) (current currency) {
	if !c.allowOld {
		return 0
	}
	e.Walk(func(part *typed.Expr) bool {
		if part.Op == typed.Old {
			return false
		}
		if c.factsOf(part).state == part {
			current |= fromTheState
		} else if l := c.localOf(part); l != nil {
			current |= l.current
		}
		return current&fromTheState == 0
	})
	return current
}

// valuesIn lists the locals in scope that e uses as values.
func (c *checker) valuesIn(e *typed.Expr) (used []*local) {
	eachValue(e, map[*typed.Def]map[*typed.Local]bool{}, func(name *typed.Expr) {
		if l := c.localOf(name); l != nil {
			used = append(used, l)
		}
	})
	return used
}

// eachValue visits the local names that e uses as values. One that only says which process or element
// is meant does not count, as in old(leader.term) or old(log[i]), and also through a def. Defs holds the
// names that each def met so far uses as values.
func eachValue(e *typed.Expr, defs map[*typed.Def]map[*typed.Local]bool, visit func(name *typed.Expr)) {
	e.Walk(func(part *typed.Expr) bool {
		switch part.Op {
		case typed.VarRef, typed.Faulty, typed.Connected:
		case typed.LocalRef:
			visit(part)
		case typed.Index:
			eachValue(part.Args[0], defs, visit)
		case typed.Call:
			def := part.Def
			if defs[def] == nil {
				defs[def] = map[*typed.Local]bool{}
				eachValue(def.Body, defs, func(name *typed.Expr) { defs[def][name.Local] = true })
			}
			for i, arg := range part.Args[len(part.Args)-len(def.Params):] {
				if defs[def][def.Params[i]] {
					eachValue(arg, defs, visit)
				}
			}
		default:
			return true
		}
		return false
	})
}
