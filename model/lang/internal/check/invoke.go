package check

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// invoke checks invoke Object.op(a, b). Without arguments the parentheses may be left out.
func (c *checker) invoke(source *syntax.Stmt, s *typed.Stmt) {
	callee, args := source.Value, []*syntax.Expr(nil)
	if callee.Kind == syntax.Call {
		callee, args = callee.Args[0], callee.Args[1:]
	}
	op := c.invoked(callee)
	if op == nil {
		c.skip(args)
		return
	}
	s.Op = typed.Invoke
	s.Operations = []*typed.Operation{op}
	s.Args = c.arguments(source.Value, op.FullName(), op.Params, args)
}

// invoked returns the op that Object.op names, or nil.
func (c *checker) invoked(callee *syntax.Expr) *typed.Operation {
	if callee.Kind != syntax.Select || callee.Args[0].Kind != syntax.Name {
		c.offerTopLevel(callee.Span, "object")
		example := "Register.write"
		for _, op := range c.spec.Operations {
			if op.Name == callee.Text {
				example = op.FullName()
			}
		}
		c.errorf(callee.At, "expected an object and one of its ops, as in invoke %s(...)", example)
		return nil
	}
	e := c.lookup("object", callee.Args[0].Span)
	if e == nil {
		return nil
	}
	op := e.object.Operation(callee.Word.Text)
	if op == nil {
		c.offerOperations(callee.Word, e.object)
		names := mapped(e.object.Operations, func(op *typed.Operation) string { return op.Name })
		c.errorf(callee.Word.At, "%s has no op %s%s", e.Text, callee.Word.Text,
			spelling.Choices(callee.Word.Text, names))
		return nil
	}
	c.index.use(callee.Word, op.At)
	if !c.use(c.operations[op.Index], callee.At) {
		return nil
	}
	return op
}

// asResponse returns the respond statement that a call such as respond (a, b) stands for, or else the call.
func (c *checker) asResponse(call *syntax.Stmt) *syntax.Stmt {
	if call.Keyword != "call" || !c.callsBuiltin(call.Value, "respond") {
		return call
	}
	s, value := *call, *call.Value
	s.Keyword, s.Value = "respond", &value
	value.Args = value.Args[1:]
	switch {
	case len(value.Args) == 0:
		s.Value = nil
	case value.Labels != nil:
		value.Kind = syntax.Record
	case len(value.Args) == 1:
		value.Kind = syntax.Paren
	default:
		value.Kind = syntax.Tuple
	}
	return &s
}

// respond checks a response. Which call it closes is known only when it runs, so its value is
// checked for each op, and it can answer those for which that succeeds.
func (c *checker) respond(source *syntax.Stmt, s *typed.Stmt) {
	s.Op = typed.Respond
	if c.owner.object != nil {
		return // finishObject refuses it
	}
	var results []*typed.Type
	for _, e := range c.operations {
		op := e.operation
		if !c.use(e, source.At) || (op.Result == nil) != (source.Value == nil) {
			continue
		}
		var value *typed.Expr
		fits := true
		if op.Result != nil {
			results = append(results, op.Result)
			fits = c.withoutErrors(source.At, func() { value = c.exprAs(source.Value, op.Result) })
		}
		if fits {
			s.Operations = append(s.Operations, op)
			s.Args = append(s.Args, value)
		}
	}
	switch {
	case len(s.Operations) > 0:
	case len(c.operations) == 0:
		c.errorf(source.At, "respond closes a call of an object, and there is none; declare one, "+
			"as in object Register { ... }, or answer a message with send")
	case source.Value == nil:
		c.errorf(source.At, "every op has a result; write it after respond, on the same line")
	case results == nil:
		c.errorf(source.Value.At, "no op has a result; let respond stand alone, or name the type of the op's result")
	default:
		c.refuseResult(source, results)
	}
}

// refuseResult says why the value of a response has none of the types that ops return.
func (c *checker) refuseResult(source *syntax.Stmt, results []*typed.Type) {
	types := slices.Compact(slices.Sorted(slices.Values(mapped(results, describe))))
	var value *typed.Expr
	if len(types) == 1 || !c.withoutErrors(source.At, func() { value = c.expr(source.Value, nil) }) || failed(value) {
		c.exprAs(source.Value, results[0])
		return
	}
	c.errorf(source.Value.At, "expected the result of some op (%s), found %s", strings.Join(types, " or "),
		describe(value.Type))
}

// withoutErrors reports whether a check finds no error, and forgets those that it finds within some text.
func (c *checker) withoutErrors(within system.Position, check func()) bool {
	earlier := c.errors
	c.errors = nil
	check()
	found := c.errors
	c.errors = earlier
	end := system.Position{File: within.File, Line: within.EndLine, Column: within.EndColumn}
	for _, err := range found {
		// A declaration that the statement uses is checked only once, so an error in that must stay.
		if c.compare(err.At, within) < 0 || c.compare(err.At, end) > 0 {
			c.again(err)
		}
	}
	return len(found) == 0
}

// addOpenCalls gives each kind of process that invokes or responds the variable that holds its open call.
func (c *checker) addOpenCalls() {
	calls := &typed.EnumDecl{Members: []string{typed.NoCall: "no_call"}}
	for _, op := range c.spec.Operations {
		name := strings.ReplaceAll(op.FullName(), ".", "_")
		calls.Members = append(calls.Members, name, name+"_interrupted")
	}
	t := &typed.Type{Kind: typed.Enum, Enum: calls}
	for _, p := range c.everyProcess() {
		if !walk.HasStmt(walk.Code(p.Process), typed.Invoke, typed.Respond) {
			continue
		}
		name := "open_call"
		for slices.ContainsFunc(p.Vars, func(v *typed.Var) bool { return v.Name == name }) {
			name += "_"
		}
		p.OpenCall = &typed.Var{
			Name: name, At: c.objects[0].At, Owner: p.Process, Type: t, Durable: true, Assigned: true,
			Start: &typed.Expr{Op: typed.Literal, Type: t, Int: typed.NoCall, At: c.objects[0].At},
		}
		p.Vars = append(p.Vars, p.OpenCall)
	}
}
