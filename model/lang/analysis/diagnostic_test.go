package analysis_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/analysis"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

func parses(text string) bool {
	_, err := syntax.Parse(system.Source{Text: text})
	return err == nil
}

// marked returns the text of each diagnostic.
func marked(t *testing.T, w workspace, name string) (texts []string) {
	for _, diagnostic := range w.open(t, name).Diagnostics() {
		texts = append(texts, w[name][diagnostic.Start:diagnostic.End])
	}
	return texts
}

func TestOnlyErrorsThatAreSureStandBesideASyntaxError(t *testing.T) {
	for text, want := range map[string][]string{
		"var x = 0\naction a { x = ) }\ninvariant i: nope":                    {")", "nope"},
		"var x: = 0\ninvariant i: x.a == 1\ninvariant j: 7":                   {"=", "7"},
		"def f(a int, b: int) = a\ninvariant i: f(1, 2) == 1":                 {"int"},
		"action a { assert ok true }\ntest \"t\" { fails ok }":                {"true"},
		"invariant i: forall p in 0..1\n  p == 0":                             {"p"},
		"var b = true\naction a { if b { } else b {\n} else { } }":            {"b"},
		"vr x = 0\ninvariant i: x == 1":                                       {"vr"},
		"invarant i: true\ntest \"t\" { fails i }":                            {"invarant"},
		"type E = enum { A B }\nvar e: E = B":                                 {"B"},
		"action a {\n let y := 1\n let z = y + w\n}":                          {":="},
		"import \"gone.mc\"\ninvariant i: lent":                               {`"gone.mc"`},
		"proces P[2] { var x = 0 }\ninvariant i: forall p in P: p.x == edges": {"proces"},
		"process P {\n var x = 0\ninvariant i: P.x == 0":                      {"{"},
		"message M\nprocess A { var a = 0; init { snd M to B } }\n" +
			"process B { on M from q when q.a == 0 { } }": {"snd"},
	} {
		if got := marked(t, workspace{"a.mc": text}, "a.mc"); !slices.Equal(got, want) {
			t.Errorf("%s: got errors at %q, want %q", text, got, want)
		}
	}
}

func TestAnErrorInAnImportIsShownAtTheImport(t *testing.T) {
	w := workspace{
		"a.mc": "var x = 0\nimport \"lib/b.mc\"", "lib/b.mc": `import "c.mc"`, "lib/c.mc": "\nconst C = nope",
	}
	d := w.open(t, "a.mc")
	got := d.Diagnostics()
	cause := analysis.Location{File: "lib/c.mc", Range: analysis.Range{Start: 11, End: 15}}
	if len(got) != 1 || got[0].Range != (analysis.Range{Start: 17, End: 27}) || *got[0].Cause != cause ||
		!strings.HasPrefix(got[0].Message, `c.mc:2:11: unknown name "nope"`) {
		t.Errorf("got %+v", got)
	}
	w["a.mc"] += "\nimport \"gone.mc\"\nprocess P[2] on \"net.dot\" {}"
	want := []string{"a.mc", "gone.mc", "lib/b.mc", "lib/c.mc", "net.dot"}
	if got := w.open(t, "a.mc").Files(); !slices.Equal(got, want) {
		t.Errorf("got the files %v, want %v", got, want)
	}
}

func TestAFileMayUseTheNamesOfItsImporter(t *testing.T) {
	w := workspace{
		"lib.mc": "const Twice = 2 * N\nconst Wrong = nope", "other.mc": `import "lib.mc" as X`,
		"main.mc": "import \"lib.mc\"\nparam N = 2\nconst Own = missing",
	}
	if got := marked(t, w, "lib.mc"); !slices.Equal(got, []string{"nope"}) {
		t.Errorf("got errors at %q", got)
	}
	all := catalogue(t)
	for _, name := range all.names() {
		if got := all.open(t, name).Diagnostics(); got != nil {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestRangesFitFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "// café 🙂\nvar été = 0 // é\ninvariant größe: \"é🙂\" == \"\" || été == nope\n"
	for name, text := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR": strings.ReplaceAll(clean, "\n", "\r"), "line separators": strings.ReplaceAll(clean, "\n", "\u2028"),
		"tabs": strings.ReplaceAll(clean, " ", "\t"), "no last newline": strings.TrimSpace(clean),
		"decomposed":           strings.NewReplacer("é", "e\u0301", "ö", "o\u0308").Replace(clean),
		"partly decomposed":    strings.Replace(clean, "é", "e\u0301", 2),
		"Latin-1 in a comment": strings.Replace(clean, "é", "\xe9", 1),
		"BOM and one line":     "\ufeffvar été = 0; invariant i: été == nope",
	} {
		w := workspace{"a.mc": text}
		if got := marked(t, w, "a.mc"); !slices.Equal(got, []string{"nope"}) {
			t.Errorf("%s: got errors at %q", name, got)
		}
		edits, err := w.open(t, "a.mc").Rename(strings.Index(text, "var")+4, "summer")
		want := strings.NewReplacer("été", "summer", "e\u0301té", "summer", "e\u0301te\u0301", "summer").Replace(text)
		if got := w.edited(edits)["a.mc"]; err != nil || got != want {
			t.Errorf("%s: renaming gives %q and %v", name, got, err)
		}
	}
}

const (
	habitPrelude = "var x: 0..3 = 0; var b = false; var o: int? = none\n" +
		"var s: set[int] = {}; var q: seq[int] = []; action up {}; import \"x.mc\" as X\n"
	habitModule = "var v = 0; var w = false"
)

// A habit is a first try, and what its error leads to.
type habit struct{ try, mended string }

func habits(t testing.TB) (list []habit) {
	data, err := os.ReadFile("../internal/check/testdata/habits.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(data), "\n") {
		if columns := strings.Split(strings.ReplaceAll(line, "⏎", "\n"), " ¦ "); len(columns) == 3 && line[0] != '#' {
			list = append(list, habit{columns[0], columns[2]})
		}
	}
	return list
}

// mend applies the fix of the first diagnostic until there is none, and returns the text and what is left.
func mend(t *testing.T, text string) (mended string, left []analysis.Diagnostic) {
	w := workspace{"a.mc": habitPrelude + text, "x.mc": habitModule}
	for range 5 {
		d := w.open(t, "a.mc")
		left = d.Diagnostics()
		if left == nil || d.Fixes(left[0]) == nil {
			break
		}
		w = w.edited(d.Fixes(left[0])[0].Edits)
	}
	return strings.TrimPrefix(w["a.mc"], habitPrelude), left
}

func TestAFixGivesWhatItsMessageDescribes(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	lastLine := func(text string) string { return text[strings.LastIndex(text, "\n")+1:] }
	// In these the table of habits shows another good way.
	otherwise := map[string]string{
		"const L = [i for i in 0..3 if i > 0]": "const L = [i for i in 0..3 where i > 0]",
		"action a { await b; x = 1 }":          "action a { require b; x = 1 }",
	}
	fixed := 0
	for _, h := range habits(t) {
		got, left := mend(t, h.try)
		if got == h.try {
			continue
		}
		fixed++
		// The declarations before the last line may differ.
		if squeeze(lastLine(got)) != squeeze(lastLine(h.mended)) && got != otherwise[h.try] {
			t.Errorf("%s: got %s with %v, want %s", h.try, got, left, h.mended)
		}
	}
	if fixed < 80 {
		t.Errorf("only %d habits have a fix", fixed)
	}
}

func TestFixes(t *testing.T) {
	for text, want := range map[string]string{
		"invariant i: ∀i∈s: i≥0 ∧ ¬ b":                      "invariant i: forall i in s: i>=0 && !b",
		"invariant i: b and not b or b":                     "invariant i: b && !b || b",
		"action a { x *= x + 1 }":                           "action a { x = x * (x + 1) }",
		"action a { x++; x-- }":                             "action a { x += 1; x -= 1 }",
		"var y = 0 /* why */":                               "var y = 0 // why",
		"type E = enum { Idle }\nvar e = E.Idel":            "type E = enum { Idle }\nvar e = E.Idle",
		"type R = struct { term: int }\nvar r = R(trm: 1)":  "type R = struct { term: int }\nvar r = R(term: 1)",
		"invariant safe: b\ntest \"t\" { fail saf }":        "invariant safe: b\ntest \"t\" { fails safe }",
		"network losy":                                      "network lossy",
		"message Ping\nprocess P { on Pong { }; on _ { } }": "message Ping\nprocess P { on Ping { }; on else { } }",
		// These would be wrong or mean something else, so there is no fix.
		"invariant i: not x == 0":     "invariant i: not x == 0",
		"var y = /* why */ 0":         "var y = /* why */ 0",
		"action a { undefined := 1 }": "action a { undefined := 1 }",
	} {
		if got, _ := mend(t, text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheTitleOfAFixSaysOnlyWhatChanges(t *testing.T) {
	for line, want := range map[string]string{
		"action a { x++ }":         "Change to x += 1",
		"action a { x--; x = 1 }":  "Change to x -= 1",
		"action a { s.add(x) }":    "Change to s += {x}",
		"action a { x' = 1 }":      "Remove '",
		"action a { skip }":        "Remove skip",
		"action a when x === 1 {}": "Change to ==",
	} {
		d := workspace{"a.mc": "var x = 0\nvar s: set[int] = {}\n" + line}.open(t, "a.mc")
		if fixes := d.Fixes(d.Diagnostics()[0]); len(fixes) != 1 || fixes[0].Title != want {
			t.Errorf("%s: got %+v, want %s", line, fixes, want)
		}
	}
}
