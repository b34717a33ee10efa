package topology

import (
	"fmt"
	"math/bits"
)

// shapes says for each shape of n nodes whether there is an edge from p to another node q.
var shapes = map[string]func(n, p, q int) bool{
	"ring":      func(n, p, q int) bool { return q == (p+1)%n },
	"biring":    besideInRing,
	"line":      besideInLine,
	"star":      func(_, p, q int) bool { return p == 0 || q == 0 },
	"complete":  func(_, _, _ int) bool { return true },
	"hypercube": func(_, p, q int) bool { return bits.OnesCount(uint(p^q)) == 1 },
}

func besideInRing(n, p, q int) bool { return q == (p+1)%n || p == (q+1)%n }

func besideInLine(_, p, q int) bool { return q == p+1 || p == q+1 }

// Named returns a "ring" (one-way), "biring", "line", "star" (centre 0), "complete" graph
// or "hypercube" (numbers that differ in one bit are neighbours) of n nodes. Its edges weigh 1.
func Named(name string, n int) (*Graph, error) {
	joins := shapes[name]
	if joins == nil {
		return nil, fmt.Errorf("unknown shape %q; the shapes are ring, biring, line, star, complete and hypercube",
			name)
	}
	if err := checkSize(n); err != nil {
		return nil, err
	}
	if name == "hypercube" && bits.OnesCount(uint(n)) != 1 {
		below := uint(1) << (bits.Len(uint(n)) - 1)
		return nil, fmt.Errorf("a hypercube has a power of two of nodes, such as %d or %d, not %d", below, 2*below, n)
	}
	return &Graph{
		size: n, directed: name == "ring", shape: name, joins: func(p, q int) bool { return joins(n, p, q) },
	}, nil
}

// maxSide keeps the number of a grid's nodes from overflow.
const maxSide = 1 << 15

// Grid returns rows of nodes, numbered row by row. Each is joined to those above, below, left
// and right of it, by edges that weigh 1.
func Grid(rows, columns int) (*Graph, error) { return lattice("grid", rows, columns, besideInLine) }

// Torus returns a [Grid] in which each row and each column closes into a ring.
func Torus(rows, columns int) (*Graph, error) { return lattice("torus", rows, columns, besideInRing) }

func lattice(name string, rows, columns int, beside func(n, p, q int) bool) (*Graph, error) {
	shape := fmt.Sprintf("%s(%d, %d)", name, rows, columns)
	if min(rows, columns) < 1 || max(rows, columns) > maxSide {
		return nil, fmt.Errorf("%s must have from 1 to %d rows and columns", shape, maxSide)
	}
	joins := func(p, q int) bool {
		if p/columns == q/columns {
			return beside(columns, p%columns, q%columns)
		}
		return p%columns == q%columns && beside(rows, p/columns, q/columns)
	}
	return &Graph{size: rows * columns, shape: shape, joins: joins}, nil
}
