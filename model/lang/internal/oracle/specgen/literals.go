package specgen

import (
	"fmt"
	"strings"
)

// GenerateLiterals returns a spec whose mapping gives each variable of the second, abstract.mc, the
// very text of its start value. So the property "same" holds. The first lacks the types of the second, or
// has them with their members and fields in another order.
func GenerateLiterals(seed uint64) (concrete, abstract string) {
	g := newGenerator(seed, Options{})
	abstract = "process P[2] {}\ntype E = enum { A, B, C }\ntype U = enum { Stop, Put(p: P, e: E?), Get(s: set[P]) }\n"
	concrete = "import \"abstract.mc\" as X\nprocess P[2] {}\n" + g.word("", "", "type E = enum { D, C, B, A }\n",
		"type U = enum { Get(s: set[P]), Put(e: enum { C, B, A }?, p: P), Stop }\n")
	var mappings []string
	for i := range 3 {
		written, value := g.literalType(g.between(0, 3), false)
		text := value()
		abstract += fmt.Sprintf("var v%d: %s = %s\n", i, written, text)
		mappings = append(mappings, fmt.Sprintf("v%d = %s", i, text))
	}
	return concrete + "refines same: X with " + strings.Join(mappings, ",\n"), abstract
}

// literalType returns a type, and a way to write its values that names no type.
func (g *generator) literalType(depth int, inOptional bool) (string, way) {
	written, plain := g.literalForm(depth, inOptional)
	return written, func() string {
		if g.percent(30) {
			return form("(if %s then %s else %s)", g.word("true", "false"), plain(), plain())
		}
		return plain()
	}
}

func (g *generator) literalForm(depth int, inOptional bool) (string, way) {
	if depth == 0 {
		leaf := draw(g, [][]string{
			{"P", "P[0]", "P[1]"}, {"E", "A", "B", "C"}, {"string", `"b"`, `"a"`}, {"(0..3)", "0", "3"},
			{"U", "Stop", "Put(p: P[1], e: none)", "Put(e: B, p: P[0])", "Get({})", "Get({P[1], P[0]})"},
		})
		return leaf[0], func() string { return draw(g, leaf[1:]) }
	}
	kind := g.between(0, 7)
	if inOptional {
		kind = g.between(1, 7)
	}
	t, x := g.literalType(depth-1, kind == 0)
	u, y := g.literalType(g.IntN(depth), false)
	switch kind {
	case 0:
		if !strings.HasPrefix(t, "struct") && strings.ContainsAny(t, "[?") {
			t = "(" + t + ")"
		}
		return t + "?", func() string { return g.word("none", x()) }
	case 1:
		return form("set[%s]", t), func() string { return g.word("{}", form("{%s, %s, %s}", x(), x(), x())) }
	case 2:
		return form("seq[%s]", t), func() string { return g.word("[]", form("[%s, %s]", x(), x())) }
	case 3:
		return form("map[%s]%s", u, t), func() string { return g.word("[:]", form("[%s: %s]", y(), x())) }
	case 4:
		return "[P]" + t, func() string { return g.word(form("[%s, %s]", x(), x()), form("[%s for i in P]", x())) }
	case 5:
		return "[E]" + t, func() string { return form("[%s, %s, %s]", x(), x(), x()) }
	case 6:
		return form("(%s, %s)", t, u), func() string { return form("(%s, %s)", x(), y()) }
	}
	return form("struct { f: %s, g: %s }", t, u), func() string { return form("(g: %s, f: %s)", y(), x()) }
}
