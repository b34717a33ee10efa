// Package symbolic makes the pass of package stabilize on decision diagrams.
//
// Let U(k) be the configurations from which some run is still illegitimate after k steps. U(0) is those that
// are not legitimate, and U(k+1) is those of U(k) that have a step into U(k), or where a run may end. The worst
// case of a configuration is the first k for which it is not in U(k).
package symbolic

import (
	"math/big"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/stabilize"
)

// A Pass is what the diagrams show of all configurations. Its methods need their manager to be open, and stop
// when its hook says so. The Fired of its findings is followed by a flag for each premise, as in package vacuity.
type Pass struct {
	stabilize.Findings
	// These are as in stabilize.Result. Transitions is nil unless the configurations are the start states.
	Configurations, Transitions, Unbounded *big.Int
	Histogram                              []*big.Int

	system *system.Symbolic
	m      *bdd.Manager
	moves  []bdd.Relation
	steps  StepsOf

	legitimate, illegitimate bdd.Node
	// slowest has the configurations with the greatest bounded worst case, and unbounded those with none.
	slowest, unbounded bdd.Node
}

// StepsOf returns the steps of a state, as a system.Narrator does.
type StepsOf func(system.State) ([]system.Step, system.Status, error)

// Search makes the pass. The view of the system must keep loops, and evaluate the goal, which says what is
// legitimate. Progress is told, after each round, how many configurations have a known worst case.
func Search(sys *system.Symbolic, goal system.AtomID, steps StepsOf, progress func(settled *big.Int)) (*Pass, error) {
	space, all, err := sys.Configurations()
	if err != nil {
		return nil, err
	}
	m := sys.Manager
	for _, gap := range sys.Gaps {
		if gap.Sources.Among(all) != bdd.False {
			return nil, gap.Err
		}
	}
	p := &Pass{system: sys, m: m, moves: sys.Relations(), steps: steps, Configurations: sys.Count(all)}
	p.findFailures(all)
	if p.FailsIn != nil {
		return p, m.Err()
	}
	p.observe(all)
	if space.AllStart {
		p.Transitions = sys.Transitions(all)
	}
	p.legitimate = sys.Atoms[goal].Among(all)
	p.illegitimate = m.Diff(all, p.legitimate)
	p.settle(progress)
	return p, m.Err()
}

func (p *Pass) findFailures(all bdd.Node) {
	p.Failed = map[int]bool{}
	for _, failure := range p.system.Failures {
		sources := failure.Sources.Among(all)
		switch {
		case sources == bdd.False:
		case failure.Property >= 0:
			p.Failed[failure.Property] = true
		case p.FailsIn == nil || failure.Property == system.RunTimeError && p.Failure != system.RunTimeError:
			p.Failure, p.FailsIn = failure.Property, p.system.Least(sources)
		}
	}
}

// observe notes what other properties need to know.
func (p *Pass) observe(all bdd.Node) {
	defer p.m.Scope().Close()
	sys := p.system
	somewhere := func(c system.Condition) bool { return c.Among(all) != bdd.False }
	statuses := []system.Status{system.Final, system.Stuck, system.Unread, system.Cut}
	for i, condition := range []system.Condition{sys.Final, sys.Stuck, sys.Unread, sys.Cut} {
		if somewhere(condition) {
			p.Status |= statuses[i]
		}
	}
	p.Always = make([]uint64, (len(sys.Atoms)+63)/64)
	for id, atom := range sys.Atoms {
		if atom.Among(all) == all {
			p.Always[id/64] |= 1 << (id % 64)
		}
	}
	for _, condition := range slices.Concat(sys.Fired, sys.Met) {
		p.Fired = append(p.Fired, somewhere(condition))
	}
}

// settle works out U(k) for each k, until it no longer shrinks.
func (p *Pass) settle(progress func(settled *big.Int)) {
	m := p.m
	stuck := p.system.Final.Among(p.illegitimate)
	p.Stuck = p.system.Least(stuck)
	scope := m.Scope()
	before, left := m.Or(p.legitimate, p.illegitimate), p.illegitimate
	p.Unbounded = p.Configurations
	for left != before && m.Err() == nil {
		count := p.system.Count(left)
		p.Histogram = append(p.Histogram, new(big.Int).Sub(p.Unbounded, count))
		p.Unbounded, p.slowest = count, before
		progress(new(big.Int).Sub(p.Configurations, count))
		before, left = left, m.And(left, m.Or(stuck, m.PreimageAll(left, p.moves)))
		scope.Release(p.slowest, before, left)
	}
	p.unbounded = left
	p.slowest = m.Diff(p.slowest, left)
	scope.Close(p.slowest, p.unbounded)
}
