package format_test

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/format"
)

func contents(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantFormatted(t *testing.T, text, want string) {
	t.Helper()
	if got := checkedFormat(t, text); got != want {
		t.Errorf("%s", udiff.Unified("want", "got", want, got))
	}
}

func TestEveryFormComesBackFromAnySpacingAndEncoding(t *testing.T) {
	want := contents(t, "testdata/grammar.mc")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want)
	if err != nil {
		t.Fatal(err)
	}
	spread := beforeTokens(want, func() string { return "  " })
	for name, text := range map[string]string{
		"as it is":       want,
		"not indented":   regexp.MustCompile(`(?m)^ +`).ReplaceAllString(want, ""),
		"tabs":           strings.ReplaceAll(want, "    ", "\t"),
		"BOM and CRLF":   "\uFEFF" + strings.ReplaceAll(want, "\n", " \t\r\n"),
		"no last LF":     strings.TrimSpace(want),
		"empty lines":    "\n\n" + strings.ReplaceAll(want, "\n\n", "\n\n \n\n") + "\n\n",
		"split accents":  norm.NFD.String(want),
		"UTF-16":         utf16,
		"spaces between": strings.Replace(spread, "respond  (  p  )", "respond(p)", 1),
	} {
		t.Run(name, func(t *testing.T) { wantFormatted(t, text, want) })
	}
}

func TestLineBreaksSemicolonsAndComments(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"nothing", " \n;\n", ""},
		{"only comments", "  // a \n\n\n\t// b", "// a\n\n// b\n"},
		{"no spaces", "action a(i in 0..2)when!x{y[i]=-1+f(i,2);z=1}",
			"action a(i in 0..2) when !x { y[i] = -1 + f(i, 2); z = 1 }\n"},
		{"a block over lines", "init { a = 1\nb = 2 }", "init {\n    a = 1\n    b = 2\n}\n"},
		{"a brace on the next line", "init\n{\nif a\n{\nf()\n}\n\nelse\nif b { g() }\n}",
			"init {\n    if a {\n        f()\n    } else if b { g() }\n}\n"},
		{"a comment before a brace", "init // why\n{ f() }", "init // why\n{ f() }\n"},
		{"a comment before a tall block", "init // a\n{\nif b // c\n{ // d\nf()\n}\nelse // e\n{ g() // h\n}\n}",
			"init { // a\n    if b { // c\n        // d\n        f()\n    } else { // e\n        g() // h\n    }\n}\n"},
		{"a comment on its own line before a brace", "init\n// a\n{\nf()\n}", "init\n// a\n{\n    f()\n}\n"},
		{"a brace below a continued heading", "action a\nwhen b // c\n{\nif d &&\ne\n{\nf()\n}\n}",
			"action a\n    when b // c\n{\n    if d &&\n        e\n    {\n        f()\n    }\n}\n"},
		{"a brace below a closing bracket", "proc p(\na: int\n)\n{\nf()\n}", "proc p(\n    a: int\n) {\n    f()\n}\n"},
		{"slices", "const A = s[i : j] + s[i+1:j] + s[i:j-1] + s[ : j-1] + s[i+1 : ]",
			"const A = s[i:j] + s[i + 1 : j] + s[i : j - 1] + s[:j - 1] + s[i + 1:]\n"},
		{"needless semicolons", ";init { ;f();; g(); };\ninit {\nf(); // a\n;g()\n};",
			"init { f(); g() }\ninit {\n    f() // a\n    g()\n}\n"},
		{"a semicolon before a name that is also a keyword", "init {\nchoose x in S;\nwhere = x\n}",
			"init {\n    choose x in S;\n    where = x\n}\n"},
		{"a semicolon after one", "type A = symmetric;\ntype B = A;", "type A = symmetric;\ntype B = A\n"},
		{"a semicolon in a test", "test \"t\" {\nfaults crash = 1;\nof = 2\n}",
			"test \"t\" {\n    faults crash=1;\n    of = 2\n}\n"},
		{"comments in a column", "const A = 1 // a\nconst Bee = 2// b\nconst C = 3\nconst D = 4    // d",
			"const A = 1   // a\nconst Bee = 2 // b\nconst C = 3\nconst D = 4 // d\n"},
		{"comments too far apart", "const A = 1   // a\nconst " + strings.Repeat("B", 40) + " = 2 // b",
			"const A = 1 // a\nconst " + strings.Repeat("B", 40) + " = 2 // b\n"},
	} {
		t.Run(c.name, func(t *testing.T) { wantFormatted(t, c.text, c.want) })
	}
}

func TestWhatCannotBeKeptIsRefused(t *testing.T) {
	deep := "const A = " + strings.Repeat("[\n", 200) + strings.Repeat("1,\n", 2000) + strings.Repeat("]", 200)
	for _, c := range []struct{ name, text, want string }{
		{"a syntax error", "const A = (1 +\n", "a.mc:1:"},
		{"Latin-1 in a comment", "const A = 1 // caf\xe9", "a.mc:1:13: this is not UTF-8 text"},
		{"a large file", strings.Repeat("\n", 1<<20+1), "larger than the limit"},
		{"a result too large to load", deep, "would pass the limit"},
		{"a line end that tells a constant from a type", "def f: map[K]\n{ return 1 }", "would change the meaning"},
	} {
		got, err := format.File("a.mc", []byte(c.text))
		if list, _ := errors.AsType[diagnostic.List](err); got != "" || !strings.Contains(list.Error(), c.want) {
			t.Errorf("%s: got %.40q and the error %v, want %q", c.name, got, err, c.want)
		}
	}
}

// The fields of "a, b: T" share a type, so a walk that visited it for each would never end.
func TestSharedTypesAreVisitedOnce(t *testing.T) {
	text := "type T = " + strings.Repeat("struct { a, b: ", 80) + "int" + strings.Repeat(" }", 80) + "\n"
	if got, err := format.File("a.mc", []byte(" "+text)); got != text {
		t.Errorf("got %q, %v", got, err)
	}
}
