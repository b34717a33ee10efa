package fair

import (
	"context"
	"iter"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
)

// A splitter finds strongly connected components by Tarjan's method, without
// recursion, with a state's position on the stack as its number.
type splitter struct {
	*Graph
	poller poller
	// low is outside, unvisited, fetched, or onStack plus the lowest position on the stack
	// that the state is known to reach.
	low   []uint32
	stack []explorer.ID
	// The depth-first path: each state's position on the stack, and how many of its
	// edges were followed.
	positions, followed []uint32
	memory              []uint32
	ahead               [lookahead]explorer.ID
	read                uint32 // keeps the reads ahead from being optimized away
}

const (
	outside = iota
	unvisited
	fetched // unvisited, and read ahead
	onStack
)

// newSplitter returns a splitter for up to size states at a time.
func (g *Graph) newSplitter(ctx context.Context, size int) (*splitter, error) {
	memory, err := memory.Make[uint32](g.Budget(), g.Len()+3*size)
	if err != nil {
		return nil, err
	}
	rest := memory[g.Len():]
	return &splitter{
		Graph: g, poller: poller{ctx: ctx}, memory: memory,
		low: memory[:g.Len()], stack: rest[:size], positions: rest[size : 2*size], followed: rest[2*size:],
	}, nil
}

func (s *splitter) close() { memory.Free(s.Budget(), s.memory) }

// excludes reports whether an edge is barred, or owes any of the classes.
func (g *Graph) excludes(edge int, classes []class) bool {
	if g.barred != nil && g.barred(edge) {
		return true
	}
	return len(classes) > 0 && slices.ContainsFunc(g.label(edge).owes, func(c class) bool {
		return slices.Contains(classes, c)
	})
}

// inside reports whether an edge from the component that is being yielded is a
// step within it.
func (s *splitter) inside(edge int, banned []class) bool {
	return s.low[s.Target(edge)] >= onStack && !s.IsCut(edge) && !s.excludes(edge, banned)
}

// split yields the components of the members, each after those that it leads to,
// ignoring the edges that owe a banned class. The slice is borrowed. Once yield
// has returned false the splitter cannot be used again.
func (s *splitter) split(members iter.Seq[explorer.ID], banned []class, yield func([]explorer.ID) bool) error {
	for state := range members {
		s.low[state] = unvisited
	}
	for root := range members {
		if s.low[root] == outside {
			continue
		}
		if more, err := s.descend(root, banned, yield); !more {
			return err
		}
	}
	return nil
}

func (s *splitter) descend(root explorer.ID, banned []class, yield func([]explorer.ID) bool) (more bool, err error) {
	low, stack := s.low, s.stack
	stack[0] = root
	low[root] = onStack
	s.positions[0] = 0
	s.followed[0] = 0
	height := uint32(1)
path:
	for depth := 0; depth >= 0; {
		if err := s.poller.poll(); err != nil {
			return false, err
		}
		position := s.positions[depth]
		state := stack[position]
		first, end := s.Edges(state)
		least := low[state]
		for edge := first + int(s.followed[depth]); edge < end; edge++ {
			target := s.Target(edge)
			switch mark := low[target]; {
			case mark == outside || mark >= least || s.excludes(edge, banned):
			case mark < onStack:
				if mark == unvisited {
					s.readAhead(target)
				}
				// The edge is looked at again on the way back, for the target's low.
				low[state] = least
				s.followed[depth] = uint32(edge - first)
				depth++
				stack[height] = target
				low[target] = onStack + height
				s.positions[depth] = height
				s.followed[depth] = 0
				height++
				continue path
			default:
				least = mark
			}
		}
		low[state] = least
		depth--
		if least == onStack+position {
			component := stack[position:height]
			if !yield(component) {
				return false, nil
			}
			for _, member := range component {
				low[member] = outside
			}
			height = position
		}
	}
	return true, nil
}

// lookahead is how many states are read ahead at once. They must fit the cache.
const lookahead = 512

// readAhead brings into the cache the unvisited states that lie nearest to one. A
// depth-first search waits for each miss in turn; a level's misses overlap.
func (s *splitter) readAhead(from explorer.ID) {
	queue := append(s.ahead[:0], from)
	for done := 0; done < len(queue); {
		level := queue[done:]
		done = len(queue)
		for _, state := range level {
			if targets := s.Targets(state); len(targets) > 0 {
				s.read += targets[0]
			}
		}
		for _, state := range level {
			for _, target := range s.Targets(state) {
				if s.low[target] == unvisited && len(queue) < lookahead {
					s.low[target] = fetched
					queue = append(queue, target)
				}
			}
		}
	}
}
