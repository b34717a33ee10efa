package explorer

import (
	"context"
	"errors"

	"github.com/mc/mc/explorer/internal/disk"
	"github.com/mc/mc/explorer/memory"
)

// End says why a search ended.
type End uint8

// The ends of a search. After any but Complete, states may be missing.
const (
	Unfinished  End = iota
	Complete        // every reachable state was expanded
	Stopped         // by its watches
	Capped          // by Options.MaxStates
	TimedOut        // the context's deadline passed
	Interrupted     // the context was cancelled
	OutOfMemory
	OutOfDisk
)

func (e End) String() string {
	return [...]string{"unfinished", "complete", "stopped", "capped", "time", "interrupt", "memory", "disk"}[e]
}

// An endError is an End as an error, so that it can be returned from deep in a search.
type endError End

func (e endError) Error() string { return "the search ended: " + End(e).String() }

func (e End) asError() error {
	switch e {
	case TimedOut:
		return context.DeadlineExceeded
	case Interrupted:
		return context.Canceled
	}
	return endError(e)
}

// endFor returns the End that an error stands for, or else Unfinished.
func endFor(err error) End {
	if err == nil {
		return Unfinished
	}
	var end endError
	switch {
	case errors.As(err, &end):
		return End(end)
	case memory.Shortage(err) != nil:
		return OutOfMemory
	case disk.IsFull(err):
		return OutOfDisk
	case errors.Is(err, context.DeadlineExceeded):
		return TimedOut
	case errors.Is(err, context.Canceled):
		return Interrupted
	}
	return Unfinished
}
