package stabilize

import (
	"context"
	"errors"
	"iter"
	"math/big"
	"slices"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bfs"
	"github.com/mc/mc/model/system"
)

var errOrbitsMiscounted = errors.New("internal error: the sizes of the orbits do not add up to the configurations")

// Orbits lists the representatives of the configurations. Those of one orbit have the same worst case,
// so a pass need judge only the representative, and count it as often as the orbit is large.
type Orbits struct {
	symmetry *system.Symmetry
	words    int
	states   *bfs.Queue
	// sizeOf has, for each orbit, an index into sizes, of which few differ.
	sizeOf []uint32
	sizes  []*big.Int
	total  *big.Int
}

// IsSymmetric reports whether every renaming of a configuration is a configuration. The digits take all values
// of their types, so that depends only on the bases.
func IsSymmetric(space *system.Space, symmetry *system.Symmetry) bool {
	bases := map[string]bool{}
	for _, base := range space.Bases {
		bases[key(base)] = true
	}
	digits := digitsOf(space)
	for _, base := range space.Bases {
		for _, image := range symmetry.Images(firstOf(base, digits)) {
			for _, d := range digits {
				value := d.value(image)
				if value >= d.Count {
					return false
				}
				d.flip(image, d.code(value))
			}
			if !bases[key(image)] {
				return false
			}
		}
	}
	return true
}

func digitsOf(space *system.Space) (digits []digit) {
	for _, d := range space.Digits {
		digits = append(digits, newDigit(d, 0))
	}
	return digits
}

// firstOf returns the first configuration of a base.
func firstOf(base system.State, digits []digit) system.State {
	state := slices.Clone(base)
	for _, d := range digits {
		d.flip(state, d.code(0))
	}
	return state
}

// orbitBytes is what the heap holds for an orbit: its state twice and an entry in a map, and as much again is garbage.
func orbitBytes(words int) int64 { return int64(4*8*words + 128) }

// A Pace is told now and then how many orbits are listed, and the bytes that they take. Its error ends the listing.
type Pace func(orbits, bytes int64) error

// ListOrbits lists the orbits of a space that IsSymmetric, without going through its configurations. It changes
// one digit at a time in the representatives that it has, until the sizes of their orbits add up to that of the space.
// The error may be the context's, the pace's, or a *memory.Error.
func ListOrbits(
	ctx context.Context, space *system.Space, symmetry *system.Symmetry, limit int64, pace Pace,
) (*Orbits, error) {
	words, digits := len(space.Bases[0]), digitsOf(space)
	states := bfs.NewQueue(words, int(limit/orbitBytes(words)))
	l := &lister{
		Orbits:  &Orbits{symmetry: symmetry, words: words, states: states, total: space.Size()},
		ctx:     ctx,
		pace:    pace,
		chooser: symmetry.Chooser(), missing: space.Size(), sizeIndex: map[string]uint32{},
	}
	for _, base := range space.Bases {
		if err := l.add(firstOf(base, digits)); err != nil {
			return nil, err
		}
	}
	var widest uint64
	for _, d := range digits {
		widest = max(widest, d.Count)
	}
	// Adding 1 finds all orbits unless the digits hold names. Changing a digit to any value always does.
	for reach := uint64(1); l.missing.Sign() > 0 && reach/2 < widest; reach *= 2 {
		if err := l.vary(digits, reach); err != nil {
			return nil, err
		}
	}
	if l.missing.Sign() != 0 {
		return nil, errOrbitsMiscounted
	}
	return l.Orbits, pace(int64(l.states.Len()), l.Bytes())
}

// Bytes is the memory that the list takes.
func (o *Orbits) Bytes() int64 { return int64(o.states.Len()) * orbitBytes(o.words) }

// Configurations counts those of all orbits.
func (o *Orbits) Configurations() *big.Int { return o.total }

// Representatives yields one configuration of each orbit. Do not change them.
func (o *Orbits) Representatives() iter.Seq[system.State] {
	return slices.Chunk(o.states.States(0, o.states.Len()), o.words)
}

// Shares returns, in the same order, the part of all configurations that each orbit has.
func (o *Orbits) Shares() []*big.Rat {
	bySize, shares := make([]*big.Rat, len(o.sizes)), make([]*big.Rat, len(o.sizeOf))
	for i, size := range o.sizes {
		bySize[i] = new(big.Rat).SetFrac(size, o.total)
	}
	for i, index := range o.sizeOf {
		shares[i] = bySize[index]
	}
	return shares
}

type lister struct {
	*Orbits
	ctx       context.Context
	pace      Pace
	chooser   system.Chooser
	missing   *big.Int // the configurations in no orbit so far
	sizeIndex map[string]uint32
	tries     int
}

// vary adds what comes of raising one digit by at most reach, modulo its count, in each representative.
func (l *lister) vary(digits []digit, reach uint64) error {
	varied := make(system.State, l.words)
	for _, state := range l.states.All() {
		if l.missing.Sign() <= 0 {
			break
		}
		for i := range digits {
			d := &digits[i]
			value := d.value(state)
			for rise := uint64(1); rise <= min(reach, d.Count-1); rise++ {
				copy(varied, state)
				d.flip(varied, d.code(value)^d.code((value+rise)%d.Count))
				if err := l.add(varied); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// add lists the orbit of a configuration, which it replaces by the representative.
func (l *lister) add(state system.State) error {
	l.tries++
	if l.tries%256 == 0 && l.ctx.Err() != nil {
		return l.ctx.Err()
	}
	l.chooser.Represent(state)
	switch id := l.states.Add(state); {
	case id < 0:
		return &memory.Error{Needed: l.Bytes() + orbitBytes(l.words), Work: "listing the orbits of the configurations"}
	case id < len(l.sizeOf):
		return nil
	}
	size := l.chooser.OrbitSize(state)
	l.missing.Sub(l.missing, size)
	index, known := l.sizeIndex[string(size.Bytes())]
	if !known {
		index = uint32(len(l.sizes))
		l.sizeIndex[string(size.Bytes())] = index
		l.sizes = append(l.sizes, size)
	}
	l.sizeOf = append(l.sizeOf, index)
	if len(l.sizeOf)%256 != 0 {
		return nil
	}
	return l.pace(int64(len(l.sizeOf)), l.Bytes())
}

// find sets the ordinal of each of some representatives, and reports whether all are listed.
func (o *Orbits) find(ordinals, states []uint64) bool {
	for i := range ordinals {
		id := o.states.Find(states[i*o.words:][:o.words])
		if id < 0 {
			return false
		}
		ordinals[i] = uint64(id)
	}
	return true
}

// WholeCounts returns Histogram and Unbounded of a pass over orbits, in configurations.
func (r *Result) WholeCounts() (histogram []*big.Int, unbounded *big.Int) {
	unbounded = new(big.Int)
	for range r.Histogram {
		histogram = append(histogram, new(big.Int))
	}
	for ordinal, index := range r.orbits.sizeOf {
		count := unbounded
		if cell := r.table.get(uint64(ordinal)); cell != r.table.endless {
			count = histogram[cell-legitimate]
		}
		count.Add(count, r.orbits.sizes[index])
	}
	return histogram, unbounded
}
