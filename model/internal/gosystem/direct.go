package gosystem

import (
	"context"
	"slices"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/system"
)

// moveDirectly is the inner loop of a safety search. It runs several effects
// before it packs their results, since a processor is slow to read a word just
// after one of its bytes was written.
func (w *worker[S]) moveDirectly(ctx context.Context) {
	rules, results, made := w.rules, w.results, 0
	for i := range rules {
		rule := &rules[i]
		if !rule.Guard(&w.eval.source.State) {
			continue
		}
		for more := true; more; more = w.turn.Forked() && w.nextChoices(ctx) {
			next := &results[made].State
			*next = w.eval.pristine.State
			w.turn.Rewind()
			rule.Effect(next, &w.turn)
			if w.turn.Dropped() {
				continue
			}
			w.noteEnabled(&rule.RuleInfo)
			made++
			if made == len(results) {
				w.packResults(results)
				made = 0
			}
		}
	}
	w.packResults(results[:made])
}

// packResults adds an edge for each result. If one leaves its domain it panics, so
// that the source is expanded again, carefully.
func (w *worker[S]) packResults(results []packing.Cell[S]) {
	b, before, source := &w.out.batch, w.eval.pristine.Bytes(), w.eval.packed
	b.Transitions += len(results)
	if len(source) == 1 {
		targets, done := packing.PatchOneWord(w.eval.packing, before, source[0], results, w.view.Loops, b.Targets)
		if done {
			b.Targets = targets
			return
		}
	}
	end := len(b.Targets)
	targets := slices.Grow(b.Targets, len(results)*len(source))
	for i := range results {
		target := targets[end : end+len(source)]
		copy(target, source)
		outcome := w.eval.packing.Patch(before, results[i].Bytes(), target)
		switch outcome {
		case packing.Unchanged:
			if !w.view.Loops {
				continue
			}
		case packing.NeedsCheck:
			w.eval.next = results[i]
			problem := w.checkAndPack(before, target, system.Position{})
			if problem != nil {
				panic("a field left its Domain")
			}
		}
		end += len(source)
	}
	b.Targets = targets[:end]
}
