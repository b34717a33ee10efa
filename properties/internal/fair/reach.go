package fair

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
)

// AddReachable adds to set the states that it leads to without leaving within.
func (g *Graph) AddReachable(ctx context.Context, set, within bitset.Set) error {
	// Most edges lead to higher ids, so a sweep reads the graph in order. Only
	// the states that it has passed need a stack.
	missing := slices.Clone(within)
	for i, word := range set {
		missing[i] &^= word
	}
	poller := poller{ctx: ctx}
	stack := list[explorer.ID]{budget: g.Budget()}
	defer stack.free()
	for sweep := range set.All() {
		for state := sweep; ; state = stack.pop() {
			if err := poller.poll(); err != nil {
				return err
			}
			for _, target := range g.Targets(state) {
				if !missing.Has(target) {
					continue
				}
				missing.Remove(target)
				set.Add(target)
				if target < sweep {
					if err := stack.push(target); err != nil {
						return err
					}
				}
			}
			if len(stack.items) == 0 {
				break
			}
		}
	}
	return nil
}

// A Flagged is a state with one bit of memory about the way there.
type Flagged struct {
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
func (g *Graph) Shortest(ctx context.Context, sources []Flagged,
	follow func(flag bool, edge int) (next, allowed bool), goal func(Flagged) bool,
) (*Path, Flagged, error) {
	q := g.newPathQueue()
	defer q.words.free()
	for _, source := range sources {
		added, err := q.add(source, 0, 0)
		if err != nil {
			return nil, Flagged{}, err
		}
		if added && goal(source) {
			return &Path{First: source.State}, source, nil
		}
	}
	roots := q.len()
	poller := poller{ctx: ctx}
	for i := 0; i < q.len(); i++ {
		if err := poller.poll(); err != nil {
			return nil, Flagged{}, err
		}
		from := q.at(i)
		first, end := g.Edges(from.State)
		for edge := first; edge < end; edge++ {
			flag, allowed := follow(from.Flag, edge)
			if !allowed || g.IsCut(edge) {
				continue
			}
			next := Flagged{g.Target(edge), flag}
			added, err := q.add(next, i, edge-first)
			if err != nil {
				return nil, Flagged{}, err
			}
			if added && goal(next) {
				return g.pathToLast(q, roots), next, nil
			}
		}
	}
	return nil, Flagged{}, nil
}

// pathToLast follows the parents from the last entry in a queue to one of its first roots.
func (g *Graph) pathToLast(q *pathQueue, roots int) *Path {
	var edges []int
	at := q.len() - 1
	for at >= roots {
		parent, offset := q.origin(at)
		first, _ := g.Edges(q.at(parent).State)
		edges = append(edges, first+offset)
		at = parent
	}
	slices.Reverse(edges)
	return &Path{q.at(at).State, edges}
}

// A pathQueue has each flagged state at most once. An entry is three words: the state, the
// index of its parent, and which of the parent's edges led to it, above the flag.
type pathQueue struct {
	words          list[uint32]
	plain, flagged bitset.Set
}

func (g *Graph) newPathQueue() *pathQueue {
	return &pathQueue{list[uint32]{budget: g.Budget()}, bitset.New(g.Len()), bitset.New(g.Len())}
}

func (q *pathQueue) len() int { return len(q.words.items) / 3 }

func (q *pathQueue) at(i int) Flagged {
	return Flagged{q.words.items[3*i], q.words.items[3*i+2]&1 != 0}
}

func (q *pathQueue) origin(i int) (parent, offset int) {
	return int(q.words.items[3*i+1]), int(q.words.items[3*i+2] >> 1)
}

func (q *pathQueue) add(next Flagged, parent, offset int) (added bool, err error) {
	seen, flag := q.plain, 0
	if next.Flag {
		seen, flag = q.flagged, 1
	}
	if seen.Has(next.State) {
		return false, nil
	}
	seen.Add(next.State)
	return true, q.words.push(next.State, uint32(parent), uint32(offset<<1|flag))
}
