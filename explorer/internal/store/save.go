package store

import "github.com/mc/mc/explorer/internal/disk"

// Save puts all states on disk so that they survive a crash, and returns the extents of each shard.
func (s *Store) Save() (map[int][]disk.Extent, error) {
	if err := s.writeNewStates(); err != nil {
		return nil, err
	}
	extents := map[int][]disk.Extent{}
	for i := range s.own {
		if list := s.own[i].extents; list != nil {
			extents[s.firstOwn+i] = list
		}
	}
	return extents, s.disk.Sync()
}

// writeNewStates removes duplicates, and appends to the disk the states that are not there yet.
func (s *Store) writeNewStates() error {
	if err := s.RemoveDuplicates(); err != nil {
		return err
	}
	var states int64
	for i := range s.own {
		states += s.own[i].distinct() - s.own[i].saved
	}
	if states == 0 {
		return nil
	}
	out, err := s.disk.Append(states*int64(s.Bytes), s.bufferBytes())
	if err != nil {
		return err
	}
	var spare []byte
	written := make([]disk.Extent, len(s.own))
	for i := range s.own {
		// A checkpoint's states are written even after an interrupt, which is when they are needed.
		if err := s.interrupted(); err != nil && s.disk.Temporary() {
			return err
		}
		shard := &s.own[i]
		written[i] = out.Begin(shard.saved, shard.distinct()-shard.saved)
		end := int(shard.distinct() - shard.evicted)
		for id := int(shard.saved - shard.evicted); id < end; {
			n := s.inBlock(id, end-id)
			spare = spare[:0]
			out.Write(&written[i], s.packed(shard, id, n, &spare))
			id += n
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	for i, e := range written {
		if shard := &s.own[i]; e.Count > 0 {
			shard.extents = append(shard.extents, e)
			shard.saved = shard.distinct()
		}
	}
	return nil
}

// bufferBytes is the size of one thread's buffer for files: a whole number of states.
func (s *Store) bufferBytes() int {
	bytes := int(min(256<<10, s.budget.Limit()/64/int64(s.pool.Size())))
	return (bytes/s.Bytes + 1) * s.Bytes
}

// scan reads a shard's states from disk, up to a position at which an extent ends. Checksums are verified afterwards,
// so what it passed to use can be trusted only if it returns nil.
func (s *Store) scan(space *workspace, shard *shard, end int64, use func(packed []byte) error) error {
	if space.buffer == nil {
		space.buffer = make([]byte, s.bufferBytes()+Padding)[:s.bufferBytes()]
	}
	for _, e := range shard.extents {
		if e.First >= end {
			break
		}
		var sum uint32
		size := e.Count * int64(s.Bytes)
		for offset := int64(0); offset < size; {
			data := space.buffer[:min(int64(len(space.buffer)), size-offset)]
			if err := s.disk.ReadAt(data, e, offset); err != nil {
				return err
			}
			if err := use(data); err != nil {
				return err
			}
			sum = disk.Checksum(sum, data)
			offset += int64(len(data))
		}
		if err := s.disk.Verify(e, sum); err != nil {
			return err
		}
	}
	return nil
}

// Load verifies the states that Save wrote in an earlier run. If they are wanted in memory, and fit, it brings them
// there. Otherwise they count as evicted. An error from interrupted ends it.
func (s *Store) Load(extents map[int][]disk.Extent, wanted bool, interrupted func() error) error {
	var total, longest int64
	for i := range s.own {
		shard := &s.own[i]
		shard.extents = extents[s.firstOwn+i]
		for _, e := range shard.extents {
			if err := s.disk.Open(e); err != nil {
				return err
			}
			shard.saved += e.Count
		}
		total += shard.saved
		longest = max(longest, shard.saved)
		s.grown.add(uint8(s.firstOwn + i))
	}
	buckets := uint64(longest)*3/2/bucketSlots + leastBuckets
	const mostSlotBytes = 5
	needed := total*int64(s.Bytes) + int64(buckets)*bucketSlots*mostSlotBytes*int64(len(s.own))
	inMemory := wanted && needed < s.budget.Left()/4*3
	if inMemory {
		err := s.resizeIndex(buckets)
		inMemory = err == nil
	}
	err := s.pool.Try(len(s.own), func(thread, i int) error {
		return s.loadShard(s.firstOwn+i, &s.workspaces[thread], inMemory, interrupted)
	})
	for i := range s.own {
		s.spilled = s.spilled || s.own[i].evicted > 0
	}
	return err
}

func (s *Store) loadShard(number int, space *workspace, inMemory bool, interrupted func() error) error {
	shard := &s.shards[number]
	if inMemory {
		inMemory = s.makeRoom(shard, int(shard.saved))
	}
	err := s.scan(space, shard, shard.saved, func(packed []byte) error {
		for inMemory && len(packed) > 0 {
			n := s.inBlock(shard.count, len(packed)/s.Bytes)
			copied := copy(s.plain(shard, shard.count, n), packed)
			packed = packed[copied:]
			shard.count += n
		}
		return interrupted()
	})
	switch {
	case !inMemory:
		shard.evicted, shard.compared = shard.saved, shard.saved
	case err == nil:
		s.reindex(number, &space.lookups)
	}
	return err
}
