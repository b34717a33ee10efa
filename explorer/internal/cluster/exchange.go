package cluster

import (
	"encoding/binary"
	"math/bits"

	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/internal/pool"
	"github.com/mc/mc/explorer/internal/store"
	"github.com/mc/mc/explorer/memory"
)

// An Exchange sends a round's successors to the ranks that own them. Each round calls Prepare, Send and Unpack.
//
// Each rank expands its part of every row of the frontier. To keep the order of the search, a shard must receive
// its states in order of row, and within a row in order of rank. So a message has a section for each of the
// receiver's shards. A section has its length, then for each row a count and that many packed states, and then
// padding.
type Exchange struct {
	group   *Group
	packing *store.Packing
	pool    *pool.Pool
	budget  *memory.Budget

	outgoing []byte                    // all messages, one after another
	sections [level.ShardCount + 1]int // where each shard's section begins there
	messages [][]byte                  // the part of outgoing for each rank

	received [level.ShardCount][][]byte // for each shard, what is left of the section from each rank
	inbox    store.Inbox
}

// lengthBytes is the size of the length that begins a section.
const lengthBytes = 8

// NewExchange returns an exchange that takes its buffers from a budget.
func NewExchange(group *Group, packing *store.Packing, threads *pool.Pool, budget *memory.Budget) *Exchange {
	return &Exchange{
		group: group, packing: packing, pool: threads, budget: budget,
		messages: make([][]byte, group.Size()), inbox: store.NewInbox(budget),
	}
}

// HeapWords is about how much of the Go heap the transport takes: as much arrives there as is sent.
func (x *Exchange) HeapWords() int { return cap(x.outgoing) / 8 }

// Prepare makes room for the messages. It is a step of its own because it can fail on one rank, which the others
// must learn before they Send.
func (x *Exchange) Prepare(outboxes []*store.Outbox) (err error) {
	for shard := range level.ShardCount {
		size := lengthBytes + store.Padding
		for row := range store.Rows(outboxes, shard) {
			states := row.Words / x.packing.Words
			countBytes := (bits.Len(uint(states|1)) + 6) / 7
			size += countBytes + states*x.packing.Bytes
		}
		x.sections[shard+1] = x.sections[shard] + size
	}
	x.outgoing, err = memory.Extend(x.budget, x.outgoing[:0], x.sections[level.ShardCount])
	return err
}

// Send sends the outboxes, and returns the message from each rank.
func (x *Exchange) Send(outboxes []*store.Outbox) ([][]byte, error) {
	for rank := range x.messages {
		first, end := x.group.Shards(rank)
		x.messages[rank] = x.outgoing[x.sections[first]:x.sections[end]]
	}
	x.forShards(0, level.ShardCount, func(shard int) {
		section := x.outgoing[x.sections[shard]:x.sections[shard+1]]
		binary.LittleEndian.PutUint64(section, uint64(len(section)-lengthBytes))
		section = section[lengthBytes:]
		for row := range store.Rows(outboxes, shard) {
			countBytes := binary.PutUvarint(section, uint64(row.Words/x.packing.Words))
			section = row.Pack(x.packing, section[countBytes:])
		}
	})
	return x.group.allToAll(x.messages)
}

// Unpack returns the states of the messages from a round of so many rows, ready to be inserted.
func (x *Exchange) Unpack(messages [][]byte, rows int) (*store.Outbox, error) {
	x.inbox.Reset()
	first, end := x.group.Shards(x.group.Rank())
	for shard := first; shard < end; shard++ {
		x.received[shard] = x.received[shard][:0]
		mostStates := 0
		for rank, message := range messages {
			size := binary.LittleEndian.Uint64(message)
			message = message[lengthBytes:]
			x.received[shard] = append(x.received[shard], message[:size])
			messages[rank] = message[size:]
			mostStates += (int(size) - rows - store.Padding) / x.packing.Bytes // a count takes a byte or more
		}
		x.inbox.Expect(shard, mostStates*x.packing.Words)
	}
	if err := x.inbox.Allocate(); err != nil {
		return nil, err
	}
	x.forShards(first, end, func(shard int) {
		sections := x.received[shard]
		for range rows {
			for rank, section := range sections {
				count, countBytes := binary.Uvarint(section)
				sections[rank] = x.inbox.Unpack(x.packing, shard, section[countBytes:], int(count))
			}
		}
	})
	return x.inbox.Seal(), nil
}

// forShards works on a range of shards in parallel.
func (x *Exchange) forShards(first, end int, work func(shard int)) {
	tasks, shards := x.pool.Size(), end-first
	x.pool.Run(tasks, func(_, task int) {
		for i := task * shards / tasks; i < (task+1)*shards/tasks; i++ {
			work(first + i)
		}
	})
}
