package specgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// namingTypes hold symmetric things, for n processes. In their conditions and effects, @ is a process.
func namingTypes(n int) []finiteType {
	return []finiteType{
		{
			"P?", "none", n + 1, []string{"$ == none", "$ != #", "$ == @", "$ != none"},
			[]string{"$ = none", "$ = @", "$ = #", "choose r in P; $ = r", "random r in P; $ = r"},
		},
		{
			"set[P]", "{}", 1 << n, []string{"@ in $", "!(@ in $)", "len($) < 2", "$ != #"},
			[]string{"$ += {@}", "$ -= {@}", "$ = #", "$ = $ + #", "$ = {}"},
		},
		{
			"[P]bool", "[false for r in P]", 1 << n, []string{"$[@]", "!$[@]", "$ != #", "(exists r in P: $[r])"},
			[]string{"$[@] = true", "$[@] = false", "$ = #", "random b in {false, true}; $[@] = b"},
		},
		{
			"Value?", "none", 4, []string{"$ == none", "$ != #", "$ == #"},
			[]string{"$ = none", "$ = #", "choose v in Value; $ = v", "random v in Value; $ = v"},
		},
		{
			"0..2", "2", 3, []string{"$ > 0", "$ > 0", "$ > #", "$ >= # && $ > 0", "$ == 0"},
			[]string{"$ = max($ - 1, 0)", "random c in 0..$; $ = c", "$ = min($, #)", "random c in [0, 0, 1]; $ = c"},
		},
	}
}

// GenerateInterchangeable returns a spec for a seed whose processes are symmetric. It has a few thousand
// configurations at most.
func GenerateInterchangeable(seed uint64) Finite {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0x5a11e))}
	var own, shared finiteType
	processes := 0
	for states := mostInterchangeableStates + 1; states > mostInterchangeableStates; {
		processes = g.between(2, 5)
		naming := namingTypes(processes)
		types := slices.Concat(naming, naming, naming, finiteTypes)
		own, shared = draw(g, types), draw(g, types)
		states = shared.values
		for range processes {
			states *= own.values
		}
	}
	about := func(texts []string, variable, other, process string) string {
		return strings.NewReplacer("$", variable, "#", other, "@", process).Replace(draw(g, texts))
	}
	ofOwn := func(texts []string) string { return about(texts, "x", "q.x", g.word("q", "q", "self")) }
	ofShared := func(texts []string) string { return about(texts, "g", "g", g.word("q", "self")) }

	g.line("type Mode = enum { Idle, Busy(job: 0..2) }\ntype Flag = struct { on: bool }\ntype Value = symmetric 3")
	daemon := "central"
	if processes < 4 {
		daemon = g.word("central", "central", "distributed", "synchronous", "locally_central")
	}
	g.line("daemon %s\nfairness %s", daemon, g.word("none", "weak", "weak", "strong"))
	if g.percent(15) {
		g.line("faults %s", g.word("dead=1", "byzantine=1"))
	}
	g.line("var g: %s = <%s>", shared.name, shared.start)
	g.line("process P[%d] symmetric {\n    var x: %s = <%s>\n    var boss = false", processes, own.name, own.start)
	for i := range g.between(1, 2) {
		kind := g.word("action", "action", "action", "action", "optional action", "strong action")
		guard := ofOwn(own.conditions) + g.maybe(40, " && "+g.word("!boss", "q != self", ofShared(shared.conditions)))
		effect := ofOwn(own.effects)
		if daemon == "central" && g.percent(30) {
			effect = g.word(ofShared(shared.effects), "if boss { "+ofShared(shared.effects)+" } else { "+effect+" }")
		}
		g.line("    %s a%d(q in P) when %s { %s }", kind, i, guard, effect)
	}
	g.line("}")
	// The last of these makes the same process the boss in every start.
	g.line("%s", g.word("", "", "", "init { choose p in P; p.boss = true }", "init { random p in P; p.boss = true }",
		"init { let first = true; for p in P { p.boss = first; first = false } }"))
	condition := func() string {
		return fmt.Sprintf("(%s p in P: %s q in P: %s)", g.word("forall", "forall", "exists"),
			g.word("forall", "exists"), about(own.conditions, "p.x", "q.x", g.word("p", "q")))
	}
	text := g.text.String()
	starts := func(ofShared, ofOwn string) string {
		return strings.NewReplacer("= <"+shared.start+">\nprocess", "= "+ofShared+"\nprocess",
			"= <"+own.start+">\n ", "= "+ofOwn+"\n ").Replace(text)
	}
	return Finite{
		Text: starts(shared.start, own.start), Anywhere: starts("any", "any"),
		Condition: g.word(condition(), "!"+condition(), "!enabled(a0)", condition()+" || !enabled(a0)"),
	}
}

const mostInterchangeableStates = 1500
