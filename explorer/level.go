package explorer

// A level is the states at one depth: a span of each shard that has any.
//
// The order of the search takes cellStates states from each span in turn, which
// makes a row, and then the next row. It follows from the states alone, so any
// stretch of cells can be a round, or a thread's share of one. It also stays
// close to the order of discovery, in which repeats come soon after each other.
type level struct {
	spans  []span
	states int64
	rows   int64
}

type span struct {
	Shard        int
	First, Count int64
}

const cellStates = 16

func (l *level) reset() { *l = level{spans: l.spans[:0]} }

func (l *level) add(s span) {
	l.spans = append(l.spans, s)
	l.states += s.Count
	l.rows = max(l.rows, (s.Count+cellStates-1)/cellStates)
}

func (l *level) width() int64 { return int64(len(l.spans)) }

func (l *level) cells() int64 { return l.rows * l.width() }

// A mark records a span for finding the level again: its count, whether it is
// the first of its level, and in the low byte its shard. A long span takes several.
type mark uint32

const (
	opensLevel mark = 1 << 8
	markStates      = 1<<23 - 1
)

func (l *level) appendMarks(marks []mark) []mark {
	opens := opensLevel
	for _, s := range l.spans {
		for left := s.Count; left > 0; left -= markStates {
			marks = append(marks, mark(min(left, markStates))<<9|opens|mark(s.Shard))
			opens = 0
		}
	}
	return marks
}

// A history steps back through the levels.
type history struct {
	marks []mark
	ends  [shardCount]int64
}

func newHistory(marks []mark) *history {
	h := &history{marks: marks}
	for _, m := range marks {
		h.ends[uint8(m)] += int64(m >> 9)
	}
	return h
}

// pop removes the last level, and puts it in l.
func (h *history) pop(l *level) {
	first := len(h.marks) - 1
	for h.marks[first]&opensLevel == 0 {
		first--
	}
	l.reset()
	for marks := h.marks[first:]; len(marks) > 0; {
		shard, count := uint8(marks[0]), int64(0)
		for ; len(marks) > 0 && uint8(marks[0]) == shard; marks = marks[1:] {
			count += int64(marks[0] >> 9)
		}
		h.ends[shard] -= count
		l.add(span{int(shard), h.ends[shard], count})
	}
	h.marks = h.marks[:first]
}

// A reader takes this rank's states from a stretch of cells, some at a time.
type reader struct {
	states    []uint64
	cells     []cell
	stretches []stretch
	spare     []byte
	sink      uint64
}

type cell struct {
	number int64
	span   // the part of the level's span
}

// readStates is about how many states go to a worker at once.
const readStates = 256

// read fills the reader from cell first on, and returns the next cell.
func (r *reader) read(s *store, l *level, first, end int64) int64 {
	r.cells, r.stretches = r.cells[:0], r.stretches[:0]
	r.spare = r.spare[:0]
	states := 0
	offset, column := first/l.width()*cellStates, int(first%l.width())
	for ; first < end && states < readStates; first++ {
		whole := &l.spans[column]
		if n := min(whole.Count-offset, cellStates); n > 0 && s.owns(whole.Shard) {
			r.cells = append(r.cells, cell{first, span{whole.Shard, whole.First + offset, n}})
			for done := 0; done < int(n); {
				stretch := s.stretch(&s.shards[whole.Shard], whole.First+offset+int64(done), int(n)-done, &r.spare)
				r.stretches, done = append(r.stretches, stretch), done+stretch.states
			}
			states += int(n)
		}
		if column++; column == len(l.spans) {
			offset, column = offset+cellStates, 0
		}
	}
	// The cells lie far apart, so their cache misses are taken together.
	for _, stretch := range r.stretches {
		r.sink += warm(stretch.packed) + uint64(stretch.packed[len(stretch.packed)-1])
	}
	r.states = lengthen(r.states[:0], states*s.words)
	rest := r.states
	for _, stretch := range r.stretches {
		s.unpack(rest[:stretch.states*s.words], address(stretch.packed))
		rest = rest[stretch.states*s.words:]
	}
	return first
}

// sighting returns the i-th state read.
func (r *reader) sighting(i, words int) sighting {
	found := sighting{State: append([]uint64(nil), r.states[i*words:][:words]...)}
	for _, c := range r.cells {
		if int64(i) < c.Count {
			found.Order = c.number*cellStates + int64(i)
			break
		}
		i -= int(c.Count)
	}
	return found
}

// A sighting is a state with its rank in the order of its level.
type sighting struct {
	State []uint64
	Depth int
	Order int64
}

// earlier returns the first of two sightings, of which nil is none.
func earlier(a, b *sighting) *sighting {
	if a == nil || b != nil && (b.Depth < a.Depth || b.Depth == a.Depth && b.Order < a.Order) {
		return b
	}
	return a
}

// lengthen adds n elements of any value.
func lengthen[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s[:len(s)+n]
	}
	return append(s, make([]T, n)...)
}
