package counterexamples_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

// A fitted system keeps the widest layout that it has needed.
type fitted struct{ system.System }

func compile(t *testing.T, source string, setting lang.Setting) *fitted {
	t.Helper()
	spec, err := lang.Parse("spec.mc", source)
	if err != nil {
		t.Fatal(err)
	}
	return &fitted{must(must(spec.Instances(setting))[0].System(t.Context()))}
}

// narrate calls work, again if the system outgrows its layout.
func narrate(t *testing.T, sys *fitted, work func(*system.Info, system.Narrator) error) {
	t.Helper()
	var err error
	sys.System, err = system.Fit(sys.System, func(sys system.System) error {
		narrator := must(sys.Narrator())
		defer narrator.Close()
		return work(sys.Info(), narrator)
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A picker returns the index of step i among some, the start being 0, or -1 to stop.
type picker func(i int, descriptions []string) int

// walk records a run. If it ends where the first invariant is false, that is its finding.
func walk(t *testing.T, sys *fitted, pick picker) (trace *counterexamples.Trace) {
	t.Helper()
	narrate(t, sys, func(info *system.Info, narrator system.Narrator) error {
		var steps, taken []system.Step
		var finding counterexamples.Finding
		err := narrator.Starts(t.Context(), nil, func(step system.Step) bool {
			steps = append(steps, step)
			return true
		})
		for err == nil && len(steps) > 0 {
			var descriptions []string
			for _, step := range steps {
				descriptions = append(descriptions, counterexamples.Describe(info.Processes, step.Moves))
			}
			i := pick(len(taken), descriptions)
			if i < 0 {
				break
			}
			step := steps[i]
			taken = append(taken, step)
			if step.Target == nil {
				break
			}
			isInvariant := func(p system.Property) bool { return p.Kind == system.Invariant }
			if i := slices.IndexFunc(info.Properties, isInvariant); i >= 0 {
				if holds, why, _ := narrator.Judge(step.Target, info.Properties[i].Atom); !holds {
					property := counterexamples.PropertyOf(info.Properties[i])
					finding = counterexamples.Finding{Property: property, Reasons: why}
					break
				}
			}
			steps, _, err = narrator.Steps(t.Context(), step.Target)
		}
		if err != nil {
			return err
		}
		run := counterexamples.Run{First: taken[0].Target, Init: &taken[0], Steps: taken[1:]}
		trace, err = counterexamples.Build(t.Context(), info, narrator, run, finding)
		return err
	})
	return trace
}

// along picks the first step that matches each pattern, the first for the start.
func along(t *testing.T, patterns ...string) picker {
	return func(i int, descriptions []string) int {
		if i == len(patterns) {
			return -1
		}
		found := slices.IndexFunc(descriptions, regexp.MustCompile(patterns[i]).MatchString)
		if found < 0 {
			t.Fatalf("step %d: no %q among %q", i, patterns[i], descriptions)
		}
		return found
	}
}

func atRandom(seed uint64, length int) picker {
	return func(i int, descriptions []string) int {
		if i > length {
			return -1
		}
		return rand.New(rand.NewPCG(seed, uint64(i))).IntN(len(descriptions))
	}
}

// replay returns the run that a system makes of a trace, if it has a start.
func replay(
	t *testing.T, sys *fitted, trace *counterexamples.Trace,
) (again *counterexamples.Trace, refusal *counterexamples.Refusal) {
	t.Helper()
	narrate(t, sys, func(info *system.Info, narrator system.Narrator) error {
		run, refused, err := counterexamples.Replay(t.Context(), info, narrator, trace)
		refusal = refused
		if err != nil || run.First == nil && run.Init == nil {
			return err
		}
		again, err = counterexamples.Build(t.Context(), info, narrator, run, counterexamples.Finding{})
		return err
	})
	return again, refusal
}

// gossip has overlapping handlers, and every kind of choice.
const gossip = `
message Rumour(n: 0..2)
message Hush

var gain: 1..2 = 1
init { choose g in 1..2; gain = g }

process Node[3] {
    var heard: 0..2 = 0
    var mood: bool = any
    var told: 0..2 = 0

    action tell(q in neighbors(self)) when told < 2 {
        told += 1
        choose n in 0..gain
        send Rumour(n) to q
    }
    optional action hush when mood { mood = false; send Hush to neighbors(self) }
    on Rumour(n) { heard = n }
    on Rumour(n) when n > 0 { heard = n - 1 }
    on Hush { random m in 0..1; mood = m == 1 }
}

invariant calm: forall p in Node: p.heard < 2
`

var settings = []lang.Setting{
	{},
	{Network: "unordered, lossy, duplicating"},
	{Network: "fifo, lossy", Faults: "crash=1"},
	{Faults: "recover=2"},
	{Faults: "dead=1"},
	{Faults: "byzantine=1"},
	{Daemon: "distributed"},
}

func TestStoredRunsReplayAsTheyWere(t *testing.T) {
	for _, setting := range settings {
		sys := compile(t, gossip, setting)
		for seed := range uint64(4) {
			trace := walk(t, sys, atRandom(seed, 10))
			trace.Finding = counterexamples.Finding{}
			for i := range trace.Steps {
				trace.Steps[i].Bystander = false
			}
			saved := render(t, trace, ".json")
			again, refusal := replay(t, sys, read(saved))
			if refusal != nil {
				t.Fatalf("%+v, seed %d: %v", setting, seed, refusal)
			}
			if got := render(t, again, ".json"); got != saved {
				t.Fatalf("%+v, seed %d: got\n%s\nwant\n%s",
					setting, seed, render(t, again, ".txt"), render(t, trace, ".txt"))
			}
		}
	}
}

func TestStatesAreRebuiltFromChanges(t *testing.T) {
	for _, setting := range settings {
		sys := compile(t, gossip, setting)
		trace := walk(t, sys, atRandom(1, 12))
		narrate(t, sys, func(info *system.Info, narrator system.Narrator) error {
			run, _, err := counterexamples.Replay(t.Context(), info, narrator, trace)
			if err != nil {
				return err
			}
			for i, state := range trace.States() {
				var got, want strings.Builder
				err = errors.Join(err,
					counterexamples.WriteState(&got, info.Processes, state),
					counterexamples.WriteState(&want, info.Processes, narrator.Show(run.State(i))))
				sorted := func(b strings.Builder) []string { return slices.Sorted(strings.Lines(b.String())) }
				if !slices.Equal(sorted(got), sorted(want)) {
					t.Errorf("%+v, state %d: got\n%swant\n%s", setting, i, &got, &want)
				}
			}
			return err
		})
	}
}

func TestReplayFollowsEdits(t *testing.T) {
	lossy := lang.Setting{Network: "fifo, lossy"}
	trace := walk(t, compile(t, gossip, lossy), along(t,
		`g = 2`, `^Node\[0\] tell\(q: 1\), chooses n = 1, .*lost`,
		`^Node\[0\] tell\(q: 2\), chooses n = 2$`, `Node\[2\] receives`))
	for _, c := range []struct {
		name, old, with string
		setting         lang.Setting
		step            int
		why             string
	}{
		{"lines move", "message Hush", "message Hush\n\n// Note.\n", lossy, 0, ""},
		{"the layout changes", "var heard", "var extra: 0..900 = 7\nvar heard", lossy, 0, ""},
		{"an action comes first", "action tell", "action idle { }\naction tell", lossy, 0, ""},
		{"a process comes first", "process Node", "process Clock { action tick { } }\nprocess Node", lossy, 0, ""},
		{"a send is added", "told += 1", "told += 1; send Hush to self", lossy, 0, ""},
		{"a start choice goes", "g in 1..2", "g in 1..1", lossy, 0, "no start state"},
		{"nothing is lost", "", "", lang.Setting{}, 1, "losses"},
		{"a guard tightens", "told < 2", "told < 1", lossy, 2, "no longer enabled"},
		{"a choice goes", "0..gain", "0..1", lossy, 2, "choices"},
		{"a bound cuts", "invariant calm", "bound few: Node[0].told < 2\ninvariant calm", lossy, 2, "bounds"},
		{"a range is left", "told: 0..2", "told: 0..1", lossy, 2, "error"},
		{"another message is sent", "send Rumour(n)", "send Rumour(0)", lossy, 3, "no such message"},
	} {
		t.Run(c.name, func(t *testing.T) {
			again, refusal := replay(t, compile(t, strings.ReplaceAll(gossip, c.old, c.with), c.setting), trace)
			switch {
			case c.why == "" && refusal == nil:
				wantParts(t, render(t, again, ".txt"), "heard: 0 → 2")
			case c.why == "" || refusal == nil || refusal.Step != c.step || !strings.Contains(refusal.Why, c.why):
				t.Errorf("got %v, want step %d and %q", refusal, c.step, c.why)
			}
		})
	}
}

func TestReplayBacksOutOfAMatchThatLeadsNowhere(t *testing.T) {
	const source = `
message Go
process P {
    var x: 0..3 = 0
    init { send Go to self }
    on Go { x = 1 }
    on Go { x = 2 }
    action finish when x == 1 { x = 3 }
}`
	trace := walk(t, compile(t, source, lang.Setting{}), along(t, "", "Go", "finish"))
	again, refusal := replay(t, compile(t, strings.Replace(source, "x == 1", "x == 2", 1), lang.Setting{}), trace)
	if refusal != nil {
		t.Fatal(refusal)
	}
	wantParts(t, render(t, again, ".txt"), "x: 2 → 3")
}

func TestALoopMustStillClose(t *testing.T) {
	turning := func(next string) *fitted {
		return compile(t, "var x: 0..999 = 0\naction turn { x = "+next+" }", lang.Setting{})
	}
	trace := walk(t, turning("1 - x"), along(t, "", "turn", "turn"))
	trace.Ending = counterexamples.Loops
	for _, c := range []struct {
		next        string
		steps, loop int
		refused     bool
	}{
		{"1 - x", 2, 0, false},
		{"(x + 1) % 3", 6, 0, false},
		{"1", 4, 2, false},
		{"x + 1", 2, 0, true},
	} {
		narrate(t, turning(c.next), func(info *system.Info, narrator system.Narrator) error {
			run, refusal, err := counterexamples.Replay(t.Context(), info, narrator, trace)
			if err == nil && (len(run.Steps) != c.steps || run.Loop != c.loop || (refusal != nil) != c.refused) {
				t.Errorf("got %d steps, loop %d and refusal %v; want %+v", len(run.Steps), run.Loop, refusal, c)
			}
			return err
		})
	}
}

func TestARunMayBeginInAnyConfiguration(t *testing.T) {
	const source = "var x: 0..3 = 0\naction fall when x > 0 { x -= 1 }\nstabilizes rests: x == 0"
	trace := walk(t, compile(t, strings.Replace(source, "= 0\n", "= 3\n", 1), lang.Setting{}), along(t, "", "fall"))
	trace.Anywhere = true
	again, refusal := replay(t, compile(t, source, lang.Setting{}), trace)
	if refusal != nil {
		t.Fatal(refusal)
	}
	wantParts(t, render(t, again, ".txt"), "from this configuration", "x: 3 → 2")
	narrower := compile(t, strings.Replace(source, "0..3", "0..2", 1), lang.Setting{})
	if _, refusal := replay(t, narrower, trace); refusal == nil || refusal.Step != 0 {
		t.Errorf("with 3 out of range: got %v", refusal)
	}
}

func TestEpochsKeepCountingUp(t *testing.T) {
	sys := compile(t, `
message Tick(at: epoch)
process P {
    var clock: epoch = 0
    init { send Tick(clock) to self }
    on Tick(at) { clock = at + 2; send Tick(clock) to self }
}`, lang.Setting{})
	trace := walk(t, sys, along(t, "", "Tick", "Tick", "Tick"))
	trace.Ending, trace.Loop = counterexamples.Loops, 2
	wantParts(t, render(t, trace, ".txt"), "receives Tick(at: 4)", "clock: 4 → 6", "sends Tick(at: 6)")
	for _, suffix := range formats[1:] {
		wantParts(t, render(t, trace, suffix), "with every epoch 2", "higher")
	}
	if again, refusal := replay(t, sys, trace); refusal != nil || !reflect.DeepEqual(again.Steps, trace.Steps) {
		t.Errorf("replayed differently: %v", refusal)
	}
}

// The steps that are not dimmed must be a run of their own, to the same violation.
func TestDimmedStepsCanBeLeftOut(t *testing.T) {
	dimmed := 0
	for _, source := range []string{
		gossip,
		strings.Replace(gossip, "told < 2", "told < 2 && count(Hush in network) != 1", 1),
		strings.Replace(gossip, "p.heard < 2", "p.heard == 0 || count(Rumour(_) in network) != 2", 1),
	} {
		for _, setting := range settings[:4] {
			sys := compile(t, source, setting)
			for seed := range uint64(12) {
				trace := walk(t, sys, atRandom(seed, 20))
				if trace.Property.Name == "" {
					continue
				}
				whole := render(t, trace, ".txt")
				numbers := regexp.MustCompile(`(?m)^ *\((\d+)\)`).FindAllStringSubmatch(whole, -1)
				for _, number := range slices.Backward(numbers) {
					i := must(strconv.Atoi(number[1]))
					trace.Steps = slices.Delete(trace.Steps, i-1, i)
					dimmed++
				}
				narrate(t, sys, func(info *system.Info, narrator system.Narrator) error {
					run, refusal, err := counterexamples.Replay(t.Context(), info, narrator, trace)
					if err != nil {
						return err
					}
					isCalm := func(p system.Property) bool { return p.Name == "calm" }
					calm := info.Properties[slices.IndexFunc(info.Properties, isCalm)]
					if holds, _, _ := narrator.Judge(run.State(len(run.Steps)), calm.Atom); holds || refusal != nil {
						t.Errorf("%+v, seed %d: holds %v, refusal %v, without the dimmed steps of\n%s",
							setting, seed, holds, refusal, whole)
					}
					return nil
				})
			}
		}
	}
	if dimmed == 0 {
		t.Error("no step was dimmed")
	}
}

func TestALongStoredRunHoldsEqualMovesOnce(t *testing.T) {
	sys := compile(t, "var n = 0\naction up(k in 1..2) { n += k }", lang.Setting{})
	trace := walk(t, sys, atRandom(1, 100))
	loaded := read(render(t, trace, ".json"))
	copies := map[*system.Move]bool{}
	for i, step := range loaded.Steps {
		copies[&step.Moves[0]] = true
		if !reflect.DeepEqual(step.Moves[0].Args, trace.Steps[i].Moves[0].Args) {
			t.Fatalf("step %d: got %v, want %v", i+1, step.Moves, trace.Steps[i].Moves)
		}
	}
	if len(copies) != 2 {
		t.Errorf("%d copies of two moves", len(copies))
	}
}
