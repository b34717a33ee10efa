package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// collection checks a set, sequence or array, with elem as the hint for its elements.
func (c *checker) collection(source *syntax.Expr, elem *typed.Type) *typed.Expr {
	e := c.collectionOrMap(source, elem)
	if e.Type.Kind == typed.Map {
		return c.fail(source.At, "expected a set, sequence or array, found a map; write keys(%s) or values(%[1]s)",
			source.Text)
	}
	return e
}

func (c *checker) collectionOrMap(source *syntax.Expr, elem *typed.Type) *typed.Expr {
	e := c.value(source, container(typed.Set, elem))
	switch {
	case e.Type.Kind == typed.Int:
		return c.fail(source.At, "expected a set, sequence or array, found int; a range is written as in 0..N-1")
	case !failed(e) && !isCollection(e.Type) && e.Type.Kind != typed.Map:
		return c.fail(source.At, "expected a set, sequence or array, found %s", describe(e.Type))
	}
	return e
}

// domain is collection where the elements need a type, even if there are none.
func (c *checker) domain(source *syntax.Expr, elem *typed.Type) *typed.Expr {
	return c.withElements(c.collection(source, elem), elem)
}

// withElements gives an empty collection the type of elements that the context wants.
func (c *checker) withElements(e *typed.Expr, elem *typed.Type) *typed.Expr {
	if isCollection(e.Type) && e.Type.Elem == nil && elem != nil {
		if elem == invalid {
			return bad()
		}
		e = c.convert(e, container(e.Type.Kind, loose(elem)))
	}
	return c.withFullType(e)
}

// ofKind checks a set or a sequence.
func (c *checker) ofKind(kind typed.Kind, source *syntax.Expr, elem *typed.Type) *typed.Expr {
	e := c.domain(source, elem)
	if !failed(e) && e.Type.Kind != kind {
		noun := map[typed.Kind]string{typed.Set: "set", typed.Seq: "sequence"}[kind]
		return c.fail(source.At, "expected a %s, found %s", noun, describe(e.Type))
	}
	return e
}

func (c *checker) collectionLiteral(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	items := c.together(source.Args, elemHint(hint))
	elem := c.unify(items)
	array := hinted(hint, typed.Array)
	switch {
	case source.Kind == syntax.Set:
		return node(source, typed.MakeSet, container(typed.Set, elem), items...)
	case array == nil:
		return node(source, typed.MakeSeq, container(typed.Seq, elem), items...)
	case anyPart(array.Index, symmetric):
		return c.fail(source.At, "symmetric indices have no order to list items in; write [value for i in %s]",
			describe(array.Index))
	case !c.covers(source, array.Index, len(items)):
		return bad()
	}
	return node(source, typed.MakeArray, arrayOf(array.Index, cmp.Or(elem, loose(array.Elem))), items...)
}

// covers checks an array literal's length, where that does not depend on a parameter.
func (c *checker) covers(source *syntax.Expr, index *typed.Type, length int) bool {
	want := length
	if index.Within == nil && index.Kind == typed.Enum {
		want = len(index.Enum.Members)
	} else if index.Within == nil && index.Kind == typed.Bool {
		want = 2
	}
	if want != length {
		c.errorf(source.At, "expected %s, one for each value of %s, found %d",
			plural(want, "item"), describe(index), length)
	}
	return want == length
}

// table checks [key: value, ...]. It is a map where the context wants one, or a key is no literal
// that can index an array. Otherwise it is an array whose indices are its keys.
func (c *checker) table(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	if len(source.Args) == 0 {
		return node(source, typed.MakeMap, mapOf(nil, nil))
	}
	pairs := slices.Collect(slices.Chunk(source.Args, 2))
	keySources, valueSources := make([]*syntax.Expr, len(pairs)), make([]*syntax.Expr, len(pairs))
	for i, pair := range pairs {
		keySources[i], valueSources[i] = pair[0], pair[1]
	}
	wanted := keyHint(hint)
	keys, values := c.together(keySources, wanted), c.together(valueSources, elemHint(hint))
	index, elem := c.unify(keys), c.unify(values)
	if index == invalid || elem == invalid {
		return bad()
	}
	computed := slices.ContainsFunc(keys, func(key *typed.Expr) bool { return key.Op != typed.Literal })
	if hinted(hint, typed.Map) != nil || hinted(hint, typed.Array) == nil && computed {
		return c.mapLiteral(source, keys, values)
	}
	complete := wanted == nil || c.covers(source, wanted, len(keys))
	if !complete {
		return bad()
	}
	type entry struct{ key, value *typed.Expr }
	entries := make([]entry, len(keys))
	for i, key := range keys {
		if key.Op != typed.Literal && key.Op != typed.StringLiteral {
			return c.fail(key.At,
				"a key is a number, a string, an enum member, true or false; otherwise write [value for i in S]")
		}
		entries[i] = entry{key, values[i]}
	}
	compare := func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.key.Int, b.key.Int), cmp.Compare(a.key.String, b.key.String))
	}
	slices.SortStableFunc(entries, compare)
	for i, e := range entries {
		if i > 0 && compare(entries[i-1], e) == 0 {
			return c.fail(e.key.At, "key %s is given twice", e.key.Text)
		}
		values[i] = e.value
	}
	indices := node(source, typed.MakeSet, container(typed.Set, index), keys...)
	indices.Text = "{" + strings.Join(mapped(keys, func(key *typed.Expr) string { return key.Text }), ", ") + "}"
	return node(source, typed.MakeArray, arrayOf(within(indices), elem), values...)
}

func mapped[A, B any](list []A, f func(A) B) []B {
	results := make([]B, len(list))
	for i, item := range list {
		results[i] = f(item)
	}
	return results
}

func (c *checker) element(source *syntax.Expr) *typed.Expr {
	if e := c.named(source.Args[0]); e != nil && e.process != nil {
		c.index.use(source.Args[0].Word, e.At)
		if !c.use(e, source.At) {
			return bad()
		}
		id := c.exprAs(source.Args[1], e.typ)
		if id.Op == typed.ToID {
			return positioned(source, id)
		}
		return id
	}
	base := c.withFullType(c.value(source.Args[0], nil))
	switch t := base.Type; {
	case t.Kind == typed.Array, t.Kind == typed.Seq, t.Kind == typed.Map:
		return node(source, typed.Index, t.Elem, base, c.exprAs(source.Args[1], keyType(t)))
	case t.Tuple:
		c.errorf(source.At, "the parts of a tuple are written %s.0, %[1]s.1 and so on", base.Text)
	case t != invalid:
		c.failOrExplain(base.At, "expected an array, sequence or map before [ ], found %s", describe(t))
	}
	c.expr(source.Args[1], invalid)
	return bad()
}

func (c *checker) slice(source *syntax.Expr) *typed.Expr {
	base := c.ofKind(typed.Seq, source.Args[0], nil)
	e := node(source, typed.Slice, loose(base.Type), base, nil, nil)
	for i := 1; i <= 2; i++ {
		if source.Args[i] != nil {
			e.Args[i] = c.exprAs(source.Args[i], intType)
		}
	}
	return e
}
