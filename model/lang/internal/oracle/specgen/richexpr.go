package specgen

func (s scope) memberLiteral(member *typ, part func(*typ) string) string {
	if len(member.fields) == 0 {
		return member.name
	}
	labelled := s.percent(25)
	return form("%s(%s)", member.name, list(len(member.fields), func(i int) string {
		if labelled {
			return form("%s: %s", member.labels[i], part(member.fields[i]))
		}
		return part(member.fields[i])
	}))
}

func (s scope) mapLiteral(t *typ, part func(*typ) string) string {
	entry := func(key string) string { return form("%s: %s", key, part(t.elem)) }
	return s.oneOf(
		func() string { return "[:]" },
		func() string { return form("[%s]", entry(part(t.index))) },
		when(len(t.index.values) > 1, func() string {
			order := s.Perm(len(t.index.values))
			return form("[%s]", list(min(len(order), s.between(2, 3)), func(i int) string {
				return entry(t.index.values[order[i]])
			}))
		}),
		when(t.index.small(), func() string {
			k := s.fresh("x")
			return form("[%s for %s in %s]", entry(k), k, t.index.name)
		}),
	)
}

// richGeneral lists the forms of a rich spec that can have any type.
func (s scope) richGeneral(t *typ) []way {
	if !s.Rich {
		return nil
	}
	unionWith := func(whole *typ) bool { return whole.kind == union && contains(whole, t) }
	// named gives a name to a value of some type, and uses it.
	named := func(wanted func(*typ) bool, use func(x string, whole *typ) string) way {
		return s.withType(wanted, func(whole *typ) string {
			x := s.fresh("x")
			return form("(let %s = %s in %s)", x, s.stored(whole), use(x, whole))
		})
	}
	return []way{
		s.withType(ofKind(union), func(whole *typ) string {
			return form("(%s)", s.match(whole, s.word(",\n", "\n"), func(arm scope) string { return arm.expr(t) }))
		}),
		s.withType(ofKind(tuple), func(whole *typ) string {
			inner := s
			pattern := inner.takeApart(whole, true)
			return form("(let %s = %s in %s)", pattern, s.stored(whole), inner.expr(t))
		}),
		named(unionWith, func(x string, whole *typ) string {
			member := draw(s.generator, whole.members)
			return s.provided(x+" is "+member.name, s.part(x, member, t), t)
		}),
		named(holding(mapping, t), func(x string, whole *typ) string {
			key := s.typed(whole.index)
			return s.oneOf(
				func() string { return s.provided(form("%s in %s", key, x), form("%s[%s]", x, key), t) },
				when(t.kind != optional, func() string {
					found := form("get(%s, %s)", x, key)
					return s.provided(form("%s != none", found), form("as_%s(%s)", t.name, found), t)
				}),
			)
		}),
		named(func(whole *typ) bool { return whole.kind >= array && whole.elem == t }, func(x string, _ *typ) string {
			y := s.fresh("x")
			kept := form("%s in %s: %s", y, x, s.with(name{text: y, t: t}).expr(s.bool))
			return s.provided(form("count(%s) == 1", kept), form("the(%s)", kept), t)
		}),
		when(t.small() && s.percent(50), func() string {
			return form("the(%s in %s: %[1]s == %[3]s)", s.fresh("x"), t.name, s.typed(t))
		}),
	}
}

// provided returns a value that fails unless a condition holds, mostly behind that condition.
func (s scope) provided(condition, value string, t *typ) string {
	if s.mayFail() {
		return value
	}
	return form("(if %s then %s else %s)", condition, value, s.typed(t))
}

// richOperators lists the operators of a rich spec whose result has type t.
func (s scope) richOperators(t *typ) []way {
	switch {
	case !s.Rich:
		return nil
	case t == s.bool:
		return s.richConditions()
	case t == s.int:
		return []way{s.withType(ofKind(mapping), func(m *typ) string {
			x := s.fresh("x")
			kept := s.with(name{text: x, t: m.elem}).expr(s.bool)
			return s.word(form("len(%s)", s.stored(m)), form("count(%s in values(%s): %s)", x, s.stored(m), kept))
		})}
	case t.kind == optional:
		return []way{s.withType(holding(mapping, t.elem), func(m *typ) string {
			return form("get(%s, %s)", s.stored(m), s.expr(m.index))
		})}
	case t.kind == structure:
		return []way{func() string { return s.withField(s.stored(t), t) }}
	case t.kind == union:
		return []way{func() string {
			x, member := s.fresh("x"), draw(s.generator, t.members)
			if len(member.fields) == 0 {
				return ""
			}
			changed := s.provided(x+" is "+member.name, s.withField(x, member), t)
			return form("(let %s = %s in %s)", x, s.stored(t), changed)
		}}
	case t.kind == array:
		return []way{func() string { return s.replacing(t) }}
	case t.kind == mapping:
		return s.maps(t)
	case t.kind == set:
		return s.richSets(t)
	case t.kind == sequence:
		return s.richSequences(t)
	}
	return nil
}

func (s scope) withField(whole string, t *typ) string {
	i := s.IntN(len(t.fields))
	return form("(%s with (%s: %s))", whole, t.labels[i], s.expr(t.fields[i]))
}

func (s scope) replacing(t *typ) string {
	return form("(%s with [%s: %s])", s.stored(t), s.expr(t.index), s.expr(t.elem))
}

func (s scope) richConditions() []way {
	is := s.withType(ofKind(union), func(t *typ) string {
		return form("(%s is %s)", s.stored(t), draw(s.generator, t.members).name)
	})
	return []way{
		is, is,
		s.withType(ofKind(mapping), func(t *typ) string { return form("(%s in %s)", s.typed(t.index), s.stored(t)) }),
		s.withType(func(t *typ) bool { return t.kind == mapping && t.elem.kind != optional }, func(t *typ) string {
			return form("(get(%s, %s) == %s)", s.stored(t), s.expr(t.index), s.word("none", s.typed(t.elem)))
		}),
		when(len(s.defs) > 0, s.usingDef),
		when(s.judging, s.enabled),
	}
}

func (s scope) enabled() string {
	if s.LockStep {
		return ""
	}
	p := draw(s.generator, s.kinds)
	if len(s.top.moves) > 0 && s.percent(30) {
		return form("enabled(%s)", draw(s.generator, s.top.moves))
	}
	who := s.maybe(70, form("%s.", s.member(p)))
	return form("enabled(%s)", who+draw(s.generator, p.moves))
}

func (s scope) maps(t *typ) []way {
	return []way{
		func() string { return s.replacing(t) },
		func() string { return s.replacing(t) },
		func() string { return form("(%s - {%s})", s.stored(t), s.expr(t.index)) },
		func() string {
			k, v := s.fresh("x"), s.fresh("x")
			inner := s.with(name{text: k, t: t.index}, name{text: v, t: t.elem})
			over := form("%s: %s", s.stored(t), s.word("true", inner.expr(s.bool)))
			return form("[%s: %s for (%[1]s, %[3]s) in %[4]s]", k, inner.expr(t.elem), v, over)
		},
		s.withType(holding(set, t.index), func(keys *typ) string {
			k := s.fresh("x")
			inner := s.with(name{text: k, t: t.index})
			return form("[%s: %s for %[1]s in %[3]s]", k, inner.expr(t.elem), s.stored(keys))
		}),
		when(s.mayFail(), func() string { // a key may come twice
			binder, inner := s.binder(false)
			return form("[%s: %s for %s]", inner.typed(t.index), inner.expr(t.elem), binder)
		}),
	}
}

func (s scope) richSets(t *typ) []way {
	of := func(wanted func(*typ) bool, call string) way {
		return s.withType(wanted, func(operand *typ) string { return form(call, s.stored(operand)) })
	}
	return []way{
		of(func(m *typ) bool { return m.kind == mapping && m.index == t.elem }, "keys(%s)"),
		of(holding(sequence, t.elem), "set(%s)"),
		of(func(sets *typ) bool { return sets.kind >= array && sets.elem == t }, "union(%s)"),
		when(s.percent(50), func() string { return form("set([%s, %s])", s.typed(t.elem), s.typed(t.elem)) }),
		func() string {
			binder, inner := s.binder(false)
			return form("union({%s for %s})", inner.typed(t), binder)
		},
		when(t.elem.hasPatterns(), func() string {
			inner := s
			pattern := inner.somePattern(t.elem)
			return form("{%s in %s: %s}", pattern, s.stored(t), inner.expr(s.bool))
		}),
	}
}

func (s scope) richSequences(t *typ) []way {
	return []way{
		s.withType(func(m *typ) bool {
			return m.kind == mapping && m.elem == t.elem && !m.index.symmetric
		}, func(m *typ) string { return form("values(%s)", s.stored(m)) }),
		when(ordered(t.elem), s.withType(func(items *typ) bool {
			return items.kind >= set && items.elem == t.elem
		}, func(items *typ) string { return form("sorted(%s)", s.stored(items)) })),
		when(ordered(t.elem), func() string {
			return form(s.word("sorted({%s})", "sorted([%s])"), list(3, func(int) string { return s.typed(t.elem) }))
		}),
		func() string {
			x, at := s.fresh("x"), s.word("0", "1")
			changed := form("%s with [%s: %s]", x, at, s.expr(t.elem))
			return form("(let %s = %s in %s)", x, s.stored(t), s.provided(form("len(%s) > %s", x, at), changed, t))
		},
	}
}
