package check

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A match is a value with the tests of the arms that have been checked so far.
type match struct {
	*checker
	source  syntax.Span
	subject typed.Part
	value   *typed.Expr // the subject's name
	current currency
	covered map[string]bool // members, "none" and "else"
}

// newMatch checks what is matched. An optional stands for what it holds, unless an arm takes none.
func (c *checker) newMatch(source syntax.Span, subject *syntax.Expr, arms []syntax.Arm) *match {
	e := c.withFullType(c.expr(subject, nil))
	takesNone := func(arm syntax.Arm) bool { return arm.Pattern.Text == "none" || arm.Pattern.Text == "else" }
	if !slices.ContainsFunc(arms, takesNone) {
		e = c.unwrap(e)
	}
	if !failed(e) && held(e.Type).Enum == nil {
		e = c.fail(subject.At, "a match has an arm for each member of an enum, and this is %s; use if",
			describe(e.Type))
	}
	l, value := c.temporary(e, e.Type)
	return &match{
		checker: c, source: source, subject: typed.Part{Local: l, Value: e}, value: value,
		current: c.currencyOf(e), covered: map[string]bool{},
	}
}

// arm brings the names of an arm into scope, and returns its test and those names.
func (m *match) arm(pattern syntax.Pattern) typed.Pattern {
	name := pattern.Name.Word.Text
	if m.covered[name] || m.covered["else"] {
		m.errorf(pattern.At, "this arm is never taken, since an earlier one covers it; remove it or move it up")
	}
	inner := &matcher{checker: m.checker, current: m.current}
	switch {
	case name == "else":
	case name == "_":
		m.errorf(pattern.At, `write "else" for the arm that takes all the rest`)
		m.mend(pattern.At, "else")
		name = "else"
	case failed(m.value):
		inner.fields(pattern, bad())
	case name == "none" && m.value.Type.Kind != typed.Optional:
		m.errorf(pattern.At, "%s is never none", m.value.Text)
	case name == "none":
		inner.require(isNone(m.value))
	default:
		if m.value.Type.Kind == typed.Optional {
			inner.require(derive(m.value, typed.Not, boolType, isNone(m.value)))
		}
		inner.fields(pattern, inner.member(pattern, m.unwrap(m.value)))
	}
	m.covered[name] = m.covered[name] || !inner.partial
	if inner.Matches != nil {
		inner.Matches.At, inner.Matches.Text = pattern.At, m.value.Text+" is "+pattern.Text
	}
	return inner.Pattern
}

// complete reports whether the arms cover every member. The last one then needs no test.
func (m *match) complete() bool {
	if failed(m.value) {
		return false
	}
	members := held(m.value.Type).Enum.Members
	missing := slices.DeleteFunc(slices.Clone(members), func(name string) bool { return m.covered[name] })
	if len(missing) > 0 && !m.covered["else"] {
		m.errorf(m.source.At, "this match does not cover %s; add an arm for each, or one for else. "+
			"An arm with a member inside its pattern does not count", strings.Join(missing, ", "))
		return false
	}
	return true
}

func (c *checker) matchExpr(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	m := c.newMatch(source.Word, source.Args[0], source.Arms)
	patterns := make([]typed.Pattern, len(source.Arms))
	values := make([]*typed.Expr, len(source.Arms))
	// The names of each arm are out of scope again before the values are checked, in their own order.
	scopes := make([][]*local, len(source.Arms))
	outer := len(c.bound)
	for i, arm := range source.Arms {
		patterns[i] = m.arm(arm.Pattern)
		scopes[i] = slices.Clone(c.bound[outer:])
		c.unbind(outer)
	}
	sources := mapped(source.Arms, func(arm syntax.Arm) *syntax.Expr { return arm.Value })
	c.inHintOrder(sources, hint, func(i int, hint *typed.Type) *typed.Type {
		defer c.unbind(outer)
		for _, l := range scopes[i] {
			c.rebind(l)
		}
		values[i] = c.expr(sources[i], hint)
		return values[i].Type
	})
	t := c.unify(values)
	if !m.complete() || t == invalid {
		return bad()
	}
	var chain *typed.Expr
	for i, pattern := range slices.Backward(patterns) {
		value := lets(pattern.Parts, values[i])
		if chain != nil && pattern.Matches != nil {
			value = node(source, typed.If, t, pattern.Matches, value, chain)
		}
		chain = value
	}
	e := positioned(source, let(m.subject.Local, m.subject.Value, chain))
	e.Type = t
	return e
}

func (c *checker) matchStmt(source *syntax.Stmt) []*typed.Stmt {
	m := c.newMatch(source.Span, source.Value, source.Arms)
	branches := make([]*typed.Stmt, len(source.Arms))
	before, drawn := c.effects.drawn, c.effects.drawn
	for i, arm := range source.Arms {
		outer := len(c.bound)
		pattern := m.arm(arm.Pattern)
		c.effects.drawn = before
		body := append(binds(arm.Pattern.Span, pattern.Parts), c.block(arm.Body)...)
		drawn = drawn || c.effects.drawn
		branches[i] = &typed.Stmt{
			Op: typed.Branch, At: arm.Pattern.At, Text: source.Text, Value: pattern.Matches, Body: body,
		}
		c.unbind(outer)
	}
	c.effects.drawn = drawn
	m.complete()
	chain := branches[len(branches)-1].Body
	for _, branch := range slices.Backward(branches[:len(branches)-1]) {
		branch.Else = chain
		chain = []*typed.Stmt{branch}
	}
	return append(binds(source.Span, []typed.Part{m.subject}), chain...)
}
