package explorer

import (
	"cmp"
	"errors"
	"math"
	"math/bits"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A round expands a stretch of the level into parcels, and then inserts their
// successors. These sizes keep a round in the caches, yet long beside a barrier.
const (
	parcelBytes = 512 << 10
	recentBytes = 256 << 10
	// With fewer words of successors than this, one thread does it all.
	inlineWords = 1024
	// A parcel may be this many times its planned size before the round is redone.
	burstFactor = 8
)

// start stores the start states. Every rank makes them all, and keeps its own.
func (s *search) start() error {
	p := s.parcel(0)
	p.begin(0, 0, s.sorting(0, 1))
	flush := func() error {
		p.seal()
		for i := range p.used.all() {
			if !s.store.owns(i) {
				p.lists[i].pieces = nil
			}
		}
		s.noteHits(p.hits)
		s.Tally.Status |= p.Status & system.Cut
		err := s.insert(s.boxes[:1])
		if err == nil && s.recording() && !s.graph.addStarts(p) {
			s.abandonEdges()
		}
		p.begin(0, 0, s.sorting(p.words, 1))
		return cmp.Or(err, s.account())
	}
	var stop error
	worker, err := s.worker(0)
	if err == nil {
		err = worker.Start(s.ctx, func(batch *system.Batch) bool {
			if stop = s.take(p, batch, 0); stop == nil && p.words >= s.parcelWords {
				stop = flush()
				s.report()
			}
			if most := s.options.MaxStates; stop == nil && most > 0 && s.store.settledStates() > most {
				stop = Capped.asError()
			}
			stop = cmp.Or(stop, s.interruption())
			return stop == nil
		})
	}
	var b ballot
	if outgrown := (*system.Outgrown)(nil); errors.As(err, &outgrown) {
		b.Culprit = &sighting{Depth: -1}
	}
	if err = cmp.Or(stop, err); err == nil {
		err = flush()
	}
	// Hits and status are alike on all ranks only if none was stopped.
	if err = s.vote(&b, err); err != nil && s.cluster != nil {
		clear(s.Hits)
	}
	return err
}

func (s *search) parcel(i int) *parcel {
	for len(s.parcels) <= i {
		p := &parcel{outbox: outbox{budget: s.buffers}, hits: make([]*sighting, len(s.watches))}
		s.parcels, s.boxes = append(s.parcels, p), append(s.boxes, &p.outbox)
	}
	return s.parcels[i]
}

// roundWords is how many words of successors a round should post. While the index
// is small, that is what fits in the cache. Once it is large, a round grows with
// it, so that a shard's many arrivals share their cache misses.
func (s *search) roundWords() int {
	index := int64(len(s.store.index.memory))
	bytes := min(max(min(index/2, 32<<20), index/4), s.budget.Limit()/24)
	if s.cluster != nil {
		bytes /= 2 // it is copied on the way
	}
	return max(s.parcelWords*s.pool.size, int(bytes/8))
}

// sorting suits a round of so many parcels, with about so many words in all.
func (s *search) sorting(words, parcels int) sorting {
	const listStates, mostChunkBytes = 2048, 8 << 10
	lists := words / (listStates * s.words)
	if s.cluster != nil {
		lists = shardCount
	} else if words >= inlineWords {
		lists = max(lists, 2*s.pool.size-2)
	}
	listBits := min(bits.Len(uint(max(lists, 1)-1)), 8)
	chunkWords := min(words/parcels>>listBits/4, mostChunkBytes/8)
	// An odd size keeps the chunks from meeting in the same sets of the cache.
	return sorting{uint8(8 - listBits), (max(chunkWords, min(s.parcelWords>>listBits/16, 64))/s.words | 1) * s.words}
}

// burstLimit is the size at which a parcel that was planned for words gives up.
func (s *search) burstLimit(words int) int { return max(s.parcelWords*burstFactor, words+words/2) }

// plan divides the next stretch of the level into parcels, judging its successors
// by those of the last round, and returns the end of the stretch.
func (s *search) plan() (parcels []*parcel, end int64) {
	if s.cluster != nil {
		return s.planRows()
	}
	left := s.level.cells() - s.Cursor
	wordsPerCell := s.fanOut * float64(s.level.states) / float64(s.level.cells())
	n := int64(min(float64(s.pool.size), float64(left), 1+float64(left)*wordsPerCell/inlineWords))
	words := s.roundWords() / s.pool.size
	cells := min(left, n*int64(max(1, float64(words)/wordsPerCell)))
	how := s.sorting(int(wordsPerCell*float64(cells)), int(n))
	for i := range n {
		s.parcel(int(i)).begin(s.Cursor+cells*i/n, s.Cursor+cells*(i+1)/n, how)
	}
	s.burstWords = s.burstLimit(words)
	if cells == n {
		s.burstWords = math.MaxInt
	}
	return s.parcels[:n], s.Cursor + cells
}

func (s *search) expandParcel(thread, i int) {
	if p := s.parcels[i]; s.cluster == nil {
		p.err = s.expandCells(thread, p, p.first, p.end)
	} else {
		p.err = s.expandRows(thread, p)
	}
}

// round advances the cursor. If it fails, the cursor and the counts stay as they
// were, and doing it again would store the same states in the same order.
func (s *search) round() error {
	parcels, end := s.plan()
	var b ballot
	switch err := s.vote(&b, s.expand(parcels, end, &b)); {
	case err == errBurst:
		s.retreat()
		return nil
	case err != nil && endFor(err) == Unfinished:
		s.Culprit = b.Culprit
		fallthrough
	case err != nil:
		return err
	}
	s.noteHits(b.Hits)
	if err := s.deliver(parcels); err != nil {
		return err
	}
	s.Cursor, s.rankWords = end, b.RankWords
	s.Tally.add(b.Tally)
	if b.Tally.Sources > 0 {
		s.fanOut = max(float64(b.Words)/float64(b.Tally.Sources), float64(s.words), s.fanOut/2)
	}
	if b.Save {
		return s.save(Unfinished)
	}
	return nil
}

// expand sums up the parcels in the ballot, as far as the first that failed.
func (s *search) expand(parcels []*parcel, end int64, b *ballot) error {
	if s.postponed != nil {
		return s.postponed
	}
	if err := s.store.fetch(&s.level, s.Cursor, end, true); err != nil {
		return err
	}
	s.pool.run(len(parcels), s.expander)
	for _, p := range parcels {
		if p.err != nil {
			b.Culprit = p.culprit
			return p.err
		}
		b.addHits(p.hits)
		b.Tally.add(p.tally)
		b.Words += p.words
	}
	b.Save, b.RankWords = s.saveIsDue(), s.roundWords()
	if s.cluster != nil {
		return s.weigh(parcels)
	}
	return nil
}

// deliver inserts the parcels' successors.
func (s *search) deliver(parcels []*parcel) error {
	if s.cluster != nil {
		messages, err := s.ship(parcels)
		if err == nil {
			s.postponed = s.receive(messages)
		}
		return err
	}
	if err := s.insert(s.boxes[:len(parcels)]); err != nil {
		return err
	}
	if s.recording() && !s.graph.add(s.pool, parcels) {
		s.abandonEdges()
	}
	return s.account()
}

// retreat forgets a round that burst, and makes the next one smaller.
func (s *search) retreat() {
	s.fanOut *= burstFactor
	for _, p := range s.parcels {
		p.recent = nil
	}
}

func (s *search) noteHits(hits []*sighting) {
	for i, hit := range hits {
		if hit != nil {
			s.Hits[i] = earlier(s.Hits[i], hit)
		}
	}
}

func (s *search) insert(boxes []*outbox) error {
	err := s.store.insert(boxes)
	if memory.Shortage(err) != nil && s.recording() {
		s.abandonEdges()
		err = s.store.insert(boxes)
	}
	return err
}

// account charges the budget for what lives on the heap, and makes room for it.
// It is called between rounds.
func (s *search) account() error {
	if !s.chargeHeap() || s.budget.Left() >= 0 {
		return nil
	}
	// Buffers that one round of many successors swelled may never be needed again.
	for _, p := range s.parcels {
		p.release()
	}
	s.chargeHeap()
	if s.budget.Left() < 0 && s.recording() {
		s.abandonEdges()
	}
	if s.budget.Left() < 0 {
		return s.store.evict()
	}
	return nil
}

// chargeHeap reports whether the charge changed.
func (s *search) chargeHeap() bool {
	words := cap(s.Marks)/2 + s.store.windowBytes/8 + int(s.buffers.Used()/8)
	for _, p := range s.parcels {
		words += len(p.recent) + 2*cap(p.edges.tickets)
	}
	if s.office != nil {
		words += cap(s.office.outgoing) / 8 // about as much arrives in the transport
	}
	if words == s.heapWords {
		return false
	}
	s.budget.Charge(8 * int64(words-s.heapWords))
	s.heapWords = words
	return true
}
