// Package topology describes who is next to whom: rings, lines, stars, weighted
// graphs, and the families of all trees and all connected graphs.
package topology

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// MaxWeight is the greatest weight of an edge. It keeps the length of a path far from overflow.
const MaxWeight = 1_000_000_000_000

// An Edge joins two nodes, both ways.
type Edge struct {
	From, To int
	Weight   int64
}

// A Graph has the nodes 0 to Size()-1, and its methods must be given only those.
// It never changes, and is safe for concurrent use. Only "ring" is directed.
type Graph struct {
	size  int
	shape string // empty for a list of edges
	edges []Edge // From < To, sorted by byEnds

	paths               paths
	diameter, edgeCount figure
}

// A figure takes a look at every pair of nodes, so it is worked out once.
type figure struct {
	once  sync.Once
	value int
}

func (f *figure) get(compute func() int) int {
	f.once.Do(func() { f.value = compute() })
	return f.value
}

// shapes says for each shape of n nodes whether there is an edge from p to another node q.
var shapes = map[string]func(n, p, q int) bool{
	"ring":     func(n, p, q int) bool { return q == (p+1)%n },
	"biring":   func(n, p, q int) bool { return q == (p+1)%n || p == (q+1)%n },
	"line":     func(_, p, q int) bool { return q == p+1 || p == q+1 },
	"star":     func(_, p, q int) bool { return p == 0 || q == 0 },
	"complete": func(_, _, _ int) bool { return true },
}

// Named returns a "ring" (one-way), "biring", "line", "star" (centre 0) or
// "complete" graph of n nodes. Its edges weigh 1.
func Named(name string, n int) (*Graph, error) {
	if shapes[name] == nil {
		return nil, fmt.Errorf("unknown shape %q; the shapes are ring, biring, line, star and complete", name)
	}
	if err := checkSize(n); err != nil {
		return nil, err
	}
	return &Graph{size: n, shape: name}, nil
}

// FromEdges returns the undirected graph of n nodes with the given edges. It need
// not be connected.
func FromEdges(n int, edges []Edge) (*Graph, error) {
	if err := checkSize(n); err != nil {
		return nil, err
	}
	sorted := make([]Edge, len(edges))
	for i, e := range edges {
		low, high := min(e.From, e.To), max(e.From, e.To)
		switch {
		case low < 0 || high >= n:
			return nil, fmt.Errorf("edge %d-%d leaves the graph, whose nodes are 0..%d",
				e.From, e.To, n-1)
		case low == high:
			return nil, fmt.Errorf("edge %d-%d joins a node to itself; "+
				"leave it out, since a process can always send to itself", low, high)
		case e.Weight < 0 || e.Weight > MaxWeight:
			return nil, fmt.Errorf("edge %d-%d has weight %d; weights are 0..%d",
				e.From, e.To, e.Weight, int64(MaxWeight))
		}
		sorted[i] = Edge{low, high, e.Weight}
	}
	slices.SortFunc(sorted, byEnds)
	for i := 1; i < len(sorted); i++ {
		if e := sorted[i]; byEnds(sorted[i-1], e) == 0 {
			return nil, fmt.Errorf("edge %d-%d is given twice; one edge serves both directions", e.From, e.To)
		}
	}
	return &Graph{size: n, edges: sorted}, nil
}

func checkSize(n int) error {
	if n < 1 {
		return fmt.Errorf("a topology needs at least one node, not %d", n)
	}
	return nil
}

func byEnds(a, b Edge) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
}

// String spells the graph as a spec does: "ring", or "graph(0-1: 4, 1-2)".
func (g *Graph) String() string {
	if g.shape != "" {
		return g.shape
	}
	parts := make([]string, len(g.edges))
	for i, e := range g.edges {
		parts[i] = fmt.Sprintf("%d-%d", e.From, e.To)
		if e.Weight != 1 {
			parts[i] += fmt.Sprintf(": %d", e.Weight)
		}
	}
	return "graph(" + strings.Join(parts, ", ") + ")"
}

// Size returns the number of nodes.
func (g *Graph) Size() int { return g.size }

// Next returns p+1 modulo the size, whatever the shape.
func (g *Graph) Next(p int) int { return (p + 1) % g.size }

// Prev returns p-1 modulo the size, whatever the shape.
func (g *Graph) Prev(p int) int { return (p + g.size - 1) % g.size }

// Weight returns the weight of the edge from p to q, if there is one. No edge
// leads from a node to itself.
func (g *Graph) Weight(p, q int) (int64, bool) {
	if g.shape != "" {
		if p != q && shapes[g.shape](g.size, p, q) {
			return 1, true
		}
		return 0, false
	}
	i, found := slices.BinarySearchFunc(g.edges, Edge{From: min(p, q), To: max(p, q)}, byEnds)
	if !found {
		return 0, false
	}
	return g.edges[i].Weight, true
}

func (g *Graph) adjacent(p, q int) bool {
	_, ok := g.Weight(p, q)
	return ok
}

// Neighbors returns, ascending, the nodes that an edge from p leads to.
func (g *Graph) Neighbors(p int) []int {
	return g.nodes(func(q int) bool { return g.adjacent(p, q) })
}

func (g *Graph) nodes(keep func(int) bool) []int {
	var kept []int
	for p := range g.size {
		if keep(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

// EdgeCount returns the number of edges. One that serves both directions counts once.
func (g *Graph) EdgeCount() int { return g.edgeCount.get(g.countEdges) }

func (g *Graph) countEdges() int {
	ends := 0
	for p := range g.size {
		ends += len(g.Neighbors(p))
	}
	if g.shape == "ring" {
		return ends
	}
	return ends / 2
}
