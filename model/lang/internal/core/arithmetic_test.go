package core

import (
	"flag"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"testing"
)

var seeds = flag.Uint64("seeds", 1000, "how many random cases each test tries")

// An operation is a method of the builder, with its meaning in Go.
type operation struct {
	name  string
	build func(b *Builder, x, y *Expr) *Expr
	mean  func(x, y int64) int64
}

func counting(name string, op Op, count func(uint64) int) operation {
	return operation{
		name,
		func(b *Builder, x, _ *Expr) *Expr { return b.Count(op, x) },
		func(x, _ int64) int64 { return int64(count(uint64(x))) },
	}
}

var operations = []operation{
	{"Add", (*Builder).Add, func(x, y int64) int64 { return x + y }},
	{"Sub", (*Builder).Sub, func(x, y int64) int64 { return x - y }},
	{"Mul", (*Builder).Mul, func(x, y int64) int64 { return x * y }},
	{"Quo", (*Builder).Quo, func(x, y int64) int64 { return int64(uint64(x) / max(uint64(y), 1)) }},
	{
		"Rem by at least 1",
		func(b *Builder, x, y *Expr) *Expr { return b.Rem(x, b.Max(y, True)) },
		func(x, y int64) int64 { return int64(uint64(x) % uint64(max(y, 1))) },
	},
	{"BitAnd", (*Builder).BitAnd, func(x, y int64) int64 { return x & y }},
	{"BitOr", (*Builder).BitOr, func(x, y int64) int64 { return x | y }},
	{"Xor", (*Builder).Xor, func(x, y int64) int64 { return x ^ y }},
	{"AndNot", (*Builder).AndNot, func(x, y int64) int64 { return x &^ y }},
	{"Shl", (*Builder).Shl, func(x, y int64) int64 { return x << (y & 63) }},
	{"Shr", (*Builder).Shr, func(x, y int64) int64 { return int64(uint64(x) >> (y & 63)) }},
	{"Eq", (*Builder).Eq, func(x, y int64) int64 { return truth(x == y) }},
	{"Ne", (*Builder).Ne, func(x, y int64) int64 { return truth(x != y) }},
	{"Lt", (*Builder).Lt, func(x, y int64) int64 { return truth(x < y) }},
	{"Le", (*Builder).Le, func(x, y int64) int64 { return truth(x <= y) }},
	{"Below", (*Builder).Below, func(x, y int64) int64 { return truth(uint64(x) < uint64(y)) }},
	{"And", (*Builder).And, func(x, y int64) int64 { return truth(x != 0 && y != 0) }},
	{"Or", (*Builder).Or, func(x, y int64) int64 { return truth(x != 0 || y != 0) }},
	{"Min", (*Builder).Min, func(x, y int64) int64 { return min(x, y) }},
	{"Max", (*Builder).Max, func(x, y int64) int64 { return max(x, y) }},
	{"Not", func(b *Builder, x, _ *Expr) *Expr { return b.Not(x) }, func(x, _ int64) int64 { return truth(x == 0) }},
	{
		"Between -1 and 2",
		func(b *Builder, x, _ *Expr) *Expr { return b.Between(x, -1, 2) },
		func(x, _ int64) int64 { return truth(-1 <= x && x <= 2) },
	},
	{
		"Extract 5 bits from 2",
		func(b *Builder, x, _ *Expr) *Expr { return b.Extract(x, 2, 5) },
		func(x, _ int64) int64 { return x >> 2 & 31 },
	},
	counting("Ones", Ones, bits.OnesCount64),
	counting("LeadingZeros", LeadingZeros, bits.LeadingZeros64),
	counting("TrailingZeros", TrailingZeros, bits.TrailingZeros64),
}

// borderNumber favours the numbers near which a rule changes or arithmetic wraps.
func borderNumber(r *rand.Rand) int64 {
	near := oneOf[int64](r, 0, 0, 0, 1, 4, 63, 1<<r.IntN(64), -1<<r.IntN(64), r.Int64()>>r.IntN(64), math.MinInt64)
	return near + oneOf[int64](r, -1, 0, 0, 1)
}

// operands makes random expressions, and the source state that their bounds are true of.
type operands struct {
	*Builder
	*evaluator
	r *rand.Rand
}

func newOperands(seed uint64) operands { return operands{&Builder{}, evaluatorOn(), seeded(seed)} }

// leaf returns a constant, or a field that often has narrower bounds than its width gives.
func (o operands) leaf() *Expr {
	k := borderNumber(o.r)
	if o.r.IntN(3) == 0 {
		return o.Const(k)
	}
	o.source = append(o.source, uint64(k))
	field := o.Field(64*(len(o.source)-1), oneOf(o.r, 1, 1, 3, 6, 30, 64, 64))
	if o.r.IntN(2) == 0 {
		return field
	}
	value := o.value(field)
	return o.Assume(field, min(value, borderNumber(o.r)), max(value, borderNumber(o.r)))
}

// next returns a leaf or one operation on leaves, which is as deep as the builder looks.
func (o operands) next() *Expr {
	if o.r.IntN(2) == 0 {
		return o.leaf()
	}
	return oneOf(o.r, operations...).build(o.Builder, o.leaf(), o.leaf())
}

// inBounds reports whether what an expression says about its value is true.
func (v *evaluator) inBounds(e *Expr) bool {
	value := v.value(e)
	return e.Lo <= value && value <= e.Hi && (!e.Truth || value == 0 || value == 1)
}

func (v *evaluator) expect(t *testing.T, seed uint64, built *Expr, want int64, operands ...*Expr) {
	t.Helper()
	for _, e := range operands {
		if !v.inBounds(e) {
			return // the operation that made it is at fault, and fails its own test
		}
	}
	if v.value(built) == want && v.inBounds(built) {
		return
	}
	for _, e := range operands {
		t.Logf("an operand is %d: %s", v.value(e), textOf(e))
	}
	t.Fatalf("seed %d: got %d, want %d: %s", seed, v.value(built), want, textOf(built))
}

// Package wasm tries long chains of operations, compiled. This tries one at a time, so
// that a failure names it, and on operands with assumed bounds, as lowering makes them.
func TestEachOperationKeepsItsMeaningAndBounds(t *testing.T) {
	for _, op := range operations {
		t.Run(op.name, func(t *testing.T) {
			for seed := range 3 * *seeds {
				o := newOperands(seed)
				x := o.next()
				y := oneOf(o.r, x, o.next(), o.next(), o.next())
				o.expect(t, seed, op.build(o.Builder, x, y), op.mean(o.value(x), o.value(y)), x, y)
			}
		})
	}
	t.Run("Select", func(t *testing.T) {
		for seed := range 3 * *seeds {
			o := newOperands(seed)
			cond, x, y := o.next(), o.next(), o.next()
			want := choose(o.value(cond) != 0, o.value(x), o.value(y))
			o.expect(t, seed, o.Select(cond, x, y), want, cond, x, y)
		}
	})
}

// Lowering leaves out the check for overflow when a bound is exact.
func TestBoundsAreExactJustWhenNothingWraps(t *testing.T) {
	for name, op := range map[string]struct {
		bounds func(x, y *Expr) (lo, hi int64, exact bool)
		mean   func(z, x, y *big.Int) *big.Int
	}{
		"sum":        {SumBounds, (*big.Int).Add},
		"difference": {DifferenceBounds, (*big.Int).Sub},
		"product":    {ProductBounds, (*big.Int).Mul},
	} {
		for seed := range 3 * *seeds {
			r := seeded(seed)
			interval := func() *Expr {
				a, b := borderNumber(r), borderNumber(r)
				return &Expr{Lo: min(a, b), Hi: max(a, b)}
			}
			x, y := interval(), interval()
			// Each of these operators takes its extremes at the corners.
			wantLo, wantHi, wantExact := int64(math.MaxInt64), int64(math.MinInt64), true
			for _, corner := range [][2]int64{{x.Lo, y.Lo}, {x.Lo, y.Hi}, {x.Hi, y.Lo}, {x.Hi, y.Hi}} {
				z := op.mean(new(big.Int), big.NewInt(corner[0]), big.NewInt(corner[1]))
				wantLo, wantHi = min(wantLo, z.Int64()), max(wantHi, z.Int64())
				wantExact = wantExact && z.IsInt64()
			}
			if !wantExact {
				wantLo, wantHi = math.MinInt64, math.MaxInt64
			}
			if lo, hi, exact := op.bounds(x, y); lo != wantLo || hi != wantHi || exact != wantExact {
				t.Fatalf("%s of %d..%d and %d..%d: got %d..%d (exact %t), want %d..%d (%t)",
					name, x.Lo, x.Hi, y.Lo, y.Hi, lo, hi, exact, wantLo, wantHi, wantExact)
			}
		}
	}
}

// It becomes a multiplication, whose error is greatest just below the last multiple of the divisor.
func TestDivisionByAConstantIsExact(t *testing.T) {
	for seed := range *seeds {
		r, b := seeded(seed), &Builder{}
		width, divisor := 1+r.IntN(40), 1+r.Int64N(1<<(1+r.IntN(34)))
		x := b.Field(0, width)
		last := x.Hi / divisor * divisor
		for _, value := range []int64{0, max(last-1, 0), last, x.Hi} {
			evaluatorOn(uint64(value)).expect(t, seed, b.Quo(x, b.Const(divisor)), value/divisor, x)
		}
	}
}

// How it is computed depends on how many times the divisor can go into the operand.
func TestRemaindersOfSmallRanges(t *testing.T) {
	b := &Builder{}
	for most := range int64(30) {
		x := b.Assume(b.Field(0, 8), 0, most)
		for divisor := int64(1); divisor <= 12; divisor++ {
			for value := range most + 1 {
				evaluatorOn(uint64(value)).expect(t, 0, b.Rem(x, b.Const(divisor)), value%divisor, x)
			}
		}
	}
}

func TestADiscardedQuotientDoesNotDivideByZero(t *testing.T) {
	b := &Builder{}
	y := b.Field(0, 8)
	guarded := b.Select(y, b.Quo(b.Int(100), b.Assume(y, 1, 255)), b.Int(7))
	evaluatorOn(0).expect(t, 0, guarded, 7)
	evaluatorOn(9).expect(t, 0, guarded, 11)
}

func TestWhatIsKnownFoldsAway(t *testing.T) {
	b := &Builder{}
	x, bit := b.Field(0, 3), b.Field(3, 1)
	for name, c := range map[string]struct{ got, want *Expr }{
		"equal expressions are one node": {b.Plus(x, 2), b.Add(b.Int(2), x)},
		"constants gather":               {b.Plus(b.Plus(x, 2), -2), x},
		"bounds decide a comparison":     {b.Lt(x, b.Int(8)), True},
		"bounds decide a range check":    {b.Between(b.Plus(x, 1), 1, 8), True},
		"a mask that keeps every bit":    {b.BitAnd(x, b.Int(15)), x},
		"a remainder of what is smaller": {b.Rem(x, b.Int(9)), x},
		"double negation":                {b.Not(b.Not(bit)), bit},
		"a part of a field is a field":   {b.Extract(x, 1, 2), b.Field(1, 2)},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s; want %s", name, textOf(c.got), textOf(c.want))
		}
	}
}
