package specgen

import "strings"

// behaviour returns the routines, init block, actions and handlers of p, or of
// the top level.
func (g *generator) behaviour(p *process) string {
	var parts []string
	if p != nil && g.percent(35) {
		parts = append(parts, g.def(p))
	}
	if g.Rich && p != nil && !g.Private && g.percent(15) {
		parts = append(parts, g.defOverStep(p))
	}
	s := g.scope(p)
	if g.percent(20) {
		proc, x := &routine{name: g.fresh("do"), param: draw(g, g.types)}, g.fresh("x")
		inner := s.with(name{text: x, t: proc.param})
		inner.paid, inner.drawn, inner.certain = true, true, g.LockStep
		parts = append(parts, form("proc %s(%s: %s) %s", proc.name, x, proc.param.name, inner.block(1)))
		g.own(p).procs = append(g.own(p).procs, proc)
	}
	if g.percent(20) {
		parts = append(parts, "init "+s.spending().block(g.between(0, 2), s.maybe(50, s.send())))
	}
	for i := range g.between(1, 3) {
		parts = append(parts, g.scope(p).action(i == 0))
	}
	if p != nil {
		parts = append(parts, g.scope(p).handlers()...)
		if strings.Contains(g.faults, "recover") && g.percent(60) {
			parts = append(parts, "on recover "+s.spending().block(g.between(0, 2)))
		}
		if p.id != nil && p.id.size > 1 && g.percent(10) {
			parts = append(parts, s.partners())
		}
	}
	return strings.Join(parts, "\n")
}

func (s scope) spending() scope {
	s.paid = true
	return s
}

func (s scope) fuel() string {
	if s.self == nil {
		return "top_fuel"
	}
	return "fuel"
}

// action returns an action. The first of a process is sure to start something.
func (s scope) action(first bool) string {
	act := s.fresh("act")
	heading := "action " + act
	s.own(s.self).moves = append(s.own(s.self).moves, act)
	if !first || s.percent(30) {
		heading = s.word("", "", "", "optional ", "optional ", "strong ", "timeout ") + heading
	}
	if binder, inner := s.binder(false); binder != "" && s.percent(25) {
		heading, s = heading+"("+binder+")", inner
	}
	if !first && s.percent(50) {
		return form("%s when %s %s", heading, s.expr(s.bool), s.block(2))
	}
	guard, lines := s.fuel()+" > 0", []string{s.fuel() + " -= 1"}
	s = s.spending()
	if first {
		lines = append(lines, s.oneOf(s.send, when(len(s.messages) == 0, s.assignment)))
	} else {
		guard += " && " + s.likely()
		if s.Rich && s.percent(40) {
			guard += form(" && (%s || %s)", s.usingDef(), s.expr(s.bool))
		}
	}
	return form("%s when %s %s", heading, guard, s.block(2, lines...))
}

func (s scope) handlers() []string {
	var handlers []string
	s.certain = s.LockStep
	for _, m := range s.messages {
		for range draw(s.generator, []int{0, 1, 1, 1, 1, 2}) {
			heading, inner := s.pattern(m)
			s.self.moves = append(s.self.moves, m.name)
			if from := draw(s.generator, s.kinds); from.id != nil && s.percent(50) {
				q := s.fresh("q")
				heading += " from " + q
				if len(s.kinds) > 1 || !m.senders[from] || s.percent(30) {
					heading += " in " + from.name
				}
				inner = inner.with(name{text: q, t: from.id})
			}
			heading += s.maybe(35, " when "+inner.expr(s.bool))
			reply := inner.maybe(50, "if fuel > 0 "+inner.spending().block(1, "fuel -= 1"))
			handlers = append(handlers, "on "+heading+" "+inner.block(s.between(1, 2), reply))
		}
	}
	if len(s.messages) > 0 && s.percent(25) {
		handlers = append(handlers, "on else "+s.block(1))
	} else if s.LockStep && s.percent(85) {
		handlers = append(handlers, "on else {}")
	}
	return handlers
}

// partners returns variables whose types depend on self, with an action on them.
func (s scope) partners() string {
	return s.word(
		"var partner: neighbors(self)? = "+s.word("any", "none")+`
action pair(q in `+s.word("neighbors(self)", "neighbors(self)", s.self.name)+`) when partner == none { partner = q }`,
		`var asked: [neighbors(self)]bool = [false for q in neighbors(self)]
action ask(q in neighbors(self)) when !asked[q] && fuel > 0 { asked[q] = true; fuel -= 1 }`,
		`var waiting: set[neighbors(self)] = neighbors(self)
action tick(q in waiting) when fuel > 0 { waiting -= {q}; fuel -= 1 }`,
	)
}
