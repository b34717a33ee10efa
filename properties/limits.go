package properties

import (
	"context"
	"errors"
	"time"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/properties/internal/retrace"
)

// grace is how long a check may go on after its context ends, to show the runs that
// it found in time. It leaves the rest of a second for the report.
const grace = 500 * time.Millisecond

// withGrace returns a context that ends a grace period after the given one.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() {
		forget()
		cancel()
	}
}

// StopOf returns the limit or signal that an error from work under ctx stands for,
// with the reason to show. For any other error it returns Finished. A context that is
// cancelled with a memory.Shortage as its cause has run out of memory.
func StopOf(ctx context.Context, err error) (stop Stop, reason string) {
	ended := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	if ended && ctx.Err() != nil {
		// The error may be that of a derived context, which does not know why it ended.
		err = errors.Join(ctx.Err(), context.Cause(ctx))
	}
	switch shortage := memory.Shortage(err); {
	case shortage != nil:
		return OutOfMemory, memoryReason(shortage)
	case errors.Is(err, retrace.ErrTooManySteps):
		return AtLimit, retrace.ErrTooManySteps.Error()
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
