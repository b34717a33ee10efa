package encode

import (
	"math/bits"

	"github.com/mc/mc/model/lang/internal/core"
)

// A fold over a subset is tried on more copies than a loop is, since most of them fold away.
const (
	subsetMembers = 256
	subsetCopies  = 4096
	// At most so many copies, together with those around them, may leave code behind. Each fold may have a few.
	liveCopies, leastLive = 256, 8
)

// foldUnrolled is Fold without a loop, if that keeps the code small. Otherwise it emits nothing.
func (m Monoid) foldUnrolled(collection Value, part func(item Value) Value) (result Value, unrolled bool) {
	e := m.e
	worth := worthUnrolling(e, collection)
	mostLive := int64(mostCopies)
	limited := !e.Folding() && !collection.Known() && !alwaysUnrolled(e, collection)
	if count, ok := collection.Candidates(); ok && limited {
		worth = count <= 1 || count <= subsetMembers && int64(count) <= subsetCopies/e.Copies
		mostLive = max(liveCopies/e.Copies, leastLive)
	}
	if !worth {
		return result, false
	}
	total := unrolledTotal{Monoid: m, result: m.Zero}
	if !collection.hasBits() {
		total.repeated = nil
	}
	constantsOnly := m.constantsOnly && !e.Folding() && collection.most > 1
	live, allTrue := int64(0), true
	unrolled = unrollWhile(e, collection, func(in *core.Expr, item Value) bool {
		v := Guarded(e, in, func() Value { return part(item) })
		if !v.Scalar().Known() {
			live++
		}
		allTrue = allTrue && v.form == ScalarForm && v.x == core.True
		total.add(in, v)
		return live <= mostLive && (!constantsOnly || v.hasBits() || v.Scalar() == core.False)
	})
	if !unrolled {
		return result, false
	}
	if allTrue && m.repeated != nil && collection.form == ListForm && collection.x.Hi <= collection.most {
		return Scalar(m.repeated(e, core.True, collection.x)), true
	}
	return total.end(), true
}

// An unrolledTotal combines the parts of a fold that is unrolled.
type unrolledTotal struct {
	Monoid
	result Value
	// parts are kept for Monoid.all.
	parts []Value
	// groups are kept for Monoid.repeated.
	groups []group
}

// A group is a part that counts once for each of some bits of a field of the state.
type group struct {
	part *core.Expr
	// The field is 64 bits from offset, and mask has those that are meant.
	offset int64
	mask   uint64
}

// add takes a part that counts where in is true.
func (t *unrolledTotal) add(in *core.Expr, part Value) {
	switch {
	case t.all != nil:
		if part.Scalar() != core.False {
			t.parts = append(t.parts, Only(t.e, in, part))
		}
	case t.groupable(in, part):
		t.group(in.K, part.x)
	default:
		t.result = t.Add(t.result, Only(t.e, in, part))
	}
}

func (t *unrolledTotal) groupable(in *core.Expr, part Value) bool {
	return t.repeated != nil && part.form == ScalarForm && part.x.Truth && in.Op == core.Field && in.Width == 1
}

// group adds a bit of the state to those with the same part in the same word.
func (t *unrolledTotal) group(bit int64, part *core.Expr) {
	if part == core.False {
		return
	}
	for i, g := range t.groups {
		if g.part == part && g.offset == bit&^63 {
			t.groups[i].mask |= 1 << (bit % 64)
			return
		}
	}
	t.groups = append(t.groups, group{part, bit &^ 63, 1 << (bit % 64)})
}

func (t *unrolledTotal) end() Value {
	e := t.e
	if t.all != nil {
		return t.all(e, t.parts)
	}
	for _, g := range t.groups {
		// The field is no wider than it must be, since reductions take all of it to be read.
		first, end := bits.TrailingZeros64(g.mask), bits.Len64(g.mask)
		word := e.BitAnd(e.Field(int(g.offset)+first, end-first), e.Const(int64(g.mask>>first)))
		t.result = t.Add(t.result, Scalar(t.repeated(e, g.part, countBits(e, core.Narrow(word, end-first)))))
	}
	return t.result
}
