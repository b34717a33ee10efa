package alternate

// The shares have two aims. Where diagrams do not help, they should add less than a third to the explicit engine's
// time. Where they do, the explicit engine should add no more than twice their time, or a second.
const (
	// firstMark is the work past which a search counts as large.
	firstMark  Work    = 2.5e8
	markGrowth float64 = 1.125

	// leastShare is the part of the explicit engine's work so far that the symbolic one always gets.
	leastShare = 0.08
	// expectedShare is the part that it gets of the work which the explicit engine is known to have before it.
	expectedShare = 0.16
	// forecastShare is less, since a forecast may be too high.
	forecastShare = 0.11
	// mostShare bounds those, since a violation may end the explicit search at any time.
	mostShare = 3

	// hopeless is how many times its work so far the explicit engine must have before it, to be the one that gives
	// way when memory is short.
	hopeless = 16

	// trialWork is what the symbolic engine needs to get an idea of the size of most models.
	trialWork = firstMark
	// lastTrialWork is what it gets once the explicit engine has given up. A limit should not take long to report.
	lastTrialWork = 8 * trialWork
)

// allowance is all the work that the symbolic engine may have done by the end of this turn.
func (r *referee) allowance() Work {
	if r.Known > 0 {
		return expectedShare * max(r.Known, r.mark)
	}
	share := max(leastShare*r.mark, expectedShare*r.status.Expected, forecastShare*r.forecast)
	return min(share, mostShare*r.mark)
}

func (r *referee) isHopeless() bool { return max(r.Known, r.status.Expected) > hopeless*r.mark }

// deservesTrial says that the explicit engine should make room for a symbolic one that it has crowded out early.
// With a disk it may never run out of room, and the diagrams would then get no other chance.
func (r *referee) deservesTrial() bool {
	return r.isHopeless() || r.status.Work < trialWork && r.forecast > 0
}
