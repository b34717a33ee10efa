package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// countLimit is the most members of a set that is enumerated, not stored.
const countLimit = 1 << 48

// enumerated returns a set whose members are computed from their index.
func enumerated(count *core.Expr, item func(*core.Expr) value) value {
	return value{form: listForm, kind: typed.Set, x: count, most: count.Hi, item: item}
}

// generated returns the set whose members pass a test. If there are at most
// countLimit of them, enumerate is asked for a way to go through them.
func (l *lowering) generated(count int64, has func(value) *core.Expr, enumerate func() value) value {
	var set value
	if count <= countLimit {
		set = enumerate()
	} else {
		set = enumerated(l.Const(count), func(*core.Expr) value {
			l.requireCountable(set)
			return value{}
		})
		set.uncountable = true
	}
	set.has = has
	return set
}

func (l *lowering) requireCountable(set value) {
	if set.uncountable {
		l.refuse(l.at, "this set has over 2^48 members, too many to go through")
	}
}

// mostOf bounds the members of a set.
func (l *lowering) mostOf(set value) int64 {
	if set.uncountable {
		return countLimit + 1
	}
	return l.listed(set).most
}

// product multiplies two counts. All those past countLimit are one.
func product(a, b int64) int64 {
	if b > 0 && a > countLimit/b {
		return countLimit + 1
	}
	return a * b
}

// universe returns the set of all values of a finite shape.
func (l *lowering) universe(s *shape) value {
	if !s.finite {
		l.refuse(l.at, "this needs a finite type, but %s can grow without limit; give it a range", s.what)
	}
	switch {
	case s.form == scalarForm && s.members == nil:
		return l.span(l.Const(s.lo), l.Const(s.hi))
	case s.form == scalarForm:
		set := emptySet
		for _, member := range s.members {
			set = l.union(set, l.singleton(scalar(l.Const(member))))
		}
		return set
	case s.form == optionalForm:
		return l.optionals(l.universe(s.elem))
	case s.form == recordForm:
		return l.tuples(s.parts, record, value.part)
	case s.form == listForm && s.kind == typed.Array:
		return l.arrays(s)
	}
	return l.subsets(l.universe(s.elem))
}

// optionals returns a set with none added.
func (l *lowering) optionals(set value) value {
	has := func(item value) *core.Expr { return l.Or(l.Not(item.scalar()), l.contains(set, item.part(0))) }
	return l.generated(l.mostOf(set)+1, has, func() value {
		present := l.listed(set)
		return enumerated(l.Const(present.most+1), func(index *core.Expr) value {
			return optional(l.Ne(index, core.False), present.at(l.Plus(index, -1)))
		})
	})
}

func (l *lowering) arrays(s *shape) value {
	build := func(items []value) value { return l.array(s.keys, items) }
	set := l.tuples(slices.Repeat([]*shape{s.elem}, len(s.keys)), build, func(array value, i int) value {
		return array.at(l.Int(i))
	})
	hasItems := set.has
	set.has = func(array value) *core.Expr {
		return l.And(core.Bool(slices.Equal(array.keys, s.keys)), hasItems(array))
	}
	return set
}

// tuples returns the set of what build makes from a value of each shape. Part undoes build.
func (l *lowering) tuples(shapes []*shape, build func([]value) value, part func(value, int) value) value {
	sets, count := make([]value, len(shapes)), int64(1)
	for i, s := range shapes {
		sets[i] = l.universe(s)
		count = product(count, l.mostOf(sets[i]))
	}
	has := func(tuple value) *core.Expr {
		all := core.True
		for i, set := range sets {
			all = l.And(all, l.contains(set, part(tuple, i)))
		}
		return all
	}
	return l.generated(count, has, func() value {
		lists := make([]value, len(sets))
		for i, set := range sets {
			lists[i] = l.listed(set)
		}
		return enumerated(l.Const(count), func(index *core.Expr) value {
			parts := make([]value, len(lists))
			index = l.Assume(index, 0, count-1)
			for i, list := range slices.Backward(lists) {
				parts[i], index = list.at(l.Rem(index, list.x)), l.Quo(index, list.x)
			}
			return build(parts)
		})
	})
}

func (l *lowering) subsets(set value) value {
	has := func(item value) *core.Expr { return l.within(item, set) }
	return l.generated(product(1<<min(l.mostOf(set), 62), 1), has, func() value {
		list := l.listed(set)
		return enumerated(l.Shl(core.True, list.x), func(index *core.Expr) value {
			if set.form == maskForm && set.x.Known() && set.x.K == core.Mask(int(set.most)) {
				return mask(l.Extract(index, 0, int(set.most)), set.base, set.most)
			}
			subset := emptySet
			for i, item := range l.items(list) {
				subset = l.union(subset, l.only(l.Extract(index, i, 1), l.singleton(item)))
			}
			return subset
		})
	})
}

func (l *lowering) permutations(set value, arrays *typed.Type) value {
	list, count := l.listed(set), int64(1)
	for i := int64(0); i < list.most && count <= countLimit; i++ {
		count = product(count, i+1)
	}
	var keys []int64
	if arrays.Kind == typed.Array {
		if keys = l.keysOf(arrays); int64(len(keys)) != list.most {
			l.refuse(l.at, "these permutations have %d elements, but the array has %d", list.most, len(keys))
		}
	}
	has := func(array value) *core.Expr {
		sameIndices := l.And(core.Bool(slices.Equal(array.keys, keys)), l.Eq(array.scalar(), list.x))
		return l.And(sameIndices, l.within(list, array))
	}
	return l.generated(count, has, func() value {
		return enumerated(l.Const(count), func(index *core.Expr) value {
			permutation := l.array(keys, l.permuted(list, count, index))
			permutation.kind = arrays.Kind
			return permutation
		})
	})
}

// permuted returns the items of a list in the order that index gives, as a Lehmer code below count.
func (l *lowering) permuted(list value, count int64, index *core.Expr) []value {
	items, left, rest := make([]value, list.most), l.Const(core.Mask(int(list.most))), count
	index = l.Assume(index, 0, count-1)
	for i := range items {
		rest /= list.most - int64(i)
		taken := l.nthBit(left, l.Quo(index, l.Const(rest)), list.most)
		items[i], index, left = list.at(taken), l.Rem(index, l.Const(rest)), l.AndNot(left, l.Shl(core.True, taken))
	}
	return items
}

// pick forks the run for each item of a collection, and drops it if there is none.
func (l *lowering) pick(collection value) (index *core.Expr, item value) {
	list := l.listed(collection)
	l.drop(l.Not(list.x))
	index = l.Pick(list.x)
	return index, list.at(index)
}

// pickAny forks the run for each value of a finite shape.
func (l *lowering) pickAny(s *shape) value {
	switch {
	case s.form == recordForm:
		parts := make([]value, len(s.parts))
		for i, part := range s.parts {
			parts[i] = l.pickAny(part)
		}
		return record(parts)
	case s.form == listForm && s.kind == typed.Array:
		items := make([]value, len(s.keys))
		for i := range items {
			items[i] = l.pickAny(s.elem)
		}
		return l.array(s.keys, items)
	}
	_, item := l.pick(l.universe(s))
	return item
}
