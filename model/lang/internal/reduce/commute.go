package reduce

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// The iterations of a for loop that always runs to its end may run in any order if all of these hold:
//
//  1. No iteration forks, ends or repeats the run: there is no choose, random, require or while. Nor does it
//     invoke or respond.
//  2. No two iterations send on one FIFO link.
//  3. Each variable that the loop writes is
//     a. local to one iteration; or
//     b. partitioned: every read and write goes through the loop's element, at the same
//     point of its path, so that two iterations never meet; or
//     c. accumulated: it only ever gets one kind of update that commutes, and is never read.
//
// Rules 2 and 3b need each iteration to have an element of its own, as in a set. The updates
// are in update.go, and the rules for a loop that may end early in exit.go.

// dependsOnOrder says why the order of a loop's iterations may matter, or returns "" if it cannot.
func dependsOnOrder(loop *typed.Stmt, unorderedLinks bool) (reason string) {
	if endsEarly(loop) {
		return exitDependsOnOrder(loop)
	}
	return turnsDependOnOrder(namesOfElement(loop.Body, elementOf(loop.Binder)), nil, loop.Body, unorderedLinks)
}

// receivesDependOnOrder is dependsOnOrder for the receives of a round in lock step. They are a loop over
// the senders, each of whose messages keep their order.
func receivesDependOnOrder(decl *typed.Process) (reason string) {
	var senders []*typed.Local
	var guards []*typed.Expr
	for _, h := range decl.Handlers {
		senders, guards = append(senders, h.Sender), append(guards, h.When)
	}
	code := walk.HandlerCode(decl)
	return turnsDependOnOrder(namesOfElement(code, senders...), guards, code, false)
}

// turnsDependOnOrder applies the rules to the turns of a loop, each of which may read some guards and run a body.
func turnsDependOnOrder(
	element map[*typed.Local]bool, guards []*typed.Expr, body []*typed.Stmt, unorderedLinks bool,
) (reason string) {
	b := &loopBody{
		element: element, accesses: map[storage][]access{},
		locals: map[storage]bool{}, defs: map[*typed.Def]bool{}, updates: map[*typed.Stmt]bool{},
	}
	b.read(guards...)
	walk.Stmts(body, b.stmt)
	switch {
	case b.fork != nil && b.fork.Operations != nil:
		return fmt.Sprintf("it invokes or responds, on line %d", b.fork.At.Line)
	case b.fork != nil:
		return fmt.Sprintf("it has a choose, random, require or while, on line %d", b.fork.At.Line)
	case b.sendsElsewhere && !unorderedLinks:
		return "two of its turns may send on one FIFO link"
	}
	for _, variable := range b.written {
		if accesses := b.accesses[variable]; !b.locals[variable] && !partitioned(accesses) && !accumulated(accesses) {
			return fmt.Sprintf("one turn may read or overwrite what another writes to %s", variable.name())
		}
	}
	return ""
}

// namesOfElement returns the names that are bound to a loop's element, of which some may be nil, and the
// parameters of procs that every call in its body gives it to.
func namesOfElement(body []*typed.Stmt, bound ...*typed.Local) map[*typed.Local]bool {
	names := map[*typed.Local]bool{}
	for _, name := range bound {
		if name != nil {
			names[name] = true
		}
	}
	given := map[*typed.Local][]*typed.Expr{}
	walk.Stmts(body, func(s *typed.Stmt) {
		if s.Op == typed.Run {
			for i, param := range s.Proc.Params {
				given[param] = append(given[param], s.Args[i])
			}
		}
	})
	isOther := func(arg *typed.Expr) bool { return arg.Op != typed.LocalRef || !names[arg.Local] }
	for known := 0; known < len(names); {
		known = len(names)
		for param, args := range given {
			if !slices.ContainsFunc(args, isOther) {
				names[param] = true
			}
		}
	}
	return names
}

// elementOf returns the name whose value differs in each iteration, or nil if there is none.
func elementOf(b typed.Binder) *typed.Local {
	if b.In == nil || b.In.Type.Kind != typed.Set {
		return nil
	}
	if b.Pattern != nil && b.In.Op == typed.Entries {
		for _, part := range b.Pattern.Parts {
			if key := part.Value; key.Op == typed.FieldOf && key.Int == 0 && key.Args[0].Op == typed.LocalRef {
				return part.Local
			}
		}
	}
	return b.Local
}

// A storage is a variable, with the copies of all processes, or a local name.
type storage struct {
	variable *typed.Var
	local    *typed.Local
}

func (s storage) name() string {
	if s.variable != nil {
		return s.variable.Name
	}
	return s.local.Name
}

// An access is one read or write of a storage.
type access struct {
	writes bool
	// elementAt has, for each selection from the storage outwards, whether the loop's
	// element makes it. The first selection of a process's variable is whose copy is meant.
	// Whether a set or a map has a key counts as a selection too.
	elementAt []bool
	// update is set for a write that commutes with others like it, such as "s += {p}". It applies
	// to what lies so many selections deep.
	update update
	depth  int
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
	first := accesses[0]
	differs := func(a access) bool { return a.update != first.update || a.depth != first.depth }
	return first.update.kind != noUpdate && !slices.ContainsFunc(accesses, differs)
}

// A loopBody collects what the iterations of a loop do, with the procs and defs that they use.
type loopBody struct {
	element  map[*typed.Local]bool // its names; none if two iterations may have equal elements
	accesses map[storage][]access
	written  []storage        // in the order of the text
	locals   map[storage]bool // declared in the body
	defs     map[*typed.Def]bool
	updates  map[*typed.Stmt]bool // the assignments that were noted with the if around them
	fork     *typed.Stmt          // one that breaks rule 1
	// sendsElsewhere says that some send goes to another than the one process that is the element.
	sendsElsewhere bool
}

func (b *loopBody) isElement(e *typed.Expr) bool {
	return e.Op == typed.LocalRef && b.element[e.Local]
}

func (b *loopBody) stmt(s *typed.Stmt) {
	switch s.Op {
	case typed.Assign:
		if !b.updates[s] {
			b.assign(s.Target, s.Value)
		}
		return
	case typed.Branch:
		if u, operands := guardedUpdate(s); u.kind != noUpdate {
			b.updates[s.Body[0]] = true
			b.path(s.Body[0].Target, access{writes: true, update: u})
			b.read(operands...)
			return
		}
	case typed.Bind:
		b.locals[storage{local: s.Local}] = true
	case typed.Send:
		// Distinct sets of processes may overlap, so only a single id will do.
		toElement := b.isElement(s.Target) && s.Target.Type.Kind == typed.ID
		b.sendsElsewhere = b.sendsElsewhere || !toElement
	case typed.For, typed.Assert, typed.Run, typed.Break, typed.Continue, typed.Return:
		// None of these jumps leaves the loop.
	default:
		b.fork = s
	}
	b.read(walk.Operands(s)...)
}

func (b *loopBody) assign(target, value *typed.Expr) {
	// "m = m with [k: v]" writes only m[k].
	for value.Op == typed.Replace && sameExpr(value.Args[0], target) {
		target = &typed.Expr{Op: typed.Index, Type: target.Type.Elem, Args: []*typed.Expr{target, value.Args[1]}}
		value = value.Args[2]
	}
	u, operand := updateOf(target, value)
	write := access{writes: true, update: u}
	if (u.kind == adding || u.kind == removing) && operand.Op == typed.MakeSet && len(operand.Args) == 1 {
		write.elementAt = []bool{b.isElement(operand.Args[0])}
	}
	b.path(target, write)
	b.read(operand)
}

// read notes every storage that some expressions read. Messages in flight are none: a
// move does not see its own sends.
func (b *loopBody) read(list ...*typed.Expr) {
	for _, e := range list {
		e.Walk(b.readPart)
	}
}

func (b *loopBody) readPart(e *typed.Expr) (descend bool) {
	switch {
	case isPath(e):
		b.path(e, access{})
		return false
	case e.Op == typed.In && b.isElement(e.Args[0]) && isPath(e.Args[1]) && hasKeys(e.Args[1].Type):
		b.path(e.Args[1], access{elementAt: []bool{true}})
		return false
	case e.Op == typed.Call && !b.defs[e.Def]:
		b.defs[e.Def] = true
		b.read(e.Def.Body)
	}
	return true
}

func isPath(e *typed.Expr) bool {
	root := walk.Root(e)
	return root.Op == typed.VarRef || root.Op == typed.LocalRef
}

func hasKeys(t *typed.Type) bool { return t.Kind == typed.Set || t.Kind == typed.Map }

// path notes an access through a path such as q.log[i].term, and reads what selects along it.
// The access may already have a selection that comes after those of the path.
func (b *loopBody) path(path *typed.Expr, a access) {
	selectedBy := func(selector *typed.Expr) {
		a.elementAt = append(a.elementAt, b.isElement(selector))
		b.read(selector)
	}
	for ; walk.Selects(path); path = path.Args[0] {
		a.depth++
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
	if a.writes {
		b.written = append(b.written, variable)
	}
}

const skipsForeignRead = `it may skip a read that the assumption "reads" forbids`

// maySkipForeignRead reports whether the order of a loop's turns may decide if a variable of another
// process is read. The rules let a turn skip what cannot fail, and they take no such read to fail.
func maySkipForeignRead(body []*typed.Stmt, endsEarly bool) bool {
	skips := endsEarly
	shortCircuits := func(e *typed.Expr) bool { return e.Op == typed.And || e.Op == typed.Or }
	walk.Stmts(body, func(s *typed.Stmt) {
		switch s.Op {
		case typed.Assign:
			skips = skips || walk.Any(s.Value, shortCircuits)
		case typed.Branch:
			u, _ := guardedUpdate(s)
			skips = skips || u.kind != noUpdate
		}
	})
	return skips && uses(body, walk.ReadsOthers)
}
