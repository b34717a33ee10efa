package machine

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang/internal/lower"
)

const independence kinds = 1<<lower.Private | 1<<lower.Shared

// A candidate is a settled process, whose edges may be followed alone.
type candidate struct {
	process    int
	first, end int // its edges in the batch
	ordinary   bool
	shared     bool
}

// consider adds the edges from first to end, one or none, to their process's candidacy.
func (w *worker) consider(notes []uint64, first, end int) {
	for event := range w.each(notes) {
		if 1<<event.Kind&independence == 0 {
			continue
		}
		if n := len(w.candidates); n == 0 || w.candidates[n-1].process != event.Mover.Process {
			w.candidates = append(w.candidates, candidate{process: event.Mover.Process, first: first})
		}
		c := &w.candidates[len(w.candidates)-1]
		c.end, c.ordinary, c.shared = end, c.ordinary || !event.Mover.Optional, c.shared || event.Kind == lower.Shared
	}
}

// reorder keeps, of the batch's edges from first to end, just those of the
// candidate with the fewest, if one will do. It returns where they now end.
func (w *worker) reorder(source model.State, first, end int) int {
	words, targets, best := len(source), w.batch.Targets, candidate{first: first, end: end}
	for _, c := range w.candidates {
		for edge := c.first; edge < c.end && c.ordinary && !c.shared && c.end-c.first < best.end-best.first; edge++ {
			if w.layout.Progress(source, targets[edge*words:][:words]) {
				best = c
			}
		}
	}
	w.candidates = w.candidates[:0]
	copy(targets[first*words:], targets[best.first*words:best.end*words])
	w.batch.Transitions -= end - first - (best.end - best.first)
	return first + best.end - best.first
}

func (w *worker) Represent(state model.State) error {
	if w.chooser != nil {
		w.chooser.Represent(state)
	}
	return nil
}

// reductions returns those that a view allows and that keep its verdicts.
func (s *system) reductions(view model.View) model.Reductions {
	safety := !view.Labels && !view.Loops && !slices.ContainsFunc(view.Claims, func(claim int) bool { return s.info.Claims[claim].Kind >= model.Temporal })
	return model.Reductions{Symmetry: safety && view.Reduce.Symmetry, Order: safety && view.Reduce.Order && s.layout.MayReorder(view.Claims)}
}
