package counterexamples_test

import (
	"context"
	"fmt"
	"os"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
)

// A run saved from one model is followed on a repaired one.
func ExampleReplay() {
	type tank struct{ level uint8 }
	withLimit := func(limit uint8) model.System {
		m := model.New[tank]("tank")
		m.Process("Pump").Action("fill",
			func(s *tank) bool { return s.level < limit },
			func(s *tank, _ *model.Turn) { s.level++ })
		return must(m.System(context.Background()))
	}
	ctx, flawed := context.Background(), withLimit(3)
	narrator := must(flawed.Narrator())
	defer narrator.Close()

	var run counterexamples.Run
	_ = narrator.Starts(ctx, nil, func(start system.Step) bool {
		run.First = start.Target
		return false
	})
	for i := range 3 {
		steps, _, _ := narrator.Steps(ctx, run.State(i))
		run.Steps = append(run.Steps, steps[0])
	}
	trace := must(counterexamples.Build(ctx, flawed.Info(), narrator, run, counterexamples.Finding{}))
	for _, state := range trace.States() {
		_ = counterexamples.WriteState(os.Stdout, trace.Processes, state)
	}

	repaired := withLimit(2)
	narrator = must(repaired.Narrator())
	defer narrator.Close()
	_, refusal, _ := counterexamples.Replay(ctx, repaired.Info(), narrator, trace)
	fmt.Println(refusal)
	// Output:
	// level = 0
	// level = 1
	// level = 2
	// level = 3
	// at step 3, “Pump fill” is no longer enabled
}
