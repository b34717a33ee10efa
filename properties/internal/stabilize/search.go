package stabilize

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// The worst case of a configuration is one more than the greatest among its
// successors, which a memoised depth-first search finds. One such search would
// expand a state at a time and wait for each cache miss, so a thread runs many
// side by side, in lanes. Lanes share nothing but the table. Two may work on one
// configuration at once, which wastes a little and harms nothing.
const (
	laneCount = 32
	// A lane deeper than this runs alone, or all would follow one long path.
	deep = 1 << 10
)

var (
	errTooNarrow = errors.New("a worst case does not fit in its cell")
	errExpansion = errors.New("some configuration fails to expand")
)

type lane struct {
	current   uint64 // the ordinal to expand next
	path      []frame
	pending   []uint64 // successors still to visit: an ordinal, then its state
	next, end uint64   // the roots that the lane has taken
	roots     decoder
}

type frame struct {
	ordinal uint64
	pending int    // where its successors begin
	worst   uint32 // the greatest cell among those visited
	edges   uint32
}

// A searcher is one thread of the search.
type searcher struct {
	*Result
	worker system.Worker
	work   *taskQueue
	lanes  []lane
	states []uint64 // the current state of each lane
	deep   int      // the lane that runs alone, or -1

	unreported int64 // configurations settled since the taskQueue was told

	ordinals []uint64 // of a batch's targets
	cells    []uint32
	// charged stands in the budget for the lanes' stacks, and is never touched.
	charged []uint8

	tally
}

// A tally is what one thread has seen.
type tally struct {
	histogram              []int64
	unbounded, transitions int64
	stuck                  uint64 // the least illegitimate Final configuration
	status                 system.Status
	always                 []uint64 // the atoms that were true everywhere
	failed                 map[int]bool
}

const none = math.MaxUint64

func (s *searcher) run(ctx context.Context) error {
	defer func() { memory.Free(s.budget, s.charged) }()
	s.lanes = make([]lane, laneCount)
	s.states = make([]uint64, laneCount*s.words)
	s.deep = -1
	for i := range s.lanes {
		if err := s.advance(i); err != nil {
			return err
		}
	}
	for round := 0; ; round++ {
		if round%64 == 0 {
			s.work.settled.Add(s.unreported)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			s.unreported = 0
		}
		if s.deep >= 0 && len(s.lanes[s.deep].path) < deep {
			s.deep = -1
		}
		first, end := s.deep, s.deep+1
		if s.deep < 0 {
			s.retire()
			first, end = 0, len(s.lanes)
			if end == 0 {
				return nil
			}
		}
		for first < end {
			batch, err := s.worker.Expand(ctx, s.states[first*s.words:end*s.words])
			if err != nil {
				return errExpansion
			}
			if err := s.absorb(batch, first); err != nil {
				return err
			}
			first += len(batch.Ends)
		}
	}
}

// retire drops the lanes that found no more work.
func (s *searcher) retire() {
	if !s.work.exhausted() {
		return
	}
	for i := len(s.lanes) - 1; i >= 0; i-- {
		if last := len(s.lanes) - 1; s.lanes[i].current == none {
			copy(s.current(i), s.current(last))
			s.lanes[i] = s.lanes[last]
			s.lanes = s.lanes[:last]
		}
	}
}

func (s *searcher) current(lane int) system.State { return s.states[lane*s.words:][:s.words] }

// absorb moves each lane of a batch on by one configuration.
func (s *searcher) absorb(batch *system.Batch, firstLane int) error {
	if err := s.observe(batch); err != nil {
		return err
	}
	words, atomWords := s.words, len(s.always)
	var sources [laneCount]uint64
	for i := range batch.Ends {
		sources[i] = s.lanes[firstLane+i].current
	}
	ordinals, err := s.ordinalBatch(s.ordinals, sources[:], s.states[firstLane*words:], batch)
	if err != nil {
		return err
	}
	table, cells := &s.table, slices.Grow(s.cells[:0], len(ordinals))[:len(ordinals)]
	s.ordinals, s.cells = ordinals, cells
	table.getAll(cells, ordinals)
	first := 0
	for i, end := range batch.Ends {
		l := &s.lanes[firstLane+i]
		top := frame{ordinal: l.current, pending: len(l.pending), edges: end - uint32(first)}
		switch {
		case s.goal.In(batch.Atoms[i*atomWords:]):
		case batch.Status[i]&system.Final != 0:
			top.worst = table.endless
			s.stuck = min(s.stuck, l.current)
		case l.cycles():
			top.worst = table.endless
		default:
			top.worst = l.postpone(cells[first:end], ordinals[first:end], batch.Targets[first*words:], words)
		}
		first = int(end)
		l.path = append(l.path, top)
		if len(l.path) >= deep {
			if err := s.deepen(firstLane + i); err != nil {
				return err
			}
		}
		if err := s.advance(firstLane + i); err != nil {
			return err
		}
	}
	return nil
}

// postpone stacks the successors that are still unknown, and returns the greatest
// cell of the others. It writes each and keeps only some, which spares a branch
// that no processor could predict.
func (l *lane) postpone(cells []uint32, ordinals, targets []uint64, words int) (worst uint32) {
	height := len(l.pending)
	stack := slices.Grow(l.pending, len(cells)*(1+words))
	stack = stack[:cap(stack)]
	worst = legitimate
	for i, cell := range cells {
		stack[height], stack[height+1] = ordinals[i], targets[i*words]
		for word := 1; word < words; word++ {
			stack[height+1+word] = targets[i*words+word]
		}
		// The mask is all ones if the cell is unknown, which is 0, and otherwise 0.
		height += (1 + words) & int((int64(cell)-1)>>63)
		worst = max(worst, cell)
	}
	l.pending = stack[:height]
	return worst
}

// observe notes what other properties need to know of a batch.
func (s *searcher) observe(batch *system.Batch) error {
	for _, failure := range batch.Failures {
		if failure.Property < 0 {
			return errExpansion
		}
		s.failed[failure.Property] = true
	}
	for _, status := range batch.Status {
		s.status |= status
	}
	for word, always := range s.always {
		for i := range batch.Status {
			always &= batch.Atoms[i*len(s.always)+word]
		}
		s.always[word] = always
	}
	return nil
}

// cycles reports whether the current configuration is the one at the last power
// of two on the path. A path that never returns always goes on from a
// configuration in the same way, so this test (Brent's) finds its cycle.
func (l *lane) cycles() bool {
	return len(l.path) > 0 && l.path[1<<(bits.Len(uint(len(l.path)))-1)-1].ordinal == l.current
}

// deepen lets a deep lane run alone, and charges its stacks to the budget.
func (s *searcher) deepen(i int) (err error) {
	if s.deep < 0 {
		s.deep = i
	}
	if bytes := cap(s.lanes[i].path)*int(unsafe.Sizeof(frame{})) + 8*cap(s.lanes[i].pending); bytes > len(s.charged) {
		memory.Free(s.budget, s.charged)
		s.charged, err = memory.Make[uint8](s.budget, bytes)
	}
	return err
}

// advance settles what it can of a lane's path, and finds its next configuration.
func (s *searcher) advance(i int) error {
	l, table, entry := &s.lanes[i], &s.table, 1+s.words
	for depth := len(l.path) - 1; depth >= 0; depth-- {
		top := &l.path[depth]
		for height := len(l.pending) - entry; height >= top.pending && top.worst != table.endless; height -= entry {
			cell := table.get(l.pending[height])
			if cell == unknown {
				l.current = l.pending[height]
				for word := range s.words {
					s.states[i*s.words+word] = l.pending[height+1+word]
				}
				l.path = l.path[:depth+1]
				l.pending = l.pending[:height]
				return nil
			}
			top.worst = max(top.worst, cell)
		}
		l.pending = l.pending[:top.pending]
		cell := top.worst
		if cell != table.endless {
			cell++
			if cell == table.endless {
				return errTooNarrow
			}
		}
		wasUnknown := table.set(top.ordinal, cell)
		if wasUnknown {
			s.count(cell, top.edges)
		}
		if depth > 0 {
			l.path[depth-1].worst = max(l.path[depth-1].worst, cell)
		}
	}
	l.path = l.path[:0]
	l.next = table.find(unknown, l.next, l.end)
	for l.next == l.end {
		l.next, l.end = s.work.take()
		if l.next == l.end {
			l.current = none
			return nil
		}
		l.next = table.find(unknown, l.next, l.end)
	}
	l.current = l.next
	l.next++
	l.roots.decode(s.numbering, l.current, s.current(i))
	return nil
}

func (s *searcher) count(cell, edges uint32) {
	s.unreported++
	s.transitions += int64(edges)
	if cell == s.table.endless {
		s.unbounded++
		return
	}
	for len(s.histogram) < int(cell) {
		s.histogram = append(s.histogram, 0)
	}
	s.histogram[cell-1]++
}
