package explorer

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/mc/mc/model"
)

// An outcome is all that must not depend on the means of a search.
type outcome struct {
	End                         End
	States, Starts, Transitions int64
	Depth                       int
	Status                      model.Status
	Fired                       []bool
	Paths                       [][]uint64 // for each watch
}

func outcomeOf(toy *toy, r *Result) (outcome, error) {
	defer r.Close()
	o := outcome{r.End, r.States, r.Starts, r.Transitions, r.Depth, r.Status, r.Fired, make([][]uint64, len(r.Hits))}
	for i, hit := range r.Hits {
		if hit == nil {
			continue
		}
		path, err := r.Path(context.Background(), hit)
		if err != nil {
			return o, err
		}
		for _, state := range path {
			o.Paths[i] = append(o.Paths[i], toy.decode(state))
		}
	}
	return o, nil
}

func finish(t *testing.T, toy *toy, s *search) outcome {
	t.Helper()
	r, err := s.run()
	if err != nil {
		t.Fatal(err)
	}
	o, err := outcomeOf(toy, r)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func explore(t *testing.T, toy *toy, watches []Watch, options Options) outcome {
	t.Helper()
	return finish(t, toy, newSearch(t.Context(), toy.info(), toy, watches, options))
}

func wantSame(t *testing.T, what string, got, want outcome) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// wantTruth compares a complete search under toyWatches with the oracle.
func wantTruth(t *testing.T, toy *toy, got outcome) {
	t.Helper()
	depths, transitions := naive(toy)
	deepest := 0
	for _, depth := range depths {
		deepest = max(deepest, depth)
	}
	if got.End != Complete || got.States != int64(len(depths)) || got.Transitions != transitions || got.Depth != deepest {
		t.Fatalf("got %+v, want %d states, %d transitions, depth %d", got, len(depths), transitions, deepest)
	}
	stuck := func(x uint64) bool { return len(toy.next(x, nil)) == 0 }
	for i, hits := range []func(uint64) bool{toy.marked, stuck, toy.fails, nil} {
		shortest := 0
		for x, depth := range depths {
			if hits != nil && hits(x) && (shortest == 0 || depth+1 < shortest) {
				shortest = depth + 1
			}
		}
		path := got.Paths[i]
		if len(path) != shortest {
			t.Fatalf("watch %d: a path of %d states, want %d", i, len(path), shortest)
		}
		for j, x := range path {
			if j == 0 && !slices.Contains(toy.starts, x) || j > 0 && !slices.Contains(toy.next(path[j-1], nil), x) ||
				j == len(path)-1 && !hits(x) {
				t.Fatalf("watch %d: %v is no run to a hit", i, path)
			}
		}
	}
}

func TestAnyWidthAndWorkerCountAgreesWithTheOracle(t *testing.T) {
	for seed, bytes := range []int{3, 5, 8, 9, 16, 17, 24, 31, 45, 64, 131} {
		for _, size := range []uint64{1, 40, 30000} {
			t.Run(fmt.Sprint(bytes, " bytes, size ", size), func(t *testing.T) {
				toy := tangle(bytes, size, uint64(seed))
				want := explore(t, toy, toyWatches, Options{Workers: 1})
				wantTruth(t, toy, want)
				for _, workers := range []int{2, 7} {
					wantSame(t, fmt.Sprint(workers, " workers"), explore(t, toy, toyWatches, Options{Workers: workers}), want)
				}
			})
		}
	}
}
