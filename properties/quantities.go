package properties

import (
	"errors"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
)

// widenView adds to a view what a claim needs beyond labels.
func widenView(view *model.View, claim model.Claim) {}

// judgeQuantity judges a cost or almost_surely claim on a complete graph without
// errors or cuts.
func (c *checker) judgeQuantity(claim int, g *explorer.Graph, labels []model.Label) (Result, error) {
	return Result{}, errors.ErrUnsupported
}

// sweepInstead reports whether it has decided the stabilizing claims and the
// safety claims and filled in the report's counts, so that no search is needed.
func (c *checker) sweepInstead(stabilizing, safety []int) (bool, error) { return false, nil }

// stabilize judges a stabilizes claim. A run-time error or a limit that it meets
// goes to c.recordSightings.
func (c *checker) stabilize(claim int) (Result, error) { return Result{}, errors.ErrUnsupported }

// replayQuantity judges a cost, almost_surely or stabilizes claim on a run that
// was followed to its end. The finding's headline gives the reason either way.
func (c *checker) replayQuantity(claim int, run counterexamples.Run, stored counterexamples.Finding) (finding counterexamples.Finding, violates bool, err error) {
	return finding, false, errors.ErrUnsupported
}
