package emit_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/system"
)

// Known operands fold, so this compares the rules themselves with integers of any size.
func TestArithmeticIsExactOrSaysWhyNot(t *testing.T) {
	floorDivide := func(z, x, y *big.Int) *big.Int {
		exact := new(big.Rat).SetFrac(x, y)
		return z.Div(exact.Num(), exact.Denom()) // the denominator is positive, so this rounds down
	}
	floorModulo := func(z, x, y *big.Int) *big.Int { return z.Sub(x, z.Mul(floorDivide(z, x, y), y)) }
	operators := []struct {
		name    string
		got     func(a emit.Arithmetic, x, y *core.Expr) *core.Expr
		want    func(z, x, y *big.Int) *big.Int
		divides bool
	}{
		{"+", emit.Arithmetic.Add, (*big.Int).Add, false},
		{"-", emit.Arithmetic.Subtract, (*big.Int).Sub, false},
		{"*", emit.Arithmetic.Multiply, (*big.Int).Mul, false},
		{"/", emit.Arithmetic.Divide, floorDivide, true},
		{"%", emit.Arithmetic.Modulo, floorModulo, true},
	}
	operands := []int64{math.MinInt64, math.MinInt64 + 1, -1 << 32, -7, -2, -1, 0, 1, 2, 7, 1 << 31, math.MaxInt64}
	for _, op := range operators {
		for _, x := range operands {
			for _, y := range operands {
				e := emit.New(emit.LimitsOf(t.Context()))
				var got *core.Expr
				problem := emit.Try(func() { got = op.got(e.Exact(), e.Const(x), e.Const(y)) })
				if op.divides && y == 0 {
					if problem == nil || problem.Property != system.RunTimeError {
						t.Errorf("%d %s 0: got %v, want a run-time error", x, op.name, problem)
					}
					continue
				}
				want := op.want(new(big.Int), big.NewInt(x), big.NewInt(y))
				overflowed := problem != nil && problem.Property == system.LimitReached
				if want.IsInt64() && (problem != nil || got.K != want.Int64()) || !want.IsInt64() && !overflowed {
					t.Errorf("%d %s %d: got %v, %v, want %v", x, op.name, y, got, problem, want)
				}
			}
		}
	}
}
