package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// An exposure is a variable through which a byzantine process can mislead others:
// one that it may write and that they read.
type exposure struct {
	decl *typed.Var
	// target is the part that the process may set, as its own code would name it.
	target *typed.Expr
	// These say whether others read it in their moves, and before the first state.
	toMoves, toStart bool
}

// findExposures lists them for each kind of process that may be byzantine.
func (in *Instance) findExposures() {
	in.exposed = map[*typed.Process][]exposure{}
	if in.budgets[byzantine] == 0 {
		return
	}
	for _, reader := range in.allKinds() {
		moves, start := in.readsOf(reader.decl)
		for _, liar := range in.Spec.Processes {
			if in.exposed[liar] == nil && in.kindCanFail(liar) {
				in.exposed[liar] = in.writable(liar)
			}
			if liar == reader.decl && len(reader.members) < 2 {
				continue
			}
			for i := range in.exposed[liar] {
				x := &in.exposed[liar][i]
				x.toMoves, x.toStart = x.toMoves || moves.shared[x.decl], x.toStart || start.shared[x.decl]
			}
		}
	}
}

// writable returns the variables of a kind of process, and the globals that its code
// assigns. Of a global array that it assigns only at index self, it has that element.
func (in *Instance) writable(liar *typed.Process) (list []exposure) {
	self := &typed.Expr{Op: typed.Self, Type: liar.ID, Text: "self"}
	whole := func(decl *typed.Var, owner ...*typed.Expr) *typed.Expr {
		return &typed.Expr{Op: typed.VarRef, Type: decl.Type, At: decl.At, Text: decl.Name, Var: decl, Args: owner}
	}
	for _, decl := range liar.Vars {
		list = append(list, exposure{decl: decl, target: whole(decl, self)})
	}
	parts := map[*typed.Var]*typed.Expr{}
	eachStmt(code(liar), map[*typed.Proc]bool{}, func(s *typed.Stmt) {
		if s.Op != typed.Assign || rootOf(s.Target).Op != typed.VarRef {
			return
		}
		decl := rootOf(s.Target).Var
		if element := ownElement(s.Target); element == nil {
			parts[decl] = whole(decl)
		} else if parts[decl] == nil {
			parts[decl] = element
		}
	})
	for _, decl := range in.Spec.Top.Vars {
		if parts[decl] != nil {
			list = append(list, exposure{decl: decl, target: parts[decl]})
		}
	}
	return list
}

// ownElement returns the a[self] with which a path into an array begins, or nil.
func ownElement(path *typed.Expr) *typed.Expr {
	for ; selects(path); path = path.Args[0] {
		whole := path.Args[0]
		if whole.Op == typed.VarRef && whole.Type.Kind == typed.Array && path.Args[1].Op == typed.Self {
			return path
		}
	}
	return nil
}

// readsOf finds what a kind of process reads in its moves, and before the first state.
func (in *Instance) readsOf(decl *typed.Process) (moves, start *sharedReads) {
	moves, start = newSharedReads(), newSharedReads()
	for _, guard := range guards(decl) {
		moves.expr(guard, false)
	}
	eachStmt(moveCode(decl), map[*typed.Proc]bool{}, moves.stmt)
	eachStmt(initCode(decl), map[*typed.Proc]bool{}, start.stmt)
	for _, v := range decl.Vars {
		start.expr(v.Start, false)
		if in.budgets[recovering] > 0 && in.kindCanFail(decl) && !v.Durable {
			moves.expr(v.Start, false)
		}
	}
	return moves, start
}

// sharedReads collects the globals, and the variables of other processes, that steer some code.
type sharedReads struct {
	shared map[*typed.Var]bool
	calls  map[call]bool
	// updated is the target of the assignment being read, if that is part of a global.
	updated *typed.Expr
}

// A call is a def, and whether it runs as another process than its caller's.
type call struct {
	def     *typed.Def
	asOther bool
}

func newSharedReads() *sharedReads {
	return &sharedReads{shared: map[*typed.Var]bool{}, calls: map[call]bool{}}
}

// stmt leaves out what only watches a run: assertions, and a global's part in its own
// update, as in "decisions += {v}". Neither changes what any process does.
func (r *sharedReads) stmt(s *typed.Stmt) {
	if s.Op == typed.Assert {
		return
	}
	if s.Op == typed.Assign {
		r.indices(s.Target, false)
		if root := rootOf(s.Target); root.Op == typed.VarRef && len(root.Args) == 0 {
			r.updated = s.Target
		}
	}
	for _, e := range slices.DeleteFunc(operands(s), func(e *typed.Expr) bool { return s.Op == typed.Assign && e == s.Target }) {
		r.expr(e, false)
	}
	r.updated = nil
}

// indices reads what says which part a path leads to.
func (r *sharedReads) indices(path *typed.Expr, asOther bool) {
	for ; selects(path); path = path.Args[0] {
		if path.Op == typed.Index {
			r.expr(path.Args[1], asOther)
		}
	}
	for _, owner := range path.Args {
		r.expr(owner, asOther)
	}
}

func (r *sharedReads) expr(e *typed.Expr, asOther bool) {
	e.Walk(func(e *typed.Expr) bool {
		switch {
		case r.updated != nil && samePath(e, r.updated):
			return false
		case e.Op == typed.VarRef && (asOther || len(e.Args) == 0 || e.Args[0].Op != typed.Self):
			r.shared[e.Var] = true
		case e.Op == typed.Call:
			r.def(call{e.Def, asOther || e.Def.Owner != nil && e.Args[0].Op != typed.Self})
		}
		return true
	})
}

func (r *sharedReads) def(c call) {
	if r.calls[c] {
		return
	}
	updated := r.updated
	r.calls[c], r.updated = true, nil
	r.expr(c.def.Body, c.asOther)
	r.updated = updated
}

// samePath reports whether e names a target again: as "+=" does, or as a whole variable.
func samePath(e, target *typed.Expr) bool {
	return e == target || e.Op == typed.VarRef && target.Op == typed.VarRef && e.Var == target.Var
}
