package core

import (
	"fmt"
	"strings"
	"testing"
)

func ExampleProgram_Text() {
	b := &Builder{}
	next := b.Plus(b.Field(0, 3), 1)
	step := &Stmt{Op: Attempt, Sets: []int{0}, Body: b.Block(func() {
		b.When(b.Lt(b.Int(5), next), Check, 0)
		b.Store(Target, 0, Narrow(b.Mul(next, b.Pick(b.Int(2))), 3))
	})}
	program := &Program{Words: 1, TargetWords: 1, FactWords: 1, Start: &Stmt{Op: Attempt}, Expand: []*Stmt{step}}
	fmt.Print(program.Text(func(int) string { return "out of range" }))
	// Output:
	// words: source 1, target 1, facts 1
	//
	// start:
	//     attempt {
	//     }
	//
	// expand:
	//     attempt, setting facts [0] {
	//         def e1 = source[0:3] + 1
	//         stop if 5 < e1  // out of range
	//         t1 = pick below 2
	//         target[0:3] = e1 * t1
	//     }
}

// Written out as a tree, this expression would have 2^60 leaves.
func TestASharedExpressionIsPrintedOnce(t *testing.T) {
	const squarings = 60
	b := &Builder{}
	x := b.Field(0, 64)
	for range squarings {
		x = b.Mul(x, x)
	}
	program := &Program{Start: &Stmt{Op: Attempt, Body: b.Block(func() { b.Pin(x) })}}
	if got := strings.Count(program.Text(nil), "*"); got != squarings {
		t.Errorf("got %d products, want %d", got, squarings)
	}
}

func TestEveryOperatorHasAName(t *testing.T) {
	for op := Add; op <= TrailingZeros; op++ {
		if op != Select && opNames[op] == "" {
			t.Errorf("operator %d has none", op)
		}
	}
}
