package specgen

import (
	"regexp"
	"strings"
)

// GenerateCalls returns a spec with the property "atomic", which says that an object with random ops is
// linearizable. Its clients run the same ops on a copy of the object's variables, and often not atomically.
func GenerateCalls(seed uint64) string {
	g := newGenerator(seed, Options{Rich: seed%3 != 0, Symmetric: seed%2 == 1})
	g.line("param K = 2")
	size := draw(g, []int{2, 2, 2, 2, 2, 3})
	g.kinds = []*process{{name: "P", id: &typ{kind: identity, name: "P", size: size, symmetric: g.Symmetric}}}
	if !g.Symmetric {
		g.kinds[0].id.values = numbers(0, size-1)
	}
	g.declareTypes()
	g.line("%s", g.word("", "", "", "", "daemon distributed", "daemon synchronous",
		"faults crash=1", "faults recover=1",
		"faults recover=1"))
	// An op sees only the object's variables, as a start value sees only the names that are known.
	s := scope{generator: g, self: &process{}, depth: 1, starting: true, drawn: true}
	var variables []string
	for range draw(g, []int{1, 1, 2}) {
		t := g.someType(func(t *typ) bool { return !t.timed && (t.size <= 2 || !t.symmetric || t.kind > epoch) })
		start := s.constant(t)
		if start == "" && t.size > 2 {
			t, start = g.bool, "false"
		}
		if start == "" || t.size <= 2 && g.percent(10) {
			start = "any"
		}
		v := name{g.fresh("state"), t, true}
		variables = append(variables, form("var %s: %s = %s", v.text, t.name, start))
		s = s.with(v)
	}
	ops := []operation{s.operation(), s.operation()}
	object := strings.Join(append(variables, ops[0].declaration(), ops[1].declaration()), "\n")
	g.line("object O {\n%s\n}", indent(stateName.ReplaceAllString(object, "own_$0")))
	g.line("%s\nmessage Wake\nnetwork %s", strings.Join(variables, "\n"), g.word("fifo", "unordered"))
	g.line("def may_call = sum(p in P: p.calls) < %d", draw(g, []int{2, 2, 3}))
	client := form("durable var calls = 0\n%s phase = 0\n", g.word("var", "durable var"))
	client += "on Wake when phase > 0 { phase += 1 }\n"
	g.line("process %s {\n%s\n}", g.heading(g.kinds[0]), indent(client+s.client(ops[0], 10)+s.client(ops[1], 20)))
	g.line("linearizable atomic: O\ndeadlock allowed")
	return g.text.String()
}

var stateName = regexp.MustCompile(`\bstate\d+`)

// An operation has one parameter. Its result, if it has one, is worked out before its effect.
type operation struct {
	name          string
	param, result *typ
	// choice comes before the other two, and may be empty.
	choice, value, effect string
}

func (s scope) operation() operation {
	op := operation{name: s.fresh("op"), param: s.someType(func(t *typ) bool { return t.size <= 2 })}
	if v := s.known[0]; v.t.size <= 3 {
		op.param = v.t
	}
	s = s.with(name{text: "given", t: op.param})
	if s.percent(20) {
		op.choice = "choose coin in bool; "
		s = s.with(name{text: "coin", t: s.bool})
	}
	op.choice += s.maybe(15, form("require %s; ", s.likely()))
	v := s.known[0]
	op.effect = s.word(s.spending().assignment(), s.spending().assign(v.text, v.t),
		form("%s = if %[1]s == %s then %s else %[2]s", v.text, s.literal(v.t, s.expr), s.expr(v.t)))
	if s.percent(85) {
		op.result, op.value = v.t, s.word(v.text, v.text, v.text, s.expr(v.t))
	}
	if op.value == "" {
		op.result = nil
	}
	return op
}

func (op operation) declaration() string {
	if op.result == nil {
		return "op " + op.name + "(given: " + op.param.name + ") { " + op.choice + op.effect + " }"
	}
	return form("op %s(given: %s): %s {\n%s\n}", op.name, op.param.name, op.result.name,
		indent(op.choice+form("let result: %s = %s\n", op.result.name, op.value)+op.effect+"\nreturn result"))
}

// client returns moves that invoke an op, compute its result, have its effect and respond. They are cut
// into actions at random, and the phases between those count up from first.
func (s scope) client(op operation, first int) string {
	kept := "kept_" + op.name
	text := form("durable var %s: struct { given: %s }? = none\n", kept, op.param.name)
	stages := []string{form("invoke O.%s(given); calls += 1", op.name), op.choice, op.choice + op.effect, "respond"}
	if op.result != nil {
		text += form("durable var result_%s: struct { value: %s }? = none\n", op.name, op.result.name)
		stages[1] += form("result_%s = (value: %s)", op.name, op.value)
		stages[3] = form("respond result_%s.value; result_%[1]s = none", op.name)
	}
	if op.result == nil && s.percent(40) {
		stages[2], stages[3] = stages[3], stages[2]
	}
	if s.percent(45) {
		stages = []string{stages[0], stages[1] + "; " + strings.TrimPrefix(stages[2], op.choice), stages[3]}
	}
	body := form("choose given in %s; %s = (given: given)", op.param.name, kept)
	heading, phase := form("action start_%s when phase == 0 && may_call", op.name), first
	if s.percent(10) && len(stages) == 3 {
		whole := strings.Join(stages, "\n")
		return text + form("init { if may_call { choose given in %s\n%s } }\n", op.param.name, whole)
	}
	for i, stage := range stages {
		body += "\nif true { " + stage + " }"
		if i == len(stages)-1 || s.percent(35) && i != 1 {
			continue
		}
		text += heading + " {\n" + indent(body+form("\nphase = %d", phase)) + "\n}\n"
		if s.percent(12) {
			text += form("action wait_%d when phase == %[1]d { send Wake to self; phase += 1 }\n", phase)
			phase += 2
		}
		heading = form("action go_%d when phase == %[1]d", phase)
		body, phase = form("let given = %s.given", kept), phase+1
	}
	return text + heading + " {\n" + indent(body+form("\nphase = 0; %s = none", kept)) + "\n}\n"
}
