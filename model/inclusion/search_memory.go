package inclusion

import (
	"context"

	"github.com/mc/mc/model/system"
)

// retention keeps the memory of a Search from growing with the number of events.
type retention struct {
	history int
	// retainedAt and cutAt are the lowest level when the explainer was last told what to retain, and
	// when runs were last cut short.
	retainedAt, cutAt int
	// forgotten is the error to give in place of a refutation, if states were dropped unexpanded.
	forgotten error
	// credit is the effort that has been earned for the earliest sets, and not yet spent.
	credit int
	spare  []*level
	mark   uint32
}

const (
	// Past manyStates, each event earns catchUp expansions of the earliest sets.
	manyStates, catchUp = 1 << 15, 32
	// smallSet is the size up to which the memory of a set is used again.
	smallSet = 1 << 10
	// leastStride is how many sets are dropped before it pays to go through those that are kept.
	leastStride = 1 << 10
	// What a node takes beside its member, and a level with its event, in bytes.
	runBytes, levelBytes = 96, 768
)

func (s *Search) newLevel() *level {
	if len(s.spare) == 0 {
		return &level{}
	}
	l := s.spare[len(s.spare)-1]
	s.spare = s.spare[:len(s.spare)-1]
	return l
}

// keepUp keeps the earliest set from falling ever further behind the furthest.
func (s *Search) keepUp(ctx context.Context) error {
	s.dropFinished()
	// A set that outnumbers the levels behind it may be endless, and finishing it would free little.
	if len(s.states.members) <= manyStates || len(s.levels[0].nodes) > len(s.levels) {
		return nil
	}
	var err error
	s.credit, err = s.sweep(ctx, s.credit+catchUp)
	return err
}

func (s *Search) dropFinished() {
	for s.lowest < s.furthest && s.finished(s.lowest) {
		s.dropLowest()
	}
}

func (s *Search) dropLowest() {
	l := s.levels[0]
	for _, n := range l.nodes {
		delete(s.states.members, n.State())
		s.states.bytes -= memberBytes + int64(len(n.State()))
	}
	if len(s.spare) == 0 && len(l.nodes) < smallSet {
		clear(l.nodes)
		clear(l.open)
		*l = level{nodes: l.nodes[:0], open: l.open[:0]}
		s.spare = append(s.spare, l)
	}
	s.levels[0], s.levels = nil, s.levels[1:]
	s.lowest++
	stride := max(leastStride, len(s.states.members))
	if s.lowest-s.retainedAt >= stride {
		s.retainedAt = s.lowest
		s.explainer.Retain(s.keptStates)
	}
	if s.lowest-s.cutAt >= max(stride, s.history) {
		s.cutAt = s.lowest
		s.eachNode(func(n *Node) {
			if n.Events < s.lowest-s.history {
				n.Parent = nil
			}
		})
	}
}

func (s *Search) keptStates(yield func(string) bool) {
	for state := range s.states.members {
		if !yield(state) {
			return
		}
	}
}

// eachNode visits those of the levels and of the runs to them, each before its parent.
func (s *Search) eachNode(visit func(*Node)) {
	s.mark++
	for _, l := range s.levels {
		for _, n := range l.nodes {
			for ; n != nil && n.mark != s.mark; n = n.Parent {
				n.mark = s.mark
				visit(n)
			}
		}
	}
}

// isFull reports whether the sets have outgrown their share of the context's memory.
func (s *Search) isFull(ctx context.Context) bool {
	bytes := s.states.bytes + runBytes*int64(len(s.states.members)) + levelBytes*int64(len(s.levels))
	return bytes > max(system.Memory(ctx)/3, leastMemory)
}

// poll makes room by forgetting the earliest sets. A run may then still be found, but not ruled out.
func (s *Search) poll(ctx context.Context) error {
	for s.isFull(ctx) {
		shortage := &system.MemoryError{What: "keeping the states that are possible"}
		if s.lowest >= s.furthest {
			return shortage
		}
		if !s.finished(s.lowest) {
			s.forgotten = shortage
		}
		s.dropLowest()
	}
	return ctx.Err()
}

// Rewrite replaces all states, as after a layout has been widened. Different states must stay different.
func (s *Search) Rewrite(rewrite func(states []string) ([]string, error)) error {
	var members []*member
	var states []string
	s.eachNode(func(n *Node) { members, states = append(members, n.member), append(states, n.State()) })
	states, err := rewrite(states)
	if err != nil {
		return err
	}
	for i, m := range members {
		m.state = states[i]
	}
	kept := s.states.members
	s.states.Forget()
	for _, m := range kept {
		s.states.members[m.state] = m
		s.states.bytes += memberBytes + int64(len(m.state))
	}
	s.starts = 0 // their order may depend on the layout
	return nil
}
