package fixpoint

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/stabilize"
)

var errNoStep = errors.New("internal error: the diagrams have a step that the system lacks")

// Escape is that of stabilize.Runs.
func (p *Pass) Escape(context.Context) (*stabilize.Run, error) {
	m := p.m
	defer m.Scope().Close()
	// The legitimate configurations tend to be few, so it is their image that is computed.
	outside := m.Diff(m.ImageAll(p.legitimate, p.moves), p.legitimate)
	first := p.system.Least(m.And(p.legitimate, m.PreimageAll(outside, p.moves)))
	if first == nil {
		return nil, m.Err()
	}
	w := p.walkFrom(first)
	return w.run, w.stepInto(outside)
}

// Worst is that of stabilize.Runs.
func (p *Pass) Worst(context.Context) (*stabilize.Run, error) {
	m := p.m
	defer m.Scope().Close()
	switch {
	case p.Stuck != nil:
		return &stabilize.Run{First: p.Stuck}, nil
	case p.unbounded != bdd.False:
		return p.cycleIn(p.unbounded, nil)
	}
	first := p.system.Least(p.slowest)
	if first == nil {
		return nil, cmp.Or(m.Err(), errNoStep)
	}
	// To keep each U(k) would take much memory. What follows from one configuration takes far less.
	var after []bdd.Node
	for set := m.And(p.system.Set(first), p.illegitimate); set != bdd.False; {
		after = append(after, set)
		scope := m.Scope()
		set = m.And(m.ImageAll(set, p.moves), p.illegitimate)
		scope.Close(set)
	}
	w := p.walkFrom(first)
	if len(after) == 0 {
		return w.run, m.Err()
	}
	if err := w.through(after, bdd.True); err != nil {
		return nil, err
	}
	return w.run, w.stepInto(p.legitimate)
}

// A walk builds a run from the steps of the system itself.
type walk struct {
	*Pass
	run *stabilize.Run
	// states has the first state and the target of each step, and taken the classes that the steps take.
	states []system.State
	taken  map[system.ClassID]bool
}

func (p *Pass) walkFrom(first system.State) *walk {
	return &walk{p, &stabilize.Run{First: first}, []system.State{first}, map[system.ClassID]bool{}}
}

func (w *walk) last() system.State { return w.states[len(w.states)-1] }

// step takes the first step that is wanted.
func (w *walk) step(wanted func(system.Step) bool) error {
	steps, _, err := w.helpers.Steps(w.last())
	if err != nil {
		return err
	}
	edge := slices.IndexFunc(steps, func(step system.Step) bool { return step.Target != nil && wanted(step) })
	switch {
	case w.m.Err() != nil:
		return w.m.Err()
	case edge < 0:
		return errNoStep
	}
	w.run.Edges = append(w.run.Edges, edge)
	w.states = append(w.states, steps[edge].Target)
	for _, class := range steps[edge].Label.Takes {
		w.taken[class.ClassID] = true
	}
	return nil
}

func (w *walk) stepInto(set bdd.Node) error {
	return w.step(func(step system.Step) bool { return w.has(set, step.Target) })
}

// through takes a step into each of some sets but the first, and ends in a state of goal. The first set is
// just the last state of the walk, and each state of another has a step into it from the set before.
func (w *walk) through(sets []bdd.Node, goal bdd.Node) error {
	m := w.m
	path := make([]system.State, len(sets))
	scope := m.Scope()
	defer scope.Close()
	for i := len(sets) - 1; i > 0; i-- {
		path[i] = w.system.Least(m.And(sets[i], goal))
		if path[i] == nil {
			return cmp.Or(m.Err(), errNoStep)
		}
		goal = m.PreimageAll(w.system.Set(path[i]), w.moves)
		scope.Release(goal)
	}
	for _, state := range path[1:] {
		if err := w.step(func(step system.Step) bool { return slices.Equal(step.Target, state) }); err != nil {
			return err
		}
	}
	return m.Err()
}

// goTo takes the fewest steps that stay within a set and get to a state of goal.
func (w *walk) goTo(goal, within bdd.Node) error {
	defer w.m.Scope().Close()
	levels, _ := w.levels(w.last(), goal, within)
	if !w.m.Intersects(levels[len(levels)-1], goal) {
		return cmp.Or(w.m.Err(), errNoStep)
	}
	return w.through(levels, goal)
}

// levels searches breadth first from a state, within a set, until a level has a state of goal or is the last.
// It also returns the union of the levels.
func (p *Pass) levels(first system.State, goal, within bdd.Node) (levels []bdd.Node, seen bdd.Node) {
	m := p.m
	level := p.system.Set(first)
	for seen = level; ; seen = m.Or(seen, level) {
		levels = append(levels, level)
		if m.Intersects(level, goal) {
			return levels, seen
		}
		scope := m.Scope()
		level = m.Diff(m.And(m.ImageAll(level, p.moves), within), seen)
		scope.Close(level)
		if level == bdd.False {
			return levels, seen
		}
	}
}

func (p *Pass) has(set bdd.Node, state system.State) bool {
	return p.m.Intersects(set, p.system.Set(state))
}
