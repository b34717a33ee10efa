package syntax

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang/internal/diagnostic"
)

func errorLines(text string) (lines []int) {
	_, err := Parse(source(text))
	list, _ := errors.AsType[diagnostic.List](err)
	for _, e := range list {
		lines = append(lines, e.At.Line)
	}
	return lines
}

// Each line that ends with "// !" has one error, and no other line has any.
func TestEachMistakeIsReportedOnce(t *testing.T) {
	for name, text := range map[string]string{
		"declarations": `
param N = = 3 // !
var x: = 1 // !
var y = 2
invarant a: true // !
invariant b: x + ) // !
const $ = 1 // !`,
		"members and statements": `
process P[2] {
    var a = // !
    var b = 1
    action one when a = 1 { // !
        a := 1 // !
        if a and b { // !
            b++ // !
        } else {
            b = ) // !
        }
    }
    on M(1) { // !
        send M // !
        send M to self
    }
}
object O {
    op f(a int) { } // !
    op g() { return + } // !
}`,
		"members, fields, arms and tests": `
type A = enum {
    X Y, // !
    Z,
}
type B = struct {
    a int // !
    b: int
    c: = // !
}
def f = match a {
    X => , // !
    Z => 1
    W 2 // !
}
test "t" {
    fail x // !
    N = 2
    holds 1 // !
}`,
		"a long expression": `
invariant a: forall p in S:
    p.x === 1 // !
    && p.y == 2
|| p.z
invariant b: (x + 1 // !
invariant c: 1 1 // !`,
		"a missing } after statements": `
process P {
    action a {
        if x {
            y = 1
    }
    action b { y = 2 } // !
}
invariant i: = // !`,
		"a missing } after a process": `
process P { // !
    action a { }
invariant i: true
invariant j: = // !`,
		"a missing } in a type": `
type T = enum { A, B // !
var x = 1
var y = // !
var z = 2`,
		"a missing } in a set": `
process P {
    action a {
        s = {1, 2
        t = 3 // !
    }
    action b { }
}
var y = = // !`,
		"a missing {": `
process P {
    action a {
        if x
            y = 1 // !
        }
        y = 2
    }
}
var y = = // !`,
		"an extra }": `
object O {
    op a() {
        x = 1 }
        y = 2 // !
        z = 3
    }
    op b() { }
}
var y = = // !`,
		"a comment of C": `
/* one // !
two
three */
var y = = // !`,
		"a loop of C": `
action a {
    for i := 0; i < 3; i++ { // !
        x = 1
    }
}`,
		"the first word": `deadlock // !`,
		"the end of the text": `
process P {
    action a {
        if f(x, // !`,
	} {
		var want []int
		for i, line := range strings.Split(text, "\n") {
			if strings.HasSuffix(line, "// !") {
				want = append(want, i+1)
			}
		}
		if got := errorLines(text); !slices.Equal(got, want) {
			_, err := Parse(source(text))
			t.Errorf("%s: want errors on the lines %v, got\n%v", name, want, err)
		}
	}
}

func TestErrorsAreLimited(t *testing.T) {
	lines := errorLines(strings.Repeat("var = 1\n", 1000))
	if len(lines) != diagnostic.MaxErrors+1 || lines[diagnostic.MaxErrors] != 0 {
		t.Errorf("got errors on the lines %v", lines)
	}
}

func TestANameThatStartsALineMayStillBeAKeyword(t *testing.T) {
	for _, text := range []string{
		"action a { send\nmessage to p }", "action\ntimeout when x {}", "process P { on\nmessage from q {} }",
		"invariant i: x ==\ncost with (a: 1)", "action a { if x ==\ninit { } }", "invariant i: x +\ncost\nvar y = 1",
	} {
		if _, err := Parse(source(text)); err != nil {
			t.Error(err)
		}
	}
}

func TestExtentsAndHeaders(t *testing.T) {
	const process = "process P[2] {\n optional action a when x == {1} { if b { } }\n}"
	file, err := Parse(source("durable var x = {1} // c\n" + process))
	if err != nil {
		t.Fatal(err)
	}
	action := file.Decls[1].(*Process).Decls[0]
	got := []string{
		file.Extents[file.Decls[0]].Text, file.Headers[file.Decls[0]].Text,
		file.Extents[file.Decls[1]].Text, file.Headers[file.Decls[1]].Text, file.Headers[action].Text,
	}
	want := []string{
		"durable var x = {1}", "durable var x = {1}", process, "process P[2]", "optional action a when x == {1}",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
