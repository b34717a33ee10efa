package check

import (
	"encoding/binary"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "// café\nvar été: bool = false // one\ninvariant a: été\n    || !été // two\ninvariant b: false\n"
	wide := func(order binary.AppendByteOrder, text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	want := mustLoad(t, clean).Spec
	for name, text := range map[string]string{
		"BOM":                  "\ufeff" + clean,
		"CRLF":                 crlf,
		"CR":                   strings.ReplaceAll(clean, "\n", "\r"),
		"line separators":      strings.ReplaceAll(clean, "\n", "\u2028"),
		"no last newline":      strings.TrimSpace(clean),
		"tab":                  strings.Replace(clean, "var ", "var\t", 1),
		"no-break space":       strings.Replace(clean, "var ", "var\u00a0", 1),
		"decomposed accents":   strings.Replace(clean, "é", "e\u0301", 3),
		"Latin-1 in a comment": strings.Replace(clean, "é", "\xe9", 1),
		"UTF-16LE":             wide(binary.LittleEndian, "\ufeff"+crlf),
		"UTF-16BE":             wide(binary.BigEndian, "\ufeff"+clean),
	} {
		if got := mustLoad(t, text).Spec; !reflect.DeepEqual(got.Properties, want.Properties) {
			t.Errorf("%s: the properties differ", name)
		}
	}
	for name, text := range map[string]string{
		"Latin-1 in a name":    strings.ReplaceAll(clean, "é", "\xe9"),
		"Latin-1 in a string":  "const s = \"caf\xe9\"",
		"UTF-16 without a BOM": wide(binary.LittleEndian, clean),
	} {
		_, err := loadText(text)
		wantError(t, name, err, "save the file as UTF-8")
	}
}

func TestImports(t *testing.T) {
	checked, err := loadFiles("./specs/a.mc", map[string]string{
		"./specs/a.mc": `import "lib/b.mc"; import "c.mc"; daemon central; invariant i: b() && c(); ` +
			`test "own" { N = 2 }`,
		"specs/lib/b.mc": `import "../d.mc"; def b() = N > 0`,
		"specs/c.mc":     `import "./d.mc"; def c() = N > 1; daemon synchronous; fairness none`,
		"specs/d.mc":     `param N = 1; test "imported" {}`,
	})
	if err != nil {
		t.Fatal(err)
	}
	spec := checked.Spec
	names := mapped(spec.Sources, func(s system.Source) string { return s.Name })
	if !slices.Equal(names, []string{"./specs/a.mc", "specs/lib/b.mc", "specs/d.mc", "specs/c.mc"}) {
		t.Errorf("got sources %v", names)
	}
	if len(spec.Tests) != 1 || spec.Assumptions.Daemon != "central" || spec.Assumptions.Fairness != "none" {
		t.Errorf("got %d tests and %+v", len(spec.Tests), spec.Assumptions)
	}
	for imported, want := range map[string]string{
		`import "a.mc"`:      "b.mc:1:8: import cycle",
		`import "gone.mc"`:   "b.mc:1:8: cannot import",
		`import "/b.mc"`:     "a path from this file's folder",
		"\nconst C = 1 + {}": "b.mc:2:11: + does not apply",
		"junk":               "b.mc:1:1: expected a declaration",
	} {
		_, err := loadFiles("a.mc", map[string]string{"a.mc": `import "b.mc"`, "b.mc": imported})
		wantError(t, imported, err, want)
	}
	_, err = Load("a.mc", func(string) ([]byte, error) { return []byte(`import "deeper/a.mc"`), nil })
	wantError(t, "endless imports", err, "limited to 100 files")
	if _, err := loadFiles("a.mc", nil); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v for a missing spec", err)
	}
}

const parameters = `
type Bug = enum { None, NoAck }
type Vote = struct { n: int, by: Node? }
message Ping
param N = 3; param K = N; param bug = None; param S = {1}; param x: Node? = 0; param flag = false
param vote = Vote(0, 0); param pair = (a: 1, b: true); param q: seq[Bug] = []; param ping = Ping
param byNode: [Node]int = [0 for p in Node]; param byBug: [Bug]int = [1, 2]; param from1: [1..2]bool = [true, true]
process Node[N] {}`

func TestFlagsReadBackPrintedValues(t *testing.T) {
	checked := mustLoad(t, parameters)
	symbol := func(name string) system.Value { return system.Value{Kind: system.Symbol, Name: name} }
	list := func(values ...system.Value) []system.Value { return values }
	one := system.IntValue(1)
	two := system.IntValue(2)
	yes := system.BoolValue(true)
	for _, test := range []struct {
		param string
		value system.Value
		want  string
	}{
		{"N", system.IntValue(-1 << 63), "-9223372036854775808"},
		{"bug", symbol("NoAck"), "1"},
		{"flag", yes, "1"},
		{"x", system.Value{}, "none"},
		{"x", two, "(wrap (id 2))"},
		{"S", system.Value{Kind: system.Set}, "set"},
		{"S", system.Value{Kind: system.Set, Items: list(one, two)}, "(set 1 2)"},
		{"q", system.Value{Kind: system.Seq, Items: list(symbol("None"))}, "(seq 0)"},
		{"ping", system.Value{Kind: system.Record, Name: "Ping"}, "struct"},
		{"vote", system.Value{
			Kind: system.Record, Name: "Vote", Keys: list(symbol("n"), symbol("by")), Items: list(one, system.Value{}),
		}, "(struct 1 none)"},
		{"pair", system.Value{Kind: system.Record, Keys: list(symbol("a"), symbol("b")), Items: list(two, yes)},
			"(struct 2 1)"},
		{"byNode", system.Value{Kind: system.Array, Keys: list(system.IntValue(0), one), Items: list(two, one)},
			"(array 2 1)"},
		{"byBug", system.Value{Kind: system.Array, Keys: list(symbol("None"), symbol("NoAck")), Items: list(two, one)},
			"(array 2 1)"},
		{"from1", system.Value{Kind: system.Array, Keys: list(one, two), Items: list(yes, system.BoolValue(false))},
			"(array 1 0)"},
	} {
		text := test.param + "=" + test.value.String()
		if setting, err := checked.Setting([]string{text}, system.Assumptions{}); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := printed(setting.Params[0].Values[0]); got != test.want {
			t.Errorf("%s: got %s, want %s", text, got, test.want)
		}
	}
}

func TestFlags(t *testing.T) {
	checked := mustLoad(t, parameters)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			s, err := checked.Setting([]string{"N=2..4,6", "K=N-1, bug=None,NoAck"}, system.Assumptions{
				Network: "fifo,lossy", Faults: "dead=1,crash=2 of Node", Daemon: "distributed", Fairness: "none",
				Topology: "graph(0-1: 4, 1-2)",
			})
			if err != nil {
				t.Error(err)
				return
			}
			counts := mapped(s.Params, func(o typed.Override) int { return len(o.Values) })
			if !slices.Equal(counts, []int{2, 1, 2}) || printed(s.Params[0].Values[0]) != "(.. 2 4)" {
				t.Errorf("got overrides %+v", s.Params)
			}
			a := s.Assumptions
			if *a.Network != (typed.Network{Lossy: true}) || a.Faults.Budgets[0].Count.Int != 1 ||
				a.Faults.Budgets[1].Count.Int != 2 || a.Faults.Budgets[0].Of.Name != "Node" ||
				a.Daemon != "distributed" || a.Fairness != "none" ||
				a.Topology.Edges[0].Weight.Int != 4 || a.Topology.Edges[1].Weight != nil {
				t.Errorf("got assumptions %+v", a)
			}
		})
	}
	group.Wait()
	s, err := checked.Setting(nil, system.Assumptions{Faults: "none", Topology: "graph()"})
	if err != nil || len(s.Assumptions.Faults.Budgets) > 0 || s.Assumptions.Network != nil {
		t.Errorf("got %+v, %v", s, err)
	}
	_, err = checked.Setting([]string{"n=2", "bug=NoAk", "flag", "S=1", "N=K"}, system.Assumptions{
		Network: "losy", Faults: "crash", Daemon: "x", Fairness: "weak extra", Topology: "rign",
	})
	for _, want := range []string{
		`-p n=2: unknown parameter "n"; did you mean "N"?`, `-p bug=NoAk: unknown name "NoAk"; did you mean "NoAck"?`,
		`-p flag: expected "="`, "-p S=1: expected set[int], found int",
		"-p N=K: with this setting, N depends on itself",
		`--network losy: unknown network "losy"; did you mean "lossy"?`, "--faults crash: say how many",
		"--daemon x: unknown daemon", `--fairness weak extra: unexpected "extra"`,
		`--topology rign: unknown topology "rign"; did you mean "ring"?`,
	} {
		wantError(t, "bad flags", err, want)
	}
}

func TestAFlagMayGiveAStringWithoutItsQuotes(t *testing.T) {
	checked := mustLoad(t, `param who = "a"; const Other = "b"`)
	setting, err := checked.Setting([]string{`who=bob, "c", Other, "a"`}, system.Assumptions{})
	if err != nil || !slices.Equal(setting.Strings, []string{"bob", "c"}) {
		t.Errorf("got the new strings %q and %v", setting.Strings, err)
	}
	_, err = loadText(`param who = "a"; test "t" { who = bob }`)
	wantError(t, "in a test", err, `unknown name "bob"`)
}

func TestSyntaxErrorsOfAllFilesAreReportedAndNothingIsChecked(t *testing.T) {
	checked, err := loadFiles("a.mc", map[string]string{
		"a.mc": "import \"b.mc\"\nimport \"gone.mc\"\nvar x = = 1\ninvariant i: nope\naction a { x := 1 }",
		"b.mc": "var y: = 1",
	})
	list, _ := errors.AsType[diagnostic.List](err)
	got := mapped(list, func(e *diagnostic.Error) string { return e.At.String() })
	if want := []string{"a.mc:2:8", "a.mc:3:9", "a.mc:5:12", "b.mc:1:8"}; checked != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want errors at %v", err, want)
	}
}

func TestAModuleInPlaceIsLikeAnImportedOne(t *testing.T) {
	const (
		inner = "param N = 1\nconst Twice = 2 * N\ntype E = enum { A, B }\nvar v = A\nimport \"c.mc\"\n"
		outer = "\nparam K = 3\nvar e = X.A\ninvariant i: X.Twice == X.C\nrefines r: X with v = e\n"
	)
	files := map[string]string{
		"imports.mc": `import "b.mc" as X(N = K)` + outer, "b.mc": inner, "c.mc": "const C = 6",
		"holds.mc": "module X(N = K) {\n" + inner + "}" + outer,
	}
	var got []string
	for _, name := range []string{"imports.mc", "holds.mc"} {
		checked, err := loadFiles(name, files)
		if err != nil {
			t.Fatal(err)
		}
		verify(t, checked.Spec)
		body := checked.Spec.Properties[0].Body
		got = append(got, printed(body)+printed(body.Args[0].Const.Value.Args[1].Const.Value))
	}
	if got[0] != got[1] {
		t.Errorf("imported: %s, in place: %s", got[0], got[1])
	}
	for text, want := range map[string]string{
		"const K = 1; module X { const C = K }":                              `unknown name "K"`,
		"module X { type E = enum { A } }; const C = A":                      `unknown name "A"`,
		"module X(M = 1) { param N = 2 }":                                    `X has no parameter "M"`,
		`module X { import "a.mc" }`:                                         "import cycle",
		`var x = 0; module X { var y = 0; test "t" {} }`:                     "would never run",
		`var x = 0; module X { module Y { test "t" {} } }`:                   "would never run",
		"process P { module X { } }":                                         "belongs at top level",
		strings.Repeat("module X { ", 200) + "\n" + strings.Repeat("}", 200): "limited to 100 files",
	} {
		_, err := loadText(text)
		wantError(t, text, err, want)
	}
}
