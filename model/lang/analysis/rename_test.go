package analysis_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/analysis"
	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

const fresh = "Frësh_9"

// shape writes out a typed tree with its sharing, but without positions and texts. It does not rely on the index.
func shape(v reflect.Value, seen map[uintptr]int, out *[]int64) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.Type() == reflect.TypeFor[*typed.Type]() && !v.IsNil() { // whether equal types are shared means nothing
			shape(v.Elem(), seen, out)
			return
		}
		number, known := seen[v.Pointer()]
		*out = append(*out, int64(number))
		if !known && !v.IsNil() {
			seen[v.Pointer()] = len(seen) + 1
			shape(v.Elem(), seen, out)
		}
	case reflect.Struct:
		if v.Type() != reflect.TypeFor[system.Position]() {
			for i := range v.NumField() {
				shape(v.Field(i), seen, out)
			}
		}
	case reflect.Slice:
		*out = append(*out, int64(v.Len()))
		for i := range v.Len() {
			shape(v.Index(i), seen, out)
		}
	case reflect.Bool:
		*out = append(*out, map[bool]int64{true: 1}[v.Bool()])
	default:
		if v.CanInt() {
			*out = append(*out, v.Int())
		} else if v.CanUint() {
			*out = append(*out, int64(v.Uint()))
		}
	}
}

// sameMeaning checks that a spec that was correct still is, and has the same typed tree.
func sameMeaning(t *testing.T, before, after workspace, name string) {
	t.Helper()
	var shapes [2][]int64
	for i, w := range []workspace{before, after} {
		checked, err := check.Load(name, w.read)
		if err != nil && i == 0 {
			return
		} else if err != nil {
			t.Fatalf("after the rename: %v", err)
		}
		shape(reflect.ValueOf(checked.Spec), map[uintptr]int{}, &shapes[i])
	}
	if !slices.Equal(shapes[0], shapes[1]) {
		t.Fatalf("%s has another meaning", name)
	}
}

// neighbours returns the files in the folder of one.
func (w workspace) neighbours(name string) workspace {
	near := workspace{}
	for other, text := range w {
		if strings.HasPrefix(other, name[:strings.LastIndex(name, "/")+1]) {
			near[other] = text
		}
	}
	return near
}

func TestRenamingAnyNameKeepsTheMeaning(t *testing.T) {
	all := corpus(t)
	for _, name := range all.names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := all.neighbours(name)
			d := w.open(t, name)
			if d.Diagnostics() != nil {
				t.Skip("it has errors")
			}
			for _, offset := range sample(declarations(t, d, name, w[name]), 41) {
				edits, err := d.Rename(offset, fresh)
				if err != nil || len(edits) == 0 {
					t.Errorf("at %d: %v", offset, err)
					continue
				}
				after := w.edited(edits)
				for _, other := range w.names() {
					if after[other] != w[other] || strings.Contains(w[other], "import") {
						sameMeaning(t, w, after, other)
					}
				}
			}
		})
	}
}

// fixedWords are those that a spec may have without declaring them, apart from keywords and built-in values.
var fixedWords = strings.Fields(`_ any as is map seq set symmetric from to when where of with weight within fails holds
	allowed initially recover unbounded unread error fifo unordered synchronous lossy duplicating dead crash byzantine
	partition link corrupt garbage central distributed locally_central weak accurate early neighbors own
	ring biring line star complete grid torus hypercube graph digraph trees graphs
	mean max_mean min_mean sent steps moves rounds time`)

// declarations returns the offset of each declared name in a file. Every other name must lead to one.
func declarations(t *testing.T, d *analysis.Document, name, text string) (offsets []int) {
	keywords := slices.Concat(syntax.Keywords(), fixedWords)
	for _, token := range codeTokens(text) {
		word := text[token[0]:token[1]]
		if !syntax.IsName(word) {
			continue
		}
		declaration, found := d.Definition(token[0])
		if found && declaration.File == name && declaration.Start == token[0] {
			offsets = append(offsets, token[0])
		} else if !found && !slices.Contains(keywords, word) && !analysis.IsBuiltin(word) {
			t.Errorf("%s at %d is not resolved", word, token[0])
		}
	}
	return offsets
}

// Each name in « » is a reference. Renaming from any of them changes them all, and nothing else.
func TestReferencesAndRename(t *testing.T) {
	for what, files := range map[string]workspace{
		"a parameter, in importers and in the tests of both": {
			"lib.mc": `param «N» = 1; test "t" { «N» = 2 }`,
			"a.mc":   `import "lib.mc"; const K = «N»; test "t" { «N» = 3 }`,
			"b.mc":   `import "a.mc" as X(«N» = N); param N = 2; const C = X.«N»`, "c.mc": "param N = 1",
		},
		"a name that a file takes from each of its importers": {
			"lib.mc": "const K = «N»",
			"a.mc":   `import "lib.mc"; param «N» = 1`, "b.mc": `import "lib.mc"; const «N» = 2`,
		},
		"a local that hides a constant": {
			"a.mc": "const k = 1; invariant i: k == 1 && forall «k» in {k}: «k» > 0 // k",
		},
		"asserts and tests": {
			"a.mc": `action a { assert «ok»: true }; action b { assert «ok»: true; assert true }; ` +
				`test "t" { holds «ok», assert }`,
		},
		"a field": {"a.mc": "type R = struct { «n»: int }; type S = struct { n: int }; const c = («n»: 1)\n" +
			"var r: R = c; action a { r = R(«n»: S(n: 1).n) with («n»: c.«n»); r.«n» += 1 }"},
		"a field of several members": {
			"a.mc": "var u: enum { A(«n»: int), B(«n»: int), C(m: int) } = A(«n»: 1); invariant i: u.«n» > 0",
		},
		"a type in enums that are written alike": {
			"a.mc": "type «T» = 0..1; var u: enum { A(n: «T») } = A(1); var v: enum { A(n: «T») } = u",
		},
		"a member of enums that are written alike": {
			"a.mc": "var u: enum { «A», B } = «A»; var v: enum { «A», B } = u; type F = enum { A, C }\n" +
				"const c = F.A; invariant i: v is «A» && match u { «A» => true, B => false }",
		},
		"a member that a refinement matches by name": {
			"abstract.mc": "var s: enum { «Done», Busy } = Busy",
			"a.mc": `import "abstract.mc" as X; var t: enum { Busy, «Done», Lost } = Busy; ` +
				`refines r: X with s = t`,
		},
		"a mapped variable": {
			"abstract.mc": "process P[2] { var «v» = 0 }",
			"a.mc":        `import "abstract.mc" as X; var v = 0; refines r: X with P.«v» = [v, v]`,
		},
		"a message": {"a.mc": "message «M»; process P[2] { init { send «M» to P }; on «M» { } }\n" +
			"cost c: max(sent(«M»)); invariant i: enabled(«M») || enabled(P.«M») || count(«M» in network) == 0"},
		"a module's message": {
			"m.mc": "message «M»",
			"a.mc": `import "m.mc" as X; process P { on X.«M» { } }; ` +
				`cost c: max(sent(X.«M»)); invariant i: enabled(X.«M»)`,
		},
		"actions that one name stands for": {
			"a.mc": "process P { action «a» { } }; process Q { action «a» { } }; cost c: max(steps(«a»))",
		},
		"an action of one process": {
			"a.mc": "process P { action «a» { } }; process Q { action a { } }; invariant i: enabled(P.«a»)",
		},
		"a process": {"a.mc": "message M; process «P»[2] { type T = bool; on M from «P» { }\n" +
			"on M from q in «P» { } }; faults crash=1 of «P»; var t: «P».T = «P»[0] in «P»; const D = diameter(«P»)"},
		"a variable of each kind of sender": {
			"a.mc": "message M; process A { var «v» = 0; init { send M to C } }\n" +
				"process B { var «v» = 0; init { send M to C } }; process C { on M from q when q.«v» == 0 { } }",
		},
		"an op": {
			"a.mc": "object O { op «f»() { } }; def f = 1; process P { action a { invoke O.«f»(); respond } }",
		},
		"a module in place": {"a.mc": "module «X» { const C = 1; var v = 0 }; refines r: «X» with v = «X».C"},
		"beside errors":     {"a.mc": "var «x» = 0\naction a { «x» = ) }\ninvariant i: «x» == nope"},
	} {
		plain, want := workspace{}, workspace{}
		var references []analysis.Location
		for _, name := range files.names() {
			for i, part := range strings.Split(strings.ReplaceAll(files[name], "»", "«"), "«") {
				start := len(plain[name])
				plain[name] += part
				if i%2 == 1 {
					references = append(references, analysis.Location{
						File: name, Range: analysis.Range{Start: start, End: len(plain[name])},
					})
					part = fresh
				}
				want[name] += part
			}
		}
		for _, from := range references {
			d := plain.open(t, from.File)
			edits, err := d.Rename(from.End, fresh)
			if got := plain.edited(edits); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, from %v: got %v and %v", what, from, got, err)
			}
			declaration, _ := d.Definition(from.Start)
			if got := d.References(from.Start); len(got) != len(references) || got[0] != declaration {
				t.Errorf("%s, from %v: got the references %v", what, from, got)
			}
		}
	}
}

func TestRenameRefuses(t *testing.T) {
	others := workspace{
		"catalogue/lib.mc": "const Lent = 1", "catalogue/needs.mc": "const Twice = 2 * N", "user.mc": "",
		"wide.mc": "\xff\xfec\x00o\x00n\x00s\x00t\x00 \x00W\x00=\x001\x00",
	}
	for _, test := range []struct{ text, name, want string }{
		{"var ‸x = 0", "forall", "is a keyword"},
		{"var ‸x = 0", "action", "is a keyword"},
		{"var ‸x = 0", "2x", "is no name"},
		{"var ‸x = 0", "a b", "is no name"},
		{"var ‸x = 0", "", "is no name"},
		{"var ‸x = 0", "_", "is no name"},
		{"var x = ‸abs(1)", "y", "only a name that the spec declares"},
		{"var ‸x = 0; var y = 0", "y", "already declared"},
		{"var ‸x = 0; action a { let y = 1 }", "y", "would hide"},
		{"const ‸k = 1; invariant i: forall j in 0..1: j <= k", "j", "k at a.mc:1:50 would then mean something else"},
		{"const k = 1; invariant i: forall ‸j in 0..1: j <= k", "k", "would then mean something else"},
		{"def ‸f(a: int) = a; const c = abs(1)", "abs", "abs at a.mc:1:30 would then mean something else"},
		{"type E = enum { ‸A }; type F = enum { B }", "B", "would then mean something else"},
		{"invariant ‸i: true", "unread", "built-in property"},
		{"action a { assert ‸p: true; assert q: true }", "q", "would then mean something else"},
		{"message ‸M; process P { on M { } }", "recover", "needs another name"},
		{`import "catalogue/lib.mc"; const K = ‸Lent`, "Own", "read-only"},
		{`import "catalogue/needs.mc"; param ‸N = 1`, "Own", "read-only"},
		{`import "wide.mc"; const K = ‸W`, "Own", "UTF-16"},
		{"var ‸x = 0\naction a { ) x = 1 }", "y", "an error hides what x means at a.mc:2:14"},
		{"const ‸Shared = 1", "Taken", "already declared"},
	} {
		w := others.with("a.mc", test.text)
		w["user.mc"] = `import "a.mc"; const Taken = 1`
		d, offset := w.openAt(t)
		if edits, err := d.Rename(offset, test.name); edits != nil || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s to %s: got %v and %v, want %q", test.text, test.name, edits, err, test.want)
		}
	}
}
