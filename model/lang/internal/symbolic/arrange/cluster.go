package arrange

import "slices"

// A cluster is some fields that stay together, in order.
type cluster struct {
	fields []int
	// ties adds up the strengths of its ties to each other cluster, and volume those of all its fields' ties.
	ties   map[int]int
	volume int
}

// cluster returns the order that comes of joining the two clusters that are the most tied for their volumes,
// again and again. That gathers the fields of one process wherever they are declared, which moving single
// fields often cannot. A field that all processes use has a large volume, so it draws none of them together.
func (g *Graph) cluster() (order []int) {
	clusters, owner := make([]*cluster, len(g.ties)), make([]int, len(g.ties))
	for field, ties := range g.ties {
		c := &cluster{fields: []int{field}, ties: map[int]int{}}
		for _, t := range ties {
			c.ties[t.to] = t.strength
			c.volume += t.strength
		}
		clusters[field], owner[field] = c, field
	}
	// Following nearest neighbours leads to two clusters that are each other's, and those can be joined at once.
	for first := range clusters {
		for chain := []int{first}; clusters[first] != nil && len(clusters[first].ties) > 0; {
			last := chain[len(chain)-1]
			next := g.nearest(clusters, last)
			if !slices.Contains(chain, next) {
				chain = append(chain, next)
				continue
			}
			g.join(clusters, owner, min(last, next), max(last, next))
			chain = chain[:max(slices.Index(chain, next), 1)]
		}
	}
	for _, c := range clusters {
		if c != nil {
			order = append(order, c.fields...)
		}
	}
	return order
}

// nearest returns the cluster that one is the most tied to for its volume, and of those the first.
func (g *Graph) nearest(clusters []*cluster, of int) int {
	ties, best := clusters[of].ties, -1
	g.work(len(ties))
	for other, strength := range ties {
		if best < 0 {
			best = other
		}
		lead := strength*clusters[best].volume - ties[best]*clusters[other].volume
		if lead > 0 || lead == 0 && other < best {
			best = other
		}
	}
	return best
}

// join appends cluster b to cluster a, each turned so that their ties are short.
func (g *Graph) join(clusters []*cluster, owner []int, a, b int) {
	upper, lower := clusters[a], clusters[b]
	if g.lean(upper, owner, b) < 0 {
		slices.Reverse(upper.fields)
	}
	if g.lean(lower, owner, a) > 0 {
		slices.Reverse(lower.fields)
	}
	for _, field := range lower.fields {
		owner[field] = a
	}
	upper.fields = append(upper.fields, lower.fields...)
	upper.volume += lower.volume
	for other, strength := range lower.ties {
		delete(clusters[other].ties, b)
		if other != a {
			upper.ties[other] += strength
			clusters[other].ties[a] += strength
		}
	}
	clusters[b] = nil
}

// lean is positive if the ties from a cluster to another lie nearer its end than its beginning.
func (g *Graph) lean(c *cluster, owner []int, towards int) (lean int) {
	g.work(len(c.fields) / tiesPerStep)
	for i, field := range c.fields {
		for _, t := range g.ties[field] {
			if owner[t.to] == towards {
				lean += t.strength * (2*i + 1 - len(c.fields))
			}
		}
	}
	return lean
}
