package topology_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mc/mc/model/topology"
)

func ExampleParseDOT() {
	g, _ := topology.ParseDOT([]byte("graph { hub -- {left right} [weight=3]; right -- leaf }"))
	fmt.Println(g.Size(), g)
	// Output: 4 graph(0-1: 3, 0-2: 3, 2-3)
}

func TestDOTFiles(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("graph {\r\né -- b\r\n}")
	for _, c := range [][2]string{
		{"graph { 2 -- 0 -- 1; lonely }", "4 graph(0-1, 1-2)"},
		{"\ufeffgraph G {\r\n\ta -- b; // one\r\n\tb -- c\r\n} // end", "3 graph(0-1, 1-2)"},
		{"graph {\ra -- b // one\rb -- c\r}", "3 graph(0-1, 1-2)"},
		{utf16, "2 graph(0-1)"},
		{"graph { caf\u00e9 -- b; \"cafe\u0301\" -- c }", "3 graph(0-1, 0-2)"},
		{"# 1 \"x\"\n/** doc **/ graph { a -- b /* x */ b -- c /* y */ }", "3 graph(0-1, 1-2)"},
		{`graph { rankdir=LR; node [weight=9]; graph [weight=9]; a:n -- "b":p:s; b [weight=4] }`, "2 graph(0-1)"},
		{`graph { a [label=<<b>x</b>>, tooltip="say \"a -- c\""]; a -- b }`, "2 graph(0-1)"},
		{`graph { a -- b [weight="2.0"]; b -- c ["weight"=3][color=red]; c -- d [weight=""] }`,
			"4 graph(0-1: 2, 1-2: 3, 2-3)"},
		{"graph { a -- b; edge [weight=2]; b -- c; { edge [weight=5]; c -- d } d -- e }",
			"5 graph(0-1, 1-2: 2, 2-3: 5, 3-4: 2)"},
		{"graph { subgraph s { edge [weight=2]; a } b -- subgraph s { c -- d } }", "4 graph(0-1, 1-2, 1-3, 2-3: 2)"},
		{"digraph { subgraph s { edge [weight=2, dir=back]; edge [weight=3] } subgraph s { a -> b } }",
			"2 digraph(1->0: 3)"},
		{"graph { {a b} -- {c {d}} }", "4 graph(0-2, 0-3, 1-2, 1-3)"},
		{"digraph { a -> {b, c}; {rank=same; c, d} }", "4 digraph(0->1, 0->2)"},
		{"graph { c, b:p:n, a [shape=box, color=red]; a, b -- c,\n// x, y\nd [weight=2, color=red] }",
			"4 graph(0-1: 2, 0-2: 2, 1-3: 2, 2-3: 2)"},
		{"graph { 1--2,-3 -- é }", "4 graph(0-1, 0-2, 1-3, 2-3)"},
		{`graph { "a, b" -- <c, d>, "e\", f" [label="], g, h", weight=2] }`, "3 graph(0-1: 2, 0-2: 2)"},
		{"graph { \"a\" + /* \" */ \"b\" +\n\"\" -- c [weight=\"1\"+\"2\"]; ab -- \"d + e\" }",
			"3 graph(0-1: 12, 0-2)"},
		{"graph { a [URL=\"http://x/#y\", label=<<td c=\"#f00\">\n5\" // ]</td>>, tooltip=\"/*\n\"] a -- b, c }",
			"3 graph(0-1, 0-2)"},
		{"graph { a -- a -- b -- a }", "2 graph(0-1)"},
		{"strict graph { a -- b [weight=2]; b -- a [weight=3]; a -- b }", "2 graph(0-1: 3)"},
		{"digraph { a -> b -> a; b -> c [weight=0] }", "3 digraph(0->1, 1->0, 1->2: 0)"},
		{"digraph { a -> b [dir=back]; edge [dir=none]; b -> c }", "3 digraph(1->0, 1->2, 2->1)"},
	} {
		g, err := topology.ParseDOT([]byte(c[0]))
		if err != nil {
			t.Errorf("%q: %v", c[0], err)
		} else if got := fmt.Sprint(g.Size(), " ", g); got != c[1] {
			t.Errorf("%q gives %s, want %s", c[0], got, c[1])
		}
	}
}

func TestBadDOTFiles(t *testing.T) {
	var many, tooMany strings.Builder
	for i := range 1025 {
		fmt.Fprint(&tooMany, " ", i)
	}
	for i := range 200 {
		fmt.Fprint(&many, " ", i)
	}
	for _, c := range [][2]string{
		{"", "line 1 is not DOT: expected one of strict, graph or digraph"},
		{"graph {\n a -- b\n", "line 2 is not DOT"},
		{"graph { /*\n*/ \"a\" +\n \"b\",\n c -- }\n\n", "line 4 is not DOT"},
		{"graph { a -- b, }", "line 1 is not DOT"},
		{"graph { a -- b } /*/", "line 1 is not DOT"},
		{`graph { a -- "b" + "`, "line 1 is not DOT"},
		{"graph {\n a -- \n}", "line 3 is not DOT"},
		{"graph { caf\xe9 }", "save the file as UTF-8"},
		{"graph {}", "at least one node"},
		{"graph { a } graph { b }", "2 graphs"},
		{"graph { a -> b }", "directed edge"},
		{"digraph { a -- b }", `written "--"`},
		{"graph { a -- b [weight=0.5] }", `from "a" to "b" has the weight "0.5"`},
		{"graph { a -- b [weight=-1] }", "whole numbers"},
		{"graph { a -- b [weight=NaN] }", "whole numbers"},
		{"graph { a -- b [weight=2]; b -- a }", "weights 2 and 1"},
		{"graph { {" + many.String() + "} -- {" + many.String() + "} }", "limit of 30000"},
		// The reading stops at the node that is one too many, before the bad weight.
		{"graph { {" + tooMany.String() + "} 0 -- 1 [weight=-1] }", "more nodes than the limit of 1024"},
		{"graph " + strings.Repeat("{", 200) + strings.Repeat("}", 200), "limit of 100"},
	} {
		if _, err := topology.ParseDOT([]byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q gives %v, want %s", c[0], err, c[1])
		}
	}
}
