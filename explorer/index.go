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

func home(hash, buckets uint64) uint64 { return uint64(uint32(hash>>24)) * buckets >> 32 }

func (t *table) home(hash uint64) uint64 { return home(hash, t.buckets) }

func (t *table) after(bucket uint64) uint64 {
	if bucket++; bucket == t.buckets {
		return 0
	}
	return bucket
}

func (t *table) bucket(i uint64) unsafe.Pointer { return unsafe.Add(t.start, i*t.bucketBytes()) }

func (t *table) tags(bucket unsafe.Pointer) *uint64 { return word(bucket, int(t.idBytes)) }

// id points at the number in the first slot of a set, or in the last if it is empty.
func (t *table) id(bucket unsafe.Pointer, slots uint64) *uint32 {
	return (*uint32)(unsafe.Add(bucket, uint64(bits.TrailingZeros64(slots|1<<63)>>3)*t.idBytes))
}

func tagOf(hash uint64) uint64 { return max(hash>>16&0xff, 1) }

// zeros is the set of slots whose byte is zero, as their high bits. The first is
// exact; later ones may be spurious.
func zeros(tags uint64) uint64 { return (tags - lowBits) &^ tags & highBits }

// suggestion is the number in the first slot whose tag matches. Without one it is
// 0, a state that stays in the cache.
func (t *table) suggestion(bucket unsafe.Pointer, tag uint64) uint32 {
	same := zeros(*t.tags(bucket) ^ tag*lowBits)
	return *t.id(bucket, same) & t.idMask & -uint32(nonzero(same))
}

// occupy takes the first free slot of a bucket that has one.
func (t *table) occupy(bucket unsafe.Pointer, tag uint64, id int) {
	tags := t.tags(bucket)
	old := *tags
	slot := uint64(bits.Len64(old)+7) >> 3
	// The last number overlaps the first tag, so the tags are written after it.
	*(*uint32)(unsafe.Add(bucket, slot*t.idBytes)) = uint32(id)
	*tags = old | tag<<(8*slot&63)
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
func (s *shard) reindex(p *probe) {
	t := s.table
	clear(unsafe.Slice((*byte)(t.start), t.buckets*t.bucketBytes()))
	for first := 0; first < s.count; {
		hashes := p.hashes[:s.run(first, min(s.count-first, batchStates))]
		s.hashRun(hashes, s.at(first))
		for _, hash := range hashes {
			i := t.home(hash)
			for *t.tags(t.bucket(i))>>56 != 0 {
				i = t.after(i)
			}
			t.occupy(t.bucket(i), tagOf(hash), first)
			first++
		}
	}
}

// batchStates is how many lookups have their cache misses overlapped.
const batchStates = 128

// A probe is one thread's room for a batch of lookups.
type probe struct {
	hashes      [batchStates]uint64
	overflowing [batchStates]uint64
	ids         [batchStates]uint32
	open        [batchStates]uint8 // the lookups that the first guess did not settle
	sink        uint64             // keeps alive the loads that only warm the cache
}

const cacheLine = 64

// warm reads the whole table in order, which is several times quicker than
// missing the cache on most of its lines.
func (t *table) warm() (sink uint64) {
	for at, end := uint64(0), t.buckets*t.bucketBytes(); at < end; at += cacheLine {
		sink += *word(unsafe.Add(t.start, at), 0)
	}
	return sink
}

// insert adds, in order, those of at most batchStates states that are new, and
// leaves the numbers of all in p.ids. There must be room for them all.
//
// It first guesses each state's number from the tags, and checks the guesses.
// Those loops are short, and have no branch that depends on a load, so that the
// processor has many misses in flight. They settle most repeats.
func (s *shard) insert(states []uint64, p *probe, warm bool) {
	t, words, from := &s.table, s.words, address(states)
	n := s.hashAll(&p.hashes, states)
	if !warm {
		p.sink += t.touch(p.hashes[:n])
	}
	t.guess(p.hashes[:n], &p.ids)
	open := uint(n)
	switch {
	case s.count == 0:
		for i := range n {
			p.open[i] = uint8(i)
		}
	case words == 1:
		open = s.checkNarrowGuesses(states, p)
	default:
		open = s.checkGuesses(from, n, p)
	}
	if !warm || words > 1 {
		p.sink += s.touchOverflow(p, open)
	}
	for _, i := range p.open[:open] {
		state, hash := unsafe.Add(from, 8*int(i)*words), p.hashes[i%batchStates]
		// Mostly the state is new, no tag matches, and its own bucket has room.
		id, bucket, tag := -1, t.bucket(t.home(hash)), tagOf(hash)
		if tags := *t.tags(bucket); zeros(tags^tag*lowBits)|tags>>56 != 0 {
			id, bucket = s.find(state, hash)
		}
		if id < 0 {
			id = s.count
			s.count++
			t.occupy(bucket, tag, id)
			copyWords(s.at(id), state, words)
		}
		p.ids[i%batchStates] = uint32(id)
	}
}

// The loops below are not inlined, so that each has the registers to itself.

//go:noinline
func (t *table) touch(hashes []uint64) (sink uint64) {
	tags, buckets, size := unsafe.Pointer(t.tags(t.start)), t.buckets, t.bucketBytes()
	for _, hash := range hashes {
		sink += *word(unsafe.Add(tags, home(hash, buckets)*size), 0)
	}
	return sink
}

//go:noinline
func (t *table) guess(hashes []uint64, ids *[batchStates]uint32) {
	for i, hash := range hashes {
		ids[uint(i)%batchStates] = t.suggestion(t.bucket(t.home(hash)), tagOf(hash))
	}
}

// checkGuesses lists in p.open the states that are not as guessed, and counts them.
func (s *shard) checkGuesses(states unsafe.Pointer, n int, p *probe) (open uint) {
	sink, words := p.sink, s.words
	for _, id := range p.ids[:n] {
		at := s.at(int(id))
		sink += *word(at, 0) + *word(at, words-1)
	}
	p.sink = sink
	for i, id := range p.ids[:n] {
		p.open[open%batchStates] = uint8(i)
		open += uint(nonzero(s.difference(s.at(int(id)), unsafe.Add(states, 8*i*words))))
	}
	return open
}

// touchOverflow brings into the cache what find will read for the open states
// whose own bucket is full: the next one, and the state that it suggests.
//
//go:noinline
func (s *shard) touchOverflow(p *probe, open uint) (sink uint64) {
	t, n := &s.table, uint(0)
	for _, i := range p.open[:open] {
		hash := p.hashes[i%batchStates]
		p.overflowing[n%batchStates] = hash
		n += uint(nonzero(*t.tags(t.bucket(t.home(hash))) >> 56))
	}
	for _, hash := range p.overflowing[:n] {
		at := s.at(int(t.suggestion(t.bucket(t.after(t.home(hash))), tagOf(hash))))
		sink += *word(at, 0) + *word(at, s.words-1)
	}
	return sink
}

// nonzero is 1 or 0, without a branch.
func nonzero(x uint64) int {
	if x != 0 {
		return 1
	}
	return 0
}
