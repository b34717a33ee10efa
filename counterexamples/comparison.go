package counterexamples

import (
	"context"
	"slices"

	"github.com/mc/mc/model/system"
)

// compare sets a whole run beside the other system, if it violates a refines or linearizable property.
// The run's Init must be known.
func compare(
	ctx context.Context, info *system.Info, narrator system.Narrator, run Run, finding Finding,
) (system.Comparison, error) {
	comparer, can := narrator.(system.Comparer)
	property := slices.IndexFunc(info.Properties, func(p system.Property) bool {
		return p.Kind.IsInclusion() && p.Name == finding.Property.Name
	})
	if !can || property < 0 || finding.Ending != Fails || run.Init == nil || run.Omitted.Why != "" {
		return system.Comparison{}, nil
	}
	return comparer.Compare(ctx, property, slices.Concat([]system.Step{*run.Init}, run.Steps))
}
