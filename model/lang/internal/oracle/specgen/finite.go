package specgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Finite spec has no messages, and a few hundred states of its declared types at most. It has no properties.
type Finite struct {
	// Text starts each variable from one value, and Anywhere from all.
	Text, Anywhere string
	// Condition is one on its states. It may meet a run-time error.
	Condition string
}

// A finiteType has conditions on a variable $, and effects on it. In both, # is a variable of the same type.
type finiteType struct {
	name, start         string
	values              int
	conditions, effects []string
}

// counting returns a counter modulo k, of which most conditions and effects use only differences.
func counting(k int) finiteType {
	after := func(x string) string { return fmt.Sprintf("(%s + 1) %% %d", x, k) }
	return finiteType{
		fmt.Sprintf("0..%d", k-1), "0", k,
		[]string{"$ == #", "$ != #", "$ != #", after("$") + " == #", after("#") + " != $"},
		[]string{"$ = #", "$ = #", "$ = " + after("$"), "$ = " + after("$"), "$ = " + after("#"), "$ = max($, #)"},
	}
}

var finiteTypes = []finiteType{
	counting(3), counting(4), counting(5), counting(5),
	{"bool", "false", 2, []string{"$", "!$", "$ == #", "$ != #"}, []string{"$ = !$", "$ = #", "$ = true", "$ = false"}},
	{
		"0..2", "0", 3, []string{"$ < 2", "$ == #", "$ != #", "$ > #", "$ > 0", "$ != 1"},
		[]string{"$ = ($ + 1) % 3", "$ = #", "$ = max($ - 1, 0)", "$ = 0", "choose c in 0..$; $ = c"},
	},
	{"-1..1", "1", 3, []string{"2 / $ > 0", "$ != 0", "$ >= #"}, []string{"$ = -$", "$ += 1", "$ = $ * #", "$ = 1"}},
	{"{1, 4, 6}", "1", 3, []string{"$ < 5", "$ == #", "$ != 4"}, []string{"$ = 4", "$ = #", "$ = max($, #)", "$ = 1"}},
	{"bool?", "none", 3, []string{"$ == none", "$ != #", "$ != false"}, []string{"$ = none", "$ = true", "$ = #"}},
	{
		"Mode", "Idle", 4, []string{"$ is Idle", "$ != Busy(2)", "$ == #", "($ is Idle || $.job > 0)"},
		[]string{"$ = Idle", "$ = Busy(1)", "$ = #", "if $ is Busy { $ = Busy(($.job + 1) % 3) }"},
	},
	{
		"set[{0, 2}]", "{}", 4, []string{"2 in $", "len($) < 2", "$ == #", "!(0 in $)"},
		[]string{"$ += {2}", "$ -= {0}", "$ = $ + #", "$ = {}"},
	},
	{
		"set[Flag]", "{}", 4, []string{"len($) < 2", "$ == #", "(forall f in $: f.on)"},
		[]string{"$ += {Flag(true)}", "$ = {}", "$ = {Flag(!f.on) for f in $}"},
	},
	{
		"map[bool]bool", "[:]", 9, []string{"true in $", "len($) < 2", "get($, true) != false"},
		[]string{"$[true] = true", "$ -= {false}", "$ = #"},
	},
	{
		"set[set[Flag]]", "{}", 16, []string{"len($) < 3", "(forall s in $: len(s) < 2)"},
		[]string{"$ += {{Flag(true)}}", "$ = {}"},
	},
	{
		"set[(bool, 0..2)]", "{}", 64, []string{"len($) <= 2", "!((false, 2) in $)", "(forall (a, b) in $: a)"},
		[]string{"$ += {(true, 0)}", "$ += {(true, 1)}", "$ -= {(true, 0)}", "$ = {(a, b) in $: b < 2}"},
	},
}

// mostFiniteStates bounds the values of all variables together.
const mostFiniteStates = 300

// GenerateFinite returns the spec for a seed. Faults says whether processes may crash and restart.
func GenerateFinite(seed uint64, faults bool) Finite {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0xf1417e))}
	var own, shared finiteType
	processes, states := 0, mostFiniteStates+1
	for states > mostFiniteStates {
		own, shared, processes = draw(g, finiteTypes), draw(g, finiteTypes), g.between(2, 3)
		states = shared.values
		for range processes {
			states *= own.values
		}
	}
	about := func(texts []string, variable, other string) string {
		return strings.NewReplacer("$", variable, "#", other).Replace(draw(g, texts))
	}
	ofOwn := func(texts []string) string { return about(texts, "x", "prev(self).x") }
	ofShared := func(texts []string) string { return about(texts, "g", "g") }

	g.line("type Mode = enum { Idle, Busy(job: 0..2) }\ntype Flag = struct { on: bool }")
	g.line("daemon %s", g.word("central", "central", "distributed", "synchronous"))
	g.line("fairness %s", g.word("none", "weak", "weak", "strong"))
	if g.percent(25) && faults {
		g.line("faults %s", g.word("crash=1", "recover=1", "recover=2", "dead=1", "byzantine=1"))
	} else if g.percent(10) {
		g.line("faults %s", g.word("dead=1", "byzantine=1"))
	}
	g.line("var g: %s = <%s>", shared.name, shared.start)
	g.line("process P[%d] on ring {\n    durable var x: %s = <%s>", processes, own.name, own.start)
	for i := range g.between(1, 3) {
		kind := g.word("action", "action", "action", "action", "optional action", "strong action", "timeout action")
		guard := g.word(ofOwn(own.conditions), ofOwn(own.conditions), ofShared(shared.conditions))
		guard += g.maybe(30, g.word(" && self == 0", " && self != 0", " && "+ofOwn(own.conditions)))
		effect := ofOwn(own.effects) + g.maybe(10, "; "+ofShared(shared.effects))
		effect = g.maybe(10, "assert "+ofOwn(own.conditions)+"; ") + effect
		if g.percent(25) {
			guard += g.maybe(50, " && (k == 0 || "+ofOwn(own.conditions)+")")
			g.line("    %s a%d(k in 0..1) when %s { if k == 1 { %s } }", kind, i, guard, effect)
		} else {
			g.line("    %s a%d when %s { %s }", kind, i, guard, effect)
		}
	}
	g.line("}")
	if g.percent(70) {
		g.line("action top when %s { %s }", ofShared(shared.conditions), ofShared(shared.effects))
	}
	if g.percent(8) {
		g.line("bound small: %s", ofShared(shared.conditions))
	}
	quantified := fmt.Sprintf("(%s p in P: %s%s)", g.word("forall", "forall", "exists"),
		g.maybe(20, "faulty(p) || "), about(own.conditions, "p.x", "prev(p).x"))
	global := g.word(ofShared(shared.conditions), ofShared(shared.conditions), "!enabled(a0)")
	text := g.text.String()
	starts := func(ofShared, ofOwn string) string {
		return strings.NewReplacer("= <"+shared.start+">\nprocess", "= "+ofShared+"\nprocess",
			"= <"+own.start+">\n ", "= "+ofOwn+"\n ").Replace(text)
	}
	return Finite{
		Text: starts(shared.start, own.start), Anywhere: starts("any", "any"),
		Condition: g.word(quantified, global, quantified+" && "+global, quantified+" || "+global),
	}
}
