package properties_test

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/system/systemtest"
	"github.com/mc/mc/properties"
)

const sampledRing = `
param N = 4
param K = N
fairness none
process Node[N] on ring {
    var x: 0..K-1 = any
    action pass when privileged(self) { x = if self == 0 then (x + 1) % K else prev(self).x }
}
def privileged(p: Node) = (p.x == prev(p).x) == (p == 0)
def legitimate() = count(p in Node: privileged(p)) == 1
stabilizes settles: legitimate()
`

// sampledForks has moves with unequal numbers of ways, so a sampler that gave each edge one chance would be off.
const sampledForks = `
final ends: true
process P[3] on line {
    var left: 0..3 = 0
    init { choose big in bool; if big { random r in 1..3 weight 10 - 3 * r; left = r } else { left = 3 } }
    action slow when left > 0 { random r in 0..4 weight 1 + r % 2 * left; if r <= 1 { left -= 1 } }
    action fast(by in 1..2) when left >= by { choose all in bool; if all { left = 0 } else { left -= by } }
}
cost steps_: mean(steps)
cost moves_: mean(moves)
cost rounds_: mean(rounds)
cost slow_: mean(steps(slow) from P[0].left == 0 until P[1].left == 0)
probability first: mean(P[1].left > 0 until P[0].left == 0)
probability soon: mean(eventually P[0].left == 0 within 2 steps)
`

const sampledMessages = `
final ends: true
message Hop(left: 0..2)
process P[3] on ring {
    init { if self == 0 { send Hop(2) to next(self); send Hop(1) to next(self) } }
    on Hop(left) { if left > 0 { send Hop(left - 1) to next(self) } }
}
cost sent_: mean(sent)
cost steps_: mean(steps)
`

func simulateFigures(t *testing.T, sys system.System, options properties.SimulateOptions) *properties.Report {
	t.Helper()
	for _, p := range sys.Info().Properties {
		if p.Kind == system.Stabilizes || p.Cost != nil {
			options.Only = append(options.Only, p.Name)
		}
	}
	report, err := properties.Simulate(t.Context(), sys, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range report.Results {
		if result.Verdict == properties.Holds {
			t.Errorf("%s holds by a sample", result.Name)
		}
	}
	return report
}

// wantExactMeans allows twice the width of the interval, which a right sampler passes once in 10,000 times.
func wantExactMeans(t *testing.T, sys system.System, sameAs map[string]string) {
	t.Helper()
	sampled := simulateFigures(t, sys, properties.SimulateOptions{Seed: 1, Runs: 3000})
	exact, err := properties.Check(t.Context(), sys, properties.Options{KeepGoing: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range sampled.Results {
		name := result.Name
		if sameAs[name] != "" {
			name = sameAs[name]
		}
		s, want := result.Sample, exact.Result(name)
		if s != nil && s.Probability != nil {
			s.Mean = s.Probability
		}
		if s == nil || s.Mean == nil || want.Cost == nil {
			t.Fatalf("%s: sampled %+v, checked %+v", name, result, want)
		}
		if math.Abs(*s.Mean-want.Value.Value) > s.Interval.High-s.Interval.Low+1e-9 {
			t.Errorf("%s: the mean is %v, but was sampled as %v, in %v", result.Name, want.Value, *s.Mean, *s.Interval)
		}
	}
}

func TestSampledMeansAgreeWithExactOnes(t *testing.T) {
	for _, daemon := range []string{"central", "distributed", "locally_central", "synchronous"} {
		t.Run(daemon, func(t *testing.T) {
			ring := sampledRing + "cost usual: mean(steps until legitimate())\n"
			wantExactMeans(t, compile(t, ring, lang.Setting{Daemon: daemon}), map[string]string{"settles": "usual"})
			wantExactMeans(t, compile(t, sampledForks, lang.Setting{Daemon: daemon}), nil)
		})
	}
	for _, setting := range []lang.Setting{
		{Network: "unordered,lossy"}, {Faults: "crash=1"}, {Faults: "crash=1", Daemon: "distributed"},
		{Network: "synchronous,lossy"},
	} {
		t.Run(setting.Network+setting.Faults+setting.Daemon, func(t *testing.T) {
			wantExactMeans(t, compile(t, sampledMessages, setting), nil)
		})
	}
}

// sampledBroadcast gives each mover many ways to crash, and only one not to.
const sampledBroadcast = `
network synchronous
deadlock allowed
param N = 4
message M
process P[N] {
    var told = false
    var heard = 0
    on M { heard += 1 }
    action tell when !told { told = true; send M to neighbors(self) }
}
`

func TestSampledCrashesKeepToTheirBudgetsWithoutSkew(t *testing.T) {
	const figure = "probability cut: mean(eventually exists p in P: faulty(p) && p.told within 1 steps)"
	for _, faults := range []string{"crash=1", "crash=2"} {
		wantExactMeans(t, compile(t, sampledBroadcast+figure, lang.Setting{Faults: faults}), nil)
	}
}

// Two of five broadcasts can be cut in 10 * 15 * 15 ways. Only a cut one reaches some processes and not others.
func TestAHuntInLockStepDrawsAStepAmongMany(t *testing.T) {
	text := strings.Replace(sampledBroadcast, "N = 4", "N = 5", 1) +
		"invariant even: forall p, q in P where !faulty(p) && !faulty(q): p.heard == q.heard"
	sys := compile(t, text, lang.Setting{Faults: "crash=2"})
	report, err := properties.Simulate(t.Context(), sys, properties.SimulateOptions{Seed: 1, Runs: 200})
	if err != nil {
		t.Fatal(err)
	}
	if even := report.Result("even"); even.Verdict != properties.Violated || !even.Trace.Sampled {
		t.Errorf("got %s", reportJSON(t, report))
	}
}

// If all n runs fail, the interval ends at the p for which (1-p)^n is 2.5%.
func TestAProbabilityHasAnExactIntervalThatAllowsForCutRuns(t *testing.T) {
	const head = "var x: 0..2 = 0\nprobability p: mean(eventually x == 2)\n"
	for action, high := range map[string]float64{
		"action a { x = 1 }": 1 - math.Pow(0.025, 1.0/20), "action a { x = 1 - x }": 1,
	} {
		options := properties.SimulateOptions{Runs: 20, Steps: 9}
		s := simulateFigures(t, compile(t, head+action, lang.Setting{}), options).Results[0].Sample
		if s.Interval.Low != 0 || math.Abs(s.Interval.High-high) > 1e-9 || (s.Probability == nil) != (high == 1) {
			t.Errorf("%s: %+v, %v", action, s, *s.Interval)
		}
	}
}

// climbers returns a Go model in which each of n processes climbs two steps, with some luck.
func climbers(t *testing.T, n int, daemon model.Daemon) system.System {
	type state struct{ Node [40]struct{ x int } }
	m := model.New[state]("climbers")
	m.Daemon(daemon)
	for i, node := range m.Processes("Node", 40)[:n] {
		node.Action("up", func(s *state) bool { return s.Node[i].x < 2 }, func(s *state, turn *model.Turn) {
			s.Node[i].x += min(turn.Random("luck", 3), 1)
		})
	}
	m.Cost("usual", model.Mean, model.Steps)
	sys, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return sys
}

func TestGoModelsAreSampled(t *testing.T) {
	for _, daemon := range []model.Daemon{model.Central, model.Distributed, model.Synchronous} {
		wantExactMeans(t, climbers(t, 2, daemon), nil)
		if err := systemtest.CheckSampler(t.Context(), climbers(t, 2, daemon), 9); err != nil {
			t.Errorf("%s: %v", daemon, err)
		}
	}
	sys := climbers(t, 40, model.Distributed)
	result := simulateFigures(t, sys, properties.SimulateOptions{Runs: 1, Witnesses: true}).Results[0]
	if replayed := replaySaved(t, sys, result.Trace); !replayed.Runs || int64(replayed.Step) != *result.Sample.Max {
		t.Errorf("%+v is replayed as %+v", result.Sample, replayed)
	}
}

func TestSampledRunsBeginInCorruptedConfigurations(t *testing.T) {
	ring := sampledRing + "cost usual: mean(steps until legitimate())\n"
	wantExactMeans(t, compile(t, ring, lang.Setting{Faults: "corrupt=1"}), map[string]string{"settles": "usual"})

	// Each process that is corrupted takes a step, unless it gets the value that it had.
	const resets = "process P[60] { var x: 0..3 = 0\naction reset when x > 0 { x = 0 } }\n" +
		"stabilizes s: forall p in P: p.x == 0\n"
	sys := compile(t, resets, lang.Setting{Faults: "corrupt=2"})
	s := simulateFigures(t, sys, properties.SimulateOptions{Runs: 200}).Results[0].Sample
	off := math.Abs(*s.Mean - 2*3.0/4)
	if s.Origin != properties.FromCorrupted || *s.Max != 2 || off > s.Interval.High-s.Interval.Low {
		t.Errorf("%+v, with the mean %v", s, *s.Mean)
	}
}

func TestTheIntervalIsStudents(t *testing.T) {
	sys := compile(t, sampledRing, lang.Setting{})
	s := simulateFigures(t, sys, properties.SimulateOptions{Seed: 1, Runs: 10}).Results[0].Sample
	var sum, squares float64
	for _, bin := range s.Histogram {
		sum += float64(bin.Runs * bin.Cost)
		squares += float64(bin.Runs * bin.Cost * bin.Cost)
	}
	const tabled = 2.262 // for nine degrees of freedom
	want := sum/10 + tabled*math.Sqrt((squares-sum*sum/10)/9/10)
	if want == sum/10 || math.Abs(s.Interval.High-want) > 1e-3 {
		t.Errorf("the interval is %v, and should end at %v", *s.Interval, want)
	}
}

func TestSamplesDependOnTheSeedAndNotOnTheWorkers(t *testing.T) {
	sys := compile(t, sampledRing, lang.Setting{Params: []string{"N=8"}, Daemon: "distributed"})
	for _, scheduler := range []properties.Scheduler{properties.RandomScheduler, properties.GreedyScheduler} {
		text := func(seed uint64, workers int) string {
			options := properties.SimulateOptions{
				Seed: seed, Workers: workers, Runs: 50, Scheduler: scheduler, Witnesses: true,
			}
			encoded, err := json.Marshal(simulateFigures(t, sys, options).Results)
			if err != nil {
				t.Fatal(err)
			}
			return string(encoded)
		}
		if first := text(1, 1); first != text(1, 5) || first == text(2, 1) {
			t.Errorf("%s: the results change with the workers, or not with the seed", scheduler)
		}
	}
}

func TestGreedyRunsAreLongerAndWithinTheWorstCase(t *testing.T) {
	sys := compile(t, sampledRing, lang.Setting{Params: []string{"N=8"}})
	options := properties.SimulateOptions{Seed: 1, Runs: 200}
	random := simulateFigures(t, sys, options).Results[0].Sample
	options.Scheduler = properties.GreedyScheduler
	greedy := simulateFigures(t, sys, options).Results[0].Sample
	const worst = (3*8*8-5*8)/2 - 1
	if greedy.Interval.Low < random.Interval.High || *greedy.Max > worst {
		t.Errorf("random runs take %v, and greedy ones %v, up to %d", *random.Interval, *greedy.Interval, *greedy.Max)
	}
}

func TestRunsThatAreCutGiveNoMean(t *testing.T) {
	const counter = "var x: 0..9 = any\naction up when x < 9 { x += 1 }\ncost c: max(steps)\n"
	for text, steps := range map[string]int{counter: 4, counter + "bound b: x != 5\n": 0} {
		options := properties.SimulateOptions{Seed: 1, Runs: 100, Steps: steps}
		s := simulateFigures(t, compile(t, text, lang.Setting{}), options).Results[0].Sample
		cut := s.AtStepLimit + s.OutOfBounds
		if s.Mean != nil || s.Interval != nil || s.MeanAtLeast == nil || cut == 0 || s.Finished+cut != 100 ||
			*s.Max > 4 || (s.AtStepLimit > 0) != (steps > 0) {
			t.Errorf("%s: %+v", text, s)
		}
	}
}

// replaySaved replays a trace after a round trip through JSON.
func replaySaved(t *testing.T, sys system.System, trace *counterexamples.Trace) *properties.Replayed {
	t.Helper()
	render, err := counterexamples.RendererFor("run.json")
	if err != nil || trace == nil {
		t.Fatal(err, trace)
	}
	var file bytes.Buffer
	if err := render(&file, trace); err != nil {
		t.Fatal(err)
	}
	trace, err = counterexamples.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	replayed, err := properties.Replay(t.Context(), sys, trace)
	if err != nil {
		t.Fatal(err)
	}
	return replayed
}

// Every run is easily sampled here, so a claim must be refuted just if it is false on the side that a run can show.
func TestSampledRunsRefuteJustTheClaimsThatTheyBeat(t *testing.T) {
	text := "var x: 1..3 = any\nvar y: 0..4 = 0\naction up when y < x { y += 1 }\n"
	refuted := map[string]bool{
		"max(steps) == 3": false, "max(steps) == 2": true, "max(steps) == 4": false, "max(steps) <= 2": true,
		"max(steps) < 3": true, "max(steps) < 4": false, "max(steps) > 3": false, "max(steps) != 3": false,
		"min(steps) == 1": false, "min(steps) >= 2": true, "min(steps) > 1": true, "min(steps) <= 0": false,
		"mean(steps) <= 1": false, "max_mean(steps) <= 1": false, "max(rounds from y == 1) <= 1": true,
		"max(steps until y == 2) <= 9": true, "max(steps until y == 2) == unbounded": false,
		"max(steps from y == 2) <= 1": false, "min(steps from y == 3 until y == 3) == 0": false,
		"min(steps until y == 2) == 2": false,
	}
	var claims []string
	for claim := range refuted {
		claims = append(claims, claim)
	}
	slices.Sort(claims)
	for i, claim := range claims {
		text += "cost c" + string(rune('a'+i)) + ": " + claim + "\n"
	}
	sys := compile(t, text, lang.Setting{})
	report := simulateFigures(t, sys, properties.SimulateOptions{Seed: 1, Runs: 50, Witnesses: true})
	for i, claim := range claims {
		result := report.Results[i]
		replayed := replaySaved(t, sys, result.Trace)
		if want := refuted[claim]; want != (result.Verdict == properties.Violated) || want != replayed.Violates ||
			!replayed.Runs || replayed.Afresh {
			t.Errorf("%s: %v (%s), and replayed: %+v", claim, result.Verdict, result.Reason, replayed)
		}
	}
}

func TestSampledRunsRefuteStabilizationAndMeetErrors(t *testing.T) {
	const head = "var x: 0..5 = 0\nstabilizes s: x == 0\n"
	for action, want := range map[string]string{
		"action a { x = (x + 1) % 6 }":                                "closure fails",
		"action a when x > 1 { x -= 1 }":                              "convergence fails",
		"action a when x > 0 { x = 4 / (5-x) }":                       "zero",
		"action a when x > 0 { x -= 1 }\ninvariant i: old(x) / x > 0": "zero",
	} {
		sys := compile(t, head+action, lang.Setting{})
		report := simulateFigures(t, sys, properties.SimulateOptions{Seed: 1, Runs: 50, Steps: 20})
		result := report.Results[len(report.Results)-1]
		if result.Verdict != properties.Violated || !strings.Contains(result.Reason, want) {
			t.Fatalf("%s: %+v", action, result)
		}
		if replayed := replaySaved(t, sys, result.Trace); !replayed.Violates {
			t.Errorf("%s: %+v", action, replayed)
		}
	}
}

func TestAnErrorInTheStartOrInAnEditedGoalIsShown(t *testing.T) {
	const text = "var x: 0..3 = any\naction a when x < 3 { x += 1 }\ncost c: max(steps until x == 3)\n"
	options := properties.SimulateOptions{Runs: 50, Witnesses: true}
	failing := simulateFigures(t, compile(t, text+"init { x = 3 / x }", lang.Setting{}), options)
	if failing.Result(properties.ErrorProperty) == nil {
		t.Errorf("%+v", failing.Results)
	}
	worst := simulateFigures(t, compile(t, text, lang.Setting{}), options).Results[0].Trace
	edited := compile(t, strings.Replace(text, "x == 3", "6 / (2 - x) < 0", 1), lang.Setting{})
	if replayed := replaySaved(t, edited, worst); !replayed.Violates || replayed.Step != 2 {
		t.Errorf("%+v", replayed)
	}
}

func TestRunsAreSampledAndReplayedWhereStepsAreTooManyToList(t *testing.T) {
	text := sampledRing + "cost quick: max(rounds until legitimate()) <= 3\n"
	for _, daemon := range []string{"distributed", "locally_central", "synchronous"} {
		sys := compile(t, text, lang.Setting{Params: []string{"N=36"}, Daemon: daemon})
		report := simulateFigures(t, sys, properties.SimulateOptions{Seed: 1, Runs: 1})
		quick := report.Result("quick")
		if report.Result("settles").Sample.Finished != 1 || quick.Verdict != properties.Violated {
			t.Fatalf("%s: %+v", daemon, report.Results)
		}
		if replayed := replaySaved(t, sys, quick.Trace); !replayed.Violates || replayed.Reason != quick.Reason {
			t.Errorf("%s: %q is replayed as %+v", daemon, quick.Reason, replayed)
		}
	}
}

func TestSafetyIsSimulatedWhereStepsAreTooManyToList(t *testing.T) {
	const text = "daemon distributed\nprocess P[40] { var x: 0..9 = 0\naction up when x < 9 { x += 1 } }\n" +
		"invariant low: forall p in P: p.x < 5\n"
	sys := compile(t, text, lang.Setting{})
	report, err := properties.Simulate(t.Context(), sys, properties.SimulateOptions{Runs: 1, Memory: 32 << 20})
	if err != nil || report.Result("low").Verdict != properties.Violated {
		t.Fatal(report, err)
	}
	if replayed := replaySaved(t, sys, report.Result("low").Trace); !replayed.Violates {
		t.Errorf("%+v", replayed)
	}
}
