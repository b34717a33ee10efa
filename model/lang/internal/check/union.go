package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/spelling"
)

func makeCase(t *typed.Type, number int, fields *typed.Expr) *typed.Expr {
	e := derive(fields, typed.MakeCase, t, fields)
	e.Int = int64(number)
	return e
}

// isCase tests which member a value of any enum is.
func isCase(e *typed.Expr, number int) *typed.Expr {
	if e.Type.Kind == typed.Enum {
		member := literal(e, loose(e.Type), int64(number))
		member.Text = e.Type.Enum.Members[number]
		return derive(e, typed.Equal, boolType, e, member)
	}
	test := derive(e, typed.IsCase, boolType, e)
	test.Int = int64(number)
	return test
}

func caseOf(e *typed.Expr, number int) *typed.Expr {
	fields := derive(e, typed.CaseOf, e.Type.Cases[number], e)
	fields.Int = int64(number)
	return fields
}

// is checks "value is Member". Like ==, it never fails: none is no member.
func (c *checker) is(source *syntax.Expr) *typed.Expr {
	const whatIsTests = "is tests which member of an enum a value is"
	left, right := source.Args[0], source.Args[1]
	switch {
	case left.Kind == syntax.Unary && left.Word.Text == "!":
		return c.failWithRepair(source.At, "! binds tighter than is", "!("+left.Args[0].Text+" is "+right.Text+")")
	case right.Kind == syntax.Call:
		return c.fail(right.At, "is tests only the member; write %s is %s, and read the fields as in %[1]s.field, "+
			"or use match", left.Text, right.Args[0].Text)
	}
	subject := c.expr(left, nil)
	if strings.EqualFold(right.Text, "none") && memberNumber(held(subject.Type), right.Text) < 0 {
		return c.failWithRepair(source.At, whatIsTests, left.Text+" == none")
	}
	t := held(subject.Type)
	switch {
	case failed(subject):
		return bad()
	case t == nil || t.Enum == nil || right.Kind != syntax.Name && right.Kind != syntax.Select:
		return c.failWithRepair(source.At, whatIsTests, left.Text+" == "+right.Text)
	}
	number := c.memberIn(t, right)
	if number < 0 {
		return bad()
	}
	if subject.Type.Kind != typed.Optional {
		return positioned(source, isCase(subject, number))
	}
	l, value := c.temporary(subject, subject.Type)
	present := isCase(c.unwrap(value), number)
	test := node(source, typed.If, boolType, isNone(value), scalar(source, boolType, 0), present)
	return positioned(source, let(l, subject, test))
}

// memberIn returns the number of the member of an enum that source names, or reports an error and returns -1.
func (c *checker) memberIn(t *typed.Type, source *syntax.Expr) int {
	name := source.Word
	named := c.enumOf(source, t)
	switch {
	case named == invalid:
	case named == nil || named.Enum != t.Enum:
		c.offerMembers(name, t)
		c.errorf(source.At, "%s has no member %s%s",
			describe(t), source.Text, spelling.Choices(name.Text, t.Enum.Members))
	default:
		c.index.useMember(name, t)
		return memberNumber(t, name.Text)
	}
	return -1
}

// A unionField is a field that some members of a tagged union have.
type unionField struct {
	whole   *typed.Expr
	name    syntax.Span
	typ     *typed.Type
	members []int
}

// findField returns a field of a tagged union. Its type is invalid if there is no such field.
func (c *checker) findField(whole *typed.Expr, name syntax.Span) unionField {
	f := unionField{whole: whole, name: name}
	var names []string
	for i, member := range whole.Type.Cases {
		for _, field := range member.Fields {
			names = append(names, field.Name)
			if field.Name != name.Text {
				continue
			}
			joined, ok := join(f.typ, field.Type)
			if !ok {
				c.errorf(name.At, "the members of %s give %s different types; take the value apart with match",
					describe(whole.Type), name.Text)
				joined = invalid
			}
			f.typ = joined
			f.members = append(f.members, i)
		}
	}
	if f.typ == nil {
		c.offerFields(name, whole.Type.Cases...)
		slices.Sort(names)
		c.errorf(name.At, "no member of %s has a field %s%s",
			describe(whole.Type), name.Text, spelling.Choices(name.Text, slices.Compact(names)))
		f.typ = invalid
	}
	return f
}

// eachMember returns what result gives for the member that the value is, with the fields of that
// member and the position of f among them. For a member that lacks the field it is a run-time error.
func (c *checker) eachMember(
	f unionField, t *typed.Type, result func(member int, fields *typed.Expr, position int) *typed.Expr,
) *typed.Expr {
	l, value := c.temporary(f.whole, f.whole.Type)
	var chain *typed.Expr
	if cases := f.whole.Type.Cases; len(f.members) < len(cases) {
		having := mapped(f.members, func(member int) string { return cases[member].Name })
		chain = failure(f.whole, t, fmt.Sprintf("%s has no field %s, since it is no %s",
			f.whole.Text, f.name.Text, strings.Join(having, " or ")))
	}
	for _, member := range slices.Backward(f.members) {
		fields := caseOf(value, member)
		one := result(member, fields, c.fieldNumber(fields.Type, f.name))
		if chain == nil {
			chain = one
		} else {
			chain = derive(f.whole, typed.If, t, isCase(value, member), one, chain)
		}
	}
	e := let(l, f.whole, chain)
	e.Type = t
	return e
}

// readField checks value.name on a tagged union.
func (c *checker) readField(source *syntax.Expr, whole *typed.Expr) *typed.Expr {
	f := c.findField(whole, source.Word)
	if f.typ == invalid {
		return bad()
	}
	e := positioned(source, c.eachMember(f, f.typ, func(_ int, fields *typed.Expr, position int) *typed.Expr {
		return c.convert(fieldOf(fields, position), f.typ)
	}))
	c.unionFields[e] = f
	return e
}

// withUnionField returns a copy of a tagged union with one field changed.
func (c *checker) withUnionField(f unionField, value *typed.Expr) *typed.Expr {
	t := f.whole.Type
	return c.eachMember(f, t, func(member int, fields *typed.Expr, position int) *typed.Expr {
		return makeCase(t, member, c.withFields(fields, map[int]*typed.Expr{position: value}))
	})
}
