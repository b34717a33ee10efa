package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// An object is checked like a process, but is the top level of a spec of its own. So its code has no self.
type object struct {
	*typed.Object
	decl  *syntax.Object
	owner *process
}

func (c *checker) declareObject(owner *process, d *syntax.Object) *object {
	if owner != c.top {
		c.errorf(d.At, "an object is declared at top level, outside any process")
		return nil
	}
	e := c.declareEntity(owner, &syntax.Definition{Span: d.Span, Keyword: "object"})
	if e == nil {
		return nil
	}
	top := &typed.Process{At: d.At}
	spec := &typed.Spec{Sources: c.sources, Top: top}
	o := &object{Object: &typed.Object{Name: d.Text, At: d.At, Spec: spec}, decl: d}
	o.owner = &process{Process: top, object: o, names: map[string]*entity{}}
	e.object = o
	c.objects = append(c.objects, o)
	return o
}

// declareInObject enters the names in an object.
func (c *checker) declareInObject(o *object) {
	for _, decl := range o.decl.Decls {
		switch d := decl.(type) {
		case *syntax.Init:
		case *syntax.Definition:
			c.declareMember(o, d)
		case *syntax.Action:
			c.errorf(d.At, "an object has ops, not actions; write op %s() { ... }, with require for a guard", d.Text)
		default:
			c.errorf(d.Position(), "an object holds only var, op, init, const, type, def and proc; move this out")
		}
	}
	o.Vars = slices.Clone(o.owner.Vars)
	if len(o.Operations) == 0 {
		c.errorf(o.At, "object %s has no op; declare one, as in op read(): int { return value }", o.Name)
	}
}

func (c *checker) declareMember(o *object, d *syntax.Definition) {
	switch d.Keyword {
	case "param", "message":
		c.errorf(d.At, "a %s is declared at top level, outside any object", d.Keyword)
		c.declareEntity(c.top, d)
	case "op":
		// An op is named only through its object, so it may share a name with anything else.
		if first := o.Operation(d.Text); first != nil {
			c.errorf(d.At, "op %s is given twice; the first is at %s", d.Text, first.At)
			return
		}
		op := &typed.Operation{Name: d.Text, At: d.At, Object: o.Object, Index: len(c.spec.Operations)}
		o.Operations = append(o.Operations, op)
		c.spec.Operations = append(c.spec.Operations, op)
		e := &entity{Definition: d, owner: o.owner, typ: invalid, operation: op, effects: &effects{}}
		c.entities = append(c.entities, e)
		c.operations = append(c.operations, e)
	default:
		if d.Durable {
			c.errorf(d.At, "an object does not crash, so its variables need no durable; leave the word out")
		}
		c.declareEntity(o.owner, d)
	}
}

// resolveOperation checks an op, and makes the action that runs it.
func (c *checker) resolveOperation(e *entity) {
	op, top := e.operation, e.owner.Process
	op.Params = c.parameters(e.Params)
	arguments := &typed.Type{Kind: typed.Struct}
	for _, param := range op.Params {
		arguments.Fields = append(arguments.Fields, typed.Field{Name: param.Name, Type: param.Type})
	}
	op.Arguments = slotFor(top, e.Span, "the arguments of ", arguments)
	if e.Type != nil {
		op.Result = c.typ(e.Type)
		result := &typed.Type{Kind: typed.Struct, Fields: []typed.Field{{Name: "result", Type: op.Result}}}
		op.Returned = slotFor(top, e.Span, "the result of ", result)
	}
	c.operation = op
	errors := len(c.errors)
	op.Body = c.block(e.Body)
	if op.Result != nil && len(c.errors) == errors && !alwaysReturns(op.Body) {
		c.errorf(e.At, "op %s may reach its end without a result; end it with a return", e.Text)
	}
	c.effects.markWrites()

	called := variableRef(op.Arguments)
	action := &typed.Action{Name: op.Name, At: op.At, When: derive(called, typed.Not, boolType, isNone(called))}
	for i, param := range op.Params {
		value := fieldOf(c.unwrap(called), i)
		action.Body = append(action.Body, &typed.Stmt{Op: typed.Bind, At: param.At, Local: param, Value: value})
	}
	action.Body = append(action.Body, op.Body...)
	top.Actions = append(top.Actions, action)
}

// slotFor adds a variable that may hold a struct, and starts as none.
func slotFor(top *typed.Process, op syntax.Span, what string, content *typed.Type) *typed.Var {
	v := &typed.Var{Name: what + op.Text, At: op.At, Owner: top, Type: container(typed.Optional, content)}
	v.Start = &typed.Expr{Op: typed.NoneOf, Type: v.Type, At: op.At}
	top.Vars = append(top.Vars, v)
	return v
}

func variableRef(v *typed.Var) *typed.Expr {
	return &typed.Expr{Op: typed.VarRef, Type: v.Type, At: v.At, Text: v.Name, Var: v}
}

// returnFromOperation checks a return in an op.
func (c *checker) returnFromOperation(source *syntax.Stmt, s *typed.Stmt) []*typed.Stmt {
	op := c.operation
	s.Op = typed.Return
	switch {
	case op.Result == nil && source.Value != nil:
		c.errorf(source.Value.At, "op %s has no result; name its type, as in op %[1]s(...): int { ... }", op.Name)
	case op.Result != nil && source.Value == nil:
		c.errorf(source.At, "expected a value of type %s after return, on the same line", describe(op.Result))
	case op.Result != nil:
		op.Returned.Assigned = true
		result := node(source.Value, typed.MakeStruct, op.Returned.Type.Elem, c.exprAs(source.Value, op.Result))
		store := &typed.Stmt{
			Op: typed.Assign, At: s.At, Text: s.Text,
			Target: variableRef(op.Returned), Value: derive(result, typed.Wrap, op.Returned.Type, result),
		}
		return c.counted([]*typed.Stmt{store, s})
	}
	return []*typed.Stmt{s}
}

// finishObject checks the init blocks of an object, and that it keeps to itself.
func (c *checker) finishObject(o *object) {
	top := o.owner.Process
	for _, decl := range o.decl.Decls {
		if d, ok := decl.(*syntax.Init); ok {
			leave := c.enter(&scope{owner: o.owner, effects: &effects{}})
			top.Inits = append(top.Inits, &typed.Init{At: d.At, Order: len(top.Inits), Body: c.block(d.Body)})
			leave()
		}
	}
	for _, v := range top.Vars {
		c.refuseForeignState(o, v.Start)
		if v.Type != nil && anyPart(v.Type, isEpoch) {
			c.errorf(v.At, "an object cannot hold, take or return an epoch, since only differences of epochs "+
				"are kept; "+
				"use an int")
		}
	}
	walk.Stmts(walk.Code(top), func(s *typed.Stmt) {
		if repair, refused := notInObjects[s.Op]; refused {
			c.errorf(s.At, "object %s runs this, but an object cannot %s", o.Name, repair)
		}
		c.refuseForeignState(o, walk.Operands(s)...)
	})
}

func isEpoch(t *typed.Type) bool { return t.Kind == typed.Epoch }

var notInObjects = map[typed.StmtOp]string{
	typed.Send:    "send; it only says what each call does and returns",
	typed.Random:  "draw at random; use choose",
	typed.Assert:  "assert; use require to say when an op can take effect",
	typed.Invoke:  "invoke; share statements between its ops through a proc",
	typed.Respond: "respond; give an op's result with return",
}

func (c *checker) refuseForeignState(o *object, list ...*typed.Expr) {
	for _, e := range list {
		walk.Exprs(e, func(part *typed.Expr) {
			own := part.Op == typed.VarRef && part.Var.Owner == o.owner.Process
			if walk.ReadsState(part) && !own {
				c.errorf(part.At, "object %s uses this, but an object sees only its own variables; "+
					"give it a variable, or pass the value to the op", o.Name)
			}
		})
	}
}
