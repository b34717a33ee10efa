package packing

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/mc/mc/model/system"
)

// A Packing stores each byte of a Go state in as few bits as its values have
// needed, so that an int that stays small costs no more than in a spec. Packing
// commutes with exclusive or: a successor is its source with the few bytes that
// changed flipped in.
type Packing struct {
	state  *Struct
	widths []int    // for each byte
	slots  []slot   // for each byte
	stored []slot   // those with a width
	masks  []uint64 // for each eight bytes, the ones that are not padding
	bits   int
}

// A slot is the bits that store one byte.
type slot struct {
	index  uint32 // of the byte
	offset uint32 // in bits
	mask   uint8
	// A step may set the byte to anything from least to least+span. Any other value,
	// and any change if watched, calls for a full check.
	least, span uint8
	watched     bool
}

func (s *slot) needsCheck(value uint8) bool { return value-s.least > s.span || s.watched }

// New returns the packing that gives each byte of a state so many bits.
func New(state *Struct, domains *Domains, widths []int) *Packing {
	p := &Packing{state: state, widths: widths, masks: state.masks()}
	for i, width := range widths {
		mask := uint8(1<<width - 1)
		p.slots = append(p.slots, slot{index: uint32(i), offset: uint32(p.bits), mask: mask, span: mask})
		if width > 0 {
			p.stored = append(p.stored, p.slots[i])
		}
		p.bits += width
	}
	domains.watch(p.slots)
	return p
}

// StateBytes is the size of a packed state, as in system.Info.
func (p *Packing) StateBytes() int { return max(1, (p.bits+7)/8) }

// A Cell holds a state so that it can be read as whole words. The methods of a Packing
// take a state as the Bytes of a Cell.
type Cell[S comparable] struct {
	_     [0]uint64
	State S
	_     [8]byte
}

// Bytes returns the cell's state, lengthened to whole words.
func (c *Cell[S]) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(c)), (unsafe.Sizeof(c.State)+7)&^7)
}

// flip applies exclusive or to the slot's bits.
func (s *slot) flip(packed system.State, by uint8) {
	at, shift := s.offset>>6, s.offset&63
	packed[at] ^= uint64(by) << shift
	if shift > 56 && by>>(64-shift) != 0 {
		packed[at+1] ^= uint64(by) >> (64 - shift)
	}
}

// Unpack writes the stored bytes. The others must be zero already.
func (p *Packing) Unpack(packed system.State, into []byte) { unpack(p.stored, packed, into) }

func unpack(slots []slot, packed system.State, into []byte) {
	for _, s := range slots {
		at, shift := s.offset>>6, s.offset&63
		value := packed[at] >> shift
		if shift > 56 && int(at)+1 < len(packed) {
			value |= packed[at+1] << (64 - shift)
		}
		into[s.index] = uint8(value) & s.mask
	}
}

// Pack encodes a whole state, and reports whether it fits.
func (p *Packing) Pack(state []byte, into system.State) bool {
	clear(into)
	for i := range p.slots {
		if s := &p.slots[i]; state[i] != 0 && p.state.leafAt[i] >= 0 {
			if state[i] > s.mask {
				return false
			}
			s.flip(into, state[i])
		}
	}
	return true
}

// An Outcome says how a patch went.
type Outcome uint8

// The outcomes of Patch.
const (
	Unchanged Outcome = iota
	Patched
	// NeedsCheck: it gave up at a value that may not fit, or that the Domains may forbid.
	// The caller must check the whole state, and pack it afresh.
	NeedsCheck
)

// Patch turns the packed form of before into that of after.
func (p *Packing) Patch(before, after []byte, packed system.State) Outcome {
	result := Unchanged
	for i, mask := range p.masks {
		now := word(after, i)
		for changed := (word(before, i) ^ now) & mask; changed != 0; result = Patched {
			shift := uint(bits.TrailingZeros64(changed)) & 56
			s := &p.slots[uint(8*i)+shift>>3]
			if s.needsCheck(uint8(now >> shift)) {
				return NeedsCheck
			}
			s.flip(packed, uint8(changed>>shift))
			changed &^= 0xff << shift
		}
	}
	return result
}

// word reads the i-th eight bytes of a cell, which has a mask for each.
func word(state []byte, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(state)), 8*i))[:])
}

// Same compares two states, but not their padding.
func (p *Packing) Same(a, b []byte) bool {
	for i, mask := range p.masks {
		if (word(a, i)^word(b, i))&mask != 0 {
			return false
		}
	}
	return true
}
