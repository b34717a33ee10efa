package machine

import (
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/system"
)

const independence kinds = 1<<lower.Private | 1<<lower.Shared

// A candidate is a process whose moves the others can neither enable nor disable in a
// state. Partial-order reduction may follow its edges alone.
type candidate struct {
	process    int
	first, end int  // its edges in the batch
	ordinary   bool // one of its moves is neither optional nor a timeout
	shared     bool // one of its moves touches what others, or the properties, use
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
		c.end = end
		c.ordinary = c.ordinary || !event.Mover.Optional
		c.shared = c.shared || event.Kind == lower.Shared
	}
}

// reorder keeps, of the batch's edges from first to end, just those of the
// candidate with the fewest, if one will do. It returns where they now end.
func (w *worker) reorder(source system.State, first, end int) int {
	words, targets := len(source), w.batch.Targets
	best := candidate{first: first, end: end}
	for _, c := range w.candidates {
		if !c.ordinary || c.shared {
			continue
		}
		for edge := c.first; edge < c.end && c.end-c.first < best.end-best.first; edge++ {
			// One edge must rise in the state order, so that no cycle puts the other processes
			// off for ever. During the trial there is no order, and edges are only recorded.
			if target := targets[edge*words:][:words]; w.stateOrder == nil {
				w.offered = append(append(w.offered, source...), target...)
			} else if w.stateOrder.Rises(source, target) {
				best = c
			}
		}
	}
	w.candidates = w.candidates[:0]
	if best.end-best.first < end-first {
		w.dropCalls(first) // the candidate makes none
	}
	copy(targets[first*words:], targets[best.first*words:best.end*words])
	w.batch.Transitions -= end - first - (best.end - best.first)
	return first + best.end - best.first
}

func (w *worker) Represent(state system.State) error {
	w.layout.ClearLeftOut(state)
	if w.chooser != nil {
		w.chooser.Represent(state)
	}
	return nil
}

// Asymmetry is what system.AsymmetryOf calls.
func (p *program) Asymmetry() *system.Asymmetry { return p.symmetry.Asymmetry }

// reductions returns those that a completed view allows and that keep its verdicts.
func (s *specSystem) reductions(view system.View) system.Reductions {
	needsGraph := func(property int) bool { return !s.info.Properties[property].Kind.IsSafety() }
	if view.Loops || slices.ContainsFunc(view.Properties, needsGraph) {
		hasFigures := reduce.HasFigures(s.layout.Instance, view.Properties)
		return system.Reductions{Symmetry: view.Reduce.Symmetry && hasFigures}
	}
	// Any move may change what is enabled, so none is invisible to a condition that asks.
	mayReorder := reduce.MayReorder(s.layout.Instance, view.Properties) && !s.layout.AsksEnabled(view.Properties)
	allowed := view.Reduce
	// Shared code has a link from every process, and would wait in vain for a message on each.
	allowed.Order = allowed.Order && mayReorder && s.member == nil
	return allowed
}

// The trial of partial-order reduction is some seeded walks.
const trialWalks, trialSteps, trialSamples = 4, 512, 512

// tryOrder orders states to suit the steps that the reduction would like to follow
// alone. It reports whether there are enough of those to pay for the notes.
func (p *program) tryOrder() (pays bool, err error) {
	w, err := p.worker()
	if err != nil {
		return false, err
	}
	defer w.engine.Close()
	ctx, cancel := p.trialContext()
	defer cancel()
	words, random := p.layout.Words, rand.New(rand.NewPCG(2, 2))
	var starts, samples []uint64
	// An error ends the trial. The search will meet it too, or does not need to.
	stopped := w.Start(ctx, func(b *system.Batch) bool {
		starts = slices.Clone(b.Targets)
		return false
	})
	failed := stopped != nil
	start := func() []uint64 { return starts[random.IntN(len(starts)/words)*words:][:words] }
	seen, offers := stateSet{}, 0
	for walk := 0; walk < trialWalks && len(starts) > 0 && !failed; walk++ {
		state := slices.Clone(start())
		for range trialSteps {
			w.offered = w.offered[:0]
			b, err := w.Expand(ctx, state)
			stopped = err
			failed = err != nil || len(b.Failures) > 0
			if failed {
				break
			}
			added := seen.add(state)
			if added && len(w.offered) > 0 {
				offers++
				samples = append(samples, w.offered[random.IntN(len(w.offered)/words/2)*2*words:][:2*words]...)
			}
			if b.Ends[0] == 0 {
				break
			}
			copy(state, b.Targets[random.IntN(int(b.Ends[0]))*words:])
		}
		if offers >= trialSamples {
			break
		}
	}
	if interrupted(stopped) {
		// Half a trial would give another order, and a checkpoint would then mix the two.
		return false, stopped
	}
	p.stateOrder = reduce.OrderStates(p.layout, samples)
	// A small search is over before a second compilation would be.
	return failed || len(seen) < probeStates || offers > len(seen)/100, nil
}
