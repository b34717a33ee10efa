package arrange_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang/internal/symbolic/arrange"
)

func TestAnOrderHasEachFieldOnce(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 3))
		widths := make([]int, seed%25)
		for i := range widths {
			widths[i] = 1 + random.IntN(9)
		}
		g := arrange.New(widths, func(int) {})
		for range random.IntN(2*len(widths) + 1) {
			g.Tie([]int{random.IntN(len(widths))}, random.Perm(len(widths))[:random.IntN(min(len(widths), 6))])
		}
		order := g.Order(random.Perm(len(widths))[:len(widths)/2])
		if !slices.Equal(slices.Sorted(slices.Values(order)), slices.Sorted(slices.Values(random.Perm(len(widths))))) {
			t.Fatalf("seed %d: the order is %v", seed, order)
		}
	}
}

func TestTheFieldsOfAProcessComeTogetherThoughAllShareOne(t *testing.T) {
	const processes, each, shared = 12, 4, 12 * 4
	for seed := range uint64(10) {
		// Field name[i] belongs to process i / each.
		name := rand.New(rand.NewPCG(seed, 4)).Perm(shared + 1)
		g := arrange.New(slices.Repeat([]int{2}, shared+1), func(int) {})
		for i := range shared {
			g.Tie(name[i:i+1], []int{name[i/each*each+(i+1)%each], name[shared]})
		}
		var owners []int
		for _, field := range g.Order(nil) {
			if field != name[shared] {
				owners = append(owners, slices.Index(name, field)/each)
			}
		}
		if len(slices.Compact(slices.Clone(owners))) != processes {
			t.Errorf("seed %d: the fields belong to %v", seed, owners)
		}
	}
}
