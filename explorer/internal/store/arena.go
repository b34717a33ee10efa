package store

import (
	"sync"
	"unsafe"

	"github.com/mc/mc/explorer/memory"
)

// An arena hands out blocks to all shards from common slabs, so that huge pages fill
// one after another, and a small search touches little.
type arena struct {
	budget *memory.Budget
	mutex  sync.Mutex
	slabs  [][]byte
	rest   []byte           // of the last slab
	total  int              // bytes of all slabs
	spare  []unsafe.Pointer // uncompressed blocks that were given back
}

func (a *arena) giveBack(block unsafe.Pointer) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.spare = append(a.spare, block)
}

// takeBlock is take for the size of an uncompressed block, which may be one that was given back.
func (a *arena) takeBlock(size int) (block unsafe.Pointer) {
	a.mutex.Lock()
	if last := len(a.spare) - 1; last >= 0 {
		block = a.spare[last]
		a.spare = a.spare[:last]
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
		a.slabs = append(a.slabs, slab)
		a.rest = slab
		a.total += len(slab)
	}
	block := address(a.rest)
	a.rest = a.rest[size:]
	return block
}

func (a *arena) free() {
	for _, slab := range a.slabs {
		memory.Free(a.budget, slab)
	}
	a.slabs, a.rest, a.spare = nil, nil, nil
	a.total = 0
}
