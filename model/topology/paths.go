package topology

import (
	"slices"
	"sync"

	"github.com/dominikbraun/graph"
)

const unreachable = -1

// paths remembers searches. Most specs ask for none, so nothing is built before
// the first question.
type paths struct {
	sync.Mutex
	searchable graph.Graph[int, int]
	hopsFrom   map[int][]int
	lengths    map[[2]int]int64
}

// Distance returns the least weight of a path from p to q, if there is a path.
func (g *Graph) Distance(p, q int) (int64, bool) {
	hops := g.hops(p, q)
	if hops == unreachable {
		return 0, false
	}
	if !slices.ContainsFunc(g.edges, func(e Edge) bool { return e.Weight != 1 }) {
		return int64(hops), true
	}
	g.paths.Lock()
	defer g.paths.Unlock()
	g.prepare()
	if _, known := g.paths.lengths[[2]int{p, q}]; !known {
		// It cannot fail, since q is reachable. Each prefix is a shortest path too.
		path, _ := graph.ShortestPath(g.paths.searchable, p, q)
		var length int64
		for i := 1; i < len(path); i++ {
			weight, _ := g.Weight(path[i-1], path[i])
			length += weight
			g.paths.lengths[[2]int{p, path[i]}] = length
		}
	}
	return g.paths.lengths[[2]int{p, q}], true
}

// Parent returns the least neighbour of p that is one hop nearer to node 0. Node 0
// has none, and nor has a node that cannot reach it.
func (g *Graph) Parent(p int) (int, bool) {
	if depth := g.hops(p, 0); depth > 0 {
		for _, q := range g.Neighbors(p) {
			if g.hops(q, 0) == depth-1 {
				return q, true
			}
		}
	}
	return 0, false
}

// Children returns, ascending, the nodes whose Parent is p.
func (g *Graph) Children(p int) []int {
	return g.nodes(func(q int) bool {
		if !g.adjacent(q, p) {
			return false
		}
		parent, ok := g.Parent(q)
		return ok && parent == p
	})
}

// Diameter returns the most hops that a node needs to get to one that it can reach.
func (g *Graph) Diameter() int {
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
	case g.adjacent(p, q):
		return 1
	}
	g.paths.Lock()
	defer g.paths.Unlock()
	g.prepare()
	if g.paths.hopsFrom[p] == nil {
		hops := slices.Repeat([]int{unreachable}, g.size)
		hops[p] = 0
		// It cannot fail, since p is a vertex.
		_ = graph.BFS(g.paths.searchable, p, func(near int) bool {
			for _, far := range g.Neighbors(near) {
				if hops[far] == unreachable {
					hops[far] = hops[near] + 1
				}
			}
			return false
		})
		g.paths.hopsFrom[p] = hops
	}
	return g.paths.hopsFrom[p][q]
}

// prepare builds the searchable graph once. The caller holds the lock.
func (g *Graph) prepare() {
	if g.paths.searchable != nil {
		return
	}
	// Each vertex and edge is added once, so adding cannot fail.
	searchable := graph.New(graph.IntHash, graph.Directed(), graph.Weighted())
	for p := range g.size {
		_ = searchable.AddVertex(p)
	}
	for p := range g.size {
		for _, q := range g.Neighbors(p) {
			weight, _ := g.Weight(p, q)
			_ = searchable.AddEdge(p, q, graph.EdgeWeight(int(weight)))
		}
	}
	g.paths.searchable = searchable
	g.paths.hopsFrom = map[int][]int{}
	g.paths.lengths = map[[2]int]int64{}
}
