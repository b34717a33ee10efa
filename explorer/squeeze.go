package explorer

import (
	"math/bits"
	"unsafe"
)

// A wide state is mostly the unused slots of links and collections, which are
// zero. Once all states of a block are expanded they are seldom read, so the block
// is squeezed: each state becomes a bit for each of its bytes, and then the bytes
// that are not zero. All take the room of the longest, to be found by number.

// Narrower states gain too little, and a smaller store is not worth the time.
const (
	leastSqueezedBytes = 33
	leastSqueezedStore = 4 << 20
)

// squeezeExpanded squeezes the blocks before the level that begins.
func (s *store) squeezeExpanded(l *level) {
	if s.bytes < leastSqueezedBytes || int64(s.arena.total) < min(leastSqueezedStore, s.budget.Limit()/4) {
		return
	}
	var due []span
	for _, span := range l.spans {
		if shard := &s.shards[span.Shard]; s.owns(span.Shard) && span.First-shard.evicted >= int64(len(shard.strides)+1)<<s.blockShift {
			due = append(due, span)
		}
	}
	s.pool.run(len(due), func(thread, i int) {
		shard := &s.shards[due[i].Shard]
		for len(shard.strides) < int(due[i].First-shard.evicted)>>s.blockShift {
			s.squeezeNext(shard, &s.rooms[thread])
		}
	})
}

// squeezeNext squeezes a shard's first plain block, unless that saves little.
func (s *store) squeezeNext(shard *shard, r *room) {
	block, states := len(shard.strides), 1<<s.blockShift
	plain, longest := shard.blocks[block], 0
	maskWords := (s.words + 7) / 8
	r.masks = lengthen(r.masks[:0], states*maskWords)
	clear(r.masks)
	for i := range states {
		state, masks, length := unsafe.Add(plain, i*s.bytes), r.masks[i*maskWords:], s.words
		for j := range s.words {
			w := *word(state, j)
			if j == s.words-1 {
				w &= s.lastMask
			}
			used := usedBytes(w)
			masks[j/8] |= uint64(used) << (j % 8 * 8)
			length += bits.OnesCount8(used)
		}
		longest = max(longest, length)
	}
	var squeezed unsafe.Pointer
	if longest <= s.bytes-s.bytes/5 {
		squeezed = s.arena.take(states*longest + slack)
	}
	if squeezed == nil {
		shard.strides = append(shard.strides, int32(s.bytes))
		return
	}
	for i := range states {
		state, to, masks := unsafe.Add(plain, i*s.bytes), unsafe.Add(squeezed, i*longest), r.masks[i*maskWords:][:maskWords]
		copyWords(to, address(masks), maskWords)
		next := s.words
		for j, mask := range masks {
			for ; mask != 0; mask, next = mask&(mask-1), next+1 {
				*byteAt(to, next) = *byteAt(state, 64*j+bits.TrailingZeros64(mask))
			}
		}
	}
	shard.blocks[block], shard.strides = squeezed, append(shard.strides, int32(longest))
	s.arena.giveBack(plain)
}

// usedBytes has a bit for each byte that is not zero.
func usedBytes(w uint64) uint8 {
	high := ((w&^highBits + ^uint64(highBits)) | w) & highBits
	return uint8(high >> 7 * 0x0102040810204080 >> 56)
}

func byteAt(at unsafe.Pointer, i int) *byte { return (*byte)(unsafe.Add(at, i)) }

// stored returns where any state of a log is, and how long. One that is shorter
// than s.bytes is squeezed.
func (s *store) stored(shard *shard, id int) (unsafe.Pointer, int) {
	shift, stride := s.blockShift&63, s.bytes
	if id>>shift < len(shard.strides) {
		stride = int(shard.strides[id>>shift])
	}
	return unsafe.Add(shard.blocks[id>>shift], id&(1<<shift-1)*stride), stride
}

// packed returns states that lie in one block. It restores squeezed ones at the
// end of spare.
func (s *store) packed(shard *shard, id, n int, spare *[]byte) []byte {
	from, stride := s.stored(shard, id)
	if stride == s.bytes {
		return unsafe.Slice((*byte)(from), n*s.bytes)
	}
	first := len(*spare)
	*spare = lengthen(*spare, n*s.bytes+slack)[:first+n*s.bytes]
	states := (*spare)[first:]
	clear(states)
	for i := range n {
		state, to, next := unsafe.Add(from, i*stride), address(states[i*s.bytes:]), s.words
		for j := 0; j < s.words; j += 8 {
			mask := *word(unsafe.Add(state, j), 0) & (1<<(8*min(s.words-j, 8)) - 1)
			for ; mask != 0; mask, next = mask&(mask-1), next+1 {
				*byteAt(to, 8*j+bits.TrailingZeros64(mask)) = *byteAt(state, next)
			}
		}
	}
	return states
}

// differs compares any state of a log with another. It is zero if they are equal.
func (s *store) differs(shard *shard, id int, state unsafe.Pointer, p *probe) uint64 {
	at, stride := s.stored(shard, id)
	if stride != s.bytes {
		p.spare = p.spare[:0]
		at = address(s.packed(shard, id, 1, &p.spare))
	}
	return s.difference(at, state)
}
