package model_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func ExampleBuilder_Initially() {
	type state struct{ armed, fired bool }
	m := model.New[state]("alarm")
	m.Start(func(s *state, t *model.Turn) { s.armed = t.Choose("armed", 2) == 1 })
	m.Action("fire", func(s *state) bool { return s.armed }, func(s *state, _ *model.Turn) { s.fired = true })
	armed := m.Condition("armed", func(s *state) bool { return s.armed })
	fired := m.Condition("fired", func(s *state) bool { return s.fired })
	m.Temporal("fires_if_armed", m.Initially(armed).Not().Or(fired.Eventually()))
	m.Temporal("starts_armed", m.Initially(armed))

	r := report(m.System(context.Background()))
	fmt.Println(r.Result("fires_if_armed").Verdict, r.Result("starts_armed").Verdict)
	// Output: holds violated
}

func TestAConditionOutsideEveryTemporalOperatorIsRefused(t *testing.T) {
	m := model.New[pair]("untimed")
	p := m.Condition("p", func(s *pair) bool { return s.x == 0 })
	q := m.Condition("q", func(s *pair) bool { return s.y == 0 })
	for i, formula := range []*model.Formula{
		p, p.Not(), p.And(), p.Not().Or(q.Eventually()), q.Always().And(q.Until(p), p), model.Termination().Or(p),
		m.Initially(q).And(p),
	} {
		name := fmt.Sprint("claim", i)
		m.Temporal(name, formula)
		_, err := m.System(t.Context())
		wantText(t, fmt.Sprint(err), name+` would judge the condition "p" only in start states`, "Always", "Initially")
	}
	m.Temporal("nested", m.Initially(p).Always())
	m.Temporal("absent", m.Initially(nil))
	_, err := m.System(t.Context())
	wantText(t, fmt.Sprint(err), "nested has Initially under", "absent must be made")
}

func TestOnlyADeclaredEndSwitchesDeadlockOff(t *testing.T) {
	for _, mayEnd := range []bool{false, true} {
		m := model.New[pair]("stuck")
		ends := model.Termination()
		if mayEnd {
			m.Temporal("ends", ends)
		}
		want := map[bool]properties.Verdict{false: properties.Violated, true: properties.Holds}[mayEnd]
		if got := check(t, m).Verdict; got != want {
			t.Errorf("claimed %v: %v", mayEnd, got)
		}
	}
}
