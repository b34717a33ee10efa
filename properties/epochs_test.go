package properties_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// clockSpec returns a random spec over a type Time, in which two clocks rise and fall
// while they stay close. If it is anchored, they cannot leave a window.
func clockSpec(random *rand.Rand, anchored bool) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	stamp := func() string { return pick("a", "b", "a - 1", "b - 1", "a + 1", "min(a, b)") }
	phase := func() string { return pick("true", "true", "odd", "!odd") }
	var b strings.Builder
	fmt.Fprintf(
		&b,
		"network %s\nfairness %s\n",
		pick("fifo, lossy", "unordered", "unordered, lossy", "unordered, duplicating"),
		pick("weak", "weak", "strong"),
	)
	b.WriteString("message M(at: Time)\nprocess P {\n")
	b.WriteString("var a: Time = 0\nvar b: Time = 0\nvar height = 0\nvar odd = false\nvar done = false\n")
	for i := range 2 + random.IntN(2) {
		da, db := random.IntN(3)-1, random.IntN(3)-1
		if i == 0 {
			da, db = 1, 1
		}
		guard := fmt.Sprintf("!done && %s && abs(a - b + %d) <= 1", phase(), da-db)
		effect := fmt.Sprintf("a += %d; b += %d; odd = %s", da, db, pick("!odd", "odd"))
		if anchored {
			guard += fmt.Sprintf(" && abs(height + %d) <= 1", da)
			effect += fmt.Sprintf("; height += %d", da)
		}
		fmt.Fprintf(&b, "%saction move%d when %s { %s }\n", pick("", "", "optional "), i, guard, effect)
	}
	fmt.Fprintf(&b, "action flip when !done { odd = !odd }\n")
	if random.IntN(2) == 0 {
		fmt.Fprintf(&b, "%saction finish(e in {%s, %s}) when !done && %s { done = true }\n",
			pick("", "strong "), stamp(), stamp(), phase())
		return b.String() + "}\ntemporal ends: eventually P.done\n"
	}
	// A message that waits holds the clocks back, so that there are finitely many states.
	fmt.Fprintf(&b, "action post when !done && len(network) == 0 && %s { send M(%s) to self }\n", phase(), stamp())
	fmt.Fprintf(&b, "on M(at) when %s { done = done || at != %s }\n}\n", phase(), stamp())
	text := strings.ReplaceAll(
		b.String(),
		"&& abs(a - b",
		"&& (forall M(at) in network: abs(at - a) <= 1) && abs(a - b",
	)
	return text + pick("temporal ends: eventually P.done\n", "temporal ends: eventually (!P.odd until P.done)\n")
}

func TestEpochsGiveTheVerdictsOfIntegers(t *testing.T) {
	t.Parallel()
	tally := map[string]int{}
	for seed := range uint64(100) {
		anchored := seed%2 == 0
		spec := clockSpec(rand.New(rand.NewPCG(seed, 1)), anchored)
		options := properties.Options{Only: []string{"ends"}, Workers: 1}
		got := check(t, compile(t, spec+"type Time = epoch", lang.Setting{}), options).Result("ends")
		plain := check(t, compile(t, spec+"type Time = int\nbound near: abs(P.a) <= 4", lang.Setting{}), options)
		want := plain.Result("ends").Verdict
		// Where the bound cut something, only a violation is certain.
		certain := !plain.WithinBounds || want == properties.Violated
		if certain && got.Verdict != want || got.Verdict == properties.Inconclusive {
			t.Fatalf("seed %d: %v (%s) with epoch, %v with int:\n%s", seed, got.Verdict, got.Reason, want, spec)
		}
		kind := got.Verdict.String()
		if got.Verdict == properties.Violated && got.Trace.Ending == counterexamples.Loops {
			if riseOf(got.Trace) != 0 {
				kind = "drifts"
			}
			class := neglectedWithIntegers(t, compile(t, spec+"type Time = int", lang.Setting{}), got.Trace)
			if class != "" {
				t.Fatalf("seed %d: the loop neglects %s:\n%s", seed, class, spec)
			}
		}
		tally[kind]++
	}
	if tally["holds"] < 10 || tally["violated"] < 10 || tally["drifts"] < 10 {
		t.Errorf("the cases are one-sided: %v", tally)
	}
}

// riseOf returns how much the first variable, an epoch, grows in one turn of a loop.
func riseOf(trace *counterexamples.Trace) int64 {
	var values []int64
	for _, state := range trace.States() {
		values = append(values, state.Variables[0].Value.Int)
	}
	return values[len(values)-1] - values[trace.Loop]
}

// spellMoves words a step, with its epochs raised, so that int and epoch read alike.
func spellMoves(moves []system.Move, by int64) string {
	var words []any
	for _, move := range moves {
		words = append(words, move.Action)
		for _, arg := range move.Args {
			words = append(words, arg.Value.Shifted(by))
		}
		if got := move.Received; got != nil {
			words = append(words, got.Message.Shifted(by), got.Delivery)
		}
		for _, sent := range move.Sent {
			words = append(words, sent.Message.Shifted(by), sent.Delivery)
		}
	}
	return fmt.Sprintln(words...)
}

// neglectedWithIntegers takes many turns of a loop in a system without epochs, and
// returns a class that each of them is unfair to, or "".
func neglectedWithIntegers(t *testing.T, sys system.System, trace *counterexamples.Trace) (class string) {
	t.Helper()
	const turns = 8 // more than a message or an instance can outlast while the clocks drift
	_, err := system.Fit(sys, func(sys system.System) error {
		narrator, err := sys.Narrator()
		if err != nil {
			return err
		}
		defer narrator.Close()
		var state system.State
		err = narrator.Starts(t.Context(), nil, func(step system.Step) bool {
			state = step.Target
			return false
		})
		unfairTurns := map[string]int{}
		// walk returns the classes that some steps, if repeated, would be unfair to.
		walk := func(told []counterexamples.Step, by int64) (unfair []string) {
			enabledIn, due, taken := map[string]int{}, map[string]bool{}, map[string]bool{}
			for _, want := range told {
				var steps []system.Step
				if err == nil {
					steps, _, err = narrator.Steps(t.Context(), state)
				}
				if err != nil {
					return nil
				}
				enabled := map[string]bool{}
				for _, step := range steps {
					for _, c := range step.Label.Enables {
						enabled[c.String()], due[c.String()] = true, due[c.String()] || c.Strong
					}
				}
				for name := range enabled {
					enabledIn[name]++
				}
				at := slices.IndexFunc(
					steps,
					func(s system.Step) bool { return spellMoves(s.Moves, 0) == spellMoves(want.Moves, by) },
				)
				if at < 0 {
					t.Fatalf("with int there is no step %s", spellMoves(want.Moves, by))
				}
				for _, c := range steps[at].Label.Owes {
					due[c.String()] = true
				}
				for _, c := range steps[at].Label.Takes {
					taken[c.String()] = true
				}
				state = steps[at].Target
			}
			for name, isDue := range due {
				if !taken[name] && (isDue || enabledIn[name] == len(told)) {
					unfair = append(unfair, name)
				}
			}
			return unfair
		}
		walk(trace.Steps[:trace.Loop], 0)
		for turn := range int64(turns) {
			for _, name := range walk(trace.Steps[trace.Loop:], turn*riseOf(trace)) {
				unfairTurns[name]++
				if unfairTurns[name] == turns {
					class = name
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return class
}

const stopAndWait = `network fifo, lossy
	message Data(n: epoch)
	message Ack(n: epoch)
	process Sender {
		var current: epoch = 0
		var done = false
		action transmit when !done && len(link(Sender, Receiver)) == 0 { send Data(current) to Receiver }
		on Ack(n) { if n == current { done = true } }
	}
	process Receiver {
		var expected: epoch = 0
		on Data(n) { if n == expected { expected += 1 } }
		action confirm when len(link(Receiver, Sender)) == 0 { send Ack(expected - 1) to Sender }
	}
	temporal yes_delivered: eventually Sender.done
	almost_surely yes_likely: eventually Sender.done
	`

func TestFairnessFollowsTheTrueEpochs(t *testing.T) {
	const clock = `var now: epoch = 0
		var done = false
		strong action finish(at in {now}) when !done { done = true }
		`
	for name, spec := range map[string]string{
		"an old acknowledgement lowers the least epoch": stopAndWait,
		"a clock that swings": clock + `var high = false
			action swing when !done { now += if high then -1 else 1; high = !high }
			temporal yes_done: eventually done
			cost yes_least: min(steps(finish)) == 1`,
		"a clock that only rises": clock + `action tick when !done { now += 1 }
			temporal no_done: eventually done
			almost_surely no_likely: eventually done`,
		"a clock whose shortest fair loop swings": clock + `action up when !done { now += 1 }
			action down when !done { now -= 1 }
			temporal no_done: eventually done`,
		"a clock whose fair loops undo its first drift": clock + `var phase: 0..2 = 0
			strong action up when !done && phase == 0 { now += 1 }
			strong action down when !done && phase == 0 { now -= 1 }
			strong action rest when !done { phase = (phase + 1) % 3 }
			temporal no_done: eventually done`,
		"a clock that walks at random": clock + `action walk when !done { random by in {-1, 1}; now += by }
			almost_surely open_likely: eventually done
			almost_surely open_formula: eventually always done
			almost_surely yes_formula: always (done -> always done)
			probability open_least: min(eventually done) == 0
			probability yes_most: max(eventually done) == 1
			probability yes_soon: min(eventually done within 3 steps) == 0
			cost open_best: min_mean(steps(finish)) == 0
			cost open_worst: max_mean(steps(finish) until done) == unbounded
			cost open_from: min_mean(steps(finish) from !done) == 0
			cost yes_steps: max_mean(steps until done) == unbounded
			cost yes_never: min_mean(steps until false) == unbounded`,
		"a random walk that may get stuck": clock + `var stuck = false
			action walk when !done && !stuck { random by in {-1, 1}; now += by }
			action stick when !done && !stuck { stuck = true }
			action tick when !done && stuck { now += 1 }
			almost_surely no_likely: eventually done
			almost_surely no_formula: eventually always done
			cost yes_worst: max_mean(steps(finish) until done) == unbounded`,
		"a clock that draws how far it rises, and falls only at the end": clock + `var last = false
			action tick when !done { random by in {1, 2}; now += by }
			action back when done && !last { now -= 1; last = true }
			almost_surely no_likely: eventually done
			probability yes_least: min(eventually done) == 0
			cost yes_best: min_mean(steps(finish)) == 0`,
		"shifts that add up to 2^64": clock + `var phase: 0..3 = 0
			action leap when !done { now += pow(2, 62); phase = (phase + 1) % 4 }
			temporal open_done: eventually done`,
		"a run that rises past 64 bits": `var now: epoch = 9223372036854775806
			var n = 0
			action tick { now += 1; n = min(n + 1, 3) }
			invariant no_first: n < 1
			invariant open_second: n < 2
			temporal open_stays: eventually always n == 0`,
		"a run that falls past 64 bits": `var now: epoch = -9223372036854775807
			var n = 0
			action tick { now -= 1; n = min(n + 1, 3) }
			invariant no_first: n < 1
			invariant open_second: n < 2`,
		"the later of two epochs passes 64 bits": `var early: epoch = 9223372036854775806
			var late: epoch = 9223372036854775807
			action tick when late - early < 2 { late += 1 }
			invariant open_close: late - early < 2
			final open_end: late == early`,
		"epochs too far apart": `var last: epoch = -1
			var deadline: epoch = 9223372036854775807
			invariant open_due: deadline <= last`,
		"epochs that move too far apart, in a set": `var low: epoch = 0
			var marks: set[epoch] = {low + 9223372036854775807}
			action back when forall mark in marks: mark > low { low -= 1 }
			invariant open_later: forall mark in marks: mark > low`,
	} {
		t.Run(name, func(t *testing.T) {
			wantVerdictsByName(t, check(t, compile(t, spec, lang.Setting{}), properties.Options{KeepGoing: true}))
		})
	}
}

// undated is a system whose labels are as the first checkpoints stored them.
type undated struct{ system.System }

type undatedProgram struct{ system.Program }

func (u undated) Open(view system.View) (system.Program, error) {
	program, err := u.System.Open(view)
	return undatedProgram{program}, err
}

func (p undatedProgram) Labels() []system.Label {
	strip := func(classes []system.Class) (stripped []system.Class) {
		for _, c := range classes {
			id := system.ClassID{Kind: system.NamedClass, Values: c.String(), Dated: c.Dated}
			stripped = append(stripped, system.Class{ClassID: id, Strong: c.Strong})
		}
		return stripped
	}
	labels := slices.Clone(p.Program.Labels())
	for i, l := range labels {
		labels[i] = system.Label{
			Movers: l.Movers, Enables: strip(l.Enables), Takes: strip(l.Takes), Owes: strip(l.Owes),
		}
	}
	return labels
}

func TestACheckpointWithoutShiftsGetsThemBack(t *testing.T) {
	const spec = `var now: epoch = 0
		var done = false
		strong action finish(at in {now}) when !done { done = true }
		action tick when !done { now += 1 }
		temporal no_done: eventually done`
	checkpoint, err := explorer.OpenCheckpoint(t.TempDir(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer checkpoint.Close()
	sys, options := compile(t, spec, lang.Setting{}), properties.Options{Checkpoint: checkpoint}
	if lost := check(t, undated{sys}, options); lost.Result("no_done").Verdict != properties.Holds {
		t.Fatalf("the shifts do not matter: %s", asJSON(t, lost))
	}
	resumed := check(t, sys, options)
	if resumed.ResumedStates == 0 {
		t.Error("nothing was resumed")
	}
	wantVerdictsByName(t, resumed)
}
