package explorer

import "unsafe"

// Most models' states fit in one word, and for those the loops over words cost as
// much as the work. These are the hottest paths again, without such loops.

// postNarrow is post for at most batchStates states.
func (o *outbox) postNarrow(p *packing, states []uint64) {
	if o.recent != nil {
		states = o.fresh[:dropNarrowRepeats(&o.fresh, states, address(o.recent), o.recentShift)]
	}
	o.words += len(states)
	p.hashAll(&o.hashes, states)
	data := address(o.data)
	for i, state := range states {
		shard := shardOf(o.hashes[uint(i)%batchStates])
		c := &o.chunks[shard]
		if c.end == c.limit {
			o.renew(shard)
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
		kept += uint(nonzero(*slot ^ state))
		*slot = state
	}
	return kept
}

// checkNarrowGuesses is checkGuesses.
func (s *shard) checkNarrowGuesses(states []uint64, p *probe) (open uint) {
	blocks, shift, bytes, mask := address(s.blocks), s.blockShift&63, uint64(s.bytes), s.lastMask
	within := uint64(1)<<shift - 1
	for i, state := range states {
		id := uint64(p.ids[uint(i)%batchStates])
		stored := *word(unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(blocks, id>>shift*8)), id&within*bytes), 0)
		p.open[open%batchStates] = uint8(i)
		open += uint(nonzero(stored&mask ^ state))
	}
	return open
}
