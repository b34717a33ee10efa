// This file is copied into a module of its own by install-check.
package user

import (
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func TestOwnModel(t *testing.T) {
	type clock struct{ hour int }
	m := model.New[clock]("clock")
	m.Action("tick", func(*clock) bool { return true }, func(c *clock, _ *model.Turn) { c.hour = (c.hour + 1) % 12 })
	m.Invariant("on_the_dial", func(c *clock) bool { return c.hour < 12 })
	m.Invariant("before_five", func(c *clock) bool { return c.hour < 5 })
	system, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	report, err := properties.Check(t.Context(), system, properties.Options{KeepGoing: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Result("on_the_dial").Verdict; got != properties.Holds || report.States != 12 {
		t.Errorf("on_the_dial: %v in %d states, want holds in 12", got, report.States)
	}
	if got := report.Result("before_five"); got.Verdict != properties.Violated || len(got.Trace.Steps) != 5 {
		t.Errorf("before_five: %+v, want a violation after 5 steps", got)
	}
}
