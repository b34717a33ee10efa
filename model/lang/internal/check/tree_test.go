package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

var opNames = map[typed.Op]string{
	typed.Call: "call", typed.Let: "let", typed.If: "if", typed.NoneOf: "none",
	typed.Wrap: "wrap", typed.Unwrap: "unwrap",
	typed.ToID: "id", typed.Equal: "==", typed.Less: "<", typed.In: "in", typed.Add: "+",
	typed.Implies: "->", typed.Least: "least",
	typed.MakeStruct: "struct", typed.MakeArray: "array", typed.MakeSeq: "seq",
	typed.MakeSet: "set", typed.Index: "index",
	typed.Union: "union", typed.Range: "..", typed.Universe: "all", typed.Forall: "forall",
	typed.Count: "count", typed.Min: "min",
	typed.SetOf: "setof", typed.SeqOf: "seqof", typed.ArrayOf: "arrayof", typed.Next: "next", typed.Self: "self",
}

// printed gives the structure of e, without its text.
func printed(e *typed.Expr) string {
	words := []string{opNames[e.Op]}
	switch e.Op {
	case typed.Literal:
		return fmt.Sprint(e.Int)
	case typed.LocalRef:
		return e.Local.Name
	case typed.ConstRef:
		return e.Const.Name
	case typed.VarRef:
		words[0] = e.Var.Name
	}
	for _, b := range e.Binders {
		if b.InFlight != nil {
			words = append(words, "mail")
		} else {
			words = append(words, b.Local.Name+":"+printed(b.In))
		}
	}
	if e.Where != nil {
		words = append(words, "where", printed(e.Where))
	}
	words = append(words, mapped(e.Args, printed)...)
	if len(words) == 1 {
		return words[0]
	}
	return "(" + strings.Join(words, " ") + ")"
}

func printedBody(body []*typed.Stmt) string {
	return strings.Join(mapped(body, func(s *typed.Stmt) string {
		words := []string{strings.Fields("assign let if for while send choose random require assert run")[s.Op]}
		if s.Binder.In != nil {
			words = append(words, s.Binder.Local.Name+":"+printed(s.Binder.In))
		}
		for _, e := range append([]*typed.Expr{s.Target, s.Value}, s.Args...) {
			if e != nil {
				words = append(words, printed(e))
			}
		}
		if s.Body != nil {
			words = append(words, "{"+printedBody(s.Body)+"}")
		}
		return strings.Join(words, " ")
	}), "; ")
}

const setting = `
type Light = enum { Red, Green }
type Fruit = enum { Green, Server, Ask }
type Pair = struct { a: int, b: Node? }
message Ask(p: Node)
var n: int = 0
var o: Node? = none
var s: set[Node] = {}
var a: [Node]int = [0 for p in Node]
var light: Light = Red
var fruit: Fruit = Ask
process Server { var busy: bool = false }
process Node[3] { var x: int = 0; const K = self; def f(i: int) = i
`

func TestExpressionsLoseTheirSugar(t *testing.T) {
	checked := mustLoad(t, setting+"}")
	for text, want := range map[string]string{
		"a[n]":                                "(index a (id n))",
		"a[o]":                                "(index a (unwrap o))",
		"Node[n + 1].x":                       "(x (id (+ n 1)))",
		"o == 7":                              "(== o (wrap 7))",
		"o == none":                           "(== o none)",
		"o < 7":                               "(< (unwrap o) 7)",
		"7 in s":                              "(in 7 s)",
		"o in s":                              "(let o (if (== _ none) 0 (in (unwrap _) s)))",
		"s == {7}":                            "(== s (set 7))",
		"Green == light":                      "(== 1 light)",
		"fruit in {Green, Server, Ask}":       "(in fruit (set 0 1 2))",
		"Server.busy":                         "(busy 0)",
		"o.f(1)":                              "(call (unwrap o) 1)",
		"o.K":                                 "(call (unwrap o))",
		"next(1)":                             "(next (id 1))",
		"min(s)":                              "(min _:s _)",
		"min(n, 1, 2)":                        "(least (least n 1) 2)",
		"len(network)":                        "(count mail)",
		"count(p in Node: p in s)":            "(count p:all where (in p s))",
		"forall p, q in s where p < q: false": "(forall p:s q:s (-> (< p q) 0))",
		"{p in s: p < 1}":                     "(setof p:s where (< p 1) p)",
		"[1 for p in Node]":                   "(seqof p:all 1)",
		"[1 for p in Node] == a":              "(== (arrayof p:all 1) a)",
		"a == [4, 5, 6]":                      "(== a (array 4 5 6))",
		"[2: 7, 1: 8]":                        "(array 8 7)",
		"Pair(b: 1, a: 2)":                    "(struct 2 (wrap (id 1)))",
		"[none, 1]":                           "(seq none (wrap 1))",
	} {
		if e, err := checked.Expression(text); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := printed(e); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	_, err := checked.Expression("ligt")
	wantError(t, "a typo", err, `did you mean "light"?`)
	_, err = checked.Expression("n n")
	wantError(t, "junk", err, `unexpected "n"`)
}

func TestStatementsLoseTheirSugar(t *testing.T) {
	for text, want := range map[string]string{
		"x += 1":                              "assign (x self) (+ (x self) 1)",
		"o += 1":                              "assign o (wrap (id (+ (unwrap o) 1)))",
		"s += {o}":                            "assign s (union s (set (unwrap o)))",
		"send Ask(n) to Server":               "send 0 (id n)",
		"send Ask(o) to Node":                 "send all (unwrap o)",
		"send Ask(self) to {0}":               "send (setof _:(set 0) (id _)) self",
		"choose p, q in s where p < q":        "choose p:s; choose q:s (< p q)",
		"random p in s where p < 1; n = p":    "random p:(setof p:s where (< p 1) p); assign n p",
		"for p, q in s { s = {} }":            "let s; for p:_ {for q:_ {assign s set}}",
		"for p in Node where p < 1 { n = p }": "for p:all {if (< p 1) {assign n p}}",
	} {
		spec := mustLoad(t, setting+"action go { "+text+" } }").Spec
		if got := printedBody(spec.Processes[1].Actions[0].Body); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestOnlyWrittenRangesAreClaims(t *testing.T) {
	spec := mustLoad(t, `param A: 1..2 = 1; param B = A; var r: set[0..1] = {}
		action go { let i = A; i += 5; let j: 0..1 = 0; let k = r }`).Spec
	body := spec.Top.Actions[0].Body
	i := body[0].Local
	j := body[2].Local
	k := body[3].Local
	if spec.Consts[1].Type.Within != nil || i.Type.Within != nil || k.Type.Elem.Within != nil ||
		i.Declared || !i.Assigned {
		t.Errorf("an inferred type has bounds, or a wrong flag: %+v, %+v", i, k)
	}
	if j.Type.Within == nil || !j.Declared || j.Assigned {
		t.Errorf("got %+v for a declared let", j)
	}
}

func TestAssignedMeansWrittenByAMove(t *testing.T) {
	spec := mustLoad(t, `message M
		var byInit = 0; var byUnused = 0; var byProc = [0]; var byHandler = 0; var byRecover = 0
		proc unused() { byUnused = 1 }; proc inner() { byProc[0] = 1 }; proc outer() { inner() }
		init { byInit = 1; outer() }
		process P { action a { outer() }; on M { byHandler = 1 }; on recover { byRecover = 1 } }`).Spec
	got := mapped(spec.Top.Vars, func(v *typed.Var) bool { return v.Assigned })
	if want := []bool{false, false, true, true, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHandlerStandsOnceForEachKindOfSender(t *testing.T) {
	spec := mustLoad(t, `message M; message Other; message Unsent
		proc say() { if true { send M to C } }
		process A { init { say() } }
		process B[2] { on M { send M to C; send Other to C } }
		process C { on M from q {}; on Other from q {}; on Unsent from q {}; on M from A {}
		on M {}; on else from q {} }`).Spec
	got := mapped(spec.Processes[2].Handlers, func(h *typed.Handler) string {
		if h.Senders == nil {
			return "any"
		}
		return h.Senders.Name
	})
	if want := strings.Fields("A B B C A any A B"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPropertiesAndOrder(t *testing.T) {
	spec := mustLoad(t, `var x = 0; message M
		init {}; process P { init { assert b: true; assert true; assert b: true } }; init {}
		invariant plain: x == 0; invariant step: x >= old(x); almost_surely luck: eventually x == 1
		cost c: max_mean(sent(M) from x == 0 until x == 1) < unbounded`).Spec
	kinds := mapped(spec.Properties, func(p *typed.Property) system.PropertyKind { return p.Kind })
	want := []system.PropertyKind{system.Invariant, system.StepInvariant, system.AlmostSurely, system.CostProperty}
	if !slices.Equal(kinds, want) {
		t.Errorf("got kinds %v, want %v", kinds, want)
	}
	if luck := spec.Properties[2]; luck.Text != "eventually x == 1" || luck.Body.Op != typed.Eventually {
		t.Errorf("got %q with body %s", luck.Text, printed(luck.Body))
	}
	c := spec.Properties[3].Cost
	if c.Aggregate != system.MaxMean || c.Counter != system.Sent || c.Only != "M" || c.From.Text != "x == 0" ||
		c.Until.Text != "x == 1" || c.Compare != "<" || c.Claimed != nil {
		t.Errorf("got cost %+v", c)
	}
	order := []int{spec.Top.Inits[0].Order, spec.Processes[0].Inits[0].Order, spec.Top.Inits[1].Order}
	if !slices.Equal(order, []int{0, 1, 2}) {
		t.Errorf("init blocks run in order %v", order)
	}
	if !slices.Equal(spec.Asserts, []string{"b", "assert"}) {
		t.Errorf("got asserts %v", spec.Asserts)
	}
}
