package step

import (
	"math/bits"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Daemon says which processes move in one step. It is spelled as in system.Assumptions.
type Daemon string

// The daemons. Under Central every move is a step of its own, so no Scheduler is needed.
const (
	Central     Daemon = "central"     // one process
	Distributed Daemon = "distributed" // any non-empty set of the enabled processes
	Synchronous Daemon = "synchronous" // each with a move that is not optional, and any others
	// LocallyCentral is any non-empty set of the enabled processes, of which no two are neighbours.
	LocallyCentral Daemon = "locally_central"
)

// A Sink receives the steps of a Scheduler. The slices are valid only during the call,
// and moves has the ids given to Offer, in order of process. To stop, return false.
type Sink interface {
	// Step receives a step with its target.
	Step(moves []int, target []uint64) bool
	// Clash receives moves whose last assigns a location that an earlier one assigns.
	// That is an error, and stands for every step that would begin with these moves.
	// Both has the assignment bits that they share, or is nil for a Conflict.
	Clash(moves []int, both []uint64) bool
}

// A Scheduler makes the steps of one state from the moves of its single processes.
//
// Every mover reads the old state. A move is given as its change: the exclusive or of
// its source and its target, followed by further bits. Some of those are assignment
// bits, one for each location, set if the move assigns it. Moves that share no
// assignment bit change different bits, so a step is the exclusive or of its changes.
type Scheduler struct {
	// Conflict, if it is set, reports clashes that the assignment bits do not show.
	Conflict func(earlier, later int) bool
	// Neighbours, if it is set, says which two processes never share a step. Either may be system.TopLevel.
	Neighbours func(p, q int) bool
	// Crashes, if it is set, masks a bit for each process, which its move sets if it crashes.
	// No step has more than MostCrashes of those.
	Crashes     []uint64
	MostCrashes int

	sink        Sink
	synchronous bool
	assignments []uint64 // the mask of the assignment bits
	mayClash    bool     // whether there are any

	processes []process  // the top level is last
	enabled   []*process // those that have a move, or are obliged
	chosen    []int
	movers    []int    // the process of each chosen move
	partial   []uint64 // a target for each number of enabled processes decided

	// goal is set during JoinToward. For each number of enabled processes decided, settled has the bits of
	// its mask that none of the others can change.
	goal, settled []uint64
}

type process struct {
	index   int // as in a system.Mover
	moves   []move
	obliged bool // no step leaves it out
}

type move struct {
	id     int
	change []uint64
}

// NewScheduler returns a scheduler for so many processes and the top level. Assignments
// masks the assignment bits, and is as long as a change.
func NewScheduler(daemon Daemon, processes int, assignments []uint64, sink Sink) *Scheduler {
	return &Scheduler{
		sink:        sink,
		synchronous: daemon == Synchronous,
		assignments: assignments,
		mayClash:    slices.Max(assignments) != 0,
		processes:   make([]process, processes+1),
		partial:     make([]uint64, len(assignments)*(processes+2)),
	}
}

// Reset forgets the moves of the last state.
func (s *Scheduler) Reset() {
	for i := range s.processes {
		s.processes[i].moves = s.processes[i].moves[:0]
		s.processes[i].obliged = false
	}
}

// Offer adds a move. The change must stay as it is until Join has returned.
func (s *Scheduler) Offer(mover *system.Mover, id int, change []uint64) {
	p := s.enable(mover)
	p.moves = append(p.moves, move{id, change})
}

// OfferFailed adds a move that ends in an error. It is part of no step, but it obliges
// its process as any move does: a synchronous step cannot leave that process out.
func (s *Scheduler) OfferFailed(mover *system.Mover) { s.enable(mover) }

// Oblige leaves only the steps in which a process moves. It may be system.TopLevel.
func (s *Scheduler) Oblige(process int) { s.enable(&system.Mover{Process: process}).obliged = true }

func (s *Scheduler) enable(mover *system.Mover) *process {
	index := mover.Process
	if index == system.TopLevel {
		index = len(s.processes) - 1
	}
	p := &s.processes[index]
	p.index = mover.Process
	p.obliged = p.obliged || s.synchronous && !mover.Optional
	return p
}

// Count returns the number of steps if none is ruled out, or limit+1 if that is less.
// The limit must be below 2^31.
func (s *Scheduler) Count(limit int64) int64 {
	sets, empty := int64(1), int64(1)
	for i := range s.processes {
		p := &s.processes[i]
		options := int64(len(p.moves))
		if p.obliged {
			empty = 0
		} else {
			options++
		}
		sets = min(sets*options, limit+2)
	}
	return min(sets-empty, limit+1)
}

// Join gives the sink every step from the source, and reports whether it took them all.
// The order is fixed: the last process varies fastest, and each process first sits
// out, if it may, and then takes its moves in the order in which they were offered.
func (s *Scheduler) Join(source []uint64) bool { return s.extend(0, s.begin(source)) }

// JoinToward is Join for the steps whose targets agree with a goal in the bits of a mask. It may leave out clashes.
func (s *Scheduler) JoinToward(source, goal, mask []uint64) bool {
	start, words := s.begin(source), len(goal)
	s.goal, s.settled = goal, slices.Repeat(mask, len(s.enabled)+1)
	defer func() { s.goal = nil }()
	for decided, p := range slices.Backward(s.enabled) {
		settled := s.settled[decided*words:][:words]
		copy(settled, s.settled[(decided+1)*words:])
		for _, m := range p.moves {
			for j := range settled {
				settled[j] &^= m.change[j]
			}
		}
	}
	return s.extend(0, start)
}

// missesGoal reports whether the processes that are not yet decided cannot get from soFar to the goal.
func (s *Scheduler) missesGoal(decided int, soFar []uint64) bool {
	for j, word := range s.goal {
		if (soFar[j]^word)&s.settled[decided*len(s.goal)+j] != 0 {
			return true
		}
	}
	return false
}

// begin lists the enabled processes, and returns the target while none of them is decided.
func (s *Scheduler) begin(source []uint64) []uint64 {
	s.enabled = s.enabled[:0]
	for i := range s.processes {
		if p := &s.processes[i]; len(p.moves) > 0 || p.obliged {
			s.enabled = append(s.enabled, p)
		}
	}
	s.chosen = s.chosen[:0]
	start := s.partial[:len(s.assignments)]
	copy(start, source)
	clear(start[len(source):])
	return start
}

// extend makes the steps in which the processes decided so far have made soFar.
func (s *Scheduler) extend(decided int, soFar []uint64) bool {
	if s.goal != nil && s.missesGoal(decided, soFar) {
		return true
	}
	if decided == len(s.enabled) {
		return len(s.chosen) == 0 || s.sink.Step(s.chosen, soFar)
	}
	p := s.enabled[decided]
	next := s.partial[(decided+1)*len(soFar):][:len(soFar)]
	more := true
	if !p.obliged {
		more = s.extend(decided+1, soFar)
	}
	if s.Neighbours != nil && slices.ContainsFunc(s.movers, func(q int) bool { return s.Neighbours(p.index, q) }) {
		return more
	}
	s.movers = append(s.movers, p.index)
	for i := 0; more && i < len(p.moves); i++ {
		m := &p.moves[i]
		s.chosen = append(s.chosen, m.id)
		switch {
		case s.Crashes != nil && s.crashesIn(soFar)+s.crashesIn(m.change) > s.MostCrashes:
		case s.Conflict != nil && s.lastConflicts():
			more = s.sink.Clash(s.chosen, nil)
		case s.mayClash && s.shareAssignment(soFar, m.change):
			for j, mask := range s.assignments {
				next[j] = soFar[j] & m.change[j] & mask
			}
			more = s.sink.Clash(s.chosen, next)
		default:
			change := m.change[:len(next)]
			for j := range next {
				next[j] = soFar[j] ^ change[j]
			}
			more = s.extend(decided+1, next)
		}
		s.chosen = s.chosen[:len(s.chosen)-1]
	}
	s.movers = s.movers[:len(s.movers)-1]
	return more
}

func (s *Scheduler) crashesIn(change []uint64) (count int) {
	for i, mask := range s.Crashes {
		count += bits.OnesCount64(change[i] & mask)
	}
	return count
}

func (s *Scheduler) shareAssignment(a, b []uint64) bool {
	for i, mask := range s.assignments {
		if a[i]&b[i]&mask != 0 {
			return true
		}
	}
	return false
}

func (s *Scheduler) lastConflicts() bool {
	last := len(s.chosen) - 1
	return slices.ContainsFunc(s.chosen[:last], func(earlier int) bool { return s.Conflict(earlier, s.chosen[last]) })
}
