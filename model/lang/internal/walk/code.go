// Package walk goes through the statements and expressions of a typed spec. It answers
// the questions that need no parameter and no state.
package walk

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// Code returns all the top-level statements of a kind of process.
func Code(decl *typed.Process) []*typed.Stmt { return slices.Concat(InitCode(decl), MoveCode(decl)) }

// InitCode returns the statements that run before the first state.
func InitCode(decl *typed.Process) (body []*typed.Stmt) {
	for _, init := range decl.Inits {
		body = append(body, init.Body...)
	}
	return body
}

// MoveCode returns the statements that run in steps.
func MoveCode(decl *typed.Process) []*typed.Stmt { return slices.Concat(MoveBodies(decl)...) }

// HandlerCode returns the statements that receives run.
func HandlerCode(decl *typed.Process) (body []*typed.Stmt) {
	for _, handler := range decl.Handlers {
		body = append(body, handler.Body...)
	}
	return body
}

// MoveBodies returns the body of each action and handler, and the recover block.
func MoveBodies(decl *typed.Process) (bodies [][]*typed.Stmt) {
	for _, action := range decl.Actions {
		bodies = append(bodies, action.Body)
	}
	for _, handler := range decl.Handlers {
		bodies = append(bodies, handler.Body)
	}
	return append(bodies, decl.Recover)
}

// Guards returns the expressions that say which moves a kind of process has. Some are nil.
func Guards(decl *typed.Process) (list []*typed.Expr) {
	for _, action := range decl.Actions {
		for _, param := range action.Params {
			list = append(list, BinderExprs(param)...)
		}
		list = append(list, action.When)
	}
	for _, handler := range decl.Handlers {
		list = append(list, handler.When)
	}
	return list
}
