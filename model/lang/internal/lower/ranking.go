package lower

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/system"
)

// A Ranking is a lexicographic order on states, which no cycle can follow all the
// way round. Any order is sound; the more steps rise in it, the more is reduced.
type Ranking struct {
	layout   *Layout
	measures []measure
}

// A measure is all copies of one variable, read as a number, or else the mail.
type measure struct {
	mask  []uint64 // nil for the mail
	falls bool     // smaller is later
}

// Rank returns an order in which most of some steps rise. Each is a source, then a target.
func (y *Layout) Rank(steps []uint64) *Ranking {
	var unranked []measure
	for _, k := range y.allKinds() {
		for _, decl := range k.decl.Vars {
			mask := make(bitSet, y.Words)
			for _, v := range y.variables[decl] {
				mask.add(v.offset, v.width)
			}
			if decl.Assigned {
				unranked = append(unranked, measure{mask: mask})
			}
		}
	}
	unranked = append(unranked, measure{})
	r, open := &Ranking{layout: y}, slices.Collect(slices.Chunk(steps, 2*y.Words))
	// Next comes the measure that the fewest of the undecided steps go against.
	for len(unranked) > 0 {
		best, against := 0, len(open)+1
		for i, m := range unranked {
			var count [3]int
			for _, step := range open {
				count[1+r.change(m, step[:y.Words], step[y.Words:])]++
			}
			// Mail cannot be turned round, or sending for ever would count as progress.
			if unranked[i].falls = count[0] > count[2] && m.mask != nil; unranked[i].falls {
				count[0] = count[2]
			}
			if count[0] < against {
				best, against = i, count[0]
			}
		}
		m := unranked[best]
		r.measures, unranked = append(r.measures, m), slices.Delete(unranked, best, best+1)
		open = slices.DeleteFunc(open, func(step []uint64) bool { return r.change(m, step[:y.Words], step[y.Words:]) != 0 })
	}
	return r
}

// Rises reports whether a step leads to a later state.
func (r *Ranking) Rises(from, to system.State) bool {
	for _, m := range r.measures {
		change := r.change(m, from, to)
		if change == 0 {
			continue
		}
		if m.falls {
			change, from, to = -change, to, from
		}
		return change > 0 && !carries(m.mask, from, to)
	}
	return false
}

// change compares a target with its source. Less mail, on the first link that
// differs, counts as more.
func (r *Ranking) change(m measure, from, to system.State) int {
	for i, mask := range slices.Backward(m.mask) {
		if order := cmp.Compare(to[i]&mask, from[i]&mask); order != 0 {
			return order
		}
	}
	links, first := r.layout.links, r.layout.variableBits
	for i := first / 64; m.mask == nil && i < len(from); i++ {
		if differ := (from[i] ^ to[i]) &^ uint64(core.Mask(max(first-64*i, 0))); differ != 0 {
			bit := 64*i + bits.TrailingZeros64(differ)
			return compareField(from, to, links[sort.Search(len(links), func(k int) bool { return links[k].offset+links[k].width > bit })].field)
		}
	}
	return 0
}

// carries reports whether some number may just have passed a multiple of 256. That
// is not taken as progress, or one that only counts would put off the other
// processes, and their violations, until time or memory ran out.
func carries(masks []uint64, from, to system.State) bool {
	for i, mask := range masks {
		cleared := from[i] &^ to[i] & mask
		cleared &= cleared << 1
		cleared &= cleared << 2
		cleared &= cleared << 4
		if cleared<<1&to[i]&^from[i] != 0 {
			return true
		}
	}
	return false
}

func compareField(a, b system.State, f field) int {
	for i := (f.offset + f.width - 1) / 64; i >= f.offset/64; i-- {
		mask := uint64(core.Mask(min(f.offset+f.width-64*i, 64)) &^ core.Mask(max(f.offset-64*i, 0)))
		if order := cmp.Compare(a[i]&mask, b[i]&mask); order != 0 {
			return order
		}
	}
	return 0
}
