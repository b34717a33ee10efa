package explorer

import "unsafe"

// Most models' states fit in one word or two, and for those the loops over words cost as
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

// checkNarrowGuesses is checkGuesses for states that are never squeezed.
func (s *store) checkNarrowGuesses(states unsafe.Pointer, p *probe, guesses uint) {
	var stored [batchStates]unsafe.Pointer
	shift, bytes, mask, listed := s.blockShift&63, uint64(s.bytes), s.lastMask, p.listed[:guesses]
	within := uint64(1)<<shift - 1
	for j, i := range listed {
		id, blocks := uint64(p.ids[i%batchStates]), address(s.shards[shardOf(p.hashes[i%batchStates])].blocks)
		stored[j] = unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(blocks, id>>shift*uint64(unsafe.Sizeof(blocks)))), id&within*bytes)
	}
	if s.words == 1 {
		for j, i := range listed {
			p.open[i%batchStates] = uint8(nonzero(*word(stored[j], 0)&mask ^ *word(states, int(i))))
		}
		return
	}
	for j, i := range listed {
		state := unsafe.Add(states, 16*int(i))
		p.open[i%batchStates] = uint8(nonzero((*word(stored[j], 0) ^ *word(state, 0)) | (*word(stored[j], 1)&mask ^ *word(state, 1))))
	}
}

// postPairs is postNarrow for two words.
func (o *outbox) postPairs(p *packing, states []uint64) {
	n := p.hashAll(&o.hashes, states)
	pairs := unsafe.Slice((*[2]uint64)(address(states)), n)
	if o.filtering() {
		n = int(o.dropPairRepeats(pairs))
	} else {
		o.keepAll(n)
	}
	o.words += 2 * n
	data, shift := address(o.data), o.listShift&63
	for _, i := range o.fresh[:n] {
		list := uint8(o.hashes[i%batchStates] >> 56 >> shift)
		c := &o.chunks[list]
		if c.end == c.limit {
			o.renew(list)
		}
		*(*[2]uint64)(unsafe.Add(data, 8*c.end)) = pairs[i]
		c.end += 2
	}
}

//go:noinline
func (o *outbox) dropPairRepeats(pairs [][2]uint64) (kept uint) {
	recent, shift := address(o.recent), o.recentShift&63
	for i := range pairs {
		first, second, slot := pairs[i][0], pairs[i][1], unsafe.Add(recent, o.hashes[uint(i)%batchStates]>>shift*16)
		o.fresh[kept%batchStates] = uint64(i)
		kept += nonzero((*word(slot, 0) ^ first) | (*word(slot, 1) ^ second))
		*word(slot, 0), *word(slot, 1) = first, second
	}
	return kept
}
