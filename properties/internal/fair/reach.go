package fair

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
)

// Spread adds to set the states that it leads to without leaving within.
func (g *Graph) Spread(ctx context.Context, set, within Set) error {
	// Most edges lead to higher ids, so a sweep reads the graph in order. Only
	// the states that it has passed need a stack.
	missing := slices.Clone(within)
	for i, word := range set {
		missing[i] &^= word
	}
	pulse := pulse{ctx: ctx}
	var stack []explorer.ID
	for sweep := range set.All() {
		for stack = append(stack, sweep); len(stack) > 0; {
			if err := pulse.beat(); err != nil {
				return err
			}
			targets := g.Targets(stack[len(stack)-1])
			stack = stack[:len(stack)-1]
			for _, target := range targets {
				if missing.Has(target) {
					missing.Remove(target)
					set.Add(target)
					if target < sweep {
						stack = append(stack, target)
					}
				}
			}
		}
	}
	return nil
}

// A Place is a state with one bit of memory about the way there.
type Place struct {
	State explorer.ID
	Flag  bool
}

// A Path is a state and the edges that are followed from it.
type Path struct {
	First explorer.ID
	Edges []int
}

// End returns the last state of a path.
func (g *Graph) End(path Path) explorer.ID {
	if len(path.Edges) == 0 {
		return path.First
	}
	return g.Target(path.Edges[len(path.Edges)-1])
}

// Shortest returns a shortest path from a source to a goal, and the goal, or a nil
// path if there is none. For each step, follow gives the next flag and whether
// the step may be taken.
func (g *Graph) Shortest(ctx context.Context, sources []Place,
	follow func(flag bool, edge int) (next, allowed bool), goal func(Place) bool,
) (*Path, Place, error) {
	type visit struct {
		Place
		parent, edge uint32 // an index into the queue, and among its state's edges
	}
	var queue []visit
	plain, flagged := NewSet(g.Len()), NewSet(g.Len())
	arrive := func(v visit) (found bool) {
		seen := plain
		if v.Flag {
			seen = flagged
		}
		if seen.Has(v.State) {
			return false
		}
		seen.Add(v.State)
		queue = append(queue, v)
		return goal(v.Place)
	}
	for _, source := range sources {
		if arrive(visit{Place: source}) {
			return &Path{First: source.State}, source, nil
		}
	}
	roots := len(queue)
	pulse := pulse{ctx: ctx}
	for i := 0; i < len(queue); i++ {
		if err := pulse.beat(); err != nil {
			return nil, Place{}, err
		}
		first, end := g.Edges(queue[i].State)
		for edge := first; edge < end; edge++ {
			flag, allowed := follow(queue[i].Flag, edge)
			place := Place{g.Target(edge), flag}
			if !allowed || g.IsCut(edge) || !arrive(visit{place, uint32(i), uint32(edge - first)}) {
				continue
			}
			var edges []int
			at := len(queue) - 1
			for ; at >= roots; at = int(queue[at].parent) {
				first, _ := g.Edges(queue[queue[at].parent].State)
				edges = append(edges, first+int(queue[at].edge))
			}
			slices.Reverse(edges)
			return &Path{queue[at].State, edges}, place, nil
		}
	}
	return nil, Place{}, nil
}
