package explorer

import (
	"math/bits"
	"slices"
)

// When memory is full, all states move to disk, and the search goes on with an
// empty index. What it then inserts may repeat a state on disk. Settling reads
// the disk from end to end and strikes those out, which leaves the same states in
// the same order as if nothing had moved. Only settled states are expanded.

// evict moves every state to disk.
func (s *store) evict() error {
	shortage := s.budget.Exhausted()
	if s.pinned || s.arena.total == 0 {
		return shortage
	}
	if s.disk == nil {
		shortage.NoScratch = true
		return shortage
	}
	err := s.settle()
	if err == nil {
		err = s.flush()
	}
	if err != nil && s.disk.temporary && endFor(err) == Unfinished {
		shortage.SpillFailure = err.Error()
		return shortage
	} else if err != nil {
		return err
	}
	s.spilled = true
	for i := range s.own {
		shard := &s.own[i]
		shard.evicted, shard.sifted = shard.saved, shard.saved
		shard.count, shard.blocks, shard.strides = 0, shard.blocks[:0], nil
	}
	s.arena.free()
	buckets := s.index.buckets
	if s.budget.Left() < int64(len(s.index.memory))/4 {
		s.dropIndex()
		buckets = leastBuckets
	}
	// With next to no memory for states, it would do nothing but read the disk.
	if s.budget.Left()+int64(len(s.index.memory)) < s.budget.Limit()/8 {
		return shortage
	}
	return s.resizeIndex(buckets)
}

// settle strikes out the states in memory that repeat evicted ones.
func (s *store) settle() error {
	if !s.spilled {
		return nil
	}
	var open []int
	for i := range s.grown.all() {
		if shard := &s.shards[i]; shard.settled() < shard.evicted+int64(shard.count) {
			open = append(open, i)
		}
	}
	return s.pool.try(len(open), func(thread, i int) error { return s.sift(thread, open[i]) })
}

type bitSet []uint64

func (b *bitSet) reset(n int) {
	*b = slices.Grow((*b)[:0], n/64+1)[:n/64+1]
	clear(*b)
}

func (b bitSet) add(i uint64)      { b[i>>6] |= 1 << (i & 63) }
func (b bitSet) has(i uint64) bool { return b[i>>6]>>(i&63)&1 != 0 }

func (s *store) sift(thread, number int) error {
	shard := &s.shards[number]
	room, first := &s.rooms[thread], int(shard.sifted-shard.evicted)
	// A bit for each unsettled hash spares most states on disk the table.
	mask := uint64(1)<<(bits.Len(uint(shard.count-first))+4) - 1
	room.hashed.reset(int(mask))
	room.repeated.reset(shard.count)
	hashed, repeated, repeats := room.hashed, room.repeated, false
	for id := first; id < shard.count; id++ {
		hashed.add(s.hashPacked(s.at(shard, id)) >> 20 & mask)
	}
	err := s.scan(thread, shard, shard.evicted, func(packed []byte) error {
		for len(packed) > 0 {
			hashes := room.hashes[:min(len(packed)/s.bytes, batchStates)]
			s.hashRun(hashes, address(packed))
			for i, hash := range hashes {
				if !hashed.has(hash >> 20 & mask) {
					continue
				}
				if id, _ := s.find(address(packed[i*s.bytes:]), hash, &room.probe); id >= 0 {
					repeated.add(uint64(id))
					repeats = true
				}
			}
			packed = packed[len(hashes)*s.bytes:]
		}
		return s.giveUp()
	})
	if err != nil {
		return err
	}
	if repeats {
		kept := first
		for id := first; id < shard.count; id++ {
			if !repeated.has(uint64(id)) {
				copy(s.plain(shard, kept, 1), s.plain(shard, id, 1))
				kept++
			}
		}
		shard.count = kept
		s.reindex(number, &room.probe)
	}
	shard.sifted = shard.evicted + int64(shard.count)
	return nil
}
