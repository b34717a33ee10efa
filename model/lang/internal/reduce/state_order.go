package reduce

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/system"
)

// A StateOrder is a lexicographic order on states, which no cycle can follow all the
// way round. Any order is sound; the more steps rise in it, the more is reduced.
type StateOrder struct {
	layout   *layout.Layout
	measures []measure
}

// A measure is all copies of one variable, read as a number, or else the links.
type measure struct {
	mask  bitset.Set // nil for the links
	falls bool       // smaller is later
}

// OrderStates returns an order in which most of some steps rise. Each is a source, then a target.
func OrderStates(y *layout.Layout, steps []uint64) *StateOrder {
	r := &StateOrder{layout: y}
	unused := measuresOf(y)
	undecided := slices.Collect(slices.Chunk(steps, 2*y.Words))
	// Next comes the measure that the fewest of the undecided steps go against.
	for len(unused) > 0 {
		best, fewest := 0, len(undecided)+1
		for i := range unused {
			against := r.orient(&unused[i], undecided)
			if against < fewest {
				best, fewest = i, against
			}
		}
		m := unused[best]
		r.measures = append(r.measures, m)
		unused = slices.Delete(unused, best, best+1)
		undecided = slices.DeleteFunc(undecided, func(step []uint64) bool {
			return r.change(m, step[:y.Words], step[y.Words:]) != 0
		})
	}
	return r
}

func measuresOf(y *layout.Layout) (measures []measure) {
	for _, k := range y.AllKinds() {
		for _, decl := range k.Decl.Vars {
			if !decl.Assigned {
				continue
			}
			mask := bitset.New(64 * y.Words)
			for _, v := range y.Copies(decl) {
				v.AddTo(mask)
			}
			measures = append(measures, measure{mask: mask})
		}
	}
	return append(measures, measure{})
}

// orient turns a measure the way that most of some steps go, and returns how many go against it.
func (r *StateOrder) orient(m *measure, steps [][]uint64) (against int) {
	rises, falls, words := 0, 0, r.layout.Words
	for _, step := range steps {
		switch r.change(*m, step[:words], step[words:]) {
		case 1:
			rises++
		case -1:
			falls++
		}
	}
	// The links cannot be turned round, or sending for ever would count as progress.
	m.falls = falls > rises && m.mask != nil
	if m.falls {
		return rises
	}
	return falls
}

// Rises reports whether a step leads to a later state.
func (r *StateOrder) Rises(from, to system.State) bool {
	for _, m := range r.measures {
		change := r.change(m, from, to)
		if change == 0 {
			continue
		}
		if m.falls {
			return change < 0 && !carries(m.mask, to, from)
		}
		return change > 0 && !carries(m.mask, from, to)
	}
	return false
}

// change compares a target with its source.
func (r *StateOrder) change(m measure, from, to system.State) int {
	if m.mask == nil {
		return r.changeOfLinks(from, to)
	}
	for i, mask := range slices.Backward(m.mask) {
		if order := cmp.Compare(to[i]&mask, from[i]&mask); order != 0 {
			return order
		}
	}
	return 0
}

// changeOfLinks looks at the first link that differs. It is positive if that holds less in the target.
func (r *StateOrder) changeOfLinks(from, to system.State) int {
	links, first := r.layout.Links, r.layout.LinksAt
	for i := first / 64; i < len(from); i++ {
		differ := (from[i] ^ to[i]) &^ uint64(core.Mask(max(first-64*i, 0)))
		if differ != 0 {
			bit := 64*i + bits.TrailingZeros64(differ)
			k := sort.Search(len(links), func(k int) bool { return links[k].End() > bit })
			return compareField(from, to, links[k].Field)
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

func compareField(a, b system.State, f layout.Field) int {
	for i := (f.End() - 1) / 64; i >= f.Offset/64; i-- {
		mask := uint64(core.Mask(min(f.End()-64*i, 64)) &^ core.Mask(max(f.Offset-64*i, 0)))
		if order := cmp.Compare(a[i]&mask, b[i]&mask); order != 0 {
			return order
		}
	}
	return 0
}
