package systemtest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/model/system"
)

// mostSelections is the most that are tried in one state. A state with more is passed over.
const mostSelections = 512

// CheckSampler tries every selection in the first states of a system, up to some number of them. The sampler and
// the step teller must agree on each, and together the selections must make just the steps that the narrator lists.
func CheckSampler(ctx context.Context, sys system.System, states int) error {
	program, err := sys.Open(system.View{Properties: sys.Info().StepChecks(), Sample: true})
	if err != nil {
		return err
	}
	defer program.Close()
	worker, err := program.Worker()
	if err != nil {
		return err
	}
	narrator, err := sys.Narrator()
	if err != nil {
		return err
	}
	defer narrator.Close()
	sampler, samples := worker.(system.Sampler)
	teller, tells := narrator.(system.StepTeller)
	if !samples || !tells {
		return errors.New("the system cannot be sampled")
	}
	var queue []system.State
	enqueue := func(step system.Step) bool {
		isKnown := slices.ContainsFunc(queue, func(s system.State) bool { return slices.Equal(s, step.Target) })
		if step.Target != nil && !isKnown && len(queue) < states {
			queue = append(queue, step.Target)
		}
		return len(queue) < states/4
	}
	err = narrator.Starts(ctx, nil, enqueue)
	for i := 0; i < len(queue) && err == nil; i++ {
		var steps []system.Step
		steps, _, err = narrator.Steps(ctx, queue[i])
		if err == nil {
			err = compareSelections(ctx, sampler, teller, queue[i], steps)
		}
		for _, step := range steps {
			enqueue(step)
		}
	}
	return err
}

func compareSelections(
	ctx context.Context, sampler system.Sampler, teller system.StepTeller, state system.State, steps []system.Step,
) error {
	var selections [][]int
	_, err := sampler.Sample(ctx, state, func(offer *system.Offer) []int {
		selections = allSelections(offer.Options)
		return nil
	})
	if err != nil || len(selections) > mostSelections {
		return err
	}
	listed, made := map[string]int{}, map[string]int{}
	countEdges(listed, steps)
	for _, options := range selections {
		selection := func(*system.Offer) []int { return options }
		told, _, err := teller.TellSteps(ctx, state, selection)
		if err != nil {
			return err
		}
		sampled, err := sampler.Sample(ctx, state, selection)
		if err != nil {
			return err
		}
		var want system.SampledStep
		if len(told) > 0 && told[0].Label.Cut {
			want.Cut = true
		} else if len(told) > 0 {
			want.Target = told[0].Target
		}
		if !slices.Equal(sampled.Target, want.Target) || sampled.Cut != want.Cut {
			return fmt.Errorf("in state %x, options %v are sampled as %x, and told as %x",
				state, options, sampled.Target, want.Target)
		}
		countEdges(made, told)
	}
	if !maps.Equal(listed, made) {
		return fmt.Errorf("state %x has the steps %v, but its selections make %v", state, listed, made)
	}
	return nil
}

func countEdges(counts map[string]int, steps []system.Step) {
	for _, step := range steps {
		if step.Target != nil {
			counts[fmt.Sprint(step.Target, step.Label.Cut, step.Label.Movers, step.Label.Picks, step.Label.Sent)]++
		}
	}
}

// allSelections lists each option that is alone, and each set of the others with no two of one process.
// It gives up once there are more than mostSelections.
func allSelections(options []system.Option) [][]int {
	var alone [][]int
	sets := [][]int{nil}
	for i, option := range options {
		if option.Alone {
			alone = append(alone, []int{i})
			continue
		}
		for _, set := range sets {
			hasProcess := slices.ContainsFunc(set, func(j int) bool { return options[j].Process == option.Process })
			if !hasProcess && len(sets) <= mostSelections+1 {
				sets = append(sets, append(slices.Clip(set), i))
			}
		}
	}
	return append(alone, sets[1:]...)
}
