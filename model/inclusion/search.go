package inclusion

import (
	"container/heap"
	"context"
	"iter"

	"github.com/mc/mc/model/system"
)

// A Search decides whether one sequence of events is allowed, such as a log. Like [Sets] it has, for each
// number of events, the set of states that the other system could be in, closed under hidden steps. But
// one run is enough here, so it fills those sets only as far as it must to get on. That finds a run even
// where a set is huge or endless. Only if there is none does it fill them all. It is for one goroutine.
type Search struct {
	explainer Explainer
	states    *Sets // interns those of the levels
	to        Successors

	// levels[i] is the set after lowest+i events. Earlier ones are finished or forgotten.
	levels []*level
	lowest int
	// furthest is the most events that an allowed state explains, or -1.
	furthest int
	found    *Node

	starts     int // how many have been asked for
	moreStarts bool

	retention
	round, expanded int64
}

// An Explainer gives a Search the steps that fit the events. A state is any bytes, and must tell how
// many events it explains.
type Explainer interface {
	// Starts passes over some start states, adds the next count, and reports whether there are more.
	Starts(ctx context.Context, skip, count int, to *Successors) (more bool, err error)
	// Expand judges a state and, if it is Allowed, adds its successors. After an error it is called again.
	Expand(ctx context.Context, state string, to *Successors) (Standing, error)
	// Retain says that the search will expand only some states, and those that follow from them.
	Retain(states iter.Seq[string])
}

// A Standing is the judgement of a state.
type Standing uint8

// The standings.
const (
	Unjudged  Standing = iota
	Forbidden          // no run may pass through it
	Allowed
	Complete // allowed, and there are no more events
)

// A Node is a state, with the first run that was found to it.
type Node struct {
	// Parent is nil at a start, and where the earlier part of the run is no longer kept.
	Parent *Node
	// Step is as given to Successors.Add, and Depth counts the steps from the start.
	Step, Depth int
	Events      int
	Standing    Standing

	member *member
	cost   int
	order  int // within its level
	mark   uint32
}

// State returns the node's state.
func (n *Node) State() string { return n.member.state }

// NoStep is the Step of a successor that explains events without moving. It does not count towards Depth.
const NoStep = -1

// Successors collects those of one state, or the start states.
type Successors struct {
	search  *Search
	targets Targets
	from    *Node
	// highest is the most events that a new successor explains.
	highest int
}

// Add adds a state that is reached by a step which explains some events. Runs of a lower total cost are
// followed first, and among equals the one that was added last. A step that explains none must cost something.
func (to *Successors) Add(state []byte, step, events, cost int) {
	to.targets.members = to.targets.members[:0]
	to.targets.Add(state)
	m := to.targets.members[0]
	if m.expanded {
		return
	}
	m.expanded = true // or about to be
	n := &Node{Parent: to.from, Step: step, Events: events, member: m, cost: cost}
	if from := to.from; from != nil {
		n.Depth, n.Events, n.cost = from.Depth, from.Events+events, from.cost+cost
		if step != NoStep {
			n.Depth++
		}
	}
	to.highest = max(to.highest, n.Events)
	to.search.level(n.Events).add(n)
}

// Miss is Targets.Miss.
func (to *Successors) Miss(why *system.Problem) { to.targets.Miss(why) }

// HasGap reports whether Miss has been called.
func (to *Successors) HasGap() bool { return to.targets.gap != nil }

// NewSearch returns a search that keeps the runs to its states for at least the last history events.
func NewSearch(explainer Explainer, history int) *Search {
	s := &Search{explainer: explainer, states: New(nil), furthest: -1, moreStarts: true}
	s.history = history
	s.to = Successors{search: s, targets: Targets{sets: s.states}}
	s.level(0)
	return s
}

// level returns the set after some events, which it makes if need be.
func (s *Search) level(events int) *level {
	for events-s.lowest >= len(s.levels) {
		s.levels = append(s.levels, s.newLevel())
	}
	return s.levels[events-s.lowest]
}

// leastEffort is how many states the furthest set may expand before earlier ones get a turn.
const leastEffort = 64

// Run returns a Complete state, or nil if there is none. That refutes the events unless there is a Gap.
// After an error of the Explainer, it can be called again.
func (s *Search) Run(ctx context.Context) (*Node, error) {
	effort := leastEffort
	for s.found == nil {
		before := s.furthest
		pending, err := s.dive(ctx, effort)
		switch {
		case err != nil:
		case s.furthest > before:
			effort = leastEffort
			err = s.keepUp(ctx)
		case !pending:
			return nil, s.forgotten
		default:
			// The run may have gone wrong long ago, or there may be none. Half of the work goes to that.
			_, err = s.sweep(ctx, effort)
			effort *= 2
		}
		if err != nil {
			return nil, err
		}
	}
	return s.found, nil
}

// dive expands states, those that explain most first, until one explains more events than any before.
// The set that is d events behind may expand effort/(d+1) states, so an endless one holds up no other.
// Pending is false if no state is left to expand.
func (s *Search) dive(ctx context.Context, effort int) (pending bool, err error) {
	s.round++
	furthest := s.furthest
	for at := s.lowest + len(s.levels) - 1; at >= s.lowest && s.furthest == furthest && s.found == nil; {
		allowance := effort / (max(furthest-at, 0) + 1)
		if allowance == 0 {
			return true, nil
		}
		l := s.level(at)
		if l.round != s.round {
			l.round, l.spent = s.round, 0
		}
		work, err := s.advance(ctx, at, allowance-l.spent)
		if err != nil {
			return false, err
		}
		l.spent += work
		if work > 0 {
			at = max(at, s.to.highest, s.lowest)
		} else {
			pending = pending || !s.finished(at)
			at--
		}
	}
	return pending, nil
}

// sweep spends some effort on the earliest sets, and drops those that it finishes.
func (s *Search) sweep(ctx context.Context, effort int) (unspent int, err error) {
	for s.dropFinished(); effort > 0 && s.found == nil; s.dropFinished() {
		work, err := s.advance(ctx, s.lowest, effort)
		if work == 0 || err != nil {
			return effort, err
		}
		effort -= work
	}
	return effort, nil
}

func (s *Search) finished(events int) bool {
	return len(s.level(events).open) == 0 && (events > 0 || !s.moreStarts)
}

// firstStarts is how many start states are listed at first. Each later portion doubles the number.
const firstStarts = 1 << 10

// advance expands a state of one set, or lists more start states, if the allowance suffices. It
// returns the work that it did.
func (s *Search) advance(ctx context.Context, events, allowance int) (work int, err error) {
	l := s.level(events)
	s.to.from, s.to.highest = nil, 0
	if events == 0 && s.moreStarts && allowance > s.starts {
		count := max(s.starts, firstStarts)
		more, err := s.explainer.Starts(ctx, s.starts, count, &s.to)
		if err != nil {
			return 0, err
		}
		work = max(s.starts, 1)
		s.starts, s.moreStarts = s.starts+count, more
		return work, s.poll(ctx)
	}
	if allowance <= 0 || len(l.open) == 0 {
		return 0, nil
	}
	n := heap.Pop(&l.open).(*Node)
	s.to.from = n
	standing, err := s.explainer.Expand(ctx, n.State(), &s.to)
	if err != nil {
		heap.Push(&l.open, n)
		return 0, err
	}
	n.Standing = standing
	if standing != Forbidden {
		s.furthest = max(s.furthest, events)
	}
	if standing == Complete {
		s.found = n
	}
	s.expanded++
	if s.expanded%64 == 0 {
		err = s.poll(ctx)
	}
	return 1, err
}

// Gap is Set.Gap, for all the sets.
func (s *Search) Gap() *system.Problem { return s.to.targets.gap }

// Events returns the most events that an allowed state explains, or -1 if not even a start state is allowed.
func (s *Search) Events() int { return s.furthest }

// Furthest returns the states so far that explain that many, whatever their standing, or else the start states.
func (s *Search) Furthest() []*Node { return s.level(max(s.furthest, 0)).nodes }

// A level is the set of states after some number of events.
type level struct {
	nodes []*Node
	open  queue // those that are not expanded yet
	// spent is the work that it has had in a round of dive.
	round int64
	spent int
}

func (l *level) add(n *Node) {
	n.order = len(l.nodes)
	l.nodes = append(l.nodes, n)
	heap.Push(&l.open, n)
}

// A queue is a heap of nodes, with the cheapest and then the latest first.
type queue []*Node

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(n any)    { *q = append(*q, n.(*Node)) }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.cost < b.cost || a.cost == b.cost && a.order > b.order
}

func (q *queue) Pop() any {
	last := len(*q) - 1
	n := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return n
}
