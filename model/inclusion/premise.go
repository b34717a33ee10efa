package inclusion

import (
	"context"
	"slices"

	"github.com/mc/mc/model/system"
)

// A property that observes nothing holds vacuously. Its one premise is that some step changes its mapping, or
// closes a call of its object.

// Met is that of system.PremiseWorker.
func (w *worker) Met() (met []bool) {
	if watching, ok := w.Worker.(system.PremiseWorker); ok {
		met = slices.Clone(watching.Met())
	}
	properties := w.program.info.Properties
	met = append(met, slices.Repeat([]bool{true}, countPremises(properties)-len(met))...)
	for _, f := range w.followers {
		if len(properties[f.property].Premises) > 0 {
			met[countPremises(properties[:f.property])] = f.premiseMet
		}
	}
	return met
}

func countPremises(properties []system.Property) (count int) {
	for _, property := range properties {
		count += len(property.Premises)
	}
	return count
}

func (f *follower) closes(call system.Call) bool { return call.Responds && call.Object == f.Other }

// mayChange reports whether an edge of the batch changes the observation, or it cannot tell.
func (f *follower) mayChange(ctx context.Context, w *worker) bool {
	if w.bases == nil {
		return false
	}
	words, size := w.program.baseWords, f.Mapping.Words
	var pairs, observed []uint64
	for _, at := range f.changing(nil, w) {
		pairs = append(pairs, w.bases[int(at.source)*words:][:words]...)
		pairs = append(pairs, w.base.Targets[int(at.edge)*words:][:words]...)
	}
	for done := 0; done*words < len(pairs); done = len(observed) / size {
		some, _, _ := f.observer.Observe(ctx, pairs[done*words:])
		if len(some) == 0 {
			return true
		}
		observed = append(observed, some...)
	}
	for pair := range slices.Chunk(observed, 2*size) {
		// The words may differ where the values do not, in a hidden variable of a Go model.
		before, after := pair[:size], pair[size:]
		if !slices.Equal(before, after) && spell(f.Mapping.Decode(before)) != spell(f.Mapping.Decode(after)) {
			return true
		}
	}
	return false
}
