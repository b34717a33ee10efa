package check

import (
	"cmp"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

func (c *checker) checkSpec(l *loader) {
	c.loader = l
	c.declare(c.top, l.decls)
	c.declareEnums(l.enums)
	for _, e := range c.entities {
		if e.process != nil {
			c.findSends(e.process)
		}
	}
	for _, e := range c.entities {
		c.use(e, e.At)
	}
	for _, e := range c.entities {
		if e.variable != nil && e.Type != nil {
			c.startValue(e)
		}
	}
	c.refuseCycles(c.entities, nil, func(e *entity) {
		c.errorf(e.At, "%s depends on itself through a variable's start value; set one in an init block", e.Text)
	})
	order := 0
	c.behaviour(c.top, l.decls, &order)
	for _, o := range c.objects {
		c.finishObject(o)
	}
	if c.whole() {
		c.addOpenCalls()
	}
	c.properties(l.decls)
	c.settings(l.decls)
	c.spec.Strings = c.strings.list
}

// whole reports whether there has been no error so far. After one the typed tree has holes.
func (c *checker) whole() bool { return len(c.errors) == 0 && len(c.loader.errors) == 0 }

// declare enters the names of decls, and looks at nothing that they refer to.
func (c *checker) declare(owner *process, decls []syntax.Decl) {
	var processes []*process
	var objects []*object
	for _, decl := range decls {
		switch d := decl.(type) {
		case *syntax.Definition:
			if owner != c.top && (d.Keyword == "param" || d.Keyword == "message") {
				c.errorf(d.At, "a %s is declared at top level, outside any process", d.Keyword)
				c.declareEntity(c.top, d)
			} else {
				c.declareEntity(owner, d)
			}
		case *syntax.Process:
			if p := c.declareProcess(owner, d); p != nil {
				processes = append(processes, p)
			}
		case *syntax.Object:
			if o := c.declareObject(owner, d); o != nil {
				objects = append(objects, o)
			}
		case *syntax.Init, *syntax.Action, *syntax.Handler:
		default:
			if owner != c.top {
				c.errorf(d.Position(), "this belongs at top level, outside any process")
			} else if imported, ok := d.(*syntax.Import); ok {
				c.declareModule(imported)
			}
		}
	}
	for _, p := range processes {
		c.declare(p, p.decl.Decls)
	}
	for _, o := range objects {
		c.declareInObject(o)
	}
}

func (c *checker) declareEntity(owner *process, d *syntax.Definition) *entity {
	first := cmp.Or(owner.names[d.Text], c.top.names[d.Text])
	// An object cannot see the globals, so it may reuse their names.
	if first != nil && (owner.object == nil || first.owner == owner || first.variable == nil) {
		c.errorf(d.At, "%s is already declared, as a %s at %s", d.Text, first.Keyword, first.At)
	}
	if owner.names[d.Text] != nil {
		return nil
	}
	e := &entity{Definition: d, owner: owner, typ: invalid}
	owner.names[d.Text] = e
	c.entities = append(c.entities, e)
	var inside *typed.Process
	if owner.hasSelf() {
		inside = owner.Process
	}
	switch d.Keyword {
	case "param", "const":
		e.constant = &typed.Const{Name: c.prefix + d.Text, At: d.At, Param: d.Keyword == "param", Owner: inside}
		if owner == c.top {
			c.spec.Consts = append(c.spec.Consts, e.constant)
		}
	case "var":
		e.variable = &typed.Var{Name: d.Text, At: d.At, Owner: owner.Process, Durable: d.Durable}
		owner.Vars = append(owner.Vars, e.variable)
	case "def":
		e.def = &typed.Def{Name: d.Text, Owner: inside}
	case "proc":
		e.proc = &typed.Proc{Name: d.Text, Owner: inside}
		e.effects = &effects{}
	case "message":
		e.message = &typed.Message{Name: c.prefix + d.Text, At: d.At}
		c.addMessage(e.message)
	}
	return e
}

func (c *checker) addMessage(message *typed.Message) {
	message.Index = len(c.spec.Messages)
	c.spec.Messages = append(c.spec.Messages, message)
	c.messages[message.Name] = message
}

func (c *checker) declareProcess(owner *process, d *syntax.Process) *process {
	if owner != c.top {
		c.errorf(d.At, `a process cannot stand inside another; is a "}" missing above?`)
		return nil
	}
	if len(c.spec.Processes) == maxKinds {
		c.errorf(d.At, "a spec is limited to %d kinds of process", maxKinds)
		return nil
	}
	e := c.declareEntity(owner, &syntax.Definition{Span: d.Span, Keyword: "process"})
	if e == nil {
		return nil
	}
	p := &typed.Process{Name: d.Text, At: d.At, Symmetric: d.Symmetric}
	p.ID = &typed.Type{Kind: typed.ID, Name: d.Text, Process: p}
	if d.Count != nil {
		p.Count = bad() // until resolved, it only tells an array from a single process
	}
	e.typ = p.ID
	e.process = &process{Process: p, decl: d, entity: e, names: map[string]*entity{}}
	c.processes[p] = e.process
	c.spec.Processes = append(c.spec.Processes, p)
	return e.process
}

func texts(spans []syntax.Span) []string {
	return mapped(spans, func(span syntax.Span) string { return span.Text })
}

// use resolves e if need be, and reports whether it can be used at this place.
func (c *checker) use(e *entity, at system.Position) bool {
	if e.resolving {
		switch e.Keyword {
		case "def":
			c.errorf(at, "def %s calls itself here, and there is no recursion; use a quantifier, reaches, or a loop "+
				"as in def %[1]s(a: T): U { let r = ...; while ... { ... }; return r }", e.Text)
		case "proc", "op":
			c.errorf(at, "%s %s calls itself here, and there is no recursion; use a loop", e.Keyword, e.Text)
		default:
			c.errorf(at, "%s %s is defined in terms of itself", e.Keyword, e.Text)
		}
		return false
	}
	if !e.resolved {
		defer c.ascend()
		if !c.descend(at) {
			return false
		}
		e.resolving = true
		c.resolve(e)
		e.resolving, e.resolved = false, true
		c.index.declareEntity(e)
	}
	if c.loader.broken(e.Definition) { // what was read of it may mislead
		e.typ = invalid
		return false
	}
	if c.user != nil {
		c.user.uses = append(c.user.uses, e)
	}
	return true
}

func (c *checker) resolve(e *entity) {
	defer c.enter(&scope{owner: e.owner, user: e, effects: e.effects})()
	if (e.constant != nil || e.variable != nil) && c.members[e.Text] != nil {
		c.errorf(e.At, "%s is also a member of %s; rename one of them", e.Text, describe(c.members[e.Text][0]))
	}
	switch e.Keyword {
	case "param", "const":
		c.resolveConst(e)
	case "var":
		c.resolveVar(e)
	case "type":
		e.typ = c.typ(e.Type)
		if e.typ != invalid && e.typ.Name == "" {
			named := *e.typ
			named.Name = c.prefix + e.Text
			e.typ = &named
		}
	case "def":
		c.resolveDef(e)
	case "enum":
		c.resolveUnion(e)
	case "module":
		c.resolveModule(e)
	case "proc":
		e.proc.Params = c.parameters(e.Params)
		e.proc.Body = c.block(e.Body)
	case "op":
		c.resolveOperation(e)
	case "message":
		e.typ = c.structType(e.Params)
		e.typ.Name, e.message.Type = e.message.Name, e.typ
		e.typ = c.limitType(e.typ, e.At)
	case "process":
		c.resolveProcess(e.process)
	}
}

// initial checks the value given to a name, whose type may be left to follow from it.
func (c *checker) initial(name syntax.Span, annotation, value *syntax.Expr) (*typed.Expr, *typed.Type) {
	if annotation != nil {
		t := c.typ(annotation)
		return c.exprAs(value, t), t
	}
	e := c.expr(value, nil)
	if incomplete(e.Type) {
		c.errorf(value.At, "the type of %s does not follow from this value; write it, as in %[1]s: %s",
			name.Text, spell(completed(e.Type)))
		return bad(), invalid
	}
	return e, loose(e.Type)
}

func (c *checker) resolveConst(e *entity) {
	value, t := c.initial(e.Span, e.Type, e.Value)
	if !c.stateless(value, "a "+e.Keyword) {
		value = bad()
	}
	if e.constant.Param && anyPart(t, func(t *typed.Type) bool { return symmetric(t) || t.Kind == typed.Epoch }) {
		c.errorf(e.At, "a param cannot hold symmetric values or epochs, for they have no literals")
	}
	e.typ = t
	e.constant.Type = t
	e.constant.Value = value
	if e.constant.Param && c.prefix != "" {
		c.fixParameter(e)
	}
	if owner := e.constant.Owner; owner != nil {
		body := &typed.Expr{Op: typed.ConstRef, Type: t, Const: e.constant, At: e.At, Text: e.Text}
		e.def = &typed.Def{Name: e.Text, Owner: owner, Body: body}
	}
}

func (c *checker) resolveVar(e *entity) {
	switch {
	case e.Type != nil:
		e.typ = c.typ(e.Type)
	case e.Value != nil:
		c.inStart = true
		e.variable.Start, e.typ = c.initial(e.Span, nil, e.Value)
	default:
		c.errorf(e.At, "any needs a type, as in var %s: bool = any", e.Text)
	}
	e.variable.Type = e.typ
}

// startValue comes after every type is known, since it may read any variable.
func (c *checker) startValue(e *entity) {
	defer c.enter(&scope{owner: e.owner, user: e, inStart: true})()
	if e.Value != nil {
		e.variable.Start = c.exprAs(e.Value, e.typ)
	} else if !finite(e.typ) {
		c.errorf(e.Type.At, "any needs a finite type, and %s is not; "+
			"use ranges and sets, not int, string, seq or epoch", describe(e.typ))
	}
}

func (c *checker) resolveProcess(p *process) {
	d := p.decl
	if d.Count != nil {
		p.Count = c.constant(d.Count, intType, "the number of processes")
	} else if d.Symmetric || d.Topology != nil {
		c.errorf(d.At, "a single process has no topology or symmetry; write %s[N] for several", d.Text)
	}
	if d.Topology != nil {
		p.Topology = c.topology(d.Topology)
		c.admitTopology(p.Process)
	}
}

func (c *checker) parameters(fields []syntax.Field) (locals []*typed.Local) {
	types := c.structType(fields)
	for i, field := range fields {
		l := c.bind(field.Name, types.Fields[i].Type)
		l.Declared = true
		locals = append(locals, l.Local)
	}
	return locals
}

// refuseCycles reports an entity on each cycle of uses that roots lead to. An
// entry in replaced stands in for its key.
func (c *checker) refuseCycles(roots []*entity, replaced map[*entity]*entity, report func(*entity)) {
	finished := map[*entity]bool{}
	var visit func(e *entity)
	visit = func(e *entity) {
		if done, seen := finished[e]; seen {
			if !done {
				report(cmp.Or(replaced[e], e))
			}
			return
		}
		finished[e] = false
		for _, used := range cmp.Or(replaced[e], e).uses {
			visit(used)
		}
		finished[e] = true
	}
	for _, e := range roots {
		visit(e)
	}
}
