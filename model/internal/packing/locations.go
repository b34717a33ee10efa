package packing

import (
	"math/bits"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Location is a part of the state that is assigned as a whole: a boolean, an
// integer, a Queue or a BitSet.
type Location struct {
	Name   string
	stored []slot   // its bytes that have a width
	bytes  []uint32 // all its bytes, but for padding
}

// Unpack writes the location's stored bytes, and leaves the rest of the state as it is.
func (l *Location) Unpack(packed system.State, into []byte) { unpack(l.stored, packed, into) }

// Same reports whether the location has the same value in two states.
func (l *Location) Same(a, b []byte) bool {
	for _, i := range l.bytes {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}

// Locations are those of a packed state, in order. One that has no bits is left out,
// since it cannot change without outgrowing the packing.
type Locations struct {
	List  []Location
	ofBit []uint32 // for each bit of a packed state, an index into List
}

// Locations divides a packed state into its locations.
func (p *Packing) Locations() *Locations {
	var all []Location
	for i, leaf := range p.state.leafAt {
		if leaf < 0 {
			continue
		}
		if name := p.state.leaves[leaf].location; len(all) == 0 || all[len(all)-1].Name != name {
			all = append(all, Location{Name: name})
		}
		last := &all[len(all)-1]
		last.bytes = append(last.bytes, uint32(i))
		if p.widths[i] > 0 {
			last.stored = append(last.stored, p.slots[i])
		}
	}
	ls := &Locations{List: slices.DeleteFunc(all, func(l Location) bool { return len(l.stored) == 0 })}
	for index, location := range ls.List {
		for _, s := range location.stored {
			for range p.widths[s.index] {
				ls.ofBit = append(ls.ofBit, uint32(index))
			}
		}
	}
	return ls
}

// Words is the length of a set of locations, which has a bit for each.
func (ls *Locations) Words() int { return (len(ls.List) + 63) / 64 }

// Changed sets a set to the locations that have a bit in the exclusive or of two packed states.
func (ls *Locations) Changed(difference, set []uint64) {
	for i := range set {
		set[i] = 0
	}
	for i, rest := range difference {
		for ; rest != 0; rest &= rest - 1 {
			index := ls.ofBit[64*i+bits.TrailingZeros64(rest)]
			set[index/64] |= 1 << (index % 64)
		}
	}
}
