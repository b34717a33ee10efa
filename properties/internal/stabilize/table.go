package stabilize

import (
	"math/bits"
	"sync/atomic"

	"github.com/mc/mc/explorer/memory"
)

// A table has a cell for each configuration: unknown, one more than its worst
// case, or endless. A cell only ever gets one value, so that threads which race
// for it need no lock, and the finished table does not depend on their timing.
type table struct {
	words   []uint32
	width   uint // log2 of the bits in a cell
	endless uint32
}

const (
	unknown    = 0
	legitimate = 1
)

func newTable(budget *memory.Budget, size uint64, cellBits uint) (table, error) {
	words, err := memory.Make[uint32](budget, int(size/uint64(32/cellBits))+1)
	return table{words, uint(bits.TrailingZeros(cellBits)), 1<<cellBits - 1}, err
}

func (t *table) get(ordinal uint64) uint32 {
	bit := ordinal << (t.width & 7)
	return atomic.LoadUint32(&t.words[bit/32]) >> (bit % 32) & t.endless
}

// getAll is a loop of nothing but loads, so that its cache misses overlap.
func (t *table) getAll(cells []uint32, ordinals []uint64) {
	words, width, mask := t.words, t.width&7, t.endless
	for i, ordinal := range ordinals[:len(cells)] {
		bit := ordinal << width
		cells[i] = atomic.LoadUint32(&words[bit/32]) >> (bit % 32) & mask
	}
}

// set reports whether the cell was unknown.
func (t *table) set(ordinal uint64, cell uint32) bool {
	bit := ordinal << (t.width & 7)
	return atomic.OrUint32(&t.words[bit/32], cell<<(bit%32))>>(bit%32)&t.endless == unknown
}

// find returns the first ordinal from ordinal on whose cell has a value, or end.
func (t *table) find(cell uint32, ordinal, end uint64) uint64 {
	for ordinal < end && t.get(ordinal) != cell {
		ordinal++
	}
	return ordinal
}
