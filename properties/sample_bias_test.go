package properties_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// A crash in init can end in one state after different numbers of messages, which from leaves uncounted.
func TestStartsThatDifferOnlyInUncountedMessagesAreOne(t *testing.T) {
	const text = `
final ends: true
message M
process P[2] {
    var told = false
    init { send M to P }
    action tell when !told { told = true; send M to self }
    on M {}
}
cost later: mean(steps from true)
cost sent_later: mean(sent from true)
cost all_sent: mean(sent)
`
	wantExactMeans(t, compile(t, text, lang.Setting{Faults: "crash=1"}), nil)
	lossy := strings.Replace(text, "on M {}", "on M { told = true }", 1)
	lossy = strings.Replace(lossy, "send M to P", "choose n in 0..9; for i in 1..n { send M to Sink }; told = n > 0", 1)
	lossy += "process Sink { on M {} }\ninit { require faulty(Sink) }\n"
	wantExactMeans(t, compile(t, lossy, lang.Setting{Faults: "dead=1"}), nil)
}

func TestLocallyCentralStepsAreUniformOrSaidNotToBe(t *testing.T) {
	const spec = `
daemon locally_central
process P[%d] on %s {
    var moved = false
    action go when forall q in P: !q.moved { moved = true }
}
probability few: mean(eventually exists p in P: p < 12 && p.moved)
`
	sample := func(n int, topology string, runs int64) *properties.Sample {
		sys := compile(t, fmt.Sprintf(spec, n, topology), lang.Setting{})
		return simulateFigures(t, sys, properties.SimulateOptions{Seed: 1, Runs: runs}).Result("few").Sample
	}
	var edges []string
	for i := range 12 * 16 {
		edges = append(edges, fmt.Sprintf("%d-%d", i/16, 12+i%16))
	}
	// A step is a subset of one side of the complete bipartite graph.
	const want = (1<<12 - 1.0) / (1<<12 + 1<<16 - 2)
	s := sample(28, "graph("+strings.Join(edges, ", ")+")", 200)
	if s.Approximate > 0 || s.Interval.Low > want || s.Interval.High < want {
		t.Errorf("the chance is %v, but was sampled as %v: %+v", want, *s.Interval, s)
	}
	if s := sample(64, "hypercube", 5); s.Approximate == 0 {
		t.Errorf("Gibbs sampling is not reported: %+v", s)
	}
}

// Every run is cut here, in a loop that costs nothing, so the costs so far have the exact mean 2.
func TestTheLeastMeanOfCutRunsAllowsForChance(t *testing.T) {
	sys := compile(t, `
var x: 0..3 = 0
action flip when x < 2 { x = 1 - x }
action go when x == 0 { x = 2 }
action spin when x >= 2 { x = 5 - x }
cost flips: mean(steps(flip))
`, lang.Setting{})
	above := 0
	for seed := range uint64(20) {
		options := properties.SimulateOptions{Seed: seed, Runs: 50, Steps: 40}
		least := *simulateFigures(t, sys, options).Results[0].Sample.MeanAtLeast
		if least <= 0 {
			t.Errorf("seed %d: the bound %v says nothing", seed, least)
		} else if least > 2 {
			above++
		}
	}
	if above > 2 {
		t.Errorf("%d of 20 lower bounds are above the mean", above)
	}
}

func TestAHuntFindsBothLikelyAndRareOutcomes(t *testing.T) {
	const spec = `
deadlock allowed
var x: -1..60 = 0
action go when x >= 0 && x < 60 {
    random ok in bool weight (if ok then 1000000000 else 1)
    x = if ok then x + 1 else -1
}
invariant i: x != `
	for goal, want := range map[string]bool{"60": true, "-1": true, "61": false} {
		sys := compile(t, spec+goal, lang.Setting{})
		report, err := properties.Simulate(t.Context(), sys, properties.SimulateOptions{Seed: 1, Runs: 20})
		if err != nil {
			t.Fatal(err)
		}
		result := report.Result("i")
		if want != (result.Verdict == properties.Violated) || want && !replaySaved(t, sys, result.Trace).Violates ||
			!want && report.Simulation.Runs != 40 {
			t.Errorf("%s: %s", goal, reportJSON(t, report))
		}
	}
}

func TestASampledViolationMustBeginInAnAllowedConfiguration(t *testing.T) {
	const input = `
var floor: 0..3 = %d
var x: 0..3 = 0
action down when x > floor { x -= 1 }
stabilizes s: x == 0
`
	const corrupted = `
process P[3] { var bad = false; action mend when bad { bad = false } }
def good() = forall p in P: !p.bad
stabilizes s: good()
cost c: max(steps until good()) <= 1
`
	for _, c := range []struct{ name, before, after, faultsBefore, faultsAfter string }{
		{"s", fmt.Sprintf(input, 2), fmt.Sprintf(input, 0), "", ""},
		{"c", corrupted, corrupted, "corrupt=2", "corrupt=1"},
		{"c", corrupted, corrupted, "corrupt=2", "none"},
	} {
		sys := compile(t, c.before, lang.Setting{Faults: c.faultsBefore})
		trace := simulateFigures(t, sys, properties.SimulateOptions{Seed: 1, Runs: 50}).Result(c.name).Trace
		if replayed := replaySaved(t, sys, trace); !replayed.Violates {
			t.Errorf("%+v: on its own spec: %+v", c, replayed)
		}
		replayed := replaySaved(t, compile(t, c.after, lang.Setting{Faults: c.faultsAfter}), trace)
		if replayed.Violates || !strings.Contains(replayed.Reason, "state 0") {
			t.Errorf("%+v: on the mended spec: %+v", c, replayed)
		}
	}
}
