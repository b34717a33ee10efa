// Package symbolic finds the reachable states of a model as a decision diagram. It takes the watches of package
// explorer, and ends where an explicit search without reductions would, with the same counts and paths as short.
//
// Saturation finds all states quickly, but not their distances. Breadth-first layers find those, and are much slower.
// So saturation does most of the work, and the layers take over once it has met a state that ends the search. They
// always get a small share, since saturation may never come to a violation near the start of a huge system.
package symbolic

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

// A Question is what a search is asked.
type Question struct {
	// Properties are those of a system.View.
	Properties []int
	Watches    []explorer.Watch
	// Paths says, for each watch, whether its hit needs a shortest path.
	Paths []bool
}

// Options say what a search may use. No result depends on them.
type Options struct {
	// Memory limits the bytes spent on diagrams; 0 means no limit.
	Memory int64
	// Pace, if set, is called first, and then after each millisecond or so of work, at points that depend only on the
	// system and the question. It may take its time. It returns the limit that replaces Memory, or an error that ends
	// the search.
	Pace func(Progress) (memory int64, err error)
}

// Progress is how far a search has come.
type Progress struct {
	// Work counts the steps of the diagrams' operations.
	Work int64
	// Encoding is the part of that which went into encoding the system. Its steps are slower.
	Encoding int64
	// States is how many states are known to be reachable. It lags behind, since counting takes time.
	States        *big.Int
	Nodes, Memory int64
}

// A Result is what a search found.
type Result struct {
	// System has the layout of the states, which may be wider than the one that the search began with.
	System system.System
	// End is Complete, Stopped or, beside an error, Unfinished.
	End explorer.End
	// Hits has, for each watch, a hit or nil.
	Hits []*Hit
	// States counts the states found, and Transitions the successors of those that were judged.
	// An unfinished search has no Transitions.
	States, Transitions *big.Int
	HasStart            bool
	// Depth is the greatest depth whose layer was judged, or -1. Saturated says that the states past it were too.
	Depth     int
	Saturated bool
	// Status has Cut, and the bits that a watch names, if a judged state has them. A cut start gives Cut too.
	Status system.Status
	// Fired, of a complete search, says of each of Info.Actions whether it is ever enabled, and then of each
	// premise whether it is met.
	Fired []bool
}

// A Hit is a reachable state that a watch matched.
type Hit struct {
	// State is nil for a failure on the way to a start state.
	State system.State
	// Path leads from a start state to State, and no hit of the watch has a shorter one. It is nil if it was not
	// wanted, or if the search was ended first.
	Path []system.State
	// Forks, as for system.Following, lead to the first state of Path, or to the failure of a start.
	Forks []int64

	pastLayers bool // saturation found it, and no judged layer hits the watch
}

// Search explores a system. The result is never nil: beside an error, such as that of the context, a *memory.Error or
// a *system.Unsupported, it has what was found until then.
func Search(ctx context.Context, sys system.System, question Question, options Options) (*Result, error) {
	meter := newMeter(ctx, options)
	var best *Result // of the layouts so far
	sampled := true
	for {
		s := &search{
			Question: question, meter: meter, sampled: sampled,
			result: &Result{System: sys, Hits: make([]*Hit, len(question.Watches)), Depth: -1},
		}
		err := s.run(ctx)
		if err == nil {
			return s.result, nil
		}
		if best == nil || !best.tellsMore(s.result) {
			best = s.result
		}
		if outgrown, is := errors.AsType[*system.Outgrown](err); is {
			sys, err = s.wider(ctx, outgrown)
		}
		if errors.Is(err, system.ErrUnsampled) {
			sampled, err = false, nil // the same layout again, with room for every content of its links
		}
		if errors.Is(err, bdd.ErrFull) {
			err = &memory.Error{Work: "adding to the largest table of diagrams"}
		}
		if err != nil {
			best.States = meter.states
			return best, err
		}
	}
}

// tellsMore compares two unfinished results by their hits, then by their paths, and then by their depths.
func (r *Result) tellsMore(other *Result) bool {
	worth := func(r *Result) []int {
		var hits, paths int
		for _, hit := range r.Hits {
			if hit != nil {
				hits++
				paths += min(len(hit.Path), 1)
			}
		}
		return []int{hits, paths, r.Depth}
	}
	return slices.Compare(worth(r), worth(other)) > 0
}
