package encode

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A generated set is not stored. Its members are computed from their index, and a test
// says whether a value is one of them.

// countLimit is the most members of a generated set that can be gone through.
const countLimit = 1 << 48

// enumerated returns a set whose members are computed from their index.
func enumerated(count *core.Expr, item func(*core.Expr) Value) Value {
	return Value{form: ListForm, kind: typed.Set, x: count, most: count.Hi, item: item}
}

// generated returns the set whose members pass a test. If there are at most
// countLimit of them, enumerate is asked for a way to go through them.
func generated(e *emit.Emitter, count int64, has func(Value) *core.Expr, enumerate func() Value) Value {
	var set Value
	if count <= countLimit {
		set = enumerate()
	} else {
		set = enumerated(e.Const(count), func(*core.Expr) Value {
			requireCountable(e, set)
			return Value{}
		})
		set.uncountable = true
	}
	set.has = has
	return set
}

// Uncountable reports whether a set has too many members to go through.
func (v Value) Uncountable() bool { return v.uncountable }

func requireCountable(e *emit.Emitter, set Value) {
	if set.uncountable {
		e.Refuse("this set has over 2^48 members, too many to go through")
	}
}

// mostMembers bounds the members of a set.
func mostMembers(e *emit.Emitter, set Value) int64 {
	if set.uncountable {
		return countLimit + 1
	}
	return AsList(e, set).most
}

// timesCount multiplies two counts. Any result past countLimit is countLimit + 1.
func timesCount(a, b int64) int64 {
	if b > 0 && a > countLimit/b {
		return countLimit + 1
	}
	return a * b
}

// Universe returns the set of all values of a finite encoding.
func (c *Encoding) Universe(e *emit.Emitter) Value {
	if !c.Finite {
		e.Refuse("this needs a finite type, but %s can grow without limit; give it a range", c.What)
	}
	switch {
	case c.Form == ScalarForm && c.members == nil:
		return Range(e, e.Const(c.Lo), e.Const(c.Hi))
	case c.Form == ScalarForm:
		return SetOfInts(e, c.members)
	case c.Form == OptionalForm:
		return optionals(e, c.Elem.Universe(e))
	case c.Form == RecordForm:
		return tuples(e, c.Parts, Record, Value.Part)
	case c.Form == UnionForm:
		return unions(e, c.Slot.Cases)
	case c.Form == TableForm, c.isMap:
		return maps(e, c.Elem)
	case c.IsArray():
		return arrays(e, c)
	}
	return Subsets(e, c.Elem.Universe(e))
}

func universes(e *emit.Emitter, encodings []*Encoding) []Value {
	sets := make([]Value, len(encodings))
	for i, c := range encodings {
		sets[i] = c.Universe(e)
	}
	return sets
}

// optionals returns a set with none added.
func optionals(e *emit.Emitter, set Value) Value {
	has := func(item Value) *core.Expr { return e.Or(e.Not(item.Scalar()), Contains(e, set, item.Part(0))) }
	return generated(e, mostMembers(e, set)+1, has, func() Value {
		present := AsList(e, set)
		return enumerated(e.Const(present.most+1), func(index *core.Expr) Value {
			return Optional(e.Truth(index), present.At(e.Plus(index, -1)))
		})
	})
}

func arrays(e *emit.Emitter, c *Encoding) Value {
	build := func(items []Value) Value { return Array(e, c.Keys, items) }
	item := func(array Value, i int) Value { return array.At(e.Int(i)) }
	set := tuples(e, slices.Repeat([]*Encoding{c.Elem}, len(c.Keys)), build, item)
	hasItems := set.has
	set.has = func(array Value) *core.Expr {
		return e.And(core.Bool(sameKeys(array.keys, c.Keys)), hasItems(array))
	}
	return set
}

// tuples returns the set of what build makes from a value of each encoding. Part undoes build.
func tuples(e *emit.Emitter, encodings []*Encoding, build func([]Value) Value, part func(Value, int) Value) Value {
	sets, count := universes(e, encodings), int64(1)
	for _, set := range sets {
		count = timesCount(count, mostMembers(e, set))
	}
	has := func(tuple Value) *core.Expr {
		all := core.True
		for i, set := range sets {
			all = e.And(all, Contains(e, set, part(tuple, i)))
		}
		return all
	}
	return generated(e, count, has, func() Value {
		lists := make([]Value, len(sets))
		for i, set := range sets {
			lists[i] = AsList(e, set)
		}
		// An index is a number in mixed radix, with a digit for each part.
		return enumerated(e.Const(count), func(index *core.Expr) Value {
			parts := make([]Value, len(lists))
			index = e.Assume(index, 0, count-1)
			for i, list := range slices.Backward(lists) {
				parts[i] = list.At(e.Rem(index, list.x))
				index = e.Quo(index, list.x)
			}
			return build(parts)
		})
	})
}

// Subsets returns the set of all subsets of a set.
func Subsets(e *emit.Emitter, set Value) Value {
	has := func(item Value) *core.Expr { return containsAll(e, set, item) }
	return generated(e, timesCount(1<<min(mostMembers(e, set), 62), 1), has, func() Value {
		if set.form == MaskForm && !set.x.Known() && set.most <= listedSubsetBits {
			return subsetsOfMask(e, set)
		}
		list := AsList(e, set)
		return enumerated(e.Shl(core.True, list.x), func(index *core.Expr) Value {
			if set.form == MaskForm && set.x.Known() && set.x.K == core.Mask(int(set.most)) {
				return mask(e.Extract(index, 0, int(set.most)), set.base, set.most)
			}
			subset := emptySet
			for i, item := range Items(e, list) {
				subset = Union(e, subset, Only(e, e.Extract(index, i, 1), Singleton(e, item)))
			}
			return subset
		})
	})
}

// listedSubsetBits is the widest mask whose subsets are listed as constants.
const listedSubsetBits = 6

// subsetsOfMask has a bit for each subset of all that a mask could hold.
func subsetsOfMask(e *emit.Emitter, set Value) Value {
	keys, bits := make([]Key, 1<<set.most), core.True
	for i := range keys {
		keys[i] = keyOf(e, mask(e.Int(i), set.base, set.most))
	}
	// Each member that is present doubles the subsets.
	for i := range int(set.most) {
		bits = e.BitOr(bits, e.Select(e.Extract(set.x, i, 1), e.Shl(bits, e.Int(1<<i)), core.False))
	}
	return subset{of: keys, bits: core.Narrow(bits, len(keys))}.atMost(1 << set.mostBits()).value(e)
}

// Permutations returns the set of all orders of a set's members, as arrays or sequences of a type.
func (t Types) Permutations(set Value, listType *typed.Type) Value {
	e := t.e
	list, count := AsList(e, set), int64(1)
	for i := int64(0); i < list.most && count <= countLimit; i++ {
		count = timesCount(count, i+1)
	}
	var keys []Key
	if listType.Kind == typed.Array {
		keys = t.Keys(listType)
		if int64(len(keys)) != list.most {
			e.Refuse("these permutations have %d elements, but the array has %d", list.most, len(keys))
		}
	}
	has := func(array Value) *core.Expr {
		sameIndices := e.And(core.Bool(sameKeys(array.keys, keys)), e.Eq(array.Scalar(), list.x))
		return e.And(sameIndices, containsAll(e, array, list))
	}
	return generated(e, count, has, func() Value {
		return enumerated(e.Const(count), func(index *core.Expr) Value {
			permutation := Array(e, keys, permuted(e, list, count, index))
			permutation.kind = listType.Kind
			return permutation
		})
	})
}

// permuted returns the items of a list in the order that index gives, as a Lehmer code below count.
func permuted(e *emit.Emitter, list Value, count int64, index *core.Expr) []Value {
	items := make([]Value, list.most)
	unused := e.Const(core.Mask(int(list.most)))
	index = e.Assume(index, 0, count-1)
	for i := range items {
		count /= list.most - int64(i)
		taken := nthBit(e, unused, e.Quo(index, e.Const(count)), list.most)
		items[i] = list.At(taken)
		index = e.Rem(index, e.Const(count))
		unused = e.AndNot(unused, e.Shl(core.True, taken))
	}
	return items
}
