package properties

import (
	"context"
	"errors"

	"github.com/mc/mc/model"
)

// SimulateOptions say how to sample runs.
type SimulateOptions struct {
	// Only, Workers and Progress are as in Options.
	Only     []string
	Workers  int
	Progress func(Progress)
	// Seed decides every run, whatever the number of workers.
	Seed uint64
	// Runs is how many runs to try, or 0 to go on until the context ends.
	Runs int64
	// Steps is the most steps in a run, or 0 for a mix of lengths.
	Steps int
}

// A Simulation says how much was sampled.
type Simulation struct {
	Seed  uint64 `json:"seed"`
	Runs  int64  `json:"runs"`
	Steps int64  `json:"steps"`
}

// Simulate takes random runs until one violates a safety property, and shrinks
// that run. No verdict is ever Holds.
func Simulate(ctx context.Context, system model.System, options SimulateOptions) (*Report, error) {
	return nil, errors.ErrUnsupported
}
