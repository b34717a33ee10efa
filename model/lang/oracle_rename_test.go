package lang_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/lang/internal/prepare"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/lang/internal/symmetry"
	"github.com/mc/mc/model/system"
)

// Wherever symmetry would be applied, the successors of a renamed state must be the
// renamed successors, with the same status, properties and failures.
func TestRenamingCommutesWithStepping(t *testing.T) {
	for name, generate := range map[string]func(seed uint64) string{
		"loops": func(seed uint64) string { return specgen.GenerateLoops(seed, specgen.Mixed(seed)) },
		"mixed": func(seed uint64) string {
			return specgen.Generate(seed+1<<32, specgen.Options{Symmetric: true, Rich: specgen.Mixed(seed).Rich})
		},
	} {
		count := map[string]uint64{"loops": 2 * *seeds, "mixed": *seeds / 4}[name]
		accepted := uint64(0)
		for seed := *firstSeed; seed < *firstSeed+count; seed++ {
			text := generate(seed)
			symmetric, err := renamingCommutes(t.Context(), text, seed)
			if err != nil {
				t.Errorf("%s, seed %d: %v\n%s", name, seed, err, text)
			}
			if symmetric {
				accepted++
			}
		}
		t.Logf("%s: symmetry applies to %d of %d", name, accepted, count)
		if accepted < count/10 {
			t.Errorf("%s: too few specs were symmetric for this to test anything", name)
		}
	}
}

// groupOf returns the renamings that a check would use on a layout, or nil.
func groupOf(ctx context.Context, text string, sizes []int) (*symmetry.Group, error) {
	checked, err := check.Load("spec.mc", func(string) ([]byte, error) { return []byte(text), nil })
	if err != nil {
		return nil, err
	}
	instances, err := prepare.Instances(ctx, checked.Spec)
	if err != nil {
		return nil, err
	}
	prepared, err := prepare.Complete(instances[0])
	if err != nil {
		return nil, err
	}
	y, err := layout.New(prepared, sizes)
	if err != nil {
		return nil, err
	}
	renamings, err := reduce.Symmetry(y, reduce.EveryFamily)
	return renamings.Group, err
}

func renamingCommutes(ctx context.Context, text string, seed uint64) (symmetric bool, err error) {
	if group, err := groupOf(ctx, text, nil); group == nil {
		return false, err
	}
	systems, err := compile(text, lang.Setting{})
	if err != nil {
		return false, err
	}
	_, err = system.Fit(systems[0], func(sys system.System) error {
		group, err := groupOf(ctx, text, sys.Info().Sizes)
		symmetric = group != nil
		if !symmetric {
			return err
		}
		return sampleRenamings(ctx, sys, group, rand.New(rand.NewPCG(seed, 1)))
	})
	return symmetric, err
}

func safetyProperties(sys system.System) (indices []int) {
	for i, property := range sys.Info().Properties {
		if property.Kind.IsSafety() {
			indices = append(indices, i)
		}
	}
	return indices
}

// sampleRenamings compares each state of a random walk with a random renaming of it.
func sampleRenamings(ctx context.Context, sys system.System, group *symmetry.Group, random *rand.Rand) error {
	program, err := sys.Open(system.View{Loops: true, Properties: safetyProperties(sys)})
	if err != nil {
		return err
	}
	defer program.Close()
	worker, err := program.Worker()
	if err != nil {
		return err
	}
	var starts [][]uint64
	err = worker.Start(ctx, func(batch *system.Batch) bool {
		starts = slices.Collect(slices.Chunk(slices.Clone(batch.Targets), group.Words))
		return false
	})
	if err != nil || len(starts) == 0 {
		return err
	}
	choices := starts
	for range 40 {
		state := choices[random.IntN(len(choices))]
		var to []int
		for _, domain := range group.Domains {
			to = append(to, random.Perm(domain.Count)...)
		}
		targets, facts, err := expandOne(ctx, worker, state)
		if err != nil {
			return err
		}
		got, renamedFacts, err := expandOne(ctx, worker, group.Rename(state, to))
		if err != nil {
			return err
		}
		var want [][]uint64
		for _, target := range targets {
			want = append(want, group.Rename(target, to))
		}
		slices.SortFunc(got, slices.Compare)
		slices.SortFunc(want, slices.Compare)
		if facts != renamedFacts || !slices.EqualFunc(got, want, slices.Equal) {
			return fmt.Errorf("renaming %x by %v gives %s and %d targets, but should give %s and %d others",
				state, to, renamedFacts, len(got), facts, len(want))
		}
		choices = targets
		if len(choices) == 0 {
			choices = starts
		}
	}
	return nil
}

// expandOne returns the targets of a state, and in words all else that a search learns of it.
func expandOne(ctx context.Context, worker system.Worker, state system.State) ([][]uint64, string, error) {
	batch, err := worker.Expand(ctx, state)
	if err != nil {
		return nil, "", err
	}
	var failed []int
	for _, failure := range batch.Failures {
		failed = append(failed, failure.Property)
	}
	slices.Sort(failed)
	facts := fmt.Sprintf("%d %x %d", batch.Status, batch.Atoms, slices.Compact(failed))
	if len(failed) > 0 && failed[0] < 0 {
		// Which assertions fail before an error ends the move may depend on the order.
		facts = "an error or a limit"
	}
	return slices.Collect(slices.Chunk(slices.Clone(batch.Targets), len(state))), facts, nil
}
