package topology

import (
	"slices"
	"sync"

	"github.com/dominikbraun/graph"
)

const unreachable = -1

// paths remembers one search from each node. Most specs ask for none, so nothing is
// built before the first question.
type paths struct {
	sync.Mutex
	edgesFrom   [][]Edge
	hopsFrom    [][]int
	lengthsFrom [][]int64
}

// Distance returns the least weight of a path from p to q, if there is a path.
func (g *Graph) Distance(p, q int) (int64, bool) {
	hops := g.hops(p, q)
	if hops == unreachable {
		return 0, false
	}
	if g.shape != "" {
		return int64(hops), true
	}
	g.paths.Lock()
	defer g.paths.Unlock()
	g.prepare()
	if g.paths.lengthsFrom[p] == nil {
		g.paths.lengthsFrom[p] = g.dijkstra(p)
	}
	return g.paths.lengthsFrom[p][q], true
}

// dijkstra returns the least weight of a path from p to each node, or unreachable.
func (g *Graph) dijkstra(p int) []int64 {
	lengths := slices.Repeat([]int64{unreachable}, g.size)
	lengths[p] = 0
	for frontier := []int{p}; len(frontier) > 0; {
		nearest := 0
		for i, q := range frontier {
			if lengths[q] < lengths[frontier[nearest]] {
				nearest = i
			}
		}
		near := frontier[nearest]
		frontier = slices.Delete(frontier, nearest, nearest+1)
		for _, e := range g.paths.edgesFrom[near] {
			length := lengths[near] + e.Weight
			if lengths[e.To] == unreachable {
				frontier = append(frontier, e.To)
			} else if length >= lengths[e.To] {
				continue
			}
			lengths[e.To] = length
		}
	}
	return lengths
}

// Parent returns the least neighbour of p that is one hop nearer to node 0. Node 0
// has none, and nor has a node that cannot reach it.
func (g *Graph) Parent(p int) (int, bool) {
	depth := g.hops(p, 0)
	for q := 0; depth > 0 && q < g.size; q++ {
		if g.adjacent(p, q) && g.hops(q, 0) == depth-1 {
			return q, true
		}
	}
	return 0, false
}

// Children returns, ascending, the nodes whose Parent is p.
func (g *Graph) Children(p int) []int {
	depth := g.hops(p, 0)
	return g.nodes(func(q int) bool {
		if !g.adjacent(q, p) || g.hops(q, 0) != depth+1 {
			return false
		}
		parent, ok := g.Parent(q)
		return ok && parent == p
	})
}

// Diameter returns the most hops that a node needs to get to one that it can reach.
func (g *Graph) Diameter() int { return g.diameter.get(g.longestPath) }

func (g *Graph) longestPath() int {
	most := 0
	for p := range g.size {
		for q := range g.size {
			most = max(most, g.hops(p, q))
		}
	}
	return most
}

// hops returns the fewest edges on a path from p to q, or unreachable.
func (g *Graph) hops(p, q int) int {
	switch {
	case p == q:
		return 0
	case g.shape != "" && g.adjacent(p, q):
		// A complete graph is thus never searched.
		return 1
	}
	g.paths.Lock()
	defer g.paths.Unlock()
	g.prepare()
	if g.paths.hopsFrom[p] == nil {
		g.paths.hopsFrom[p] = g.breadthFirst(p)
	}
	return g.paths.hopsFrom[p][q]
}

// breadthFirst returns the fewest edges on a path from p to each node, or unreachable.
func (g *Graph) breadthFirst(p int) []int {
	hops := slices.Repeat([]int{unreachable}, g.size)
	hops[p] = 0
	queue := []int{p}
	for next := 0; next < len(queue) && len(queue) < g.size; next++ {
		for _, e := range g.paths.edgesFrom[queue[next]] {
			if hops[e.To] == unreachable {
				hops[e.To] = hops[e.From] + 1
				queue = append(queue, e.To)
			}
		}
	}
	return hops
}

// prepare lists the edges of each node, once. The caller holds the lock.
//
// The library's own searches answer for one pair of nodes, and copy the whole graph
// each time. So the searches above, which serve all targets at once, use this list.
func (g *Graph) prepare() {
	if g.paths.edgesFrom != nil {
		return
	}
	// This cannot fail for a graph that is held in memory.
	adjacency, _ := g.asLibraryGraph().AdjacencyMap()
	g.paths.edgesFrom = make([][]Edge, g.size)
	for p, edges := range adjacency {
		for q, edge := range edges {
			g.paths.edgesFrom[p] = append(g.paths.edgesFrom[p], Edge{p, q, edge.Properties.Data.(int64)})
		}
	}
	g.paths.hopsFrom = make([][]int, g.size)
	g.paths.lengthsFrom = make([][]int64, g.size)
}

// asLibraryGraph returns the graph with an edge for each way that a link goes. An edge's
// data is its weight, which may not fit the library's int.
func (g *Graph) asLibraryGraph() graph.Graph[int, int] {
	// Each vertex and edge is added once, so adding cannot fail.
	directed := graph.New(graph.IntHash, graph.Directed())
	for p := range g.size {
		_ = directed.AddVertex(p)
	}
	for p := range g.size {
		for _, q := range g.Neighbors(p) {
			weight, _ := g.Weight(p, q)
			_ = directed.AddEdge(p, q, graph.EdgeData(weight))
		}
	}
	return directed
}
