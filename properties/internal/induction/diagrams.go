package induction

import (
	"context"
	"slices"
	"sort"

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
		return nil
	}
	d.AtLimit = slices.Contains(sys.StartFailures, system.LimitReached)
	outside, err := d.outside(sys.Start)
	if err != nil || outside != bdd.False {
		d.Start = sys.Least(outside)
		return err
	}
	if err := d.noteLimits(all); err != nil {
		return err
	}
	satisfying := sys.Atoms[d.property.Atom].Among(all)
	sources := satisfying
	for _, bound := range d.property.Within {
		sources = sys.Atoms[bound].Among(sources)
	}
	breaking, err := d.breaking(sources)
	if err != nil || breaking != bdd.False {
		d.Source = sys.Least(breaking)
		return err
	}
	d.Cut = sys.StartCut || sources != satisfying || sys.Cut.Among(sources) != bdd.False
	d.States, d.Transitions = sys.Count(sources), sys.Transitions(sources)
	return nil
}

// breaking returns some sources with a step that does not keep the condition, if any have one.
func (d *diagrams) breaking(sources bdd.Node) (bdd.Node, error) {
	m := d.m
	if failing := d.failing(sources, system.RunTimeError); failing != bdd.False {
		return failing, nil
	}
	scope := m.Scope()
	for _, move := range d.sys.Moves {
		// A target need not lie in the space: it may have spent more of a budget of faults.
		outside, err := d.outside(m.Diff(m.Image(sources, move.Relation), sources))
		if err != nil || outside != bdd.False {
			return m.And(sources, m.Preimage(outside, move.Relation)), err
		}
		scope.Release()
	}
	return bdd.False, nil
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
	m, digits := d.m, bdd.True
	scope := m.Scope()
	var free []bdd.Var
	for _, digit := range space.Digits {
		vars := d.sys.Vars[digit.Offset:][:digit.Width]
		free = append(free, vars...)
		if digit.Codes == nil {
			digits = m.And(digits, d.atMost(vars, digit.Count-1))
		} else {
			digits = m.And(digits, d.oneOf(vars, digit.Codes))
		}
		scope.Release(digits)
	}
	bases := bdd.False
	for _, base := range space.Bases {
		bases = m.Or(bases, m.Exists(d.sys.Set(base), free))
		scope.Release(digits, bases)
	}
	all := m.And(digits, bases)
	scope.Close(all)
	return all
}

// atMost returns the set in which a field, whose bits are given from the lowest, has no more than some value.
func (d *diagrams) atMost(bits []bdd.Var, most uint64) bdd.Node {
	set := bdd.True
	for i, v := range bits {
		if most>>i&1 != 0 {
			set = d.m.Ite(d.m.Var(v), set, bdd.True)
		} else {
			set = d.m.Diff(set, d.m.Var(v))
		}
	}
	return set
}

// oneOf returns the set in which a field has one of some codes. They ascend, and agree in any higher bits.
func (d *diagrams) oneOf(bits []bdd.Var, codes []uint64) bdd.Node {
	if len(codes) == 0 || len(bits) == 0 {
		return bdd.Const(len(codes) > 0)
	}
	top := len(bits) - 1
	split := sort.Search(len(codes), func(i int) bool { return codes[i]>>top&1 != 0 })
	return d.m.Ite(d.m.Var(bits[top]), d.oneOf(bits[:top], codes[split:]), d.oneOf(bits[:top], codes[:split]))
}
