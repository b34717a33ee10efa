package system

import "context"

// Arrivals is a set of classes of moves, a bit for each. The arrivals of a state name some of the
// classes that have an edge to it from the level before its own. The empty set is always right.
type Arrivals = uint32

// Asleep is no class under View.MarkAsleep, but the mark of an edge that sleeps.
const Asleep Arrivals = 1 << 31

// A Sleeper is a Worker that can leave out edges whose targets a breadth-first search finds by other
// edges. The moves that it leaves out in a state are that state's sleep set. Only View.Sleep gives one.
//
// Let an edge of class b lead from p to s, and one of class m from s to a new state t. If m commutes with b,
// then it can be taken first, so b also leads to t from the level of s. That has two uses:
//
//   - b is one of the arrivals of t, and so is m;
//   - if b is a higher class than m, then m sleeps in s.
//
// Of all edges into t from the level before, those of the highest class never sleep, since b would be higher
// still. So each state is found at its true depth, whichever edge gave each state its arrivals.
type Sleeper interface {
	Worker
	// ExpandAwake is Expand for states of one level, with the arrivals of each. Sleeping moves are run, and so
	// count in Transitions, Status, Failures and Fired, but may have no edge. It also sets Batch.Arrivals.
	ExpandAwake(ctx context.Context, states []uint64, arrivals []Arrivals) (*Batch, error)
}

// Sleeps reports whether the workers of a program are Sleepers, and may be used as such.
func Sleeps(p Program) bool {
	s, ok := p.(interface{ Sleeps() bool })
	return ok && s.Sleeps()
}
