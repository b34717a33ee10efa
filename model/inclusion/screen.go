package inclusion

import (
	"math/bits"
	"slices"

	"github.com/mc/mc/model/system"
)

// A screen remembers which edges a whole mapping has allowed, by the bits that it reads, so that
// most edges need no observer. Edges change those bits in few ways. Each way gets a small number,
// and each value of the bits a row with the changes that are allowed from it.
type screen struct {
	// pieces gather the bits into one word, the key of a state. There are none if they do not fit.
	pieces []piece
	// changes and rows are hash tables with linear probing. Change 0 changes nothing, and is in every used row.
	changes               [changeSlots]change
	rows                  []row
	changeCount, rowCount int

	sources, targets []uint64 // the keys of the batch
	homes            []row    // for each source, a copy of the first row that its key may have
}

// A piece is some bits of one word of a state, and how far they are rotated in a key.
type piece struct {
	word, rotation int
	mask           uint64
}

type change struct{ flips, number uint64 }

type row struct {
	key     uint64
	allowed [mostChanges / 64]uint64
}

const (
	mostChanges, changeSlots = 192, 1 << 10
	firstRows, rowBytes      = 1 << 8, 32
)

// piecesOf moves whole words if it can, and otherwise each run of bits.
func piecesOf(reads system.State) []piece {
	var words, runs []piece
	for i, mask := range reads {
		if mask != 0 {
			words = append(words, piece{word: i, mask: mask})
		}
		for mask != 0 {
			run := mask &^ (mask + mask&-mask)
			runs, mask = append(runs, piece{word: i, mask: run}), mask&^run
		}
	}
	if rotate(words) {
		return words
	}
	if rotate(runs) {
		return runs
	}
	return nil
}

// rotate gives each piece a rotation at which it overlaps no other, and reports whether it could.
func rotate(pieces []piece) bool {
	var used uint64
	for i := range pieces {
		p := &pieces[i]
		lowest := 64 - bits.TrailingZeros64(p.mask)
		for p.rotation = lowest; bits.RotateLeft64(p.mask, p.rotation)&used != 0; p.rotation++ {
			if p.rotation == lowest+63 {
				return false
			}
		}
		used |= bits.RotateLeft64(p.mask, p.rotation)
	}
	return true
}

// keysOf replaces keys by those of so many states.
func (s *screen) keysOf(keys, states []uint64, count, words int) []uint64 {
	keys = slices.Grow(keys[:0], count)[:count]
	clear(keys)
	for _, p := range s.pieces {
		at := p.word
		for i := range keys {
			keys[i] |= bits.RotateLeft64(states[at]&p.mask, p.rotation)
			at += words
		}
	}
	return keys
}

// load readies the screen for a batch. It forgets the rows if they take more than some bytes.
func (s *screen) load(sources []uint64, batch *system.Batch, words int, bytes int64) {
	if s.rows == nil || int64(len(s.rows))*rowBytes > bytes {
		s.rows, s.rowCount = make([]row, firstRows), 0
	}
	s.sources = s.keysOf(s.sources, sources, len(batch.Ends), words)
	s.targets = s.keysOf(s.targets, batch.Targets, int(batch.Ends[len(batch.Ends)-1]), words)
	// A loop without branches lets the processor wait for many rows at once.
	s.homes = slices.Grow(s.homes[:0], len(s.sources))[:len(s.sources)]
	for i, key := range s.sources {
		s.homes[i] = s.rows[spread(key)&uint64(len(s.rows)-1)]
	}
}

func spread(word uint64) uint64 { return (word ^ word>>29) * 0x9e3779b97f4a7c15 >> 32 }

// row returns the row of a key, or the unused one where it belongs.
func (s *screen) row(key uint64) *row {
	for at := spread(key); ; at++ {
		r := &s.rows[at&uint64(len(s.rows)-1)]
		if r.key == key || r.allowed[0] == 0 {
			return r
		}
	}
}

func changeSlot(flips uint64) uint64 { return flips * 0x9e3779b97f4a7c15 >> 54 }

// change returns the entry of a change, or the unused one where it belongs. Change 0 is as an unused one.
func (s *screen) change(flips uint64) *change {
	for at := changeSlot(flips); ; at++ {
		if c := &s.changes[at%changeSlots]; c.flips == flips || c.flips == 0 {
			return c
		}
	}
}

func (r *row) allows(c *change) bool { return r.allowed[c.number/64]>>(c.number%64)&1 != 0 }

// doubtful appends the edges of the batch that change the bits in a way that is not known to be allowed.
func (s *screen) doubtful(edges []place, ends []uint32) []place {
	edge := uint32(0)
	for source, end := range ends {
		key := s.sources[source]
		r := &s.homes[source]
		if r.key != key {
			r = s.row(key)
		}
		for ; edge < end; edge++ {
			flips := s.targets[edge] ^ key
			c := &s.changes[changeSlot(flips)]
			if c.flips == flips && r.allows(c) || flips == 0 {
				continue
			}
			if c = s.change(flips); c.flips == 0 || !r.allows(c) {
				edges = append(edges, place{int32(source), int32(edge)})
			}
		}
	}
	return edges
}

// allow notes that an edge of the batch is allowed.
func (s *screen) allow(source, edge int) {
	key := s.sources[source]
	flips := s.targets[edge] ^ key
	c := s.change(flips)
	if c.flips == 0 {
		if s.changeCount == mostChanges-1 {
			return
		}
		s.changeCount++
		*c = change{flips, uint64(s.changeCount)}
	}
	if 2*s.rowCount >= len(s.rows) {
		old := s.rows
		s.rows = make([]row, 2*len(old))
		for _, r := range old {
			if r.allowed[0] != 0 {
				*s.row(r.key) = r
			}
		}
	}
	r := s.row(key)
	if r.allowed[0] == 0 {
		s.rowCount++
		r.key, r.allowed[0] = key, 1
	}
	r.allowed[c.number/64] |= 1 << (c.number % 64)
}
