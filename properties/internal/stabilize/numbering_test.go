package stabilize

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// randomSpace has digits with gaps between them and in their codes, some across
// words. Bit 0 is an input. It also returns the configurations, in order.
func randomSpace(random *rand.Rand, words int) (*system.Space, []system.State) {
	space := &system.Space{Bases: []system.State{make(system.State, words), make(system.State, words)}}
	space.Bases[0][0] = 1
	space.Bases = space.Bases[:1+random.IntN(2)]
	widest := []int{4, 20 * words}[random.IntN(2)]
	for offset := 1 + random.IntN(9); len(space.Digits) < 5; offset += random.IntN(4 * words) {
		d := system.Digit{Offset: offset, Width: 3 + random.IntN(widest), Count: 1 + random.Uint64N(6)}
		offset += d.Width
		if offset > 64*words {
			break
		}
		if share := uint64(1) << d.Width / d.Count; random.IntN(2) == 0 {
			for i := range d.Count {
				d.Codes = append(d.Codes, i*share+random.Uint64N(share))
			}
		}
		space.Digits = append(space.Digits, d)
	}
	numbers := []*big.Int{big.NewInt(1), big.NewInt(0)}[:len(space.Bases)]
	for _, d := range slices.Backward(space.Digits) {
		var longer []*big.Int
		for _, number := range numbers {
			for code := range d.Count {
				if d.Codes != nil {
					code = d.Codes[code]
				}
				field := new(big.Int).Lsh(new(big.Int).SetUint64(code), uint(d.Offset))
				longer = append(longer, field.Or(field, number))
			}
		}
		numbers = longer
	}
	var states []system.State
	for _, number := range numbers {
		state := make(system.State, words)
		for bit := range 64 * words {
			state[bit/64] |= uint64(number.Bit(bit)) << (bit % 64)
		}
		states = append(states, state)
	}
	return space, states
}

func TestOrdinalsNumberTheConfigurationsInOrder(t *testing.T) {
	for seed := range uint64(200) {
		random, words := rand.New(rand.NewPCG(seed, 1)), 1+int(seed%3)
		space, states := randomSpace(random, words)
		r, err := newNumbering(space, words)
		if err != nil || r.size != uint64(len(states)) {
			t.Fatalf("seed %d: %v, or the wrong size", seed, err)
		}
		var d decoder
		decoded, got := make(system.State, words), make([]uint64, 1)
		step := func(ordinal uint64, target system.State) bool {
			batch := &system.Batch{Ends: []uint32{1}, Targets: target}
			return r.allSuccessors(got, []uint64{ordinal}, states[ordinal], batch)
		}
		for ordinal := uint64(0); ordinal < r.size; ordinal += 1 + random.Uint64N(9) {
			state := states[ordinal]
			d.decode(r, ordinal, decoded)
			if !slices.Equal(decoded, state) || !slices.Equal(r.state(ordinal), state) || r.ordinal(state) != ordinal ||
				!Contains(space, state) {
				t.Fatalf("seed %d: ordinal %d is not %x", seed, ordinal, state)
			}
			other := ordinal - ordinal%r.perBase + random.Uint64N(r.perBase)
			if !step(ordinal, states[other]) || got[0] != other {
				t.Fatalf("seed %d: from ordinal %d, ordinal %d is taken for %d", seed, ordinal, other, got[0])
			}
			bit := random.IntN(64 * words)
			decoded[bit/64] ^= 1 << (bit % 64)
			if inside := Contains(space, decoded); step(ordinal, decoded) != (inside && bit != 0) {
				t.Fatalf("seed %d: a step from %x to %x is misjudged", seed, state, decoded)
			}
		}
	}
}

func TestASpaceTooLargeToNumberIsOutOfMemory(t *testing.T) {
	space := &system.Space{
		Bases:  []system.State{{0, 0}},
		Digits: []system.Digit{{Width: 40, Count: 1 << 40}, {Offset: 40, Width: 40, Count: 1 << 40}},
	}
	if _, err := newNumbering(space, 2); !errors.As(err, new(*memory.Error)) {
		t.Errorf("got %v", err)
	}
}
