package properties_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A fuse is a context that ends at a set look at it, once it is lit.
type fuse struct {
	context.Context
	cancel context.CancelFunc
	lit    atomic.Bool
	left   atomic.Int64
}

func (f *fuse) Err() error {
	if f.lit.Load() && f.left.Add(-1) == 0 {
		f.cancel()
	}
	return f.Context.Err()
}

func TestAnAnalysisCanBeStoppedAtAnyLookAtItsContext(t *testing.T) {
	t.Parallel()
	const size = 3000
	for name, c := range map[string]struct {
		formula *system.Formula
		want    properties.Verdict
	}{
		"a direct search":  {apply(system.LeadsTo, atom(0), atom(1)), properties.Holds},
		"a fair component": {apply(system.Eventually, atom(2)), properties.Violated},
		"an automaton": {
			apply(system.Always, apply(system.Until, apply(system.Not, atom(2)), atom(1))), properties.Holds,
		},
	} {
		sys, stops := ring(size, temporal("property", c.formula)), 0
		for looks := int64(1); ; looks += 1 + looks/2 {
			ctx := &fuse{}
			ctx.Context, ctx.cancel = context.WithCancel(t.Context())
			ctx.left.Store(looks)
			report, err := properties.Check(
				ctx,
				sys,
				properties.Options{Workers: 1, Progress: func(p properties.Progress) {
					ctx.lit.Store(strings.HasPrefix(p.Phase, "checking"))
				}},
			)
			ctx.cancel()
			if err != nil {
				t.Fatalf("%s, look %d: %v", name, looks, err)
			}
			got := report.Result("property")
			if got.Verdict == c.want && !got.Vacuous {
				break
			}
			if got.Verdict != properties.Inconclusive || report.Stopped != properties.Interrupted {
				t.Fatalf("%s, look %d: %s", name, looks, asJSON(t, report))
			}
			stops++
		}
		// A pass over the ring that looked only once would not be stopped so often.
		if stops < 5 {
			t.Errorf("%s was stopped only %d times", name, stops)
		}
	}
}

func TestAnAutomatonKeepsToTheMemoryLimit(t *testing.T) {
	t.Parallel()
	// The graph has 1,024 states, and fits many times over.
	sys := compile(t, `process P[10] { var x = false; action flip { x = !x } }
		temporal small: forall p in P: always eventually p.x
		temporal large: exists p, q in P: always (p.x -> (q.x until (p.x until !q.x)) || eventually always q.x)`,
		lang.Setting{})
	report := check(t, sys, properties.Options{Workers: 1, Memory: 16 << 20})
	if report.Result("small").Verdict != properties.Holds ||
		report.Result("large").Verdict != properties.Inconclusive ||
		report.Stopped != properties.OutOfMemory {
		t.Error(asJSON(t, report))
	}
}
