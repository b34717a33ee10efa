package machine

import (
	"iter"
	"slices"

	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/wasm"
)

// Compiled code tells what happened on an edge by notes in a log. A note is the number
// of an event, followed by that event's arguments.

// kinds is a set of event kinds.
type kinds uint32

const (
	// An edge with one of these has no target.
	aborted kinds = 1<<lower.Erred | 1<<lower.Overflowed | 1<<lower.Clashed | 1<<lower.Outgrew |
		abandoned | impossible
	abandoned  kinds = 1 << lower.Abandoned
	impossible kinds = 1 << lower.Impossible
	failed     kinds = 1 << lower.Failed
	drewShare  kinds = 1 << lower.DrewShare
	cut        kinds = 1 << lower.Cut
)

// A reader takes a log's notes an edge at a time.
type reader struct {
	wasm.Log
	summaries []eventSummary
}

// take returns the notes of the next edge, with their headers reduced to the
// number of the event, so that equal notes are equal words.
func (r *reader) take(edge int) (notes []uint64, found kinds) {
	header, end := r.Header(edge), 0
	for end < len(r.Words) && uint32(r.Words[end]>>32) == header {
		event := uint32(r.Words[end])
		r.Words[end] = uint64(event)
		found |= 1 << r.summaries[event].kind
		end += 1 + int(r.summaries[event].words)
	}
	notes, r.Words = r.Words[:end], r.Words[end:]
	return notes, found
}

// each yields the events that take returned, with their arguments.
func (p *program) each(notes []uint64) iter.Seq2[*lower.Event, []uint64] {
	return func(yield func(*lower.Event, []uint64) bool) {
		for len(notes) > 0 {
			event := p.events[notes[0]]
			more := yield(event, notes[1:1+event.Words])
			if !more {
				return
			}
			notes = notes[1+event.Words:]
		}
	}
}

// An edgeReader takes each edge's notes from both the step and its amendment.
type edgeReader struct {
	step, after reader
	joined      []uint64
}

// take is valid until the next one.
func (r *edgeReader) take(edge int) ([]uint64, kinds) {
	notes, found := r.step.take(edge)
	if len(r.after.Words) == 0 {
		return notes, found
	}
	later, more := r.after.take(edge)
	if more == 0 || found&aborted != 0 {
		// An aborted edge has no target, so whatever was made of that means nothing.
		return notes, found
	}
	r.joined = append(append(r.joined[:0], notes...), later...)
	return r.joined, found | more
}

// sortShares sorts the weights that an edge drew, in place. Only their product counts, so
// n biased coins then need n+1 labels, and not one for each of their outcomes.
func (w *worker) sortShares(notes []uint64) {
	var room [32]*[2]uint64
	shares := room[:0]
	for at := 0; at < len(notes); at += 1 + int(w.summaries[notes[at]].words) {
		if lower.EventKind(w.summaries[notes[at]].kind) != lower.DrewShare {
			continue
		}
		shares = append(shares, (*[2]uint64)(notes[at+1:]))
		for i := len(shares) - 1; i > 0 && slices.Compare(shares[i][:], shares[i-1][:]) < 0; i-- {
			*shares[i], *shares[i-1] = *shares[i-1], *shares[i]
		}
	}
}
