package specgen

import (
	"regexp"
	"slices"
	"strings"
)

// GeneratePair returns a spec with the property "same", which says that it refines the second, abstract.mc.
// Both are changed copies of one random spec, so the property often holds, or fails only late.
func GeneratePair(seed uint64) (concrete, abstract string) {
	g := newGenerator(seed, Options{Rich: seed%3 != 0, Symmetric: seed%2 == 1, Private: seed%5 < 2})
	g.declareBasics()
	g.declareSystem()
	text := regexp.MustCompile(`on (trees|graphs)`).ReplaceAllString(g.text.String(), "on line")
	concrete, abstract = text, text
	if g.percent(35) {
		g.text.Reset()
		g.declareProperties()
		concrete += g.text.String()
	}
	if g.percent(55) {
		abstract = g.withoutAMove(abstract)
	}
	if g.percent(25) {
		concrete = g.withoutAMove(concrete)
	}
	if g.percent(30) {
		abstract = regexp.MustCompile(`(?m)^(faults|daemon|network|timeouts) .*$`).ReplaceAllString(abstract, "")
	}
	if g.percent(15) {
		abstract = strings.Replace(abstract, "] symmetric", "]", 1)
	}
	if g.percent(50) {
		abstract = strings.Replace(abstract, "enum { Red, Green", "enum { Green, Red", 1)
	}
	if byPosition := regexp.MustCompile(`\bT\d+\([^f]`); g.percent(50) && !byPosition.MatchString(text) {
		abstract = regexp.MustCompile(`struct \{ (f0: \w+); (f1: \w+) \}`).
			ReplaceAllString(abstract, "struct { $2; $1 }")
	}
	return concrete + form("import \"abstract.mc\" as X(K = K)\nrefines same: X with %s\n", g.mapping()), abstract
}

// withoutAMove switches some action of a spec off.
func (g *generator) withoutAMove(text string) string {
	guards := regexp.MustCompile(`action act\d+.*? when `).FindAllStringIndex(text, -1)
	if guards == nil {
		return text
	}
	at := draw(g, guards)[1]
	return text[:at] + "false && " + text[at:]
}

// mapping gives some variables, or all, their own values or at times other ones.
func (g *generator) mapping() string {
	share, s := draw(g, []int{30, 60, 100, 100}), g.scope(nil)
	fuel := &typ{kind: integer, name: "int"}
	var list []string
	for _, p := range append([]*process{nil}, g.kinds...) {
		for _, v := range append(slices.Clone(g.own(p).vars), name{text: g.scope(p).fuel(), t: fuel}) {
			left, right := v.text, "%s"
			switch {
			case v.t.timed || !g.percent(share):
				continue
			case v.t.kind == set && g.percent(30):
				right = "{member for member in %s}"
			case v.t != fuel && g.percent(10):
				right = strings.ReplaceAll(form("if %s then %s", s.expr(g.bool), s.typed(v.t)), "%", "%%") + " else %s"
			}
			if strings.HasPrefix(right, " ") {
				right = "%s"
			}
			switch {
			case p == nil:
				right = form(right, v.text)
			case p.id == nil:
				left = p.name + "." + v.text
				right = form(right, left)
			default:
				left = p.name + "." + v.text
				right = form("[%s for each in %s]", form(right, "each."+v.text), p.name)
			}
			list = append(list, left+" = "+right)
		}
	}
	if len(list) == 0 {
		return "P.fuel = [each.fuel for each in P]"
	}
	return strings.Join(list, ",\n    ")
}
