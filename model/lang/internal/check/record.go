package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// tuple checks (a, b, ...).
func (c *checker) tuple(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	wanted := hinted(hint, typed.Struct)
	e := node(source, typed.MakeStruct, invalid)
	for i, arg := range source.Args {
		var part *typed.Type
		if wanted != nil && len(wanted.Fields) == len(source.Args) {
			part = wanted.Fields[i].Type
		} else if hint == invalid {
			part = invalid
		}
		e.Args = append(e.Args, c.expr(arg, part))
	}
	e.Type = tupleOf(mapped(e.Args, func(arg *typed.Expr) *typed.Type { return loose(arg.Type) })...)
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
		e.Type.Fields = append(e.Type.Fields, c.field(source.Labels[i], loose(value.Type)))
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
		switch {
		case !valid:
			misnamed = true
		case c.hints[t]:
			values[number] = c.mappedField(arg, &t.Fields[number])
		default:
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
