package check

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// effects is what the statements of one body do, with the procs that they call.
type effects struct {
	writes []*typed.Var
	calls  []*effects
	// A send, and a write to a process's variable from top level, if there is one.
	send, foreignWrite *typed.Stmt
	// The last choose or require, and the last random, in source order.
	choice, draw *typed.Stmt
	drawn        bool // a random may have run on the way here
	size, depth  int
	marked       bool // the writes are noted in their variables
}

func (c *checker) block(sources []*syntax.Stmt) (body []*typed.Stmt) {
	defer c.unbind(len(c.bound))
	for _, source := range sources {
		body = append(body, c.statement(source)...)
	}
	return body
}

func (c *checker) statement(source *syntax.Stmt) []*typed.Stmt {
	defer c.ascend()
	if !c.descend(source.At) {
		return nil
	}
	s := &typed.Stmt{At: source.At, Text: source.Text}
	c.grow(s, 1)
	switch source.Keyword {
	case "let":
		value, t := c.initial(source.Name, source.Type, source.Value)
		c.refuseHiding(source.Name)
		l := c.bind(source.Name, t)
		l.Declared, l.assignable = source.Type != nil, true
		s.Op = typed.Bind
		s.Local = l.Local
		s.Value = value
	case "if":
		s.Op = typed.Branch
		s.Value = c.condition(source.Value)
		before := c.effects.drawn
		s.Body = c.block(source.Body)
		drawnInBody := c.effects.drawn
		c.effects.drawn = before
		s.Else = c.block(source.Else)
		c.effects.drawn = c.effects.drawn || drawnInBody
	case "while":
		s.Op = typed.While
		s.Value = c.condition(source.Value)
		s.Body = c.loopBody(source.Body)
	case "for":
		return c.forLoop(source, s)
	case "choose", "random":
		return c.pick(source, s)
	case "send":
		c.send(source, s)
	case "require":
		s.Op = typed.Require
		s.Value = c.condition(source.Value)
		c.noteChoice(s)
	case "assert":
		name := syntax.Span{At: source.At, Text: "assert"}
		if source.Name.Text != "" {
			name = source.Name
			c.refuseReserved(name)
		}
		c.asserts = append(c.asserts, name)
		s.Op = typed.Assert
		s.Name = name.Text
		s.Value = c.condition(source.Value)
	case "call":
		c.run(source.Value, s)
	default:
		c.assignment(source, s)
	}
	for _, e := range append([]*typed.Expr{s.Target, s.Value}, s.Args...) {
		if e != nil {
			c.grow(s, c.factsOf(e).size)
		}
	}
	return []*typed.Stmt{s}
}

func (c *checker) grow(s *typed.Stmt, size int) {
	c.effects.size += size
	if c.effects.size > maxSize {
		c.errorf(s.At, "with its procs and defs written out, this body has more than %d parts", maxSize)
		c.effects.size = math.MinInt / 2 // so that it is said once
	}
}

// refuseHiding keeps a statement that binds a name from looking like an assignment.
func (c *checker) refuseHiding(name syntax.Span) {
	if e := c.declared(name.Text); e != nil && e.variable != nil {
		c.errorf(name.At, "this binds a new name, which would hide the variable %s; pick another", name.Text)
	}
}

// ranges is binders for a statement or an action's parameters.
func (c *checker) ranges(sources []syntax.Binder) []typed.Binder {
	for _, source := range sources {
		if c.isInFlight(source.In) {
			c.errorf(source.In.At, "messages in flight are matched only in an expression; "+
				"collect them first, as in {x for Token(x) in network}")
			continue
		}
		for _, pattern := range source.Patterns {
			c.refuseHiding(pattern.Name)
		}
	}
	return c.binders(sources, nil)
}

func (c *checker) loopBody(sources []*syntax.Stmt) []*typed.Stmt {
	before := *c.effects
	body := c.block(sources)
	if c.effects.draw != before.draw && c.effects.choice != before.choice {
		c.noteChoice(c.effects.choice) // the next turn of the loop follows the draw
	}
	return body
}

func (c *checker) forLoop(source *syntax.Stmt, s *typed.Stmt) (list []*typed.Stmt) {
	defer c.unbind(len(c.bound))
	binders := c.ranges(source.Binders)
	where := c.condition(source.Value)
	list = c.loopBody(source.Body)
	if where != nil {
		list = []*typed.Stmt{{Op: typed.Branch, At: s.At, Text: s.Text, Value: where, Body: list}}
	}
	for end := len(binders); end > 0; {
		// In "for a, b in S" the body may change S, which is computed once.
		in := binders[end-1].In
		start := slices.IndexFunc(binders, func(b typed.Binder) bool { return b.In == in })
		var first []*typed.Stmt
		if end-start > 1 && in != nil && !c.fixed(in, len(c.serials)) {
			l, copied := c.temporary(in, in.Type)
			first = []*typed.Stmt{{Op: typed.Bind, At: s.At, Text: s.Text, Local: l, Value: in}}
			in = copied
		}
		for ; end > start; end-- {
			binder := typed.Binder{Local: binders[end-1].Local, In: in}
			list = []*typed.Stmt{{Op: typed.For, At: s.At, Text: s.Text, Binder: binder, Body: list}}
		}
		list = append(first, list...)
	}
	return list
}

// pick checks choose and random, and gives a statement for each name.
func (c *checker) pick(source *syntax.Stmt, s *typed.Stmt) []*typed.Stmt {
	binders := c.ranges(source.Binders)
	where := c.condition(source.Value)
	s.Op = typed.Choose
	if source.Keyword == "random" {
		s.Op = typed.Random
		c.effects.draw, c.effects.drawn = s, true
		for _, b := range binders {
			c.refuseRepeatedOutcome(b.In)
		}
	} else {
		c.noteChoice(s)
	}
	list := mapped(binders, func(b typed.Binder) *typed.Stmt {
		return &typed.Stmt{Op: s.Op, At: s.At, Text: s.Text, Binder: b}
	})
	last := list[len(list)-1]
	switch {
	case where == nil || last.Binder.In == nil || failed(last.Binder.In):
	case s.Op == typed.Choose:
		last.Value = where
	case len(list) > 1:
		c.errorf(source.Value.At, "random with a condition draws one name; draw from a set of structs instead")
	default: // draw among the elements that pass, under a name of its own
		b := last.Binder
		passing := derive(b.In, typed.SetOf, container(typed.Set, b.Local.Type), reference(b.Local, b.In))
		if b.In.Type.Kind != typed.Set {
			passing.Op = typed.SeqOf
			passing.Type = container(typed.Seq, b.Local.Type)
		}
		passing.Binders, passing.Where = []typed.Binder{b}, where
		last.Binder = typed.Binder{Local: c.bind(source.Binders[0].Patterns[0].Name, b.Local.Type).Local, In: passing}
	}
	return list
}

// refuseRepeatedOutcome refuses a draw from a set such as {1, 1, 8}, which looks
// weighted and is not.
func (c *checker) refuseRepeatedOutcome(set *typed.Expr) {
	for set != nil && set.Op == typed.ConstRef {
		set = set.Const.Value
	}
	if set == nil || set.Op != typed.MakeSet {
		return
	}
	seen := map[string]bool{}
	for _, member := range set.Args {
		written := strings.Join(strings.Fields(member.Text), "")
		if member.Op == typed.Literal {
			written = strconv.FormatInt(member.Int, 10)
		}
		if seen[written] && !failed(member) {
			c.errorf(member.At, "a set holds %s only once, so repeating it would not make it likelier; "+
				"draw from a sequence, written in [ ]", member.Text)
			return
		}
		seen[written] = true
	}
}

func (c *checker) noteChoice(s *typed.Stmt) {
	c.effects.choice = s
	if c.effects.drawn {
		c.errorf(s.At, "choose and require cannot follow random in one move (the draw is at line %d); "+
			"do them first, or in a later action", c.effects.draw.At.Line)
	}
}

func (c *checker) assignment(source *syntax.Stmt, s *typed.Stmt) {
	s.Op = typed.Assign
	s.Target = c.expr(source.Target, nil)
	want := s.Target.Type
	writable := !failed(s.Target) && c.noteWrite(s)
	if !writable {
		want = invalid
	}
	if source.Keyword == "=" {
		s.Value = c.exprAs(source.Value, want)
		return
	}
	operand := c.expr(source.Value, held(want))
	s.Value = c.convert(c.arithmetic(source.Span, source.Keyword[:1], s.Target, operand), want)
}

func (c *checker) noteWrite(s *typed.Stmt) bool {
	root := s.Target
	for root.Op == typed.FieldOf || root.Op == typed.Index || root.Op == typed.Unwrap {
		root = root.Args[0]
	}
	switch {
	case root.Op == typed.LocalRef && c.locals[root.Local.Name] != nil && c.locals[root.Local.Name].assignable:
		root.Local.Assigned = true
		return true
	case root.Op == typed.LocalRef:
		c.errorf(root.At, "%s cannot be assigned; of the local names only a let can", root.Local.Name)
	case root.Op == typed.ConstRef:
		c.errorf(root.At, "%s is constant; only a var or a let can be assigned", root.Const.Name)
	case root.Op != typed.VarRef:
		c.errorf(root.At, "only a var or a let, or a part of one, can be assigned")
	case c.owner != c.top && len(root.Args) > 0 && root.Args[0].Op != typed.Self:
		c.errorf(root.At, "a process writes only its own variables and globals; "+
			"send a message, or use a top-level action")
	default:
		if c.owner == c.top && len(root.Args) > 0 {
			c.effects.foreignWrite = s
		}
		c.effects.writes = append(c.effects.writes, root.Var)
		return true
	}
	return false
}

// runsAtTop reports whether this code is run by the top level, and by no process.
func (c *checker) runsAtTop() bool { return c.owner == c.top && c.user == nil }

func (c *checker) send(source *syntax.Stmt, s *typed.Stmt) {
	s.Op = typed.Send
	s.Target = c.receivers(source.Target)
	c.effects.send = s
	if c.runsAtTop() {
		c.errorf(s.At, "only a process can send; move this into an action or the init block of one")
	}
	callee := source.Value
	if callee.Kind == syntax.Call {
		callee = callee.Args[0]
	}
	known := c.locals[callee.Text] != nil || c.declared(callee.Text) != nil || builtins[callee.Text].check != nil
	if callee.Kind == syntax.Name && !known {
		c.lookup("message", callee.Span)
		return
	}
	value := c.value(source.Value, &typed.Type{Kind: typed.Struct})
	if e := c.top.names[value.Type.Name]; e != nil && e.message != nil && compatible(e.typ, value.Type) {
		s.Message, s.Args = e.message, value.Args
		if value.Op != typed.MakeStruct {
			s.Args = nil
			for i := range value.Type.Fields {
				s.Args = append(s.Args, fieldOf(value, i))
			}
		}
	} else if !failed(value) {
		c.errorf(value.At, "expected a message, found %s", describe(value.Type))
	}
}

func (c *checker) receivers(source *syntax.Expr) *typed.Expr {
	e := c.value(source, intType)
	if e.Type.Kind != typed.Set {
		if isCollection(e.Type) {
			return c.fail(e.At, "expected a process or a set of them, found %s; write {p for p in %s}",
				describe(e.Type), e.Text)
		}
		return c.id(e)
	}
	want := held(e.Type.Elem)
	if want == nil || want.Kind == typed.Int {
		want = c.numbered(e)
	}
	if want == invalid || e.Type.Elem == want && want.Kind == typed.ID {
		return e
	}
	if e.Type.Elem == nil {
		return c.convert(e, container(typed.Set, want))
	}
	if ids := c.mapElements(e, want); ids != nil && want.Kind == typed.ID {
		return ids
	}
	return c.fail(e.At, "expected a process or a set of them, found %s", describe(e.Type))
}

// run checks a call of a proc, whose effects become the caller's.
func (c *checker) run(source *syntax.Expr, s *typed.Stmt) {
	callee, args := source.Args[0], source.Args[1:]
	e, id := c.callee(callee)
	switch {
	case e == nil:
	case e.proc == nil:
		c.errorf(callee.At, "expected a proc, found the %s %s", e.Keyword, e.Text)
	case id != nil && id.Op != typed.Self:
		c.errorf(callee.At, "only %s itself can run its proc %s", id.Text, e.Text)
	default:
		s.Op = typed.Run
		s.Proc = e.proc
		s.Args = c.arguments(source, e.Text, e.proc.Params, args)
		c.inherit(e, s)
		return
	}
	c.skip(args)
}

func (c *checker) inherit(proc *entity, s *typed.Stmt) {
	own, called := c.effects, proc.effects
	if called.send != nil && c.runsAtTop() {
		c.errorf(s.At, "only a process can send, and %s does at %s", proc.Text, called.send.At)
	}
	if called.foreignWrite != nil && c.owner != c.top {
		c.errorf(s.At, "a process writes only its own variables and globals, but %s writes any process's at %s; "+
			"declare the proc inside the process", proc.Text, called.foreignWrite.At)
	} else {
		own.foreignWrite = cmp.Or(own.foreignWrite, called.foreignWrite)
	}
	if called.choice != nil {
		c.noteChoice(s)
	}
	if called.draw != nil {
		own.draw, own.drawn = s, true
	}
	own.send = cmp.Or(own.send, called.send)
	own.calls = append(own.calls, called)
	c.grow(s, max(called.size, 0))
	own.depth = max(own.depth, called.depth+1)
	if called.depth == maxProcDepth {
		c.errorf(s.At, "procs call each other more than %d levels deep", maxProcDepth)
	}
}

// markWrites notes that a move may write what these effects do.
func (e *effects) markWrites() {
	if e.marked {
		return
	}
	e.marked = true
	for _, v := range e.writes {
		v.Assigned = true
	}
	for _, called := range e.calls {
		called.markWrites()
	}
}
