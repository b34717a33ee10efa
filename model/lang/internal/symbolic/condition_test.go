package symbolic

import (
	"math/rand/v2"
	"testing"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

const testBits = 5

// A table is the truth table of a function of testBits bits of the state and, as its highest input, one choice.
type table = uint64

func TestAConditionIsTheSameWhicheverGatesAreLarge(t *testing.T) {
	for seed := range uint64(24) {
		random, c := rand.New(rand.NewPCG(seed, 2)), circuit.New(func() {})
		var bits []circuit.Bit
		var tables []table
		for input := range testBits + 1 {
			bits, tables = append(bits, c.State(input)), append(tables, 0)
			for row := range 64 {
				tables[input] |= table(row>>input&1) << row
			}
		}
		bits[testBits] = c.Choice()
		for range 40 {
			i, j, k := len(bits)-1-random.IntN(3), random.IntN(len(bits)), random.IntN(len(bits))
			x, y, z := tables[i], tables[j], tables[k]
			switch random.IntN(8) {
			case 0:
				bits, tables = append(bits, c.Exists(bits[i])), append(tables, x|x<<32|x>>32)
			case 1, 2:
				bits, tables = append(bits, c.And(bits[i], bits[j]).Not()), append(tables, ^(x&y))
			case 3, 4:
				bits, tables = append(bits, c.Xor(bits[i], bits[j])), append(tables, x^y)
			default:
				bits, tables = append(bits, c.Ite(bits[j], bits[i], bits[k])), append(tables, y&x|^y&z)
			}
		}
		m := bdd.New(bdd.Options{})
		m.CollectEagerly()
		d := newDiagrams(c, m, func(_ circuit.Bit, g circuit.Gate) bdd.Var {
			if g.Op == circuit.Choice {
				return testBits
			}
			return bdd.Var(g.A)
		})
		for i := len(bits) - 3; i < len(bits); i++ {
			cond := &condition{diagrams: d, bit: c.Exists(bits[i]), mostWork: int64(seed % 12)}
			for range 2 {
				scope, states := m.Scope(), random.Uint32()
				got, want := cond.Among(setOf(m, states)), setOf(m, states&uint32(tables[i]|tables[i]>>32))
				if got != want || m.Err() != nil {
					t.Fatalf("seed %d, gate %d: wrong states among %x (%v)", seed, i, states, m.Err())
				}
				scope.Close()
			}
		}
		m.Close()
	}
}

func setOf(m *bdd.Manager, states uint32) (set bdd.Node) {
	var from func(bit int, rows uint32) bdd.Node
	from = func(bit int, rows uint32) bdd.Node {
		if bit < 0 {
			return bdd.Const(rows&1 != 0)
		}
		return m.Ite(m.Var(bdd.Var(bit)), from(bit-1, rows>>(1<<bit)), from(bit-1, rows))
	}
	return from(testBits-1, states)
}
