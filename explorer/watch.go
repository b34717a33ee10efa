package explorer

import (
	"iter"
	"slices"

	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/model/system"
)

// A Watch is something to look out for: a kind of state, or a system.Failure.
//
// A search ends early, at the end of a level, once a watch with Stop is hit, or
// once all the watches that are not Passive are hit, if there are any.
type Watch struct {
	// A state hits if it has every bit of Status and, unless Atom is
	// system.NoAtom, that atom has the value Want. One that cannot be evaluated has none.
	Status system.Status
	Atom   system.AtomID
	Want   bool

	// With Failure the fields above are ignored: the source of a system.Failure
	// of Property hits.
	Failure  bool
	Property int `json:"Claim"` // a saved search is named by a hash of its watches as JSON, so this key is fixed

	Stop bool
	// Passive watches, such as that for run-time errors, are no reason to go on
	// once all others are hit.
	Passive bool
}

// A Hit is a state of the least depth that a Watch matched. It is the same for any workers, ranks and resumes.
type Hit struct {
	// State is nil for a failure on the way to a start state.
	State system.State
	// Depth is the least number of steps from a start state, or -1 without State.
	Depth int
}

// mayHit rules out most batches quickly. Seen is the union of the batch's statuses.
func (w *Watch) mayHit(batch *system.Batch, seen system.Status, atomWords int) bool {
	switch {
	case w.Failure:
		return len(batch.Failures) > 0
	case seen&w.Status != w.Status:
		return false
	case w.Atom == system.NoAtom:
		return true
	}
	some, all := uint64(0), ^uint64(0)
	for i := int(w.Atom) / 64; i < len(batch.Atoms); i += atomWords {
		some |= batch.Atoms[i]
		all &= batch.Atoms[i]
	}
	bit := uint64(1) << (w.Atom % 64)
	return w.Want && some&bit != 0 || !w.Want && all&bit == 0
}

// hitsIn yields the sources of a batch that hit. A batch of start states has a source that is no state, and so can
// hit only by a failure.
func (w *Watch) hitsIn(batch *system.Batch, atomWords int, starting bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		switch {
		case w.Failure:
			for _, failure := range batch.Failures {
				if failure.Property == w.Property && !yield(failure.Source) {
					return
				}
			}
		case !starting:
			for i, status := range batch.Status[:len(batch.Ends)] {
				if status&w.Status != w.Status {
					continue
				}
				hit := w.Atom == system.NoAtom || w.Atom.In(batch.Atoms[i*atomWords:]) == w.Want
				if hit && !slices.ContainsFunc(batch.FailuresOf(i), w.losesAtom) && !yield(i) {
					return
				}
			}
		}
	}
}

// losesAtom reports whether a failure leaves the watch's atom without a value.
func (w *Watch) losesAtom(f system.Failure) bool { return f.InAtom && f.Atom == w.Atom }

// keepEarliest merges hits, one for each watch, into those that are known. These may be nil while there are none.
func keepEarliest(known, hits []*level.Entry) []*level.Entry {
	for i, hit := range hits {
		if hit == nil {
			continue
		}
		if known == nil {
			known = make([]*level.Entry, len(hits))
		}
		known[i] = level.Earlier(known[i], hit)
	}
	return known
}

// WatchesEnd reports whether the hits, one or nil for each watch, end a search.
// One that wants every state ends only by Stop.
func WatchesEnd[H any](watches []Watch, hits []*H, wantsAll bool) bool {
	anyHit, waiting := false, wantsAll
	for i := range watches {
		switch watch := &watches[i]; {
		case hits[i] != nil && watch.Stop:
			return true
		case watch.Passive:
		case hits[i] != nil:
			anyHit = true
		default:
			waiting = true
		}
	}
	return anyHit && !waiting
}
