package properties_test

import (
	"context"
	"errors"
	"math/bits"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// switches has n switches that turn on once each, in any order. Atom a is true
// unless all of mask are on, and b once all are.
func switches(n int, mask uint64) *explicit {
	e := &explicit{
		starts: []uint64{0},
		declared: []system.Property{
			{Name: "safe", Kind: system.Invariant}, {Name: "all_on", Kind: system.Reachable, Atom: 1},
		},
	}
	for i := range n {
		e.labels = append(e.labels, action("switch"+string(rune('A'+i))))
	}
	e.state = func(s uint64) vertex {
		var v vertex
		if s&mask != mask {
			v.atoms |= 1
		}
		if s == 1<<n-1 {
			v.atoms |= 2
		}
		for i := range n {
			if s>>i&1 == 0 {
				v.arcs = append(v.arcs, arc{s | 1<<i, i})
			}
		}
		return v
	}
	return e
}

// inOneOrder follows just the lowest switch, which still ends with all on.
func inOneOrder(e *explicit) *explicit {
	e.ample = func(s uint64) []arc {
		arcs := e.state(s).arcs
		return arcs[:min(1, len(arcs))]
	}
	return e
}

func TestTheFirstViolationLeavesTheRestOpenUnlessToldToKeepGoing(t *testing.T) {
	e := switches(6, 0b11)
	e.declared = append(e.declared, system.Property{Name: "ends_on", Kind: system.FinalStates, Atom: 1},
		temporal("ends", apply(system.Terminates)))
	for _, only := range [][]string{nil, {"safe", "all_on", "ends_on"}} {
		table := map[bool]properties.Verdict{false: properties.Inconclusive, true: properties.Holds}
		for keepGoing, want := range table {
			report := check(t, e, properties.Options{Only: only, KeepGoing: keepGoing})
			if report.Verdict != properties.Violated || len(report.Result("safe").Trace.Steps) != 2 ||
				(report.States == 1<<6) != keepGoing {
				t.Errorf("keep going %v: %s", keepGoing, asJSON(t, report))
			}
			for _, result := range report.Results[1:] {
				if result.Verdict != want {
					t.Errorf("keep going %v: %s is %v", keepGoing, result.Name, result.Verdict)
				}
			}
		}
	}
}

func TestAPassHasFullCountsWhateverIsSelected(t *testing.T) {
	e := switches(8, 1)
	e.declared[0].Kind = system.Reachable // true at the start
	for _, only := range []string{"safe", "unread", "error"} {
		report := check(t, e, properties.Options{Only: []string{only}})
		if report.Verdict != properties.Holds || report.States != 1<<8 || report.Transitions != 8<<7 ||
			report.Depth != 8 {
			t.Errorf("only %s: %s", only, asJSON(t, report))
		}
	}
}

func TestUnusableInputIsAnError(t *testing.T) {
	_, err := properties.Check(t.Context(), switches(2, 1), properties.Options{Only: []string{"all_no"}})
	if err == nil || !strings.Contains(err.Error(), `the closest is "all_on"`) {
		t.Errorf("an unknown name gave %v", err)
	}
	_, err = properties.Check(t.Context(), switches(2, 1), properties.Options{Only: []string{"deadlock"}})
	if err == nil {
		t.Error("asking for a deadlock check that is off gave no error")
	}
	empty := ring(2, temporal("ends", apply(system.Terminates)))
	empty.starts = nil
	_, onGraph := properties.Check(t.Context(), empty, properties.Options{})
	_, bySearch := properties.Check(t.Context(), empty, properties.Options{Only: []string{"error"}})
	_, simulated := properties.Simulate(t.Context(), empty, properties.SimulateOptions{Runs: 1})
	for _, err := range []error{onGraph, bySearch, simulated} {
		if !errors.Is(err, properties.ErrNoStart) {
			t.Errorf("no start state gave %v", err)
		}
	}
}

func TestACutShortSearchNeitherPassesNorFails(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	late, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	table := map[properties.Stop]context.Context{
		properties.Interrupted: cancelled, properties.OutOfTime: late, properties.OutOfMemory: t.Context(),
	}
	for stop, ctx := range table {
		for _, only := range [][]string{nil, {"deadlock", "last"}, {"error"}} {
			e := switches(40, 1<<40)
			e.declared = append(e.declared, system.Property{Name: "deadlock", Kind: system.NoDeadlock},
				system.Property{Name: "last", Kind: system.FinalStates, Atom: 1},
				temporal("ends", apply(system.Terminates)))
			report, err := properties.Check(ctx, e, properties.Options{Only: only, Memory: 4 << 20})
			if err != nil || report.Verdict != properties.Inconclusive || report.Stopped != stop {
				t.Fatalf("%s, only %v: %+v, %v", stop, only, report, err)
			}
			for _, result := range report.Results {
				if result.Verdict != properties.Inconclusive || result.Reason == "" {
					t.Errorf("%s: %+v", stop, result)
				}
			}
		}
	}
}

func TestAViolationKeepsItsTraceWhenTheSearchIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e := switches(40, 0b11)
	state := e.state
	e.state = func(s uint64) vertex {
		if bits.OnesCount64(s) == 4 {
			cancel()
		}
		return state(s)
	}
	report, err := properties.Check(ctx, e, properties.Options{KeepGoing: true})
	if err != nil || report.Stopped != properties.Interrupted || report.Verdict != properties.Violated ||
		len(report.Result("safe").Trace.Steps) != 2 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestSafetyIsDecidedWhenOnlyTheEdgesDoNotFit(t *testing.T) {
	const size = 1 << 14
	e := ring(size, system.Property{Name: "deadlock", Kind: system.NoDeadlock},
		temporal("ends", apply(system.Terminates)))
	e.state = func(s uint64) vertex {
		return vertex{
			arcs: append(slices.Repeat([]arc{{to: s}}, 400), arc{to: 2 * s % size}, arc{to: (2*s + 1) % size}),
		}
	}
	report := check(t, e, properties.Options{Memory: 24 << 20, Workers: 1})
	if report.Result("deadlock").Verdict != properties.Holds || report.States != size ||
		report.Result("ends").Verdict != properties.Inconclusive || report.Stopped != properties.OutOfMemory {
		t.Errorf("got %s", asJSON(t, report))
	}
}

func TestTracesUnderSymmetryAreReal(t *testing.T) {
	e := switches(5, 1<<5-1)
	// The representative has its high switches on, which the first steps never reach.
	e.represent = func(s uint64) uint64 { return (1<<bits.OnesCount64(s) - 1) << (5 - bits.OnesCount64(s)) }
	report := check(t, e, properties.Options{KeepGoing: true, Witnesses: true})
	if report.States != 6 || !slices.Equal(report.Reductions, []string{"symmetry"}) {
		t.Fatalf("got %s", asJSON(t, report))
	}
	for _, result := range report.Results {
		replayed := replay(t, e, result.Trace)
		if !replayed.Runs || replayed.Step != 5 || replayed.Violates != (result.Name == "safe") {
			t.Errorf("%s: %+v", result.Name, replayed)
		}
	}
}

func TestTracesUnderPartialOrderAreShortestOrSayThatTheyMayNotBe(t *testing.T) {
	for _, keepGoing := range []bool{false, true} {
		for n, capped := range map[int]bool{10: false, 44: true} {
			e := inOneOrder(switches(n, 0b1111111<<(n-7)))
			trace := check(t, e, properties.Options{KeepGoing: keepGoing}).Result("safe").Trace
			if len(trace.Steps) != 7 || trace.MaybeNotShortest != capped || !replay(t, e, trace).Violates {
				t.Errorf("%d switches, keep going %v: %d steps, maybe not shortest %v", n, keepGoing, len(trace.Steps),
					trace.MaybeNotShortest)
			}
		}
	}
}

func TestPartialOrderStopsAtTheSameViolation(t *testing.T) {
	// In one order the first three switches are on before the last one is.
	e := inOneOrder(switches(8, 0b111))
	state := e.state
	e.state = func(s uint64) vertex {
		v := state(s)
		v.atoms |= (^s >> 7 & 1) << 2
		return v
	}
	e.declared = append(e.declared, system.Property{Name: "last_off", Kind: system.Invariant, Atom: 2})
	got := asJSON(t, check(t, e, properties.Options{}))
	want := asJSON(t, check(t, e, properties.Options{NoOrder: true}))
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func simulate(t *testing.T, sys system.System, options properties.SimulateOptions) *properties.Report {
	t.Helper()
	report, err := properties.Simulate(t.Context(), sys, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestSimulationDependsOnItsSeedAlone(t *testing.T) {
	// One run in 1,820 turns on four given switches first.
	e := switches(16, 0b1111<<12)
	runs := map[int64]bool{}
	for seed := range uint64(5) {
		options := properties.SimulateOptions{Seed: seed, Steps: 4, Workers: 1}
		report := simulate(t, e, options)
		options.Workers = 8
		if got, want := asJSON(t, simulate(t, e, options)), asJSON(t, report); got != want {
			t.Errorf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
		runs[report.Simulation.Runs] = true
		if !replay(t, e, report.Result("safe").Trace).Violates {
			t.Errorf("seed %d: the trace does not violate", seed)
		}
	}
	if len(runs) < 2 {
		t.Error("every seed takes the same number of runs")
	}
}

func TestSimulationShrinksWhatItFinds(t *testing.T) {
	trace := simulate(t, switches(44, 0b1111111<<20), properties.SimulateOptions{Seed: 1}).Result("safe").Trace
	if len(trace.Steps) != 7 || !trace.MaybeNotShortest {
		t.Errorf("%d steps, maybe not shortest %v", len(trace.Steps), trace.MaybeNotShortest)
	}
}

func TestSimulationNeverPassesAndNeverFailsLiveness(t *testing.T) {
	e := switches(5, 1<<5)
	e.declared = append(e.declared, temporal("settles", apply(system.Eventually, apply(system.Always, atom(1)))))
	report := simulate(t, e, properties.SimulateOptions{Runs: 100, Steps: 3})
	if report.Verdict != properties.Inconclusive || report.Simulation.Runs != 100 || report.Simulation.Steps != 300 {
		t.Errorf("got %s", asJSON(t, report))
	}
	for _, result := range report.Results {
		if result.Verdict != properties.Inconclusive {
			t.Errorf("%s is %v", result.Name, result.Verdict)
		}
	}
}

// narrow outgrows its layout as soon as it is opened without partial order.
type narrow struct {
	*explicit
	widen func() (system.System, error)
}

func (n narrow) Open(view system.View) (system.Program, error) {
	if !view.Reduce.Order {
		return nil, &system.Outgrown{What: "x", Wider: n.widen}
	}
	return n.explicit.Open(view)
}

func TestAViolationOutlastsAWideningThatIsCutShort(t *testing.T) {
	for interrupted, steps := range map[bool]int{false: 1, true: 8} {
		ctx, cancel := context.WithCancel(t.Context())
		e := inOneOrder(switches(8, 1<<7))
		report, err := properties.Check(ctx, narrow{e, func() (system.System, error) {
			if interrupted {
				cancel()
			}
			return e, nil
		}}, properties.Options{})
		cancel()
		if err != nil {
			t.Fatal(err)
		}
		trace := report.Result("safe").Trace
		if trace == nil || len(trace.Steps) != steps || trace.MaybeNotShortest != interrupted {
			t.Errorf("interrupted %v: %s", interrupted, asJSON(t, report))
		}
	}
}
