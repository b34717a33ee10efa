package specgen

import (
	"fmt"
	"slices"
	"strings"
)

func indent(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }

// block returns statements in braces: those given, then a few random ones nested
// so many levels deep.
func (s scope) block(nesting int, lines ...string) string {
	for range s.between(1, 1+nesting) {
		if line := s.statement(nesting); line != "" {
			lines = append(lines, line)
		}
	}
	return "{\n" + indent(strings.Join(lines, "\n")) + "\n}"
}

// statement adds what it binds to the scope.
func (s *scope) statement(nesting int) string {
	binding := func(text string, inner scope) string {
		if text != "" {
			*s = inner
		}
		return text
	}
	if s.Rich && s.percent(40) {
		if text := s.richStatement(nesting); text != "" {
			return text
		}
	}
	outermost, effects := nesting >= 2, s.result == nil
	return s.oneOf(
		s.assignment, s.assignment, s.assignment, s.assignment,
		when(s.paid, s.send), when(s.paid, s.send), when(s.paid, s.send),
		s.withType(anyType, func(t *typ) string {
			x := s.fresh("x")
			text := form("let %s = %s", x, s.typed(t))
			if s.percent(30) {
				text = form("let %s: %s = %s", x, t.name, s.expr(t))
			}
			return binding(text, s.with(name{x, t, t.kind != boolean || s.percent(50)}))
		}),
		when(nesting > 0, func() string {
			return form("if %s %s", s.expr(s.bool), s.block(nesting-1)+s.maybe(50, " else "+s.block(nesting-1)))
		}),
		when(nesting > 0, func() string {
			binder, inner := s.binder(s.Rich && s.percent(60))
			return form("for %s %s", binder, inner.looping().block(0))
		}),
		when(nesting > 0 && s.percent(40), s.loop),
		when((outermost || s.percent(30)) && !s.drawn, func() string {
			binder, inner := s.binder(false)
			return binding(form("choose %s", binder+s.maybe(50, form(" where %s", inner.expr(s.bool)))), inner)
		}),
		when(effects && outermost && !s.certain && s.percent(40), s.withType((*typ).small, func(t *typ) string {
			text, inner := s.nameBinder(false)
			if !s.mayFail() {
				x := s.fresh("x")
				text, inner = x+" in "+t.name, s.with(name{text: x, t: t})
			}
			if s.percent(50) {
				text, inner = s.weighted(text, inner)
			}
			inner.drawn = true
			return binding(form("random %s", text), inner)
		})),
		when(!s.drawn && s.percent(20), func() string { return form("require %s", s.likely()) }),
		when(effects && s.percent(25), func() string {
			return "assert " + s.maybe(50, s.fresh("check")+": ") + s.likely()
		}),
		when(!s.drawn && s.percent(15), func() string {
			// The assertion fails exactly where the move is then ruled out.
			return form("assert %s: %s\nrequire %[2]s", s.fresh("check"), s.likely())
		}),
		when(effects && len(s.procs(s.self)) > 0 && s.paid, func() string {
			return s.call(draw(s.generator, s.procs(s.self)))
		}),
	)
}

// looping returns the scope of a loop's body, which must not double a collection at every turn.
func (s scope) looping() scope {
	s.depth, s.inLoop = min(s.depth, 1), true
	return s
}

func (s scope) loop() string {
	i := s.fresh("x")
	advance := i + " += 1"
	if s.mayFail() {
		return fmt.Sprintf("let %s = 0\nwhile %[1]s != %s %% 4 { %[1]s = (%[1]s + 1) %% 3 }", i, s.expr(s.int))
	}
	body := s.with(name{text: i, t: s.int}).looping().block(0, advance)
	return fmt.Sprintf("let %s = 0\nwhile %[1]s < %s %% 3 %s", i, s.expr(s.int), body)
}

// likely returns a condition that is true more often than not.
func (s scope) likely() string {
	return form("(%s || %s)", s.expr(s.bool), s.expr(s.bool))
}

// target returns something that may be assigned: a variable, a local or a part of one.
func (s scope) target() (string, *typ) {
	targets := slices.DeleteFunc(slices.Clone(s.known), func(n name) bool { return !n.writable })
	if s.self == nil && s.result == nil {
		for _, p := range s.kinds {
			for _, v := range p.vars {
				targets = append(targets, name{text: form("%s.%s", s.member(p), v.text), t: v.t})
			}
		}
	}
	if len(targets) == 0 {
		return "", s.bool
	}
	target := draw(s.generator, targets)
	return s.descend(target.text, target.t)
}

// descend returns a location or some part of it.
func (s scope) descend(text string, t *typ) (string, *typ) {
	for text != "" && s.percent(60) {
		if part, partType := s.inside(text, t); part != "" {
			text, t = part, partType
		}
	}
	return text, t
}

func (s scope) assignment() string { return s.assign(s.target()) }

func (s scope) assign(text string, t *typ) string {
	if text == "" || t.size > 16 && !s.paid {
		return ""
	}
	if s.Rich && s.percent(60) {
		if update := s.assignInside(text, t); update != "" {
			return update
		}
	}
	return s.oneOf(
		func() string { return form("%s = %s", text, s.expr(t)) },
		when(t == s.int || t.kind == set, func() string {
			return form("%s %s %s", text, s.word("+=", "+=", "-="), s.expr(t))
		}),
		when(t.kind == set, func() string { return form("%s += {%s}", text, s.expr(t.elem)) }),
		when(t.kind == sequence, func() string { return form("%s += [%s]", text, s.expr(t.elem)) }),
		when(t.kind == epoch, func() string { return form("%s += 1", text) }),
	)
}

func (s scope) send() string {
	if len(s.messages) == 0 || s.self == nil || s.result != nil {
		return ""
	}
	m := draw(s.generator, s.messages)
	content := m.name
	if len(m.fields) > 0 {
		content = form("%s(%s)", m.name, list(len(m.fields), func(i int) string { return s.expr(m.fields[i]) }))
	}
	to := draw(s.generator, s.kinds)
	anywhere := to != s.self || to.topology == "" || s.mayFail()
	target := s.oneOf(
		when(to.id == nil || anywhere && s.percent(30), func() string { return to.name }),
		when(to.id != nil && anywhere, func() string { return s.typed(to.id) }),
		when(anywhere, s.withType(func(t *typ) bool { return t.kind == set && t.elem == to.id }, s.typed)),
		when(to == s.self && to.id != nil, func() string {
			return s.word("self", "neighbors(self)", "neighbors(self)")
		}),
		when(to == s.self && strings.Contains(to.topology, "ring"), func() string { return "next(self)" }),
	)
	text := form("send %s to %s", content, target)
	if text != "" {
		m.senders[s.self] = true
	}
	return text
}

// weighted adds a weight to the binder of a draw, or replaces the binder so that some weight may be 0.
func (s scope) weighted(binder string, inner scope) (string, scope) {
	switch {
	case s.mayFail():
		return form("%s weight %s", binder, inner.expr(s.int)), inner
	case s.percent(50):
		return form("%s weight (if %s then 3 else 1)", binder, inner.expr(s.bool)), inner
	}
	x := s.fresh("x")
	inner = s.with(name{text: x, t: s.bool})
	return form("%s in bool weight (if %s == (%s) then 2 else if %s then 0 else 5)", x, x, s.expr(s.bool),
		inner.expr(s.bool)), inner
}
