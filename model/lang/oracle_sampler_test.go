package lang_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/system/systemtest"
	"github.com/mc/mc/properties"
)

func TestRandomSpecsHaveTheSameStepsWhenSampled(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds/10; seed++ {
		text := specgen.Generate(seed, specgen.Mixed(seed))
		if seed%2 == 0 {
			// In a wide state, a move notes its changes and makes no target.
			text += "\nvar padding: [0..39] 0..1000000 = [0 for i in 0..39]\n"
		}
		_, err := agree(text, lang.Setting{}, randomTransitions, func(sys system.System, _ *naive.Graph) error {
			_, err := system.Fit(sys, func(sys system.System) error {
				return systemtest.CheckSampler(context.Background(), sys, 20)
			})
			return err
		})
		if err != nil && !errors.Is(err, naive.ErrTooLarge) {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		}
	}
}

// A sampled run is a run, so it costs no more than the maximum. Telling it confirms each of its steps.
func TestRandomSpecsHaveTheSameFiguresWhenSampled(t *testing.T) {
	const figures = "\ncost most_: max(rounds)\ncost usual_: mean(moves)\n"
	only := []string{"most_", "usual_"}
	for seed := *firstSeed; seed < *firstSeed+*seeds/20; seed++ {
		text := specgen.Generate(seed, specgen.Mixed(seed)) + figures
		_, err := agree(text, lang.Setting{}, randomTransitions, func(sys system.System, _ *naive.Graph) error {
			options := properties.SimulateOptions{Only: only, Seed: seed, Runs: 400, Steps: 100, Witnesses: true}
			sampled, err := properties.Simulate(t.Context(), sys, options)
			if err != nil {
				return err
			}
			exact, err := properties.Check(t.Context(), sys, properties.Options{Only: only, KeepGoing: true})
			if errors.Is(err, properties.ErrNoStart) {
				return nil
			} else if err != nil {
				return err
			}
			if s, want := sampled.Result("most_").Sample, exact.Result("most_").Cost; s != nil && want != nil &&
				s.Max != nil && float64(*s.Max) > want.Value.Value {
				return fmt.Errorf("a run costs %d, and the maximum is %v", *s.Max, want.Value)
			}
			// The slack is for rare runs, which the interval knows nothing of.
			if s, want := sampled.Result("usual_").Sample, exact.Result("usual_").Cost; s != nil && want != nil &&
				s.Mean != nil && math.Abs(*s.Mean-want.Value.Value) > s.Interval.High-s.Interval.Low+0.03 {
				return fmt.Errorf("the mean is %v, but is sampled as %v", want.Value, *s.Interval)
			}
			return nil
		})
		if err != nil && !errors.Is(err, naive.ErrTooLarge) {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		}
	}
}
