package properties_test

import (
	"context"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A stalling system interrupts the check when its narrator is first asked for steps,
// which then take for ever.
type stalling struct {
	system.System
	interrupt context.CancelFunc
}

type stallingNarrator struct {
	system.Narrator
	interrupt context.CancelFunc
}

func (s stalling) Narrator() (system.Narrator, error) {
	narrator, err := s.System.Narrator()
	return stallingNarrator{narrator, s.interrupt}, err
}

func (n stallingNarrator) Steps(ctx context.Context, _ system.State) ([]system.Step, system.Status, error) {
	n.interrupt()
	<-ctx.Done()
	return nil, 0, ctx.Err()
}

func TestAViolationStandsIfItsRunIsNeverTold(t *testing.T) {
	t.Parallel()
	sys := compile(t, `var n: 0..3 = any
		init { require n < 3 }
		action up when n != 0 { n = min(n + 1, 3) }
		invariant safety: n < 3
		temporal liveness: eventually n == 1
		cost figure: max(steps until n != 1) == 9
		almost_surely chance: eventually n == 1
		stabilizes closure: n == 1`, lang.Setting{})
	for _, name := range []string{"safety", "liveness", "figure", "chance", "closure", "simulated"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			var report *properties.Report
			var err error
			if sys := (stalling{sys, interrupt}); name == "simulated" {
				report, err = properties.Simulate(ctx, sys, properties.SimulateOptions{Only: []string{"safety"}})
			} else {
				report, err = properties.Check(ctx, sys, properties.Options{Only: []string{name}})
			}
			if err != nil {
				t.Fatal(err)
			}
			if report.Results[0].Verdict != properties.Violated || report.Stopped != properties.Interrupted {
				t.Error(asJSON(t, report))
			}
		})
	}
}

func TestAnAdvisedSizeSuffices(t *testing.T) {
	sys := compile(t, `process P[3] {
			var x: 0..39 = 0
			action up { x = (x + 1) % 40 }
		}
		temporal response: forall p in P: p.x == 1 leadsto p.x == 0
		temporal nested: always (P[0].x == 1 -> (P[0].x == 1 until (P[0].x == 2 until P[0].x == 3)))
		cost least: min(steps until forall p in P: p.x == 39)
		cost in_rounds: min(rounds until forall p in P: p.x == 39)`, lang.Setting{})
	for name, advised := range map[string]bool{"response": true, "least": true, "nested": false, "in_rounds": false} {
		options := properties.Options{Only: []string{name}, Memory: 2 << 20, Witnesses: true}
		reason := check(t, sys, options).Result(name).Reason
		size := regexp.MustCompile(`(\d+) MiB`).FindStringSubmatch(reason)
		if !strings.Contains(reason, "cannot use the disk") || (size != nil) != advised {
			t.Errorf("%s: %q", name, reason)
		} else if advised {
			mebibytes, _ := strconv.ParseInt(size[1], 10, 64)
			options.Memory = mebibytes << 20
			if report := check(t, sys, options); report.Stopped != properties.Finished {
				t.Errorf("%s, after %q: %s", name, reason, asJSON(t, report))
			}
		}
	}
}

func TestAMeanIsSolvedWithinTheMemoryLimit(t *testing.T) {
	// Fractions would take hundreds of bytes for each state. A walk with a wall at 0 gets to n in n(n+1) steps.
	sys := compile(t, `var x: 0..12000 = 0
		action step when x < 12000 { random d in {-1, 1}; x = max(0, x + d) }
		deadlock allowed
		cost walk: mean(steps) > 12000 * 12001 - 1`, lang.Setting{})
	var before, after runtime.MemStats
	progress := func(p properties.Progress) {
		if p.Phase == "checking walk" {
			runtime.ReadMemStats(&before)
		}
	}
	report, err := properties.Check(t.Context(), sys, properties.Options{Memory: 4 << 20, Progress: progress})
	if err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if made := after.TotalAlloc - before.TotalAlloc; made > 4<<20 || report.Verdict != properties.Holds {
		t.Errorf("%d bytes were allocated for %s", made, asJSON(t, report))
	}
}
