package model

import (
	"context"
	"math/bits"
	"slices"

	"github.com/mc/mc/model/system"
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
	if len(w.packed) == 1 && w.packNarrowResults(results) {
		return
	}
	before, source, end := w.pristine.bytes(), w.packed, len(w.batch.Targets)
	targets := slices.Grow(w.batch.Targets, len(results)*len(source))
	for i := range results {
		target := targets[end : end+len(source)]
		copy(target, source)
		switch w.packing.patch(before, results[i].bytes(), target) {
		case unchanged:
			if !w.view.Loops {
				continue
			}
		case doubtful:
			if w.next = results[i]; w.packClosely(before, target, system.Position{}) != nil {
				panic("a field left its Domain")
			}
		}
		end += len(source)
	}
	w.batch.Targets = targets[:end]
	w.batch.Transitions += len(results)
}

// packNarrowResults is packResults with the target in a register, for a state of
// one word. It adds nothing, and returns false, if a change takes a closer look.
func (w *goWorker[S]) packNarrowResults(results []cell[S]) bool {
	before, source, end := w.pristine.bytes(), w.packed[0], len(w.batch.Targets)
	targets := slices.Grow(w.batch.Targets, len(results))[:end+len(results)]
	masks, slots, loops := w.packing.masks, w.packing.slots, w.view.Loops
	for r := range results {
		target, after := source, results[r].bytes()
		for i, mask := range masks {
			now := word(after, i)
			for changed := (word(before, i) ^ now) & mask; changed != 0; {
				shift := uint(bits.TrailingZeros64(changed)) & 56
				s := &slots[uint(8*i)+shift>>3]
				if s.doubts(uint8(now >> shift)) {
					return false
				}
				target ^= uint64(uint8(changed>>shift)) << (s.offset & 63)
				changed &^= 0xff << shift
			}
		}
		if targets[end] = target; target != source || loops {
			end++
		}
	}
	w.batch.Targets = targets[:end]
	w.batch.Transitions += len(results)
	return true
}
