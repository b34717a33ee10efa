package counterexamples_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

func TestTheEndOfATraceHasItsLastStates(t *testing.T) {
	whole := counting(1000)
	whole.Ending, whole.Loop = counterexamples.Loops, 900
	end := read(render(t, whole.End("time ran out"), ".json"))
	var want []system.Snapshot
	for _, state := range whole.States() {
		want = append(want, state)
	}
	for i, state := range end.States() {
		if !reflect.DeepEqual(state, want[end.Omitted.Steps+i]) {
			t.Fatalf("state %d is %v, want %v", i, state, want[end.Omitted.Steps+i])
		}
	}
	wantParts(t, render(t, end, ".txt"), " 800  from this state", " 1000  B", "steps 901 to 1000 repeat")
	for _, suffix := range formats {
		wantParts(t, render(t, end, suffix), "time ran out")
	}
	whole.Loop = 10
	if strings.Contains(render(t, whole.End("time ran out"), ".txt"), "loop") {
		t.Error("a loop is marked whose start is omitted")
	}
}

func TestBuildKeepsToItsLimits(t *testing.T) {
	sys := compile(t, "var n: 0..999 = 0\naction up { n += 1 }", lang.Setting{})
	trace := walk(t, sys, atRandom(1, 300))
	narrate(t, sys, func(info *system.Info, narrator system.Narrator) error {
		run, _, err := counterexamples.Replay(t.Context(), info, narrator, trace)
		build := func(ctx context.Context) error {
			_, err := counterexamples.Build(ctx, info, narrator, run, counterexamples.Finding{})
			return err
		}
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		_, short := errors.AsType[*system.MemoryError](build(system.WithMemory(t.Context(), 1000)))
		if !short || build(ended) == nil {
			t.Error("a limit was ignored")
		}
		return errors.Join(err, build(system.WithMemory(t.Context(), 300*256)))
	})
}

func TestMermaidStaysUnderItsLimit(t *testing.T) {
	for _, size := range []struct{ steps, items, processes int }{
		{200, 60, 3}, {1000, 300, 3}, {3, 20_000, 3}, {200, 1, 1200},
	} {
		trace := counting(size.steps)
		trace.Ending, trace.Loop = counterexamples.Loops, size.steps/2
		for i := len(trace.Processes); i < size.processes; i++ {
			trace.Processes = append(trace.Processes, fmt.Sprintf("Node[%d]", i))
		}
		for i := range trace.Steps {
			long := system.Value{Kind: system.Symbol, Name: strings.Repeat(fmt.Sprint("<", i, "> "), size.items)}
			trace.Steps[i].Changed[0].Value = long
		}
		got := render(t, trace, ".mmd")
		if len(got) >= 50_000 {
			t.Errorf("%+v: %d characters", size, len(got))
		}
		wantParts(t, got, "    loop for ever\n", "\n    end\n", fmt.Sprintf(": %d. Pass", size.steps))
	}
}

// A narrator's reads are only a proposal.
func TestNothingIsDimmedThatReplayDoesNotConfirm(t *testing.T) {
	const source = "var x = 0\nvar y = 0\naction idle { y = 1 }\naction set { x = 1 }\ninvariant p: x == 0"
	sys := compile(t, source, lang.Setting{})
	trace := walk(t, sys, along(t, "", "idle", "set"))
	for reads, want := range map[string][2]bool{"x": {true, false}, "y": {false, false}} {
		narrate(t, sys, func(info *system.Info, narrator system.Narrator) error {
			run, _, err := counterexamples.Replay(t.Context(), info, narrator, trace)
			reasons := []system.Reason{{Reads: []string{reads}}}
			finding := counterexamples.Finding{Property: trace.Property, Reasons: reasons}
			built := read(render(t, must(counterexamples.Build(t.Context(), info, narrator, run, finding)), ".json"))
			if got := [2]bool{built.Steps[0].Bystander, built.Steps[1].Bystander}; got != want {
				t.Errorf("reading %s: dimmed %v, want %v", reads, got, want)
			}
			return err
		})
	}
}
