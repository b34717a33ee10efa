package explorer

import (
	"errors"
	"math"

	"github.com/mc/mc/model"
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
	worker, err := s.worker(0)
	if err != nil {
		return err
	}
	p := s.parcel(0)
	flush := func() error {
		for i := range p.used.all() {
			if !s.store.owns(i) {
				p.outbox.states[i] = p.outbox.states[i][:0]
			}
		}
		s.noteHits(p)
		s.Tally.Status |= p.Status & model.Cut
		err := s.insert(s.boxes[:1])
		if err == nil && s.recording() {
			s.graph.addStarts(p)
		}
		p.begin(0, 0)
		return errors.Join(s.account(), err)
	}
	var flushErr error
	err = worker.Start(s.ctx, func(batch *model.Batch) bool {
		if s.take(p, batch, 0); p.outbox.words >= s.parcelWords {
			flushErr = flush()
			s.report()
		}
		if flushErr == nil {
			flushErr = s.ctx.Err()
		}
		return flushErr == nil
	})
	if flushErr != nil {
		return flushErr
	}
	if err != nil {
		return err
	}
	return flush()
}

func (s *search) parcel(i int) *parcel {
	for len(s.parcels) <= i {
		p := &parcel{hits: make([]*sighting, len(s.watches))}
		s.parcels, s.boxes = append(s.parcels, p), append(s.boxes, &p.outbox)
	}
	return s.parcels[i]
}

// plan divides the next stretch of the level into parcels, judging its successors
// by those of the last round, and returns the end of the stretch.
func (s *search) plan() (parcels []*parcel, end int64) {
	left := s.level.cells() - s.Cursor
	wordsPerCell := s.fanOut * float64(s.level.states) / float64(s.level.cells())
	n := int64(min(float64(s.pool.size), float64(left), 1+float64(left)*wordsPerCell/inlineWords))
	cells := min(left, n*int64(max(1, float64(s.parcelWords)/wordsPerCell)))
	for i := range n {
		s.parcel(int(i)).begin(s.Cursor+cells*i/n, s.Cursor+cells*(i+1)/n)
	}
	s.burstWords = s.parcelWords * burstFactor
	if cells == n {
		s.burstWords = math.MaxInt
	}
	return s.parcels[:n], s.Cursor + cells
}

func (s *search) expandParcel(thread, i int) {
	p := s.parcels[i]
	p.err = s.expandCells(thread, p, p.first, p.end)
}

// round advances the cursor. If it fails, the cursor and the counts stay as they were.
func (s *search) round() error {
	parcels, end := s.plan()
	s.pool.run(len(parcels), s.expander)
	var sum tally
	words := 0
	for _, p := range parcels {
		if p.err == errBurst {
			s.retreat()
			return nil
		}
		s.noteHits(p)
		if p.err != nil {
			s.Culprit = p.culprit
			return p.err
		}
		sum.add(p.tally)
		words += p.outbox.words
	}
	if err := s.insert(s.boxes[:len(parcels)]); err != nil {
		return err
	}
	if s.recording() && !s.graph.add(s.pool, parcels) {
		s.abandonEdges()
	}
	s.Cursor = end
	s.Tally.add(sum)
	if sum.Sources > 0 {
		s.fanOut = max(float64(words)/float64(sum.Sources), float64(s.words), s.fanOut/2)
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

func (s *search) noteHits(p *parcel) {
	for i, hit := range p.hits {
		if hit != nil {
			s.Hits[i] = earlier(s.Hits[i], hit)
		}
	}
}

func (s *search) insert(boxes []*outbox) error {
	err := s.store.insert(boxes)
	if err != nil && s.recording() {
		s.abandonEdges()
		err = s.store.insert(boxes)
	}
	return err
}

// account charges the budget for what lives on the heap.
func (s *search) account() error {
	words := cap(s.Marks)
	for _, p := range s.parcels {
		words += p.capacity + len(p.recent) + 2*cap(p.edges.tickets)
	}
	if s.graph != nil {
		words += cap(s.graph.StartEdges)
	}
	if words == s.heapWords {
		return nil
	}
	s.budget.charge(8 * int64(words-s.heapWords))
	s.heapWords = words
	if s.budget.left() < 0 && s.recording() {
		s.abandonEdges()
	}
	for s.budget.left() < 0 {
		if err := s.store.evict(); err != nil {
			return err
		}
	}
	return nil
}
