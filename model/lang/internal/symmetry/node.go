// Package symmetry finds the one state that stands for an orbit: for all the
// states that differ only by a renaming of interchangeable processes and values.
package symmetry

import (
	"math/bits"
	"slices"
)

// A Domain is a set of interchangeable elements: the processes of one kind, or the values
// of one symmetric type. The elements of all domains are numbered together, and those of
// this one start at First. The zero Domain stands for no domain.
type Domain struct{ First, Count int }

// A Node says how renaming acts on some bits. A tree of them describes a whole state.
type Node struct {
	Kind Kind
	// Offset counts from the start of the enclosing node's part or cell.
	Offset, Width int
	Parts         []*Node

	// Domain is that of a Name, of Names, or of the rows of a Table. Columns is set for a
	// Table with two indices.
	Domain, Columns Domain
	// Cells has the offset of each cell of a Table, row by row, or -1 where there is none.
	Cells []int
	// A Variant has one of two encodings, and in both 0 means that it is empty. With Firsts,
	// it is one number: Firsts[i] plus the bits of Parts[i]. Without, the low Body bits hold
	// Parts[i], and the bits above them hold the tag i+1.
	Firsts []uint64
	Body   int
	// Order is 1 if a Row's slots ascend by code, -1 if they descend, else 0.
	Order int
}

// Kind is a way to hold names.
type Kind uint8

// The kinds of node.
const (
	Plain   Kind = iota // bits that no renaming changes
	Name                // the index of one element of Domain
	Names               // a set, with a bit for each element of Domain
	Record              // Parts
	Table               // a cell like Parts[0] for each element of Domain, or each pair with one of Columns
	Variant             // nothing, or one of Parts
	Row                 // slots like the Variant Parts[0], with the empty ones last
)

func get(words []uint64, offset, width int) uint64 {
	if width == 0 {
		return 0
	}
	word, shift := offset>>6, offset&63
	x := words[word] >> shift
	if shift+width > 64 {
		x |= words[word+1] << (64 - shift)
	}
	return x << (64 - width) >> (64 - width)
}

// flip changes the bits that are set in x. On zeros, that stores it.
func flip(words []uint64, offset int, x uint64) {
	if x == 0 {
		return
	}
	word, shift := offset>>6, offset&63
	words[word] ^= x << shift
	if high := x >> 1 >> (63 - shift); high != 0 {
		words[word+1] ^= high
	}
}

// open returns which part a Variant holds, or -1, and where that part's bits are.
func (n *Node) open(words []uint64, at int, scratch []uint64) (which int, body []uint64, offset int) {
	if n.Firsts == nil {
		return int(get(words, at+n.Body, n.Width-n.Body)) - 1, words, at
	}
	code := get(words, at, n.Width)
	for which = len(n.Firsts) - 1; which >= 0 && code < n.Firsts[which]; {
		which--
	}
	if which >= 0 {
		scratch[0] = code - n.Firsts[which]
	}
	return which, scratch[:1], 0
}

// cell returns the offset of a Table's cell.
func (n *Node) cell(row, column int) int { return n.Cells[row*max(n.Columns.Count, 1)+column] }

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
	case Row:
		slot := n.Parts[0]
		for offset := 0; offset < n.Width; offset += slot.Width {
			r.rename(slot, source, from+offset, target, to+offset, scratch)
			// In a sorted row, move the renamed slot down to where it belongs.
			for at := to + offset; n.Order != 0 && at > to; at -= slot.Width {
				x, below := get(target, at, slot.Width), get(target, at-slot.Width, slot.Width)
				if x == 0 || x == below || (x > below) == (n.Order > 0) {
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

// relates reports whether the node can relate one element to another, as a process's variable
// that names a process does. Owned says that the node lies in a part that belongs to an element.
func (n *Node) relates(owned bool) bool {
	switch n.Kind {
	case Plain:
		return false
	case Name, Names:
		return owned
	case Table:
		return owned || n.Columns.Count > 0 || n.Parts[0].relates(true)
	case Row:
		// The names in one member of a set are related to each other.
		owned = owned || n.Order != 0
	}
	return slices.ContainsFunc(n.Parts, func(part *Node) bool { return part.relates(owned) })
}

func (n *Node) depth() (depth int) {
	for _, part := range n.Parts {
		depth = max(depth, part.depth())
	}
	return depth + 1
}
