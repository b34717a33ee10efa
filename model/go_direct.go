package model

import (
	"context"
	"slices"
)

// moveDirectly is the inner loop of a safety search. It runs several effects
// before it packs their results, since a processor is slow to read a word just
// after one of its bytes was written.
func (w *goWorker[S]) moveDirectly(ctx context.Context) {
	rules, results, made := w.rules, w.results, 0
	for i := range rules {
		rule := &rules[i]
		if !rule.guard(&w.source.state) {
			continue
		}
		for {
			next := &results[made].state
			*next = w.pristine.state
			w.turn.rewind()
			if rule.effect(next, &w.turn); !w.turn.dropped {
				w.enabled(rule)
				if made++; made == len(results) {
					w.packResults(results)
					made = 0
				}
			}
			if len(w.turn.forks) == 0 || !w.more(ctx) {
				break
			}
		}
	}
	w.packResults(results[:made])
}

func (w *goWorker[S]) packResults(results []cell[S]) {
	before, source, end := w.pristine.bytes(), w.packed, len(w.batch.Targets)
	targets := slices.Grow(w.batch.Targets, len(results)*len(source))
	for i := range results {
		target := targets[end : end+len(source)]
		if target[0] = source[0]; len(source) > 1 { // one word is not worth a call
			copy(target, source)
		}
		switch w.packing.patch(before, results[i].bytes(), target) {
		case unchanged:
			if !w.view.Loops {
				continue
			}
		case doubtful:
			if w.next = results[i]; w.packClosely(before, target, Position{}) != nil {
				panic("a field left its Domain")
			}
		}
		end += len(source)
	}
	w.batch.Targets = targets[:end]
	w.batch.Transitions += len(results)
}
