package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// Two movers of one step may not assign the same place. A Go function shows only
// the assignments that change something, so "x = false" on a false x leaves no
// sign. It matters if another mover changes x. Each effect is therefore run again
// with each such change in place, to see whether it overwrites the change.

// An overwrite is a branch that assigns a place its old value, while a branch of
// another process changes that place.
type overwrite struct {
	changer, overwriter int // indices into branches
	place               *place
}

// findOverwrites lists the overwrites among the current branches.
func (w *goWorker[S]) findOverwrites(ctx context.Context) {
	w.overwrites = w.overwrites[:0]
	for _, own := range w.offers {
		for changer := own.first; changer < own.end && !w.interrupted(ctx); changer++ {
			if w.branches[changer].problem == nil {
				w.findOverwritesOf(changer, own)
			}
		}
	}
}

func (w *goWorker[S]) findOverwritesOf(changer int, own offer) {
	target := w.target(&w.branches[changer])
	w.packing.unpack(target, w.changed.bytes())
	for i := range w.packing.places {
		place := &w.packing.places[i]
		if !place.differs(target, w.packed) {
			continue
		}
		for _, others := range w.offers {
			for other := others.first; other < others.end && others != own; other++ {
				b := &w.branches[other]
				if b.problem == nil && !place.differs(w.target(b), w.packed) && w.wouldOverwrite(b, place) {
					w.overwrites = append(w.overwrites, overwrite{changer, other, place})
				}
			}
		}
	}
}

// wouldOverwrite runs a branch on the source with one place taken from changed.
// No run need reach that state, so a panic there is no error.
func (w *goWorker[S]) wouldOverwrite(b *branch, place *place) (overwritten bool) {
	w.next = w.pristine
	next, changed := w.next.bytes(), w.changed.bytes()
	copy(next[place.firstByte:place.endByte], changed[place.firstByte:])
	w.rerun.repeat(b.forks)
	defer func() {
		_ = recover()
		for i := place.firstByte; i < place.endByte; i++ {
			overwritten = overwritten || next[i] != changed[i] && w.shape.leafAt[i] >= 0
		}
	}()
	w.ruleOf(b).effect(&w.next.state, &w.rerun)
	return false
}

// overwriteAmongMovers returns the error of a step whose movers have an overwrite.
func (w *goWorker[S]) overwriteAmongMovers() *system.Problem {
	for _, o := range w.overwrites {
		if slices.Contains(w.movers, o.changer) && slices.Contains(w.movers, o.overwriter) {
			changer, overwriter := w.ruleOf(&w.branches[o.changer]), w.ruleOf(&w.branches[o.overwriter])
			return &system.Problem{Property: system.RunTimeError, At: overwriter.at, Message: fmt.Sprintf(
				"two processes assign %[1]s in one step: %[2]s would overwrite the change of %[3]s; "+
					"if %[2]s assigns it only under a condition on %[1]s, move that condition to its guard",
				o.place.name, overwriter.name, changer.name)}
		}
	}
	return nil
}
