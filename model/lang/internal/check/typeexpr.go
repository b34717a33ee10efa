package check

import (
	"fmt"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// typ resolves a written type.
func (c *checker) typ(source *syntax.Expr) *typed.Type { return c.typeOrSize(source, false) }

// typeOrSize is typ. If sized, it also takes a number N to mean the type 0..N-1.
func (c *checker) typeOrSize(source *syntax.Expr, sized bool) *typed.Type {
	defer c.ascend()
	if !c.descend(source.At) {
		return invalid
	}
	var t *typed.Type
	switch source.Kind {
	case syntax.Paren:
		t = c.typeOrSize(source.Args[0], sized)
	case syntax.EnumType:
		t = c.usableEnum(c.enumAt[source], source.At)
	case syntax.StructType:
		t = c.structType(fieldsOf(source))
		if len(source.Args) == 0 {
			c.errorf(source.At, "a struct needs a field")
		}
	case syntax.TupleType:
		t = tupleOf(mapped(source.Args, c.typ)...)
	case syntax.MapType:
		t = mapOf(c.typ(source.Args[0]), c.typ(source.Args[1]))
	case syntax.OptionalType:
		t = c.typ(source.Args[0])
		if t.Kind == typed.Optional {
			c.errorf(source.At, "%s is optional already", describe(t))
		} else {
			t = container(typed.Optional, t)
		}
	case syntax.ArrayType:
		t = arrayOf(c.indexType(source.Args[0]), c.typ(source.Args[1]))
	case syntax.SetType:
		t = container(typed.Set, c.typ(source.Args[0]))
	case syntax.SeqType:
		t = container(typed.Seq, c.typ(source.Args[0]))
	case syntax.SymmetricType:
		count := c.constant(source.Args[0], intType, "the number of symmetric values")
		if c.factsOf(count).self {
			c.errorf(count.At, "the number of symmetric values cannot depend on self")
		}
		t = &typed.Type{Kind: typed.Symmetric, Values: &typed.SymmetricDecl{Count: count}}
	default:
		t = c.namedType(source)
		if t == nil {
			t = c.setAsType(source, sized)
		}
	}
	return c.limitType(t, source.At)
}

// namedType returns the type that source names, or nil if it names none.
func (c *checker) namedType(source *syntax.Expr) *typed.Type {
	if t := basicTypes[source.Text]; t != nil && c.isBuiltin(source, source.Text) {
		return t
	}
	e := c.named(source)
	if source.Kind == syntax.Select {
		if base := c.named(source.Args[0]); base != nil && base.process != nil {
			c.index.use(source.Args[0].Word, base.At)
			e = base.process.names[source.Word.Text]
		}
	}
	if e == nil || e.Keyword != "type" && e.message == nil && e.process == nil {
		return nil
	}
	c.index.use(source.Word, e.At)
	switch {
	case !c.use(e, source.At):
		return invalid
	case e.owner != c.owner && c.factsOfType(e.typ).self:
		c.errorf(source.At, "type %s depends on self, so only %s can use it", e.Text, e.owner.Name)
		return invalid
	}
	return e.typ
}

func (c *checker) setAsType(source *syntax.Expr, sized bool) *typed.Type {
	set := c.constant(source, anySet, "a type")
	switch t := set.Type; {
	case t == invalid:
	case sized && t.Kind == typed.Int:
		return indicesBelow(set)
	case t.Kind != typed.Set || t.Elem == nil:
		c.errorf(source.At, "expected a type, such as bool or 0..N-1, found a value of type %s", describe(t))
	case !canConfine(t.Elem):
		c.errorf(source.At, "only a set of numbers, ids, strings or plain enum members is a type, and this is %s",
			describe(t))
	default:
		return within(set)
	}
	return invalid
}

// indicesBelow returns the type 0..count-1.
func indicesBelow(count *typed.Expr) *typed.Type {
	last := derive(count, typed.Subtract, intType, count, literal(count, intType, 1))
	indices := derive(count, typed.Range, container(typed.Set, intType), literal(count, intType, 0), last)
	indices.Text = "0.." + count.Text + "-1"
	if count.Op == typed.Literal {
		indices.Text = fmt.Sprint("0..", count.Int-1)
	}
	return within(indices)
}

// canConfine reports whether a constant set of such values can be a type.
func canConfine(t *typed.Type) bool { return t.Scalar() && t.Kind != typed.Epoch }

func (c *checker) indexType(source *syntax.Expr) *typed.Type {
	t := c.typeOrSize(source, true)
	if t != invalid && !finite(t) {
		c.errorf(source.At, "an array is indexed by a finite type, such as a range or an enum, not by %s; "+
			"a map takes any key, as in map[%[1]s]T", describe(t))
		return invalid
	}
	return t
}

// fieldsOf returns the fields of a struct type as written.
func fieldsOf(source *syntax.Expr) []syntax.Field {
	fields := make([]syntax.Field, len(source.Args))
	for i, arg := range source.Args {
		fields[i] = syntax.Field{Name: source.Labels[i], Type: arg}
	}
	return fields
}

func (c *checker) structType(fields []syntax.Field) *typed.Type {
	t := &typed.Type{Kind: typed.Struct}
	seen := map[string]syntax.Span{}
	var fieldType *typed.Type
	for i, field := range fields {
		if field.Name.Text != "_" {
			c.unique(seen, "the name", field.Name)
		}
		if i == 0 || field.Type != fields[i-1].Type { // "a, b: T" has one T
			fieldType = c.typ(field.Type)
		}
		t.Fields = append(t.Fields, c.field(field.Name, fieldType))
	}
	return t
}

func (c *checker) field(name syntax.Span, t *typed.Type) typed.Field {
	c.index.declare("field", name, t)
	return typed.Field{Name: name.Text, Type: t, At: name.At}
}
