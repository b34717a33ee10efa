package properties

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/experiment"
)

// A Scheduler says how a simulation picks the steps of the runs that it measures.
type Scheduler string

// The schedulers.
const (
	// RandomScheduler picks as the figure mean does. It is the default.
	RandomScheduler Scheduler = "random"
	// GreedyScheduler searches for long runs. It serves only stabilizes and max.
	GreedyScheduler Scheduler = "greedy"
)

// An Origin says where the runs of a Sample began.
type Origin string

// The origins.
const (
	// FromConfigurations: in any configuration, each with the same chance.
	FromConfigurations Origin = "configurations"
	// FromCorrupted: under the fault corrupt, in the legitimate end of a random run, with random processes corrupted.
	FromCorrupted Origin = "corrupted"
	// FromStarts: in a start state, with the chances of the figure mean.
	FromStarts Origin = "starts"
	// FromForks: in one of too many start states to list, by a random way at each fork of the start.
	FromForks Origin = "forks"
)

// A Sample is what Simulate measured of a figure. It proves nothing about the runs that were not taken.
type Sample struct {
	Scheduler Scheduler `json:"scheduler"`
	Origin    Origin    `json:"origin"`
	// Counter names what was counted, such as "steps".
	Counter string `json:"counter"`
	// Runs is the sum of the next five.
	Runs int64 `json:"runs"`
	// Finished runs have a cost. Missed ones ended without reaching their goal, and Uncounted ones before
	// the state from which a maximum or a minimum is counted.
	Finished  int64 `json:"finished"`
	Missed    int64 `json:"missed,omitempty"`
	Uncounted int64 `json:"uncounted,omitempty"`
	// AtStepLimit counts the runs that were cut after StepLimit steps, and OutOfBounds those that a bound cut.
	AtStepLimit int64 `json:"at_step_limit,omitempty"`
	OutOfBounds int64 `json:"out_of_bounds,omitempty"`
	StepLimit   int   `json:"step_limit"`
	// Approximate counts the runs with a step that was drawn with only roughly the right chance. The Interval
	// does not allow for that.
	Approximate int64 `json:"approximate,omitempty"`
	// Shortfall says why there are fewer runs than were asked for, if there are.
	Shortfall string `json:"shortfall,omitempty"`

	// Mean is nil if a run was cut or missed its goal. If runs were only cut, MeanAtLeast is the low end
	// of a 95% confidence interval that counts each with what it had cost by then.
	Mean        *float64 `json:"mean,omitempty"`
	MeanAtLeast *float64 `json:"mean_at_least,omitempty"`
	// Probability takes the place of both for a probability. It is the share of the runs that finished, by
	// reaching the goal, and is nil if any was cut.
	Probability *float64 `json:"probability,omitempty"`
	// Interval is a 95% confidence interval for the Mean, if there is one, or for a probability.
	Interval *Interval `json:"interval,omitempty"`
	// Min and Max are the extremes of the finished runs, and Histogram counts those by ascending cost.
	Min       *int64 `json:"min,omitempty"`
	Max       *int64 `json:"max,omitempty"`
	Histogram []Bin  `json:"histogram,omitempty"`
	// Claimed is what the property compares its figure with, if anything.
	Claimed *Figure `json:"claimed,omitempty"`
}

// An Interval is the numbers from Low to High.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Bin counts the runs with one cost.
type Bin struct {
	Cost int64 `json:"cost"`
	Runs int64 `json:"runs"`
}

// enter fills in the figures of a tally.
func (s *Sample) enter(t *experiment.Tally, c *system.Cost) {
	s.Runs, s.Finished = t.Runs, t.Endings[experiment.Finished]
	s.Missed, s.Uncounted = t.Endings[experiment.Missed], t.Endings[experiment.Uncounted]
	s.AtStepLimit, s.OutOfBounds = t.Endings[experiment.AtStepLimit], t.Endings[experiment.OutOfBounds]
	s.Approximate = t.Approximate
	for _, cost := range slices.Sorted(maps.Keys(t.Costs)) {
		s.Histogram = append(s.Histogram, Bin{cost, t.Costs[cost]})
	}
	if s.Finished > 0 {
		s.Min, s.Max = new(s.Histogram[0].Cost), new(s.Histogram[len(s.Histogram)-1].Cost)
	}
	switch {
	case c.Event != nil:
		low, high := t.ChanceInterval()
		s.Interval = &Interval{low, high}
		if t.Cut() == 0 {
			s.Probability = new(float64(s.Finished) / float64(s.Runs))
		}
	case s.Missed > 0 || s.Runs == s.Uncounted:
	case t.Cut() > 0:
		low, _ := t.MeanInterval()
		s.MeanAtLeast = &low
	default:
		s.Mean = new(t.Mean())
		if s.Finished > 1 {
			low, high := t.MeanInterval()
			s.Interval = &Interval{low, high}
		}
	}
}

func (s Scheduler) validate() error {
	if s != "" && s != RandomScheduler && s != GreedyScheduler {
		return fmt.Errorf("unknown scheduler %q; there are %s and %s", string(s), RandomScheduler, GreedyScheduler)
	}
	return nil
}
