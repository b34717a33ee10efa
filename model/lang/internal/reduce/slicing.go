package reduce

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// Slicing leaves out the variables that are read only by idle statements. A statement is idle if it
// cannot fail, fork or jump, and does nothing but assign such variables. States that differ only in
// them have the same moves, failures and values of the properties, and their targets again differ
// only in them. So every verdict stays, and so does the length of a shortest run.
//
// An assignment that may fail is still run, though nothing is stored. What it reads therefore stays.

// Slice returns what a search for some safety properties may leave out.
func Slice(y *layout.Layout, properties []int) (leftOut layout.Slice, err error) {
	err = y.Try(func() {
		s := newSlicer(y, properties)
		// Each variable that stays may make more statements busy, and so more variables stay.
		for before := -1; before != len(s.Variables); {
			before = len(s.Variables)
			s.keepWhatCodeReads()
		}
		if len(s.Variables) > 0 {
			leftOut = s.Slice
		}
	})
	return leftOut, err
}

// A slicer begins by leaving out every candidate, and takes back those that may matter.
type slicer struct {
	layout.Slice
	y *layout.Layout
	// asserted has the names of the assertions that are checked.
	asserted map[string]bool
	totality totality
}

func newSlicer(y *layout.Layout, properties []int) *slicer {
	s := &slicer{y: y, asserted: map[string]bool{}, totality: newTotality(y.Instance)}
	s.Variables = candidates(y)
	for _, v := range y.Variables {
		// Two movers that assign one location clash, and the least epoch shifts all the others.
		if v.Assigned.Width > 0 || v.Encoding.HasEpochs() {
			delete(s.Variables, v.Decl)
		}
	}
	for _, exposures := range y.Exposed {
		for _, x := range exposures {
			if x.ToMoves || x.ToStart {
				delete(s.Variables, x.Decl) // a byzantine process changes it by a move of its own
			}
		}
	}
	for _, bound := range y.Spec.Bounds {
		s.keep(bound.Body)
	}
	for _, i := range properties {
		switch p := y.Properties[i]; {
		case p.Kind == system.Assertion:
			s.asserted[p.Name] = true
		case p.Kind == system.Refines:
			for _, m := range p.Decl.Refinement.Mappings {
				s.keep(m.Value)
			}
		case p.Decl != nil:
			s.keep(p.Decl.Body)
		}
	}
	for _, k := range y.AllKinds() {
		s.keep(walk.Guards(k.Decl)...)
		for _, decl := range k.Decl.Vars {
			s.keep(decl.Start)
		}
	}
	return s
}

// candidates returns the variables that are assigned somewhere, and have a start value.
func candidates(y *layout.Layout) map[*typed.Var]bool {
	found := map[*typed.Var]bool{}
	for _, k := range y.AllKinds() {
		walk.Stmts(walk.Code(k.Decl), func(s *typed.Stmt) {
			if s.Op == typed.Assign && walk.Root(s.Target).Op == typed.VarRef {
				found[walk.Root(s.Target).Var] = true
			}
		})
	}
	for decl := range found {
		// One that starts with any value multiplies the starts, among which a trace must find its own.
		if decl.Start == nil || len(y.Copies(decl)) == 0 {
			delete(found, decl)
		}
	}
	return found
}

// keep takes back the variables that some expressions read. They may be nil.
func (s *slicer) keep(list ...*typed.Expr) {
	for _, e := range list {
		walk.Exprs(e, func(part *typed.Expr) {
			if part.Op == typed.VarRef {
				delete(s.Variables, part.Var)
			}
		})
	}
}

func (s *slicer) keepWhatCodeReads() {
	s.Statements = map[*typed.Stmt]bool{}
	for _, k := range s.y.AllKinds() {
		walk.Stmts(walk.Code(k.Decl), s.visit)
	}
}

func (s *slicer) visit(stmt *typed.Stmt) {
	switch {
	case s.idle(stmt):
		s.Statements[stmt] = true
	case stmt.Op == typed.Assign:
		s.keepWhatChecksRead(stmt)
	default:
		s.keep(walk.Operands(stmt)...)
	}
	if stmt.Op == typed.While {
		// Whether the loop comes back to where it has been depends on all that it writes.
		walk.Stmts(stmt.Body, func(inner *typed.Stmt) {
			if inner.Op == typed.Assign {
				s.keep(inner.Target)
			}
		})
	}
}

func (s *slicer) idle(stmt *typed.Stmt) bool {
	switch stmt.Op {
	case typed.Assign:
		return s.leavesOut(stmt.Target) && s.totality.ofAssignment(stmt)
	case typed.Assert:
		return !s.asserted[stmt.Name] && s.totality.of(stmt.Value)
	case typed.Branch:
		busy := func(inner *typed.Stmt) bool { return !s.idle(inner) }
		return s.totality.of(stmt.Value) && !slices.ContainsFunc(slices.Concat(stmt.Body, stmt.Else), busy)
	}
	return false
}

func (s *slicer) leavesOut(target *typed.Expr) bool {
	root := walk.Root(target)
	return root.Op == typed.VarRef && s.Variables[root.Var]
}

// keepWhatChecksRead is for an assignment that is run.
func (s *slicer) keepWhatChecksRead(stmt *typed.Stmt) {
	if !s.leavesOut(stmt.Target) {
		s.keep(stmt.Target, stmt.Value)
		return
	}
	path := stmt.Target
	for walk.Selects(path) {
		// Which indices an array has does not depend on what it holds. With all else, it does.
		if path.Op == typed.Unwrap || path.Op == typed.Index && path.Args[0].Type.Kind != typed.Array {
			s.keep(path)
		}
		s.keep(path.Args[1:]...)
		path = path.Args[0]
	}
	s.keep(path.Args...)
	if members := s.totality.changeOfSet(stmt); members != nil {
		// Only the members that come or go can fail, so the empty set serves as well as the true one.
		s.keep(members)
	} else {
		s.keep(stmt.Value)
	}
}
