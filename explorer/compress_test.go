package explorer

import (
	"fmt"
	"testing"
)

func TestCompressedStatesAreFoundReadAndSavedAsTheyWere(t *testing.T) {
	for _, bytes := range []int{33, 49, 64, 65, 150} {
		t.Run(fmt.Sprint(bytes, " bytes"), func(t *testing.T) {
			toy := tangle(bytes, 30000, 1)
			toy.sparse = true
			plain := int64(30000 * bytes)
			options := Options{Memory: 2 * plain, Checkpoint: open(t, t.TempDir())}
			s := toy.search(t.Context(), toyWatches, options)
			got := finish(t, toy, s)
			wantTruth(t, toy, got)
			if stored := s.store.StoredBytes(0, 0); s.store.Spilled() || stored >= bytes {
				t.Errorf("spilled: %v, with a first state of %d bytes", s.store.Spilled(), stored)
			}
			wantSame(t, "saved", explore(t, toy, toyWatches, options), got)
			spilling := Options{Memory: plain/3 + 200<<10, Scratch: t.TempDir()}
			wantSame(t, "spilled", explore(t, toy, toyWatches, spilling), got)
			g := build(t, toy, Options{Memory: 3*plain + 4<<20})
			wantEdges(t, toy, g, orderOf(toy, g))
		})
	}
}
