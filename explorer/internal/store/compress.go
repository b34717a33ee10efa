package store

import (
	"math/bits"
	"unsafe"

	"github.com/mc/mc/explorer/internal/level"
)

// A wide state is mostly the unused slots of links and collections, which are
// zero. Once all states of a block are expanded they are seldom read, so the block
// is compressed: each state becomes a mask, with a bit for each of its bytes, and then
// the bytes that are not zero. All states of a block take the room of the longest, so
// that one can still be found by its id.

// Shorter states gain too little, and a smaller store is not worth the time.
const (
	leastCompressedBytes = 33
	leastCompressedStore = 4 << 20
)

// compressExpanded compresses the blocks before the level that begins.
func (s *Store) compressExpanded(frontier *level.Level) {
	if s.Bytes < leastCompressedBytes || int64(s.arena.total) < min(leastCompressedStore, s.budget.Limit()/4) {
		return
	}
	// blocksBefore counts the whole blocks of a shard that come before the frontier.
	blocksBefore := func(span level.Span) int {
		return int((span.First - s.shards[span.Shard].evicted) >> s.blockShift)
	}
	var due []level.Span
	for _, span := range frontier.Spans {
		if s.owns(span.Shard) && len(s.shards[span.Shard].strides) < blocksBefore(span) {
			due = append(due, span)
		}
	}
	s.pool.Run(len(due), func(thread, i int) {
		shard := &s.shards[due[i].Shard]
		for len(shard.strides) < blocksBefore(due[i]) {
			s.compressNext(shard, &s.workspaces[thread])
		}
	})
}

// compressNext compresses a shard's first plain block, unless that saves little.
func (s *logs) compressNext(shard *shard, r *workspace) {
	block, states := len(shard.strides), 1<<s.blockShift
	plain, longest := shard.blocks[block], 0
	maskWords := (s.Words + 7) / 8
	r.masks = lengthen(r.masks[:0], states*maskWords)
	clear(r.masks)
	for i := range states {
		state, masks := unsafe.Add(plain, i*s.Bytes), r.masks[i*maskWords:]
		length := s.Words // the mask has a byte for each word
		for j := range s.Words {
			w := *word(state, j)
			if j == s.Words-1 {
				w &= s.lastMask
			}
			used := usedBytes(w)
			masks[j/8] |= uint64(used) << (j % 8 * 8)
			length += bits.OnesCount8(used)
		}
		longest = max(longest, length)
	}
	var compressed unsafe.Pointer
	if longest <= s.Bytes-s.Bytes/5 {
		compressed = s.arena.take(states*longest + Padding)
	}
	if compressed == nil {
		shard.strides = append(shard.strides, int32(s.Bytes))
		return
	}
	for i := range states {
		state, to := unsafe.Add(plain, i*s.Bytes), unsafe.Add(compressed, i*longest)
		masks := r.masks[i*maskWords:][:maskWords]
		copyWords(to, address(masks), maskWords)
		next := s.Words
		for j, mask := range masks {
			for ; mask != 0; mask &= mask - 1 {
				*byteAt(to, next) = *byteAt(state, 64*j+bits.TrailingZeros64(mask))
				next++
			}
		}
	}
	shard.blocks[block] = compressed
	shard.strides = append(shard.strides, int32(longest))
	s.arena.giveBack(plain)
}

// usedBytes has a bit for each byte that is not zero.
func usedBytes(w uint64) uint8 {
	high := ((w&^highBits + ^uint64(highBits)) | w) & highBits
	return uint8(high >> 7 * 0x0102040810204080 >> 56)
}

// StoredBytes returns how much memory the state with an id takes in a shard's log: less than Bytes if it is compressed.
func (s *Store) StoredBytes(shard, id int) int {
	_, bytes := s.stored(&s.shards[shard], id)
	return bytes
}

// stored returns where any state of a log is, and how long. One that is shorter
// than s.Bytes is compressed.
func (s *logs) stored(shard *shard, id int) (unsafe.Pointer, int) {
	shift, stride := s.blockShift&63, s.Bytes
	if id>>shift < len(shard.strides) {
		stride = int(shard.strides[id>>shift])
	}
	return unsafe.Add(shard.blocks[id>>shift], id&(1<<shift-1)*stride), stride
}

// packed returns states that lie in one block. It restores compressed ones at the
// end of spare.
func (s *logs) packed(shard *shard, id, n int, spare *[]byte) []byte {
	from, stride := s.stored(shard, id)
	if stride == s.Bytes {
		return unsafe.Slice((*byte)(from), n*s.Bytes)
	}
	first := len(*spare)
	*spare = lengthen(*spare, n*s.Bytes+Padding)[:first+n*s.Bytes]
	states := (*spare)[first:]
	clear(states)
	for i := range n {
		state, to, next := unsafe.Add(from, i*stride), address(states[i*s.Bytes:]), s.Words
		for j := 0; j < s.Words; j += 8 {
			mask := *word(unsafe.Add(state, j), 0) & (1<<(8*min(s.Words-j, 8)) - 1)
			for ; mask != 0; mask &= mask - 1 {
				*byteAt(to, 8*j+bits.TrailingZeros64(mask)) = *byteAt(state, next)
				next++
			}
		}
	}
	return states
}

// differs compares any state of a log with another. It is zero if they are equal.
func (s *logs) differs(shard *shard, id int, state unsafe.Pointer, p *lookups) uint64 {
	at, stride := s.stored(shard, id)
	if stride != s.Bytes {
		p.spare = p.spare[:0]
		at = address(s.packed(shard, id, 1, &p.spare))
	}
	return s.difference(at, state)
}
