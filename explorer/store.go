package explorer

import (
	"math/bits"
	"sync/atomic"

	"github.com/mc/mc/explorer/memory"
)

// A store is the set of visited states, or one rank's part of it.
type store struct {
	packing
	// A log is made of blocks of 1<<blockShift states.
	blockShift uint
	// The tables grow together. They are rebuilt from the logs, so the old index
	// is never needed beside the new.
	index    index
	budget   *memory.Budget
	pool     *pool
	own      []shard // this rank's, from firstOwn on
	firstOwn int
	rooms    []room // for each thread

	disk        *disk // nil without a scratch folder or a checkpoint
	pinned      bool  // states must stay in memory
	spilled     bool
	windowBytes int
	giveUp      func() error // ends a long task

	// The insertion under way.
	boxes    []*outbox
	lists    []int // those that any box has states in
	numbered bool  // replace each state's first word by its place
	warming  bool  // read each table in order before using it
	starved  atomic.Bool
	inserter func(thread, task int)

	shards [shardCount]shard
	grown  shardSet // the shards that may have grown during this level
	arena  arena
}

// A room is what one thread needs for its work on a shard.
type room struct {
	probe
	buffer           []byte
	hashed, repeated bitSet
	masks            []uint64
}

func newStore(p packing, budget *memory.Budget, pool *pool, first, end int) *store {
	s := &store{packing: p, budget: budget, pool: pool, firstOwn: first, rooms: make([]room, pool.size)}
	s.own, s.arena.budget, s.inserter = s.shards[first:end], budget, s.insertList
	// Half-empty blocks should waste only a small part of the budget.
	blockStates := min(8<<10, budget.Limit()/shardCount/16) / int64(p.bytes)
	s.blockShift = uint(bits.Len64(uint64(blockStates / 2)))
	return s
}

func (s *store) owns(shard int) bool { return uint(shard-s.firstOwn) < uint(len(s.own)) }

// resizeIndex gives each table at least as many buckets as it had. If it gives up,
// the index is of no more use.
func (s *store) resizeIndex(buckets uint64) (err error) {
	x := indexShape(s.firstOwn, buckets)
	size := x.tableBytes() * len(s.own)
	if x.memory, err = memory.Resize(s.budget, s.index.memory, size); err != nil {
		return err
	}
	s.index = x
	tasks := min(len(s.own), 1+size/(2*memory.LeastMapping))
	return s.pool.try(tasks, func(thread, task int) error {
		for i := task * len(s.own) / tasks; i < (task+1)*len(s.own)/tasks; i++ {
			if s.own[i].count > 0 {
				if err := s.giveUp(); err != nil {
					return err
				}
			}
			s.reindex(s.firstOwn+i, &s.rooms[thread].probe)
		}
		return nil
	})
}

// growIndex returns a *MemoryError if the tables cannot be made usefully larger.
func (s *store) growIndex() error {
	x := &s.index
	wanted := x.buckets * 3 / 2
	switch size := len(x.memory); {
	case size < memory.HugePage:
		wanted = x.buckets * 4
	case size < 8*memory.HugePage:
		wanted = x.buckets * 2
	}
	// Near the limit, logs and tables should run out together.
	spare := float64(s.budget.Left()) + float64(len(x.memory)+s.arena.total)
	perBucket := float64(x.bucketBytes) + float64(x.capacity()*s.bytes)/float64(x.buckets)
	wanted = uint64(min(float64(wanted), spare/perBucket/float64(len(s.own)), 1<<32/bucketSlots))
	// What the logs have reserved but not filled is no use to the tables.
	wanted = min(wanted, x.buckets+uint64(max(s.budget.Left(), 0))*3/4/x.bucketBytes/uint64(len(s.own)))
	if wanted <= x.buckets+x.buckets/16 {
		return s.budget.Exhausted()
	}
	return s.resizeIndex(wanted)
}

// dropIndex ends insertion. The states can still be read.
func (s *store) dropIndex() {
	memory.Free(s.budget, s.index.memory)
	s.index.memory = nil
}

// insert empties the boxes, in order, into the shards. Their lists must be alike.
func (s *store) insert(boxes []*outbox) error {
	var used shardSet
	words := 0
	for _, box := range boxes {
		used.addAll(&box.used)
		words += box.words
	}
	s.boxes, s.lists = boxes, s.lists[:0]
	for list := range used.all() {
		s.lists = append(s.lists, list)
	}
	for {
		s.warming = 3*words > len(s.index.memory)/cacheLine*s.words
		s.pool.run(len(s.lists), s.inserter)
		for i := range s.rooms {
			s.grown.addAll(&s.rooms[i].grown)
			s.rooms[i].grown = shardSet{}
		}
		if !s.starved.Load() {
			return nil
		}
		s.starved.Store(false)
		if err := s.relieve(); err != nil {
			return err
		}
	}
}

// relieve makes room for more states: in the index if it can, and else on disk.
func (s *store) relieve() error {
	if s.indexFull() {
		if err := s.growIndex(); memory.Shortage(err) == nil {
			return err
		}
	}
	return s.evict()
}

func (s *store) indexFull() bool {
	for i := range s.own {
		if s.own[i].count == s.index.capacity() {
			return true
		}
	}
	return false
}

// insertList goes on where it last ran out of room.
func (s *store) insertList(thread, task int) {
	list, probe, shift := s.lists[task], &s.rooms[thread].probe, s.boxes[0].listShift
	if s.warming && s.owns(list<<shift) {
		probe.sink += warm(s.index.tables(list<<shift, (list+1)<<shift))
	}
	for _, box := range s.boxes {
		for l := &box.lists[list]; l.taken < len(l.pieces); l.taken++ {
			piece := &l.pieces[l.taken]
			if piece.end-piece.start > cacheLine {
				probe.sink += warm(bytesOf(box.data[piece.start:piece.end]))
			}
			for piece.start < piece.end {
				states := box.data[piece.start:min(piece.end, piece.start+batchStates*s.words)]
				n := s.insertBatch(states, probe)
				if s.numbered {
					for i, id := range probe.ids[:n] {
						states[i*s.words] = uint64(id)<<8 | uint64(shardOf(probe.hashes[i]))
					}
				}
				if piece.start += n * s.words; n*s.words < len(states) {
					s.starved.Store(true)
					return
				}
			}
		}
	}
}

// settledStates counts the states known to be distinct.
func (s *store) settledStates() (n int64) {
	for i := range s.own {
		n += s.own[i].settled()
	}
	return n
}
