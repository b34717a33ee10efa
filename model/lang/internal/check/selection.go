package check

import (
	"maps"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/spelling"
)

// selection checks base.name.
func (c *checker) selection(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	name := source.Word
	if inner := c.moduleOf(source.Args[0]); inner != nil {
		return c.moduleValue(source, inner, hint)
	}
	if t := c.namedType(source); t != nil {
		return c.universe(source, t)
	}
	if enum := c.enumBeforeDot(source); enum != nil {
		return c.memberValue(source, enum, nil, nil)
	}
	value := c.selected(source)
	if value.Type.Kind == typed.TaggedUnion {
		return c.readField(source, value)
	}
	if value.Type.Kind == typed.Struct {
		if i := c.fieldNumber(value.Type, name); i >= 0 {
			return positioned(source, fieldOf(value, i))
		}
	} else if e := c.inProcess(value, name); e != nil && e.Keyword == "type" {
		return c.fail(source.At, "a type is named through its process, as %s.%s", e.owner.Name, e.Text)
	} else if e != nil {
		return c.entityValue(source, e, value, nil)
	}
	return bad()
}

// selected checks what stands before the dot.
func (c *checker) selected(source *syntax.Expr) *typed.Expr {
	base := source.Args[0]
	e := c.named(base)
	if e == nil || e.process == nil {
		return c.withFullType(c.value(base, nil))
	}
	if e.process.Count != nil {
		c.index.use(base.Word, e.At)
		c.find(e.process.names, source.Word)
		return c.fail(base.At, "there are several %s processes; say which, as in %[1]s[i].%s", e.Text, source.Word.Text)
	}
	return c.expr(base, e.typ)
}

// inProcess finds name in the process that id belongs to.
func (c *checker) inProcess(id *typed.Expr, name syntax.Span) *entity {
	switch id.Type.Kind {
	case invalid.Kind:
	case typed.ID:
		p := c.processes[id.Type.Process]
		if e := c.find(p.names, name); e != nil {
			return e
		}
		c.errorf(name.At, "process %s has no %s%s", p.Name, name.Text, c.suggest(name.Text, maps.Keys(p.names)))
	case typed.Int:
		c.errorf(id.At, "expected a struct or a process before the dot, found int; "+
			"a number becomes a process as in Node[%s].%s", id.Text, name.Text)
	default:
		c.failOrExplain(id.At, "expected a struct or a process before the dot, found %s", describe(id.Type))
	}
	return nil
}

func (c *checker) fieldNumber(t *typed.Type, name syntax.Span) int {
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
		if field.Name == name.Text {
			c.index.use(name, field.At)
			return i
		}
	}
	c.offerFields(name, t)
	c.errorf(name.At, "%s has no field %s%s", describe(t), name.Text, spelling.Choices(name.Text, names))
	return -1
}
