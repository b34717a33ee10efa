package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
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
	isSet := source.Kind == syntax.Set || source.Kind == syntax.SetOf || source.Kind == syntax.Filter
	if isSet && hinted(hint, typed.Map) != nil {
		hint = container(typed.Set, keyHint(hint)) // as in m - {k}
	}
	switch source.Kind {
	case syntax.Name:
		return c.name(source, hint)
	case syntax.String:
		return c.stringLiteral(source)
	case syntax.Tuple:
		return c.tuple(source, hint)
	case syntax.Match:
		return c.matchExpr(source, hint)
	case syntax.With:
		return c.with(source, hint)
	case syntax.MapOf:
		return c.mapComprehension(source, hint)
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
		names := c.letNames(*source.Pattern, source.Type, source.Args[0])
		return positioned(source, lets(names, c.expr(source.Args[1], hint)))
	case syntax.Select:
		return c.selection(source, hint)
	case syntax.Index:
		return c.element(source)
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
	case syntax.Bad:
		return bad()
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

// together checks expressions that should have one type.
func (c *checker) together(sources []*syntax.Expr, hint *typed.Type) []*typed.Expr {
	list := make([]*typed.Expr, len(sources))
	c.inHintOrder(sources, hint, func(i int, hint *typed.Type) *typed.Type {
		list[i] = c.expr(sources[i], hint)
		return list[i].Type
	})
	return list
}

// inHintOrder calls check for each of some expressions that should have one type. Those that can
// stand on their own go first, and the types that check returns give the hint for the rest.
func (c *checker) inHintOrder(sources []*syntax.Expr, hint *typed.Type, check func(int, *typed.Type) *typed.Type) {
	waits := mapped(sources, c.needsHint)
	for _, last := range []bool{false, true} {
		for i := range sources {
			if waits[i] != last {
				continue
			}
			t := check(i, hint)
			if hint == nil || incomplete(hint) {
				hint, _ = join(hint, t)
			}
		}
	}
}

func (c *checker) needsHint(source *syntax.Expr) bool {
	switch source.Kind {
	case syntax.Name:
		return c.locals[source.Text] == nil && c.isAmbiguous(source.Text)
	case syntax.Call:
		callee := source.Args[0]
		return callee.Kind == syntax.Name && c.isAmbiguous(callee.Text)
	case syntax.Tuple:
		return slices.ContainsFunc(source.Args, c.needsHint)
	case syntax.Match:
		return !slices.ContainsFunc(source.Arms, func(arm syntax.Arm) bool { return !c.needsHint(arm.Value) })
	case syntax.Paren, syntax.Set, syntax.SetOf:
		return !slices.ContainsFunc(source.Args, func(arg *syntax.Expr) bool { return !c.needsHint(arg) })
	case syntax.If:
		return c.needsHint(source.Args[1]) && c.needsHint(source.Args[2])
	}
	return source.Kind == syntax.List || source.Kind == syntax.ListOf || source.Kind == syntax.Table ||
		source.Kind == syntax.MapOf || source.Kind == syntax.Record || source.Text == "none"
}

// isAmbiguous reports whether only the context can tell if, or of which enum, a name is a member.
func (c *checker) isAmbiguous(name string) bool {
	enums := c.members[name]
	return len(enums) > 1 || enums != nil && c.declared(name) != nil || c.isUnknown(name)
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
	if c.owner.object != nil {
		return c.fail(source.At, "an object has no self; to tell an op who calls it, give it a parameter")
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
		c.index.use(source.Span, l.At)
		e := node(source, typed.LocalRef, l.Type)
		e.Local = l.Local
		return e
	}
	e := c.declared(source.Text)
	if e == nil || c.members[source.Text] != nil && !outranksMember(e, hint) {
		if enum := c.enumOf(source, hint); enum != nil {
			return c.memberValue(source, enum, nil, nil)
		}
	}
	if e == nil {
		return c.builtinName(source, hint)
	}
	if e.owner.hasSelf() {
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
		return hint != nil && (held(hint) == nil || held(hint).Enum == nil)
	}
	return e.Keyword == "type" && hinted(hint, typed.Set) != nil
}

// entityValue is the value of a declared name. If that is in a process, id says whose.
func (c *checker) entityValue(source *syntax.Expr, e *entity, id *typed.Expr, hint *typed.Type) *typed.Expr {
	c.index.use(source.Word, e.At)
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
	case e.module != nil:
		value = c.fail(source.At, "%s is a module; say what in it is meant, as in %[1]s.name", source.Text)
	case e.object != nil:
		value = c.fail(source.At, "%s is an object, whose state only its own ops see; call one with invoke", e.Text)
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
