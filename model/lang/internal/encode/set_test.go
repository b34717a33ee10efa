package encode_test

import (
	"slices"
	"testing"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/lang/internal/typed"
)

// Close members make masks and distant ones make lists, so every pair of forms meets.
var candidates = []int64{-1000, -1, 0, 3, 62, 64, 1 << 40}

// subset returns the candidates whose bits are set.
func subset(which int) (members []int64) {
	for i, member := range candidates {
		if which>>i&1 != 0 {
			members = append(members, member)
		}
	}
	return members
}

func TestSetsAgreeWithBitArithmetic(t *testing.T) {
	for x := 0; x < 1<<len(candidates); x += 3 {
		for y := range 1 << len(candidates) {
			e := emit.New(emit.LimitsOf(t.Context()))
			a, b := encode.SetOfInts(e, subset(x)), encode.SetOfInts(e, subset(y))
			expect := func(operator string, set encode.Value, want int) {
				if got := encode.Members(e, set); !slices.Equal(got, subset(want)) {
					t.Fatalf("%v %s %v is %v, want %v", subset(x), operator, subset(y), got, subset(want))
				}
			}
			expect("+", encode.Union(e, a, b), x|y)
			expect("&", encode.Intersection(e, a, b), x&y)
			expect("-", encode.Difference(e, a, b), x&^y)
			// Sets are ordered by their greatest members, as numbers are by their highest bits.
			if encode.Equal(e, a, b) != core.Bool(x == y) || encode.Less(e, a, b) != core.Bool(x < y) {
				t.Fatalf("%v and %v compare wrongly", subset(x), subset(y))
			}
		}
	}
}

func TestEachSetHasOneCodeThatDecodesToIt(t *testing.T) {
	e := emit.New(emit.LimitsOf(t.Context()))
	sizes := sizing.NewTable([]int{0, 1<<10 - 1, -41, len(candidates)}, nil, 0)
	setOfInts := &typed.Type{Kind: typed.Set, Elem: &typed.Type{Kind: typed.Int}}
	c := encode.NewTypes(e, nil).Stored(setOfInts, "s", "s", sizes)
	for which := range 1 << len(candidates) {
		members := subset(which)
		set := encode.SetOfInts(e, members)
		c.Check(e, set)
		code := encode.Words(c.Pack(e, set))
		if got := encode.Members(e, c.UnpackWords(e, code)); !slices.Equal(got, members) {
			t.Errorf("%v decodes to %v", members, got)
		}
		slices.Reverse(members)
		if other := encode.Words(c.Pack(e, encode.SetOfInts(e, members))); !slices.Equal(code, other) {
			t.Errorf("%v has the codes %x and %x", members, code, other)
		}
	}
}
