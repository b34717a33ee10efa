package explorer

import (
	"math/bits"
	"unsafe"
)

// An index finds states in the logs. It is a table for each own shard, all of one
// size, with open addressing over buckets of eight slots. A bucket is eight numbers
// of states in the log, of three bytes while that is enough, and then eight tag
// bytes, which are compared all at once. Slots fill in order; tag 0 marks a free one.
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
	// narrowBuckets is the largest table whose numbers fit in three bytes.
	narrowBuckets = 1 << 24 / bucketSlots

	lowBits   = 0x0101010101010101
	highBits  = 0x8080808080808080
	cacheLine = 64
)

func indexShape(firstShard int, buckets uint64) index {
	x := index{firstShard: uint64(firstShard), buckets: buckets, idBytes: 3, idMask: 1<<24 - 1}
	if buckets > narrowBuckets {
		x.idBytes, x.idMask = 4, 1<<32-1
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

// home returns the offset in memory of the tags of a hash's first bucket.
func (x *index) home(hash uint64) uint64 {
	return ((hash>>56-x.firstShard)*x.buckets+uint64(uint32(hash>>24))*x.buckets>>32+1)*x.bucketBytes - 8
}

// after returns the next bucket of the same table.
func (x *index) after(bucket, hash uint64) uint64 {
	size := x.buckets * x.bucketBytes
	if bucket += x.bucketBytes; bucket > (hash>>56-x.firstShard+1)*size {
		return bucket - size
	}
	return bucket
}

func (x *index) tags(bucket uint64) *uint64 { return (*uint64)(unsafe.Add(address(x.memory), bucket)) }

func (x *index) slot(bucket, i uint64) *uint32 {
	return (*uint32)(unsafe.Add(address(x.memory), bucket-(bucketSlots-i)*x.idBytes))
}

// id returns the number in the first slot of a set. For an empty set it is arbitrary.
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
	// The last number overlaps the first tag, so the tags are written after it.
	*(*uint32)(unsafe.Add(unsafe.Pointer(tags), (i-bucketSlots)*x.idBytes)) = uint32(id)
	*tags = old | tag<<(8*i&63)
}

// find returns the number of a state in memory. If there is none it returns -1,
// and the bucket with room where the state belongs.
func (s *store) find(state unsafe.Pointer, hash uint64, p *probe) (int, uint64) {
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
func (s *store) reindex(number int, p *probe) {
	x, shard := &s.index, &s.shards[number]
	clear(x.tables(number, number+1))
	shard.room = 0
	for id := 0; id < shard.count; {
		hashes := p.hashes[:s.run(id, min(shard.count-id, batchStates))]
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

// warm reads memory in order, which is several times quicker than missing the
// cache on most of its lines. The result only keeps the loads alive.
func warm(memory []byte) (sink uint64) {
	for at := 0; at < len(memory); at += cacheLine {
		sink += uint64(memory[at])
	}
	return sink
}
