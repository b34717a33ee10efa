package bitblast_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

var seeds = flag.Uint64("seeds", 60, "how many random programs are compared with their plain meaning")

const (
	stateBits = 128
	// Programs with more than mostChoices are passed over, since every value of them is tried.
	mostChoices = 7
)

// A writer makes a random attempt.
type writer struct {
	*rand.Rand
	core.Builder
	temps []*core.Expr // those that are sure to be set
	loops int          // around the open block
}

func (w *writer) leaf() *core.Expr {
	switch width := []int{1, 2, 3, 5, 20, 63, 64}[w.IntN(7)]; w.IntN(5) {
	case 0:
		return w.Const([]int64{0, 1, -1, 3, 7, 10, 64, -9, math.MinInt64, math.MaxInt64}[w.IntN(10)])
	case 1, 2:
		if len(w.temps) > 0 {
			return w.temps[len(w.temps)-1-w.IntN(min(len(w.temps), 4))]
		}
		fallthrough
	default:
		return w.Field(w.IntN(stateBits-width), width)
	}
}

func (w *writer) expr(depth int) *core.Expr {
	if depth == 0 {
		return w.leaf()
	}
	x, y := w.expr(w.IntN(depth)), w.expr(w.IntN(depth))
	binary := []func(x, y *core.Expr) *core.Expr{
		w.Add, w.Sub, w.Mul, w.Quo, w.Rem, w.BitAnd, w.BitOr, w.Xor, w.Shl, w.Shr, w.Eq, w.Ne, w.Lt, w.Le, w.Below,
		w.Min, w.Max,
	}
	switch which := w.IntN(len(binary) + 4); which {
	case 0:
		return w.Select(w.leaf(), x, y)
	case 1, 2, 3:
		return w.Count(core.Ones+core.Op(which-1), x)
	default:
		if which == 4+4 { // a remainder's bounds hold only for a divisor that is not 0
			y = w.BitOr(y, core.True)
		}
		return binary[which-4](x, y)
	}
}

// small returns a number of so many bits.
func (w *writer) small(width int) *core.Expr { return w.BitAnd(w.expr(2), w.Const(core.Mask(width))) }

func (w *writer) seldom() *core.Expr { return w.And(w.small(1), w.Field(w.IntN(stateBits), 1)) }

func (w *writer) block(depth int) {
	outer := w.temps
	for range 1 + w.IntN(5) {
		w.stmt(depth)
	}
	w.temps = outer[:len(outer):len(outer)]
}

func (w *writer) stmt(depth int) {
	width := 1 + w.IntN(64)
	offset := w.IntN(stateBits - width)
	place := func() core.Place {
		return core.Place{Offset: w.Plus(w.small(3), 58), Width: w.Plus(w.small(2), 1), First: 58, End: 70}
	}
	switch w.IntN(12 + 3*depth) {
	case 0:
		w.temps = append(w.temps, w.Load(core.Target, offset, width).Word(0))
	case 1, 2, 3:
		w.Store(core.Target, offset, core.Narrow(w.small(width), width))
	case 4:
		w.temps = append(w.temps, w.Pin(w.expr(3)))
	case 5:
		w.temps = append(w.temps, w.Pick(w.Plus(w.small(1+w.IntN(2)), 1)))
	case 6:
		w.temps = append(w.temps, w.LoadAt([]core.Region{core.Source, core.Target}[w.IntN(2)], place()).Word(0))
	case 7:
		w.StoreAt(place(), core.Narrow(w.small(1), 1).Resized(4))
	case 8:
		w.temps = append(w.temps, w.Lookup([]int64{5, -3, w.Int64(), 0}, w.small(2)))
	case 9:
		w.Emit(&core.Stmt{Op: core.Note, N: w.IntN(9), Plus: w.small(1), Args: []*core.Expr{w.expr(3)}})
	case 10:
		w.When(w.seldom(), []core.StmtOp{core.Drop, core.Check}[w.IntN(2)], w.IntN(9))
	case 11:
		if w.loops > 0 {
			w.When(w.seldom(), core.Break, 0)
		}
	case 12, 15:
		w.loop(depth - 1)
	default:
		w.IfElse(w.small(1), func() { w.block(depth - 1) }, func() { w.block(depth - 1) })
	}
}

// loop counts up to a number of the source. What it loads before it first may break is read after it.
func (w *writer) loop(depth int) {
	counter, turns := w.Cell(64), w.small(2)
	w.Store(core.Cells, counter, core.Narrow(core.False, 64))
	w.loops++
	turn := w.Block(func() {
		at := w.Load(core.Cells, counter, 64).Word(0)
		w.temps = append(w.temps, at, w.Load(core.Target, w.IntN(stateBits-8), 8).Word(0))
		w.When(w.Le(turns, at), core.Break, 0)
		w.Store(core.Cells, counter, core.Narrow(w.Plus(at, 1), 64))
		w.block(depth)
	})
	w.loops--
	w.Emit(&core.Stmt{Op: core.Loop, Body: turn})
}

// doubter is the oracle that knows nothing.
type doubter struct{}

func (doubter) Possible(circuit.Bit) bool { return true }
func (doubter) Forget()                   {}

// A valuation has the value of each gate, for some inputs.
type valuation []bool

func (v valuation) of(b circuit.Bit) bool { return v[b.Index()] != b.Negated() }

func (v valuation) word(bit func(i int) circuit.Bit) (x int64) {
	for i := range 64 {
		x |= either[int64](v.of(bit(i)), 1, 0) << i
	}
	return x
}

func evaluate(c *circuit.Circuit, source []uint64, choices []circuit.Bit, chosen int) valuation {
	v := make(valuation, c.Len())
	for i, choice := range choices {
		v[choice.Index()] = chosen>>i&1 != 0
	}
	for i := range v {
		switch g := c.Gate(circuit.Bit(2 * i)); g.Op {
		case circuit.State:
			v[i] = read(source, int(g.A), 1) != 0
		case circuit.And:
			v[i] = v.of(g.A) && v.of(g.B)
		case circuit.Xor:
			v[i] = v.of(g.A) != v.of(g.B)
		case circuit.Ite:
			v[i] = v.of(either(v.of(g.A), g.B, g.C))
		}
	}
	return v
}

// circuitEdges is plainEdges for some runs.
func circuitEdges(c *circuit.Circuit, runs []*bitblast.Run, source []uint64) (edges []string) {
	for _, r := range runs {
		for chosen := range 1 << len(r.Choices) {
			v := evaluate(c, source, r.Choices, chosen)
			if !v.of(r.Edge) || !v.of(r.Canonical) {
				continue
			}
			edge := ""
			for _, note := range r.Notes {
				args := []int64{}
				for _, arg := range note.Args {
					args = append(args, v.word(arg.Bit))
				}
				edge += either(v.of(note.When), fmt.Sprint(note.Event, args), "")
			}
			target := make([]uint64, len(source))
			for at := range target {
				target[at] = uint64(v.word(func(i int) circuit.Bit { return r.Target.Bit(64*at + i) }))
			}
			edges = append(edges, either(v.of(r.Completes), fmt.Sprint(edge, target), edge))
		}
	}
	slices.Sort(edges)
	return edges
}

func TestRandomProgramsKeepTheirPlainMeaning(t *testing.T) {
	compared := uint64(0)
	for seed := range *seeds {
		w := &writer{Rand: rand.New(rand.NewPCG(seed, 1))}
		attempt := &core.Stmt{Op: core.Attempt, Body: w.Block(func() { w.block(2) })}
		program := &core.Program{Words: 2, TargetWords: 2, FactWords: 1, Table: w.Table, Expand: []*core.Stmt{attempt}}
		c := circuit.New(func() {})
		runs := bitblast.New(c, program, stateBits, doubter{}, func() {}).Execute(program.Expand)
		if slices.ContainsFunc(runs, func(r *bitblast.Run) bool { return len(r.Choices) > mostChoices }) {
			continue
		}
		compared++
		for range 3 {
			source := []uint64{w.Uint64(), w.Uint64() >> w.IntN(64)}
			if got, want := circuitEdges(c, runs, source), plainEdges(program, source); !slices.Equal(got, want) {
				t.Fatalf("seed %d, source %x: got %q, want %q", seed, source, got, want)
			}
		}
	}
	if compared < *seeds/2 {
		t.Errorf("only %d programs of %d were compared", compared, *seeds)
	}
}

func TestAMoveThatPicksAFieldIsSplitIntoCases(t *testing.T) {
	var b core.Builder
	body := b.Block(func() {
		b.StoreAt(core.Place{Offset: b.Pick(b.Int(100)), Width: core.True, End: 100}, core.Narrow(core.True, 1))
	})
	program := &core.Program{Words: 2, TargetWords: 2, Expand: []*core.Stmt{{Op: core.Attempt, Body: body}}}
	runs := bitblast.New(circuit.New(func() {}), program, stateBits, doubter{}, func() {}).Execute(program.Expand)
	if len(runs) != 100+1 {
		t.Fatalf("%d runs, want one for each field and one for the code around them", len(runs))
	}
	for field, r := range runs[:100] {
		for bit := range r.Target.Changes() {
			if bit != field {
				t.Errorf("case %d changes bit %d", field, bit)
			}
		}
	}
}
