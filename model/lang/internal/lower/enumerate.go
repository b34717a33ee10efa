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

func (l *lowering) product(a, b int64) int64 {
	if b > 0 && a > countLimit/b {
		l.refuse(l.at, "this set has over 2^48 members, too many to go through")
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
		present := l.listed(l.universe(s.elem))
		return enumerated(l.Const(l.product(present.most, 1)+1), func(index *core.Expr) value {
			return optional(l.Ne(index, core.False), present.at(l.Plus(index, -1)))
		})
	case s.form == recordForm:
		return l.tuples(s.parts, record)
	case s.form == listForm && s.kind == typed.Array:
		return l.tuples(slices.Repeat([]*shape{s.elem}, len(s.keys)), func(items []value) value { return l.array(s.keys, items) })
	}
	return l.subsets(l.universe(s.elem))
}

func (l *lowering) tuples(shapes []*shape, build func([]value) value) value {
	sets, count := make([]value, len(shapes)), int64(1)
	for i, s := range shapes {
		sets[i] = l.listed(l.universe(s))
		count = l.product(count, sets[i].most)
	}
	return enumerated(l.Const(count), func(index *core.Expr) value {
		parts := make([]value, len(sets))
		index = l.Assume(index, 0, count-1)
		for i, set := range slices.Backward(sets) {
			parts[i], index = set.at(l.Rem(index, set.x)), l.Quo(index, set.x)
		}
		return build(parts)
	})
}

func (l *lowering) subsets(set value) value {
	list := l.listed(set)
	l.product(1<<min(list.most, 62), 1)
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
}

// permutations reads each index as a Lehmer code.
func (l *lowering) permutations(set value, arrays *typed.Type) value {
	list, count := l.listed(set), int64(1)
	for i := range list.most {
		count = l.product(count, i+1)
	}
	var keys []int64
	if arrays.Kind == typed.Array {
		if keys = l.keysOf(arrays); int64(len(keys)) != list.most {
			l.refuse(l.at, "these permutations have %d elements, but the array has %d", list.most, len(keys))
		}
	}
	return enumerated(l.Const(count), func(index *core.Expr) value {
		items, left, rest := make([]value, list.most), l.Const(core.Mask(int(list.most))), count
		index = l.Assume(index, 0, count-1)
		for i := range items {
			rest /= list.most - int64(i)
			taken := l.nthBit(left, l.Quo(index, l.Const(rest)), list.most)
			items[i], index, left = list.at(taken), l.Rem(index, l.Const(rest)), l.AndNot(left, l.Shl(core.True, taken))
		}
		permutation := l.array(keys, items)
		permutation.kind = arrays.Kind
		return permutation
	})
}

// pick forks the run for each item of a collection, and drops it if there is none.
func (l *lowering) pick(collection value) (index *core.Expr, item value) {
	list := l.listed(collection)
	l.When(l.Not(list.x), core.Drop, 0)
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
