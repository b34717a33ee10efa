// Package shrink makes a run shorter by delta debugging: it leaves out stretches of moves
// for as long as the rest still hits a watch. The result need not be a shortest run.
package shrink

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/bfs"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// All replaces each example by one that hits the same watch, and is no longer. When
// time or memory runs out it keeps what it has, and that is no error.
func All(ctx context.Context, retracer *retrace.Retracer, watches []retrace.Watch, examples retrace.Examples) error {
	for _, id := range slices.Sorted(maps.Keys(examples)) {
		example := examples[id]
		if example == nil || len(example.Run.Steps) == 0 {
			continue
		}
		example.Finding.MaybeNotShortest = true
		if example.Run.Omitted.Steps > 0 && example.Path == nil {
			continue // only its end is known
		}
		watch := watches[slices.IndexFunc(watches, func(w retrace.Watch) bool { return w.ID == id })]
		s := shrinker{
			ctx: ctx, retracer: retracer, watch: watch,
			states: bfs.NewQueue(retracer.Info.Words(), math.MaxInt), moves: map[string]int{},
		}
		shrunk, err := s.shrink(example)
		if err == nil {
			examples[id] = shrunk
		} else if retracer.StopReason(err) == "" {
			return err
		}
	}
	return nil
}

// The effort of shrinking, in steps tried. Having the narrator describe a step costs many tries.
const (
	maxEffort      = 20_000_000
	describeEffort = 100
)

// A shrinker shrinks one run. It remembers the part of the state graph that it has met.
type shrinker struct {
	ctx      context.Context
	retracer *retrace.Retracer
	watch    retrace.Watch

	states *bfs.Queue
	nodes  []*node        // for each of the states
	moves  map[string]int // numbers for the descriptions of steps
	effort int
}

// A node is a state. Its other fields are set when it is expanded.
type node struct {
	id   int
	next map[int]*node // by move
	hits bool          // the state, or a step from it, hits the watch
}

// An edge is a move and where it leads.
type edge struct {
	move int
	to   *node
}

func (s *shrinker) shrink(example *retrace.Example) (*retrace.Example, error) {
	first, edges, err := s.edgesOf(example)
	if err != nil || s.exhausted() {
		return example, err
	}
	edges, err = s.dropStretches(first, withoutCycles(first, edges))
	if err != nil {
		return nil, err
	}
	path := []system.State{s.stateOf(first)}
	for _, e := range edges {
		path = append(path, s.stateOf(e.to))
	}
	shrunk, err := s.retracer.Confirm(s.watch, path, nil)
	if err != nil {
		return nil, err
	}
	if shrunk == nil {
		return nil, retrace.Mismatch("once shrunk, it does not show %s", s.watch.Property.Name)
	}
	shrunk.SetStart(example.Start())
	shrunk.Finding.MaybeNotShortest = true
	return shrunk, nil
}

// edgesOf returns the first state of a run, and its steps but for one that fails. They
// are incomplete if the shrinker is exhausted.
func (s *shrinker) edgesOf(example *retrace.Example) (first *node, edges []edge, err error) {
	if example.Run.Omitted.Steps > 0 {
		return s.edgesAlong(example.Path)
	}
	steps := example.Run.Steps
	if example.Finding.Ending == counterexamples.Fails {
		steps = steps[:len(steps)-1]
	}
	first = s.nodeOf(example.Run.First)
	for i := 0; i < len(steps) && !s.exhausted(); i++ {
		edges = append(edges, edge{s.moveOf(steps[i]), s.nodeOf(steps[i].Target)})
	}
	return first, edges, nil
}

// edgesAlong is edgesOf for a run whose steps were not kept, and are described again.
func (s *shrinker) edgesAlong(path []system.State) (first *node, edges []edge, err error) {
	first = s.nodeOf(path[0])
	for i := 1; i < len(path) && !s.exhausted(); i++ {
		steps, _, err := s.retracer.Steps(path[i-1])
		if err != nil {
			return nil, nil, err
		}
		at := slices.IndexFunc(steps, func(step system.Step) bool {
			return !step.Label.Cut && slices.Equal(step.Target, path[i])
		})
		if at < 0 {
			return nil, nil, retrace.Mismatch("step %d is missing", i)
		}
		edges = append(edges, edge{s.moveOf(steps[at]), s.nodeOf(path[i])})
	}
	return first, edges, nil
}

// dropStretches tries to leave out half of the edges, then each quarter, and so on. It
// repeats the pass over single edges until that drops none.
func (s *shrinker) dropStretches(first *node, edges []edge) ([]edge, error) {
	for size := max(1, len(edges)/2); size > 0 && !s.exhausted(); {
		before := len(edges)
		for at := 0; at < len(edges) && !s.exhausted(); {
			shorter, hits, err := s.try(first, edges[:at], edges[min(at+size, len(edges)):])
			if err != nil {
				return nil, err
			}
			if hits {
				edges = withoutCycles(first, shorter)
			} else {
				at += size
			}
		}
		if len(edges) == before || size > 1 {
			size /= 2
		}
	}
	return edges, nil
}

// exhausted reports whether the effort, the time or the memory for shrinking is used up.
func (s *shrinker) exhausted() bool {
	const nodeBytes, leastBytes = 256, 16 << 20
	bytes := int64(len(s.nodes)) * (nodeBytes + 2*int64(s.retracer.Info.StateBytes))
	return s.effort >= maxEffort || bytes > max(s.retracer.Memory/2, leastBytes) || s.ctx.Err() != nil
}

// try goes on from the kept edges with those moves of the rest that are possible,
// until it hits the watch.
func (s *shrinker) try(first *node, kept, rest []edge) (edges []edge, hits bool, err error) {
	at := first
	if len(kept) > 0 {
		at = kept[len(kept)-1].to
	}
	for i := 0; ; i++ {
		if err := s.expand(at); err != nil {
			return nil, false, err
		}
		if at.hits {
			return slices.Concat(kept, edges), true, nil
		}
		if i == len(rest) || s.exhausted() {
			return nil, false, nil
		}
		s.effort++
		if to := at.next[rest[i].move]; to != nil {
			edges = append(edges, edge{rest[i].move, to})
			at = to
		}
	}
}

func (s *shrinker) expand(n *node) error {
	if n.next != nil {
		return nil
	}
	state := s.stateOf(n)
	steps, status, err := s.retracer.Steps(state)
	if err != nil {
		return err
	}
	s.effort += describeEffort * (1 + len(steps))
	finding, _ := s.retracer.InStateOrStep(s.watch, state, steps, status)
	n.hits = finding != nil
	n.next = map[int]*node{}
	// Of steps that read the same, the first wins.
	for _, step := range slices.Backward(steps) {
		if step.Target != nil && !step.Label.Cut {
			n.next[s.moveOf(step)] = s.nodeOf(step.Target)
		}
	}
	return nil
}

func (s *shrinker) nodeOf(state system.State) *node {
	id := s.states.Add(state)
	if id == len(s.nodes) {
		s.nodes = append(s.nodes, &node{id: id})
	}
	return s.nodes[id]
}

func (s *shrinker) stateOf(n *node) system.State { return s.states.States(n.id, 1) }

func (s *shrinker) moveOf(step system.Step) int {
	words := counterexamples.Describe(s.retracer.Info.Processes, step.Moves)
	if _, known := s.moves[words]; !known {
		s.moves[words] = len(s.moves)
	}
	return s.moves[words]
}

// withoutCycles leaves each state by the edge that follows its last visit.
func withoutCycles(first *node, edges []edge) []edge {
	onward := map[*node]int{}
	for i, e := range edges {
		onward[e.to] = i + 1
	}
	var direct []edge
	for i := onward[first]; i < len(edges); i = onward[edges[i].to] {
		direct = append(direct, edges[i])
	}
	return direct
}
