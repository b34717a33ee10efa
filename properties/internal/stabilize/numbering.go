package stabilize

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

var errLeftSpace = errors.New("internal error: a step leads out of the space of configurations")

// A numbering numbers configurations densely: the base is the most significant
// place of a mixed-radix number, and the first digit the least. If it has orbits, it numbers
// just their representatives, as they are listed, and has only words and size besides.
type numbering struct {
	orbits *Orbits

	words   int
	size    uint64
	perBase uint64
	bases   []system.State
	baseOf  map[string]uint64
	digits  []digit
	digitAt []*digit // for each bit of a state; nil for the bits of inputs
	// lows has every value of the first few digits, in order, so that a run of
	// consecutive ordinals is decoded with one division for each block of them.
	lows  []uint64
	block uint64

	windows []window
	inputs  uint64 // the bits of a one-word state that belong to no digit
}

type digit struct {
	system.Digit
	word   int
	shift  uint
	mask   uint64
	weight uint64
}

func newDigit(d system.Digit, weight uint64) digit {
	return digit{Digit: d, word: d.Offset / 64, shift: uint(d.Offset % 64), mask: 1<<d.Width - 1, weight: weight}
}

const maxBlock = 1024

func newNumbering(space *system.Space, words int) (*numbering, error) {
	r := &numbering{
		words: words, perBase: 1, block: 1, bases: space.Bases, baseOf: map[string]uint64{},
		digits: make([]digit, len(space.Digits)), digitAt: make([]*digit, 64*words),
	}
	room := misfit / uint64(len(r.bases))
	for i, d := range space.Digits {
		r.digits[i] = newDigit(d, r.perBase)
		for bit := range d.Width {
			r.digitAt[d.Offset+bit] = &r.digits[i]
		}
		if d.Count == 0 || d.Count > room/r.perBase {
			return nil, &memory.Error{Needed: misfit, Work: tabulating("over " + humanize.Comma(misfit))}
		}
		r.perBase *= d.Count
		if r.perBase <= maxBlock {
			r.block = r.perBase
		}
	}
	r.size = r.perBase * uint64(len(r.bases))
	for i, base := range r.bases {
		r.baseOf[key(base)] = uint64(i)
	}
	r.lows = make([]uint64, int(r.block)*words)
	for ordinal := range r.block {
		r.addDigits(r.lows[int(ordinal)*words:], ordinal)
	}
	r.cutWindows()
	return r, nil
}

func key(state system.State) string {
	bytes := make([]byte, 0, 8*len(state))
	for _, word := range state {
		bytes = binary.LittleEndian.AppendUint64(bytes, word)
	}
	return string(bytes)
}

// value returns the digit's value in a state, or at least Count if it has none.
func (d *digit) value(state system.State) uint64 {
	if d.Width == 0 {
		return 0
	}
	code := state[d.word] >> d.shift
	if int(d.shift)+d.Width > 64 {
		code |= state[d.word+1] << (64 - d.shift)
	}
	code &= d.mask
	if d.Codes == nil {
		return code
	}
	if i, found := slices.BinarySearch(d.Codes, code); found {
		return uint64(i)
	}
	return d.Count
}

// flip inverts the bits of the digit's field that are set in code.
func (d *digit) flip(state system.State, code uint64) {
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

func (r *numbering) addDigits(state system.State, ordinal uint64) {
	for i := range r.digits {
		d := &r.digits[i]
		d.flip(state, d.code(ordinal%d.Count))
		ordinal /= d.Count
	}
}

// state returns the configuration of an ordinal.
func (r *numbering) state(ordinal uint64) system.State {
	if r.orbits != nil {
		return slices.Clone(r.orbits.states.States(int(ordinal), 1))
	}
	state := slices.Clone(r.bases[ordinal/r.perBase])
	r.addDigits(state, ordinal)
	return state
}

// ordinal returns the ordinal of a configuration.
func (r *numbering) ordinal(state system.State) uint64 {
	if r.orbits != nil {
		return uint64(r.orbits.states.Find(state))
	}
	base, ordinal := slices.Clone(state), uint64(0)
	for i := range r.digits {
		d := &r.digits[i]
		value := d.value(state)
		d.flip(base, d.code(value))
		ordinal += value * d.weight
	}
	return ordinal + r.baseOf[key(base)]*r.perBase
}

// Contains reports whether a state is one of the configurations.
func Contains(space *system.Space, state system.State) bool {
	base := slices.Clone(state)
	for _, field := range space.Digits {
		d := newDigit(field, 0)
		value := d.value(state)
		if value >= d.Count {
			return false
		}
		d.flip(base, d.code(value))
	}
	return slices.ContainsFunc(space.Bases, func(other system.State) bool { return slices.Equal(base, other) })
}

// successors sets the ordinal of each target from that of their source, looking
// only at the digits that differ. It reports whether all are configurations.
func (r *numbering) successors(ordinals []uint64, ordinal uint64, source system.State, targets []uint64) bool {
	for i := range ordinals {
		target, next := targets[i*r.words:][:r.words], ordinal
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
				next += (value - d.value(source)) * d.weight
				last = d
			}
		}
		ordinals[i] = next
	}
	return true
}

// A window is a few adjacent digits of a one-word state, with what each of their
// bit patterns adds to the ordinal.
type window struct {
	shift uint
	parts []uint64
}

const (
	windowBits = 12
	// misfit is the part of a pattern that is no value. It exceeds every ordinal, and
	// the sum of one for each window does not overflow.
	misfit = 1 << 57
)

// cutWindows covers the digits with windows, if they are all narrow enough.
func (r *numbering) cutWindows() {
	if r.words > 1 || slices.ContainsFunc(r.digits, func(d digit) bool { return d.Width > windowBits }) {
		return
	}
	digits := slices.DeleteFunc(slices.Clone(r.digits), func(d digit) bool { return d.Width == 0 })
	slices.SortFunc(digits, func(a, b digit) int { return a.Offset - b.Offset })
	state := make(system.State, 1)
	for r.inputs = math.MaxUint64; len(digits) > 0; {
		n, start := 1, digits[0].Offset
		for n < len(digits) && digits[n].Offset+digits[n].Width <= start+windowBits {
			n++
		}
		w := window{uint(start), make([]uint64, 1<<(digits[n-1].Offset+digits[n-1].Width-start))}
		for _, d := range digits[:n] {
			r.inputs &^= d.mask << d.shift
			for pattern, part := range w.parts {
				state[0] = uint64(pattern) << start
				if value := d.value(state); value < d.Count && part != misfit {
					w.parts[pattern] += value * d.weight
				} else {
					w.parts[pattern] = misfit
				}
			}
		}
		r.windows = append(r.windows, w)
		digits = digits[n:]
	}
}

// ordinalBatch returns the ordinal of each target of a batch, reusing a slice.
func (r *numbering) ordinalBatch(ordinals, sourceOrdinals, sources []uint64, batch *system.Batch) ([]uint64, error) {
	edges := int(batch.Ends[len(batch.Ends)-1])
	ordinals = slices.Grow(ordinals[:0], edges)[:edges]
	inside := r.allSuccessors(ordinals, sourceOrdinals, sources, batch)
	if !inside {
		return nil, errLeftSpace
	}
	return ordinals, nil
}

// allSuccessors is successors for each source of a batch. Where there are windows
// it looks them up, in loops with no branch to mispredict.
func (r *numbering) allSuccessors(ordinals, sourceOrdinals, sources []uint64, batch *system.Batch) bool {
	if r.orbits != nil {
		return r.orbits.find(ordinals, batch.Targets)
	}
	if r.windows == nil {
		for i := range batch.Ends {
			first, end := batch.Edges(i)
			source, targets := sources[i*r.words:], batch.Targets[first*r.words:]
			if !r.successors(ordinals[first:end], sourceOrdinals[i], source, targets) {
				return false
			}
		}
		return true
	}
	targets := batch.Targets[:len(ordinals)]
	clear(ordinals)
	for _, w := range r.windows {
		parts, shift, mask := w.parts, w.shift&63, uint64(len(w.parts)-1)
		for i, target := range targets {
			ordinals[i] += parts[target>>shift&mask]
		}
	}
	var strays uint64
	if base := r.bases[0][0]; len(r.bases) == 1 {
		for i, target := range targets {
			strays |= (target^base)&r.inputs | ordinals[i]/misfit
		}
		return strays == 0
	}
	for source := range batch.Ends {
		offset := sourceOrdinals[source] - sourceOrdinals[source]%r.perBase
		for i, end := batch.Edges(source); i < end; i++ {
			strays |= (targets[i]^sources[source])&r.inputs | ordinals[i]/misfit
			ordinals[i] += offset
		}
	}
	return strays == 0
}

// A decoder turns ordinals into states, quickly when they are near each other.
type decoder struct {
	first uint64       // of the block
	high  system.State // the block's first state
}

func (c *decoder) decode(r *numbering, ordinal uint64, into system.State) {
	if r.orbits != nil {
		copy(into, r.orbits.states.States(int(ordinal), 1))
		return
	}
	if c.high == nil || ordinal-c.first >= r.block {
		c.first = ordinal - ordinal%r.block
		c.high = append(c.high[:0], r.bases[ordinal/r.perBase]...)
		r.addDigits(c.high, c.first)
	}
	// A state differs from the first of its block as its low does from the first low.
	low := r.lows[int(ordinal-c.first)*r.words:]
	for i, word := range c.high {
		into[i] = word ^ r.lows[i] ^ low[i]
	}
}
