package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A builtin is a function that needs no declaration.
type builtin struct {
	arity int // or oneOrMore
	check func(c *checker, source *syntax.Expr, hint *typed.Type) *typed.Expr
}

const oneOrMore = -1

// builtins is filled by init, since its functions refer back to it.
var builtins map[string]builtin

func init() {
	builtins = map[string]builtin{
		"len":          {1, (*checker).length},
		"count":        {1, (*checker).length},
		"head":         {1, (*checker).head},
		"tail":         {1, (*checker).tail},
		"abs":          {1, onNumbers(typed.Abs)},
		"pow":          {2, onNumbers(typed.Pow)},
		"sum":          {1, (*checker).sum},
		"min":          {oneOrMore, extreme(typed.Least, typed.Min)},
		"max":          {oneOrMore, extreme(typed.Greatest, typed.Max)},
		"permutations": {1, (*checker).permutations},
		"subsets":      {1, (*checker).subsets},
		"reaches":      {3, (*checker).reaches},
		"old":          {1, (*checker).old},
		"get":          {2, (*checker).get},
		"keys":         {1, (*checker).keys},
		"values":       {1, (*checker).values},
		"the":          {1, (*checker).the},
		"union":        {1, (*checker).union},
		"sorted":       {1, (*checker).sorted},
		"set":          {1, (*checker).setOf},
		"enabled":      {1, onMoves(typed.Enabled)},
		"taken":        {1, onMoves(typed.Taken)},
		"connected":    {2, (*checker).connected},
		"faulty":       {1, onTopology(typed.Faulty)},
		"next":         {1, onTopology(typed.Next)},
		"prev":         {1, onTopology(typed.Prev)},
		"neighbors":    {1, onTopology(typed.Neighbors)},
		"parent":       {1, onTopology(typed.Parent)},
		"children":     {1, onTopology(typed.Children)},
		"weight":       {2, onTopology(typed.Weight)},
		"distance":     {2, onTopology(typed.Distance)},
	}
}

// measures are the built-in figures of a topology.
var measures = map[string]typed.Op{"diameter": typed.Diameter, "edges": typed.EdgeCount}

// misplaced says where the built-in words that are no values belong.
var misplaced = map[string]string{
	"network":   "network stands only after a pattern, as in count(Token(_) in network), or in len(network)",
	"link":      "link(p, q) stands only after a pattern, as in count(Token(_) in link(p, q)), or in len(link(p, q))",
	"any":       "any stands only as the whole start value of a variable; elsewhere use choose",
	"unbounded": "unbounded stands only as the whole right side of a cost's comparison",
}

// builtinNames lists the names that a spec can use without declaring them.
func builtinNames() []string {
	return slices.Concat(keysOf(builtins), keysOf(measures), keysOf(misplaced), keysOf(basicTypes),
		[]string{"terminates"}, typed.Daemons)
}

func (c *checker) builtinName(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	name := source.Text
	if op, ok := measures[name]; ok {
		return c.measure(source, op, c.defaultProcess(source.At, name+"(%s)"))
	}
	switch _, function := builtins[name]; {
	case basicTypes[name] != nil && hint == invalid:
		return bad()
	case basicTypes[name] != nil:
		return c.universe(source, basicTypes[name])
	case slices.Contains(typed.Daemons, name):
		test := node(source, typed.UnderDaemon, boolType)
		test.Int = int64(slices.Index(typed.Daemons, name))
		return test
	case name == "terminates" && c.allowTemporal:
		c.terminates = true
		return node(source, typed.Terminates, boolType)
	case name == "terminates":
		return c.fail(source.At, "terminates stands only in a temporal property")
	case misplaced[name] != "":
		return c.failOrExplain(source.At, "%s", misplaced[name])
	case function && !c.inSomeProcess(name):
		return c.fail(source.At, "%s is a function; write %[1]s(...)", name)
	}
	return c.unknown(source.Span, use{hint: hint})
}

func (c *checker) isUnknown(name string) bool {
	return c.locals[name] == nil && c.declared(name) == nil && c.members[name] == nil &&
		!slices.Contains(builtinNames(), name)
}

func (c *checker) inSomeProcess(name string) bool {
	declares := func(p *typed.Process) bool { return c.processes[p].names[name] != nil }
	return slices.ContainsFunc(c.spec.Processes, declares)
}

// callsBuiltin reports whether the call is to the given built-in. A variable of
// that name cannot be called, so it hides nothing.
func (c *checker) callsBuiltin(call *syntax.Expr, name string) bool {
	e := c.declared(name)
	hidden := e != nil && e.variable == nil && e.constant == nil
	return call.Args[0].Kind == syntax.Name && call.Args[0].Text == name && !hidden
}

func (c *checker) call(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	callee, args := source.Args[0], source.Args[1:]
	if enum := c.calledEnum(callee, hint); enum != nil {
		return c.memberValue(source, enum, source.Labels, args)
	}
	if c.callsBuiltin(source, callee.Text) {
		if b, ok := builtins[callee.Text]; ok {
			if !c.takes(source, b.arity) {
				return bad()
			}
			return b.check(c, source, hint)
		}
		if op, ok := measures[callee.Text]; ok {
			return c.measureOf(source, op)
		}
	}
	if t := c.namedType(callee); t != nil && t.Kind == typed.Struct {
		return c.construct(source, t, source.Labels, args)
	} else if t != nil {
		if t != invalid {
			c.errorf(callee.At, "%s cannot be called: only a struct or message is built this way", callee.Text)
		}
	} else if e, id := c.callee(callee, use{"def", hint}); e != nil && e.Keyword == "def" {
		return c.callDef(source, e, id, args)
	} else if e != nil {
		c.errorf(callee.At, "expected a def, found the %s %s", e.Keyword, e.Text)
	}
	c.skip(args)
	return bad()
}

// calledEnum returns the enum whose member a call builds, or nil. A def of the same name comes
// first. So does a struct or message, unless the context wants the enum.
func (c *checker) calledEnum(callee *syntax.Expr, hint *typed.Type) *typed.Type {
	name, e := callee.Word.Text, c.named(callee)
	wanted := memberNumber(hinted(hint, typed.TaggedUnion), name) >= 0
	hasFields := func(t *typed.Type) bool { return t.Kind == typed.TaggedUnion }
	switch {
	case e != nil && (e.Keyword == "def" || !wanted && e.process == nil):
		return nil
	case callee.Kind == syntax.Name && !wanted && !slices.ContainsFunc(c.members[name], hasFields):
		return nil
	}
	return c.enumOf(callee, hint)
}

// callee finds and resolves what is called, and the id of its process if it has one.
func (c *checker) callee(source *syntax.Expr, u use) (e *entity, id *typed.Expr) {
	switch source.Kind {
	case syntax.Select:
		if inner := c.moduleOf(source.Args[0]); inner != nil {
			e = c.imported(source)
			if e == nil {
				c.moduleValue(source, inner, nil)
			}
			break
		}
		if o := c.named(source.Args[0]); o != nil && o.object != nil {
			c.errorf(source.At, "an op is not called directly; write invoke %s(...), and respond when it is done",
				pathText(source))
			return nil, nil
		}
		id = c.selected(source)
		if id.Type.Kind == typed.Struct || id.Type.Kind == typed.TaggedUnion {
			c.errorf(source.At, "a field cannot be called")
			return nil, nil
		}
		e = c.inProcess(id, source.Word)
	case syntax.Name:
		e = c.declared(source.Text)
		if e != nil && e.owner.hasSelf() {
			id = c.self(source)
		} else if e == nil && c.isUnknown(source.Text) {
			c.unknown(source.Span, u)
		} else if e == nil {
			value := c.name(source, nil)
			if !failed(value) {
				c.errorf(source.At, "%s is a value, which cannot be called", source.Text)
			}
		}
	default:
		c.failOrExplain(source.At, "only a name can be called")
	}
	if e == nil {
		return nil, nil
	}
	c.index.use(source.Word, e.At)
	if !c.use(e, source.At) {
		return nil, nil
	}
	return e, id
}

func (c *checker) callDef(source *syntax.Expr, e *entity, id *typed.Expr, args []*syntax.Expr) *typed.Expr {
	call := node(source, typed.Call, loose(e.typ))
	if e.Type != nil && !c.factsOfType(e.typ).self {
		call.Type = e.typ
	}
	if id != nil {
		call.Args = []*typed.Expr{id}
	}
	call.Def = e.def
	c.admitCall(source, e)
	values := c.arguments(source, e.Text, e.def.Params, args)
	if len(values) != len(e.def.Params) {
		return bad()
	}
	c.refuseCurrentArguments(e, values)
	call.Args = append(call.Args, values...)
	return call
}

func (c *checker) arguments(
	source *syntax.Expr, name string, params []*typed.Local, args []*syntax.Expr,
) (values []*typed.Expr) {
	if !c.positional(source, name, len(params), args) {
		return nil
	}
	for i, arg := range args {
		values = append(values, c.exprAs(arg, params[i].Type))
	}
	return values
}

// takes checks the number of arguments to a built-in.
func (c *checker) takes(call *syntax.Expr, arity int) bool {
	if arity == oneOrMore {
		arity = max(len(call.Args)-1, 1)
	}
	return c.positional(call, call.Args[0].Text, arity, call.Args[1:])
}

func (c *checker) positional(source *syntax.Expr, name string, arity int, args []*syntax.Expr) bool {
	switch {
	case source.Labels != nil:
		c.errorf(source.Labels[0].At, "%s takes its arguments by position, without names", name)
	case len(args) != arity:
		c.errorf(source.At, "%s takes %s, found %d", name, plural(arity, "argument"), len(args))
	default:
		return true
	}
	c.skip(args)
	return false
}
