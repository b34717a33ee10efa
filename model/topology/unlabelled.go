package topology

import (
	"cmp"
	"math/bits"
	"slices"
)

// The greatest sizes of the unlabelled families: 3,159 trees and 11,117 graphs.
const (
	MaxUnlabelledTreeNodes  = 14
	MaxUnlabelledGraphNodes = 8
)

var unlabelledLimits = map[string]int{"trees": MaxUnlabelledTreeNodes, "graphs": MaxUnlabelledGraphNodes}

// UnlabelledFamily returns one of each set of members of a [Family] that differ only in how their nodes
// are numbered. The order is fixed, and those with fewer edges come first.
func UnlabelledFamily(name string, n int) ([]*Graph, error) {
	if err := checkFamily(name, n, unlabelledLimits); err != nil {
		return nil, err
	}
	// A connected graph has a node that it stays connected without, and in a tree that is a leaf.
	// So each member is a smaller one with one more node.
	found := map[adjacency]bool{{}: true}
	for size := 1; size < n; size++ {
		larger := map[adjacency]bool{}
		for smaller := range found {
			for neighbors := nodeSet(1); neighbors < 1<<size; neighbors = nextNeighbors(name, neighbors) {
				larger[smaller.with(size, neighbors).canonical(size+1)] = true
			}
		}
		found = larger
	}
	var members []*Graph
	for a := range found {
		members = append(members, a.graph(n))
	}
	slices.SortFunc(members, func(a, b *Graph) int {
		return cmp.Or(cmp.Compare(len(a.edges), len(b.edges)), slices.CompareFunc(a.edges, b.edges, byEnds))
	})
	return members, nil
}

// A nodeSet has a bit for each node.
type nodeSet uint16

// nextNeighbors goes through the sets that a new node may be joined to: in a tree, those of one node.
func nextNeighbors(family string, s nodeSet) nodeSet {
	if family == "trees" {
		return s << 1
	}
	return s + 1
}

// An adjacency has the neighbours of each node.
type adjacency [MaxUnlabelledTreeNodes]nodeSet

func (a adjacency) with(p int, neighbors nodeSet) adjacency {
	a[p] = neighbors
	for q := range p {
		a[q] |= neighbors >> q & 1 << p
	}
	return a
}

func (a adjacency) graph(n int) *Graph {
	g := &Graph{size: n}
	for p := range n {
		for q := p + 1; q < n; q++ {
			if a[p]>>q&1 == 1 {
				g.edges = append(g.edges, Edge{p, q, 1})
			}
		}
	}
	return g
}

// canonical numbers the nodes so that two graphs come out equal exactly if they are isomorphic.
func (a adjacency) canonical(n int) (renumbered adjacency) {
	s := numbering{adjacency: a, size: n}
	var ranks ranks
	for p := range n {
		ranks[p] = uint32(bits.OnesCount16(uint16(a[p])))
	}
	s.extend(0, 1<<n-1, ranks)
	for p, rank := range s.best[:n] {
		renumbered = renumbered.with(p, nodeSet(bits.Reverse32(rank)))
	}
	return renumbered
}

// A node's rank says, from the highest bit down, which of the nodes numbered so far are its neighbours.
// The lowest bits have its degree.
type ranks [MaxUnlabelledTreeNodes]uint32

// A numbering is the search for the order of the nodes that gives the greatest sequence of ranks.
// That sequence determines the graph, and does not depend on the numbers that the nodes had.
type numbering struct {
	adjacency
	size int
	best ranks // by new number
}

// extend gives a number to each of the remaining nodes that could have it, and goes on with the next.
func (s *numbering) extend(number int, remaining nodeSet, ranks ranks) {
	if remaining == 0 {
		return
	}
	var greatest uint32
	for p := range s.size {
		if remaining>>p&1 == 1 {
			greatest = max(greatest, ranks[p])
		}
	}
	if greatest < s.best[number] {
		return
	}
	if greatest > s.best[number] {
		s.best[number] = greatest
		clear(s.best[number+1:])
	}
	for p := range s.size {
		if remaining>>p&1 == 0 || ranks[p] != greatest || s.hasEarlierTwin(p, remaining) {
			continue
		}
		next := ranks
		for q := range s.size {
			next[q] |= uint32(s.adjacency[p]>>q&1) << (31 - number)
		}
		s.extend(number+1, remaining&^(1<<p), next)
	}
}

// hasEarlierTwin reports whether swapping p with a lesser node of a set leaves the graph as it is.
// Trying one of the two is then enough.
func (a *adjacency) hasEarlierTwin(p int, among nodeSet) bool {
	for q := range p {
		if among>>q&1 == 1 && (a[p]^a[q])&^(1<<p|1<<q) == 0 {
			return true
		}
	}
	return false
}
