package reduce

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// Symmetry reduction is sound if renaming commutes with stepping, and changes the value
// of no property. The type rules refuse whatever names or compares symmetric values.
// One thing is left that can tell them apart: the order in which a collection is gone
// through. This file finds every point where that order is used, and commute.go decides
// whether a loop depends on it.
//
// Start states need not be symmetric, since a state is as bad as any other of its
// orbit. So init blocks are not looked at, and start values only if a restart uses them.

// An audit goes through all that a step or a property may evaluate.
type audit struct {
	unorderedLinks bool
	confinesReads  bool
	seen           map[*typed.Expr]bool
	first          *system.Asymmetry
}

func newAudit(in *instance.Instance) *audit {
	return &audit{
		unorderedLinks: in.Assumptions.Network.Unordered, confinesReads: in.Assumptions.ConfinesReads(),
		seen: map[*typed.Expr]bool{},
	}
}

// asymmetryOf returns nil if steps and properties commute with every renaming, and otherwise
// the first thing that may not. A doubt counts, which only costs the reduction.
func asymmetryOf(in *instance.Instance) *system.Asymmetry {
	a := newAudit(in)
	for _, message := range in.Spec.Messages {
		a.exprs(rangesOf(message.Type)...)
	}
	for _, k := range in.AllKinds() {
		for _, v := range k.Decl.Vars {
			a.exprs(rangesOf(v.Type)...)
			if in.Budgets.Allow(instance.Recovering) {
				a.exprs(v.Start)
			}
		}
		a.exprs(walk.Guards(k.Decl)...)
		a.stmts(walk.MoveCode(k.Decl))
		a.receives(in, k.Decl)
	}
	for _, property := range slices.Concat(in.Spec.Properties, in.Spec.Bounds) {
		a.exprs(property.Body)
		if r := property.Refinement; r != nil {
			for _, m := range r.Mappings {
				a.exprs(m.Value)
			}
		}
	}
	return a.first
}

// receives looks at the order in which a kind of process takes the messages of a round in lock step.
func (a *audit) receives(in *instance.Instance, decl *typed.Process) {
	if in.LockStep() && hearsSymmetricKind(in, decl) {
		if reason := receivesDependOnOrder(decl); reason != "" {
			a.note(decl.Handlers[0].At, "the order of a round's receives may matter, since "+reason)
		}
		if a.confinesReads && maySkipForeignRead(walk.HandlerCode(decl), false) {
			a.note(decl.Handlers[0].At, "the order of a round's receives may matter, since "+skipsForeignRead)
		}
	}
}

// hearsSymmetricKind reports whether a renaming could change the order of those who send to a kind of process.
func hearsSymmetricKind(in *instance.Instance, receivers *typed.Process) (hears bool) {
	forges := func(b typed.Budget) bool { return b.Fault == instance.Byzantine.String() }
	for _, senders := range in.Spec.Processes {
		if senders.Symmetric {
			hears = hears || slices.ContainsFunc(in.Assumptions.Faults.Budgets, forges)
			walk.Stmts(walk.Code(senders), func(s *typed.Stmt) {
				hears = hears || s.Op == typed.Send && walk.Receivers(s) == receivers
			})
		}
	}
	return hears
}

func (a *audit) note(at system.Position, reason string) {
	if a.first == nil {
		a.first = &system.Asymmetry{At: at, Reason: reason}
	}
}

// loop judges a statement itself, and operator an expression itself.
func (a *audit) loop(s *typed.Stmt) {
	if s.Op == typed.For && reordered(s.Binder) {
		if reason := dependsOnOrder(s, a.unorderedLinks); reason != "" {
			a.note(s.At, "the order of this loop may matter, since "+reason)
		}
		if a.confinesReads && maySkipForeignRead(s.Body, endsEarly(s)) {
			a.note(s.At, "the order of this loop may matter, since "+skipsForeignRead)
		}
	}
}

func (a *audit) operator(e *typed.Expr) {
	if distinguishes(e) {
		a.note(e.At, fmt.Sprintf("%s may tell symmetric values apart by their order", e.Text))
	}
}

func (a *audit) stmts(block []*typed.Stmt) {
	walk.Stmts(block, func(s *typed.Stmt) {
		a.loop(s)
		a.exprs(walk.Operands(s)...)
		a.locals(s.Local)
		for _, op := range s.Operations {
			a.locals(op.Params...)
			a.exprs(rangesOf(op.Result)...)
		}
		if s.Op == typed.Run {
			a.locals(s.Proc.Params...)
		}
	})
}

// locals goes through the ranges that some names are checked against. Some are nil.
func (a *audit) locals(list ...*typed.Local) {
	for _, local := range list {
		if local != nil {
			a.exprs(rangesOf(local.Type)...)
		}
	}
}

// exprs goes through some expressions, and the defs, constants and ranges that they use. Some are nil.
func (a *audit) exprs(list ...*typed.Expr) {
	for _, e := range list {
		e.Walk(a.expr)
	}
}

func (a *audit) expr(e *typed.Expr) (descend bool) {
	if a.seen[e] {
		return false
	}
	a.seen[e] = true
	a.operator(e)
	a.exprs(rangesOf(e.Type)...)
	a.locals(e.Local)
	a.stmts(e.Stmts)
	switch {
	case e.Op == typed.Call:
		a.locals(e.Def.Params...)
		a.exprs(e.Def.Body)
	// However it is computed, a constant is the same under every renaming if it holds nothing
	// to rename and is one for all processes. A parameter is always such a constant.
	case e.Op == typed.ConstRef && (e.Const.Owner != nil || renamed(e.Const.Type)):
		a.exprs(e.Const.Value)
	}
	return true
}

// ReorderedLoops lists the for loops in moves whose order a renaming can change.
func ReorderedLoops(in *instance.Instance) (loops []*typed.Stmt) {
	for _, k := range in.AllKinds() {
		walk.Stmts(walk.MoveCode(k.Decl), func(s *typed.Stmt) {
			if s.Op == typed.For && reordered(s.Binder) {
				loops = append(loops, s)
			}
		})
	}
	return loops
}

// distinguishes reports whether an operator can tell interchangeable things apart.
func distinguishes(e *typed.Expr) bool {
	switch e.Op {
	case typed.Literal, typed.ToID: // these name one of them
		return renamed(e.Type)
	case typed.MakeArray: // this lists an element for each, in order
		return renamed(e.Type.Index)
	case typed.SeqOf: // this keeps the order in which they are gone through
		return slices.ContainsFunc(e.Binders, reordered)
	case typed.ConstRef, typed.LocalRef, typed.VarRef, typed.Self, typed.Call, typed.Let, typed.If, typed.Old,
		typed.Block, typed.Error, typed.NoneOf, typed.Wrap, typed.Unwrap, typed.Equal, typed.NotEqual, typed.In,
		typed.MakeStruct, typed.FieldOf, typed.MakeCase, typed.IsCase, typed.CaseOf,
		typed.MakeSeq, typed.MakeSet, typed.MakeMap, typed.Entries, typed.Index, typed.Replace, typed.Slice,
		typed.Len, typed.Head, typed.Tail, typed.Concat, typed.Union, typed.Difference, typed.Intersection,
		typed.Universe, typed.Permutations, typed.Subsets,
		typed.The, typed.SetOf, typed.UnionOf, typed.ArrayOf, typed.Reaches,
		typed.Neighbors, typed.Weight, typed.Distance, typed.Faulty, typed.Connected, typed.Enabled, typed.Taken:
		return false
	case typed.Sorted:
		return renamed(e.Type)
	}
	// Any other operator, such as a comparison, is taken to look at the numbers of its operands.
	return renamed(e.Type) || slices.ContainsFunc(e.Args, func(arg *typed.Expr) bool {
		return arg != nil && renamed(arg.Type)
	})
}

// reordered reports whether a renaming can change the order in which a binder goes.
// That of a sequence is part of its value, so a renaming keeps it.
func reordered(b typed.Binder) bool {
	switch {
	case b.InFlight != nil:
		return true
	case b.In.Op == typed.Entries: // the keys differ, so the values never decide
		return renamed(b.In.Args[0].Type.Index)
	case b.In.Type.Kind == typed.Set:
		return renamed(b.In.Type.Elem)
	}
	return renamed(b.In.Type.Index)
}

// renamed reports whether a renaming can change a value of a type.
func renamed(t *typed.Type) bool {
	return anyPart(t, func(part *typed.Type) bool { return encode.FamilyOf(part) != encode.Family{} })
}

// rangesOf lists the sets that a type confines its values to.
func rangesOf(t *typed.Type) (list []*typed.Expr) {
	anyPart(t, func(part *typed.Type) bool {
		if part.Within != nil {
			list = append(list, part.Within)
		}
		return false
	})
	return list
}

// anyPart reports whether a type, or one inside it, passes a test.
func anyPart(t *typed.Type, test func(*typed.Type) bool) bool {
	if t == nil {
		return false
	}
	inside := func(part *typed.Type) bool { return anyPart(part, test) }
	return test(t) || inside(t.Index) || inside(t.Elem) || slices.ContainsFunc(t.Cases, inside) ||
		slices.ContainsFunc(t.Fields, func(f typed.Field) bool { return inside(f.Type) })
}
