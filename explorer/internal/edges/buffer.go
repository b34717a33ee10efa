package edges

import (
	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/internal/store"
	"github.com/mc/mc/model/system"
)

// A Buffer holds one task's part of a Table, until the task's successors are inserted and so have Refs.
type Buffer struct {
	outbox *store.Outbox

	// For each state.
	firsts []uint64
	refs   []store.Ref
	status []system.Status
	atoms  []uint64
	// For each edge.
	offsets []uint64 // of its target, in the outbox
	labels  []system.LabelID

	labelBits             system.LabelID // the union of the labels' bits
	firstState, firstEdge int            // where the states and edges go in the table
}

// NewBuffer returns a buffer for the task that has an outbox.
func NewBuffer(outbox *store.Outbox) *Buffer { return &Buffer{outbox: outbox} }

// Reset empties the buffer.
func (b *Buffer) Reset() {
	b.firsts = b.firsts[:0]
	b.refs = b.refs[:0]
	b.status = b.status[:0]
	b.atoms = b.atoms[:0]
	b.offsets = b.offsets[:0]
	b.labels = b.labels[:0]
}

// HeapWords is about how much of the Go heap the buffer takes.
func (b *Buffer) HeapWords() int { return 2 * cap(b.offsets) }

// AddCells notes the states that are expanded next.
func (b *Buffer) AddCells(cells []level.Cell) {
	for _, c := range cells {
		for i := range c.Count {
			b.refs = append(b.refs, store.RefOf(c.Shard, c.First+i))
		}
	}
}

// AddStates notes the status and atoms of a batch's sources. A batch of start states has none.
func (b *Buffer) AddStates(batch *system.Batch, atomWords int) {
	b.status = append(b.status, batch.Status[:len(batch.Ends)]...)
	b.atoms = append(b.atoms, batch.Atoms[:len(batch.Ends)*atomWords]...)
}

// AddEdges notes a batch's edges, and adds all their targets to the outbox.
func (b *Buffer) AddEdges(batch *system.Batch, packing *store.Packing) (err error) {
	edges := uint32(0)
	for _, end := range batch.Ends {
		b.firsts = append(b.firsts, uint64(len(b.offsets))+uint64(edges))
		edges = end
	}
	if len(batch.Labels) > 0 {
		b.labels = append(b.labels, batch.Labels[:edges]...)
		for _, label := range batch.Labels[:edges] {
			b.labelBits |= label
		}
	}
	b.offsets, err = b.outbox.AddAll(packing, batch.Targets[:int(edges)*packing.Words], b.offsets)
	return err
}
