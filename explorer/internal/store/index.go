package store

import (
	"math/bits"
	"unsafe"
)

// An index finds states in the logs. It has a hash table for each of this rank's shards, all of one size, with open
// addressing over buckets of eight slots.
//
// A slot holds a state's id in its log, and a tag: one byte of its hash. A bucket is its eight ids, of three bytes
// each while that is enough, and then its eight tags, which are compared all at once. Slots fill in order, and tag 0
// marks a free one. A bucket is named by the offset of its tags in memory.
type index struct {
	memory      []byte
	firstShard  uint64
	buckets     uint64 // of each table
	idBytes     uint64
	bucketBytes uint64
	idMask      uint32
}

const (
	bucketSlots  = 8
	leastBuckets = 2
	// shortIDBuckets is the largest table whose ids fit in three bytes.
	shortIDBuckets = 1 << 24 / bucketSlots

	lowBits   = 0x0101010101010101
	highBits  = 0x8080808080808080
	cacheLine = 64
)

// newIndex returns an index that has no memory yet.
func newIndex(firstShard int, buckets uint64) index {
	x := index{firstShard: uint64(firstShard), buckets: buckets, idBytes: 3, idMask: 1<<24 - 1}
	if buckets > shortIDBuckets {
		x.idBytes = 4
		x.idMask = 1<<32 - 1
	}
	x.bucketBytes = bucketSlots * (x.idBytes + 1)
	return x
}

// capacity is the number of states in a table at which probing starts to be slow.
func (x *index) capacity() int { return int(x.buckets * bucketSlots * 24 / 32) }

func (x *index) tableBytes() int { return int(x.buckets * x.bucketBytes) }

// tables returns the memory of a range of shards.
func (x *index) tables(first, end int) []byte {
	return x.memory[(first-int(x.firstShard))*x.tableBytes():][:(end-first)*x.tableBytes()]
}

// home returns a hash's first bucket. The top 8 bits choose the table, and the next 32, scaled to the number of
// buckets, the bucket in it.
func (x *index) home(hash uint64) uint64 {
	return ((hash>>56-x.firstShard)*x.buckets+uint64(uint32(hash>>24))*x.buckets>>32+1)*x.bucketBytes - 8
}

// after returns the next bucket of the same table.
func (x *index) after(bucket, hash uint64) uint64 {
	size := x.buckets * x.bucketBytes
	bucket += x.bucketBytes
	if bucket > (hash>>56-x.firstShard+1)*size {
		return bucket - size
	}
	return bucket
}

func (x *index) tags(bucket uint64) *uint64 { return (*uint64)(unsafe.Add(address(x.memory), bucket)) }

func (x *index) slot(bucket, i uint64) *uint32 {
	return (*uint32)(unsafe.Add(address(x.memory), bucket-(bucketSlots-i)*x.idBytes))
}

// id returns the id in the first slot of a set from matches. For an empty set it is arbitrary.
func (x *index) id(bucket, slots uint64) uint32 {
	return *x.slot(bucket, uint64(bits.TrailingZeros64(slots|1<<63)>>3)) & x.idMask
}

func tagOf(hash uint64) uint64 { return max(hash>>16&0xff, 1) }

// matches is the set of slots that have a hash's tag, as the high bits of their
// bytes. The first is exact; later ones may be spurious.
func matches(tags, hash uint64) uint64 {
	tags ^= tagOf(hash) * lowBits
	return (tags - lowBits) &^ tags & highBits
}

func isFull(tags uint64) bool { return tags>>56 != 0 }

// occupy takes the first free slot of a bucket that has one.
func (x *index) occupy(bucket, tag uint64, id int) {
	tags := x.tags(bucket)
	old := *tags
	i := uint64(bits.Len64(old)+7) >> 3
	// An id is written as four bytes. The last one may thus overwrite the first tag, so the tags are written after it.
	*(*uint32)(unsafe.Add(unsafe.Pointer(tags), (i-bucketSlots)*x.idBytes)) = uint32(id)
	*tags = old | tag<<(8*i&63)
}

// find returns the id of a state in memory. If there is none it returns -1,
// and the bucket with room where the state belongs.
func (s *Store) find(state unsafe.Pointer, hash uint64, p *lookups) (int, uint64) {
	x, shard := &s.index, &s.shards[shardOf(hash)]
	for bucket := x.home(hash); ; bucket = x.after(bucket, hash) {
		tags := *x.tags(bucket)
		for same := matches(tags, hash); same != 0; same &= same - 1 {
			if id := int(x.id(bucket, same)); s.differs(shard, id, state, p) == 0 {
				return id, bucket
			}
		}
		if !isFull(tags) {
			return -1, bucket
		}
	}
}

// reindex builds a shard's table again from its log.
func (s *Store) reindex(number int, p *lookups) {
	x, shard := &s.index, &s.shards[number]
	clear(x.tables(number, number+1))
	shard.room = 0
	for id := 0; id < shard.count; {
		hashes := p.hashes[:s.inBlock(id, min(shard.count-id, batchStates))]
		p.spare = p.spare[:0]
		s.hashRun(hashes, address(s.packed(shard, id, len(hashes), &p.spare)))
		x.locate(p, len(hashes))
		for i, hash := range hashes {
			bucket := p.buckets[i]
			for isFull(*x.tags(bucket)) {
				bucket = x.after(bucket, hash)
			}
			x.occupy(bucket, tagOf(hash), id)
			id++
		}
	}
}

// prefetch reads memory in order, which is several times quicker than missing the
// cache on most of its lines. The result only keeps the loads alive.
func prefetch(memory []byte) (sink uint64) {
	for at := 0; at < len(memory); at += cacheLine {
		sink += uint64(memory[at])
	}
	return sink
}
