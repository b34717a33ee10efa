package symmetry

import (
	"math/bits"
	"slices"
)

// A small group needs no colours: it is faster to try every renaming, and keep the least result. Each is
// worked out in advance, as shifts and lookups that give one word of the result. The first word or two
// rule out most renamings, so their other words are never computed.

const (
	// mostRenamings is the order of the largest group that is tried in full. It is mostSlowRenamings
	// if some part of the state cannot be worked out in advance.
	mostRenamings, mostSlowRenamings = 24, 6
	// lookupBits is the widest part that is renamed by a lookup.
	lookupBits = 8
)

// A renaming is one element of the group, worked out in advance.
type renaming struct {
	renamer
	words []wordRecipe
	// slow has the parts that no recipe covers. They lie at the same places for all renamings.
	slow []slowPart
}

// A wordRecipe makes one word of a renamed state.
type wordRecipe struct {
	shifts  []shift
	lookups []lookup
}

// A shift takes the bits under a mask from a word of the state, once that is rotated.
type shift struct {
	word, rotation int32
	mask           uint64
}

// A lookup renames a few bits, and moves them up and then down.
type lookup struct {
	from, width int
	up, down    uint8
	codes       *[1 << lookupBits]uint8
}

type slowPart struct {
	node     *Node
	from, to int
}

// TryAll makes the group's choosers try every renaming, if there are few. They then choose other
// representatives than they would by colours.
func (g *Group) TryAll() {
	if HasMoreRenamings(g.Domains, mostRenamings) {
		return
	}
	all := Permutations(g.Domains)
	renamings := make([]renaming, len(all))
	for i, to := range all {
		renamings[i] = plan(g, to)
	}
	if len(all) <= mostSlowRenamings || len(renamings[0].slow) == 0 {
		g.renamings = renamings
	}
}

// withOneMore extends permutations of the count-1 elements from first by one element. The identity stays first.
func withOneMore(all [][]int, first, count int) (longer [][]int) {
	for _, to := range all {
		for at := count - 1; at >= 0; at-- {
			longer = append(longer, slices.Insert(slices.Clone(to), first+at, count-1))
		}
	}
	return longer
}

// A planner works out one renaming.
type planner struct {
	renaming
	scratch []uint64
	codes   map[*Node]*[1 << lookupBits]uint8
}

func plan(g *Group, to []int) renaming {
	// The lookups cover codes that never occur too, whose names may lie past their domain.
	padded := append(to, make([]int, 1<<lookupBits)...)
	p := planner{
		renaming: renaming{renamer: renamer{padded}, words: make([]wordRecipe, g.Words)},
		scratch:  make([]uint64, 2*g.Root.depth()), codes: map[*Node]*[1 << lookupBits]uint8{},
	}
	p.node(g.Root, 0, 0)
	return p.renaming
}

// node follows renamer.rename.
func (p *planner) node(n *Node, outerFrom, outerTo int) {
	from, to := outerFrom+n.Offset, outerTo+n.Offset
	switch {
	case n.Kind == Plain:
		p.move(from, to, n.Width)
	case n.Kind == Names:
		for i := range n.Domain.Count {
			p.move(from+i, to+p.to[n.Domain.First+i], 1)
		}
	case n.Kind == Record:
		for _, part := range n.Parts {
			p.node(part, from, to)
		}
	case n.Kind == Table:
		p.table(n, from, to)
	case n.Kind == Keyed:
		for i, key := range n.Keys {
			p.node(n.Parts[0], from+n.Cells[i], to+p.cellFor(n, key, p.scratch))
		}
	case n.Kind == Row && n.Order == 0:
		for offset := 0; offset < n.Width; offset += n.Parts[0].Width {
			p.node(n.Parts[0], from+offset, to+offset)
		}
	case n.Width <= lookupBits && n.hasOnlyNumbers():
		p.lookUp(n, from, to)
	default:
		p.slow = append(p.slow, slowPart{n, outerFrom, outerTo})
	}
}

// hasOnlyNumbers reports whether renaming a node can be tried on any bits, also on those that are no code.
func (n *Node) hasOnlyNumbers() bool {
	return n.Kind != Keyed && n.Comparison == nil && (n.Kind != Variant || n.Firsts != nil) &&
		!slices.ContainsFunc(n.Parts, func(part *Node) bool { return !part.hasOnlyNumbers() })
}

func (p *planner) table(n *Node, from, to int) {
	for i := range n.Domain.Count {
		for j := range max(n.Columns.Count, 1) {
			column := 0
			if n.Columns.Count > 0 {
				column = p.to[n.Columns.First+j]
			}
			if cell := n.cell(i, j); cell >= 0 {
				p.node(n.Parts[0], from+cell, to+n.cell(p.to[n.Domain.First+i], column))
			}
		}
	}
}

func (p *planner) move(from, to, width int) {
	for width > 0 {
		size := min(width, 64-from%64, 64-to%64)
		s := shift{int32(from / 64), int32((to - from) & 63), (1<<size - 1) << (to % 64)}
		shifts := &p.words[to/64].shifts
		same := func(other shift) bool { return other.word == s.word && other.rotation == s.rotation }
		if i := slices.IndexFunc(*shifts, same); i >= 0 {
			(*shifts)[i].mask |= s.mask
		} else {
			*shifts = append(*shifts, s)
		}
		from, to, width = from+size, to+size, width-size
	}
}

func (p *planner) lookUp(n *Node, from, to int) {
	if n.Width == 0 {
		return
	}
	codes := p.codes[n]
	if codes == nil {
		codes = new([1 << lookupBits]uint8)
		for code := range 1 << n.Width {
			var renamed [2]uint64
			p.rename(n, []uint64{uint64(code)}, -n.Offset, renamed[:], -n.Offset, p.scratch)
			codes[code] = uint8(renamed[0])
		}
		p.codes[n] = codes
	}
	word, at := to/64, to%64
	p.words[word].lookups = append(p.words[word].lookups, lookup{from, n.Width, uint8(at), 0, codes})
	if at+n.Width > 64 {
		p.words[word+1].lookups = append(p.words[word+1].lookups, lookup{from, n.Width, 0, uint8(64 - at), codes})
	}
}

func (r *wordRecipe) of(state []uint64) (word uint64) {
	for _, s := range r.shifts {
		word |= bits.RotateLeft64(state[s.word], int(s.rotation)) & s.mask
	}
	for i := range r.lookups {
		l := &r.lookups[i]
		word |= uint64(l.codes[uint8(get(state, l.from, l.width))]) << (l.up & 63) >> (l.down & 63)
	}
	return word
}

// tryAll is Represent for a small group. States are compared by what the recipes make, and then by the rest.
func (c *Chooser) tryAll(state []uint64) {
	renamings, best := c.renamings, c.best[:len(state)]
	// tied has a bit for each renaming that is least so far.
	tied := uint32(1)<<len(renamings) - 1
	for w := range best {
		if tied == 1 {
			return // the identity, so the state is its own representative
		}
		least, winners := ^uint64(0), uint32(0)
		for left := tied; left != 0; left &= left - 1 {
			word, bit := renamings[bits.TrailingZeros32(left)].words[w].of(state), left&-left
			if word < least {
				winners = 0
			}
			if word <= least {
				winners |= bit
			}
			least = min(least, word)
		}
		best[w], tied = least, winners
	}
	if tied == 1 {
		return
	}
	if len(renamings[0].slow) > 0 {
		c.addSlowParts(state, tied)
	}
	copy(state, c.best)
}

// addSlowParts completes the best state, by the one of some renamings that gives the least.
func (c *Chooser) addSlowParts(state []uint64, tied uint32) {
	copy(c.partial, c.best)
	for left := tied; left != 0; left &= left - 1 {
		r := &c.renamings[bits.TrailingZeros32(left)]
		copy(c.trial, c.partial)
		for _, part := range r.slow {
			r.rename(part.node, state, part.from, c.trial, part.to, c.scratch)
		}
		if left == tied || slices.Compare(c.trial, c.best) < 0 {
			c.best, c.trial = c.trial, c.best
		}
	}
}
