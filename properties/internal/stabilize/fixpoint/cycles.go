package fixpoint

import (
	"cmp"
	"context"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/stabilize"
)

// FairCycle is that of stabilize.Runs.
func (p *Pass) FairCycle(context.Context) (*stabilize.Run, error) {
	defer p.m.Scope().Close()
	classes, err := p.system.Classes(p.unbounded)
	if err != nil {
		return nil, err
	}
	hull := p.fairHull(classes)
	if hull == bdd.False {
		return nil, p.m.Err()
	}
	return p.cycleIn(hull, classes)
}

// fairHull is the fixpoint of Emerson and Lei. It returns the greatest set of unbounded configurations in which
// each has a step that stays inside, and can go on inside to serve each class. So the set has every fair cycle,
// and each of its bottom components is fair.
func (p *Pass) fairHull(classes []system.SymbolicClass) bdd.Node {
	m, hull := p.m, p.unbounded
	scope := m.Scope()
	for before := bdd.False; hull != before && hull != bdd.False; {
		before = hull
		for _, class := range classes {
			serving := m.SaturateBackward(p.serving(class, hull), p.moves, hull)
			if class.Strong {
				serving = m.Or(serving, m.Diff(hull, class.Enabled))
			}
			hull = serving
			scope.Release(before, hull)
		}
		for untrimmed := bdd.False; hull != untrimmed; {
			untrimmed, hull = hull, m.And(hull, m.PreimageAll(hull, p.moves))
			scope.Release(before, untrimmed, hull)
		}
	}
	scope.Close(hull)
	return hull
}

// serving returns the states of a set that have a step inside it which takes a class, and those that
// disable the class if it is weak.
func (p *Pass) serving(class system.SymbolicClass, set bdd.Node) bdd.Node {
	m := p.m
	serving := m.PreimageAll(set, class.Takes)
	if !class.Strong {
		serving = m.Or(serving, m.Not(class.Enabled))
	}
	return m.And(set, serving)
}

// cycleIn returns a cycle that is fair to some classes, in a set that is their fairHull.
func (p *Pass) cycleIn(hull bdd.Node, classes []system.SymbolicClass) (*stabilize.Run, error) {
	component := p.bottomComponent(hull)
	first := p.system.Least(component)
	if first == nil {
		return nil, cmp.Or(p.m.Err(), errNoStep)
	}
	w := p.walkFrom(first)
	for _, class := range classes {
		if err := w.serve(class, component); err != nil {
			return w.run, err
		}
	}
	home := p.system.Set(first)
	if len(w.run.Edges) == 0 || !slices.Equal(w.last(), first) {
		if err := w.goTo(p.m.PreimageAll(home, p.moves), component); err != nil {
			return w.run, err
		}
		if err := w.stepInto(home); err != nil {
			return w.run, err
		}
	}
	w.run.Loops = true
	return w.run, nil
}

// bottomComponent returns a component of a set from which no step leads to another state of the set.
func (p *Pass) bottomComponent(set bdd.Node) bdd.Node {
	m := p.m
	scope := m.Scope()
	for state := p.system.Least(set); state != nil; {
		levels, reached := p.levels(state, bdd.False, set)
		set = m.Diff(reached, m.SaturateBackward(levels[0], p.moves, reached))
		if set == bdd.False {
			scope.Close(reached)
			return reached
		}
		// The farthest state that cannot return is the likeliest to lie at the bottom.
		state = nil
		for i := len(levels) - 1; i >= 0 && state == nil; i-- {
			state = p.system.Least(m.And(levels[i], set))
		}
		scope.Release(set)
	}
	return bdd.False
}

// serve goes on in a component until a cycle that begins with the walk is fair to a class.
func (w *walk) serve(class system.SymbolicClass, component bdd.Node) error {
	m := w.m
	defer m.Scope().Close()
	disables := func(state system.State) bool { return !class.Strong && !w.has(class.Enabled, state) }
	served := func() bool { return w.taken[class.ClassID] || slices.ContainsFunc(w.states, disables) }
	if !m.Intersects(component, class.Enabled) || served() {
		return m.Err()
	}
	if err := w.goTo(w.serving(class, component), component); err != nil || served() {
		return err
	}
	isClass := func(other system.Class) bool { return other.ClassID == class.ClassID }
	return w.step(func(step system.Step) bool {
		return slices.ContainsFunc(step.Label.Takes, isClass) && w.has(component, step.Target)
	})
}
