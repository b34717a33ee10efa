package symmetry

import (
	"math/bits"
	"slices"
)

// A renamer applies one permutation.
type renamer struct {
	// to gives each element's new index within its domain.
	to []int
}

// rename writes the renamed bits of a node at from into zeros at to. Scratch has two
// words for each level of nesting.
func (r *renamer) rename(n *Node, source []uint64, from int, target []uint64, to int, scratch []uint64) {
	from, to = from+n.Offset, to+n.Offset
	switch n.Kind {
	case Plain:
		for done := 0; done < n.Width; done += 64 {
			flip(target, to+done, get(source, from+done, min(n.Width-done, 64)))
		}
	case Name:
		flip(target, to, uint64(r.to[n.Domain.First+int(get(source, from, n.Width))]))
	case Names:
		var renamed uint64
		for set := get(source, from, n.Width); set != 0; set &= set - 1 {
			renamed |= 1 << r.to[n.Domain.First+bits.TrailingZeros64(set)]
		}
		flip(target, to, renamed)
	case Record:
		for _, part := range n.Parts {
			r.rename(part, source, from, target, to, scratch)
		}
	case Table:
		r.table(n, source, from, target, to, scratch)
	case Variant:
		which, body, at := n.open(source, from, scratch)
		switch {
		case which < 0:
		case n.Firsts == nil:
			flip(target, to+n.Body, uint64(which+1))
			r.rename(n.Parts[which], body, at, target, to, scratch)
		default:
			scratch[1] = 0
			r.rename(n.Parts[which], body, at, scratch[1:2], 0, scratch[2:])
			flip(target, to, scratch[1]+n.Firsts[which])
		}
	case Keyed:
		r.keyed(n, source, from, target, to, scratch)
	case Row:
		if n.Comparison != nil {
			r.comparedRow(n, source, from, target, to, scratch)
			return
		}
		slot := n.Parts[0]
		for offset := 0; offset < n.Width && !isZero(source, from+offset, slot.Width); offset += slot.Width {
			r.rename(slot, source, from+offset, target, to+offset, scratch)
			// In a sorted row, move the renamed slot down to where it belongs.
			for at := to + offset; n.Order != 0 && at > to; at -= slot.Width {
				x, below := get(target, at, slot.Width), get(target, at-slot.Width, slot.Width)
				if x == below || (x > below) == (n.Order > 0) {
					break
				}
				flip(target, at, x^below)
				flip(target, at-slot.Width, x^below)
			}
		}
	}
}

func (r *renamer) table(n *Node, source []uint64, from int, target []uint64, to int, scratch []uint64) {
	part, rows := n.Parts[0], r.to[n.Domain.First:][:n.Domain.Count]
	switch {
	case n.Columns.Count > 0:
		for i, row := range rows {
			for j, column := range r.to[n.Columns.First:][:n.Columns.Count] {
				if cell := n.cell(i, j); cell >= 0 {
					r.rename(part, source, from+cell, target, to+n.cell(row, column), scratch)
				}
			}
		}
	case part.Kind == Plain && part.Width <= 64:
		for i, row := range rows {
			flip(target, to+part.Offset+n.Cells[row], get(source, from+part.Offset+n.Cells[i], part.Width))
		}
	default:
		for i, row := range rows {
			r.rename(part, source, from+n.Cells[i], target, to+n.Cells[row], scratch)
		}
	}
}

func (r *renamer) keyed(n *Node, source []uint64, from int, target []uint64, to int, scratch []uint64) {
	part := n.Parts[0]
	for i, key := range n.Keys {
		if !n.isBlank(i, source, from) {
			r.rename(part, source, from+n.Cells[i], target, to+r.cellFor(n, key, scratch), scratch)
		}
	}
}

// cellFor returns the offset to which the cell of a key moves, in a Keyed node.
func (r *renamer) cellFor(n *Node, key uint64, scratch []uint64) int {
	scratch[0], scratch[1] = key, 0
	r.rename(n.Key, scratch[:1], 0, scratch[1:2], 0, scratch[2:])
	renamed, _ := slices.BinarySearch(n.Keys, scratch[1])
	return n.Cells[renamed]
}

// isBlank reports whether a cell of a Keyed node is zeros, and names nothing.
func (n *Node) isBlank(cell int, words []uint64, at int) bool {
	part := n.Parts[0]
	return part.Kind == Plain && part.Width <= 64 && get(words, at+n.Cells[cell]+part.Offset, part.Width) == 0
}

// comparedRow renames a Row that has a Comparison.
func (r *renamer) comparedRow(n *Node, source []uint64, from int, target []uint64, to int, scratch []uint64) {
	slot := n.Parts[0]
	for offset := 0; offset < n.Width && !isZero(source, from+offset, slot.Width); offset += slot.Width {
		r.rename(slot, source, from+offset, target, to+offset, scratch)
		for at := to + offset; at > to; at -= slot.Width {
			if n.Comparison.compare(target, at, target, at-slot.Width, scratch)*n.Order >= 0 {
				break
			}
			exchange(target, at, at-slot.Width, slot.Width)
		}
	}
}

// KeysAreClosed reports whether every renaming of a Keyed node's keys is among them, as it must be.
// The domains must include all that the keys name.
func (n *Node) KeysAreClosed(domains []Domain) bool {
	keys := Group{Root: n.Key, Domains: domains, Words: 1}
	for _, to := range Generators(domains) {
		for _, key := range n.Keys {
			if _, found := slices.BinarySearch(n.Keys, keys.Rename([]uint64{key}, to)[0]); !found {
				return false
			}
		}
	}
	return true
}
