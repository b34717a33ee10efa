package system

import "math/rand/v2"

// Randomize gives some digits of a state random values, each with the same chance.
func Randomize(state State, digits []Digit, random *rand.Rand) {
	for _, digit := range digits {
		for bit := digit.Offset; bit < digit.Offset+digit.Width; bit++ {
			state[bit/64] &^= 1 << (bit % 64)
		}
		digit.flip(state, digit.code(random.Uint64N(digit.Count)))
	}
}
