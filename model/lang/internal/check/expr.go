package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/spelling"
)

// expr checks an expression. The hint, which may be nil, is the type that the
// context would like: it decides what is ambiguous, and converts nothing.
func (c *checker) expr(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	defer c.ascend()
	if !c.descend(source.At) {
		return bad()
	}
	return c.withinLimits(c.form(source, hint))
}

// value is expr where an optional stands for what it holds.
func (c *checker) value(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	return c.unwrap(c.expr(source, hint))
}

// condition checks a bool that may be absent.
func (c *checker) condition(source *syntax.Expr) *typed.Expr {
	if source == nil {
		return nil
	}
	return c.exprAs(source, boolType)
}

func (c *checker) form(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	switch source.Kind {
	case syntax.Name:
		return c.name(source, hint)
	case syntax.Constant:
		return c.keyword(source)
	case syntax.Number:
		return scalar(source, intType, source.Int)
	case syntax.Paren:
		return c.expr(source.Args[0], hint)
	case syntax.Unary:
		return c.unary(source)
	case syntax.Binary:
		return c.binary(source, hint)
	case syntax.If:
		condition, branches := c.condition(source.Args[0]), c.together(source.Args[1:], hint)
		t := c.unify(branches)
		return node(source, typed.If, t, condition, branches[0], branches[1])
	case syntax.Let:
		defer c.unbind(len(c.bound))
		value, t := c.initial(source.Word, source.Type, source.Args[0])
		l := c.bind(source.Word, t)
		l.Declared = source.Type != nil
		l.current = c.allowOld && c.readsNow(value)
		return positioned(source, let(l.Local, value, c.expr(source.Args[1], hint)))
	case syntax.Select:
		return c.selection(source)
	case syntax.Index:
		return c.index(source)
	case syntax.Slice:
		return c.slice(source)
	case syntax.Call:
		return c.call(source, hint)
	case syntax.Record:
		return c.record(source, hint)
	case syntax.Set, syntax.List:
		return c.collectionLiteral(source, hint)
	case syntax.Table:
		return c.table(source, hint)
	case syntax.Filter, syntax.SetOf, syntax.ListOf:
		return c.comprehension(source, hint)
	case syntax.Fold:
		return c.fold(source, hint)
	}
	return c.fail(source.At, "a relation (x, y) => ... stands only as the last argument of reaches")
}

// positioned gives a new node the position and text of source.
func positioned(source *syntax.Expr, e *typed.Expr) *typed.Expr {
	e.At, e.Text = source.At, source.Text
	return e
}

func scalar(source *syntax.Expr, t *typed.Type, value int64) *typed.Expr {
	e := node(source, typed.Literal, t)
	e.Int = value
	return e
}

// together checks expressions that should have one type. Those that can stand on
// their own go first, and give the hint for the rest.
func (c *checker) together(sources []*syntax.Expr, hint *typed.Type) []*typed.Expr {
	list := make([]*typed.Expr, len(sources))
	for _, last := range []bool{false, true} {
		for i, source := range sources {
			if list[i] != nil || !last && c.needsHint(source) {
				continue
			}
			list[i] = c.expr(source, hint)
			if hint == nil || incomplete(hint) {
				hint, _ = join(hint, list[i].Type)
			}
		}
	}
	return list
}

func (c *checker) needsHint(source *syntax.Expr) bool {
	switch source.Kind {
	case syntax.Name:
		return c.locals[source.Text] == nil && c.members[source.Text] != nil &&
			(len(c.members[source.Text]) > 1 || c.declared(source.Text) != nil)
	case syntax.Paren, syntax.Set, syntax.SetOf:
		return !slices.ContainsFunc(source.Args, func(arg *syntax.Expr) bool { return !c.needsHint(arg) })
	case syntax.If:
		return c.needsHint(source.Args[1]) && c.needsHint(source.Args[2])
	}
	return source.Kind == syntax.List || source.Kind == syntax.ListOf || source.Kind == syntax.Table ||
		source.Kind == syntax.Record || source.Text == "none"
}

func (c *checker) keyword(source *syntax.Expr) *typed.Expr {
	switch source.Text {
	case "true":
		return scalar(source, boolType, 1)
	case "false":
		return scalar(source, boolType, 0)
	case "none":
		return node(source, typed.NoneOf, container(typed.Optional, nil))
	}
	if c.owner == c.top {
		return c.fail(source.At, "self has a meaning only inside a process")
	}
	return c.self(source)
}

func (c *checker) self(source *syntax.Expr) *typed.Expr {
	e := node(source, typed.Self, c.owner.ID)
	e.Text = "self"
	return e
}

func (c *checker) name(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	if l := c.locals[source.Text]; l != nil {
		e := node(source, typed.LocalRef, l.Type)
		e.Local = l.Local
		return e
	}
	e := c.declared(source.Text)
	if c.members[source.Text] != nil && (e == nil || !outranksMember(e, hint)) {
		return c.member(source, hint)
	}
	if e == nil {
		return c.builtinName(source, hint)
	}
	if e.owner != c.top {
		return c.entityValue(source, e, c.self(source), hint)
	}
	return c.entityValue(source, e, nil, hint)
}

// outranksMember says whether a name means e, though an enum has it too.
func outranksMember(e *entity, hint *typed.Type) bool {
	switch {
	case e.constant != nil || e.variable != nil:
		return true
	case e.message != nil:
		return hinted(hint, typed.Struct) != nil
	case e.process != nil:
		return hinted(hint, typed.Enum) == nil && hint != nil
	}
	return e.Keyword == "type" && hinted(hint, typed.Set) != nil
}

func (c *checker) member(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	enums := c.members[source.Text]
	t := enums[0]
	if wanted := hinted(hint, typed.Enum); wanted != nil && slices.Contains(wanted.Enum.Members, source.Text) {
		t = loose(wanted)
	} else if hint == invalid {
		return bad()
	} else if len(enums) > 1 && wanted == nil {
		return c.fail(source.At, "%s is a member of both %s and %s; name the type and write Type.%[1]s",
			source.Text, describe(t), describe(enums[1]))
	}
	return scalar(source, t, int64(slices.Index(t.Enum.Members, source.Text)))
}

// entityValue is the value of a declared name. If that is in a process, id says whose.
func (c *checker) entityValue(source *syntax.Expr, e *entity, id *typed.Expr, hint *typed.Type) *typed.Expr {
	if !c.use(e, source.At) {
		return bad()
	}
	var value *typed.Expr
	switch {
	case e.constant != nil && (id == nil || id.Op == typed.Self):
		value = node(source, typed.ConstRef, e.typ)
		value.Const = e.constant
	case e.variable != nil:
		value = node(source, typed.VarRef, e.typ)
		if id != nil {
			value.Args = []*typed.Expr{id}
		}
		value.Var = e.variable
	case e.def != nil:
		value = c.callDef(source, e, id, nil)
	case e.proc != nil:
		value = c.fail(source.At, "proc %s has no value; only a def can be used in an expression", e.Text)
	case e.message != nil:
		value = c.construct(source, e.typ, nil, nil)
	case e.process != nil && e.process.Count == nil && hinted(hint, typed.Set) == nil:
		value = scalar(source, e.typ, 0)
		if e.process == c.owner {
			value.Op = typed.Self
		}
	default:
		value = c.universe(source, e.typ)
	}
	return value
}

func (c *checker) universe(source *syntax.Expr, t *typed.Type) *typed.Expr {
	if !finite(t) {
		return c.fail(source.At,
			"%s has endlessly many values, so it cannot be used as a set; use a range such as 0..N", source.Text)
	}
	return node(source, typed.Universe, container(typed.Set, t))
}

// selection checks base.name.
func (c *checker) selection(source *syntax.Expr) *typed.Expr {
	base, name := source.Args[0], source.Word
	if t := c.namedType(source); t != nil {
		return c.universe(source, t)
	}
	if named := c.named(base); named == nil || named.process == nil {
		if t := c.namedType(base); t != nil && t.Kind == typed.Enum {
			if i := slices.Index(t.Enum.Members, name.Text); i >= 0 {
				return scalar(source, loose(t), int64(i))
			}
			return c.fail(name.At, "%s has no member %s%s",
				base.Text, name.Text, spelling.Choices(name.Text, t.Enum.Members))
		}
	}
	value := c.selected(source)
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
		if e := p.names[name.Text]; e != nil {
			return e
		}
		c.errorf(name.At, "process %s has no %s%s", p.Name, name.Text, suggest(c, name.Text, p.names))
	case typed.Int:
		c.errorf(id.At, "expected a struct or a process before the dot, found int; "+
			"a number becomes a process as in Node[%s].%s", id.Text, name.Text)
	default:
		c.errorf(id.At, "expected a struct or a process before the dot, found %s", describe(id.Type))
	}
	return nil
}

func (c *checker) fieldNumber(t *typed.Type, name syntax.Span) int {
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
		if field.Name == name.Text {
			return i
		}
	}
	c.errorf(name.At, "%s has no field %s%s", describe(t), name.Text, spelling.Choices(name.Text, names))
	return -1
}
