package explorer

import (
	"iter"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/mc/mc/explorer/memory"
)

// shardCount is fixed, because the shards decide the order of states. Threads,
// files and ranks all divide their work by them.
const shardCount = 256

// A shard holds the states whose hashes begin alike, in the order of their first
// arrival. A state's position in that order never changes once it is settled.
type shard struct {
	// The log holds count states, from position evicted on. Log and table are
	// known to have room for at least so many.
	blocks      []unsafe.Pointer
	count, room int
	strides     []int32 // the bytes of each state, for the blocks that squeezing has seen
	// evicted <= saved <= settled(), where the states before saved are in extents.
	evicted, saved int64
	sifted         int64
	// queued is where the level that is being found begins.
	queued int64

	extents []extent
	// window holds evicted states, from position windowFirst, that are being read.
	window      []byte
	windowFirst int64
}

// settled is the position before which states are known to be distinct.
func (s *shard) settled() int64 {
	if s.evicted == 0 {
		return int64(s.count)
	}
	return s.sifted
}

// at returns the place of a state that is not yet expanded, or is narrow.
func (s *store) at(shard *shard, id int) unsafe.Pointer {
	shift := s.blockShift & 63
	return unsafe.Add(shard.blocks[id>>shift], id&(1<<shift-1)*s.bytes)
}

// run returns how many of n states from id on lie in the same block.
func (s *store) run(id, n int) int { return min(n, (id>>s.blockShift+1)<<s.blockShift-id) }

// plain is at for several states in one block.
func (s *store) plain(shard *shard, id, n int) []byte {
	return unsafe.Slice((*byte)(s.at(shard, id)), n*s.bytes)
}

// A stretch is states that lie one after another.
type stretch struct {
	packed []byte
	states int
}

// stretch returns as many of n states, from a position on, as lie together.
// Evicted ones must be in the window.
func (s *store) stretch(shard *shard, position int64, n int, spare *[]byte) stretch {
	id := int(position - shard.evicted)
	if id < 0 {
		n = min(n, -id)
		return stretch{shard.window[int(position-shard.windowFirst)*s.bytes:][:n*s.bytes], n}
	}
	n = s.run(id, n)
	return stretch{s.packed(shard, id, n, spare), n}
}

// makeRoom reports whether log and table can hold so many states.
func (s *store) makeRoom(shard *shard, states int) bool {
	if states > s.index.capacity() {
		return false
	}
	for len(shard.blocks)<<s.blockShift < states {
		block := s.arena.takeBlock(s.bytes<<s.blockShift + slack)
		if block == nil {
			return false
		}
		shard.blocks = append(shard.blocks, block)
	}
	shard.room = min(len(shard.blocks)<<s.blockShift, s.index.capacity())
	return true
}

// An arena deals blocks to all shards from common slabs, so that huge pages fill
// one after another, and a small search touches little.
type arena struct {
	budget *memory.Budget
	mutex  sync.Mutex
	slabs  [][]byte
	rest   []byte
	total  int
	spare  []unsafe.Pointer // plain blocks that were given back
}

func (a *arena) giveBack(block unsafe.Pointer) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.spare = append(a.spare, block)
}

// takeBlock is take for the size of a plain block.
func (a *arena) takeBlock(size int) (block unsafe.Pointer) {
	a.mutex.Lock()
	if last := len(a.spare) - 1; last >= 0 {
		block, a.spare = a.spare[last], a.spare[:last]
	}
	a.mutex.Unlock()
	if block == nil {
		block = a.take(size)
	}
	return block
}

// take returns nil when the budget is spent.
func (a *arena) take(size int) unsafe.Pointer {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.rest) < size {
		wanted := max(4*a.total, memory.LeastMapping)
		if wanted > memory.HugePage/2 {
			wanted = max(memory.HugePage, a.total/32&^(memory.HugePage-1))
		}
		slab, err := memory.Make[byte](a.budget, max(size, int(min(int64(wanted), a.budget.Left()/2))))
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
		memory.Free(a.budget, slab)
	}
	a.slabs, a.rest, a.spare, a.total = nil, nil, nil, 0
}

// A shardSet lets a level of few states cost little, however many shards there are.
type shardSet [shardCount / 64]uint64

func (s *shardSet) add(shard uint8) { s[shard>>6] |= 1 << (shard & 63) }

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
