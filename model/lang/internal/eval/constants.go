package eval

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// foldingWork is the most that is spent on evaluating one quantifier or guard in advance.
const foldingWork = 20_000

// constants evaluates what does not depend on the state, and remembers the results.
type constants struct {
	ev    *Evaluator
	known map[constKey]encode.Value
	// computing lists the named constants that are being evaluated.
	computing []constKey
	needs     map[*typed.Expr]*needs
}

// A constKey is a named constant. One that a process declares has a value for each copy.
type constKey struct {
	decl *typed.Const
	self *instance.Process
}

func newConstants(ev *Evaluator) constants {
	return constants{ev: ev, known: map[constKey]encode.Value{}, needs: map[*typed.Expr]*needs{}}
}

// referred returns the value of a ConstRef. Without a graph, one that is read off it is computed at run time.
func (c *constants) referred(ref *typed.Expr) encode.Value {
	if c.ev.withoutGraph && !c.ev.Folding() && walk.ReadsGraph(ref) {
		return c.ev.Value(ref.Const.Value)
	}
	return c.named(ref.Const)
}

func (c *constants) named(decl *typed.Const) encode.Value {
	key := constKey{decl: decl}
	if decl.Owner != nil {
		key.self = c.ev.Self
	}
	v, known := c.known[key]
	if !known {
		v = c.compute(key)
		c.known[key] = v
	}
	return v
}

func (c *constants) compute(key constKey) encode.Value {
	ev, decl := c.ev, key.decl
	if slices.Contains(c.computing, key) {
		emit.Refuse(decl.At, "%s depends on itself, once the overrides are applied", decl.Name)
	}
	c.computing = append(c.computing, key)
	defer func() { c.computing = c.computing[:len(c.computing)-1] }()
	defer ev.Fold()()
	v := ev.Value(cmp.Or(ev.Instance.Overrides[decl], decl.Value))
	if decl.Param {
		defer ev.Enter(decl.At)()
		ev.Types.Check(v, decl.Type, decl.Name)
	}
	return v
}

// precomputed evaluates a quantifier or a Block whose inputs are all known. It could otherwise
// become a loop, as a quantifier does deep inside unrolled ones, and hide a constant from all
// that encloses it.
func (c *constants) precomputed(e *typed.Expr) (v encode.Value, ok bool) {
	ev := c.ev
	if ev.Folding() || ev.Copies == 1 && e.Op != typed.Block {
		return v, false
	}
	n := c.needs[e]
	if n == nil {
		n = needsOf(e)
		c.needs[e] = n
	}
	unknown := func(local *typed.Local) bool { return !ev.Locals.known(local) }
	if n.runTime || slices.ContainsFunc(n.locals, unknown) {
		return v, false
	}
	limit := ev.WorkLimit
	ev.WorkLimit = min(limit, ev.Work+foldingWork)
	// If it fails, the failure must happen at run time, and only if it is reached.
	problem := emit.Try(func() { v = ev.ConstantValue(e) })
	n.runTime = ev.Work > ev.WorkLimit
	ev.WorkLimit = limit
	return v, problem == nil
}

// needs is what an expression needs beside constants.
type needs struct {
	locals []*typed.Local // that are bound outside it
	// runTime says that it reads what a run changes, or has proved too costly to evaluate.
	runTime bool
}

func needsOf(e *typed.Expr) *needs {
	n, bound := &needs{}, map[*typed.Local]bool{}
	bind := func(locals ...*typed.Local) {
		for _, local := range locals {
			bound[local] = true
		}
	}
	walk.Exprs(e, func(e *typed.Expr) {
		n.runTime = n.runTime || walk.ReadsState(e) || e.Op == typed.Old
		for _, binder := range e.Binders {
			bind(binder.Local)
			bind(walk.Names(binder)...)
		}
		switch e.Op {
		case typed.Let:
			bind(e.Local)
		case typed.Block:
			walk.Stmts(e.Stmts, func(s *typed.Stmt) {
				bind(s.Local, s.Binder.Local)
				bind(walk.Names(s.Binder)...)
			})
		case typed.Call:
			bind(e.Def.Params...)
		case typed.LocalRef:
			if !bound[e.Local] {
				n.locals = append(n.locals, e.Local)
			}
		}
	})
	return n
}

// NeverHolds reports that constants make a guard false for each of some processes, whatever the state.
func NeverHolds(in *instance.Instance, guard *typed.Expr, processes []*instance.Process) bool {
	ev := New(in)
	ev.WorkLimit = foldingWork
	for _, p := range processes {
		ev.Self = p
		ev.Work = 0
		if !ev.constants.force(guard, false) {
			return false
		}
	}
	return true
}

// force reports that the parts of a condition that are constant give it a value.
func (c *constants) force(e *typed.Expr, is bool) bool {
	c.ev.Work++
	if c.ev.Work > c.ev.WorkLimit {
		return false
	}
	switch e.Op {
	case typed.Not:
		return c.force(e.Args[0], !is)
	case typed.And, typed.Or, typed.Implies:
		first := c.force(e.Args[0], is != (e.Op == typed.Implies))
		if is == (e.Op == typed.And) {
			return first && c.force(e.Args[1], is)
		}
		return first || c.force(e.Args[1], is)
	case typed.Call:
		if len(e.Def.Params) == 0 && (len(e.Args) == 0 || e.Args[0].Op == typed.Self) {
			return c.force(e.Def.Body, is)
		}
	}
	if n := needsOf(e); n.runTime || len(n.locals) > 0 {
		return false
	}
	holds, decided := c.ev.Decided(e)
	return decided && holds == is
}
