package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

func (c *checker) resolveDef(e *entity) {
	c.allowOld = true
	c.allowEnabled = true
	e.def.Params = c.parameters(e.Params)
	for _, l := range c.bound {
		l.current = fromParameter(slices.Index(e.def.Params, l.Local))
	}
	if e.Value != nil {
		e.def.Body, e.typ = c.initial(e.Span, e.Type, e.Value)
	} else {
		e.def.Body, e.typ = c.function(e.Definition)
	}
	if e.Type != nil && (e.typ.Kind != typed.Bool || e.typ.Within != nil) {
		e.def.Body = c.rangeChecked(e.Span, e.def.Body, e.typ)
	}
}

// rangeChecked passes a value through a declared local, which gives it a range check under that name.
func (c *checker) rangeChecked(name syntax.Span, value *typed.Expr, t *typed.Type) *typed.Expr {
	l := c.newLocal(name, t)
	l.Declared = true
	return let(l, value, reference(l, value))
}

// function checks a def that has statements.
func (c *checker) function(d *syntax.Definition) (*typed.Expr, *typed.Type) {
	if d.Type == nil {
		return c.fail(d.At, "a def with statements names the type of its result, as in def %s(...): int { ... }; "+
			"one with effects and no result is a proc", d.Text), invalid
	}
	c.result = c.typ(d.Type)
	c.effects = &effects{}
	errors := len(c.errors)
	body := &typed.Expr{Op: typed.Block, Type: loose(c.result), At: d.At, Text: d.Text, Stmts: c.block(d.Body)}
	if len(c.errors) == errors && !alwaysReturns(body.Stmts) {
		c.errorf(d.At, "def %s may reach its end without a result; end it with a return", d.Text)
	}
	return body, c.result
}

func alwaysReturns(block []*typed.Stmt) bool {
	return slices.ContainsFunc(block, func(s *typed.Stmt) bool {
		switch s.Op {
		case typed.Branch:
			return alwaysReturns(s.Body) && alwaysReturns(s.Else)
		case typed.While:
			left := false
			walk.Stmts(s.Body, func(inner *typed.Stmt) { left = left || inner.Op == typed.Break && inner.Loop == s })
			return s.Value.Op == typed.Literal && s.Value.Int != 0 && !left
		}
		return s.Op == typed.Return
	})
}

// admitInDef refuses the statements that have effects.
func (c *checker) admitInDef(source *syntax.Stmt) bool {
	switch {
	case source.Keyword == "call":
		c.errorf(source.At, "a def has no effects, so it cannot run a proc; to give a result, write return %s",
			source.Text)
	case slices.Contains(syntax.StatementWords, source.Keyword),
		source.Keyword == "invoke", source.Keyword == "respond":
		c.errorf(source.At, "a def has no effects, so %s cannot stand in it; use a proc", source.Keyword)
	default:
		return true
	}
	return false
}

// admitCall refuses a def that uses what only some properties may.
func (c *checker) admitCall(source *syntax.Expr, e *entity) {
	switch f := c.factsOf(e.def.Body); {
	case f.old && !c.allowOld:
		c.errorf(source.At, "%s uses old, so only an invariant can use it", e.Text)
	case f.enabled && c.inMapping():
		c.errorf(source.At, "%s uses enabled, so a mapping cannot use it", e.Text)
	case f.enabled && !c.allowEnabled:
		c.errorf(source.At, "%s uses enabled, so only a property can use it", e.Text)
	}
}
