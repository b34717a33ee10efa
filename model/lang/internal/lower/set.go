package lower

import (
	"math"
	"slices"
	"sort"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// span returns the set lo..hi.
func (l *lowering) span(lo, hi *core.Expr) value {
	var set value
	reach := uint64(hi.Hi - lo.Lo)
	switch {
	case hi.Hi < lo.Lo:
		set = emptySet
	case reach < maskLimit:
		upTo, _ := l.Split(l.Full(int(reach)+1), l.Plus(l.Plus(l.Max(hi, l.Const(lo.Lo)), -lo.Lo), 1))
		_, from := l.Split(upTo, l.Plus(l.Min(lo, l.Const(hi.Hi)), -lo.Lo))
		set = mask(l.Select(l.Le(lo, hi), from.Word(0), core.False), lo.Lo, int64(reach)+1)
	default:
		// A range of over 2^63 integers gets a shorter length, which no loop lives to see.
		most := int64(min(reach, math.MaxInt64-1)) + 1
		gap := l.Sub(hi, lo)
		length := l.Select(l.Below(gap, l.Const(most)), l.Plus(gap, 1), l.Const(most))
		set = value{
			form: listForm, kind: typed.Set, most: most, x: l.Assume(l.Select(l.Le(lo, hi), length, core.False), 0, most),
			item: func(index *core.Expr) value { return scalar(l.Assume(l.Add(lo, index), lo.Lo, hi.Hi)) },
		}
	}
	set.bounds = &[2]*core.Expr{lo, hi}
	return set
}

func (l *lowering) singleton(v value) value {
	if v.form == scalarForm && uint64(v.x.Hi-v.x.Lo) < maskLimit {
		return mask(l.Shl(core.True, l.Plus(v.x, -v.x.Lo)), v.x.Lo, v.x.Hi-v.x.Lo+1)
	}
	return l.list(typed.Set, core.True, []value{v})
}

func (l *lowering) setOfInts(members []int) value {
	set := emptySet
	for _, member := range members {
		set = l.union(set, l.singleton(scalar(l.Int(member))))
	}
	return set
}

// members lists a constant set of scalars.
func (l *lowering) members(set value) []int64 {
	list := l.listed(set)
	members := make([]int64, 0, min(list.most, 64))
	for _, item := range l.items(list) {
		if !list.x.Known() || !item.scalar().Known() {
			l.refuse(l.at, "this set must be a constant")
		}
		members = append(members, item.scalar().K)
	}
	return members[:list.scalar().K]
}

// rebased moves a mask to another base. Members outside the new width are lost.
func (l *lowering) rebased(m value, base, width int64) value {
	bits := core.False
	switch {
	case m.base >= base && uint64(m.base-base) < maskLimit:
		bits = l.Shl(m.x, l.Const(m.base-base))
	case m.base < base && uint64(base-m.base) < maskLimit:
		bits = l.Shr(m.x, l.Const(base-m.base))
	}
	return mask(l.Extract(bits, 0, int(width)), base, width)
}

// aligned gives two masks one base and width, if that can be done.
func (l *lowering) aligned(a, b value) (x, y value, ok bool) {
	switch {
	case a.form != maskForm || b.form != maskForm:
		return a, b, false
	case a.most == 0:
		return mask(core.False, b.base, b.most), b, true
	case b.most == 0:
		return a, mask(core.False, a.base, a.most), true
	}
	base, top := min(a.base, b.base), max(a.base+a.most-1, b.base+b.most-1)
	if uint64(top-base) >= maskLimit {
		return a, b, false
	}
	return l.rebased(a, base, top-base+1), l.rebased(b, base, top-base+1), true
}

// listed returns a collection in list form.
func (l *lowering) listed(v value) value {
	l.requireCountable(v)
	switch v.form {
	case noForm:
		return emptySeq
	case maskForm:
		count := l.Count(core.Ones, v.x)
		most := min(count.Hi, v.most)
		return value{form: listForm, kind: typed.Set, x: l.Assume(count, 0, most), most: most, item: func(index *core.Expr) value {
			return scalar(l.Plus(l.nthBit(v.x, index, v.most), v.base))
		}}
	}
	return v
}

// nthBit returns the position of a set bit, counting from 0, in a mask of some width.
func (l *lowering) nthBit(bits, n *core.Expr, width int64) *core.Expr {
	if bits.Known() && bits.K == core.Mask(int(width)) {
		return l.Assume(n, 0, width-1)
	}
	for i := range min(n.Hi, width-1) {
		bits = l.Select(l.Lt(l.Const(i), n), l.BitAnd(bits, l.Plus(bits, -1)), bits)
	}
	return l.Assume(l.Count(core.TrailingZeros, bits), 0, width-1)
}

// contains reports whether a collection has an item.
func (l *lowering) contains(collection, item value) *core.Expr {
	x := item.scalar()
	switch {
	case collection.has != nil:
		return collection.has(item)
	case collection.bounds != nil:
		return l.And(l.Le(collection.bounds[0], x), l.Le(x, collection.bounds[1]))
	case collection.form == maskForm && collection.most > 0:
		inside, bit := l.Between(x, collection.base, collection.base+collection.most-1), l.Plus(x, -collection.base)
		if bit.Known() {
			return l.And(inside, l.Extract(collection.x, int(bit.K&63), 1))
		}
		return l.And(inside, l.Extract(l.Shr(collection.x, bit), 0, 1))
	}
	item = l.fitted(item, collection)
	return l.fold(collection, l.anyOf(), func(other value) value { return scalar(l.equal(item, other)) }).scalar()
}

// within reports whether every item of a collection is in a set or an array.
func (l *lowering) within(collection, set value) *core.Expr {
	if collection.form == maskForm && set.form == maskForm {
		return l.Not(l.sift(collection, set, false).x)
	}
	stray := l.fold(collection, l.anyOf(), func(item value) value { return scalar(l.Not(l.contains(set, item))) })
	return l.Not(stray.scalar())
}

func (l *lowering) union(a, b value) value {
	if x, y, ok := l.aligned(a, b); ok {
		return mask(l.BitOr(x.x, y.x), x.base, x.most)
	}
	switch {
	case b.scalar() == core.False:
		return a
	case a.scalar() == core.False:
		return b
	}
	if a, b = l.listed(a), l.listed(b); a.most < b.most {
		a, b = b, a
	}
	original := a
	for i, item := range l.items(b) {
		a = l.insert(a, l.Lt(l.Int(i), b.x), l.fitted(item, original))
	}
	return a
}

// insert adds an item to a set in list form, where cond is true.
func (l *lowering) insert(set value, cond *core.Expr, item value) value {
	items := l.items(set)
	if l.folding {
		items = items[:set.x.K]
		at := sort.Search(len(items), func(i int) bool { return l.less(items[i], item) == core.False })
		if cond == core.True && (at == len(items) || l.equal(items[at], item) == core.False) {
			items = slices.Insert(items, at, item)
		}
		return l.list(typed.Set, l.Int(len(items)), items)
	}
	// stays[i] says that item i is in use and comes first.
	stays := make([]*core.Expr, len(items)+1)
	stays[len(items)] = core.False
	for i, other := range items {
		used := l.Lt(l.Int(i), set.x)
		stays[i] = l.And(used, l.less(other, item))
		cond = l.And(cond, l.Not(l.And(used, l.equal(other, item))))
	}
	merged := make([]value, len(items)+1)
	for i := range merged {
		merged[i] = item
		if i > 0 {
			merged[i] = l.choose(stays[i-1], item, items[i-1])
		}
		if i < len(items) {
			merged[i] = l.choose(l.Or(stays[i], l.Not(cond)), items[i], merged[i])
		}
	}
	return l.list(typed.Set, l.Add(set.x, cond), merged)
}

// sift returns the members of a that are in b, or those that are not.
func (l *lowering) sift(a, b value, inside bool) value {
	if a.form == maskForm && b.form == maskForm {
		other := l.rebased(b, a.base, a.most).x
		if inside {
			return mask(l.BitAnd(a.x, other), a.base, a.most)
		}
		return mask(l.AndNot(a.x, other), a.base, a.most)
	}
	if a.form == listForm && b.scalar().Hi <= 1 && b.most == 1 && !inside && !l.folding && a.most <= CollectionLimit {
		return l.remove(a, l.listed(b))
	}
	return l.fold(a, l.unionOf(), func(item value) value {
		return l.only(l.Eq(l.contains(b, item), core.Bool(inside)), l.singleton(item))
	})
}

// remove takes from a set in list form the item, if any, of a list of at most one.
func (l *lowering) remove(set, one value) value {
	items, gone, unwanted := l.items(set), core.False, l.fitted(one.at(core.False), set)
	for i, item := range items {
		gone = l.Or(gone, l.And(l.And(one.x, l.Lt(l.Int(i), set.x)), l.equal(item, unwanted)))
		items[i] = l.choose(gone, set.at(l.Int(i+1)), item)
	}
	return l.list(typed.Set, l.Assume(l.Sub(set.x, gone), 0, set.most), items)
}
