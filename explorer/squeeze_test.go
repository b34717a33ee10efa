package explorer

import (
	"fmt"
	"testing"
)

func TestSqueezedStatesAreFoundReadAndSavedAsTheyWere(t *testing.T) {
	for _, bytes := range []int{leastSqueezedBytes, 49, 64, 65, 150} {
		t.Run(fmt.Sprint(bytes, " bytes"), func(t *testing.T) {
			toy := tangle(bytes, 30000, 1)
			toy.sparse = true
			plain := int64(30000 * bytes)
			options := Options{Memory: 2 * plain, Checkpoint: open(t, t.TempDir())}
			s := newSearch(t.Context(), toy.info(), toy, toyWatches, options)
			got := finish(t, toy, s)
			wantTruth(t, toy, got)
			if strides := s.store.shards[0].strides; s.store.spilled || len(strides) == 0 || int(strides[0]) >= bytes {
				t.Errorf("spilled: %v, with strides %v", s.store.spilled, strides)
			}
			wantSame(t, "saved", explore(t, toy, toyWatches, options), got)
			wantSame(t, "spilled", explore(t, toy, toyWatches, Options{Memory: plain/3 + 200<<10, Scratch: t.TempDir()}), got)
			g := build(t, toy, Options{Memory: 3*plain + 4<<20})
			wantEdges(t, toy, g, orderOf(toy, g))
		})
	}
}
