package prepare

import (
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// findExposures lists, for each kind of process that may be byzantine, the variables that
// it may write and who else reads them.
func findExposures(in *instance.Instance) map[*typed.Process][]instance.Exposure {
	exposed := map[*typed.Process][]instance.Exposure{}
	for _, writer := range in.Spec.Processes {
		if in.CanSuffer(writer, instance.Byzantine) {
			exposed[writer] = writable(in.Spec, writer)
		}
	}
	if len(exposed) == 0 {
		return nil
	}
	for _, reader := range in.AllKinds() {
		moves, start := readsOf(in, reader.Decl)
		for writer, exposures := range exposed {
			if writer == reader.Decl && len(reader.Members) < 2 {
				continue
			}
			for i := range exposures {
				x := &exposures[i]
				x.ToMoves = x.ToMoves || moves.shared[x.Decl]
				x.ToStart = x.ToStart || start.shared[x.Decl]
			}
		}
	}
	return exposed
}

// writable returns the variables of a kind of process, and the globals that its code
// assigns. Of a global array that it assigns only at index self, it has that element.
func writable(spec *typed.Spec, writer *typed.Process) (list []instance.Exposure) {
	self := &typed.Expr{Op: typed.Self, Type: writer.ID, Text: "self"}
	whole := func(decl *typed.Var, owner ...*typed.Expr) *typed.Expr {
		return &typed.Expr{Op: typed.VarRef, Type: decl.Type, At: decl.At, Text: decl.Name, Var: decl, Args: owner}
	}
	for _, decl := range writer.Vars {
		list = append(list, instance.Exposure{Decl: decl, Target: whole(decl, self)})
	}
	parts := map[*typed.Var]*typed.Expr{}
	walk.Stmts(walk.Code(writer), func(s *typed.Stmt) {
		if s.Op != typed.Assign || walk.Root(s.Target).Op != typed.VarRef {
			return
		}
		decl := walk.Root(s.Target).Var
		if element := ownElement(s.Target); element == nil {
			parts[decl] = whole(decl)
		} else if parts[decl] == nil {
			parts[decl] = element
		}
	})
	for _, decl := range spec.Top.Vars {
		if parts[decl] != nil {
			list = append(list, instance.Exposure{Decl: decl, Target: parts[decl]})
		}
	}
	return list
}

// ownElement returns the a[self] with which a path into an array begins, or nil.
func ownElement(path *typed.Expr) *typed.Expr {
	for ; walk.Selects(path); path = path.Args[0] {
		whole := path.Args[0]
		if whole.Op == typed.VarRef && whole.Type.Kind == typed.Array && path.Args[1].Op == typed.Self {
			return path
		}
	}
	return nil
}

// readsOf finds what a kind of process reads in its moves, and before the first state.
func readsOf(in *instance.Instance, decl *typed.Process) (moves, start *sharedReads) {
	moves, start = newSharedReads(), newSharedReads()
	for _, guard := range walk.Guards(decl) {
		moves.expr(guard, false)
	}
	walk.Stmts(walk.MoveCode(decl), moves.stmt)
	walk.Stmts(walk.InitCode(decl), start.stmt)
	for _, v := range decl.Vars {
		start.expr(v.Start, false)
		if in.CanSuffer(decl, instance.Recovering) && !v.Durable {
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
		if root := walk.Root(s.Target); root.Op == typed.VarRef && len(root.Args) == 0 {
			r.updated = s.Target
		}
	}
	for _, e := range walk.Operands(s) {
		if s.Op != typed.Assign || e != s.Target {
			r.expr(e, false)
		}
	}
	r.updated = nil
}

// indices reads what says which part a path leads to.
func (r *sharedReads) indices(path *typed.Expr, asOther bool) {
	for ; walk.Selects(path); path = path.Args[0] {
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
	r.calls[c] = true
	updated := r.updated
	r.updated = nil
	r.expr(c.def.Body, c.asOther)
	r.updated = updated
}

// samePath reports whether e names a target again: as "+=" does, or as a whole variable.
func samePath(e, target *typed.Expr) bool {
	return e == target || e.Op == typed.VarRef && target.Op == typed.VarRef && e.Var == target.Var
}
