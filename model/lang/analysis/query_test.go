package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/analysis"
)

const ring = `// What the file is about.
//
// More about it.
param N = 3
// A step of a node.
// It only goes forward.
type Phase = enum {
    Idle, // nothing to do
    Busy(job: int),
}
type Tip = struct { term, index: 0..N }
message Token(tip: Tip, hops: int) // goes round
import "lib.mc" as Lib
object Cell { var held = 0; op write(v: int) { held = v } }
process Node[N] on ring {
    durable var phase = Idle // of this node
    var tip = Tip(0, 0)
    def ahead(q: Node) = q.tip > tip
    proc reset() { phase = Idle }
    optional action start when phase == Idle { reset() }
    MEMBER
}
invariant safe: true
TOP
`

// inRing puts a line into the process, or at top level if it starts with "^".
func inRing(line string) workspace {
	member, top, _ := strings.Cut(line, "^")
	return workspace{
		"a.mc": strings.NewReplacer("MEMBER", member, "TOP", top).Replace(ring),
		"lib.mc": "param Size = 2\n// More than half.\nconst Quorum = Size / 2 + 1\n" +
			"var hidden = 0\ntype Vote = enum { Yes }",
	}
}

func TestHover(t *testing.T) {
	for line, want := range map[string]string{
		"^const K = ‸N":          "param N: int = 3 | ",
		"^const K = Lib.Quorum‸": "const Quorum: int = Size / 2 + 1 | More than half.",
		"^const K = ‸Lib.Quorum": `import "lib.mc" as Lib | `,
		"^var p: Ph‸ase = Idle": "type Phase = enum {\n    Idle, // nothing to do\n    Busy(job: int),\n} | " +
			"A step of a node.\nIt only goes forward.",
		"^var p = ‸Idle":                           "Idle: Phase | nothing to do",
		"^var p = ‸Busy(1)":                        "Busy(job: int): Phase | ",
		"^var n: ‸Node = 0":                        "process Node[N] on ring | ",
		"^invariant i: enabled(‸start)":            "optional action start when phase == Idle | ",
		"^test \"t\" { holds ‸safe }":              "invariant safe: true | ",
		"on ‸Token { }":                            "message Token(tip: Tip, hops: int) | goes round",
		"on Token(t, _) when t.‸term > 0 { }":      "term: 0..N | ",
		"on Token from q when ‸q > 0 { }":          "q: Node | ",
		"action a when ‸ahead(0) { }":              "def ahead(q: Node): bool = q.tip > tip | ",
		"action a { ‸reset() }":                    "proc reset() | ",
		"action a { if ‸phase == ":                 "durable var phase: Phase = Idle | of this node",
		"action a {\n let s = {1} // few\n ‸s = }": "s: set[int] | few",
		"action a when ‸next(self) == 0 { }":       "next(p) | The following process around a ring.",
		"action a { } // ‸next":                    "",
		"^faults ‸link=1":                          "",
		"^const K = 1 ‸ + 1":                       "",
	} {
		d, offset := inRing(line).openAt(t)
		got := ""
		if hover, found := d.Hover(offset); found {
			got = hover.Declaration + " | " + hover.Comment
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

// A want lists all completions in order. If it ends with "...", it lists the first ones. After "+" it
// lists some that must be there, and with a "-" before them, some that must not.
func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"action a { tip.‸ }":                                        "index term",
		"action a {\n tip.‸\n reset()\n}":                           "index term",
		"action a { if tip.te‸":                                     "index term",
		"action a when next(self).‸":                                "phase tip ahead reset",
		"action a when phase.‸":                                     "job",
		"action a { let t = (1, 2); t.‸":                            "0 1",
		"^invariant i: forall p in Node: p.tip.‸":                   "index term",
		"^invariant i: count(p in Node: p.tip.‸\nvar v = 0":         "index term",
		"^const C = {p.tip.‸ for p in Node}":                        "index term",
		"^const C = Lib.‸":                                          "Yes Quorum Size Vote",
		"^const C = Phase.‸":                                        "Busy Idle",
		"^const C = Tip(term: 0, ‸":                                 "index term",
		"action a { tip = tip with (‸) }":                           "index term",
		"action a { match phase { ‸":                                "Busy Idle else none",
		"action a when phase is ‸":                                  "+ Busy Idle -tip -forall",
		"action a when phase == ‸":                                  "Busy Idle phase ...",
		"action a { invoke Cell.‸":                                  "write",
		"action a { invoke ‸":                                       "+ Cell -tip -forall",
		"action a { send ‸":                                         "+ Token -forall -true",
		"action a { send Token(tip, 1) ‸":                           "+ to",
		"on ‸":                                                      "Token else",
		"on Token ‸":                                                "from when",
		"on Token(t, h) from q { send Token(t, ‸":                   "h q ...",
		"action a(i in 0..1) { let j = 1; if true { let k = 1 }; ‸": "+ i j reset send let tip -k -true -invariant",
		"action a when ‸":                                           "+ phase ahead N self next forall -send -always",
		"action a when tip = 1 { let j = tip; j.‸ }":                "index term",
		"var v: ‸":                                                  "+ Phase Tip Node bool enum set -forall",
		"var ‸":                                                     "",
		"action a { let ‸":                                          "",
		"act‸":                                                      "+ action var on -invariant -N",
		"^‸":                                                        "+ invariant process param -op -N",
		"^temporal t: ‸":                                            "+ always eventually terminates -phase -self",
		"^invariant i: enabled(Node.‸":                              "start",
		"^cost c: max(‸":                                            "moves rounds sent steps time",
		"^network fifo, ‸":                                          "duplicating fifo lossy synchronous unordered",
		"^test \"t\" { ‸ }":                                         "+ N fails holds network -Phase",
		"^test \"t\" { fails ‸":                                     "safe deadlock unread",
		"^import \"lib.mc\" as Other(‸":                             "Size",
		"^refines r: Lib with ‸":                                    "+ hidden",
		"^// a ‸":                                                   "",
		"^const S = \"a ‸\"":                                        "",
		"^const S = 1‸":                                             "",
	} {
		d, offset := inRing(line).openAt(t)
		_, items := d.Complete(offset)
		var got []string
		for _, item := range items {
			got = append(got, item.Name)
			if item.Kind == analysis.Builtin && item.Comment == "" {
				t.Errorf("%s has no description", item.Name)
			}
		}
		ok := strings.Join(got, " ") == want
		if first, cut := strings.CutSuffix(want, "..."); cut {
			ok = strings.HasPrefix(strings.Join(got, " "), first)
		} else if some, cut := strings.CutPrefix(want, "+"); cut {
			ok = !slices.ContainsFunc(strings.Fields(some), func(name string) bool {
				name, absent := strings.CutPrefix(name, "-")
				return slices.Contains(got, name) == absent
			})
		}
		if !ok {
			t.Errorf("%s: got %v, want %s", line, got, want)
		}
	}
}

func TestCompletionReplacesWhatWasTypedAndDescribesIt(t *testing.T) {
	w := inRing("action a when next(self).ph‸x")
	d, offset := w.openAt(t)
	replace, items := d.Complete(offset)
	want := analysis.Completion{
		Name: "phase", Kind: analysis.Var, Detail: "durable var phase: Phase = Idle", Comment: "of this node",
	}
	if typed := w["a.mc"][replace.Start:replace.End]; typed != "ph" || !slices.Contains(items, want) {
		t.Errorf("got %+v for %q", items, typed)
	}
}

func TestDefinitionOfAnImportIsItsFile(t *testing.T) {
	d, offset := inRing(`^import "li‸b.mc" as Other`).openAt(t)
	if got, found := d.Definition(offset); !found || got != (analysis.Location{File: "lib.mc"}) {
		t.Errorf("got %v", got)
	}
}

func TestOutline(t *testing.T) {
	w := inRing("on Token(t, _) { if }^test \"small\" { }\naction")
	var describe func([]analysis.Symbol) string
	describe = func(symbols []analysis.Symbol) string {
		var parts []string
		for _, s := range symbols {
			if name := w["a.mc"][s.NameRange.Start:s.NameRange.End]; name != s.Name {
				t.Errorf("the name of %s is at %q", s.Name, name)
			}
			parts = append(parts, strings.TrimSpace(fmt.Sprint(s.Kind, " ", s.Name, " ", s.Detail)))
			if s.Children != nil {
				parts[len(parts)-1] += " {" + describe(s.Children) + "}"
			}
		}
		return strings.Join(parts, "; ")
	}
	const want = "param N int; type Phase {member Idle; member Busy (job: int)}; " +
		"type Tip {field term 0..N; field index 0..N}; message Token {field tip Tip; field hops int}; " +
		"module Lib lib.mc; object Cell {var held int; op write}; process Node {var phase Phase; var tip Tip; " +
		`def ahead bool; proc reset; action start; handler on Token(t, _)}; property safe invariant; test "small"`
	if got := describe(w.open(t, "a.mc").Outline()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
