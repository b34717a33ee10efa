package explorer

import (
	"math"
	"math/bits"
	"sync/atomic"
)

// A store is the set of visited states, or one rank's part of it.
type store struct {
	packing
	budget *Budget
	pool   *pool
	shards [shardCount]shard
	own    []shard // this rank's, from firstOwn on
	arena  arena
	// index holds the tables of all own shards, which grow together. They are
	// rebuilt from the logs, so the old index is never needed beside the new.
	index       []byte
	firstOwn    int
	grown       shardSet // the shards that may have grown during this level
	rooms       []room   // for each thread
	disk        *disk    // nil without a scratch folder or a checkpoint
	pinned      bool     // states must stay in memory
	spilled     bool
	windowBytes int
	giveUp      func() error // ends a long read of the disk

	// The insertion under way.
	boxes    []*outbox
	arrivals shardSet
	arriving int  // states
	numbered bool // replace each state's first word by its place
	starved  atomic.Bool
	inserter func(thread, task int)
}

// A room is what one thread needs for its work on a shard.
type room struct {
	probe
	buffer           []byte
	hashed, repeated bitSet
}

func newStore(p packing, budget *Budget, pool *pool, first, end int) *store {
	s := &store{packing: p, budget: budget, pool: pool, firstOwn: first, rooms: make([]room, pool.size)}
	s.own, s.arena.budget, s.inserter = s.shards[first:end], budget, s.insertGroup
	// Half-empty blocks should waste only a small part of the budget.
	blockStates := min(8<<10, budget.limit/shardCount/16) / int64(p.bytes)
	for i := range s.shards {
		s.shards[i].packing, s.shards[i].blockShift = p, uint(bits.Len64(uint64(blockStates/2)))
	}
	return s
}

const (
	leastBuckets = 2
	// narrowBuckets is the largest table whose numbers fit in three bytes.
	narrowBuckets = 1 << 24 / bucketSlots
)

// resizeIndex gives each table at least as many buckets as it had.
func (s *store) resizeIndex(buckets uint64) error {
	shape := table{buckets: buckets, idBytes: 3, idMask: 1<<24 - 1}
	if buckets > narrowBuckets {
		shape.idBytes, shape.idMask = 4, math.MaxUint32
	}
	each := int(buckets * shape.bucketBytes())
	index, err := reserve(s.budget, s.index, each*len(s.own), each*len(s.own))
	if err != nil {
		return err
	}
	s.index = index
	for i := range s.own {
		shape.start = address(index[i*each:])
		s.own[i].table = shape
	}
	if len(index) < 4*leastMapping {
		for i := range s.own {
			s.own[i].reindex(&s.rooms[0].probe)
		}
	} else {
		s.pool.run(len(s.own), func(thread, i int) { s.own[i].reindex(&s.rooms[thread].probe) })
	}
	return nil
}

// growIndex reports whether the tables could be made usefully larger.
func (s *store) growIndex() bool {
	shape := s.own[0].table
	wanted := shape.buckets * 3 / 2
	switch size := len(s.index); {
	case size < hugePage:
		wanted = shape.buckets * 4
	case size < 8*hugePage:
		wanted = shape.buckets * 2
	}
	// Near the limit, logs and tables should run out together.
	spare := float64(s.budget.left()) + float64(len(s.index)+s.arena.total)
	perBucket := float64(shape.bucketBytes()) + float64(shape.capacity()*s.bytes)/float64(shape.buckets)
	wanted = uint64(min(float64(wanted), spare/perBucket/float64(len(s.own)), 1<<32/bucketSlots))
	return wanted > shape.buckets+shape.buckets/16 && s.resizeIndex(wanted) == nil
}

// insertGroups is how many tasks an insertion is divided into, for each thread.
const insertGroups = 16

// insert empties the boxes, in order, into the shards.
func (s *store) insert(boxes []*outbox) error {
	s.boxes, s.arrivals = boxes, shardSet{}
	words := 0
	for _, box := range boxes {
		s.arrivals.addAll(&box.used)
		words += box.words
	}
	s.grown.addAll(&s.arrivals)
	s.arriving = words / s.words
	for {
		if words < inlineWords {
			for i := range s.arrivals.all() {
				s.insertShard(0, i)
			}
		} else {
			s.pool.run(s.groups(), s.inserter)
		}
		if !s.starved.Load() {
			return nil
		}
		s.starved.Store(false)
		if !s.indexFull() || !s.growIndex() {
			if err := s.evict(); err != nil {
				return err
			}
		}
	}
}

func (s *store) indexFull() bool {
	for i := range s.own {
		if s.own[i].count == s.own[i].table.capacity() {
			return true
		}
	}
	return false
}

func (s *store) groups() int { return min(len(s.own), insertGroups*s.pool.size) }

func (s *store) insertGroup(thread, group int) {
	groups := s.groups()
	for i := group * len(s.own) / groups; i < (group+1)*len(s.own)/groups; i++ {
		if s.arrivals.has(s.firstOwn + i) {
			s.insertShard(thread, s.firstOwn+i)
		}
	}
}

// insertShard goes on where it last ran out of room.
func (s *store) insertShard(thread, i int) {
	shard, probe := &s.shards[i], &s.rooms[thread].probe
	warm := s.arriving > len(s.index)/cacheLine/3
	if warm {
		probe.sink += shard.table.warm()
	}
	for _, box := range s.boxes {
		for pieces := box.pieces[i]; box.taken[i] < len(pieces); {
			piece := &pieces[box.taken[i]]
			n := shard.makeRoom(min((piece.end-piece.start)/s.words, batchStates), &s.arena)
			if n == 0 {
				s.starved.Store(true)
				return
			}
			states := box.data[piece.start:][:n*s.words]
			if piece.start += len(states); piece.start == piece.end {
				if box.taken[i]++; box.taken[i] < len(pieces) {
					probe.sink += box.touch(pieces[box.taken[i]])
				}
			}
			shard.insert(states, probe, warm)
			if s.numbered {
				for j, id := range probe.ids[:n] {
					states[j*s.words] = uint64(id)<<8 | uint64(i)
				}
			}
			if shard.evicted == 0 {
				shard.settled = int64(shard.count)
			}
		}
	}
}

// settledStates counts the states known to be distinct.
func (s *store) settledStates() (n int64) {
	for i := range s.own {
		n += s.own[i].settled
	}
	return n
}

// dropIndex ends insertion. The states can still be read.
func (s *store) dropIndex() {
	Free(s.budget, s.index)
	s.index = nil
}

func (s *store) owns(shard int) bool { return uint(shard-s.firstOwn) < uint(len(s.own)) }
