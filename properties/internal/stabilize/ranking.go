package stabilize

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
)

var errLeftSpace = errors.New("internal error: a step leads out of the space of configurations")

// A ranking numbers configurations densely: the base is the most significant
// place of a mixed-radix number, and the first digit the least.
type ranking struct {
	words   int
	size    uint64
	perBase uint64
	bases   []model.State
	baseOf  map[string]uint64
	digits  []digit
	digitAt []*digit // for each bit of a state; nil for the bits of inputs
	// lows has every value of the first few digits, in order, so that a run of
	// consecutive ranks is decoded with one division for each block of them.
	lows  []uint64
	block uint64
}

type digit struct {
	model.Digit
	word   int
	shift  uint
	mask   uint64
	weight uint64
	plain  bool // lies in one word, and is its own code
}

func newDigit(d model.Digit, weight uint64) digit {
	return digit{
		Digit: d, word: d.Offset / 64, shift: uint(d.Offset % 64), mask: 1<<d.Width - 1,
		weight: weight, plain: d.Codes == nil && d.Offset%64+d.Width <= 64,
	}
}

const maxBlock = 1024

func newRanking(space *model.Space, words int) (*ranking, error) {
	r := &ranking{
		words: words, perBase: 1, block: 1, bases: space.Bases, baseOf: map[string]uint64{},
		digits: make([]digit, len(space.Digits)), digitAt: make([]*digit, 64*words),
	}
	room := uint64(math.MaxInt64/8) / uint64(len(r.bases))
	for i, d := range space.Digits {
		r.digits[i] = newDigit(d, r.perBase)
		for bit := range d.Width {
			r.digitAt[d.Offset+bit] = &r.digits[i]
		}
		if d.Count == 0 || d.Count > room/r.perBase {
			return nil, &explorer.MemoryError{Needed: math.MaxInt64}
		}
		if r.perBase *= d.Count; r.perBase <= maxBlock {
			r.block = r.perBase
		}
	}
	r.size = r.perBase * uint64(len(r.bases))
	for i, base := range r.bases {
		r.baseOf[key(base)] = uint64(i)
	}
	r.lows = make([]uint64, int(r.block)*words)
	for rank := range r.block {
		r.addDigits(r.lows[int(rank)*words:], rank)
	}
	return r, nil
}

func key(state model.State) string {
	bytes := make([]byte, 0, 8*len(state))
	for _, word := range state {
		bytes = binary.LittleEndian.AppendUint64(bytes, word)
	}
	return string(bytes)
}

// value returns the digit's value in a state, or at least Count if it has none.
func (d *digit) value(state model.State) uint64 {
	if d.Width == 0 {
		return 0
	}
	code := state[d.word] >> d.shift
	if int(d.shift)+d.Width > 64 {
		code |= state[d.word+1] << (64 - d.shift)
	}
	if code &= d.mask; d.Codes == nil {
		return code
	}
	if i, found := slices.BinarySearch(d.Codes, code); found {
		return uint64(i)
	}
	return d.Count
}

// flip inverts the bits of the digit's field that are set in code.
func (d *digit) flip(state model.State, code uint64) {
	if code == 0 {
		return
	}
	state[d.word] ^= code << d.shift
	if int(d.shift)+d.Width > 64 {
		state[d.word+1] ^= code >> (64 - d.shift)
	}
}

func (d *digit) code(value uint64) uint64 {
	if d.Codes == nil {
		return value
	}
	return d.Codes[value]
}

func (r *ranking) addDigits(state model.State, rank uint64) {
	for i := range r.digits {
		d := &r.digits[i]
		d.flip(state, d.code(rank%d.Count))
		rank /= d.Count
	}
}

// state returns the configuration of a rank.
func (r *ranking) state(rank uint64) model.State {
	state := slices.Clone(r.bases[rank/r.perBase])
	r.addDigits(state, rank)
	return state
}

// rank returns the rank of a configuration.
func (r *ranking) rank(state model.State) uint64 {
	base, rank := slices.Clone(state), uint64(0)
	for i := range r.digits {
		d := &r.digits[i]
		value := d.value(state)
		d.flip(base, d.code(value))
		rank += value * d.weight
	}
	return rank + r.baseOf[key(base)]*r.perBase
}

// Contains reports whether a state is one of the configurations.
func Contains(space *model.Space, state model.State) bool {
	base := slices.Clone(state)
	for _, field := range space.Digits {
		d := newDigit(field, 0)
		value := d.value(state)
		if value >= d.Count {
			return false
		}
		d.flip(base, d.code(value))
	}
	return slices.ContainsFunc(space.Bases, func(other model.State) bool { return slices.Equal(base, other) })
}

// successors sets the rank of each target from that of their source, looking
// only at the digits that differ. It reports whether all are configurations.
func (r *ranking) successors(ranks []uint64, rank uint64, source model.State, targets []uint64) bool {
	if r.words == 1 {
		return r.narrowSuccessors(ranks, rank, source, targets)
	}
	for i := range ranks {
		target, next := targets[i*r.words:][:r.words], rank
		var last *digit
		for word := range target {
			for differs := target[word] ^ source[word]; differs != 0; differs &= differs - 1 {
				d := r.digitAt[word*64+bits.TrailingZeros64(differs)]
				if d == nil {
					return false
				}
				if d == last {
					continue
				}
				value := d.value(target)
				if value >= d.Count {
					return false
				}
				next, last = next+(value-d.value(source))*d.weight, d
			}
		}
		ranks[i] = next
	}
	return true
}

// narrowSuccessors is successors for states of one word, as nearly all are.
func (r *ranking) narrowSuccessors(ranks []uint64, rank uint64, source model.State, targets []uint64) bool {
	from, digitAt := source[0], (*[64]*digit)(r.digitAt)
	for i, to := range targets[:len(ranks)] {
		next := rank
		for differs := from ^ to; differs != 0; {
			d := digitAt[bits.TrailingZeros64(differs)&63]
			if d == nil {
				return false
			}
			shift := d.shift & 63
			before, after := from>>shift&d.mask, to>>shift&d.mask
			if !d.plain {
				before, after = d.value(source), d.value(targets[i:])
			}
			if after >= d.Count {
				return false
			}
			next += (after - before) * d.weight
			differs &^= d.mask << shift
		}
		ranks[i] = next
	}
	return true
}

// A decoder turns ranks into states, quickly when they are near each other.
type decoder struct {
	first uint64      // of the block
	high  model.State // the block's first state
}

func (c *decoder) decode(r *ranking, rank uint64, into model.State) {
	if c.high == nil || rank-c.first >= r.block {
		c.first = rank - rank%r.block
		c.high = append(c.high[:0], r.bases[rank/r.perBase]...)
		r.addDigits(c.high, c.first)
	}
	// A state differs from the first of its block as its low does from the first low.
	low := r.lows[int(rank-c.first)*r.words:]
	for i, word := range c.high {
		into[i] = word ^ r.lows[i] ^ low[i]
	}
}
