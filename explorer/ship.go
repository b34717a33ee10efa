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
	sections [shardCount][]byte
	messages [][]byte
	arrived  [shardCount][][]byte // the section from each rank
	inbox    outbox
	rows     int
}

// planRows is plan for a cluster, whose parcels are whole rows. All ranks choose
// the same stretch.
func (s *search) planRows() (parcels []*parcel, end int64) {
	width := s.level.width()
	first := s.Cursor / width
	wordsPerRow := s.fanOut * float64(s.level.states) / float64(s.level.rows) / float64(s.cluster.Size())
	rows := min(s.level.rows-first, int64(max(1, float64(s.rankWords)/wordsPerRow)))
	n := min(int64(s.pool.size), rows)
	for i := range n {
		s.parcel(int(i)).begin(max(s.Cursor, (first+rows*i/n)*width), (first+rows*(i+1)/n)*width)
	}
	s.office.rows, s.burstWords = int(rows), s.rankWords*burstFactor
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
		for i := range p.outbox.states {
			p.cuts = append(p.cuts, len(p.outbox.states[i]))
		}
		first = end
	}
	return nil
}

// ship returns this rank's share of what all ranks' parcels hold.
func (s *search) ship(parcels []*parcel) ([]*outbox, error) {
	o, c := s.office, s.cluster
	const groups = 16
	s.pool.run(groups, func(_, group int) {
		for i := group * shardCount / groups; i < (group+1)*shardCount/groups; i++ {
			o.sections[i] = s.appendSection(o.sections[i][:0], parcels, i)
		}
	})
	for rank := range o.messages {
		message := o.messages[rank][:0]
		for i, end := c.shards(rank); i < end; i++ {
			message = append(binary.AppendUvarint(message, uint64(len(o.sections[i]))), o.sections[i]...)
		}
		o.messages[rank] = append(message, make([]byte, slack)...)
	}
	in, err := c.transport.Exchange(o.messages)
	if err != nil {
		return nil, err
	}
	o.inbox.reset()
	first, end := c.shards(c.Rank())
	for i := first; i < end; i++ {
		o.inbox.used.add(uint8(i))
		o.arrived[i] = o.arrived[i][:0]
		for rank, message := range in {
			size, n := binary.Uvarint(message)
			o.arrived[i], in[rank] = append(o.arrived[i], message[n:][:size]), message[n:][size:]
			o.inbox.words += int(size) / s.bytes * s.words
		}
	}
	s.pool.run(groups, func(_, group int) {
		for i := first + group*(end-first)/groups; i < first+(group+1)*(end-first)/groups; i++ {
			o.inbox.states[i] = s.appendArrivals(o.inbox.states[i], o.arrived[i])
		}
	})
	// Sections, messages, the transport's buffers and the inbox are about as large.
	o.inbox.capacity = max(o.inbox.capacity, 5*o.inbox.words)
	return []*outbox{&o.inbox}, nil
}

func (s *search) appendSection(section []byte, parcels []*parcel, shard int) []byte {
	for _, p := range parcels {
		for row, done := 0, 0; row < len(p.cuts); row += shardCount {
			states := p.outbox.states[shard][done:p.cuts[row+shard]]
			n := len(states) / s.words
			section = binary.AppendUvarint(section, uint64(n))
			at := len(section)
			section = lengthen(section, n*s.bytes+slack)
			s.pack(address(section[at:]), states)
			section, done = section[:len(section)-slack], done+len(states)
		}
	}
	return section
}

func (s *search) appendArrivals(states []uint64, sections [][]byte) []uint64 {
	for range s.office.rows {
		for rank, section := range sections {
			count, n := binary.Uvarint(section)
			at := len(states)
			states = lengthen(states, int(count)*s.words)
			s.unpack(states[at:], address(section[n:]))
			sections[rank] = section[n+int(count)*s.bytes:]
		}
	}
	return states
}
