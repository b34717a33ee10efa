package explorer

import (
	"math/bits"
	"unsafe"
)

// A packing converts between states as words, which workers use, and as bytes,
// which are stored. Both are little-endian. Packed states are read and written
// a word at a time, so whatever holds them has slack bytes after the last.
type packing struct {
	bytes, words int
	lastMask     uint64 // the bits of the last word that belong to the state
	// A hash ends by multiplying and adding. Tests spoil it through these.
	scale, offset uint64
}

const slack = 8

func newPacking(bytes int) packing {
	words := (bytes + 7) / 8
	return packing{bytes: bytes, words: words, lastMask: ^uint64(0) >> (8 * (8*words - bytes)), scale: 0xd6e8feb86659fd93}
}

// The hash decides the order of states, so it is part of the checkpoint format.
// From the top, its bits choose the shard (8), the bucket (32) and the tag (8).
const (
	hashSeed   = 0x2d358dccaa6c78a5
	hashFactor = 0x9e3779b97f4a7c15
)

// mix takes in two words. A state with an odd number ends with a zero.
func mix(hash, first, second uint64) uint64 {
	high, low := bits.Mul64(hash^first, hashFactor^second)
	return high ^ low
}

// hashAll hashes at most batchStates states, and counts them.
func (p *packing) hashAll(hashes *[batchStates]uint64, states []uint64) int {
	scale, offset, words, n := p.scale, p.offset, p.words, uint(0)
	switch words {
	case 1:
		for i, state := range states {
			hashes[uint(i)%batchStates] = mix(hashSeed, state, 0)*scale + offset
		}
		return len(states)
	case 2:
		for ; len(states) >= 2; states, n = states[2:], n+1 {
			hashes[n%batchStates] = mix(hashSeed, states[0], states[1])*scale + offset
		}
	default:
		for ; len(states) >= words; states, n = states[words:], n+1 {
			hash, state, i := uint64(hashSeed), address(states), 1
			for ; i < words; i += 2 {
				hash = mix(hash, *word(state, i-1), *word(state, i))
			}
			if i == words {
				hash = mix(hash, *word(state, i-1), 0)
			}
			hashes[n%batchStates] = hash*scale + offset
		}
	}
	return int(n)
}

func (p *packing) hashPacked(at unsafe.Pointer) uint64 {
	hash, i, last := uint64(hashSeed), 0, p.words-1
	for ; i+1 < last; i += 2 {
		hash = mix(hash, *word(at, i), *word(at, i+1))
	}
	first, second := *word(at, last)&p.lastMask, uint64(0)
	if i < last {
		first, second = *word(at, i), first
	}
	return mix(hash, first, second)*p.scale + p.offset
}

// hashRun fills hashes from packed states that lie one after another.
func (p *packing) hashRun(hashes []uint64, from unsafe.Pointer) {
	bytes, mask, scale, offset := p.bytes, p.lastMask, p.scale, p.offset
	switch p.words {
	case 1:
		for i := range hashes {
			hashes[i] = mix(hashSeed, *word(unsafe.Add(from, i*bytes), 0)&mask, 0)*scale + offset
		}
	case 2:
		for i := range hashes {
			state := unsafe.Add(from, i*bytes)
			hashes[i] = mix(hashSeed, *word(state, 0), *word(state, 1)&mask)*scale + offset
		}
	default:
		for i := range hashes {
			hashes[i] = p.hashPacked(unsafe.Add(from, i*bytes))
		}
	}
}

func shardOf(hash uint64) uint8 { return uint8(hash >> 56) }

func word(at unsafe.Pointer, i int) *uint64 { return (*uint64)(unsafe.Add(at, 8*i)) }

func copyWords(to, from unsafe.Pointer, words int) {
	*word(to, 0) = *word(from, 0)
	for i := words - 2; i >= 0; i -= 2 {
		*(*[2]uint64)(unsafe.Add(to, 8*i)) = *(*[2]uint64)(unsafe.Add(from, 8*i))
	}
}

func address[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// difference is zero if two states, packed or not, are equal.
func (p *packing) difference(a, b unsafe.Pointer) uint64 {
	last := p.words - 1
	difference := (*word(a, last) ^ *word(b, last)) & p.lastMask
	for i := range last {
		difference |= *word(a, i) ^ *word(b, i)
	}
	return difference
}

// pack writes states one after another, and spoils the slack after them.
func (p *packing) pack(to unsafe.Pointer, states []uint64) {
	if bytes := p.bytes; p.words == 1 {
		for i, state := range states {
			*word(unsafe.Add(to, i*bytes), 0) = state
		}
		return
	}
	for at := 0; len(states) > 0; at, states = at+p.bytes, states[p.words:] {
		copyWords(unsafe.Add(to, at), address(states), p.words)
	}
}

// unpack fills states.
func (p *packing) unpack(states []uint64, from unsafe.Pointer) {
	words, bytes, mask := p.words, p.bytes, p.lastMask
	if words == 1 {
		for i := range states {
			states[i] = *word(unsafe.Add(from, i*bytes), 0) & mask
		}
		return
	}
	for at := 0; len(states) > 0; at, states = at+bytes, states[words:] {
		copyWords(address(states), unsafe.Add(from, at), words)
		states[words-1] &= mask
	}
}
