package properties_test

import (
	"context"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

func TestAQuickPassDoesNotWaitForTheGraph(t *testing.T) {
	sys := compile(t, `
		faults dead=1
		process P[14] { var x: 0..3 = any; action down when x != 0 { x -= 1 } }
		def calm = forall p in P: faulty(p) || p.x == 0
		stabilizes live: calm
		stabilizes all: forall p in P: p.x == 0
		cost c: max(steps until calm)`, lang.Setting{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopAtGraph := func(p properties.Progress) {
		if p.Phase == "exploring" {
			cancel()
		}
	}
	report, err := properties.Check(ctx, sys, properties.Options{Memory: 1 << 30, Progress: stopAtGraph})
	if err != nil {
		t.Fatal(err)
	}
	// A dead process keeps its value.
	for name, want := range map[string]properties.Verdict{
		"live": properties.Holds, "all": properties.Violated, "c": properties.Inconclusive,
	} {
		if got := report.Result(name).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
