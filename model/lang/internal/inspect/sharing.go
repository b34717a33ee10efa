package inspect

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// sharing says what the moves of an instance have in common beside messages. It is read off
// the typed code, so it is true of every layout.
type sharing struct {
	in *instance.Instance
	// shared has the variables that change, and that some move uses which is not their owner's.
	shared map[*typed.Var]bool
	// readsLinks says that some move looks at the messages in flight.
	readsLinks bool
	// accurateTimeouts says that some move waits for all others to be disabled.
	accurateTimeouts bool
}

func sharingOf(in *instance.Instance) sharing {
	s := sharing{in: in, shared: map[*typed.Var]bool{}}
	for _, k := range in.AllKinds() {
		guards := walk.Guards(k.Decl)
		for _, action := range k.Decl.Actions {
			s.accurateTimeouts = s.accurateTimeouts || action.Timeout && !in.TimesOutEarly()
			s.readsLinks = s.readsLinks || slices.ContainsFunc(action.Params, overLinks)
		}
		code := walk.MoveCode(k.Decl)
		walk.Stmts(code, func(stmt *typed.Stmt) { s.readsLinks = s.readsLinks || overLinks(stmt.Binder) })
		eachExpr(guards, code, s.note)
	}
	return s
}

func overLinks(b typed.Binder) bool { return b.InFlight != nil }

func isSelf(e *typed.Expr) bool { return e.Op == typed.Self }

// note takes in one part of a move's code.
func (s *sharing) note(e *typed.Expr) {
	switch {
	case e.Op == typed.VarRef && (len(e.Args) == 0 || !isSelf(e.Args[0])):
		s.share(e)
	case e.Op == typed.Call && e.Def.Owner != nil && !isSelf(e.Args[0]):
		walk.Exprs(e.Def.Body, s.share) // self is another process there
	}
	inStatement := false
	walk.Stmts(e.Stmts, func(stmt *typed.Stmt) { inStatement = inStatement || overLinks(stmt.Binder) })
	s.readsLinks = s.readsLinks || inStatement || slices.ContainsFunc(e.Binders, overLinks)
}

func (s *sharing) share(e *typed.Expr) {
	if e.Op == typed.VarRef && e.Var.Assigned {
		s.shared[e.Var] = true
	}
}

// eachExpr visits all parts of some guards and statements, and of what they call.
func eachExpr(guards []*typed.Expr, code []*typed.Stmt, visit func(*typed.Expr)) {
	walk.Stmts(code, func(s *typed.Stmt) { guards = append(guards, walk.Operands(s)...) })
	for _, e := range guards {
		walk.Exprs(e, visit)
	}
}

// lossesOnlyHinder is that of system.Schema. A message that waits on an unordered link stops nothing,
// unless a timeout or a synchronous step must wait for it, or a move can see it.
func (s sharing) lossesOnlyHinder() bool {
	network := s.in.Assumptions.Network
	return network.Lossy && network.Unordered && !s.accurateTimeouts && !s.readsLinks &&
		s.in.Assumptions.Daemon != "synchronous"
}

// privateAction is system.MoveType.Private for an action. While an ordinary move stays enabled no
// accurate timeout fires, so taking that move early disables none that would have.
func (s sharing) privateAction(decl *typed.Process, action *typed.Action) bool {
	guards := []*typed.Expr{action.When}
	for _, param := range action.Params {
		guards = append(guards, walk.BinderExprs(param)...)
	}
	mayWait := action.Optional || action.Timeout
	return (!mayWait || !s.accurateTimeouts) && s.private(decl, guards, action.Body)
}

// privateHandlers is system.MoveType.Private for all the handlers that may take one type of message.
func (s sharing) privateHandlers(decl *typed.Process, handlers []*typed.Handler) bool {
	return !slices.ContainsFunc(handlers, func(h *typed.Handler) bool {
		return !s.private(decl, []*typed.Expr{h.When}, h.Body)
	})
}

func (s sharing) private(decl *typed.Process, guards []*typed.Expr, code []*typed.Stmt) bool {
	// A link that keeps one copy of equal messages makes a send depend on a receive.
	network := s.in.Assumptions.Network
	private := decl != s.in.Spec.Top && s.in.Budgets.None() && !s.in.Simultaneous() && !s.readsLinks &&
		(!network.Unordered || !network.Duplicating)
	eachExpr(guards, code, func(e *typed.Expr) { private = private && (e.Op != typed.VarRef || !s.shared[e.Var]) })
	return private
}
