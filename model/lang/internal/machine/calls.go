package machine

import (
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/system"
)

const called kinds = 1<<lower.Invoked | 1<<lower.Responded

// addCalls puts the calls among the notes of an edge into the batch.
func (w *worker) addCalls(edge int, notes []uint64) {
	first := len(w.callWords)
	for len(notes) > 0 {
		event := w.summaries[notes[0]]
		if 1<<event.kind&called != 0 {
			w.callWords = append(w.callWords, notes[:1+event.words]...)
		}
		notes = notes[1+event.words:]
	}
	w.batch.Calls = append(w.batch.Calls, system.EdgeCalls{Edge: edge, Packed: w.callWords[first:]})
}

// takeOnlyCalls puts the calls of all edges into the batch, if no move has any other note, and reports whether it has.
// An edge without notes then costs nothing.
func (w *worker) takeOnlyCalls() bool {
	log := &w.notes.step
	for at := 0; at < len(log.Words); {
		event := w.summaries[uint32(log.Words[at])]
		if 1<<event.kind&called == 0 {
			return false
		}
		at += 1 + int(event.words)
	}
	for len(log.Words) > 0 {
		edge := int((uint32(log.Words[0]>>32) - log.First) / log.Step)
		notes, _ := log.take(edge)
		w.batch.Calls = append(w.batch.Calls, system.EdgeCalls{Edge: edge, Packed: notes})
	}
	return true
}

// dropCalls takes those of the edges from first on out of the batch.
func (w *worker) dropCalls(first int) {
	calls := w.batch.Calls
	for len(calls) > 0 && calls[len(calls)-1].Edge >= first {
		calls = calls[:len(calls)-1]
	}
	w.batch.Calls = calls
}

// DecodeCalls is that of system.CallDecoder.
func (p *program) DecodeCalls(packed []uint64) (calls []system.Call) {
	for event, args := range p.each(packed) {
		calls = append(calls, callOf(event, event.Values(p.layout.Instance, args)))
	}
	return calls
}

func callOf(event *lower.Event, values []system.Value) system.Call {
	op := event.Operation
	call := system.Call{Process: event.Mover.Process, Object: op.Object.Name, Responds: event.Kind == lower.Responded}
	switch {
	case !call.Responds:
		call.Operation, call.Args = op.Name, values
	case op.Result != nil:
		call.Result = &values[0]
	}
	return call
}
