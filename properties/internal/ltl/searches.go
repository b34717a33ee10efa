package ltl

import (
	"slices"

	"github.com/mc/mc/model"
)

// Searches returns how many searches Counterexample may run side by side for a
// formula, and whether all of them are in the graph itself, with no automaton.
func Searches(formula *model.Formula) (count int, direct bool) {
	b := newBuilder()
	ways := b.normal(formula, false).parts(or)
	return len(ways), !slices.ContainsFunc(ways, func(way *node) bool { return b.shapeOf(way) == nil })
}
