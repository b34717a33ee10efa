package inspect

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Convert spells a value as it is shown under a type whose form it has, as typed.Mapping describes.
// What the type cannot hold stays in the result, which then equals none of its values.
func Convert(v system.Value, t *typed.Type) system.Value { return Renamed(v, t, nil) }

// Renamed is Convert, but first passes each id and symmetric value through a function, which may be nil.
func Renamed(v system.Value, t *typed.Type, rename func(t *typed.Type, number int64) int64) system.Value {
	all := func(values []system.Value, t *typed.Type) []system.Value {
		converted := make([]system.Value, len(values))
		for i, part := range values {
			converted[i] = Renamed(part, t, rename)
		}
		return converted
	}
	if v.Kind == system.None {
		return v
	}
	switch t.Kind {
	case typed.ID, typed.Symmetric:
		if rename != nil {
			v.Int = rename(t, v.Int)
		}
	case typed.Optional:
		return Renamed(v, t.Elem, rename)
	case typed.Enum:
		if t.Case(v.Name) != nil {
			v.Kind = system.Symbol
		}
	case typed.TaggedUnion:
		if fields := t.Case(v.Name); fields != nil {
			v = Renamed(v, fields, rename)
			v.Kind = system.Member
		}
	case typed.Struct:
		return renamedFields(v, t, rename)
	case typed.Seq:
		v.Items = all(v.Items, t.Elem)
	case typed.Set:
		v.Items = all(v.Items, t.Elem)
		slices.SortFunc(v.Items, func(a, b system.Value) int { return compare(a, b, t.Elem) })
	case typed.Array, typed.Map:
		v.Keys, v.Items = sortedByKey(all(v.Keys, t.Index), all(v.Items, t.Elem), t.Index)
	}
	return v
}

func renamedFields(v system.Value, t *typed.Type, rename func(*typed.Type, int64) int64) system.Value {
	out := system.Value{Kind: system.Record, Name: t.Name}
	for i, field := range t.Fields {
		if !t.Tuple {
			i = slices.IndexFunc(v.Keys, func(key system.Value) bool { return key.Name == field.Name })
			out.Keys = append(out.Keys, v.Keys[i])
		}
		out.Items = append(out.Items, Renamed(v.Items[i], field.Type, rename))
	}
	if t.Tuple {
		out.Kind, out.Name = system.Tuple, ""
	}
	return out
}

func sortedByKey(keys, items []system.Value, index *typed.Type) (sortedKeys, sortedItems []system.Value) {
	if slices.IsSortedFunc(keys, func(a, b system.Value) int { return compare(a, b, index) }) {
		return keys, items
	}
	order := make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return compare(keys[i], keys[j], index) })
	for _, i := range order {
		sortedKeys, sortedItems = append(sortedKeys, keys[i]), append(sortedItems, items[i])
	}
	return sortedKeys, sortedItems
}

// compare orders two converted values as typed.Expr says.
func compare(a, b system.Value, t *typed.Type) int {
	switch {
	case a.Kind == system.None || b.Kind == system.None:
		return cmp.Compare(a.Kind, b.Kind)
	case t.Kind == typed.Optional:
		return compare(a, b, t.Elem)
	case t.Kind == typed.String:
		return cmp.Compare(a.Name, b.Name)
	case t.Enum != nil:
		first, second := slices.Index(t.Enum.Members, a.Name), slices.Index(t.Enum.Members, b.Name)
		if first != second || first < 0 || t.Kind == typed.Enum {
			return cmp.Compare(first, second)
		}
		return compare(a, b, t.Cases[first])
	case t.Scalar():
		return cmp.Compare(a.Int, b.Int)
	}
	for n := range min(len(a.Items), len(b.Items)) {
		if order := compareItems(a, b, n, t); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a.Items), len(b.Items))
}

// compareItems compares the nth parts of two values. Those of sets and maps count from the greatest down.
func compareItems(a, b system.Value, n int, t *typed.Type) int {
	i, j := len(a.Items)-1-n, len(b.Items)-1-n
	switch t.Kind {
	case typed.Struct:
		return compare(a.Items[n], b.Items[n], t.Fields[n].Type)
	case typed.Set:
		return compare(a.Items[i], b.Items[j], t.Elem)
	case typed.Map:
		return cmp.Or(compare(a.Keys[i], b.Keys[j], t.Index), compare(a.Items[i], b.Items[j], t.Elem))
	}
	return compare(a.Items[n], b.Items[n], t.Elem)
}
