package store

import (
	"math/bits"
	"unsafe"

	"github.com/mc/mc/explorer/memory"
)

// A Packing hashes states, and converts them between whole words, which workers use, and packed bytes, which are
// stored and sent. Both are little-endian.
type Packing struct {
	Bytes, Words int    // of one state
	lastMask     uint64 // the bits of the last word that belong to the state
	// The last step of a hash multiplies by Scale and adds Offset. Tests change them to force collisions.
	Scale, Offset uint64
}

// Padding is the number of spare bytes that must follow packed states, which are read and written a word at a time.
const Padding = 8

func newPacking(bytes int) Packing {
	words := (bytes + 7) / 8
	unusedBits := 8 * (8*words - bytes)
	return Packing{Bytes: bytes, Words: words, lastMask: ^uint64(0) >> unusedBits, Scale: 0xd6e8feb86659fd93}
}

// The hash decides the order of states, so it is part of the checkpoint format.
// From the top, its bits choose the shard (8), the bucket (32) and the tag (8).
const (
	hashSeed   = 0x2d358dccaa6c78a5
	hashFactor = 0x9e3779b97f4a7c15
)

// mix adds two words to a hash. A state with an odd number of words is hashed as if a zero followed.
func mix(hash, first, second uint64) uint64 {
	high, low := bits.Mul64(hash^first, hashFactor^second)
	return high ^ low
}

// hashAll hashes at most batchStates states, and counts them.
func (p *Packing) hashAll(hashes *[batchStates]uint64, states []uint64) int {
	scale, offset, words, n := p.Scale, p.Offset, p.Words, uint(0)
	switch words {
	case 1:
		for i, state := range states {
			hashes[uint(i)%batchStates] = mix(hashSeed, state, 0)*scale + offset
		}
		return len(states)
	case 2:
		for len(states) >= 2 {
			hashes[n%batchStates] = mix(hashSeed, states[0], states[1])*scale + offset
			states = states[2:]
			n++
		}
	default:
		for len(states) >= words {
			hash, state, i := uint64(hashSeed), address(states), 1
			for ; i < words; i += 2 {
				hash = mix(hash, *word(state, i-1), *word(state, i))
			}
			if i == words {
				hash = mix(hash, *word(state, i-1), 0)
			}
			hashes[n%batchStates] = hash*scale + offset
			states = states[words:]
			n++
		}
	}
	return int(n)
}

// hashPacked gives a packed state the hash that hashAll gives its words.
func (p *Packing) hashPacked(at unsafe.Pointer) uint64 {
	hash, i, last := uint64(hashSeed), 0, p.Words-1
	for ; i+1 < last; i += 2 {
		hash = mix(hash, *word(at, i), *word(at, i+1))
	}
	first, second := *word(at, last)&p.lastMask, uint64(0)
	if i < last {
		first, second = *word(at, i), first
	}
	return mix(hash, first, second)*p.Scale + p.Offset
}

// hashRun fills hashes from packed states that lie one after another.
func (p *Packing) hashRun(hashes []uint64, from unsafe.Pointer) {
	bytes, mask, scale, offset := p.Bytes, p.lastMask, p.Scale, p.Offset
	switch p.Words {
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

// copyWords is quicker than copy for a few words, since it makes no call.
func copyWords(to, from unsafe.Pointer, words int) {
	*word(to, 0) = *word(from, 0)
	for i := words - 2; i >= 0; i -= 2 {
		*(*[2]uint64)(unsafe.Add(to, 8*i)) = *(*[2]uint64)(unsafe.Add(from, 8*i))
	}
}

func byteAt(at unsafe.Pointer, i int) *byte { return (*byte)(unsafe.Add(at, i)) }

// BytesOf returns the memory of a slice.
func BytesOf[T memory.Number](s []T) []byte {
	return unsafe.Slice((*byte)(address(s)), len(s)*int(unsafe.Sizeof(T(0))))
}

// lengthen adds n elements, whose values are arbitrary.
func lengthen[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s[:len(s)+n]
	}
	return append(s, make([]T, n)...)
}

func address[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// difference is zero if two states, packed or not, are equal.
func (p *Packing) difference(a, b unsafe.Pointer) uint64 {
	last := p.Words - 1
	difference := (*word(a, last) ^ *word(b, last)) & p.lastMask
	for i := range last {
		difference |= *word(a, i) ^ *word(b, i)
	}
	return difference
}

// pack writes states one after another, and overwrites the padding after them.
func (p *Packing) pack(to unsafe.Pointer, states []uint64) {
	if bytes := p.Bytes; p.Words == 1 {
		for i, state := range states {
			*word(unsafe.Add(to, i*bytes), 0) = state
		}
		return
	}
	for at := 0; len(states) > 0; at += p.Bytes {
		copyWords(unsafe.Add(to, at), address(states), p.Words)
		states = states[p.Words:]
	}
}

// unpack fills states from packed ones that lie one after another.
func (p *Packing) unpack(states []uint64, from unsafe.Pointer) {
	words, bytes, mask := p.Words, p.Bytes, p.lastMask
	if words == 1 {
		for i := range states {
			states[i] = *word(unsafe.Add(from, i*bytes), 0) & mask
		}
		return
	}
	for at := 0; len(states) > 0; at += bytes {
		copyWords(address(states), unsafe.Add(from, at), words)
		states[words-1] &= mask
		states = states[words:]
	}
}
