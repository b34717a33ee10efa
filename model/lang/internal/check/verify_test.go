package check

import (
	"os"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// A verifier holds a finished tree to what package typed promises, by the rules
// of each operator and without the checker's own relations on types.
type verifier struct {
	t       *testing.T
	scope   []*typed.Local
	running *typed.Process
	result  *typed.Type // of the Block around the statement
	loops   []*typed.Stmt
	done    map[any]bool // defs, procs and consts
}

func verify(t *testing.T, spec *typed.Spec) {
	v := &verifier{t: t, done: map[any]bool{}}
	for _, c := range spec.Consts {
		v.expr(c.Value, c.Type)
	}
	for _, p := range append([]*typed.Process{spec.Top}, spec.Processes...) {
		v.process(p, p != spec.Top)
	}
	for _, e := range spec.Requires {
		v.expr(e, boolType)
	}
	for _, p := range slices.Concat(spec.Properties, spec.Bounds) {
		v.expr(p.When, boolType)
		v.expr(p.Body, boolType)
		v.expr(p.AtStart, boolType)
		if p.Object != nil {
			verify(t, p.Object.Spec)
		}
		if p.Refinement != nil {
			for _, m := range p.Refinement.Mappings {
				v.expr(m.Value, nil)
			}
		}
		if p.Cost != nil {
			v.expr(p.Cost.From, boolType)
			v.expr(p.Cost.Until, boolType)
			v.expr(p.Cost.While, boolType)
			v.expr(p.Cost.Steps, intType)
			v.expr(p.Cost.Claimed, intType)
		}
	}
}

// as verifies code that runs as p, with only the given locals.
func (v *verifier) as(p *typed.Process, locals []*typed.Local, visit func()) {
	scope, running := v.scope, v.running
	v.scope = slices.Clone(locals)
	v.running = p
	visit()
	v.scope, v.running = scope, running
}

func (v *verifier) process(p *typed.Process, hasSelf bool) {
	v.expr(p.Count, intType)
	self := p
	if !hasSelf {
		self = nil
	}
	for _, variable := range p.Vars {
		v.as(self, nil, func() { v.expr(variable.Start, variable.Type) })
	}
	for _, init := range p.Inits {
		v.as(self, nil, func() { v.block(init.Body) })
	}
	for _, a := range p.Actions {
		v.as(self, nil, func() { v.bind(a.Params...); v.expr(a.When, boolType); v.block(a.Body) })
	}
	for _, h := range p.Handlers {
		v.as(self, append(slices.Clone(h.Fields), h.Sender), func() { v.expr(h.When, boolType); v.block(h.Body) })
	}
	v.as(self, nil, func() { v.block(p.Recover) })
}

func fits(a, b *typed.Type) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind == typed.Int && b.Kind == typed.ID || a.Kind == typed.ID && b.Kind == typed.Int {
		return (a.Process == nil || !a.Process.Symmetric) && (b.Process == nil || !b.Process.Symmetric)
	}
	return a.Kind <= typed.Seq && a.Kind == b.Kind &&
		a.Enum == b.Enum && a.Process == b.Process && a.Values == b.Values &&
		fits(a.Elem, b.Elem) && fits(a.Index, b.Index) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y typed.Field) bool {
			return x.Name == y.Name && fits(x.Type, y.Type)
		})
}

func (v *verifier) bind(binders ...typed.Binder) {
	for _, b := range binders {
		if b.InFlight != nil {
			v.expr(b.InFlight.From, nil)
			v.expr(b.InFlight.To, nil)
			v.scope = append(v.scope, b.InFlight.Fields...)
			continue
		}
		v.expr(b.In, nil)
		if !fits(b.In.Type.Elem, b.Local.Type) {
			v.t.Fatalf("%s: %s ranges over %s", b.In.At, spell(b.Local.Type), spell(b.In.Type))
		}
		v.scope = append(v.scope, b.Local)
		if b.Pattern != nil {
			v.expr(b.Pattern.Matches, boolType)
			for _, part := range b.Pattern.Parts {
				v.expr(part.Value, part.Local.Type)
				v.scope = append(v.scope, part.Local)
			}
		}
	}
}

// operands gives the type that each argument of e must have, or nil for any.
func operands(e *typed.Expr) func(i int) *typed.Type {
	only := func(types ...*typed.Type) func(int) *typed.Type {
		return func(i int) *typed.Type { return types[min(i, len(types)-1)] }
	}
	ofMap := func(i int) bool { return e.Args[i].Type.Kind == typed.Map }
	entries := func(m *typed.Type) *typed.Type { return container(typed.Set, tupleOf(m.Index, m.Elem)) }
	switch {
	case e.Op == typed.In && ofMap(1):
		return only(e.Args[1].Type.Index, nil)
	case e.Op == typed.Difference && ofMap(0):
		return only(e.Type, container(typed.Set, e.Type.Index))
	}
	switch e.Op {
	case typed.MakeMap:
		return only(entries(e.Type))
	case typed.Entries:
		return only(mapOf(e.Type.Elem.Fields[0].Type, e.Type.Elem.Fields[1].Type))
	case typed.Replace:
		return only(e.Type, e.Type.Index, e.Type.Elem)
	case typed.MakeCase:
		return only(e.Type.Cases[e.Int])
	case typed.The, typed.UnionOf:
		return only(e.Type)
	case typed.Not, typed.And, typed.Or, typed.Implies, typed.Forall, typed.Exists,
		typed.Always, typed.Initially, typed.Eventually, typed.Until, typed.LeadsTo:
		return only(boolType)
	case typed.Negate, typed.Multiply, typed.Divide, typed.Modulo, typed.BitAnd, typed.Abs, typed.Pow,
		typed.Range, typed.Sum, typed.ToID:
		return only(intType)
	case typed.Equal, typed.NotEqual, typed.Less, typed.LessEqual, typed.Greater, typed.GreaterEqual:
		return only(e.Args[0].Type)
	case typed.Least, typed.Greatest, typed.Min, typed.Max, typed.Union, typed.Difference,
		typed.Intersection, typed.Concat, typed.Tail, typed.Old:
		return only(e.Type)
	case typed.Wrap, typed.MakeSet, typed.MakeSeq, typed.MakeArray,
		typed.SetOf, typed.SeqOf, typed.ArrayOf, typed.Subsets:
		return only(e.Type.Elem)
	case typed.Unwrap:
		return only(container(typed.Optional, e.Type))
	case typed.If:
		return only(boolType, e.Type)
	case typed.In:
		return only(e.Args[1].Type.Elem, nil)
	case typed.Index:
		return only(nil, e.Args[0].Type.Index)
	case typed.MakeStruct:
		return func(i int) *typed.Type { return e.Type.Fields[i].Type }
	case typed.VarRef:
		return only(e.Var.Owner.ID)
	case typed.Call:
		types := mapped(e.Def.Params, func(l *typed.Local) *typed.Type { return l.Type })
		if e.Def.Owner != nil {
			types = slices.Insert(types, 0, e.Def.Owner.ID)
		}
		return func(i int) *typed.Type { return types[i] }
	}
	if e.Process != nil {
		return only(e.Process.ID)
	}
	return only(nil)
}

func (v *verifier) expr(e *typed.Expr, want *typed.Type) {
	if e == nil {
		return
	}
	switch {
	case e.Type == nil || !fits(e.Type, e.Type) || incomplete(e.Type) || e.At.Line == 0:
		v.t.Fatalf("%s: %q has no type or place", e.At, e.Text)
	case want != nil && !fits(e.Type, want):
		v.t.Fatalf("%s: %q is %s in the place of %s", e.At, e.Text, spell(e.Type), spell(want))
	case e.Op == typed.LocalRef && !slices.Contains(v.scope, e.Local):
		v.t.Fatalf("%s: %q is out of scope", e.At, e.Text)
	case e.Op == typed.Self && e.Type.Process != v.running,
		e.Op == typed.ConstRef && e.Const.Owner != nil && e.Const.Owner != v.running:
		v.t.Fatalf("%s: %q is outside its process", e.At, e.Text)
	case e.Op == typed.Call && !v.done[e.Def]:
		v.done[e.Def] = true
		v.as(e.Def.Owner, e.Def.Params, func() { v.expr(e.Def.Body, e.Type) })
	case e.Op == typed.ConstRef && !v.done[e.Const]:
		v.done[e.Const] = true
		v.as(e.Const.Owner, nil, func() { v.expr(e.Const.Value, e.Type) })
	}
	v.as(v.running, v.scope, func() {
		if e.Op == typed.Let {
			v.expr(e.Args[0], e.Local.Type)
			v.scope = append(v.scope, e.Local)
			v.expr(e.Args[1], e.Type)
			return
		}
		if e.Op == typed.Block {
			inner := &verifier{t: v.t, scope: v.scope, running: v.running, done: v.done, result: e.Type}
			inner.block(e.Stmts)
		}
		v.bind(e.Binders...)
		v.expr(e.Where, boolType)
		for i, arg := range e.Args {
			v.expr(arg, operands(e)(i))
		}
	})
}

func (v *verifier) block(body []*typed.Stmt) {
	v.as(v.running, v.scope, func() {
		for _, s := range body {
			v.statement(s)
		}
	})
}

func (v *verifier) statement(s *typed.Stmt) {
	v.expr(s.Target, nil)
	if s.Op == typed.For || s.Op == typed.While {
		v.loops = append(v.loops, s)
		defer func() { v.loops = v.loops[:len(v.loops)-1] }()
	}
	switch s.Op {
	case typed.Break, typed.Continue:
		if !slices.Contains(v.loops, s.Loop) || s.Op == typed.Continue && s.Loop != v.loops[len(v.loops)-1] {
			v.t.Fatalf("%s: %s leaves the wrong loop", s.At, s.Text)
		}
	case typed.Return:
		if (s.Value == nil) != (v.result == nil) {
			v.t.Fatalf("%s: %s does not fit its body", s.At, s.Text)
		}
		v.expr(s.Value, v.result)
	case typed.Assign:
		v.expr(s.Value, s.Target.Type)
		part := s.Target
		for ; walk.Selects(part); part = part.Args[0] {
			if part.Args[0].Type.Kind == typed.Map {
				v.t.Fatalf("%s: assigns into a map", s.At)
			}
		}
		if part.Op != typed.VarRef && part.Op != typed.LocalRef {
			v.t.Fatalf("%s: assigns no variable", s.At)
		}
	case typed.Bind:
		v.expr(s.Value, s.Local.Type)
		v.scope = append(v.scope, s.Local)
	case typed.For:
		v.as(v.running, v.scope, func() { v.bind(s.Binder); v.block(s.Body) })
	case typed.Send:
		if t := s.Target.Type; t.Kind != typed.ID && (t.Kind != typed.Set || t.Elem.Kind != typed.ID) {
			v.t.Fatalf("%s: sends to %s", s.At, spell(t))
		}
		for i, field := range s.Message.Type.Fields {
			v.expr(s.Args[i], field.Type)
		}
	case typed.Invoke:
		for i, param := range s.Operations[0].Params {
			v.expr(s.Args[i], param.Type)
		}
	case typed.Respond:
		for i, op := range s.Operations {
			v.expr(s.Args[i], op.Result)
		}
	case typed.Run:
		for i, param := range s.Proc.Params {
			v.expr(s.Args[i], param.Type)
		}
		if !v.done[s.Proc] {
			v.done[s.Proc] = true
			v.as(s.Proc.Owner, s.Proc.Params, func() { v.block(s.Proc.Body) })
		}
	default:
		if s.Op == typed.Choose || s.Op == typed.Random {
			v.bind(s.Binder)
		}
		if s.Op == typed.Random {
			v.expr(s.Value, intType)
		} else {
			v.expr(s.Value, boolType)
		}
		v.block(s.Body)
		v.block(s.Else)
	}
}

func TestGoodSpecsGiveWellTypedTrees(t *testing.T) {
	for _, name := range glob(t, "../../testdata/examples/*.mc", "testdata/*.mc") {
		checked, err := Load(name, os.ReadFile)
		if err != nil {
			t.Fatal(err)
		}
		verify(t, checked.Spec)
	}
}
