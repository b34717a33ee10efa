package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// renamed reports whether a renaming can change a value of a type.
func renamed(t *typed.Type) bool {
	return t != nil && (familyOf(t) != family{} || renamed(t.Index) || renamed(t.Elem) ||
		slices.ContainsFunc(t.Fields, func(f typed.Field) bool { return renamed(f.Type) }))
}

// reordered reports whether a renaming can change the order in which a binder goes.
func reordered(b typed.Binder) bool {
	if b.Mail != nil {
		return true
	}
	return b.In.Type.Kind == typed.Set && renamed(b.In.Type.Elem) || renamed(b.In.Type.Index)
}

// treatsAlike reports that steps and properties commute with every renaming. The
// type rules see to most of that; what is left is order. The start need not be
// symmetric, since a state is as bad as any other of its orbit.
func (in *Instance) treatsAlike() bool {
	alike := true
	check := func(e *typed.Expr) {
		if e.Op == typed.ConstRef && in.overrides[e.Const] != nil {
			eachExpr(in.overrides[e.Const], func(e *typed.Expr) { alike = alike && !discriminates(e) })
		}
		alike = alike && !discriminates(e)
	}
	for _, property := range slices.Concat(in.Spec.Properties, in.Spec.Bounds) {
		eachExpr(property.Body, check)
	}
	var checkType func(t *typed.Type)
	checkType = func(t *typed.Type) {
		if t == nil {
			return
		}
		eachExpr(t.Within, check)
		checkType(t.Index)
		checkType(t.Elem)
		for _, field := range t.Fields {
			checkType(field.Type)
		}
	}
	for _, k := range in.allKinds() {
		decl := *k.decl
		decl.Inits = nil
		for _, v := range decl.Vars {
			if checkType(v.Type); in.budgets[recovering] > 0 {
				eachExpr(v.Start, check)
			}
		}
		for _, action := range decl.Actions {
			eachExpr(&typed.Expr{Op: typed.Exists, Type: intType, Binders: action.Params, Where: action.When}, check)
		}
		for _, handler := range decl.Handlers {
			eachExpr(handler.When, check)
		}
		eachStmt(code(&decl), map[*typed.Proc]bool{}, func(s *typed.Stmt) {
			for _, e := range operands(s) {
				eachExpr(e, check)
			}
			alike = alike && (s.Op != typed.For || !reordered(s.Binder) || in.commutes(s))
		})
	}
	return alike
}

func operands(s *typed.Stmt) []*typed.Expr {
	return append([]*typed.Expr{s.Target, s.Value, s.Binder.In}, s.Args...)
}

// discriminates reports whether an operator can tell interchangeable things apart.
func discriminates(e *typed.Expr) bool {
	switch e.Op {
	case typed.Literal, typed.ToID:
		return renamed(e.Type)
	case typed.MakeArray:
		return renamed(e.Type.Index)
	case typed.SeqOf:
		return slices.ContainsFunc(e.Binders, reordered)
	case typed.Less, typed.LessEqual, typed.Greater, typed.GreaterEqual, typed.Least, typed.Greatest, typed.Min, typed.Max,
		typed.Next, typed.Prev, typed.Parent, typed.Children:
		return renamed(e.Args[0].Type)
	}
	return false
}

// A storage is a variable or an assigned local.
type storage struct {
	variable *typed.Var
	local    *typed.Local
}

// A use is the one way in which the iterations of a loop may touch a storage:
// each its own part, with this text, or all adding by this operator.
type use struct {
	own  string
	adds typed.Op
}

// commutes reports that the order of a loop's iterations cannot matter.
func (in *Instance) commutes(loop *typed.Stmt) bool {
	each := loop.Binder.Local
	// An array may hold an item twice, and then no part is one iteration's own.
	isEach := func(e *typed.Expr) bool {
		return e.Op == typed.LocalRef && e.Local == each && loop.Binder.In.Type.Kind == typed.Set
	}
	// useOf returns the storage that a path leads into, and the part that is the iteration's.
	useOf := func(path *typed.Expr) (root storage, own *typed.Expr) {
		for ; ; path = path.Args[0] {
			if path.Op == typed.Index && isEach(path.Args[1]) || path.Op == typed.VarRef && len(path.Args) > 0 && isEach(path.Args[0]) {
				own = path
			}
			if path.Op != typed.Index && path.Op != typed.FieldOf && path.Op != typed.Unwrap {
				return storage{path.Var, path.Local}, own
			}
		}
	}
	uses, inner, sends, commutes := map[storage]use{}, map[*typed.Local]bool{}, false, true
	var read []*typed.Expr
	eachStmt(loop.Body, map[*typed.Proc]bool{}, func(s *typed.Stmt) {
		reads := operands(s)
		switch s.Op {
		case typed.Bind:
			inner[s.Local] = true
		case typed.Send:
			sends, commutes = true, commutes && (isEach(s.Target) || in.Assumptions.Network.Unordered)
		case typed.Assign:
			root, own := useOf(s.Target)
			var how use
			switch {
			case inner[root.local]:
			case own != nil:
				how.own = own.Text
			case accumulates(s):
				how.adds, reads = s.Value.Op, append([]*typed.Expr{s.Value.Args[1]}, s.Target.Args...)
			default:
				commutes = false
			}
			if earlier, known := uses[root]; !inner[root.local] {
				uses[root], commutes = how, commutes && (!known || earlier == how)
			}
		case typed.Branch, typed.For, typed.Assert, typed.Run:
		default:
			commutes = false
		}
		read = append(read, reads...)
	})
	// Whatever is written may be read only in the iteration's own part.
	excused := map[*typed.Expr]bool{}
	for _, e := range read {
		eachExpr(e, func(e *typed.Expr) {
			root, own := useOf(e)
			how, written := uses[root]
			if written && own == e && own.Text == how.own {
				for path := e; ; path = path.Args[0] {
					if excused[path] = true; path.Op == typed.VarRef || path.Op == typed.LocalRef {
						break
					}
				}
			}
			bare := (e.Op == typed.VarRef || e.Op == typed.LocalRef) && written && !excused[e]
			commutes = commutes && !bare && (!sends || !slices.ContainsFunc(e.Binders, func(b typed.Binder) bool { return b.Mail != nil }))
		})
	}
	return commutes
}

// accumulates reports whether an assignment adds to a whole variable, or takes
// from it, in a way whose checks do not depend on order.
func accumulates(s *typed.Stmt) bool {
	v := s.Value
	if s.Target.Op != typed.VarRef && s.Target.Op != typed.LocalRef || len(v.Args) != 2 || v.Args[0] != s.Target {
		return false
	}
	steady := v.Args[1].Op == typed.Literal && v.Args[1].Int >= 0
	return v.Op == typed.Union || v.Op == typed.Difference || steady && (v.Op == typed.Add || v.Op == typed.Subtract)
}
