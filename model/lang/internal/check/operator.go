package check

import (
	"fmt"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

var (
	logical = map[string]typed.Op{
		"!": typed.Not, "&&": typed.And, "||": typed.Or, "->": typed.Implies,
		"always": typed.Always, "eventually": typed.Eventually, "until": typed.Until, "leadsto": typed.LeadsTo,
		"initially": typed.Initially,
	}
	comparisons = map[string]typed.Op{
		"==": typed.Equal, "!=": typed.NotEqual,
		"<": typed.Less, "<=": typed.LessEqual, ">": typed.Greater, ">=": typed.GreaterEqual,
	}
	onIntegers = map[string]typed.Op{
		"+": typed.Add, "-": typed.Subtract, "*": typed.Multiply, "/": typed.Divide, "%": typed.Modulo,
		"&": typed.BitAnd,
	}
	onCollections = map[typed.Kind]map[string]typed.Op{
		typed.Set: {"+": typed.Union, "-": typed.Difference, "&": typed.Intersection},
		typed.Seq: {"+": typed.Concat},
	}
)

func (c *checker) unary(source *syntax.Expr) *typed.Expr {
	if source.Word.Text == "-" {
		return node(source, typed.Negate, intType, c.exprAs(source.Args[0], intType))
	}
	return c.logic(source)
}

func (c *checker) logic(source *syntax.Expr) *typed.Expr {
	e := node(source, logical[source.Word.Text], boolType)
	for _, arg := range source.Args {
		e.Args = append(e.Args, c.condition(arg))
	}
	if e.Op >= typed.Always && !c.allowTemporal {
		return c.fail(source.Word.At, "%s stands only in a temporal property", source.Word.Text)
	}
	if shadow := c.declared("initially"); e.Op == typed.Initially && shadow != nil && shadow.Keyword == "def" {
		return c.fail(source.Word.At, "this could be the operator initially or the def; rename the def")
	}
	c.refuseShortAlways(source, e)
	return e
}

// refuseShortAlways refuses "always P -> eventually Q" without parentheses. The always
// would cover P alone, which makes the formula far weaker than it reads.
func (c *checker) refuseShortAlways(source *syntax.Expr, e *typed.Expr) {
	isAlways := func(operand *syntax.Expr) bool { return operand.Kind == syntax.Unary && operand.Word.Text == "always" }
	if source.Kind != syntax.Binary || e.Op == typed.And || !isAlways(source.Args[0]) || failed(e.Args...) {
		return
	}
	left := source.Args[0]
	operator := source.Word.Text
	right := source.Args[1]
	switch {
	case c.factsOf(e.Args[0].Args[0]).temporal: // as in "always eventually P -> ...", which reads rightly
	case e.Op == typed.Or && isAlways(right):
	case e.Op == typed.Or && e.Args[1].Op == typed.Until && e.Args[1].Args[0].Text == e.Args[0].Args[0].Text:
		// "always P || (P until Q)" is the usual way to write a weak until.
	case e.Op < typed.Always && !c.factsOf(e.Args[1]).temporal: // a condition without an operator has its own error
	default:
		c.errorf(left.At, `this always could cover one side of %s or both; `+
			`write "always (%s %[1]s %[3]s)" or "(%s) %[1]s %[3]s"`,
			operator, left.Args[0].Text, right.Text, left.Text)
	}
}

func (c *checker) binary(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	operator := source.Word.Text
	if _, ok := logical[operator]; ok {
		return c.logic(source)
	}
	if op, ok := comparisons[operator]; ok {
		return c.comparison(source, op)
	}
	switch operator {
	case "in":
		return c.membership(source)
	case "is":
		return c.is(source)
	case "..":
		low := c.exprAs(source.Args[0], intType)
		high := c.exprAs(source.Args[1], intType)
		return node(source, typed.Range, container(typed.Set, intType), low, high)
	}
	operands := c.together(source.Args, held(hint))
	return c.arithmetic(source.Span, operator, operands[0], operands[1])
}

func (c *checker) comparison(source *syntax.Expr, op typed.Op) *typed.Expr {
	operands := c.together(source.Args, nil)
	if op == typed.Equal || op == typed.NotEqual {
		c.unify(operands)
	} else {
		c.unifyOrdered(source.At, operands)
	}
	return node(source, op, boolType, mapped(operands, c.withFullType)...)
}

// unifyOrdered is unify for values that are to be put in order.
func (c *checker) unifyOrdered(at system.Position, list []*typed.Expr) *typed.Type {
	for i, e := range list {
		list[i] = c.unwrap(e)
	}
	t := c.unify(list)
	if !c.ordered(at, t) {
		return invalid
	}
	return t
}

// ordered reports whether the values of a type have an order, and otherwise says why not.
func (c *checker) ordered(at system.Position, t *typed.Type) bool {
	switch {
	case anyPart(t, symmetric):
		c.errorf(at, "%s has no order, since symmetric values are interchangeable", describe(t))
	case anyPart(t, func(t *typed.Type) bool { return t.Kind == typed.Set }):
		c.errorf(at, "%s has no order, since sets have none; a is a subset of b if a - b == {}", describe(t))
	case anyPart(t, func(t *typed.Type) bool { return t.Kind == typed.Map }):
		c.errorf(at, "%s has no order, since maps have none", describe(t))
	case t.Kind == typed.Bool:
		c.errorf(at, "bool has no order")
	default:
		return true
	}
	return false
}

func (c *checker) membership(source *syntax.Expr) *typed.Expr {
	left, right := source.Args[0], source.Args[1]
	if c.isInFlight(right) {
		return c.fail(source.At, "messages in flight are matched by a quantifier or count, "+
			"whose pattern binds new names, as in exists M(x) in %s: x == 0", right.Text)
	}
	if left.Kind == syntax.Unary && left.Word.Text == "!" {
		return c.failWithRepair(source.At, "! binds tighter than in", "!("+left.Args[0].Text+" in "+right.Text+")")
	}
	if m := c.valuesOf(right); m != nil {
		among := positioned(right, c.collectParts(c.aMap(m), valuePart, typed.Set))
		return c.among(source, c.expr(left, elemHint(among.Type)), among)
	}
	if c.needsHint(left) {
		among := c.collectionOrMap(right, nil)
		return c.among(source, c.expr(left, memberType(among.Type)), among)
	}
	item := c.expr(left, nil)
	return c.among(source, item, c.collectionOrMap(right, item.Type))
}

// memberType is the type of what "in" looks for: the elements of a collection, or the keys of a map.
func memberType(t *typed.Type) *typed.Type {
	if t.Kind == typed.Map {
		return t.Index
	}
	return elemHint(t)
}

// among tests whether a collection has an item, or a map a key.
func (c *checker) among(source *syntax.Expr, item, among *typed.Expr) *typed.Expr {
	if failed(item, among) {
		return bad()
	}
	members := memberType(among.Type)
	elem, ok := join(members, item.Type)
	if !ok {
		return c.fail(item.At, "expected %s, which %s holds, found %s%s",
			describe(members), among.Text, describe(item.Type), advice(held(item.Type), held(members)))
	}
	elem = completed(elem)
	test := func(item *typed.Expr, elem *typed.Type) *typed.Expr {
		whole := &typed.Type{Kind: among.Type.Kind, Index: among.Type.Index, Elem: elem}
		if whole.Kind == typed.Map {
			whole = mapOf(elem, completed(among.Type.Elem))
		}
		return node(source, typed.In, boolType, c.convert(item, elem), c.convert(among, whole))
	}
	if item.Type.Kind != typed.Optional || incomplete(item.Type) || held(members) != members {
		return test(item, elem)
	}
	// Like ==, this never fails: none is simply not among the values.
	l, value := c.temporary(item, item.Type)
	found := test(c.unwrap(value), held(elem))
	body := node(source, typed.If, boolType, isNone(value), scalar(source, boolType, 0), found)
	return positioned(source, let(l, item, body))
}

// arithmetic applies + - * / % or & to numbers, epochs, sets or sequences.
func (c *checker) arithmetic(span syntax.Span, operator string, a, b *typed.Expr) *typed.Expr {
	a = c.unwrap(a)
	b = c.unwrap(b)
	if failed(a, b) {
		return bad()
	}
	e := &typed.Expr{Op: onIntegers[operator], At: span.At, Text: span.Text, Args: []*typed.Expr{a, b}}
	epochs := [2]bool{a.Type.Kind == typed.Epoch, b.Type.Kind == typed.Epoch}
	op, collections := onCollections[a.Type.Kind][operator]
	switch {
	case numeric(a.Type) && numeric(b.Type), epochs[0] && epochs[1] && operator == "-":
		e.Type = intType
	case epochs[0] && numeric(b.Type) && (operator == "+" || operator == "-"),
		numeric(a.Type) && epochs[1] && operator == "+":
		e.Type = epochType
	case a.Type.Kind == typed.Map && b.Type.Kind == typed.Set && operator == "-":
		return c.withoutKeys(span, a, b)
	case collections && a.Type.Kind == b.Type.Kind:
		e.Op = op
		e.Type = c.unify(e.Args)
		if op != typed.Union && op != typed.Concat && compatible(e.Type, a.Type) && e.Type != invalid {
			e.Type = loose(a.Type) // what is left of a set of ids is still ids
		}
	default:
		c.errorf(span.At, "%s does not apply to %s and %s%s",
			operator, describe(a.Type), describe(b.Type), arithmeticAdvice(operator, a, b))
		if one := asCollection(operator, a, b); one != "" {
			c.mend(b.At, one)
		}
		return bad()
	}
	return e
}

// asCollection writes b as a collection like a, if the operator needs that. Otherwise it returns "".
func asCollection(operator string, a, b *typed.Expr) string {
	switch _, applies := onCollections[a.Type.Kind][operator]; {
	case !applies || isCollection(b.Type):
		return ""
	case a.Type.Kind == typed.Set:
		return "{" + b.Text + "}"
	}
	return "[" + b.Text + "]"
}

func arithmeticAdvice(operator string, a, b *typed.Expr) string {
	one := asCollection(operator, a, b)
	switch {
	case a.Type.Kind == typed.Map:
		return fmt.Sprintf("; %s[k] = v sets a key, and %[1]s -= {k} removes one", a.Text)
	case a.Type.Kind == typed.String:
		return "; strings can only be stored and compared, so join them in a tuple or a sequence"
	case one != "":
		return "; for one element write " + one
	case a.Type.Kind == typed.Epoch || b.Type.Kind == typed.Epoch:
		return "; an epoch can only be moved by an integer or subtracted from another"
	case symmetric(a.Type) || symmetric(b.Type):
		return "; symmetric values are interchangeable, so they have no arithmetic"
	case a.Type.Kind == typed.Bool && operator == "&":
		return "; write &&"
	}
	return advice(b.Type, a.Type)
}
