package explorer

import "unsafe"

// Most models' states fit in one word, and for those the loops over words cost as
// much as the work. These are the hottest paths again, without such loops.

// postNarrow is post for at most batchStates states.
func (o *outbox) postNarrow(p *packing, states []uint64) {
	if o.filtering() {
		states = o.fresh[:dropNarrowRepeats(&o.fresh, states, address(o.recent), o.recentShift)]
	}
	o.words += len(states)
	p.hashAll(&o.hashes, states)
	data, shift := address(o.data), o.listShift&63
	for i, state := range states {
		list := uint8(o.hashes[uint(i)%batchStates] >> 56 >> shift)
		c := &o.chunks[list]
		if c.end == c.limit {
			o.renew(list)
		}
		*word(data, c.end) = state
		c.end++
	}
}

//go:noinline
func dropNarrowRepeats(fresh *[batchStates]uint64, states []uint64, recent unsafe.Pointer, shift int) (kept uint) {
	for _, state := range states {
		slot := word(recent, int(state*hashFactor>>(shift&63)))
		fresh[kept%batchStates] = state
		kept += nonzero(*slot ^ state)
		*slot = state
	}
	return kept
}

// checkNarrowGuesses is checkGuesses.
func (s *store) checkNarrowGuesses(states []uint64, p *probe, guesses uint) {
	from, shift, bytes, mask := address(states), s.blockShift&63, uint64(s.bytes), s.lastMask
	within := uint64(1)<<shift - 1
	for _, i := range p.listed[:guesses] {
		i %= batchStates
		id, blocks := uint64(p.ids[i]), address(s.shards[shardOf(p.hashes[i])].blocks)
		stored := *word(unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(blocks, id>>shift*8)), id&within*bytes), 0)
		p.open[i] = uint8(nonzero(stored&mask ^ *word(from, int(i))))
	}
}
