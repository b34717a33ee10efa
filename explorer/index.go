package explorer

import (
	"math/bits"
	"unsafe"
)

// A table is one shard's index: open addressing over buckets of eight slots. A
// bucket is eight numbers of states in the log, of three bytes while that is
// enough, and then eight tag bytes, which are compared all at once. Slots fill
// in order, and tag 0 marks a free one.
type table struct {
	start   unsafe.Pointer
	buckets uint64
	idBytes uint64
	idMask  uint32
}

const (
	bucketSlots = 8
	lowBits     = 0x0101010101010101
	highBits    = 0x8080808080808080
)

func (t *table) bucketBytes() uint64 { return bucketSlots * (t.idBytes + 1) }

// capacity is the number of states at which probing starts to be slow.
func (t *table) capacity() int { return int(t.buckets * bucketSlots * 27 / 32) }

func (t *table) home(hash uint64) uint64 { return uint64(uint32(hash>>24)) * t.buckets >> 32 }

func (t *table) after(bucket uint64) uint64 {
	if bucket++; bucket == t.buckets {
		return 0
	}
	return bucket
}

func (t *table) bucket(i uint64) unsafe.Pointer { return unsafe.Add(t.start, i*t.bucketBytes()) }

func (t *table) tags(bucket unsafe.Pointer) *uint64 { return word(bucket, int(t.idBytes)) }

// id points at the number in the first slot of a set, or in slot 0 if it is empty.
func (t *table) id(bucket unsafe.Pointer, slots uint64) *uint32 {
	return (*uint32)(unsafe.Add(bucket, uint64(bits.TrailingZeros64(slots)>>3&7)*t.idBytes))
}

func tagOf(hash uint64) uint64 { return max(hash>>16&0xff, 1) }

// zeros is the set of slots whose byte is zero, as their high bits. The first is
// exact; later ones may be spurious.
func zeros(tags uint64) uint64 { return (tags - lowBits) &^ tags & highBits }

// occupy takes the first of the free slots.
func (t *table) occupy(bucket unsafe.Pointer, free, tag uint64, id int) {
	tags := t.tags(bucket)
	// The last number overlaps the first tag, so the tags are written after it.
	updated := *tags | tag<<(bits.TrailingZeros64(free)&56)
	*t.id(bucket, free) = uint32(id)
	*tags = updated
}

// find returns the number of a state in memory. If there is none it returns -1,
// and the bucket with room where the state belongs.
func (s *shard) find(state unsafe.Pointer, hash uint64) (int, unsafe.Pointer) {
	t, pattern := &s.table, tagOf(hash)*lowBits
	for i := t.home(hash); ; i = t.after(i) {
		bucket := t.bucket(i)
		tags := *t.tags(bucket)
		for same := zeros(tags ^ pattern); same != 0; same &= same - 1 {
			if id := int(*t.id(bucket, same) & t.idMask); s.difference(s.at(id), state) == 0 {
				return id, nil
			}
		}
		if tags>>56 == 0 {
			return -1, bucket
		}
	}
}

// reindex builds the table again from the log.
func (s *shard) reindex() {
	t := &s.table
	clear(unsafe.Slice((*byte)(t.start), t.buckets*t.bucketBytes()))
	for id := range s.count {
		hash := s.hashPacked(s.at(id))
		for i := t.home(hash); ; i = t.after(i) {
			bucket := t.bucket(i)
			if free := zeros(*t.tags(bucket)); free != 0 {
				t.occupy(bucket, free, tagOf(hash), id)
				break
			}
		}
	}
}

// batchStates is how many lookups have their cache misses overlapped.
const batchStates = 128

// A probe is one thread's room for a batch of lookups.
type probe struct {
	hashes [batchStates]uint64
	ids    [batchStates]uint32
	open   [batchStates]uint8 // the lookups that the first guess did not settle
	sink   uint64             // keeps alive the loads that only warm the cache
}

// insert adds, in order, those of at most batchStates states that are new, and
// leaves the numbers of all in p.ids. There must be room for them all.
//
// Each loop but the last is short and has no branch that depends on a load, so
// that the processor has many misses in flight.
func (s *shard) insert(states []uint64, p *probe) {
	t, words := &s.table, s.words
	n := len(states) / words
	hashes, ids, sink := p.hashes[:n], p.ids[:n], p.sink
	for i := range hashes {
		hashes[i] = s.hash(states[i*words:][:words])
	}
	for _, hash := range hashes {
		sink += *t.tags(t.bucket(t.home(hash)))
	}
	for i, hash := range hashes {
		bucket := t.bucket(t.home(hash))
		same := zeros(*t.tags(bucket) ^ tagOf(hash)*lowBits)
		// Without a matching tag the guess is state 0, which stays in the cache.
		ids[i] = *t.id(bucket, same) & t.idMask & -uint32(nonzero(same))
	}
	for _, id := range ids {
		at := s.at(int(id))
		sink += *word(at, 0) + *word(at, words-1)
	}
	p.sink = sink
	open, empty := 0, 1-nonzero(uint64(s.count))
	for i, id := range ids {
		p.open[open%batchStates] = uint8(i)
		open += nonzero(s.difference(s.at(int(id)), unsafe.Pointer(&states[i*words]))) | empty
	}
	for _, i := range p.open[:open] {
		state := states[int(i)*words:][:words]
		id, bucket := s.find(address(state), hashes[i])
		if id < 0 {
			id = s.count
			s.count++
			t.occupy(bucket, zeros(*t.tags(bucket)), tagOf(hashes[i]), id)
			at := s.at(id)
			for j, w := range state {
				*word(at, j) = w
			}
		}
		ids[i] = uint32(id)
	}
}

// nonzero is 1 or 0, without a branch.
func nonzero(x uint64) int { return int((x | -x) >> 63) }
