package system

import "context"

// A StartChooser is a Worker that can reach any start state without listing those
// before it. The workers of specs and of Go models are.
type StartChooser interface {
	// ChooseStart runs the start once. At each of its forks, in order, choose says
	// which of two or more ways to take, from 0. The batch is as in Worker.Start. It
	// has one edge, or none if the run was dropped, cut by a bound or failed.
	ChooseStart(ctx context.Context, choose func(ways int64) int64) (*Batch, error)
}

// A StartTeller is the Narrator of a system whose workers are StartChoosers.
type StartTeller interface {
	// TellStart returns the step of one run of the start, or nil if that run is dropped
	// or cut. Choose is as for ChooseStart.
	TellStart(ctx context.Context, choose func(ways int64) int64) (*Step, error)
}

// Following returns a choose function for ChooseStart that takes the given ways. Where
// one is missing, or is not on offer, it takes the first.
func Following(forks []int64) func(ways int64) int64 {
	return func(ways int64) int64 {
		if len(forks) == 0 {
			return 0
		}
		way := forks[0]
		forks = forks[1:]
		if way < 0 || way >= ways {
			return 0
		}
		return way
	}
}
