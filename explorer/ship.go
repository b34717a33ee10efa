package explorer

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"

	"github.com/mc/mc/explorer/memory"
)

// A post office carries a round's successors to the ranks that own them.
//
// Each rank expands its part of every row, and a shard must receive in order of
// row, then of rank. So a message has a section for each of the receiver's
// shards, and a section has, for each row, a count and that many packed states,
// and then slack.
type postOffice struct {
	outgoing []byte              // all messages
	sections [shardCount + 1]int // where each begins there
	messages [][]byte
	arrived  [shardCount][][]byte // the section from each rank
	inbox    outbox
	rows     int
}

// sectionHead is the size of the length that precedes a section.
const sectionHead = 8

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
	o := s.office
	for rank := range o.messages {
		first, end := s.cluster.shards(rank)
		o.messages[rank] = o.outgoing[o.sections[first]:o.sections[end]]
	}
	s.inGroups(0, shardCount, func(shard int) {
		section := o.outgoing[o.sections[shard]:o.sections[shard+1]]
		binary.LittleEndian.PutUint64(section, uint64(len(section)-sectionHead))
		section = section[sectionHead:]
		for row := range s.rowsOf(parcels, shard) {
			section = section[binary.PutUvarint(section, uint64(row.states)):]
			for _, piece := range row.pieces {
				s.pack(address(section), row.data[piece.start:piece.end])
				section = section[(piece.end-piece.start)/s.words*s.bytes:]
			}
		}
	})
	return s.cluster.transport.Exchange(o.messages)
}

// weigh makes room for the messages. It comes before the vote, since it can fail.
func (s *search) weigh(parcels []*parcel) (err error) {
	o := s.office
	for shard := range shardCount {
		size := sectionHead + slack
		for row := range s.rowsOf(parcels, shard) {
			size += (bits.Len(uint(row.states|1))+6)/7 + row.states*s.bytes
		}
		o.sections[shard+1] = o.sections[shard] + size
	}
	o.outgoing, err = memory.Extend(s.buffers, o.outgoing[:0], o.sections[shardCount])
	return err
}

// A rowPost is what one row sends to one shard.
type rowPost struct {
	data   []uint64
	pieces []piece
	states int
}

func (s *search) rowsOf(parcels []*parcel, shard int) iter.Seq[rowPost] {
	return func(yield func(rowPost) bool) {
		for _, p := range parcels {
			for row, done := 0, 0; row < len(p.cuts); row += shardCount {
				pieces, words := p.lists[shard].pieces[done:p.cuts[row+shard]], 0
				for _, piece := range pieces {
					words += piece.end - piece.start
				}
				if done += len(pieces); !yield(rowPost{p.data, pieces, words / s.words}) {
					return
				}
			}
		}
	}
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
			size := binary.LittleEndian.Uint64(message)
			o.arrived[i], messages[rank] = append(o.arrived[i], message[sectionHead:][:size]), message[sectionHead:][size:]
			inbox.words += (int(size) - o.rows - slack) / s.bytes * s.words // a count takes a byte or more
		}
	}
	if err := inbox.reserve(inbox.words); err != nil {
		return err
	}
	inbox.data = inbox.data[:inbox.words]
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
