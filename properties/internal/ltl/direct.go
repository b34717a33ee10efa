package ltl

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// IsDirect reports whether Counterexample judges a formula in the graph itself, with
// no automaton.
func IsDirect(formula *system.Formula) bool {
	b := newBuilder()
	ways := b.normal(formula, false).parts(or)
	return !slices.ContainsFunc(ways, func(way *node) bool { return b.shapeOf(way) == nil })
}
