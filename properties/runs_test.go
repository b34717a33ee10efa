package properties_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// counterexample returns the trace of the property p.
func counterexample(t *testing.T, spec string, options properties.Options) *counterexamples.Trace {
	t.Helper()
	options.Only = []string{"p"}
	result := check(t, compile(t, spec, lang.Setting{}), options).Result("p")
	if result.Verdict != properties.Violated || result.Trace == nil {
		t.Fatalf("got %+v", result)
	}
	return result.Trace
}

func reasonsOf(trace *counterexamples.Trace) string {
	var words []string
	for _, reason := range trace.Reasons {
		words = append(words, fmt.Sprint(reason.Text, " ", reason.For, " ", reason.Values))
	}
	return strings.Join(words, "; ")
}

// Each reason's innermost part reads no variable, yet x decides it.
func TestAReasonReadsAllThatLeadsToIt(t *testing.T) {
	const prelude = `var x: 0..1 = 0
		var spare: 0..1 = 0
		action set { x = 1 }
		def zero(n: int) = n == 0
		invariant p: `
	for _, condition := range []string{
		"forall a in {x}: a == 0",
		"forall a in 0..1, b in {a * x}: b == 0",
		"forall a in [0, 1][0:x + 1]: a == 0",
		"!(exists a in [x]: a == 1)",
		"let a = x in a == 0",
		"if x == 1 then false else true",
		"zero(x)",
	} {
		trace := counterexample(t, prelude+condition, properties.Options{})
		if len(trace.Reasons) != 1 || !slices.Equal(trace.Reasons[0].Reads, []string{"x"}) || trace.Steps[0].Bystander {
			t.Errorf("%s: got %+v", condition, trace.Reasons)
		}
	}
	const mail = "message M(n: int)\nprocess P { action go { send M(1) to self } }\n" +
		"invariant p: forall M(n) in network: n == 0"
	trace := counterexample(t, mail, properties.Options{})
	if trace.Reasons[0].Reads != nil || trace.Steps[0].Bystander {
		t.Errorf("the network: got %+v", trace.Reasons)
	}
}

func TestAVerdictDoesNotDependOnItsExplanation(t *testing.T) {
	const prelude = "var need: 1..10 = 6\naction shrink when need > 5 { need -= 1 }\n"
	const pairs = "a, b in subsets(0..9)"
	for condition, want := range map[string]string{
		"forall " + pairs + ": len(a) < need || len(b) < need || a & b != {}": "" +
			"[{a {0, 1, 2, 3, 4}} {b {5, 6, 7, 8, 9}}]",
		// Here no part can be singled out in time, so the reason is the whole.
		"count(" + pairs + ": len(a) == need && a == b) < 250": "< 250 [] []",
	} {
		trace := counterexample(t, prelude+"invariant p: "+condition, properties.Options{})
		if len(trace.Steps) != 1 || !strings.Contains(reasonsOf(trace), want) {
			t.Errorf("%s: %d steps, because %s", condition, len(trace.Steps), reasonsOf(trace))
		}
	}
	failing := prelude + "invariant p: forall " + pairs + ": 1 / (len(a) + len(b) - 15 - need) < 2"
	result := check(t, compile(t, failing, lang.Setting{}),
		properties.Options{Only: []string{"p"}}).Result(properties.ErrorProperty)
	if result == nil || len(result.Trace.Steps) != 1 || !strings.Contains(result.Reason, "zero") {
		t.Errorf("an error deep in a large condition: got %+v", result)
	}
}

// With int for epoch, nothing is shifted.
func TestReasonsShowEpochsAsIntegersWouldBe(t *testing.T) {
	for _, spec := range []string{
		"var a: epoch = 0\naction tick { a += 1 }\ninvariant p: a == old(a)",
		"var a: epoch = 5\nvar n = 0\naction tick { n += 1; a += n }\ninvariant p: a <= old(a) + 2",
		"var a: epoch = 5\naction back { a -= 3 }\ninvariant p: old(a) <= a",
		"var a: epoch = 5\nvar b: epoch = 7\naction tick { }\ninvariant p: a == b && a == old(a)",
		`message M(at: epoch)
		process P { var a: epoch = 3; init { send M(a) to self }; on M(at) { a = at + 2; send M(a) to self } }
		invariant p: forall M(at) in network: old(exists M(was) in network: was >= at) || at == old(P.a)`,
	} {
		got := reasonsOf(counterexample(t, spec, properties.Options{}))
		want := reasonsOf(counterexample(t, strings.ReplaceAll(spec, "epoch", "int"), properties.Options{}))
		if got != want || got == "" {
			t.Errorf("%s:\ngot  %s\nwant %s", spec, got, want)
		}
	}
}

func TestARunTooLongForMemoryIsPrintedAsEver(t *testing.T) {
	const steps = 40_000
	const ring = `message Tick(at: epoch)
		process P { var clock: epoch = 7; init { send Tick(clock) to self }
			on Tick(at) { n += 1; clock = at + 1; send Tick(clock) to self } }
		var n: 0..%d = 0
		invariant p: old(n) + 1 < %[1]d`
	text := func(trace *counterexamples.Trace) string {
		var out strings.Builder
		if err := counterexamples.WriteText(&out, trace, counterexamples.TextOptions{}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	spec := fmt.Sprintf(ring, steps)
	whole := counterexample(t, spec, properties.Options{})
	ends := counterexample(t, spec, properties.Options{Memory: 32 << 20})
	if len(whole.Steps) != steps || ends.Omitted.Steps != steps-counterexamples.EndSteps ||
		!strings.Contains(ends.Omitted.Why, "memory") {
		t.Errorf("%d steps in whole, and %+v omitted", len(whole.Steps), ends.Omitted)
	}
	if got, want := text(ends), text(whole); got != want || text(whole.End("time ran out")) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// The narrator's steps take hundreds of bytes each, so an abridged simulation must not keep them.
func TestAnAbridgedSimulationKeepsOnlyTheEndsOfALongRun(t *testing.T) {
	const long = 70_000
	simulate := func(spec string) *counterexamples.Trace {
		options := properties.SimulateOptions{Seed: 1, Runs: 1, Steps: 100 * long, Abridge: true}
		report, err := properties.Simulate(t.Context(), compile(t, spec, lang.Setting{}), options)
		if err != nil || report.Result("p").Trace == nil || report.Simulation.Steps < long {
			t.Fatalf("no long run was found: %+v, %v", report, err)
		}
		return report.Result("p").Trace
	}
	const climb = "var x: 0..%d = 0\naction up when x < %[1]d { x += 1 }\ninvariant p: x < %[1]d\n"
	trace := simulate(fmt.Sprintf(climb, long))
	if trace.Omitted.Steps != long-counterexamples.EndSteps || trace.Beginning == nil {
		t.Errorf("%d steps are kept and %d omitted", len(trace.Steps), trace.Omitted.Steps)
	}
	// A random walk takes about height squared steps to the top. With so many starts its
	// run is shrunk, from the states alone, rather than searched for again.
	const height = 450
	trace = simulate(fmt.Sprintf(climb, height) + "action down when x > 0 { x -= 1 }\nvar noise: 0..9999999 = any")
	if trace.Omitted.Steps != 0 || len(trace.Steps) != height || !trace.MaybeNotShortest {
		t.Errorf("once shrunk, %d steps are kept and %d omitted", len(trace.Steps), trace.Omitted.Steps)
	}
}
