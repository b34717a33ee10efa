package explorer

import (
	"context"
	"errors"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// Options are the means of a search. States, their order, hits and paths do not
// depend on them.
type Options struct {
	// Workers is the number of threads, or 0 for one a core.
	Workers int
	// Memory limits the bytes spent on states and edges; 0 means no limit.
	Memory int64
	// MaxStates, unless 0, ends the search as Capped rather than expand a level
	// while more states than this are stored, or list more start states than this.
	MaxStates int64
	// Progress, if set, is called about ten times a second, by one goroutine at
	// a time.
	Progress func(Progress)

	// Scratch, if set, is a folder to which states move when Memory is used up.
	Scratch string
	// Checkpoint, if set, saves the search at intervals, when its context ends and
	// when it is finished, and resumes it. States then spill to its folder, not to
	// Scratch. View, that of the program, tells searches of one system apart.
	Checkpoint *Checkpoint
	View       system.View
	// Cluster, if set, shares the search. Workers and Memory are for each rank.
	Cluster *Cluster
}

// Progress is a moment in a search.
type Progress struct {
	States, Transitions, Frontier int64
	Depth                         int
	Memory                        int64 // bytes
	Spilled                       bool  // some states are on disk only
}

// A Watch is something to look out for: a kind of state, or a system.Failure.
// A search ends with the level in which a watch with Stop is hit, or in which
// the last watch without Passive is. If all are Passive, only Stop ends it.
type Watch struct {
	// A state hits if it has every bit of Status and, unless Atom is
	// system.NoAtom, that atom has the value Want.
	Status system.Status
	Atom   system.AtomID
	Want   bool

	// With Failure the fields above are ignored: the source of a system.Failure
	// of Property hits.
	Failure  bool
	Property int `json:"Claim"` // a checkpoint is named by a hash of its watches as JSON, so this key is fixed

	Stop bool
	// Passive watches, such as that for run-time errors, are no reason to go on
	// once all others are hit.
	Passive bool
}

// A Hit is the first state, in the order of the search, that a Watch matched.
type Hit struct {
	// State is nil for a failure on the way to a start state.
	State system.State
	// Depth is the least number of steps from a start state, or -1 without State.
	Depth int

	order int64 // within its level
}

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

// An endError carries an End up from where it was met.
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
	case isDiskFull(err):
		return OutOfDisk
	case errors.Is(err, context.DeadlineExceeded):
		return TimedOut
	case errors.Is(err, context.Canceled):
		return Interrupted
	}
	return Unfinished
}
