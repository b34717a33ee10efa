package specgen

import "slices"

// A name is a variable or a local.
type name struct {
	text     string
	t        *typ
	writable bool
}

// A scope is what an expression or a statement may use.
type scope struct {
	*generator
	self  *process // nil at top level
	known []name
	defs  []*routine
	depth int

	starting bool // in a start value, which reads only the known names
	private  bool // only the process's own variables are used
	paid     bool // fuel was spent, so that the state may grow
	drawn    bool // a random statement may have run, so that choose is refused
	stepping bool // old may be used
	certain  bool // a handler in lock step may run this, so that random is refused
	judging  bool // in a property, so that enabled may be used
	inLoop   bool
	result   *typ // of the def whose body this is, which has no effects
}

func (s scope) deeper() scope {
	s.depth--
	return s
}

func (s scope) with(names ...name) scope {
	s.known = slices.Concat(s.known, names)
	return s
}

// mayReadOthers says whether other processes and the network may be read.
func (s scope) mayReadOthers() bool { return !s.starting && !s.private }

// location returns a variable, or a part of one, of the wanted type.
func (s scope) location(wanted *typ) string {
	var ways []way
	for _, n := range s.known {
		ways = append(ways, func() string { return s.part(n.text, n.t, wanted) })
	}
	for _, p := range s.kinds {
		for _, v := range p.vars {
			ways = append(ways, when(s.mayReadOthers() && (s.self == nil || s.percent(40)), func() string {
				if !contains(v.t, wanted) {
					return ""
				}
				return s.part(form("%s.%s", s.member(p), v.text), v.t, wanted)
			}))
		}
	}
	return s.oneOf(ways...)
}

func contains(t, wanted *typ) bool {
	return t.fits(wanted) || slices.ContainsFunc(t.parts(), func(part *typ) bool { return contains(part, wanted) })
}

func (s scope) part(text string, t, wanted *typ) string {
	for text != "" && !t.fits(wanted) {
		if !contains(t, wanted) {
			return ""
		}
		text, t = s.inside(text, t)
	}
	return text
}

// inside selects a field or an element.
func (s scope) inside(text string, t *typ) (string, *typ) {
	switch {
	case len(t.fields) > 0:
		i := s.IntN(len(t.fields))
		return form("%s.%s", text, t.labels[i]), t.fields[i]
	case t.kind == union && s.mayFail():
		return s.inside(text, draw(s.generator, t.members))
	case s.depth >= 0 && (t.kind == array || t.kind == mapping && s.mayFail()):
		return form("%s[%s]", text, s.deeper().expr(t.index)), t.elem
	case t.kind == sequence && s.mayFail():
		return form("%s[%d]", text, s.between(0, 1)), t.elem
	case t.kind == optional && len(t.elem.fields) > 0 && s.mayFail():
		return s.inside(text, t.elem)
	}
	return "", t
}

// member returns what may stand before ".x" for a process of the kind.
func (s scope) member(p *process) string {
	switch {
	case p.id == nil:
		return p.name
	case s.depth < 0:
		return ""
	case s.percent(50):
		return form("%s[%s]", p.name, s.deeper().expr(p.id))
	}
	return s.deeper().typed(p.id)
}

// binder returns "x in S" or a pattern in the place of x, and the scope where the
// names are known. Unless inOrder, S may be symmetric.
func (s scope) binder(inOrder bool) (string, scope) {
	if s.Rich && s.percent(45) {
		if text, inner := s.patternBinder(inOrder); text != "" {
			return text, inner
		}
	}
	return s.nameBinder(inOrder)
}

func (s scope) nameBinder(inOrder bool) (string, scope) {
	var elem *typ
	d, first := s.deeper(), s.kinds[0].id
	usable := func(t *typ) bool { return !inOrder || !t.symmetric }
	over := s.oneOf(
		s.withType(func(t *typ) bool { return t.small() && usable(t) }, func(t *typ) string {
			elem = t
			return t.name
		}),
		s.withType(func(t *typ) bool { return t.kind >= array && usable(t) }, func(t *typ) string {
			elem = t.elem
			return d.typed(t)
		}),
		s.withType(func(t *typ) bool { return t.kind >= array && usable(t) }, func(t *typ) string {
			elem = t.elem
			return d.location(t)
		}),
		when(s.percent(50), func() string {
			elem = s.int
			return form("(%d..%s %% 3)", s.between(-1, 1), d.expr(s.int))
		}),
		when(s.percent(10), func() string {
			elem = s.int
			return form("(let %s = %s %% 1000 in %[1]s..%[1]s + 1)", s.fresh("x"), d.expr(s.int))
		}),
		when(s.self != nil && s.self.id != nil && usable(s.self.id), func() string {
			elem = s.self.id
			return "neighbors(self)"
		}),
		when(!first.symmetric && s.percent(30), func() string {
			elem = first
			return form("children(%s)", d.typed(first))
		}),
		s.withType(func(t *typ) bool { return t.kind == set && t.size <= 8 && usable(t) }, func(t *typ) string {
			elem = t
			return form("subsets(%s)", d.typed(t))
		}),
		s.withType(func(t *typ) bool { return t.permutes() && usable(t) }, func(t *typ) string {
			elem = t
			return form("permutations(%s)", t.elem.name)
		}),
		s.withType(func(t *typ) bool { return t.kind == mapping && usable(t.index) }, func(t *typ) string {
			elem = t.index
			if !elem.symmetric && s.percent(30) {
				elem = t.elem
				return form("values(%s)", d.typed(t))
			}
			return form(s.word("%s", "%s", "keys(%s)"), d.typed(t))
		}),
	)
	x := s.fresh("x")
	return form("%s in %s", x, over), s.with(name{text: x, t: elem})
}

// domain returns a binder that may range over messages in flight.
func (s scope) domain() (string, scope) {
	if len(s.messages) > 0 && s.mayReadOthers() && s.percent(20) {
		pattern, inner := s.pattern(draw(s.generator, s.messages))
		return form("%s in %s", pattern, s.oneOf(func() string { return "network" }, s.link)), inner
	}
	return s.binder(false)
}

// ranging returns the binders of a fold.
func (s scope) ranging() (string, scope) {
	first, inner := s.domain()
	if s.percent(10) {
		second, innermost := inner.binder(false)
		return form("%s, %s", first, second), innermost
	}
	return first, inner
}

func (s scope) link() string {
	return form("link(%s, %s)", s.member(draw(s.generator, s.kinds)), s.member(draw(s.generator, s.kinds)))
}

func (s scope) pattern(m *message) (string, scope) {
	if len(m.fields) == 0 {
		return m.name, s
	}
	fields := list(len(m.fields), func(i int) string { return s.nested(m.fields[i], false) })
	return form("%s(%s)", m.name, fields), s
}
