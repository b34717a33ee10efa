// Package fixpoint makes the pass of package stabilize on decision diagrams.
//
// Let U(k) be the configurations from which some run is still illegitimate after k steps. U(0) is those that
// are not legitimate, and U(k+1) is those of U(k) that have a step into U(k), or where a run may end. The worst
// case of a configuration is the first k for which it is not in U(k).
package fixpoint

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

	system  *system.Symbolic
	m       *bdd.Manager
	moves   []bdd.Relation
	helpers Helpers

	legitimate, illegitimate bdd.Node
	// unbounded has the configurations with no worst case. If there are none, slowest has those with the greatest.
	slowest, unbounded bdd.Node
}

// Helpers are what a pass needs of its caller.
type Helpers struct {
	// Steps returns the steps of a state, as a system.Narrator does, or an error if it cannot list them all.
	Steps func(system.State) ([]system.Step, system.Status, error)
	Try   Try
	// Progress is told, after each round, how many configurations have a known worst case.
	Progress func(settled *big.Int)
}

// Search makes the pass. The view of the system must keep loops, and evaluate the goal, which says what is legitimate.
func Search(sys *system.Symbolic, goal system.AtomID, helpers Helpers) (*Pass, error) {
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
	p := &Pass{system: sys, m: m, moves: sys.Relations(), helpers: helpers, Configurations: sys.Count(all)}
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
	p.settle(space, all)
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
func (p *Pass) settle(space *system.Space, all bdd.Node) {
	m, sys := p.m, p.system
	whole := m.Scope()
	r := &recurrence{
		m: m, vars: sys.Vars, weight: 1, parts: []part{{moves: p.moves}},
		stuck: sys.Final.Among(p.illegitimate), before: all, left: p.illegitimate,
		restore: func(set bdd.Node) bdd.Node { return set },
	}
	p.Stuck = sys.Least(r.stuck)
	r = upToRotation(r, sys, space)
	t := newTrial(r, otherOrders(sys, space, r.vars), p.helpers.Try)
	p.Unbounded = p.Configurations
	for rounds := m.Scope(); !t.best().ended(); {
		count := t.best().count()
		p.Histogram = append(p.Histogram, new(big.Int).Sub(p.Unbounded, count))
		p.Unbounded = count
		p.helpers.Progress(new(big.Int).Sub(p.Configurations, count))
		rounds.Release(t.advance()...)
	}
	r = t.best().recurrence
	p.unbounded = r.restore(r.left)
	if p.unbounded == bdd.False {
		p.slowest = r.restore(r.slowest)
	}
	whole.Close(p.slowest, p.unbounded)
}
