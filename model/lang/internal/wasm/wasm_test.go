package wasm_test

import (
	"flag"
	"maps"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/wasm"
)

var seeds = flag.Int("seeds", 400, "how many random programs to try")

const sourceWords = 3

// A term is an expression with its plain meaning, which no simplification touches.
type term struct {
	*core.Expr
	eval func(source []uint64) int64
}

func wide(words []uint64) *big.Int {
	n := new(big.Int)
	for _, word := range slices.Backward(words) {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(word))
	}
	return n
}

func bitsAt(source []uint64, offset, width int) int64 {
	n := wide(source)
	return int64(n.Rsh(n, uint(offset)).Uint64()) & core.Mask(width)
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

type operator struct {
	build func(x, y *core.Expr) *core.Expr
	mean  func(x, y int64) int64
}

func counting(b *core.Builder, op core.Op, count func(uint64) int) operator {
	return operator{
		func(x, _ *core.Expr) *core.Expr { return b.Count(op, x) },
		func(x, _ int64) int64 { return int64(count(uint64(x))) },
	}
}

func comparisons(b *core.Builder) []operator {
	return []operator{
		{b.Eq, func(x, y int64) int64 { return truth(x == y) }},
		{b.Ne, func(x, y int64) int64 { return truth(x != y) }},
		{b.Lt, func(x, y int64) int64 { return truth(x < y) }},
		{b.Le, func(x, y int64) int64 { return truth(x <= y) }},
		{b.Below, func(x, y int64) int64 { return truth(uint64(x) < uint64(y)) }},
	}
}

func randomTerm(b *core.Builder, r *rand.Rand, earlier []term) term {
	if len(earlier) < 4 || r.IntN(5) == 0 {
		if r.IntN(2) == 0 {
			k := []int64{0, 0, 1, 1, 2, 3, 7, 10, 63, 64, -1, -5, 1 << 31, 1<<63 - 1, -1 << 63}[r.IntN(15)]
			return term{b.Const(k), func([]uint64) int64 { return k }}
		}
		width := []int{1, 1, 2, 3, 6, 20, 33, 64}[r.IntN(8)]
		offset := r.IntN(64*sourceWords - width + 1)
		return term{b.Field(offset, width), func(s []uint64) int64 { return bitsAt(s, offset, width) }}
	}
	pick := func() term { return earlier[r.IntN(len(earlier))] }
	x, y, z := pick(), pick(), pick()
	operators := []operator{
		{b.Add, func(x, y int64) int64 { return x + y }},
		{b.Sub, func(x, y int64) int64 { return x - y }},
		{b.Mul, func(x, y int64) int64 { return x * y }},
		{b.Quo, func(x, y int64) int64 { return int64(uint64(x) / max(uint64(y), 1)) }},
		{b.Rem, func(x, y int64) int64 { return int64(uint64(x) % uint64(y)) }},
		{b.BitAnd, func(x, y int64) int64 { return x & y }},
		{b.BitOr, func(x, y int64) int64 { return x | y }},
		{b.Xor, func(x, y int64) int64 { return x ^ y }},
		{b.Shl, func(x, y int64) int64 { return x << (y & 63) }},
		{b.Shr, func(x, y int64) int64 { return int64(uint64(x) >> (y & 63)) }},
		{b.And, func(x, y int64) int64 { return truth(x != 0 && y != 0) }},
		{b.Or, func(x, y int64) int64 { return truth(x != 0 || y != 0) }},
		{b.Min, func(x, y int64) int64 { return min(x, y) }},
		{b.Max, func(x, y int64) int64 { return max(x, y) }},
		{func(x, _ *core.Expr) *core.Expr { return b.Not(x) }, func(x, _ int64) int64 { return truth(x == 0) }},
		counting(b, core.Ones, bits.OnesCount64),
		counting(b, core.LeadingZeros, bits.LeadingZeros64),
		counting(b, core.TrailingZeros, bits.TrailingZeros64),
	}
	operators = append(operators, comparisons(b)...)
	const rem = 4
	which := r.IntN(len(operators) + 2)
	if which >= len(operators) || which == rem && y.Lo <= 0 {
		return remembering(b.Select(x.Expr, y.Expr, z.Expr), func(s []uint64) int64 {
			return []int64{z.eval(s), y.eval(s)}[truth(x.eval(s) != 0)]
		})
	}
	op := operators[which]
	return remembering(op.build(x.Expr, y.Expr), func(s []uint64) int64 { return op.mean(x.eval(s), y.eval(s)) })
}

func remembering(e *core.Expr, eval func([]uint64) int64) term {
	var last *uint64
	var result int64
	return term{e, func(s []uint64) int64 {
		if last != &s[0] {
			last, result = &s[0], eval(s)
		}
		return result
	}}
}

func programOf(words, targetWords int, body []*core.Stmt) *core.Program {
	return &core.Program{
		Words: words, TargetWords: targetWords, FactWords: 1,
		Start: &core.Stmt{Op: core.Attempt}, Expand: []*core.Stmt{{Op: core.Attempt, Body: body}},
	}
}

func engineOf(t *testing.T, program *core.Program) *wasm.Engine {
	t.Helper()
	module, err := wasm.Compile(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(module.Close)
	engine, err := module.Engine()
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func engineFor(t *testing.T, targetWords int, body []*core.Stmt) *wasm.Engine {
	t.Helper()
	return engineOf(t, programOf(sourceWords, targetWords, body))
}

// keep emits code that stores a term in a word of the target, in one of the ways that
// wazero compiles differently. It returns the term for later ones to use.
func keep(b *core.Builder, r *rand.Rand, x term, word int) term {
	store := func() { b.Store(core.Target, 64*word, core.Narrow(x.Expr, 64)) }
	switch r.IntN(8) {
	case 0, 1:
		b.If(x.Expr, store)
		return x
	case 2:
		x.Expr = b.Pin(x.Expr)
	case 3:
		// The core form knows nothing of what comes out of a cell, but wazero does.
		x.Expr = throughCell(b, x.Expr)
	case 4:
		turns := b.Cell(64)
		b.Store(core.Cells, turns, core.Narrow(b.Int(2), 64))
		b.Emit(&core.Stmt{Op: core.Loop, Body: b.Block(func() {
			left := b.Load(core.Cells, turns, 64).Word(0)
			b.When(b.Not(left), core.Break, 0)
			b.Store(core.Cells, turns, core.Narrow(b.Plus(left, -1), 64))
			store()
		})})
		return x
	}
	store()
	return x
}

func throughCell(b *core.Builder, x *core.Expr) *core.Expr {
	cell := b.Cell(64)
	b.Store(core.Cells, cell, core.Narrow(x, 64))
	return b.Load(core.Cells, cell, 64).Word(0)
}

// randomProgram stores each of its terms in a word past the source. Odd seeds use terms
// from far back, which makes wazero run out of registers.
func randomProgram(seed uint64) (*core.Program, []term) {
	r, b := rand.New(rand.NewPCG(seed, 0)), &core.Builder{}
	count, reach := 30, 6
	if seed%2 == 1 {
		count, reach = 70, 50
	}
	var made []term
	body := b.Block(func() {
		for i := range count {
			made = append(made, keep(b, r, randomTerm(b, r, made[max(i-reach, 0):]), sourceWords+i))
		}
	})
	return programOf(sourceWords, sourceWords+count, body), made
}

// expectTerms runs a program that stores each term in a word past the source.
func expectTerms(t *testing.T, seed uint64, program *core.Program, terms []term) {
	t.Helper()
	const sources = 24
	r := rand.New(rand.NewPCG(seed, 1))
	states := make([]uint64, sources*sourceWords)
	for i := range states {
		states[i] = []uint64{r.Uint64(), r.Uint64() & r.Uint64() & r.Uint64(), 0, 1<<64 - 1}[r.IntN(4)]
	}
	var edges wasm.Edges
	if err := engineOf(t, program).Expand(t.Context(), states, &edges); err != nil {
		t.Fatal(err)
	}
	for s := range sources {
		source, target := states[s*sourceWords:][:sourceWords], edges.Targets[s*program.TargetWords:]
		for i, x := range terms {
			got, want := int64(target[sourceWords+i]), x.eval(source)
			if got != want || want < x.Lo || want > x.Hi {
				t.Fatalf("seed %d, term %d (%+v): got %d, want %d", seed, i, *x.Expr, got, want)
			}
		}
	}
}

func TestSimplifiedAndCompiledExpressionsKeepTheirMeaning(t *testing.T) {
	for seed := range uint64(*seeds) {
		program, terms := randomProgram(seed)
		expectTerms(t, seed, program, terms)
	}
}

// wazero turns a comparison of 0 with a bitwise and into a bit test, whatever the comparison.
func TestABitwiseAndComparesRightlyWithEveryKindOfZero(t *testing.T) {
	b := &core.Builder{}
	zeros := []func() *core.Expr{
		func() *core.Expr { return core.False },
		func() *core.Expr { return throughCell(b, core.False) },
		func() *core.Expr { return b.Shl(throughCell(b, core.False), throughCell(b, core.False)) },
		func() *core.Expr { return b.Shr(throughCell(b, core.False), throughCell(b, b.Int(64))) },
		func() *core.Expr { return b.Shr(b.Shl(throughCell(b, core.False), b.Int(64)), b.Int(128)) },
	}
	for seed, zero := range zeros {
		for _, op := range comparisons(b) {
			for _, zeroFirst := range []bool{false, true} {
				x := term{eval: func(s []uint64) int64 {
					if zeroFirst {
						return op.mean(0, int64(s[0]&s[1]))
					}
					return op.mean(int64(s[0]&s[1]), 0)
				}}
				body := b.Block(func() {
					left, right := b.BitAnd(b.Field(0, 64), b.Field(64, 64)), zero()
					if zeroFirst {
						left, right = right, left
					}
					x.Expr = op.build(left, right)
					b.If(x.Expr, func() { b.Store(core.Target, 64*sourceWords, core.Narrow(core.True, 64)) })
				})
				expectTerms(t, uint64(seed), programOf(sourceWords, sourceWords+1, body), []term{x})
			}
		}
	}
}

func TestTargetsOfAnyWidthBeginAsTheirSourceAndZeros(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, words := range []int{1, 3, 4, 5, 63, 64, 65, 66, 301} {
		for _, extra := range []int{0, 1, 70} {
			b, changed := &core.Builder{}, r.IntN(words)
			engine := engineOf(t, programOf(words, words+extra, b.Block(func() {
				b.Store(core.Target, 64*changed, core.Narrow(b.Pick(b.Int(2)), 64))
			})))
			source := make([]uint64, words)
			for i := range source {
				source[i] = r.Uint64()
			}
			var edges wasm.Edges
			if err := engine.Expand(t.Context(), source, &edges); err != nil {
				t.Fatal(err)
			}
			want := slices.Repeat(slices.Concat(source, make([]uint64, extra)), 2)
			want[changed], want[words+extra+changed] = 0, 1
			if !slices.Equal(edges.Targets, want) {
				t.Errorf("%d words and %d more: got %x, want %x", words, extra, edges.Targets, want)
			}
		}
	}
}

// wazero can compute a remainder wrongly on arm64.
func TestNoRemainderIsEmitted(t *testing.T) {
	const i32RemS, i32RemU, i64RemS, i64RemU, i64DivU = 0x6f, 0x70, 0x81, 0x82, 0x80
	seen := map[byte]bool{}
	for seed := range uint64(50) {
		program, _ := randomProgram(seed)
		for _, op := range wasm.Instructions(t, program) {
			seen[op] = true
		}
	}
	if !seen[i64DivU] || seen[i32RemS] || seen[i32RemU] || seen[i64RemS] || seen[i64RemU] {
		t.Errorf("got the instructions %x, want divisions and no remainders", slices.Sorted(maps.Keys(seen)))
	}
}

func TestPicksMakeEveryCombinationInOrderHoweverMany(t *testing.T) {
	b := &core.Builder{}
	engine := engineFor(t, sourceWords, b.Block(func() {
		row := b.Pick(b.Int(300))
		column := b.Pick(b.Plus(row, 1))
		b.Store(core.Target, 0, core.Narrow(b.Add(b.Times(row, 1000), column), 64))
	}))
	var edges wasm.Edges
	if err := engine.Expand(t.Context(), make([]uint64, sourceWords), &edges); err != nil {
		t.Fatal(err)
	}
	var want []uint64
	for row := range uint64(300) {
		for column := range row + 1 {
			want = append(want, 1000*row+column, 0, 0)
		}
	}
	if !slices.Equal(edges.Targets, want) {
		t.Errorf("got %d edges, want %d in order", edges.Ends[0], len(want)/sourceWords)
	}
}
