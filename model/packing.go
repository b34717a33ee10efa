package model

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mc/mc/model/system"
)

// A packing stores each byte of a Go state in as few bits as its values have
// needed, so that an int that stays small costs no more than in a spec. Packing
// commutes with exclusive or: a successor is its source with the few bytes that
// changed flipped in.
type packing struct {
	*shape
	widths []int    // for each byte
	slots  []slot   // for each byte
	stored []slot   // those with a width
	masks  []uint64 // for each eight bytes, the ones that are not padding
	places []place
	bits   int
}

// A place is the bits of a field, Queue or BitSet.
type place struct {
	name       string
	first, end int
	// Its bytes in the Go state, those without a width included.
	firstByte, endByte int
}

func (p place) differs(a, b system.State) bool {
	for at := p.first; at < p.end; at += 64 - at&63 {
		if (a[at>>6]^b[at>>6])>>(at&63)&(1<<(p.end-at)-1) != 0 {
			return true
		}
	}
	return false
}

type slot struct {
	index  uint32 // of the byte
	offset uint32 // in bits
	mask   uint8
	// A step may set the byte to anything from least to least+span. Anything else,
	// and any change if watched, takes a closer look.
	least, span uint8
	watched     bool
}

func (s *slot) doubts(value uint8) bool { return value-s.least > s.span || s.watched }

func newPacking(s *shape, widths []int) *packing {
	p := &packing{shape: s, widths: widths, masks: make([]uint64, (len(widths)+7)/8)}
	for i, width := range widths {
		mask := uint8(1<<width - 1)
		p.slots = append(p.slots, slot{index: uint32(i), offset: uint32(p.bits), mask: mask, span: mask})
		if width > 0 {
			p.stored = append(p.stored, p.slots[i])
		}
		if s.leafAt[i] >= 0 {
			p.masks[i/8] |= 0xff << (i % 8 * 8)
			if name := s.leaves[s.leafAt[i]].place; len(p.places) == 0 || p.places[len(p.places)-1].name != name {
				p.places = append(p.places, place{name: name, first: p.bits, firstByte: i})
			}
			last := &p.places[len(p.places)-1]
			last.end, last.endByte = p.bits+width, i+1
		}
		p.bits += width
	}
	p.places = slices.DeleteFunc(p.places, func(p place) bool { return p.first == p.end })
	return p
}

// bytes returns the cell's state, lengthened to whole words.
func (c *cell[S]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(c)), (unsafe.Sizeof(c.state)+7)&^7)
}

// flip applies exclusive or to the slot's bits.
func (s *slot) flip(packed system.State, by uint8) {
	at, shift := s.offset>>6, s.offset&63
	packed[at] ^= uint64(by) << shift
	if shift > 56 && by>>(64-shift) != 0 {
		packed[at+1] ^= uint64(by) >> (64 - shift)
	}
}

// unpack writes the stored bytes. The others must be zero already.
func (p *packing) unpack(packed system.State, into []byte) {
	for _, s := range p.stored {
		at, shift := s.offset>>6, s.offset&63
		value := packed[at] >> shift
		if shift > 56 && int(at)+1 < len(packed) {
			value |= packed[at+1] << (64 - shift)
		}
		into[s.index] = uint8(value) & s.mask
	}
}

// pack encodes a whole state, and reports whether it fits.
func (p *packing) pack(state []byte, into system.State) bool {
	clear(into)
	for i := range p.slots {
		if s := &p.slots[i]; state[i] != 0 && p.leafAt[i] >= 0 {
			if state[i] > s.mask {
				return false
			}
			s.flip(into, state[i])
		}
	}
	return true
}

// An outcome says how a patch went.
type outcome uint8

const (
	unchanged outcome = iota
	patched
	doubtful // given up, at a change that takes a closer look
)

// patch turns the packed form of before into that of after.
func (p *packing) patch(before, after []byte, packed system.State) outcome {
	result := unchanged
	for i, mask := range p.masks {
		now := word(after, i)
		for changed := (word(before, i) ^ now) & mask; changed != 0; result = patched {
			shift := uint(bits.TrailingZeros64(changed)) & 56
			s := &p.slots[uint(8*i)+shift>>3]
			if s.doubts(uint8(now >> shift)) {
				return doubtful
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

// same compares two states, but not their padding.
func (p *packing) same(a, b []byte) bool {
	for i, mask := range p.masks {
		if (word(a, i)^word(b, i))&mask != 0 {
			return false
		}
	}
	return true
}
