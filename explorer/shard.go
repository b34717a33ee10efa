package explorer

import (
	"iter"
	"math/bits"
	"sync"
	"unsafe"
)

// shardCount is fixed, because the shards decide the order of states. Threads,
// files and ranks all divide their work by them.
const shardCount = 256

// A shard holds the states whose hashes begin alike, in the order of their first
// arrival. A state's position in that order never changes once it is settled.
type shard struct {
	packing
	table table

	// The log: the states from position evicted on, in blocks of 1<<blockShift.
	blocks     []unsafe.Pointer
	blockShift uint
	count      int

	// evicted <= saved <= settled <= evicted+count, where the states before
	// saved are in extents, and those before settled are known to be distinct.
	evicted, saved, settled int64
	extents                 []extent
	// window holds evicted states, from position windowFirst, that are being read.
	window      []byte
	windowFirst int64

	// queued is where the level that is being found begins.
	queued int64
}

// at returns the place of a state in the log.
func (s *shard) at(id int) unsafe.Pointer {
	shift := s.blockShift & 63
	return unsafe.Add(s.blocks[id>>shift], id&(1<<shift-1)*s.bytes)
}

// run returns how many of n states from id on lie in the same block.
func (s *shard) run(id, n int) int { return min(n, (id>>s.blockShift+1)<<s.blockShift-id) }

// read unpacks states from a position on. Evicted ones must be in the window.
func (s *shard) read(states []uint64, position int64) {
	for left := len(states) / s.words; left > 0; {
		var n int
		var from unsafe.Pointer
		if id := int(position - s.evicted); id < 0 {
			n = min(left, -id)
			from = address(s.window[int(position-s.windowFirst)*s.bytes:][:n*s.bytes])
		} else {
			n, from = s.run(id, left), s.at(id)
		}
		s.unpack(states[:n*s.words], from)
		states, position, left = states[n*s.words:], position+int64(n), left-n
	}
}

// makeRoom returns for how many more states, up to n, log and table have room.
func (s *shard) makeRoom(n int, from *arena) int {
	n = min(n, s.table.capacity()-s.count)
	for len(s.blocks)<<s.blockShift < s.count+n {
		block := from.take(s.bytes<<s.blockShift + slack)
		if block == nil {
			return len(s.blocks)<<s.blockShift - s.count
		}
		s.blocks = append(s.blocks, block)
	}
	return n
}

// An arena deals blocks to all shards from common slabs, so that huge pages fill
// one after another, and a small search touches little.
type arena struct {
	budget *Budget
	mutex  sync.Mutex
	slabs  [][]byte
	rest   []byte
	total  int
}

// take returns nil when the budget is spent.
func (a *arena) take(size int) unsafe.Pointer {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.rest) < size {
		wanted := max(4*a.total, leastMapping)
		if wanted > hugePage/2 {
			wanted = max(hugePage, a.total/32&^(hugePage-1))
		}
		slab, err := Make[byte](a.budget, max(size, int(min(int64(wanted), a.budget.left()/2))))
		if err != nil {
			return nil
		}
		a.slabs, a.rest, a.total = append(a.slabs, slab), slab, a.total+len(slab)
	}
	block := address(a.rest)
	a.rest = a.rest[size:]
	return block
}

func (a *arena) free() {
	for _, slab := range a.slabs {
		Free(a.budget, slab)
	}
	a.slabs, a.rest, a.total = nil, nil, 0
}

// A shardSet lets a level of few states cost little, however many shards there are.
type shardSet [shardCount / 64]uint64

func (s *shardSet) add(shard uint8) { s[shard>>6] |= 1 << (shard & 63) }

func (s *shardSet) has(shard int) bool { return s[shard>>6]>>(shard&63)&1 != 0 }

func (s *shardSet) addAll(other *shardSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *shardSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, members := range s {
			for ; members != 0; members &= members - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(members)) {
					return
				}
			}
		}
	}
}
