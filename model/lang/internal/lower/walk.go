package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// code returns all the top-level statements of a kind of process.
func code(decl *typed.Process) []*typed.Stmt { return slices.Concat(initCode(decl), moveCode(decl)) }

// initCode returns the statements that run before the first state.
func initCode(decl *typed.Process) (body []*typed.Stmt) {
	for _, init := range decl.Inits {
		body = append(body, init.Body...)
	}
	return body
}

// moveCode returns the statements that run in steps.
func moveCode(decl *typed.Process) []*typed.Stmt { return slices.Concat(moveBodies(decl)...) }

func moveBodies(decl *typed.Process) (bodies [][]*typed.Stmt) {
	for _, action := range decl.Actions {
		bodies = append(bodies, action.Body)
	}
	for _, handler := range decl.Handlers {
		bodies = append(bodies, handler.Body)
	}
	return append(bodies, decl.Recover)
}

// guards returns the expressions that say which moves a kind of process has. Some are nil.
func guards(decl *typed.Process) (list []*typed.Expr) {
	for _, action := range decl.Actions {
		for _, param := range action.Params {
			list = append(list, param.In)
		}
		list = append(list, action.When)
	}
	for _, handler := range decl.Handlers {
		list = append(list, handler.When)
	}
	return list
}

// operands returns the expressions of a statement itself. Some are nil.
func operands(s *typed.Stmt) []*typed.Expr {
	return append([]*typed.Expr{s.Target, s.Value, s.Binder.In}, s.Args...)
}

// selects reports whether an expression takes a part of its first operand.
func selects(e *typed.Expr) bool {
	return e.Op == typed.Index || e.Op == typed.FieldOf || e.Op == typed.Unwrap
}

// rootOf returns what a path such as log[i].term leads into.
func rootOf(path *typed.Expr) *typed.Expr {
	for selects(path) {
		path = path.Args[0]
	}
	return path
}

// hasStmt reports whether a block, or a proc that it runs, has one of some statements.
func hasStmt(block []*typed.Stmt, ops ...typed.StmtOp) (found bool) {
	eachStmt(block, map[*typed.Proc]bool{}, func(s *typed.Stmt) { found = found || slices.Contains(ops, s.Op) })
	return found
}

// eachStmt visits the statements of a block, and of the procs that it runs.
func eachStmt(block []*typed.Stmt, seen map[*typed.Proc]bool, visit func(*typed.Stmt)) {
	for _, s := range block {
		visit(s)
		eachStmt(s.Body, seen, visit)
		eachStmt(s.Else, seen, visit)
		if s.Op == typed.Run && !seen[s.Proc] {
			seen[s.Proc] = true
			eachStmt(s.Proc.Body, seen, visit)
		}
	}
}

// eachExpr visits an expression, and the defs and constants that it uses.
func eachExpr(e *typed.Expr, visit func(*typed.Expr)) {
	seen := map[*typed.Expr]bool{}
	var walk func(*typed.Expr) bool
	walk = func(e *typed.Expr) bool {
		if seen[e] {
			return false
		}
		seen[e] = true
		visit(e)
		switch e.Op {
		case typed.Call:
			e.Def.Body.Walk(walk)
		case typed.ConstRef:
			e.Const.Value.Walk(walk)
		}
		return true
	}
	e.Walk(walk)
}
