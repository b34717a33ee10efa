package bitset_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/bitset"
)

func ExampleSet() {
	set := bitset.New(100)
	set.Add(70)
	set.Add(3)
	fmt.Println(slices.Collect(set.All()), set.Has(4))
	// Output: [3 70] false
}

func randomSet(random *rand.Rand, size int) (bitset.Set, []bool) {
	set, flags := bitset.Full(size), make([]bool, size)
	rarity := 1 + random.IntN(size+1)
	for n := range flags {
		flags[n] = random.IntN(rarity) == 0
		if !flags[n] {
			set.Remove(uint32(n))
		}
	}
	return set, flags
}

func TestOperationsAgreeWithFlags(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for size := range 200 {
		a, inA := randomSet(random, size)
		b, inB := randomSet(random, size)
		expect := func(name string, set bitset.Set, member func(n int) bool) (count int) {
			var want []uint32
			for n := range size {
				if member(n) {
					want = append(want, uint32(n))
				}
			}
			got := slices.Collect(set.All())
			if !slices.Equal(got, want) || set.Len() != len(want) {
				t.Fatalf("size %d: the %s is %v, of length %d; want %v", size, name, got, set.Len(), want)
			}
			return len(want)
		}
		union, common, rest := slices.Clone(a), slices.Clone(a), slices.Clone(a)
		union.Union(b)
		common.Intersect(b)
		rest.Invert(size)
		expect("complement", rest, func(n int) bool { return !inA[n] })
		either := expect("union", union, func(n int) bool { return inA[n] || inB[n] })
		both := expect("intersection", common, func(n int) bool { return inA[n] && inB[n] })
		if a.Overlaps(b) != (both > 0) || a.Contains(b) != (either == a.Len()) {
			t.Fatalf("size %d: Overlaps or Contains is wrong for %v and %v", size, a, b)
		}
		a.Reset(size + 1)
		a.Add(uint32(size))
		if a.Len() != 1 || !a.Has(uint32(size)) {
			t.Fatalf("size %d: Reset and Add leave %v", size, a)
		}
	}
}
