package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A matcher takes values apart by patterns, and brings their names into scope.
type matcher struct {
	*checker
	typed.Pattern
	// current is that of the locals that it binds.
	current currency
	// shadows lets a name hide another, as the one name of a binder may.
	shadows bool
	// partial says that a pattern inside the first may not match.
	partial bool
}

// namesMember reports whether a bare name in a binder is a member that the elements of a collection may be.
func namesMember(pattern syntax.Pattern, collection *typed.Type) bool {
	return memberNumber(hinted(elemHint(collection), typed.TaggedUnion), pattern.Text) >= 0
}

// require adds a test, which is made only if the earlier ones pass.
func (m *matcher) require(test *typed.Expr) { m.Matches = both(m.Matches, test) }

func (m *matcher) match(pattern syntax.Pattern, value *typed.Expr) {
	t := held(value.Type)
	if pattern.Bare() && memberNumber(hinted(t, typed.TaggedUnion), pattern.Text) < 0 {
		m.name(pattern.Span, value)
		return
	}
	if t != value.Type {
		m.require(derive(value, typed.Not, boolType, isNone(value)))
		value = m.unwrap(value)
	}
	m.fields(pattern, m.open(pattern, value))
}

func (m *matcher) name(name syntax.Span, value *typed.Expr) {
	if name.Text == "_" {
		return
	}
	if !m.shadows {
		m.refuseKnown(name)
	}
	l := m.bind(name, loose(value.Type))
	l.current = m.current
	m.Parts = append(m.Parts, typed.Part{Local: l.Local, Value: value})
}

// open tests that a value has the form of a pattern, and returns the struct of its fields.
func (m *matcher) open(pattern syntax.Pattern, value *typed.Expr) *typed.Expr {
	t := value.Type
	switch {
	case failed(value):
	case pattern.Name == nil && !t.Tuple:
		m.errorf(pattern.At, "this pattern is for a tuple, and the value is %s", describe(t))
	case pattern.Name == nil:
		return value
	case t.Enum != nil:
		return m.member(pattern, value)
	case t.Kind != typed.Struct:
		m.errorf(pattern.At, "this pattern is for a member of an enum, a struct or a message, and the value is %s",
			describe(t))
	default:
		named := m.namedType(pattern.Name)
		if named != nil && compatible(named, t) {
			m.index.tieTypes(named, t)
			return value
		}
		m.errorf(pattern.Name.At, "this pattern is for %s, and the value is %s", pattern.Name.Text, describe(t))
	}
	return bad()
}

func (m *matcher) member(pattern syntax.Pattern, value *typed.Expr) *typed.Expr {
	number := m.memberIn(value.Type, pattern.Name)
	if number < 0 {
		return bad()
	}
	m.require(isCase(value, number))
	if value.Type.Kind == typed.Enum {
		return derive(value, typed.MakeStruct, &typed.Type{Kind: typed.Struct, Name: pattern.Name.Text})
	}
	return caseOf(value, number)
}

// fits reports whether a pattern has one inside for each field of a type, or none at all.
func (m *matcher) fits(pattern syntax.Pattern, t *typed.Type) bool {
	if t == invalid {
		return false
	}
	if pattern.Fields != nil && len(pattern.Fields) != len(t.Fields) {
		m.errorf(pattern.At, "%s has %s, found %s; _ ignores one",
			describe(t), plural(len(t.Fields), "field"), plural(len(pattern.Fields), "name"))
		return false
	}
	return true
}

func (m *matcher) fields(pattern syntax.Pattern, record *typed.Expr) {
	fits, before := m.fits(pattern, record.Type), m.Matches
	m.shadows = false
	for i, inner := range pattern.Fields {
		if fits {
			m.match(inner, fieldOf(record, i))
		} else {
			m.match(inner, bad())
		}
	}
	m.partial = m.partial || m.Matches != before
}

// message binds the fields of a message, which are nil where they are ignored. The pattern _
// matches every message. Patterns inside it are added to the matcher.
func (m *matcher) message(pattern syntax.Pattern) (message *typed.Message, fields []*typed.Local) {
	if pattern.Text == "_" {
		return nil, nil
	}
	t := invalid
	if pattern.Name == nil {
		m.errorf(pattern.At, "expected the name of a message before the parentheses")
	} else {
		message, t = m.messageNamed(pattern.Name)
	}
	fits := m.fits(pattern, t)
	for i, inner := range pattern.Fields {
		field := invalid
		if fits {
			field = loose(t.Fields[i].Type)
		}
		if inner.Bare() && memberNumber(hinted(field, typed.TaggedUnion), inner.Text) < 0 {
			fields = append(fields, m.bindNew(inner.Span, field))
			continue
		}
		l, value := m.temporary(&typed.Expr{At: inner.At, Text: inner.Text}, field)
		fields = append(fields, l)
		m.match(inner, value)
	}
	return message, fields
}

// messageNamed returns a message and its type, or nil and invalid.
func (c *checker) messageNamed(name *syntax.Expr) (*typed.Message, *typed.Type) {
	e := c.named(name)
	if name.Kind == syntax.Name || e == nil || e.message == nil {
		e = c.lookup("message", name.Span)
	}
	c.noteMessage(name)
	if e == nil || !c.use(e, name.At) || e.typ == invalid {
		return nil, invalid
	}
	return c.messages[e.message.Name], e.typ
}

// bindNew binds a name in a pattern. It returns nil for _.
func (c *checker) bindNew(name syntax.Span, t *typed.Type) *typed.Local {
	if name.Text == "_" {
		return nil
	}
	c.refuseKnown(name)
	return c.bind(name, t).Local
}

// refuseKnown refuses an old name in a pattern, where it would look like a test for equality.
func (c *checker) refuseKnown(name syntax.Span) {
	what := ""
	if e := c.declared(name.Text); c.locals[name.Text] != nil {
		what = "a local name"
	} else if e != nil && (e.variable != nil || e.constant != nil || e.process != nil) {
		what = "a " + e.Keyword
	} else if c.members[name.Text] != nil {
		what = "an enum member"
	}
	if what != "" {
		c.errorf(name.At, "a pattern binds new names, and %s is %s; pick another and compare the two", name.Text, what)
	}
}

// letNames binds the names of a let, and returns each with its value, in order.
func (c *checker) letNames(pattern syntax.Pattern, annotation, source *syntax.Expr) []typed.Part {
	value, t := c.initial(pattern.Span, annotation, source)
	current := c.currencyOf(value)
	if pattern.Bare() && memberNumber(hinted(t, typed.TaggedUnion), pattern.Text) < 0 {
		l := c.bind(pattern.Span, t)
		l.Declared = annotation != nil
		l.current = current
		return []typed.Part{{Local: l.Local, Value: value}}
	}
	if annotation != nil {
		value = c.rangeChecked(pattern.Span, value, t)
	}
	l, whole := c.temporary(value, t)
	m := &matcher{checker: c, current: current}
	m.match(pattern, whole)
	names := []typed.Part{{Local: l, Value: value}}
	if m.Matches != nil {
		mismatch := failure(value, boolType, source.Text+" does not match "+pattern.Text)
		checked, _ := c.temporary(value, boolType)
		names = append(names, typed.Part{Local: checked, Value: derive(value, typed.Or, boolType, m.Matches, mismatch)})
	}
	return append(names, m.Parts...)
}

// lets puts some names around an expression.
func lets(names []typed.Part, body *typed.Expr) *typed.Expr {
	for _, name := range slices.Backward(names) {
		inner := body
		body = let(name.Local, name.Value, inner)
		body.At, body.Text = inner.At, inner.Text
	}
	return body
}

// binds is lets for statements.
func binds(origin syntax.Span, names []typed.Part) []*typed.Stmt {
	return mapped(names, func(name typed.Part) *typed.Stmt {
		return &typed.Stmt{Op: typed.Bind, At: origin.At, Text: origin.Text, Local: name.Local, Value: name.Value}
	})
}
