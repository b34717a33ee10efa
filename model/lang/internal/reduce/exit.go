package reduce

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// A loop that may end early skips some iterations, and its order decides which. That cannot show
// if the loop only asks whether some element exists, as in
//
//	for q in Node { if q.ready { found = true; break } }
//
// An exit is a break or return that leaves the loop, with the statements just before it that use
// no name of the iteration. The rules are:
//
//  1. All exits are written alike, so it does not matter which iteration takes one.
//  2. The rest of the body changes only the iteration's own names, and cannot fail. Otherwise
//     a skipped iteration could hide an effect or a run-time error.

// A search is a loop that may end early.
type search struct {
	own   map[*typed.Local]bool // the names of an iteration
	inner map[*typed.Stmt]bool  // the loops in the body
	exits [][]*typed.Stmt
}

func newSearch(loop *typed.Stmt) *search {
	s := &search{own: map[*typed.Local]bool{}, inner: map[*typed.Stmt]bool{}}
	walk.Stmts([]*typed.Stmt{loop}, func(stmt *typed.Stmt) {
		s.inner[stmt] = stmt != loop
		for _, local := range []*typed.Local{stmt.Local, stmt.Binder.Local} {
			s.own[local] = local != nil
		}
		if pattern := stmt.Binder.Pattern; pattern != nil {
			for _, part := range pattern.Parts {
				s.own[part.Local] = true
			}
		}
	})
	return s
}

func endsEarly(loop *typed.Stmt) bool {
	s := newSearch(loop)
	s.withoutExits(loop.Body)
	return len(s.exits) > 0
}

// exitDependsOnOrder is dependsOnOrder for a loop that may end early.
func exitDependsOnOrder(loop *typed.Stmt) (reason string) {
	s := newSearch(loop)
	rest := s.withoutExits(loop.Body)
	for _, exit := range s.exits {
		last := exit[len(exit)-1]
		if s.usesOwnName(last) || !slices.EqualFunc(exit, s.exits[0], sameStmt) {
			return fmt.Sprintf("the result depends on which turn ends it, on line %d", last.At.Line)
		}
	}
	var effect *typed.Stmt
	walk.Stmts(rest, func(stmt *typed.Stmt) {
		if effect == nil && s.hasEffect(stmt) {
			effect = stmt
		}
	})
	if effect != nil {
		return fmt.Sprintf("it may end early, and line %d has an effect in the turns that run", effect.At.Line)
	}
	if culprit := firstToFail(rest); culprit != nil {
		return fmt.Sprintf("it may end before a turn in which line %d is a run-time error", culprit.At.Line)
	}
	return ""
}

// withoutExits returns a copy of a block without its exits, and adds those to the list.
// It does not enter procs, since a return there ends only the proc.
func (s *search) withoutExits(block []*typed.Stmt) (rest []*typed.Stmt) {
	if last := slices.IndexFunc(block, s.leaves); last >= 0 {
		first := last
		for first > 0 && s.belongsToExit(block[first-1]) {
			first--
		}
		s.exits = append(s.exits, block[first:last+1])
		block = block[:first]
	}
	for _, stmt := range block {
		copied := *stmt
		copied.Body, copied.Else = s.withoutExits(stmt.Body), s.withoutExits(stmt.Else)
		rest = append(rest, &copied)
	}
	return rest
}

func (s *search) leaves(stmt *typed.Stmt) bool {
	return stmt.Op == typed.Return || stmt.Op == typed.Break && !s.inner[stmt.Loop]
}

// belongsToExit reports that a statement does the same in every iteration, and then goes on to the next statement.
func (s *search) belongsToExit(stmt *typed.Stmt) bool {
	return !s.usesOwnName(stmt) && !jumps(stmt)
}

func jumps(s *typed.Stmt) bool {
	return s.Op == typed.Break || s.Op == typed.Continue || s.Op == typed.Return ||
		slices.ContainsFunc(s.Body, jumps) || slices.ContainsFunc(s.Else, jumps)
}

func (s *search) usesOwnName(stmt *typed.Stmt) bool {
	uses := func(e *typed.Expr) bool { return readsLocal(e, func(l *typed.Local) bool { return s.own[l] }) }
	return slices.ContainsFunc(walk.Operands(stmt), uses) ||
		slices.ContainsFunc(stmt.Body, s.usesOwnName) || slices.ContainsFunc(stmt.Else, s.usesOwnName)
}

// readsLocal reports whether an expression's own text has a local name that passes a test.
func readsLocal(e *typed.Expr, test func(*typed.Local) bool) (found bool) {
	e.Walk(func(e *typed.Expr) bool {
		found = found || e.Op == typed.LocalRef && test(e.Local)
		return !found
	})
	return found
}

// hasEffect reports whether a statement itself may do anything that outlasts its iteration.
func (s *search) hasEffect(stmt *typed.Stmt) bool {
	switch stmt.Op {
	case typed.Bind, typed.Branch, typed.For, typed.While, typed.Break, typed.Continue:
		return false
	case typed.Assign:
		return !s.own[walk.Root(stmt.Target).Local]
	}
	return true
}

// sameStmt is sameExpr for statements.
func sameStmt(a, b *typed.Stmt) bool {
	sameNames := a.Local == b.Local && a.Binder.Local == b.Binder.Local && a.Message == b.Message &&
		a.Proc == b.Proc && a.Name == b.Name && a.Loop == b.Loop && slices.Equal(a.Operations, b.Operations)
	return a.Op == b.Op && sameNames && slices.EqualFunc(walk.Operands(a), walk.Operands(b), sameExpr) &&
		slices.EqualFunc(a.Body, b.Body, sameStmt) && slices.EqualFunc(a.Else, b.Else, sameStmt)
}
