package properties_test

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/system"
)

// staying returns the nodes in which a fair run of allowed edges can stay for
// ever, without ending. If surely is set it must do so whatever is drawn.
func (g *told) staying(allowed func(from int, edge toldEdge) bool, surely bool) map[int]bool {
	found := map[int]bool{}
	for _, nodes := range g.fairSets(allowed, surely) {
		maps.Copy(found, nodes)
	}
	return found
}

// fairSets returns sets of nodes that such a run can go round, the greatest among them.
func (g *told) fairSets(allowed func(from int, edge toldEdge) bool, surely bool) (sets []map[int]bool) {
	var demanding []string
	for _, node := range g.nodes {
		for _, edge := range node.edges {
			for i, class := range slices.Concat(edge.Label.Owes, edge.Label.Enables) {
				if (class.Strong || i < len(edge.Label.Owes)) && !slices.Contains(demanding, class.String()) {
					demanding = append(demanding, class.String())
				}
			}
		}
	}
	// Guess which of those classes the run stops taking.
	for guess := range 1 << len(demanding) {
		dropped := func(class system.Class) bool {
			i := slices.Index(demanding, class.String())
			return i >= 0 && guess>>i&1 != 0
		}
		used := map[[2]int]bool{}
		for from, node := range g.nodes {
			tempted := slices.ContainsFunc(node.edges, func(edge toldEdge) bool {
				return slices.ContainsFunc(edge.Label.Enables, func(class system.Class) bool {
					return class.Strong && dropped(class)
				})
			})
			for i, edge := range node.edges {
				if !tempted && allowed(from, edge) && !slices.ContainsFunc(edge.Label.Owes, dropped) {
					used[[2]int{from, i}] = true
				}
			}
		}
		reaches, found := g.keepCycles(used, surely), map[int]bool{}
		for node := range g.nodes {
			if !found[node] && reaches[node][node] && g.isFair(reaches[node], used) {
				maps.Copy(found, reaches[node])
				sets = append(sets, reaches[node])
			}
		}
	}
	return sets
}

// keepCycles drops the edges that lie on no cycle, and returns what each node reaches.
func (g *told) keepCycles(used map[[2]int]bool, surely bool) []map[int]bool {
	for {
		reaches := make([]map[int]bool, len(g.nodes))
		for root := range g.nodes {
			reaches[root] = map[int]bool{}
			for todo := []int{root}; len(todo) > 0; todo = todo[1:] {
				for i, edge := range g.nodes[todo[0]].edges {
					if used[[2]int{todo[0], i}] && !reaches[root][edge.to] {
						reaches[root][edge.to], todo = true, append(todo, edge.to)
					}
				}
			}
		}
		before := len(used)
		maps.DeleteFunc(used, func(at [2]int, _ bool) bool {
			return !reaches[g.nodes[at[0]].edges[at[1]].to][at[0]] || surely && g.risks(at, used)
		})
		if len(used) == before {
			return reaches
		}
	}
}

// risks reports whether a draw on the way to an edge may leave only unused ones.
func (g *told) risks(at [2]int, used map[[2]int]bool) bool {
	edges := g.nodes[at[0]].edges
	picks := edges[at[1]].Label.Picks
	under := func(edge toldEdge, prefix []system.Pick) bool {
		return len(edge.Label.Picks) >= len(prefix) && slices.Equal(edge.Label.Picks[:len(prefix)], prefix)
	}
	for depth, pick := range picks {
		for _, sibling := range edges {
			if !pick.Random || !under(sibling, picks[:depth]) {
				continue
			}
			safe := false
			for i, edge := range edges {
				safe = safe || used[[2]int{at[0], i}] && under(edge, sibling.Label.Picks[:depth+1])
			}
			if !safe {
				return true
			}
		}
	}
	return false
}

// isFair judges the run that takes every used edge among some nodes.
func (g *told) isFair(nodes map[int]bool, used map[[2]int]bool) bool {
	taken, due, enabledIn := map[string]bool{}, map[string]bool{}, map[string]map[int]bool{}
	for node := range nodes {
		for i, edge := range g.nodes[node].edges {
			for _, class := range edge.Label.Enables {
				if enabledIn[class.String()] == nil {
					enabledIn[class.String()] = map[int]bool{}
				}
				enabledIn[class.String()][node] = true
				due[class.String()] = due[class.String()] || class.Strong ||
					len(enabledIn[class.String()]) == len(nodes)
			}
			if used[[2]int{node, i}] {
				for _, class := range edge.Label.Takes {
					taken[class.String()] = true
				}
				for _, class := range edge.Label.Owes {
					due[class.String()] = true
				}
			}
		}
	}
	for name, isDue := range due {
		if isDue && !taken[name] {
			return false
		}
	}
	return true
}

// misses reports whether a fair run of a product may never reach its goal.
func (g *told) misses(surely bool) bool {
	owes := func(node *toldNode) bool { return !node.goal && !node.waiting }
	return slices.ContainsFunc(g.nodes, func(node *toldNode) bool { return owes(node) && node.final }) ||
		len(g.staying(func(from int, _ toldEdge) bool { return owes(g.nodes[from]) }, surely)) > 0
}
