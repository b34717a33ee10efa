package encode

import (
	"math"
	"slices"
	"sort"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/lang/internal/typed"
)

// Range returns the set lo..hi.
func Range(e *emit.Emitter, lo, hi *core.Expr) Value {
	var set Value
	reach := uint64(hi.Hi - lo.Lo)
	switch {
	case hi.Hi < lo.Lo:
		set = emptySet
	case reach < MaskLimit:
		upTo, _ := e.Split(e.Full(int(reach)+1), e.Plus(e.Plus(e.Max(hi, e.Const(lo.Lo)), -lo.Lo), 1))
		_, from := e.Split(upTo, e.Plus(e.Min(lo, e.Const(hi.Hi)), -lo.Lo))
		set = mask(e.Select(e.Le(lo, hi), from.Word(0), core.False), lo.Lo, int64(reach)+1)
	default:
		// A range of over 2^63 integers gets a shorter length, since no loop could reach its end.
		most := int64(min(reach, math.MaxInt64-1)) + 1
		gap := e.Sub(hi, lo)
		length := e.Select(e.Below(gap, e.Const(most)), e.Plus(gap, 1), e.Const(most))
		length = e.Assume(e.Select(e.Le(lo, hi), length, core.False), 0, most)
		item := func(index *core.Expr) Value { return Scalar(e.Assume(e.Add(lo, index), lo.Lo, hi.Hi)) }
		set = Value{form: ListForm, kind: typed.Set, most: most, x: length, item: item}
	}
	set.bounds = &[2]*core.Expr{lo, hi}
	return set
}

// Singleton returns the set with one member.
func Singleton(e *emit.Emitter, v Value) Value {
	if v.form == ScalarForm && uint64(v.x.Hi-v.x.Lo) < MaskLimit {
		return mask(e.Shl(core.True, e.Plus(v.x, -v.x.Lo)), v.x.Lo, v.x.Hi-v.x.Lo+1).withAtMost(1)
	}
	if v.origin != nil {
		return v.origin.singleton(e, v)
	}
	if isConstant(e, v) {
		return setOfKeys(e, []Key{keyOf(e, v)}, e.Full(1))
	}
	return list(e, typed.Set, core.True, []Value{v})
}

// Set returns the set of some values.
func Set(e *emit.Emitter, members []Value) Value {
	sets := make([]Value, len(members))
	for i, member := range members {
		sets[i] = Singleton(e, member)
	}
	return unionOfAll(e, sets)
}

// unionOfAll joins the sets of constants in one step, since one by one they would take quadratic time.
func unionOfAll(e *emit.Emitter, sets []Value) Value {
	union, rest := emptySet, sets
	if slices.ContainsFunc(sets, func(set Value) bool { return set.subset != nil }) || len(sets) > MaskLimit {
		union, rest = mergeSubsets(e, sets)
	}
	for _, set := range rest {
		union = Union(e, union, set)
	}
	return union
}

// SetOfInts returns the set of some integers.
func SetOfInts[T int | int64](e *emit.Emitter, members []T) Value {
	values := make([]Value, len(members))
	for i, member := range members {
		values[i] = Scalar(e.Const(int64(member)))
	}
	return Set(e, values)
}

// SetOfBits returns the set of those of the numbers below a width whose bits are 1. The width is at most MaskLimit.
func SetOfBits(bits *core.Expr, width int64) Value { return mask(bits, 0, width) }

// Members lists a constant set of scalars.
func Members(e *emit.Emitter, set Value) []int64 {
	members := []int64{}
	for _, key := range KeysOf(e, set) {
		members = append(members, key.n)
	}
	return members
}

// Contains reports whether a collection has an item.
func Contains(e *emit.Emitter, collection, item Value) *core.Expr {
	x := item.Scalar()
	switch {
	case collection.has != nil:
		return collection.has(item)
	case collection.bounds != nil:
		return e.And(e.Le(collection.bounds[0], x), e.Le(x, collection.bounds[1]))
	case collection.form == MaskForm && collection.most > 0:
		return maskContains(e, collection, x)
	case collection.subset != nil:
		if has, ok := searchBitmap(e, collection, item); ok {
			return has
		}
		return collection.subset.contains(e, item)
	}
	item = likeItemsOf(e, collection, item)
	return AnyOf(e).Fold(collection, func(other Value) Value { return Scalar(Equal(e, item, other)) }).Scalar()
}

// containsAll reports whether a set or an array has every item of a collection.
func containsAll(e *emit.Emitter, set, collection Value) *core.Expr {
	if collection.form == MaskForm && set.form == MaskForm {
		return e.Not(Difference(e, collection, set).x)
	}
	if collection.subset != nil && set.subset != nil {
		return e.Not(Difference(e, collection, set).x)
	}
	missing := AnyOf(e).Fold(collection, func(item Value) Value { return Scalar(e.Not(Contains(e, set, item))) })
	return e.Not(missing.Scalar())
}

// Union returns the members of either set.
func Union(e *emit.Emitter, a, b Value) Value {
	if x, y, ok := aligned(e, a, b); ok {
		return mask(e.BitOr(x.x, y.x), x.base, x.most).withAtMost(a.mostBits() + b.mostBits())
	}
	switch {
	case b.Scalar() == core.False:
		return a
	case a.Scalar() == core.False:
		return b
	}
	if union, ok := subsetUnion(e, a, b); ok {
		return union
	}
	a, b = AsList(e, a), AsList(e, b)
	if a.most < b.most {
		a, b = b, a
	}
	union := a
	for i, item := range Items(e, b) {
		union = insert(e, union, e.Lt(e.Int(i), b.x), likeItemsOf(e, a, item))
	}
	return union
}

// insert adds an item to a set in list form, where cond is true.
func insert(e *emit.Emitter, set Value, cond *core.Expr, item Value) Value {
	if e.Folding() {
		return insertKnown(e, set, cond, item)
	}
	return insertSorted(e, typed.Set, set, cond, item)
}

func insertKnown(e *emit.Emitter, set Value, cond *core.Expr, item Value) Value {
	items := KnownItems(e, set)
	at := sort.Search(len(items), func(i int) bool { return Less(e, items[i], item) == core.False })
	if cond == core.True && (at == len(items) || Equal(e, items[at], item) == core.False) {
		items = slices.Insert(items, at, item)
	}
	return list(e, typed.Set, e.Int(len(items)), items)
}

// Intersection returns the members of a that are in b.
func Intersection(e *emit.Emitter, a, b Value) Value {
	if a.form == MaskForm && b.form == MaskForm {
		return mask(e.BitAnd(a.x, rebased(e, b, a.base, a.most).x), a.base, a.most)
	}
	if a.subset != nil {
		return a.subset.restricted(e, b, true).value(e)
	}
	return filter(e, a, func(item Value) *core.Expr { return e.Eq(Contains(e, b, item), core.True) })
}

// Difference returns the members of a that are not in b.
func Difference(e *emit.Emitter, a, b Value) Value {
	if a.form == MaskForm && b.form == MaskForm {
		return mask(e.AndNot(a.x, rebased(e, b, a.base, a.most).x), a.base, a.most)
	}
	if a.subset != nil {
		return a.subset.restricted(e, b, false).value(e)
	}
	atMostOne := b.Scalar().Hi <= 1 && b.most == 1
	if atMostOne && canRemoveFrom(e, a) {
		one := AsList(e, b)
		unwanted := likeItemsOf(e, a, one.At(core.False))
		return remove(e, a, one.x, func(item Value) *core.Expr { return Equal(e, item, unwanted) })
	}
	return filter(e, a, func(item Value) *core.Expr { return e.Eq(Contains(e, b, item), core.False) })
}

func filter(e *emit.Emitter, set Value, keep func(item Value) *core.Expr) Value {
	return UnionOf(e).Fold(set, func(item Value) Value { return Only(e, keep(item), Singleton(e, item)) })
}

func canRemoveFrom(e *emit.Emitter, set Value) bool {
	return set.form == ListForm && set.most <= sizing.CollectionLimit && !e.Folding()
}

// remove takes from a set in list form the one item, if any, that is unwanted, where cond is true.
func remove(e *emit.Emitter, set Value, cond *core.Expr, unwanted func(item Value) *core.Expr) Value {
	items := Items(e, set)
	found := core.False
	for i, item := range items {
		found = e.Or(found, e.And(e.And(cond, e.Lt(e.Int(i), set.x)), unwanted(item)))
		items[i] = Choose(e, found, set.At(e.Int(i+1)), item)
	}
	return list(e, typed.Set, e.Assume(e.Sub(set.x, found), 0, set.most), items)
}
