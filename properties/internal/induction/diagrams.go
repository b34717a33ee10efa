package induction

import (
	"context"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

// OnDiagrams answers a question on the decision diagrams of a manager.
func OnDiagrams(ctx context.Context, q Question, m *bdd.Manager) (*Answer, error) {
	sys, err := system.Encode(ctx, q.System, q.view(), m)
	if err != nil {
		return nil, err
	}
	d := &diagrams{sys: sys, m: m, property: q.property()}
	if err := d.judge(d.setOf(q.Space)); err != nil {
		return nil, err
	}
	return &d.Answer, m.Err()
}

type diagrams struct {
	Answer
	sys      *system.Symbolic
	m        *bdd.Manager
	property system.Property
}

func (d *diagrams) judge(all bdd.Node) error {
	sys := d.sys
	d.StartFails = slices.Contains(sys.StartFailures, system.RunTimeError)
	if d.StartFails {
		d.Forks = sys.StartForks(nil, system.RunTimeError)
		return nil
	}
	d.AtLimit = slices.Contains(sys.StartFailures, system.LimitReached)
	outside, err := d.outside(sys.Start)
	if err != nil {
		return err
	}
	d.Start = sys.Least(outside)
	if d.Start != nil {
		d.Forks = sys.StartForks(d.Start, 0)
		return nil
	}
	if err := d.noteLimits(all); err != nil {
		return err
	}
	satisfying := sys.Atoms[d.property.Atom].Among(all)
	sources := satisfying
	for _, bound := range d.property.Within {
		sources = sys.Atoms[bound].Among(sources)
	}
	if err := d.findBreach(sources); err != nil || d.Source != nil {
		return err
	}
	d.Cut = sys.StartCut || sources != satisfying || sys.Cut.Among(sources) != bdd.False
	d.States, d.Transitions = sys.Count(sources), sys.Transitions(sources)
	return nil
}

// findBreach notes a step from one of some sources that does not keep the condition, if there is one.
func (d *diagrams) findBreach(sources bdd.Node) error {
	m, sys := d.m, d.sys
	if failing := d.failing(sources, system.RunTimeError); failing != bdd.False {
		d.Source = sys.Least(failing)
		return nil
	}
	scope := m.Scope()
	for _, move := range sys.Moves {
		// A target need not lie in the space: it may have spent more of a budget of faults.
		outside, err := d.outside(m.Diff(m.Image(sources, move.Relation), sources))
		if err != nil {
			return err
		}
		if source := sys.Least(m.And(sources, m.Preimage(outside, move.Relation))); source != nil {
			d.Source, d.Target = source, sys.Least(m.And(outside, m.Image(sys.Set(source), move.Relation)))
			return nil
		}
		scope.Release()
	}
	return nil
}

// outside returns those of some states that are known not to satisfy the condition.
func (d *diagrams) outside(states bdd.Node) (bdd.Node, error) {
	states = d.m.Diff(states, d.sys.Atoms[d.property.Atom].Among(states))
	if err := d.noteLimits(states); err != nil {
		return bdd.False, err
	}
	return d.m.Diff(states, d.failing(states, system.LimitReached)), nil
}

// noteLimits notes whether one of some states is at a limit. The error says that the diagrams lack one.
func (d *diagrams) noteLimits(states bdd.Node) error {
	for _, gap := range d.sys.Gaps {
		if gap.Sources.Among(states) != bdd.False {
			return gap.Err
		}
	}
	d.AtLimit = d.AtLimit || d.failing(states, system.LimitReached) != bdd.False
	return nil
}

// failing returns those of some states that have a failure.
func (d *diagrams) failing(states bdd.Node, property int) bdd.Node {
	failing := bdd.False
	for _, failure := range d.sys.Failures {
		if failure.Property == property {
			failing = d.m.Or(failing, failure.Sources.Among(states))
		}
	}
	return failing
}

// setOf returns the states of a space.
func (d *diagrams) setOf(space *system.Space) bdd.Node {
	bases, scope := bdd.False, d.m.Scope()
	for _, base := range space.Bases {
		bases = d.m.Or(bases, d.sys.Set(base))
		scope.Release(bases)
	}
	return d.sys.WithAnyDigits(bases, space.Digits)
}
