package symmetry

import "slices"

// Permutations lists the renamings of some domains, as Group.Rename takes them. The identity is first.
func Permutations(domains []Domain) [][]int {
	all := [][]int{nil}
	for _, d := range domains {
		for count := 1; count <= d.Count; count++ {
			all = withOneMore(all, d.First, count)
		}
	}
	return all
}

// InPlace returns Rename for one renaming, worked out in advance. It is safe for concurrent use.
func (g *Group) InPlace(to []int) func(state []uint64) {
	r, scratchWords := plan(g, slices.Clone(to)), 2*g.Root.depth()
	return func(state []uint64) {
		var room [48]uint64 // on the stack, and enough for most states
		source := append(room[:0], state[:g.Words]...)
		for i := range r.words {
			state[i] = r.words[i].of(source)
		}
		scratch := slices.Grow(source[g.Words:], scratchWords)[:scratchWords]
		for _, part := range r.slow {
			r.rename(part.node, source, part.from, state, part.to, scratch)
		}
	}
}

// HasMoreRenamings reports whether some domains have more renamings than a limit.
func HasMoreRenamings(domains []Domain, limit int) bool {
	renamings := 1
	for _, d := range domains {
		for count := 2; count <= d.Count && renamings <= limit; count++ {
			renamings *= count
		}
	}
	return renamings > limit
}
