// Package topology describes who is next to whom: rings, lines, stars, grids, weighted
// graphs, Graphviz files, and the families of all trees and all connected graphs.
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

// An Edge joins two nodes: both ways, unless its graph is directed.
type Edge struct {
	From, To int
	Weight   int64
}

// A Graph has the nodes 0 to Size()-1, and its methods must be given only those.
// It never changes, and is safe for concurrent use.
type Graph struct {
	size     int
	directed bool
	// A graph is either a shape, which has a rule for its edges, or a list of them.
	shape string
	joins func(p, q int) bool
	edges []Edge // sorted by byEnds, with From < To unless they are directed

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

// FromEdges returns the undirected graph of n nodes with the given edges. It need
// not be connected.
func FromEdges(n int, edges []Edge) (*Graph, error) { return listed(n, edges, false) }

// Digraph is [FromEdges] for edges that lead one way.
func Digraph(n int, edges []Edge) (*Graph, error) { return listed(n, edges, true) }

func listed(n int, edges []Edge, directed bool) (*Graph, error) {
	if err := checkSize(n); err != nil {
		return nil, err
	}
	g := &Graph{size: n, directed: directed, edges: make([]Edge, len(edges))}
	for i, e := range edges {
		switch {
		case min(e.From, e.To) < 0 || max(e.From, e.To) >= n:
			return nil, fmt.Errorf("edge %s leaves the graph, whose nodes are 0..%d", g.ends(e), n-1)
		case e.From == e.To:
			return nil, fmt.Errorf("edge %s joins a node to itself; "+
				"leave it out, since a process can always send to itself", g.ends(e))
		case e.Weight < 0 || e.Weight > MaxWeight:
			return nil, fmt.Errorf("edge %s has weight %d; weights are 0..%d", g.ends(e), e.Weight, int64(MaxWeight))
		}
		g.edges[i] = g.stored(e)
	}
	slices.SortFunc(g.edges, byEnds)
	repair := "one edge serves both directions"
	if directed {
		repair = "keep one"
	}
	for i := 1; i < len(g.edges); i++ {
		if e := g.edges[i]; byEnds(g.edges[i-1], e) == 0 {
			return nil, fmt.Errorf("edge %s is given twice; %s", g.ends(e), repair)
		}
	}
	return g, nil
}

// stored returns an edge with its ends in the order in which the list has them.
func (g *Graph) stored(e Edge) Edge {
	if g.directed {
		return e
	}
	return Edge{min(e.From, e.To), max(e.From, e.To), e.Weight}
}

func (g *Graph) ends(e Edge) string {
	if g.directed {
		return fmt.Sprintf("%d->%d", e.From, e.To)
	}
	return fmt.Sprintf("%d-%d", e.From, e.To)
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

// String spells the graph as a spec does: "ring", "grid(2, 3)", "graph(0-1: 4, 1-2)" or "digraph(0->1)".
func (g *Graph) String() string {
	if g.shape != "" {
		return g.shape
	}
	parts := make([]string, len(g.edges))
	for i, e := range g.edges {
		parts[i] = g.ends(e)
		if e.Weight != 1 {
			parts[i] += fmt.Sprintf(": %d", e.Weight)
		}
	}
	name := "graph"
	if g.directed {
		name = "digraph"
	}
	return name + "(" + strings.Join(parts, ", ") + ")"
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
		if p != q && g.joins(p, q) {
			return 1, true
		}
		return 0, false
	}
	i, found := slices.BinarySearchFunc(g.edges, g.stored(Edge{From: p, To: q}), byEnds)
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

// IsComplete reports whether edges of one weight lead from each node to each other, so that
// every renumbering leaves the graph as it is.
func (g *Graph) IsComplete() bool {
	if g.shape == "complete" || g.size == 1 {
		return true
	}
	first, _ := g.Weight(0, 1)
	for p := range g.size {
		for q := range g.size {
			if weight, ok := g.Weight(p, q); p != q && (!ok || weight != first) {
				return false
			}
		}
	}
	return true
}

// EdgeCount returns the number of edges. One of an undirected graph counts once.
func (g *Graph) EdgeCount() int { return g.edgeCount.get(g.countEdges) }

func (g *Graph) countEdges() int {
	ends := 0
	for p := range g.size {
		ends += len(g.Neighbors(p))
	}
	if g.directed {
		return ends
	}
	return ends / 2
}
