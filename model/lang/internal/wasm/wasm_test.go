package wasm_test

import (
	"errors"
	"flag"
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
	pick := func() term { return earlier[len(earlier)-1-r.IntN(min(len(earlier), 6))] }
	x, y, z := pick(), pick(), pick()
	operators := []struct {
		build func(x, y *core.Expr) *core.Expr
		mean  func(x, y int64) int64
	}{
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
		{b.Eq, func(x, y int64) int64 { return truth(x == y) }},
		{b.Ne, func(x, y int64) int64 { return truth(x != y) }},
		{b.Lt, func(x, y int64) int64 { return truth(x < y) }},
		{b.Le, func(x, y int64) int64 { return truth(x <= y) }},
		{b.Below, func(x, y int64) int64 { return truth(uint64(x) < uint64(y)) }},
		{b.And, func(x, y int64) int64 { return truth(x != 0 && y != 0) }},
		{b.Or, func(x, y int64) int64 { return truth(x != 0 || y != 0) }},
		{b.Min, func(x, y int64) int64 { return min(x, y) }},
		{b.Max, func(x, y int64) int64 { return max(x, y) }},
		{func(x, _ *core.Expr) *core.Expr { return b.Not(x) }, func(x, _ int64) int64 { return truth(x == 0) }},
		{func(x, _ *core.Expr) *core.Expr { return b.Count(core.Ones, x) }, func(x, _ int64) int64 { return int64(bits.OnesCount64(uint64(x))) }},
		{func(x, _ *core.Expr) *core.Expr { return b.Count(core.LeadingZeros, x) }, func(x, _ int64) int64 { return int64(bits.LeadingZeros64(uint64(x))) }},
	}
	const rem = 4
	which := r.IntN(len(operators) + 2)
	if which >= len(operators) || which == rem && y.Lo <= 0 {
		return remembering(b.Select(x.Expr, y.Expr, z.Expr), func(s []uint64) int64 { return []int64{z.eval(s), y.eval(s)}[truth(x.eval(s) != 0)] })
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

func engineFor(t *testing.T, targetWords int, body []*core.Stmt) *wasm.Engine {
	t.Helper()
	module, err := wasm.Compile(&core.Program{
		Words: sourceWords, TargetWords: targetWords, FactWords: 1,
		Start: &core.Stmt{Op: core.Attempt}, Expand: []*core.Stmt{{Op: core.Attempt, Body: body}},
	})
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

// Each term is stored and also branched on, since wazero compiles the two differently.
func TestSimplifiedAndCompiledExpressionsKeepTheirMeaning(t *testing.T) {
	const terms, sources = 30, 24
	for seed := range uint64(*seeds) {
		r, b := rand.New(rand.NewPCG(seed, 0)), &core.Builder{}
		var made []term
		body := b.Block(func() {
			for i := range terms {
				made = append(made, randomTerm(b, r, made))
				if at := 64 * (sourceWords + i); r.IntN(2) == 0 {
					b.Store(core.Target, at, core.Narrow(made[i].Expr, 64))
				} else if r.IntN(3) > 0 {
					b.If(made[i].Expr, func() { b.Store(core.Target, at, core.Narrow(made[i].Expr, 64)) })
				} else {
					made[i].Expr = b.Pin(made[i].Expr)
					b.Store(core.Target, at, core.Narrow(made[i].Expr, 64))
				}
			}
		})
		states := make([]uint64, sources*sourceWords)
		for i := range states {
			states[i] = []uint64{r.Uint64(), r.Uint64() & r.Uint64() & r.Uint64(), 0, 1<<64 - 1}[r.IntN(4)]
		}
		var edges wasm.Edges
		if err := engineFor(t, sourceWords+terms, body).Expand(states, &edges); err != nil {
			t.Fatal(err)
		}
		for s := range sources {
			for i, m := range made {
				got, want := int64(edges.Targets[s*(sourceWords+terms)+sourceWords+i]), m.eval(states[s*sourceWords:][:sourceWords])
				if got != want || want < m.Lo || want > m.Hi {
					t.Fatalf("seed %d, term %d (%+v): got %d, want %d", seed, i, *m.Expr, got, want)
				}
			}
		}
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
	if err := engine.Expand(make([]uint64, sourceWords), &edges); err != nil {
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

func TestAnEndlessLoopRunsOutOfFuel(t *testing.T) {
	err := engineFor(t, sourceWords, []*core.Stmt{{Op: core.Loop}}).Expand(make([]uint64, sourceWords), &wasm.Edges{})
	if !errors.Is(err, wasm.ErrTooMuch) {
		t.Errorf("got %v, want ErrTooMuch", err)
	}
}
