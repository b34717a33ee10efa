package symbolic

import (
	"maps"
	"slices"

	daemons "github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// join returns the steps that a step.Scheduler makes of some moves. A choice for each move says whether it
// is part of the step, so no subset of the movers is ever listed.
func (x *expansion) join(runs []*bitblast.Run) *step {
	s := &step{canonical: circuit.True, moved: circuit.True, draft: x.Unchanged()}
	somebody := circuit.False
	var clashes []circuit.Bit // by part: where its process is the first to clash with an earlier one
	var earlier []mover
	for _, own := range x.byProcess(runs) {
		target, moves, allowed := x.chooseMove(s, own)
		next := mover{x.moveOf(own[0]).Mover.Process, moves}
		s.moved = x.And(s.moved, x.And(allowed, x.movesBesideNeighbour(next, earlier).Not()))
		earlier = append(earlier, next)
		clash := x.clash(s.draft, target)
		clashes = append(clashes, slices.Repeat([]circuit.Bit{x.And(s.moved, clash)}, len(own))...)
		s.moved = x.And(s.moved, clash.Not())
		s.draft = s.draft.With(circuit.True, target)
		somebody = x.Or(somebody, moves)
	}
	s.moved = x.And(s.moved, somebody)
	// A clash is an edge with the notes of the moves up to it.
	later := circuit.False
	for i, p := range slices.Backward(s.parts) {
		later = x.Or(later, clashes[i])
		x.recordAssertions(p.Run, x.And(later, p.chosen))
	}
	record(x, x.failures, failure{system.RunTimeError, system.NoAtom}, later)
	x.amend(s)
	return s
}

// A mover is a process, with where it takes part in a step.
type mover struct {
	process int
	moves   circuit.Bit
}

// movesBesideNeighbour returns where the locally central daemon forbids a process to join some others.
func (x *expansion) movesBesideNeighbour(p mover, others []mover) circuit.Bit {
	if daemons.Daemon(x.layout.Assumptions.Daemon) != daemons.LocallyCentral {
		return circuit.False
	}
	neighbourMoves := circuit.False
	for _, q := range others {
		if x.layout.Neighbours(p.process, q.process) {
			neighbourMoves = x.Or(neighbourMoves, q.moves)
		}
	}
	return x.And(p.moves, neighbourMoves)
}

// byProcess divides moves among their processes, in order, with the top level last.
func (x *expansion) byProcess(runs []*bitblast.Run) (groups [][]*bitblast.Run) {
	own := map[int][]*bitblast.Run{}
	for _, r := range runs {
		process := x.moveOf(r).Mover.Process
		if process == system.TopLevel {
			process = len(x.layout.Processes)
		}
		own[process] = append(own[process], r)
	}
	for _, process := range slices.Sorted(maps.Keys(own)) {
		groups = append(groups, own[process])
	}
	return groups
}

// chooseMove adds the moves of one process to a step. It returns the target of the one that is chosen,
// whether one is, and whether the daemon allows the choice.
func (x *expansion) chooseMove(s *step, own []*bitblast.Run) (target bitblast.Target, moves, allowed circuit.Bit) {
	synchronous := daemons.Daemon(x.layout.Assumptions.Daemon) == daemons.Synchronous
	target, allowed = x.Unchanged(), circuit.True
	obliged := circuit.False
	for _, r := range own {
		chosen := x.Choice()
		s.parts = append(s.parts, part{r, chosen})
		s.choices = append(append(s.choices, chosen), r.Choices...)
		unused := circuit.True
		for _, choice := range r.Choices {
			unused = x.And(unused, choice.Not())
		}
		s.canonical = x.And(s.canonical, x.Ite(chosen, r.Canonical, unused))
		allowed = x.And(allowed, x.Or(chosen.Not(), x.And(moves.Not(), r.Completes)))
		moves = x.Or(moves, chosen)
		target = target.With(chosen, r.Target)
		if synchronous && !x.moveOf(r).Mover.Optional {
			// A move that ends in an error obliges its process too.
			obliged = x.Or(obliged, x.Exists(r.Edge))
		}
	}
	return target, moves, x.And(allowed, x.Or(obliged.Not(), moves))
}

// clash returns where two targets say that one location has been assigned.
func (x *expansion) clash(earlier, later bitblast.Target) circuit.Bit {
	both := circuit.False
	for bit, assigned := range later.Changes() {
		if x.layout.Assignments.Has(uint32(bit)) {
			both = x.Or(both, x.And(assigned, earlier.Bit(bit)))
		}
	}
	return both
}
