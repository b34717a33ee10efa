package explorer

import (
	"encoding/binary"
	"math"
)

// A post office carries a round's successors to the ranks that own them.
//
// Each rank expands its part of every row, and a shard must receive in order of
// row, then of rank. So a message has a section for each of the receiver's
// shards, and a section has, for each row, a count and that many packed states.
type postOffice struct {
	sections  [shardCount][]byte
	messages  [][]byte
	arrived   [shardCount][][]byte // the section from each rank
	inbox     outbox
	rows      int
	mostWords int // that the inbox has held
}

// planRows is plan for a cluster, whose parcels are whole rows. All ranks choose
// the same stretch.
func (s *search) planRows() (parcels []*parcel, end int64) {
	width := s.level.width()
	first := s.Cursor / width
	wordsPerRow := s.fanOut * float64(s.level.states) / float64(s.level.rows) / float64(s.cluster.Size())
	rows := min(s.level.rows-first, int64(max(1, float64(s.rankWords)/wordsPerRow)))
	n := min(int64(s.pool.size), rows)
	how := s.sorting(int(wordsPerRow*float64(rows)), int(n))
	for i := range n {
		s.parcel(int(i)).begin(max(s.Cursor, (first+rows*i/n)*width), (first+rows*(i+1)/n)*width, how)
	}
	s.office.rows, s.burstWords = int(rows), s.burstLimit(s.rankWords)
	if rows == 1 {
		s.burstWords = math.MaxInt
	}
	return s.parcels[:n], (first + rows) * width
}

func (s *search) expandRows(thread int, p *parcel) error {
	for first, width := p.first, s.level.width(); first < p.end; {
		end := (first/width + 1) * width
		if err := s.expandCells(thread, p, first, end); err != nil {
			return err
		}
		for i := range p.lists {
			p.cuts = append(p.cuts, len(p.lists[i].pieces))
		}
		first = end
	}
	return nil
}

// ship sends the parcels, and returns the message from each rank.
func (s *search) ship(parcels []*parcel) ([][]byte, error) {
	o, c := s.office, s.cluster
	s.inGroups(0, shardCount, func(i int) { o.sections[i] = s.appendSection(o.sections[i][:0], parcels, i) })
	for rank := range o.messages {
		message := o.messages[rank][:0]
		for i, end := c.shards(rank); i < end; i++ {
			message = append(binary.AppendUvarint(message, uint64(len(o.sections[i]))), o.sections[i]...)
		}
		o.messages[rank] = append(message, make([]byte, slack)...)
	}
	return c.transport.Exchange(o.messages)
}

func (s *search) appendSection(section []byte, parcels []*parcel, shard int) []byte {
	for _, p := range parcels {
		for row, done := 0, 0; row < len(p.cuts); row += shardCount {
			pieces, words := p.lists[shard].pieces[done:p.cuts[row+shard]], 0
			for _, piece := range pieces {
				words += piece.end - piece.start
			}
			section = binary.AppendUvarint(section, uint64(words/s.words))
			for _, piece := range pieces {
				at := len(section)
				section = lengthen(section, (piece.end-piece.start)/s.words*s.bytes+slack)
				s.pack(address(section[at:]), p.data[piece.start:piece.end])
				section = section[:len(section)-slack]
			}
			done += len(pieces)
		}
	}
	return section
}

// receive inserts the states of the messages, through a chunk for each shard.
func (s *search) receive(messages [][]byte) error {
	o, inbox := s.office, &s.office.inbox
	inbox.reset(sorting{})
	first, end := s.cluster.shards(s.cluster.Rank())
	for i := first; i < end; i++ {
		inbox.used.add(uint8(i))
		inbox.chunks[i].piece, o.arrived[i] = piece{inbox.words, inbox.words}, o.arrived[i][:0]
		for rank, message := range messages {
			size, n := binary.Uvarint(message)
			o.arrived[i], messages[rank] = append(o.arrived[i], message[n:][:size]), message[n:][size:]
			inbox.words += (int(size) - o.rows) / s.bytes * s.words // a count takes a byte or more
		}
	}
	if err := inbox.reserve(inbox.words); err != nil {
		return err
	}
	inbox.data, o.mostWords = inbox.data[:inbox.words], max(o.mostWords, inbox.words)
	s.inGroups(first, end, func(i int) {
		for range o.rows {
			for rank, section := range o.arrived[i] {
				count, n := binary.Uvarint(section)
				c := &inbox.chunks[i]
				s.unpack(inbox.data[c.end:][:int(count)*s.words], address(section[n:]))
				c.end, o.arrived[i][rank] = c.end+int(count)*s.words, section[n+int(count)*s.bytes:]
			}
		}
		inbox.cut(i)
	})
	if err := s.insert([]*outbox{inbox}); err != nil {
		return err
	}
	return s.account()
}

// inGroups works on a range of shards in parallel.
func (s *search) inGroups(first, end int, work func(shard int)) {
	groups := s.pool.size
	s.pool.run(groups, func(_, group int) {
		for i := first + group*(end-first)/groups; i < first+(group+1)*(end-first)/groups; i++ {
			work(i)
		}
	})
}
