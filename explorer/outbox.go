package explorer

import "unsafe"

// An outbox sorts successors by shard, keeping their order.
type outbox struct {
	states [shardCount][]uint64
	used   shardSet
	words  int
	// taken is how many words each shard has inserted.
	taken [shardCount]int
	// recent remembers, by hash, states that went through this box before. They
	// come earlier in the order of the search, so a repeat can be dropped here.
	recent     []uint64
	recentMask uint64
	capacity   int // in words, of all of states
}

func (o *outbox) reset() {
	for i := range o.used.all() {
		o.states[i], o.taken[i] = o.states[i][:0], 0
	}
	o.used, o.words = shardSet{}, 0
}

// remember switches on the dropping of repeats, with room for a power of two of
// states. It starts from one that is already stored.
func (o *outbox) remember(slots int, stored []uint64) {
	o.recent, o.recentMask = make([]uint64, 0, slots*len(stored)), uint64(slots-1)
	for range slots {
		o.recent = append(o.recent, stored...)
	}
}

// extend returns room for more words in one shard's list.
func (o *outbox) extend(shard uint8, words int) []uint64 {
	list := &o.states[shard]
	n := len(*list)
	if n == 0 || n+words > cap(*list) {
		o.open(shard, words)
	}
	*list = (*list)[:n+words]
	return (*list)[n:]
}

func (o *outbox) open(shard uint8, words int) {
	o.used.add(shard)
	if list := o.states[shard]; len(list)+words > cap(list) {
		o.states[shard] = append(make([]uint64, 0, cap(list)*3/2+4*words), list...)
		o.capacity += cap(o.states[shard]) - cap(list)
	}
}

// post adds states.
func (o *outbox) post(p *packing, states []uint64) {
	words := p.words
	var hashes [batchStates]uint64
	var fresh [batchStates]uint8
	for len(states) > 0 {
		n, kept := min(len(states)/words, batchStates), 0
		for i := range n {
			state := states[i*words:][:words]
			hash := p.hash(state)
			hashes[i], fresh[kept%batchStates] = hash, uint8(i)
			if o.recent == nil {
				kept++
				continue
			}
			slot, difference := unsafe.Pointer(&o.recent[int(hash>>32&o.recentMask)*words]), uint64(0)
			for j, w := range state {
				difference |= *word(slot, j) ^ w
				*word(slot, j) = w
			}
			kept += nonzero(difference)
		}
		for _, i := range fresh[:kept] {
			to := address(o.extend(shardOf(hashes[i]), words))
			for j, w := range states[int(i)*words:][:words] {
				*word(to, j) = w
			}
		}
		o.words += kept * words
		states = states[n*words:]
	}
}

// A ticket says where a state is in an outbox: the offset in its list, then the shard.
type ticket uint64

// postAll adds states, repeats too, and appends their tickets.
func (o *outbox) postAll(p *packing, states []uint64, tickets []ticket) []ticket {
	o.words += len(states)
	for words := p.words; len(states) > 0; states = states[words:] {
		shard := shardOf(p.hash(states[:words]))
		tickets = append(tickets, ticket(len(o.states[shard]))<<8|ticket(shard))
		to := address(o.extend(shard, words))
		for j, w := range states[:words] {
			*word(to, j) = w
		}
	}
	return tickets
}

// redeem returns the place of a state, after a numbered insertion.
func (o *outbox) redeem(t ticket) place { return place(o.states[uint8(t)][t>>8])<<8 | place(uint8(t)) }
