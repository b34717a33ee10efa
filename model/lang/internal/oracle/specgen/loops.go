package specgen

import (
	"math/rand/v2"
	"strings"
)

// loopFrame has something of each sort that the iterations of a loop could share.
const loopFrame = `message M(flag: bool)
var cells: [P]0..2 = [0 for i in P]
var grid: [P][P]bool = [[false for j in P] for i in P]
var pairs: struct { left, right: [P]bool } = (left: [false for i in P], right: [false for i in P])
var gathered: set[P] = {}
var total: 0..3 = 0
var last: P? = none
def marked(p: P) = cells[p] > 0
proc mark(p: P) { cells[p] = 1 }
process Sink {
    var got: bool = false
    on M(flag) { got = flag }
}
`

// GenerateLoops returns a symmetric spec whose loops often depend on their order, and
// often do not. It has too many states to explore, and is meant for sampling.
func GenerateLoops(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0x100b))}
	g.line("network %s\n%s", g.word("fifo", "fifo", "unordered"), loopFrame)
	inProcess, atTop := "", g.loopAction(false)
	if g.percent(70) {
		inProcess = g.loopAction(true)
		atTop = ""
	}
	g.line("process P[3] symmetric {\n%s\n}", indent(strings.Join([]string{
		"var own: bool = false",
		"on M(flag) { own = flag }",
		"action stir(p in P) { grid[self][p] = !grid[self][p]; cells[p] = (cells[p] + 1) % 3; own = !own }",
		"action drain { total = 0; gathered -= {self} }",
		inProcess,
	}, "\n")))
	g.line("%s", atTop)
	g.line("invariant some: exists p in P: !p.own || cells[p] < 2")
	return g.text.String()
}

// A loop is what the statements in a loop's body may use.
type loop struct {
	*generator
	inProcess bool
	// ids and sets are expressions of type P and set[P], and tests are conditions.
	ids, sets, tests []string
}

func (g *generator) loopAction(inProcess bool) string {
	l := loop{generator: g, inProcess: inProcess, ids: []string{"pivot"}, sets: []string{"u"}}
	return "action go(pivot in P) when len(network) < 2 {\n" + indent(
		"choose u, v in subsets(P) where len(u) == 2 && len(v) == 2\nlet sum = 0\n"+
			l.text(1)+"\ntotal = (total + sum) % 4",
	) + "\n}"
}

// text returns a loop with so many more levels of loops inside it, at most.
func (l loop) text(nesting int) string {
	x, over := l.fresh("x"), ""
	switch l.IntN(6) {
	case 0, 1: // sets that overlap
		over = "{u, v}"
		l.sets = []string{x}
		l.tests = []string{x + " == u", "pivot in " + x}
	case 2: // an array, whose elements may be equal
		over, l.ids = "named", []string{x, "pivot"}
		return "let named: [P]P = [if i in u then pivot else i for i in P]\n" + l.around(x, over, 0)
	default:
		over = l.word("P", draw(l.generator, l.sets))
		l.ids = append([]string{x, x, x}, l.ids...)
	}
	return l.around(x, over, nesting)
}

func (l loop) around(x, over string, nesting int) string {
	var lines []string
	for range l.between(1, 2) {
		lines = append(lines, l.statement(nesting))
	}
	return form("for %s in %s {\n%s\n}", x, over, indent(strings.Join(lines, "\n")))
}

func (l loop) id() string { return draw(l.generator, l.ids) }

func (l loop) test() string {
	if len(l.tests) > 0 && l.percent(70) {
		return draw(l.generator, l.tests)
	}
	return l.word(
		l.id()+" in u", l.id()+" == pivot", l.id()+" in gathered", l.id()+".own", "marked("+l.id()+")",
		form("cells[%s] == 1", l.id()), form("grid[%s][%s]", l.id(), l.id()),
		form("pairs.left[%s]", l.id()), "sum == 0",
	)
}

func (l loop) statement(nesting int) string {
	fixed := func(text string) way { return func() string { return text } }
	send := func() string {
		return form("send M(%s) to %s", l.test(),
			l.word(l.id(), l.id(), draw(l.generator, l.sets), draw(l.generator, l.sets), "Sink"))
	}
	return l.oneOf(
		when(l.inProcess, send), when(l.inProcess, send), when(l.inProcess, send), when(l.inProcess, send),
		when(!l.inProcess, fixed(form("%s.own = %s", l.id(), l.test()))),
		fixed(form("cells[%s] = if %s then 1 else 2", l.id(), l.test())),
		fixed(form("grid[%s][%s] = !(%s)", l.id(), l.id(), l.test())),
		fixed(form("pairs.%s[%s] = %s", l.word("left", "right"), l.id(), l.test())),
		fixed(form("gathered %s {%s}", l.word("+=", "+=", "-="), l.id())),
		fixed(l.word("sum += 1", "sum += 1", "sum -= 1", "total += 1", "total -= 1", "sum = 2 * sum")),
		fixed(l.word("last = "+l.id(), "mark("+l.id()+")", "assert "+l.test())),
		func() string { return form("if %s { %s }", l.test(), l.statement(0)) },
		when(nesting > 0, func() string { return l.text(nesting - 1) }),
	)
}
