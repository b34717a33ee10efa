// Package properties turns the claims of a model into verdicts. Check is the
// entry: it explores an instance, judges each claim, and shows a run for each
// violation. Nothing that was not fully explored is reported as holding.
package properties

import (
	"context"
	"errors"

	"github.com/mc/mc/model"
)

// ErrNoStart is the error for a model without any start state.
var ErrNoStart = errors.New("there is no start state: every choice in init is dropped, or lies outside the bounds")

// Check judges the claims of one instance. Running out of time or memory, or a
// cancelled context, is no error: the Report says so, and what is still open is
// Inconclusive. An error means that the model or the options are unusable.
func Check(ctx context.Context, system model.System, options Options) (*Report, error) {
	_, err := selectClaims(system.Info(), options.Only)
	return nil, errors.Join(err, errors.ErrUnsupported)
}
