package diagnostic

import (
	"strings"
	"testing"

	"github.com/mc/mc/model/system"
)

func TestUnderlineSitsUnderTheCulprit(t *testing.T) {
	long := strings.Repeat("x", 200)
	for _, test := range []struct {
		name, line    string
		from, to      int
		shown, marked string
	}{
		{"plain", "a + bcd", 5, 8, "a + bcd", "    ^^^"},
		{"tabs", "\ta\tb", 4, 5, "    a    b", "         ^"},
		{"wide", "状態 + 値", 6, 7, "状態 + 値", "       ^^"},
		{"combining", "q\u0307 + b", 6, 7, "q\u0307 + b", "    ^"},
		{"terminal escape", "\x1b[2J b", 6, 7, "\ufffd[2J b", "     ^"},
		{"past the end", "ab", 3, 3, "ab", "  ^"},
		{
			"long", long + "y" + long, 201, 202,
			"..." + long[:120] + "y" + long[:119] + "...", strings.Repeat(" ", 123) + "^",
		},
	} {
		sources := []system.Source{{Name: "a.mc", Text: "first\n" + test.line + "\nlast"}}
		at := system.Position{File: "a.mc", Line: 2, Column: test.from, EndLine: 2, EndColumn: test.to}
		want := at.String() + ": 1 problem\n    " + test.shown + "\n    " + test.marked
		if got := At(sources, at, "%d problem", 1).Error(); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, got, want)
		}
	}
}

func TestErrorsWithoutALine(t *testing.T) {
	list := append(At(nil, system.Position{}, "a"), At(nil, system.Position{File: "f"}, "b")...)
	list = append(list, At(nil, system.Position{File: "f", Line: 2, Column: 3}, "c")...)
	if got, want := list.Error(), "a\nf: b\nf:2:3: c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
