package reduce

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// The iterations of a for loop may run in any order if all of these hold:
//
//  1. No iteration forks, ends or repeats the run: there is no choose, random, require or while.
//  2. No two iterations send on one FIFO link.
//  3. Each variable that the loop writes is
//     a. local to one iteration; or
//     b. partitioned: every read and write goes through the loop's element, at the same
//     point of its path, so that two iterations never meet; or
//     c. accumulated: it is only ever updated by one commutative operator, and never read.
//
// Rules 2 and 3b need each iteration to have an element of its own, as in a set.

// iterationsCommute reports that the order of a loop's iterations cannot matter.
func iterationsCommute(loop *typed.Stmt, unorderedLinks bool) bool {
	if walk.HasStmt(loop.Body, typed.Choose, typed.Random, typed.Require, typed.While) {
		return false
	}
	b := &loopBody{accesses: map[storage][]access{}, locals: map[storage]bool{}, defs: map[*typed.Def]bool{}}
	if loop.Binder.In.Type.Kind == typed.Set {
		b.element = loop.Binder.Local
	}
	walk.Stmts(loop.Body, b.stmt)
	if b.sendsElsewhere && !unorderedLinks {
		return false
	}
	for variable, accesses := range b.accesses {
		written := slices.ContainsFunc(accesses, func(a access) bool { return a.writes })
		if written && !b.locals[variable] && !partitioned(accesses) && !accumulated(accesses) {
			return false
		}
	}
	return true
}

// A storage is a variable, with the copies of all processes, or a local name.
type storage struct {
	variable *typed.Var
	local    *typed.Local
}

// An access is one read or write of a storage.
type access struct {
	writes bool
	// elementAt has, for each selection from the storage outwards, whether the loop's
	// element makes it. The first selection of a process's variable is whose copy is meant.
	elementAt []bool
	// accumulates says that it is an update by operator, such as "s += {p}".
	accumulates bool
	operator    typed.Op
}

// partitioned is rule 3b.
func partitioned(accesses []access) bool {
	for at := range accesses[0].elementAt {
		misses := func(a access) bool { return at >= len(a.elementAt) || !a.elementAt[at] }
		if !slices.ContainsFunc(accesses, misses) {
			return true
		}
	}
	return false
}

// accumulated is rule 3c.
func accumulated(accesses []access) bool {
	differs := func(a access) bool { return !a.accumulates || a.operator != accesses[0].operator }
	return !slices.ContainsFunc(accesses, differs)
}

// A loopBody collects what the iterations of a loop do, with the procs and defs that they use.
type loopBody struct {
	element  *typed.Local // nil if two iterations may have equal elements
	accesses map[storage][]access
	locals   map[storage]bool // declared in the body
	defs     map[*typed.Def]bool
	// sendsElsewhere says that some send goes to another than the one process that is the element.
	sendsElsewhere bool
}

func (b *loopBody) isElement(e *typed.Expr) bool {
	return b.element != nil && e.Op == typed.LocalRef && e.Local == b.element
}

func (b *loopBody) stmt(s *typed.Stmt) {
	switch {
	case s.Op == typed.Assign && accumulates(s):
		b.path(s.Target, access{writes: true, accumulates: true, operator: s.Value.Op})
		b.read(s.Value.Args[1])
		return
	case s.Op == typed.Assign:
		b.path(s.Target, access{writes: true})
		b.read(s.Value)
		return
	case s.Op == typed.Bind:
		b.locals[storage{local: s.Local}] = true
	case s.Op == typed.Send:
		// Distinct sets of processes may overlap, so only a single id will do.
		toElement := b.isElement(s.Target) && s.Target.Type.Kind == typed.ID
		b.sendsElsewhere = b.sendsElsewhere || !toElement
	}
	for _, e := range walk.Operands(s) {
		b.read(e)
	}
}

// accumulates reports whether an assignment adds to a whole variable, or takes from it.
// A number must move in one direction, or its range check would depend on the order.
func accumulates(s *typed.Stmt) bool {
	update := s.Value
	if walk.Selects(s.Target) || len(update.Args) != 2 || update.Args[0] != s.Target {
		return false
	}
	switch amount := update.Args[1]; update.Op {
	case typed.Union, typed.Difference:
		return true
	case typed.Add, typed.Subtract:
		return amount.Op == typed.Literal && amount.Int >= 0
	}
	return false
}

// read notes every storage that an expression reads. Messages in flight are none: a
// move does not see its own sends.
func (b *loopBody) read(e *typed.Expr) {
	e.Walk(func(e *typed.Expr) bool {
		if root := walk.Root(e); root.Op == typed.VarRef || root.Op == typed.LocalRef {
			b.path(e, access{})
			return false
		}
		if e.Op == typed.Call && !b.defs[e.Def] {
			b.defs[e.Def] = true
			b.read(e.Def.Body)
		}
		return true
	})
}

// path notes an access through a path such as q.log[i].term, and reads what selects along it.
func (b *loopBody) path(path *typed.Expr, a access) {
	selectedBy := func(selector *typed.Expr) {
		a.elementAt = append(a.elementAt, b.isElement(selector))
		b.read(selector)
	}
	for ; walk.Selects(path); path = path.Args[0] {
		if path.Op == typed.Index {
			selectedBy(path.Args[1])
		} else {
			a.elementAt = append(a.elementAt, false)
		}
	}
	for _, owner := range path.Args {
		selectedBy(owner)
	}
	slices.Reverse(a.elementAt)
	variable := storage{path.Var, path.Local}
	b.accesses[variable] = append(b.accesses[variable], a)
}
