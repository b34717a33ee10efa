package experiment

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/mc/mc/model/system"
)

// A Tally sums up the runs of an experiment. Of runs that are alike, it keeps the first.
type Tally struct {
	Runs, Steps int64
	// Approximate counts the runs that are.
	Approximate int64
	// Endings counts the runs by how they ended, and Costs the Finished ones by what they cost.
	Endings [endings]int64
	Costs   map[int64]int64
	// Extreme is the costliest run that finished, or for a minimum the cheapest.
	Extreme *Run
	// Refuting is the most extreme run that refutes the claim. Missing is one that ended Missed, Leaving one that
	// left its goal again, and Hit one that ended AtHit.
	Refuting, Missing, Leaving, Hit *Run

	cost *system.Cost
	paid float64 // by all runs together
	// cutCosts counts the runs that were cut by what they had cost.
	cutCosts map[int64]int64
}

func newTally(c *system.Cost) *Tally {
	return &Tally{cost: c, Costs: map[int64]int64{}, cutCosts: map[int64]int64{}}
}

func (t *Tally) add(run Run) {
	t.Runs++
	t.Steps += int64(run.Steps)
	t.Endings[run.Ending]++
	t.paid += float64(run.Cost)
	if run.Approximate {
		t.Approximate++
	}
	if run.Ending == AtHit {
		t.Hit = &run
	}
	if run.Ending == AtHit || t.cost == nil {
		return
	}
	if run.Ending == Finished {
		t.Costs[run.Cost]++
		t.keepExtreme(&t.Extreme, run)
	}
	if run.Ending == AtStepLimit || run.Ending == OutOfBounds {
		t.cutCosts[run.Cost]++
	}
	if run.Refutes(t.cost) {
		t.keepExtreme(&t.Refuting, run)
	}
	if run.Ending == Missed && t.Missing == nil {
		t.Missing = &run
	}
	if run.LeavesAt > 0 && t.Leaving == nil {
		t.Leaving = &run
	}
}

func (t *Tally) keepExtreme(kept **Run, run Run) {
	isMin := t.cost.Aggregate == system.Min
	if old := *kept; old == nil || isMin && run.Cost < old.Cost || !isMin && run.Cost > old.Cost {
		*kept = new(run)
	}
}

// Cut counts the runs that were not followed to their end.
func (t *Tally) Cut() int64 { return t.Endings[AtStepLimit] + t.Endings[OutOfBounds] }

// Mean is that of what the runs had cost when they ended, for those that were counted. There must be one.
func (t *Tally) Mean() float64 { return t.paid / float64(t.Runs-t.Endings[Uncounted]) }

// risk is the chance that an interval misses the true value.
const risk = 0.05

// MeanInterval returns Student's confidence interval for the Mean. No run may have missed its goal.
// If any was cut, only the low end bounds the figure.
func (t *Tally) MeanInterval() (low, high float64) {
	n, mean, squares := float64(t.Endings[Finished]+t.Cut()), t.Mean(), 0.0
	if n < 2 {
		return 0, math.Inf(1)
	}
	for _, costs := range []map[int64]int64{t.Costs, t.cutCosts} {
		for _, cost := range slices.Sorted(maps.Keys(costs)) {
			squares += float64(costs[cost]) * math.Pow(float64(cost)-mean, 2)
		}
	}
	// Past a million runs the quantile is the same to five digits, and harder to compute.
	freedom := min(n-1, 1e6)
	x := mathext.InvRegIncBeta(freedom/2, 0.5, risk)
	margin := math.Sqrt(freedom*(1-x)/x) * math.Sqrt(squares/(n-1)/n)
	return max(mean-margin, 0), mean + margin
}

// ChanceInterval returns the confidence interval of Clopper and Pearson for the chance that a run finishes.
// It allows for each run that was cut to have gone either way.
func (t *Tally) ChanceInterval() (low, high float64) {
	least := func(successes int64) float64 {
		if successes == 0 {
			return 0
		}
		return mathext.InvRegIncBeta(float64(successes), float64(t.Runs-successes+1), risk/2)
	}
	return least(t.Endings[Finished]), 1 - least(t.Endings[Missed])
}
