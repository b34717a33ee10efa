package explorer

import (
	"github.com/mc/mc/explorer/internal/store"
	"github.com/mc/mc/model/system"
)

// Options say what a search may use. States, their order, hits and paths do not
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
	// Pace, if set, is called between rounds, while all threads rest. It may take its time, and an error from it
	// ends the search. Where the calls fall depends on the other options, but there is one at the end of each level.
	// It is not for a Cluster.
	Pace func(Effort) error

	// Scratch, if set, is a folder to which states move when Memory is used up.
	Scratch string
	// Checkpoint, if set, saves the search at intervals, when its context ends and
	// when it is finished, and resumes it. States then spill to its folder, not to
	// Scratch.
	Checkpoint *Checkpoint
	// View is the one that the program was opened for. It tells the saved searches of one system apart.
	View system.View
	// Cluster, if set, shares the search. Workers and Memory are for each rank.
	Cluster *Cluster
	// Grow lets a search go on in a wider layout after system.Outgrown, if its program is a system.Widener and the
	// start states fit. See Result.Widening.
	Grow bool

	key    string        // of a search that goes on from another, whose name it keeps
	policy *store.Policy // set by tests
}

// An Effort is what a search has spent so far.
type Effort struct {
	// Work counts start states, states expanded and transitions.
	Work   int64
	Memory int64 // bytes
	// Depth is that of the level being expanded, or -1 among the start states, and LevelStates is its size.
	Depth       int
	LevelStates int64
}

// Progress is how far a search has come.
type Progress struct {
	States, Transitions, Frontier int64
	Depth                         int
	Memory                        int64 // bytes
	Spilled                       bool  // some states are on disk only
	// Widening says that the search is moving to a wider layout, and StartedAgain that it
	// could not take its states along.
	Widening, StartedAgain bool
}
