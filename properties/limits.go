package properties

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// grace is how long a check may go on after its context ends, to show the runs that
// it found in time. It leaves the rest of a second for the report.
const grace = 500 * time.Millisecond

// outlast returns a context that ends a grace after the given one.
func outlast(ctx context.Context) (context.Context, context.CancelFunc) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return lasting, func() {
		forget()
		cancel()
	}
}

// StopOf returns the limit or signal that an error from work under ctx stands for,
// with the reason to show. For any other error it returns Finished. A context that is
// cancelled with a memory.Shortage as its cause has run out of memory.
func StopOf(ctx context.Context, err error) (stop Stop, reason string) {
	if ended := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded); ended && ctx.Err() != nil {
		// The error may be that of a derived context, which does not know why it ended.
		err = errors.Join(ctx.Err(), context.Cause(ctx))
	}
	switch shortage := memory.Shortage(err); {
	case shortage != nil:
		return OutOfMemory, memoryReason(shortage)
	case errors.Is(err, context.DeadlineExceeded):
		stop = OutOfTime
	case errors.Is(err, context.Canceled):
		stop = Interrupted
	}
	return stop, stop.Reason()
}

// Unchecked returns the report for an instance that could not even be built, if err
// stands for a limit or a signal as in StopOf. Otherwise it returns nil.
func Unchecked(ctx context.Context, err error) *Report {
	stop, reason := StopOf(ctx, err)
	if stop == Finished {
		return nil
	}
	report := &Report{Depth: -1, Stopped: stop, Results: []Result{}}
	if reason != stop.Reason() {
		report.Results = []Result{{Name: LimitProperty, Kind: LimitProperty, Reason: reason}}
	}
	return report
}

// stopFor notes and returns the stop that an error stands for, if any.
func (c *checker) stopFor(err error) Stop {
	stop, reason := StopOf(c.ctx, err)
	if stop != Finished {
		c.report.Stopped, c.stopReason = stop, reason
	}
	return stop
}

// stop notes why the check leaves something open.
func (c *checker) stop(stop Stop) {
	switch stop {
	case Interrupted:
		c.stopFor(context.Canceled)
	case OutOfDisk:
		c.report.Stopped, c.stopReason = stop, c.diskReason()
	default:
		c.report.Stopped, c.stopReason = stop, stop.Reason()
	}
}

// foundViolation keeps a violation that stands if a limit ends the check before its
// run is told.
func (c *checker) foundViolation(claim int) {
	if _, known := c.refuted[claim]; !known {
		c.refuted[claim] = Result{Verdict: Violated, Reason: untold}
	}
}

const untold = "a violation was found, but the check was stopped before its run could be shown"

// foundHits keeps the counts and the violations of a search, as foundViolation does.
// Its watches are those that c.watches gives for the claims.
func (c *checker) foundHits(claims []int, result *explorer.Result) {
	if r := c.report; r.States == 0 && r.Simulation == nil {
		r.States, r.Transitions, r.Depth = result.States, result.Transitions, result.Depth
	}
	// An atom that could not be evaluated may hit a watch, and shows nothing.
	failed := slices.ContainsFunc(result.Hits[len(claims):], func(hit *explorer.Hit) bool { return hit != nil })
	for i, claim := range slices.Concat(claims, mishaps) {
		if result.Hits[i] != nil && (claim == system.RunTimeError || c.refutable(claim) && !failed) {
			c.foundViolation(claim)
		}
	}
}
