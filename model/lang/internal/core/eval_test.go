package core

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
)

// An evaluator gives expressions the meaning that the comments on Op state, in one source state.
// It uses no bounds, and nothing of the builder or of a back end.
type evaluator struct {
	source []uint64
	temps  map[int64]int64
	known  map[*Expr]int64
}

func evaluatorOn(source ...uint64) *evaluator {
	return &evaluator{source: source, temps: map[int64]int64{}, known: map[*Expr]int64{}}
}

func (v *evaluator) value(e *Expr) int64 {
	if e == nil {
		return 0
	}
	if _, known := v.known[e]; !known {
		v.known[e] = v.apply(e, v.value(e.A), v.value(e.B), v.value(e.C))
	}
	return v.known[e]
}

func (v *evaluator) apply(e *Expr, a, b, c int64) int64 {
	switch e.Op {
	case Const:
		return e.K
	case Field:
		return readBits(v.source, int(e.K), e.Width)
	case Temp:
		return v.temps[e.K]
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Quo:
		return int64(uint64(a) / uint64(b))
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << (b & 63)
	case Shr:
		return int64(uint64(a) >> (b & 63))
	case Eq:
		return truth(a == b)
	case Ne:
		return truth(a != b)
	case Lt:
		return truth(a < b)
	case Le:
		return truth(a <= b)
	case Below:
		return truth(uint64(a) < uint64(b))
	case Select:
		return choose(a != 0, b, c)
	case Ones:
		return int64(bits.OnesCount64(uint64(a)))
	case LeadingZeros:
		return int64(bits.LeadingZeros64(uint64(a)))
	case TrailingZeros:
		return int64(bits.TrailingZeros64(uint64(a)))
	}
	panic(fmt.Sprint("unknown operator ", e.Op))
}

// run executes Ifs, and Loads and Stores on a target. It returns the numbers of the Notes that it passes.
func (v *evaluator) run(block []*Stmt, target []uint64) (notes []int) {
	for _, s := range block {
		switch s.Op {
		case If:
			notes = append(notes, v.run(choose(v.value(s.X) != 0, s.Body, s.Else), target)...)
		case Load:
			v.temps[s.Temp] = readBits(target, s.Offset, s.Width)
		case Store:
			writeBits(target, s.Offset, s.Width, v.value(s.X))
		case Note:
			notes = append(notes, s.N)
		default:
			panic(fmt.Sprint("unexpected statement ", s.Op))
		}
	}
	return notes
}

func readBits(words []uint64, offset, width int) (x int64) {
	for i := range width {
		at := offset + i
		x |= int64(words[at/64]>>(at%64)&1) << i
	}
	return x
}

func writeBits(words []uint64, offset, width int, x int64) {
	for i := range width {
		at := offset + i
		words[at/64] &^= 1 << (at % 64)
		words[at/64] |= uint64(x>>i&1) << (at % 64)
	}
}

func truth(b bool) int64 { return choose[int64](b, 1, 0) }

func choose[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

func oneOf[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// textOf prints an expression for a failure's message.
func textOf(e *Expr) string {
	p := &printer{temps: map[int64]int{}, uses: map[*Expr]int{}, names: map[*Expr]string{}}
	p.countUses(e)
	text := p.expr(e)
	return fmt.Sprintf("%s%s, in %d..%d", p.text.String(), text, e.Lo, e.Hi)
}
