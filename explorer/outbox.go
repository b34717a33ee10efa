package explorer

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mc/mc/explorer/memory"
)

// An outbox sorts successors into lists, keeping their order. A list is for one
// shard or, in a small round, for several, so that it is still long enough to be
// quick. Lists take chunks of one array as they need them, so little is wasted
// however uneven their shares.
type outbox struct {
	budget *memory.Budget
	data   []uint64
	sorting
	used   shardSet          // of lists
	chunks [shardCount]chunk // being filled
	lists  [shardCount]list
	words  int

	// recent remembers, by hash, states that went through this box before. They
	// come earlier in the order of the search, so a repeat can be dropped here.
	recent                 []uint64
	seen, dropped, resting int // states, since it was last judged and until it is tried again
	recentShift            int // leaves of a hash the number of its slot

	fresh  [batchStates]uint64
	hashes [batchStates]uint64
}

// A sorting says how a round's successors are divided.
type sorting struct {
	listShift  uint8 // leaves of a shard's number that of its list
	chunkWords int
}

type list struct {
	pieces []piece
	taken  int // how many of them are inserted
}

// A piece is a range of data.
type piece struct{ start, end int }

// A chunk is a piece that may grow up to a limit.
type chunk struct {
	piece
	limit int
}

func (o *outbox) reset(how sorting) {
	for i := range o.used.all() {
		o.chunks[i], o.lists[i] = chunk{}, list{pieces: o.lists[i].pieces[:0]}
	}
	o.used, o.words, o.data, o.sorting = shardSet{}, 0, o.data[:0], how
}

// release gives back the memory of a box whose states are inserted.
func (o *outbox) release() {
	memory.Free(o.budget, o.data)
	*o = outbox{budget: o.budget, sorting: o.sorting}
}

// remember switches on the dropping of repeats, with room for a power of two of
// states, at least two. It starts from one that is already stored.
func (o *outbox) remember(slots int, stored []uint64) {
	o.recent, o.recentShift = make([]uint64, 0, slots*len(stored)), 65-bits.Len(uint(slots))
	for range slots {
		o.recent = append(o.recent, stored...)
	}
}

// prepare makes room for any n states, so that data does not move while they come.
func (o *outbox) prepare(n, words int) error {
	return o.reserve(n*words + min(n, shardCount>>o.listShift)*o.chunkWords)
}

func (o *outbox) reserve(words int) error {
	if len(o.data)+words <= cap(o.data) {
		return nil
	}
	data, err := memory.Extend(o.budget, o.data, words)
	o.data = data[:len(o.data)]
	return err
}

// renew gives a list an empty chunk.
//
//go:noinline
func (o *outbox) renew(list uint8) {
	o.used.add(list)
	o.cut(int(list))
	start := len(o.data)
	o.data = o.data[:start+o.chunkWords]
	o.chunks[list] = chunk{piece{start, start}, len(o.data)}
}

func (o *outbox) cut(list int) {
	if c := &o.chunks[list]; c.end > c.start {
		o.lists[list].pieces, c.start = append(o.lists[list].pieces, c.piece), c.end
	}
}

// seal makes pieces of all that was posted.
func (o *outbox) seal() {
	for i := range o.used.all() {
		o.cut(i)
	}
}

// scatter adds the first n states that are listed in fresh, and replaces each entry
// there by where in data the state went.
func (o *outbox) scatter(states []uint64, n, words int) {
	data, from := address(o.data), address(states)
	for j, i := range o.fresh[:n] {
		list := shardOf(o.hashes[i%batchStates]) >> (o.listShift & 15)
		c := &o.chunks[list]
		if c.end == c.limit {
			o.renew(list)
		}
		copyWords(unsafe.Add(data, 8*c.end), unsafe.Add(from, 8*int(i)*words), words)
		o.fresh[j] = uint64(c.end)
		c.end += words
	}
	o.words += n * words
}

// post adds states.
func (o *outbox) post(p *packing, states []uint64) error {
	words := p.words
	if err := o.prepare(len(states)/words, words); err != nil {
		return err
	}
	defer o.judgeRecent(len(states)/words, o.words, words)
	for batch := range slices.Chunk(states, batchStates*words) {
		switch words {
		case 1:
			o.postNarrow(p, batch)
		case 2:
			o.postPairs(p, batch)
		default:
			o.scatter(batch, o.dropRepeats(batch, p.hashAll(&o.hashes, batch), words), words)
		}
	}
	return nil
}

func (o *outbox) filtering() bool { return o.recent != nil && o.resting <= 0 }

// judgeRecent rests the dropping of repeats while it costs more than it saves.
func (o *outbox) judgeRecent(states, wordsBefore, words int) {
	const trial = 1 << 16
	if !o.filtering() {
		o.resting -= states
		return
	}
	o.seen, o.dropped = o.seen+states, o.dropped+states-(o.words-wordsBefore)/words
	if o.seen >= trial {
		if o.dropped < o.seen/8 {
			o.resting = 8 * trial
		}
		o.seen, o.dropped = 0, 0
	}
}

// dropRepeats lists in fresh the states that are not recent, and counts them.
func (o *outbox) dropRepeats(states []uint64, n, words int) int {
	if !o.filtering() {
		return o.keepAll(n)
	}
	recent, shift, from, kept := address(o.recent), o.recentShift&63, address(states), uint(0)
	for i, hash := range o.hashes[:n] {
		slot, state := unsafe.Add(recent, 8*int(hash>>shift)*words), unsafe.Add(from, 8*i*words)
		var difference uint64
		for j := range words {
			w := *word(state, j)
			difference |= *word(slot, j) ^ w
			*word(slot, j) = w
		}
		o.fresh[kept%batchStates] = uint64(i)
		kept += nonzero(difference)
	}
	return int(kept)
}

func (o *outbox) keepAll(n int) int {
	for i := range o.fresh[:n] {
		o.fresh[i] = uint64(i)
	}
	return n
}

// postAll adds states, repeats too, and appends where in data each of them is.
func (o *outbox) postAll(p *packing, states, tickets []uint64) ([]uint64, error) {
	if err := o.prepare(len(states)/p.words, p.words); err != nil {
		return tickets, err
	}
	for batch := range slices.Chunk(states, batchStates*p.words) {
		n := o.keepAll(p.hashAll(&o.hashes, batch))
		o.scatter(batch, n, p.words)
		tickets = append(tickets, o.fresh[:n]...)
	}
	return tickets, nil
}

// redeem returns the place of a state, after a numbered insertion.
func (o *outbox) redeem(ticket uint64) place { return place(o.data[ticket]) }
