package circuit_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// A function is a bit, with its truth table over six inputs.
type function struct {
	bit   circuit.Bit
	table uint64
}

func randomFunction(r *rand.Rand, c *circuit.Circuit) function {
	var made []function
	for i := range 6 {
		input := function{bit: c.State(i)}
		for row := range uint64(64) {
			input.table |= row >> i & 1 << row
		}
		made = append(made, input)
	}
	operand := func() function {
		f := made[r.IntN(len(made))]
		if r.IntN(2) == 0 {
			return function{f.bit.Not(), ^f.table}
		}
		return f
	}
	for range 30 {
		x, y, z := operand(), operand(), operand()
		made = append(made, []function{
			{c.And(x.bit, y.bit), x.table & y.table},
			{c.Xor(x.bit, y.bit), x.table ^ y.table},
			{c.Ite(x.bit, y.bit, z.bit), x.table&y.table | ^x.table&z.table},
		}[r.IntN(3)])
	}
	goal := operand()
	for range 3 {
		f := operand()
		goal = function{c.And(goal.bit, f.bit), goal.table & f.table}
	}
	return goal
}

func TestTheLeastSolutionIsTheFirstRowOfTheTruthTable(t *testing.T) {
	for seed := range uint64(200) {
		c := circuit.New(func() {})
		goal := randomFunction(rand.New(rand.NewPCG(seed, 0)), c)
		f, _ := c.Formula(goal.bit, 1<<20)
		found, err := f.Satisfiable(t.Context())
		if err != nil || found != (goal.table != 0) {
			t.Fatalf("seed %d: got %v, %v for the table %#x", seed, found, err, goal.table)
		}
		if !found {
			continue
		}
		values, err := f.Least(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var row circuit.Bit
		for i := range 6 {
			row |= values(c.State(i)) << i
		}
		if goal.table&-goal.table != 1<<row {
			t.Errorf("seed %d: got row %d of the table %#x", seed, row, goal.table)
		}
	}
}

func TestAFormulaKeepsToItsMemory(t *testing.T) {
	c, parity := circuit.New(func() {}), circuit.False
	for i := range 1000 {
		parity = c.Xor(parity, c.State(i))
	}
	if _, fits := c.Formula(parity, 1000); fits {
		t.Error("a formula of 1,000 inputs fits in 1,000 bytes")
	}
}
