package lang_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

func TestRandomSpecsWithGarbageAgreeWithTheNaiveInterpreter(t *testing.T) {
	agreeOnSome(t, 20, func(seed uint64) (string, lang.Setting) {
		options := specgen.Options{
			FewMessages: true, Private: seed%4 != 3, LockStep: seed%5 < 2, Symmetric: seed%3 == 0,
		}
		faults := []string{
			"garbage=1", "garbage=1, crash=1", "garbage=2 of P", "garbage=1, dead=1", "garbage=1 of P",
			"garbage=1, link=1", "garbage=1, recover=1",
		}
		return specgen.Generate(seed, options), lang.Setting{Faults: faults[seed%7]}
	})
}

// A recovery is what the definitions say of some configurations of a naive graph, whose invariant
// "stable" is the condition.
type recovery struct {
	histogram []int64
	unbounded int64
	closed    bool
}

func isStable(n *naive.Node) bool { return slices.Contains(n.True, "stable") }

func naiveRecovery(from []*naive.Node) recovery {
	r, worst := recovery{closed: true}, map[*naive.Node]float64{}
	var stepsFrom func(n *naive.Node) float64
	stepsFrom = func(n *naive.Node) float64 {
		if _, known := worst[n]; !known && !isStable(n) {
			worst[n] = math.Inf(1) // which is what a cycle back to it finds
			most := 0.0
			for _, target := range n.Targets {
				most = max(most, stepsFrom(target))
			}
			if n.Status&system.Final == 0 {
				worst[n] = most + 1
			}
		}
		return worst[n]
	}
	for _, n := range from {
		steps := stepsFrom(n)
		if math.IsInf(steps, 1) {
			r.unbounded++
			continue
		}
		for len(r.histogram) <= int(steps) {
			r.histogram = append(r.histogram, 0)
		}
		r.histogram[int(steps)]++
	}
	reached := slices.Clone(from)
	for i := 0; i < len(reached); i++ {
		for _, target := range reached[i].Targets {
			r.closed = r.closed && (isStable(target) || !isStable(reached[i]))
			if !slices.Contains(reached, target) {
				reached = append(reached, target)
			}
		}
	}
	return r
}

// wantRecovery compares the figures of a report, and wants an unbounded run behind a failure to converge.
func wantRecovery(t *testing.T, report *properties.Report, want recovery) {
	t.Helper()
	figures := report.Result("stable").Stabilization
	got := recovery{figures.Histogram, figures.Unbounded, figures.Closure == properties.Holds}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	unfair := report.Assumptions.Fairness == "none" && !strings.Contains(report.Assumptions.Network, "lossy")
	if converges := figures.Convergence == properties.Holds; !converges && want.unbounded == 0 {
		t.Errorf("convergence is %v, but every run is bounded", figures.Convergence)
	} else if converges && unfair && want.unbounded > 0 {
		t.Errorf("convergence holds without fairness, but some run is unbounded")
	}
}

func graphWithCondition(t *testing.T, text, condition string) *naive.Graph {
	t.Helper()
	read := func(string) ([]byte, error) { return []byte(text + "invariant stable: " + condition + "\n"), nil }
	graphs, err := interpret("spec.mc", read, lang.Setting{}, 20_000)
	if err != nil {
		t.Skip(err)
	}
	if _, fails := graphs[0].Violated[naive.Error]; fails {
		t.Skip("some configuration has a run-time error")
	}
	return graphs[0]
}

// processesApart counts the processes in which two configurations differ, the globals as one.
func processesApart(a, b *naive.Node, inputs []string) int {
	differing := map[int]bool{}
	for i, v := range a.Snapshot.Variables {
		if v.Value.String() == b.Snapshot.Variables[i].Value.String() {
			continue
		}
		if slices.Contains(inputs, v.Name) {
			return math.MaxInt
		}
		differing[v.Process] = true
	}
	return len(differing)
}

func TestCorruptRangesOverWhatIsNearALegitimateConfiguration(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds/10; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			spec, k := specgen.GenerateFinite(seed, false), int(seed%3)
			text := strings.ReplaceAll(spec.Anywhere, "strong action", "action")
			if strings.Contains(text, "\nbound") || strings.Contains(text, "\nfaults") {
				t.Skip("the naive graph lacks some configurations")
			}
			all := graphWithCondition(t, text, spec.Condition).Nodes
			text += fmt.Sprintf("stabilizes stable: %s\ncost worst: max(steps until %[1]s)\n", spec.Condition)
			systems, err := compile(text, lang.Setting{Faults: fmt.Sprint("corrupt=", k)})
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			// The legitimate configurations are listed on diagrams if the space is larger than the memory.
			engine := []properties.Engine{properties.Explicit, properties.Auto}[seed%2]
			options := properties.Options{Engine: engine, Only: []string{"stable", "worst"}}
			_, report := passOutcome(t, systems[0], options)
			result := report.Result("stable")
			if !slices.ContainsFunc(all, isStable) {
				if result.Verdict != properties.Violated {
					t.Errorf("nothing is legitimate, but the verdict is %v\n%s", result.Verdict, text)
				}
				return
			}
			near := slices.DeleteFunc(slices.Clone(all), func(n *naive.Node) bool {
				return !slices.ContainsFunc(all, func(other *naive.Node) bool {
					return isStable(other) && processesApart(n, other, result.Stabilization.Inputs) <= k
				})
			})
			wantRecovery(t, report, naiveRecovery(near))
			if got, want := report.Result("worst").Value.Value, result.Stabilization.Worst.Value; got != want {
				t.Errorf("the cost is %v, and the worst case %v", got, want)
			}
			if t.Failed() {
				t.Logf("with corrupt=%d\n%s", k, text)
			}
		})
	}
}

// On Dijkstra's ring the legitimate configurations are K with all values equal, and (N-1)K(K-1) with one break.
func TestCorruptNeedsNoLookAtAllConfigurations(t *testing.T) {
	const n, k = 14, 14
	systems, err := compile(fmt.Sprintf(`process Node[%d] on ring {
			var x: 0..%d = any
			action pass when privileged(self) { x = if self == 0 then (x + 1) %% %d else prev(self).x }
		}
		def privileged(p: Node) = (p.x == prev(p).x) == (p == 0)
		stabilizes stable: count(p in Node: privileged(p)) == 1`, n, k-1, k), lang.Setting{Faults: "corrupt=0"})
	if err != nil {
		t.Fatal(err)
	}
	_, report := passOutcome(t, systems[0], properties.Options{})
	got, want := report.Result("stable").Stabilization.Configurations, int64(k+(n-1)*k*(k-1))
	if got != want || report.States != want || report.Verdict != properties.Holds {
		t.Errorf("%v with %d configurations and %d states, want %d", report.Verdict, got, report.States, want)
	}
}

func TestGarbageRangesOverTheContentsOfLinks(t *testing.T) {
	const protocol = `faults garbage=1
		fairness none
		network %s
		message Data(label: 0..2)
		message Ack(label: 0..2)
		process Sender {
			var current: 0..2 = any
			%s
			on Ack(l) { if l == current { current = (current + 1) %% 3; send Data(current) to Receiver } }
		}
		process Receiver { on Data(l) { send Ack(l) to Sender } }
		`
	const resend = "timeout action resend { send Data(current) to Receiver }"
	for _, c := range []struct{ network, action, condition string }{
		{"fifo", resend, "len(network) <= 1"},
		{"unordered, lossy", resend, "len(network) <= 1 && forall Data(l) in network: l == Sender.current"},
		{"synchronous", resend, "len(network) == 1"},
		{"fifo", "", "len(network) == 1"},
	} {
		t.Run(c.network, func(t *testing.T) {
			text := fmt.Sprintf(protocol, c.network, c.action)
			starts := slices.DeleteFunc(graphWithCondition(t, text, c.condition).Nodes, func(n *naive.Node) bool {
				return n.Depth > 0
			})
			// A configuration owes nothing to init.
			text = strings.Replace(text, "on Data", "init { send Ack(0) to Sender }; on Data", 1)
			systems, err := compile(text+"stabilizes stable: "+c.condition, lang.Setting{})
			if err != nil {
				t.Fatal(err)
			}
			_, report := passOutcome(t, systems[0], properties.Options{Only: []string{"stable"}})
			wantRecovery(t, report, naiveRecovery(starts))
		})
	}
}

// No step is cut here, since each leads back inside the bound.
func TestACostIsInconclusiveIfABoundExcludesACorruptedConfiguration(t *testing.T) {
	const frame = `faults corrupt=1
		process P { var x: 0..2 = 0; action repair when x > 0 { x = 0 } }
		stabilizes stable: P.x == 0`
	wantOutcomes(t, frame, map[string]string{
		"bound b: P.x < 2; cost p: max(steps until P.x == 0) == 1":      "inconclusive",
		"bound b: P.x < 2; cost p: mean(steps until P.x == 0) == 2 / 3": "inconclusive",
		"bound b: P.x < 3; cost p: mean(steps until P.x == 0) == 2 / 3": "holds",
		"bound b: P.x < 2; cost p: max(steps) == 0":                     "holds",
	})
}

func TestAnActionThatOnlyRepairsAConfigurationHasFired(t *testing.T) {
	const text = `process P[2] {
			var x: 0..2 = 0
			action repair when x == 2 { x = 0 }
			action wrong when x == 1 && x > self + 1 { x = 0 }
			%s
		}
		stabilizes stable: forall p in P: p.x != 2
		%s`
	const sending = "action tell when x == 2 { x = 0; send M to neighbors(self) }; on M {}"
	for _, c := range []struct {
		faults, code, rest string
		engine             properties.Engine
	}{
		{"none", "", "invariant i: P[0].x == 0", properties.Explicit},
		{"none", "", "invariant i: P[0].x == 0", properties.Symbolic},
		{"none", "", "cost c: mean(steps)", properties.Auto},
		{"corrupt=1", "", "invariant i: P[0].x == 0", properties.Auto},
		{"corrupt=1", "", "", properties.Auto},
		{"corrupt=0", "", "stabilizes other: forall p in P: p.x == 2", properties.Auto},
		{"garbage=1", sending, "message M", properties.Auto},
	} {
		systems, err := compile(fmt.Sprintf(text, c.code, c.rest), lang.Setting{Faults: c.faults})
		if err != nil {
			t.Fatal(err)
		}
		report, err := properties.Check(t.Context(), systems[0], properties.Options{Engine: c.engine, KeepGoing: true})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(report.NeverFired, []string{"P.wrong"}) {
			t.Errorf("%+v: never fired %v, want only P.wrong", c, report.NeverFired)
		}
	}
}

func TestTransientFaultsThatChangeNothingAreRefused(t *testing.T) {
	const text = "process P { var x = false; action flip { x = !x } }"
	for faults, want := range map[string]string{"corrupt=1": "must say which", "garbage=1": "has no messages"} {
		if _, err := compile(text, lang.Setting{Faults: faults}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", faults, err, want)
		}
	}
}
