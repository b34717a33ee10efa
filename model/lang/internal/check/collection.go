package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// collection checks a set, sequence or array, with elem as the hint for its elements.
func (c *checker) collection(source *syntax.Expr, elem *typed.Type) *typed.Expr {
	e := c.value(source, container(typed.Set, elem))
	switch {
	case e.Type.Kind == typed.Int:
		return c.fail(source.At, "expected a set, sequence or array, found int; a range is written as in 0..N-1")
	case !failed(e) && !isCollection(e.Type):
		return c.fail(source.At, "expected a set, sequence or array, found %s", describe(e.Type))
	}
	return e
}

// domain is collection where the elements need a type, even if there are none.
func (c *checker) domain(source *syntax.Expr, elem *typed.Type) *typed.Expr {
	e := c.collection(source, elem)
	if !failed(e) && e.Type.Elem == nil && elem != nil {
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
	case symmetric(array.Index):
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

// table checks [key: value, ...], an array whose indices are its keys.
func (c *checker) table(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	pairs := slices.Collect(slices.Chunk(source.Args, 2))
	keySources, valueSources := make([]*syntax.Expr, len(pairs)), make([]*syntax.Expr, len(pairs))
	for i, pair := range pairs {
		keySources[i], valueSources[i] = pair[0], pair[1]
	}
	var wanted *typed.Type
	if array := hinted(hint, typed.Array); array != nil {
		wanted = array.Index
	}
	keys, values := c.together(keySources, wanted), c.together(valueSources, elemHint(hint))
	index, elem := c.unify(keys), c.unify(values)
	if index == invalid {
		return bad()
	}
	complete := wanted == nil || c.covers(source, wanted, len(keys))
	if !complete {
		return bad()
	}
	valueAt := map[int64]*typed.Expr{}
	for i, key := range keys {
		if key.Op != typed.Literal {
			return c.fail(key.At,
				"a key is a number, an enum member, true or false; otherwise write [value for i in S]")
		} else if valueAt[key.Int] != nil {
			return c.fail(key.At, "key %s is given twice", key.Text)
		}
		valueAt[key.Int] = values[i]
	}
	for i, key := range slices.Sorted(maps.Keys(valueAt)) {
		values[i] = valueAt[key]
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

func (c *checker) index(source *syntax.Expr) *typed.Expr {
	if e := c.named(source.Args[0]); e != nil && e.process != nil {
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
	case t.Kind == typed.Array:
		return node(source, typed.Index, t.Elem, base, c.exprAs(source.Args[1], t.Index))
	case t.Kind == typed.Seq:
		return node(source, typed.Index, t.Elem, base, c.exprAs(source.Args[1], intType))
	case t != invalid:
		c.errorf(base.At, "expected an array or a sequence before [ ], found %s", describe(t))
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

// record checks (name: value, ...).
func (c *checker) record(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	if t := hinted(hint, typed.Struct); t != nil {
		return c.construct(source, t, source.Labels, source.Args)
	}
	e := node(source, typed.MakeStruct, &typed.Type{Kind: typed.Struct})
	seen := map[string]syntax.Span{}
	for i, arg := range source.Args {
		c.unique(seen, "field", source.Labels[i])
		value := c.expr(arg, nil)
		e.Args = append(e.Args, value)
		e.Type.Fields = append(e.Type.Fields, typed.Field{Name: source.Labels[i].Text, Type: loose(value.Type)})
	}
	return e
}

// construct makes a struct or message from values by position or by name.
func (c *checker) construct(source *syntax.Expr, t *typed.Type, labels []syntax.Span, args []*syntax.Expr) *typed.Expr {
	if t == invalid {
		return bad()
	}
	values := make([]*typed.Expr, len(t.Fields))
	if labels == nil && len(args) != len(values) {
		c.skip(args)
		return c.fail(source.At, "%s has %s, found %s",
			describe(t), plural(len(values), "field"), plural(len(args), "value"))
	}
	seen, misnamed := map[string]syntax.Span{}, false
	for i, arg := range args {
		number, valid := i, true
		if labels != nil {
			number = c.fieldNumber(t, labels[i])
			valid = number >= 0 && c.unique(seen, "field", labels[i])
		}
		if !valid {
			misnamed = true
		} else {
			values[number] = c.exprAs(arg, t.Fields[number].Type)
		}
	}
	if misnamed {
		return bad()
	}
	if missing := slices.Index(values, nil); missing >= 0 {
		return c.fail(source.At, "field %s of %s is missing", t.Fields[missing].Name, describe(t))
	}
	return node(source, typed.MakeStruct, t, values...)
}

// skip reports the errors inside the arguments of a call that has already failed.
func (c *checker) skip(args []*syntax.Expr) {
	for _, arg := range args {
		if arg.Kind != syntax.Lambda {
			c.expr(arg, invalid)
		}
	}
}
