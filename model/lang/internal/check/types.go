package check

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/mc/mc/model/lang/internal/typed"
)

var (
	boolType   = &typed.Type{Kind: typed.Bool}
	intType    = &typed.Type{Kind: typed.Int}
	epochType  = &typed.Type{Kind: typed.Epoch}
	stringType = &typed.Type{Kind: typed.String}
	// anySet is the hint where a collection of no particular type is wanted.
	anySet = &typed.Type{Kind: typed.Set}
	// invalid is the type of what was already reported. It goes with every type.
	invalid = &typed.Type{Kind: typed.Seq + 1}

	basicTypes = map[string]*typed.Type{"bool": boolType, "int": intType, "epoch": epochType, "string": stringType}
)

// container returns an optional, set or sequence of elem.
func container(kind typed.Kind, elem *typed.Type) *typed.Type {
	if elem == invalid {
		return invalid
	}
	return &typed.Type{Kind: kind, Elem: elem}
}

func arrayOf(index, elem *typed.Type) *typed.Type {
	if index == invalid || elem == invalid {
		return invalid
	}
	return &typed.Type{Kind: typed.Array, Index: index, Elem: elem}
}

func mapOf(key, value *typed.Type) *typed.Type {
	if key == invalid || value == invalid {
		return invalid
	}
	return &typed.Type{Kind: typed.Map, Index: key, Elem: value}
}

func tupleOf(types ...*typed.Type) *typed.Type {
	if slices.Contains(types, invalid) {
		return invalid
	}
	t := &typed.Type{Kind: typed.Struct, Tuple: true}
	for i, part := range types {
		t.Fields = append(t.Fields, typed.Field{Name: strconv.Itoa(i), Type: part})
	}
	return t
}

func parts(t *typed.Type) (list []*typed.Type) {
	for _, field := range t.Fields {
		list = append(list, field.Type)
	}
	list = append(list, t.Cases...)
	if t.Index != nil {
		list = append(list, t.Index)
	}
	if t.Elem != nil {
		list = append(list, t.Elem)
	}
	return list
}

func anyPart(t *typed.Type, test func(*typed.Type) bool) bool {
	return test(t) || slices.ContainsFunc(parts(t), func(part *typed.Type) bool { return anyPart(part, test) })
}

func isCollection(t *typed.Type) bool {
	return t.Kind == typed.Set || t.Kind == typed.Seq || t.Kind == typed.Array
}

func symmetric(t *typed.Type) bool {
	return t.Kind == typed.Symmetric || t.Kind == typed.ID && t.Process.Symmetric
}

func numeric(t *typed.Type) bool {
	return t.Kind == typed.Int || t.Kind == typed.ID && !symmetric(t)
}

func finite(t *typed.Type) bool {
	return !anyPart(t, func(t *typed.Type) bool {
		return (t.Kind == typed.Int || t.Kind == typed.String) && t.Within == nil ||
			t.Kind == typed.Epoch || t.Kind == typed.Seq
	})
}

// incomplete reports whether a bare none, {}, [] or [:] leaves part of t open.
func incomplete(t *typed.Type) bool {
	return anyPart(t, func(t *typed.Type) bool {
		return t.Elem == nil && (t.Kind == typed.Optional || t.Kind == typed.Map || isCollection(t))
	})
}

// completed returns t with int for whatever is left open in it.
func completed(t *typed.Type) *typed.Type {
	if t == nil {
		return intType
	}
	if !incomplete(t) {
		return t
	}
	filled := *t
	if t.Kind == typed.Struct {
		filled.Fields = mapped(t.Fields, func(f typed.Field) typed.Field {
			f.Type = completed(f.Type)
			return f
		})
	} else {
		filled.Elem = completed(t.Elem)
	}
	if t.Kind == typed.Map {
		filled.Index = completed(t.Index)
	}
	return &filled
}

// loose returns t without its declared ranges, which a computed value need not lie in.
// Structs, tagged unions and the indices of arrays stay as they are.
func loose(t *typed.Type) *typed.Type {
	if t == nil {
		return nil
	}
	index, elem := t.Index, loose(t.Elem)
	if t.Kind == typed.Map {
		index = loose(index)
	}
	if t.Within == nil && elem == t.Elem && index == t.Index {
		return t
	}
	if t.Kind == typed.ID {
		return t.Process.ID
	}
	freed := *t
	freed.Name = ""
	freed.Within = nil
	freed.Index = index
	freed.Elem = elem
	return &freed
}

// within returns the type whose values are the members of a constant set.
func within(set *typed.Expr) *typed.Type {
	if set.Op == typed.Universe {
		return set.Type.Elem
	}
	if set.Op == typed.Subsets {
		return container(typed.Set, within(set.Args[0]))
	}
	t := *set.Type.Elem
	t.Name, t.Within = "", set
	return &t
}

// sameForm compares the outermost forms of two types.
func sameForm(a, b *typed.Type) bool {
	switch {
	case numeric(a) && numeric(b) && a.Kind != b.Kind:
		return true
	case a.Kind != b.Kind:
		return false
	case a.Kind == typed.Array:
		return sameForm(a.Index, b.Index)
	case a.Kind == typed.Struct:
		return (a.Name == b.Name || a.Name == "" || b.Name == "" || a.Tuple) &&
			slices.EqualFunc(a.Fields, b.Fields, func(x, y typed.Field) bool { return x.Name == y.Name })
	}
	return a.Enum == b.Enum && a.Process == b.Process && a.Values == b.Values
}

// compatible reports whether two types are the same, apart from declared ranges
// and from one having integers where the other has ids.
func compatible(a, b *typed.Type) bool {
	if a == b || a == invalid || b == invalid {
		return true
	}
	return sameForm(a, b) && slices.EqualFunc(parts(a), parts(b), compatible)
}

// join returns the type to which both a and b convert without fail, or nil if
// there is none. A nil operand is the element type of something empty.
func join(a, b *typed.Type) (joined *typed.Type, ok bool) {
	switch {
	case a == invalid || b == invalid:
		return invalid, true
	case a == nil || b == nil || a == b:
		return loose(cmp.Or(a, b)), true
	case a.Kind == typed.Optional || b.Kind == typed.Optional:
		elem, ok := join(held(a), held(b))
		return container(typed.Optional, elem), ok
	case !sameForm(a, b):
		return nil, false
	case a.Kind != b.Kind:
		return intType, true
	case a.Scalar(), a.Kind == typed.TaggedUnion:
		return loose(a), true
	case a.Kind == typed.Struct:
		joined = &typed.Type{Kind: typed.Struct, Name: cmp.Or(a.Name, b.Name), Tuple: a.Tuple}
		for i, field := range a.Fields {
			field.Type, ok = join(field.Type, b.Fields[i].Type)
			if !ok {
				return nil, false
			}
			joined.Fields = append(joined.Fields, field)
		}
		return joined, true
	}
	elem, ok := join(a.Elem, b.Elem)
	switch a.Kind {
	case typed.Array:
		return arrayOf(a.Index, elem), ok
	case typed.Map:
		key, keysJoin := join(a.Index, b.Index)
		return mapOf(key, elem), ok && keysJoin
	}
	return container(a.Kind, elem), ok
}

// held is what an optional holds, and any other type itself.
func held(t *typed.Type) *typed.Type {
	if t != nil && t.Kind == typed.Optional {
		return t.Elem
	}
	return t
}

// hinted returns what hint holds if that is of the given kind, and else nil.
func hinted(hint *typed.Type, kind typed.Kind) *typed.Type {
	hint = held(hint)
	if hint != nil && hint.Kind == kind {
		return hint
	}
	return nil
}

func elemHint(hint *typed.Type) *typed.Type {
	hint = held(hint)
	if hint == nil || hint == invalid {
		return hint
	}
	return hint.Elem
}
