package system

import (
	"iter"
	"math/big"
	"slices"
)

// Size counts the states of the space.
func (s *Space) Size() *big.Int {
	size := big.NewInt(int64(len(s.Bases)))
	for _, digit := range s.Digits {
		size.Mul(size, new(big.Int).SetUint64(digit.Count))
	}
	return size
}

// States yields the states of the space, base by base, with the first digit changing fastest.
// Each is valid until the next is yielded.
func (s *Space) States() iter.Seq[State] {
	return func(yield func(State) bool) {
		if s.Size().Sign() == 0 {
			return
		}
		values := make([]uint64, len(s.Digits))
		for _, base := range s.Bases {
			state := slices.Clone(base)
			for _, digit := range s.Digits {
				digit.flip(state, digit.code(0))
			}
			for more := true; more; more = s.advance(state, values) {
				if !yield(state) {
					return
				}
			}
		}
	}
}

// Variations yields the states that differ from one only in some digits, itself included.
// Each is valid until the next is yielded.
func Variations(state State, digits []Digit) iter.Seq[State] {
	base := slices.Clone(state)
	for _, digit := range digits {
		for bit := digit.Offset; bit < digit.Offset+digit.Width; bit++ {
			base[bit/64] &^= 1 << (bit % 64)
		}
	}
	return (&Space{Digits: digits, Bases: []State{base}}).States()
}

// advance moves a state, and the values of its digits, on by one. It reports false if all wrap round to 0.
func (s *Space) advance(state State, values []uint64) bool {
	for i, digit := range s.Digits {
		next := values[i] + 1
		if next == digit.Count {
			next = 0
		}
		digit.flip(state, digit.code(values[i])^digit.code(next))
		values[i] = next
		if next > 0 {
			return true
		}
	}
	return false
}

func (d Digit) code(value uint64) uint64 {
	if d.Codes == nil {
		return value
	}
	return d.Codes[value]
}

// flip inverts the bits of the digit's field that are set in code.
func (d Digit) flip(state State, code uint64) {
	if code == 0 {
		return
	}
	word, shift := d.Offset/64, d.Offset%64
	state[word] ^= code << shift
	if shift+d.Width > 64 {
		state[word+1] ^= code >> (64 - shift)
	}
}
