package store

import (
	"iter"

	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/memory"
)

// Ranks exchange successors row by row of the frontier, to keep the order of the search. So a sender's Outbox
// remembers where each row ends, and the receiver's Inbox is filled from packed states.

// EndRow notes that the successors of a row are complete. The outbox must be sealed, and have a list for each shard.
func (o *Outbox) EndRow() {
	for i := range o.lists {
		o.rowEnds = append(o.rowEnds, len(o.lists[i].segments))
	}
}

// A Row is the successors that one row of the frontier has in one shard.
type Row struct {
	Words int

	data     []uint64
	segments []segment
}

// Rows yields, in order, what each row of each outbox has in a shard.
func Rows(outboxes []*Outbox, shard int) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, o := range outboxes {
			first := 0
			for at := shard; at < len(o.rowEnds); at += level.ShardCount {
				row := Row{data: o.data, segments: o.lists[shard].segments[first:o.rowEnds[at]]}
				for _, segment := range row.segments {
					row.Words += segment.end - segment.start
				}
				if !yield(row) {
					return
				}
				first = o.rowEnds[at]
			}
		}
	}
}

// Pack writes the row's states at the start of to, which needs Padding after them, and returns the rest of it.
func (r Row) Pack(p *Packing, to []byte) []byte {
	for _, segment := range r.segments {
		p.pack(address(to), r.data[segment.start:segment.end])
		to = to[(segment.end-segment.start)/p.Words*p.Bytes:]
	}
	return to
}

// An Inbox collects packed states that are already sorted by shard. Each round calls Reset, Expect for each shard,
// Allocate, Unpack for all states, and Seal.
type Inbox struct{ outbox *Outbox }

// NewInbox returns an inbox that takes its array from a budget.
func NewInbox(budget *memory.Budget) Inbox { return Inbox{NewOutbox(budget)} }

// Reset empties the inbox.
func (in Inbox) Reset() { in.outbox.Reset(Partition{}) }

// Expect says that at most so many words will come for a shard.
func (in Inbox) Expect(shard, words int) {
	o := in.outbox
	o.used.add(uint8(shard))
	o.chunks[shard].segment = segment{o.Words, o.Words}
	o.Words += words
}

// Allocate makes room for all that is expected.
func (in Inbox) Allocate() error {
	o := in.outbox
	if err := o.reserve(o.Words); err != nil {
		return err
	}
	o.data = o.data[:o.Words]
	return nil
}

// Unpack adds so many states from the start of packed, and returns the rest of it. Different shards may be filled at
// the same time.
func (in Inbox) Unpack(p *Packing, shard int, packed []byte, states int) []byte {
	c := &in.outbox.chunks[shard]
	p.unpack(in.outbox.data[c.end:][:states*p.Words], address(packed))
	c.end += states * p.Words
	return packed[states*p.Bytes:]
}

// Seal returns the states, ready for Store.Insert.
func (in Inbox) Seal() *Outbox {
	in.outbox.Seal()
	return in.outbox
}
