// Package specgen writes random well-typed specs for tests. Every spec has
// finitely many states, and most have a few hundred at most: whatever sends or
// makes a value grow first spends some of its process's fuel.
package specgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Options lean the specs one way.
type Options struct {
	// Rich adds unions, tuples, maps, strings, patterns, defs with bodies, break,
	// continue, return and enabled. Without them, the rest is mixed more densely.
	Rich bool
	// Symmetric makes the first kind of process symmetric, and often adds
	// symmetric values.
	Symmetric bool
	// Private makes processes send messages and seldom touch what is not their own,
	// under the central daemon, without faults, bounds or old.
	Private bool
	// Calculator makes runs of one step, with deeper expressions, longer
	// collections and more varied operands.
	Calculator bool
	// LockStep makes the network synchronous.
	LockStep bool
	// FewMessages keeps the contents of links few enough to start with garbage: there are at most four
	// different messages, and mostly two processes. Where there are three, there is one message.
	FewMessages bool
}

type generator struct {
	*rand.Rand
	Options
	text  strings.Builder
	names int

	risky     bool // run-time errors may happen
	faults    string
	types     []*typ
	bool, int *typ
	constants []name
	messages  []*message
	top       process
	kinds     []*process
}

type process struct {
	name        string
	id          *typ   // nil for a single process
	topology    string // empty for complete
	vars        []name
	defs, procs []*routine
	overStep    *routine // a def that uses old, or nil
	moves       []string // the names of its actions, and of the messages that it handles
}

type message struct {
	name    string
	fields  []*typ
	senders map[*process]bool
}

// A routine is a def or a proc.
type routine struct {
	name          string
	param, result *typ
}

// Mixed returns options that vary with the seed.
func Mixed(seed uint64) Options {
	return Options{Rich: seed%7 >= 2, Symmetric: seed%4 == 1, Private: seed%5 == 1, Calculator: seed%5 >= 3}
}

// Generate returns the spec for a seed, the same one every time.
func Generate(seed uint64, options Options) string {
	g := newGenerator(seed, options)
	g.declareBasics()
	if g.Calculator {
		g.declareCalculator()
	} else {
		g.declareSystem()
		g.declareProperties()
	}
	return g.text.String()
}

func newGenerator(seed uint64, options Options) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 0x5eed)), Options: options}
}

// declareBasics declares the parameter, types and constants.
func (g *generator) declareBasics() {
	g.risky = g.percent(25)
	g.line("param K = %d", g.between(1, 3))
	g.chooseKinds()
	g.declareTypes()
	if g.Rich && g.percent(40) {
		g.declareConstant()
	}
}

// declareSystem declares the messages, assumptions, variables and moves.
func (g *generator) declareSystem() {
	g.declareMessages()
	g.declareAssumptions()

	// Bodies read the variables of every kind, so all are chosen first.
	g.line("%s", g.variables(nil, g.between(0, 2)))
	variables := map[*process]string{}
	for _, p := range g.kinds {
		variables[p] = g.variables(p, g.between(1, 3))
	}
	for range g.between(0, 2) {
		g.line("%s", g.def(nil))
	}
	for _, p := range g.kinds {
		g.line("\nprocess %s {\n%s\n}", g.heading(p), indent(variables[p]+"\n"+g.behaviour(p)))
	}
	if g.percent(30) && (!g.Private || g.percent(30)) {
		g.line("%s", g.behaviour(nil))
	}
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) chooseKinds() {
	size := draw(g, []int{1, 2, 2, 2, 2, 3, 3})
	if g.Symmetric || g.Private {
		size = g.between(2, 3)
	}
	if g.FewMessages && g.percent(85) {
		size = 2
		if !g.Symmetric && g.percent(35) {
			size = 1
		}
	}
	first := &process{name: "P"}
	first.id = &typ{kind: identity, name: "P", size: size, symmetric: g.Symmetric || g.percent(15)}
	if !first.id.symmetric {
		first.id.values = numbers(0, size-1)
		first.topology = g.word("", "", "ring", "ring", "biring", "line", "star", "trees", "graphs")
		if size == 3 && g.percent(20) {
			first.topology = g.word("graph(0-1: 4, 1-2)", "graph(0-2: 0, 1-2: 2, 0-1: 5)")
		}
	}
	g.kinds = []*process{first}
	if g.FewMessages {
		if size == 1 || size == 2 && g.percent(10) {
			g.kinds = append(g.kinds, &process{name: "Q"})
		}
	} else if size < 3 && !g.Calculator && g.percent(35) {
		second := &process{name: "Q"}
		if size == 1 || g.percent(25) {
			second.id = &typ{kind: identity, name: "Q", size: 2, symmetric: true}
		}
		g.kinds = append(g.kinds, second)
	}
}

func (g *generator) heading(p *process) string {
	switch {
	case p.id == nil:
		return p.name
	case p.id.symmetric:
		return fmt.Sprintf("%s[%d] symmetric", p.name, p.id.size)
	}
	return fmt.Sprintf("%s[%d]", p.name, p.id.size) + form(" on %s", p.topology)
}

func (g *generator) declareMessages() {
	if !g.Private && !g.LockStep && !g.FewMessages && g.percent(35) {
		return
	}
	count := g.between(1, 2)
	values := 4 / count // that one type of message may have, under FewMessages
	if g.FewMessages && g.kinds[0].id.size+len(g.kinds) > 3 {
		count, values = 1, 1
	}
	for range count {
		m := &message{name: g.fresh("M"), senders: map[*process]bool{}}
		for range draw(g, []int{0, 1, 1, 2}) {
			if t := g.payload(); !g.FewMessages || len(m.fields) == 0 && t.size <= values {
				m.fields = append(m.fields, t)
			}
		}
		g.messages = append(g.messages, m)
		fields := list(len(m.fields), func(i int) string { return form("f%d: %s", i, m.fields[i].name) })
		g.line("message %s", m.name+form("(%s)", fields))
	}
}

// payload returns a type for a field of a message, or a def's parameter or result.
func (g *generator) payload() *typ {
	if g.Rich && g.percent(50) {
		return g.someType(anyType)
	}
	return draw(g, g.types)
}

func (g *generator) declareAssumptions() {
	if g.Rich && g.percent(15) {
		g.line("deadlock allowed")
	}
	if g.LockStep {
		g.line("network synchronous%s", g.maybe(25, ", lossy"))
	} else if len(g.messages) > 0 {
		g.line("network %s", g.word("fifo", "unordered")+g.maybe(20, ", lossy")+g.maybe(20, ", duplicating"))
	}
	if g.Private {
		return
	}
	switch {
	case g.LockStep:
	case g.percent(25):
		g.line("daemon %s", g.word("distributed", "synchronous"))
	case g.kinds[0].topology != "" && g.percent(20):
		g.line("daemon locally_central")
	}
	if g.percent(30) {
		g.line("timeouts early")
	}
	if g.percent(45) {
		g.faults = g.faultsLine()
		g.line("faults %s", g.faults)
	}
}

func (g *generator) own(p *process) *process {
	if p == nil {
		return &g.top
	}
	return p
}

func (g *generator) procs(p *process) []*routine { return g.own(p).procs }

// scope returns the scope of code in p, or at top level.
func (g *generator) scope(p *process) scope {
	s := scope{generator: g, self: p, depth: 2, known: g.own(p).vars, defs: g.own(p).defs}
	s = s.with(g.constants...)
	s.private = p != nil && g.Private && g.percent(85)
	if p != nil && !s.private {
		s = s.with(g.top.vars...)
		s.defs = slices.Concat(s.defs, g.top.defs)
	}
	return s
}

func (g *generator) variables(p *process, n int) string {
	lines := []string{"var top_fuel: 0..1 = 1"}
	if p != nil {
		most := 2
		if len(g.kinds) > 1 || g.kinds[0].id.size > 2 || g.faults != "" || len(g.messages) > 0 && g.percent(60) {
			most = 1
		}
		lines[0] = fmt.Sprintf("durable var fuel: 0..2 = %d", most)
	}
	open := 0
	for range n {
		s, t := g.scope(p), g.someType(anyType)
		if strings.Contains(g.faults, "byzantine") {
			t = g.someType((*typ).small) // a byzantine process may set it to any value
		}
		s.starting, s.depth, s.defs = true, 1, nil
		start := g.oneOf(
			func() string { return s.constant(t) },
			func() string { return s.constant(t) },
			when(!t.timed, func() string { return s.expr(t) }),
		)
		if t.small() && open == 0 && (start == "" || g.percent(15)) {
			start = "any"
			open++
		}
		if start != "" {
			// A restart would read an epoch's literal against a clock that has moved.
			durable := p != nil && (t.timed || g.percent(30))
			v := name{g.fresh("v"), t, true}
			prefix := ""
			if durable {
				prefix = "durable "
			}
			lines = append(lines, prefix+form("var %s: %s = %s", v.text, t.name, start))
			g.own(p).vars = append(g.own(p).vars, v)
		}
	}
	return strings.Join(lines, "\n")
}

func (g *generator) declareProperties() {
	s := g.scope(nil)
	s.judging = g.Rich
	condition := func(s scope) string {
		if p := draw(g, g.kinds); p.id != nil && g.percent(70) {
			x := g.fresh("x")
			return form("%s %s in %s: %s", g.word("forall", "exists"), x, p.name,
				s.with(name{text: x, t: p.id}).likely())
		}
		return s.likely()
	}
	// This one is true in few states, and so depends on the order of steps.
	sharp := func() string {
		p, x := draw(g, g.kinds), g.fresh("x")
		if p.id == nil || len(p.vars) == 0 {
			return ""
		}
		v := draw(g, p.vars)
		return form("count(%s in %s: %s) %s 1", x, p.name, g.word(
			form("%s.%s == %s", x, v.text, s.literal(v.t, s.expr)), x+".fuel == 0",
			form("%s.%s != %s.%[2]s", x, v.text, s.member(p)), s.with(name{text: x, t: p.id}).expr(g.bool),
		), g.word("==", "<=", "!="))
	}
	for range g.between(1, 2) {
		body := g.oneOf(sharp, func() string { return condition(s) })
		name := g.fresh("claim") + g.maybe(15, " when K > 1")
		g.line("%s %s: %s", g.word("invariant", "invariant", "reachable", "final"), name, body)
	}
	if g.Rich && g.percent(30) {
		g.line("%s", form("reachable %s: %s", g.fresh("claim"), s.enabled()))
	}
	if g.Rich && len(g.top.defs) > 0 && g.percent(50) {
		g.line("%s", form("reachable %s: %s", g.fresh("claim"), s.usingDef()))
	}
	if g.Private {
		return
	}
	if g.Rich {
		g.declareStepsThroughDefs()
	}
	s.judging = false // enabled stands in no bound, and not beside old
	if g.percent(15) {
		g.line("bound %s: %s", g.fresh("within"),
			g.word(condition(s), "sum(p in P: p.fuel) >= 1", "exists p in P: p.fuel > 0 || "+s.likely()))
	}
	if g.percent(25) {
		t := g.someType(anyType)
		same := form("old(%s) == %[1]s", s.typed(t))
		always := g.maybe(50, s.likely()+" && ")
		s.stepping = true
		g.line("invariant %s: %s(%s)", g.fresh("step"), always, form("%s || ", same)+s.expr(g.bool))
	}
}
