package check

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

func bad() *typed.Expr { return &typed.Expr{Type: invalid} }

func failed(list ...*typed.Expr) bool {
	return slices.ContainsFunc(list, func(e *typed.Expr) bool { return e.Type == invalid })
}

// node builds what source stands for.
func node(source *syntax.Expr, op typed.Op, t *typed.Type, args ...*typed.Expr) *typed.Expr {
	return &typed.Expr{Op: op, Type: t, At: source.At, Text: source.Text, Args: args}
}

// derive builds a node that was not written, in the place of one that was.
func derive(origin *typed.Expr, op typed.Op, t *typed.Type, args ...*typed.Expr) *typed.Expr {
	return &typed.Expr{Op: op, Type: t, At: origin.At, Text: origin.Text, Args: args}
}

func literal(origin *typed.Expr, t *typed.Type, value int64) *typed.Expr {
	e := derive(origin, typed.Literal, t)
	e.Int = value
	return e
}

func reference(l *typed.Local, origin *typed.Expr) *typed.Expr {
	e := derive(origin, typed.LocalRef, l.Type)
	e.Local = l
	return e
}

func let(l *typed.Local, value, body *typed.Expr) *typed.Expr {
	e := derive(value, typed.Let, body.Type, value, body)
	e.Local = l
	return e
}

func fieldOf(e *typed.Expr, number int) *typed.Expr {
	field := derive(e, typed.FieldOf, e.Type.Fields[number].Type, e)
	field.Int = int64(number)
	return field
}

// failure is a run-time error in the place of a value.
func failure(origin *typed.Expr, t *typed.Type, message string) *typed.Expr {
	e := derive(origin, typed.Error, t)
	e.String = message
	return e
}

// unwrap returns what an optional holds, and any other value itself.
func (c *checker) unwrap(e *typed.Expr) *typed.Expr {
	switch {
	case e.Type.Kind != typed.Optional:
		return e
	case e.Type.Elem == nil:
		return c.fail(e.At, "expected a value, found none")
	}
	return derive(e, typed.Unwrap, e.Type.Elem, e)
}

func isNone(e *typed.Expr) *typed.Expr {
	return derive(e, typed.Equal, boolType, e, derive(e, typed.NoneOf, loose(e.Type)))
}

// exprAs checks source where a value of type want is needed.
func (c *checker) exprAs(source *syntax.Expr, want *typed.Type) *typed.Expr {
	return c.convert(c.expr(source, want), want)
}

func (c *checker) convert(e *typed.Expr, want *typed.Type) *typed.Expr {
	if converted := c.coerce(e, want); converted != nil {
		return converted
	}
	reason, text := advice(held(e.Type), held(want)), ""
	if reason == "" {
		reason, text = repair(e, want)
	}
	c.errorf(e.At, "expected %s, found %s%s%s", describe(want), describe(e.Type), reason, text)
	if text != "" {
		c.mend(e.At, text)
	}
	return bad()
}

// repair shows what was probably meant, where a value needs a little around it to have the wanted type.
// The text to write in its place follows the reason.
func repair(e *typed.Expr, want *typed.Type) (reason, text string) {
	have := e.Type
	switch {
	case want.Kind == typed.Bool && have.Kind == typed.Optional:
		return "; to test that it is there, write ", e.Text + " != none"
	case want.Kind == typed.Bool && have.Kind == typed.Int && e.Op == typed.Literal:
		return "; write true or false", ""
	case want.Kind == typed.Bool && have.Kind == typed.Int:
		return "; a number is no condition, so write ", e.Text + " != 0"
	case want.Kind == typed.Bool && (isCollection(have) || have.Kind == typed.Map):
		return "; to test that it is not empty, write ", "len(" + e.Text + ") > 0"
	case want.Kind == typed.Array:
		if _, joins := join(have, want.Elem); joins {
			return "; to give each element this value, write ", "[" + e.Text + " for i in " + describe(want.Index) + "]"
		}
	}
	return "", ""
}

// withFullType completes the type of a value such as {} or none, where no context will.
func (c *checker) withFullType(e *typed.Expr) *typed.Expr { return c.convert(e, completed(e.Type)) }

// advice gives the reason or the repair for the mismatches that surprise.
func advice(have, want *typed.Type) string {
	switch {
	case have == nil || want == nil:
		return ""
	case have.Kind == typed.Int && want.Kind == typed.Epoch:
		return "; an epoch is a literal only in a variable's start value"
	case have.Kind == typed.Epoch && numeric(want):
		return "; only the difference of two epochs is a number"
	case have.Kind == typed.Int && symmetric(want) || symmetric(have) && want.Kind == typed.Int:
		return "; symmetric values are interchangeable, so they have no numbers or literals"
	case want.Kind == typed.Map && have.Kind != typed.Map:
		return "; a map is written [key: value], and the empty one [:]"
	case have.Tuple && want.Kind == typed.Struct && !want.Tuple:
		return "; a struct is written (name: value, ...), or with its type's name before the parentheses"
	case have.Kind == typed.Map && want.Kind == typed.Array:
		return "; an array is written [value for i in S]"
	case have.Kind == typed.Seq && want.Kind == typed.Array:
		return "; [...] is an array only where a type says so, with one item for each index of a constant set; " +
			"for indices that are no scalars, name their type and range over that"
	case have.Kind == typed.Seq && want.Kind == typed.Set:
		return "; a set is written in { }"
	case have.Kind == typed.Set && (want.Kind == typed.Seq || want.Kind == typed.Array):
		return "; a sequence or array is written in [ ]"
	case have.Kind == want.Kind && have.Elem != nil:
		return advice(held(have.Elem), held(want.Elem))
	}
	return ""
}

// coerce converts e to the type want, with every conversion spelled out. It returns nil if it cannot.
func (c *checker) coerce(e *typed.Expr, want *typed.Type) *typed.Expr {
	have := e.Type
	c.index.tieTypes(have, want)
	makesID := held(have) != nil && held(have).Kind == typed.Int && hinted(want, typed.ID) != nil
	switch {
	case have == invalid || want == invalid || compatible(have, want) && !makesID:
		return e
	case c.widened[e] != nil:
		return c.coerce(c.widened[e], want)
	case e.Op == typed.Let:
		body := c.coerce(e.Args[1], want)
		if body == nil {
			return nil
		}
		converted := *e
		converted.Type = body.Type
		converted.Args = []*typed.Expr{e.Args[0], body}
		return &converted
	case e.Op == typed.Error:
		return failure(e, loose(want), e.String)
	case e.Op == typed.If:
		return c.rebuild(e, want, e.Args[:1], e.Args[1:], func(int) *typed.Type { return want })
	case have.Kind == typed.Optional:
		return c.coerceOptional(e, want)
	case want.Kind == typed.Optional:
		inner := c.coerce(e, cmp.Or(want.Elem, have))
		if inner == nil {
			return nil
		}
		wrapped := derive(e, typed.Wrap, container(typed.Optional, inner.Type), inner)
		c.widened[wrapped] = e
		return wrapped
	case numeric(have) && want.Kind == typed.Epoch && c.inStart:
		if e.Op == typed.Literal {
			return literal(e, epochType, e.Int)
		}
		return derive(e, typed.Add, epochType, literal(e, epochType, 0), e)
	case !sameForm(have, want), want.Kind == typed.TaggedUnion:
		return nil
	case makesID:
		return derive(e, typed.ToID, want.Process.ID, e)
	case want.Kind == typed.Struct:
		return c.coerceStruct(e, want)
	case want.Kind == typed.Map:
		return c.coerceMap(e, want)
	}
	return c.coerceCollection(e, want)
}

// rebuild copies e with new arguments: those in kept as they are, and then those in
// converted, each coerced to typeOf its index. It returns nil if one cannot be.
func (c *checker) rebuild(
	e *typed.Expr, want *typed.Type, kept, converted []*typed.Expr, typeOf func(int) *typed.Type,
) *typed.Expr {
	rebuilt := derive(e, e.Op, loose(want), slices.Clone(kept)...)
	if want.Kind == typed.Array && e.Type.Kind == typed.Array {
		rebuilt.Type = arrayOf(e.Type.Index, loose(want.Elem))
	}
	for i, arg := range converted {
		arg = c.coerce(arg, typeOf(i))
		if arg == nil {
			return nil
		}
		rebuilt.Args = append(rebuilt.Args, arg)
	}
	return rebuilt
}

func (c *checker) coerceOptional(e *typed.Expr, want *typed.Type) *typed.Expr {
	none := derive(e, typed.NoneOf, loose(want))
	switch {
	case want.Kind == typed.Optional && (e.Type.Elem == nil || e.Op == typed.NoneOf && incomplete(e.Type)):
		return none
	case e.Type.Elem == nil:
		return nil
	case want.Kind != typed.Optional:
		return c.coerce(c.unwrap(e), want)
	}
	l, value := c.temporary(e, e.Type)
	some := c.coerce(c.unwrap(value), want)
	if some == nil {
		return nil
	}
	return let(l, e, derive(e, typed.If, none.Type, isNone(value), none, some))
}

func (c *checker) coerceStruct(e *typed.Expr, want *typed.Type) *typed.Expr {
	fieldType := func(i int) *typed.Type { return want.Fields[i].Type }
	if e.Op == typed.MakeStruct {
		return c.rebuild(e, want, nil, e.Args, fieldType)
	}
	l, value := c.temporary(e, e.Type)
	fields := make([]*typed.Expr, len(want.Fields))
	for i := range fields {
		fields[i] = fieldOf(value, i)
	}
	built := c.rebuild(derive(e, typed.MakeStruct, want), want, nil, fields, fieldType)
	if built == nil {
		return nil
	}
	return let(l, e, built)
}

func (c *checker) coerceCollection(e *typed.Expr, want *typed.Type) *typed.Expr {
	switch {
	case e.Type.Elem == nil && want.Kind == typed.Set:
		return derive(e, typed.MakeSet, loose(want))
	case e.Type.Elem == nil:
		return derive(e, typed.MakeSeq, loose(want))
	case want.Elem == nil:
		return e
	case e.Op == typed.MakeSet || e.Op == typed.MakeSeq || e.Op == typed.MakeArray:
		return c.rebuild(e, want, nil, e.Args, func(int) *typed.Type { return want.Elem })
	case e.Op == typed.Union || e.Op == typed.Concat,
		incomplete(e.Type) && (e.Op == typed.Difference || e.Op == typed.Intersection):
		return c.rebuild(e, want, nil, e.Args, func(int) *typed.Type { return want })
	}
	mapped := c.mapElements(e, want.Elem)
	if joined, ok := join(e.Type, want); mapped != nil && ok && compatible(joined, want) {
		c.widened[mapped] = e
	}
	return mapped
}

// mapElements converts each element of a collection, or returns nil.
func (c *checker) mapElements(e *typed.Expr, want *typed.Type) *typed.Expr {
	if e.Type.Kind != typed.Array {
		l, item := c.temporary(e, e.Type.Elem)
		item = c.coerce(item, want)
		if item == nil {
			return nil
		}
		mapped := derive(e, typed.SeqOf, container(e.Type.Kind, loose(want)), item)
		if e.Type.Kind == typed.Set {
			mapped.Op = typed.SetOf
		}
		mapped.Binders = []typed.Binder{{Local: l, In: e}}
		return mapped
	}
	whole, array := c.temporary(e, e.Type)
	l, index := c.temporary(e, e.Type.Index)
	item := c.coerce(derive(e, typed.Index, e.Type.Elem, array, index), want)
	if item == nil {
		return nil
	}
	mapped := derive(e, typed.ArrayOf, arrayOf(e.Type.Index, loose(want)), item)
	mapped.Binders = []typed.Binder{{Local: l, In: derive(e, typed.Universe, container(typed.Set, e.Type.Index))}}
	return let(whole, e, mapped)
}

// unify converts the list, in place, to the type that all its members have in
// common, which is nil for an empty list.
func (c *checker) unify(list []*typed.Expr) (common *typed.Type) {
	if c.inMapping() {
		c.mergeEnums(list)
	}
	for _, e := range list {
		joined, ok := join(common, e.Type)
		if !ok {
			c.errorf(e.At, "expected %s to match what comes before, found %s%s", describe(common), describe(e.Type),
				cmp.Or(advice(held(e.Type), held(common)), advice(held(common), held(e.Type))))
			return invalid
		}
		common = joined
	}
	for i, e := range list {
		list[i] = c.convert(e, common)
	}
	return common
}
