package symmetry

import "math/bits"

// A painter refines colours. A thing's new colour sums up its old one and where
// the state mentions it, with other things known only by their colours. So a
// renamed state gets the same colours, renamed. If hashes collide, colours tell
// less apart, which makes no result wrong.
type painter struct {
	old, fresh []uint64
	// mentions lists the things named in the parts being visited, with their roles.
	mentions []mention
}

type mention struct {
	thing int
	role  uint64
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xbf58476d1ce4e5b9)
	return high ^ low + b
}

func (p *painter) refine(root *Node, state, old, fresh, spare []uint64) {
	p.old, p.fresh, p.mentions = old, fresh, p.mentions[:0]
	for i, colour := range old {
		fresh[i] = mix(colour, 1)
	}
	p.visit(root, state, 0, 1, spare)
	p.settle(0, 1)
}

// settle credits the mentions since first with the hash of what holds them.
func (p *painter) settle(first int, hash uint64) {
	for _, m := range p.mentions[first:] {
		p.fresh[m.thing] += mix(m.role, hash)
	}
	p.mentions = p.mentions[:first]
}

// visit returns a hash of a node's bits that no renaming changes. Role is such a
// hash of the path to it.
func (p *painter) visit(n *Node, state []uint64, at int, role uint64, spare []uint64) (hash uint64) {
	at += n.Offset
	switch n.Kind {
	case Plain:
		for done := 0; done < n.Width; done += 64 {
			hash = mix(hash, get(state, at+done, min(n.Width-done, 64)))
		}
	case Name:
		thing := n.Domain.First + int(get(state, at, n.Width))
		p.mentions = append(p.mentions, mention{thing, role})
		return p.old[thing]
	case Names:
		for set := get(state, at, n.Width); set != 0; set &= set - 1 {
			thing := n.Domain.First + bits.TrailingZeros64(set)
			p.mentions = append(p.mentions, mention{thing, role})
			hash += mix(p.old[thing], 2)
		}
	case Record:
		for i, part := range n.Parts {
			hash = mix(hash, p.visit(part, state, at, mix(role, uint64(i)), spare))
		}
	case Table:
		return p.table(n, state, at, role, spare)
	case Variant:
		if which, body, at := n.open(state, at, spare); which >= 0 {
			return mix(uint64(which), p.visit(n.Parts[which], body, at, mix(role, uint64(which)), spare[1:]))
		}
	case Row:
		slot := n.Parts[0]
		for offset := 0; offset < n.Width; offset += slot.Width {
			if n.Order == 0 {
				hash = mix(hash, p.visit(slot, state, at+offset, mix(role, uint64(offset)), spare))
				continue
			}
			first := len(p.mentions)
			member := p.visit(slot, state, at+offset, role, spare)
			p.settle(first, member)
			hash += mix(member, 3)
		}
	}
	return hash
}

func (p *painter) table(n *Node, state []uint64, at int, role uint64, spare []uint64) (hash uint64) {
	for i := range n.Domain.Count {
		row := n.Domain.First + i
		for j := range max(n.Columns.Count, 1) {
			cell := n.cell(i, j)
			if cell < 0 {
				continue
			}
			first, here := len(p.mentions), mix(role, p.old[row])
			if n.Columns.Count > 0 {
				here = mix(here, p.old[n.Columns.First+j])
			}
			content := mix(here, p.visit(n.Parts[0], state, at+cell, here, spare))
			p.settle(first, content)
			if p.fresh[row] += content; n.Columns.Count > 0 {
				p.fresh[n.Columns.First+j] += mix(content, 4)
			}
			hash += content
		}
	}
	return hash
}
