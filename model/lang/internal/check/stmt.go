package check

import (
	"cmp"
	"math"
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
	source = c.asResponse(source)
	s := &typed.Stmt{At: source.At, Text: source.Text}
	c.grow(s, 1)
	if c.result != nil && !c.admitInDef(source) {
		return nil
	}
	switch source.Keyword {
	case "let":
		return c.counted(c.letStmt(source))
	case "match":
		return c.counted(c.matchStmt(source))
	case "break", "continue", "return":
		if source.Keyword == "return" && c.operation != nil {
			return c.returnFromOperation(source, s)
		}
		c.jump(source, s)
	case "invoke":
		c.invoke(source, s)
	case "respond":
		c.respond(source, s)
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
		s.Body = c.loopBody(source.Body, &loop{s, s})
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
	case "bad":
		if !c.offerTargets(source.Value.Span) {
			c.expr(source.Value, nil)
		}
		return nil
	default:
		c.assignment(source, s)
	}
	return c.counted([]*typed.Stmt{s})
}

// counted adds the operands of some statements to the size of the body.
func (c *checker) counted(list []*typed.Stmt) []*typed.Stmt {
	for _, s := range list {
		for _, e := range append([]*typed.Expr{s.Target, s.Value}, s.Args...) {
			if e != nil {
				c.grow(s, c.factsOf(e).size)
			}
		}
	}
	return list
}

func (c *checker) letStmt(source *syntax.Stmt) []*typed.Stmt {
	outer := len(c.bound)
	names := c.letNames(source.Pattern, source.Type, source.Value)
	c.refuseHiding(source.Pattern.Span)
	for _, l := range c.bound[outer:] {
		l.assignable = true
	}
	return binds(source.Span, names)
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
	e := c.declared(name.Text)
	if e != nil && e.variable != nil && (c.owner.object == nil || e.owner == c.owner) {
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
			c.refuseHiding(pattern.Span)
		}
	}
	return c.binders(sources, nil)
}

// pick checks choose and random, and gives a statement for each name.
func (c *checker) pick(source *syntax.Stmt, s *typed.Stmt) []*typed.Stmt {
	binders := c.ranges(source.Binders)
	where := c.condition(source.Value)
	var weight *typed.Expr
	if source.Weight != nil {
		weight = c.exprAs(source.Weight, intType)
		c.spec.Weighted = true
	}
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
	case s.Op == typed.Choose:
		last.Value = where
	case weight != nil && len(list) > 1:
		c.errorf(source.Weight.At, "random with a weight draws one name; draw from a set of tuples instead")
	case where != nil && len(list) > 1:
		c.errorf(source.Value.At, "random with a condition draws one name; draw from a set of tuples instead")
	default:
		for _, draw := range list {
			draw.Binder = drawAmong(draw.Binder, where)
		}
		last.Value = weight
	}
	return list
}

// drawAmong returns a binder over just the elements that match its pattern and pass a condition, which may be nil.
func drawAmong(b typed.Binder, where *typed.Expr) typed.Binder {
	takesAll := where == nil && (b.Pattern == nil || b.Pattern.Matches == nil)
	if takesAll || b.In == nil || failed(b.In) {
		return b
	}
	passing := derive(b.In, typed.SetOf, container(typed.Set, b.Local.Type), reference(b.Local, b.In))
	if b.In.Type.Kind != typed.Set {
		passing.Op = typed.SeqOf
		passing.Type = container(typed.Seq, b.Local.Type)
	}
	passing.Binders, passing.Where = []typed.Binder{b}, where
	among := typed.Binder{Local: b.Local, In: passing}
	if b.Pattern != nil {
		among.Pattern = &typed.Pattern{Parts: b.Pattern.Parts}
	}
	return among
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
				"give the draw a weight, or draw from a sequence, written in [ ]", member.Text)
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

// runsAtTop reports whether this code is run by the top level, and by no process.
func (c *checker) runsAtTop() bool { return c.owner == c.top && c.user == nil }

// run checks a call of a proc, whose effects become the caller's.
func (c *checker) run(source *syntax.Expr, s *typed.Stmt) {
	callee, args := source.Args[0], source.Args[1:]
	e, id := c.callee(callee, use{called: "proc"})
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
