package check

import (
	"errors"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/internal/diagnostic"
)

const habitPrelude = "var x: 0..3 = 0; var b = false; var o: int? = none\n" +
	"var s: set[int] = {}; var q: seq[int] = []; action up {}; import \"x.mc\" as X\n"

func loadAfterPrelude(text string) (*Checked, error) {
	return loadFiles("a.mc", map[string]string{"a.mc": habitPrelude + text, "x.mc": "var v = 0; var w = false"})
}

func onlyMessage(t *testing.T, text string) string {
	t.Helper()
	_, err := loadAfterPrelude(text)
	list, _ := errors.AsType[diagnostic.List](err)
	if len(list) != 1 {
		t.Errorf("%s: want one error, got %v", text, err)
		return ""
	}
	return list[0].Message
}

func TestEachHabitGetsARepairThatWorks(t *testing.T) {
	for line := range strings.Lines(contents(t, "testdata/habits.txt")) {
		if line == "\n" || strings.HasPrefix(line, "#") {
			continue
		}
		columns := strings.Split(strings.ReplaceAll(line, "⏎", "\n"), " ¦ ")
		if message := onlyMessage(t, columns[0]); !strings.Contains(message, columns[1]) {
			t.Errorf("%s: got %q, want %q", columns[0], message, columns[1])
		}
		if _, err := loadAfterPrelude(columns[2]); err != nil {
			t.Errorf("the repair of %s is refused: %v", columns[0], err)
		}
	}
}

func TestNoHintIsGivenThatWouldNotFit(t *testing.T) {
	for text, want := range map[string]string{
		"var done = false; action a { x = don }":               `unknown name "don"`,
		"def size(i: int) = i; invariant i: size(nope) == 0":   `unknown name "nope"`,
		"var range = 1; invariant i: range == nope":            `unknown name "nope"`,
		"invariant i: b &&\nx == nope":                         `unknown name "nope"`,
		"var y = zzz // as in x' = 1, or x := 1":               `unknown name "zzz"`,
		"var e: enum { A } = A; def f = match e { A => zzzz }": `unknown name "zzzz"`,
		"action a { pint(x) }":                                 `unknown name "pint"`,
		"far action a {}":                                      `expected a declaration, found "far"`,
		"action a { sned x }":                                  `expected a statement, found "sned"`,
		"action a when x == 0 && ) { x = 1 }":                  `expected an expression, found ")"`,
		"var y: bool? = none; invariant i: y == none && 1 2 3": `expected the end of the line, found "2"`,
	} {
		if got := onlyMessage(t, text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
