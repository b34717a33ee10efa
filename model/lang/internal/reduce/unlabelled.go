package reduce

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// One graph stands for all that differ from it only in their numbering, if renumbering the graph just
// renames the instance. That asks more than symmetry reduction does: the start states must be renamed too,
// and so must every constant, since it may be read off the graph. A parameter cannot, so settings need no look.

// NeedsLabels returns nil if no verdict or figure of an instance depends on how the graph of a symmetric
// kind is numbered, and otherwise the first thing that may. The instance need not be complete. A doubt counts.
func NeedsLabels(in *instance.Instance, kind *typed.Process) *system.Asymmetry {
	a := newAudit(in)
	spec := *in.Spec
	spec.Tests, spec.Assumptions = nil, in.Assumptions
	walk.Everything(&spec, a.operator, a.loop)
	for _, p := range spec.Properties {
		if p.Refinement != nil {
			a.note(p.At, "the other system of a refinement may tell processes apart")
		}
	}
	if in.Assumptions.Network.Synchronous && len(spec.Messages) > 0 {
		a.note(kind.At, "on a synchronous network, a process receives in order of the senders' ids")
	}
	s := newStart(in)
	for _, decl := range append([]*typed.Process{spec.Top}, spec.Processes...) {
		for _, init := range decl.Inits {
			if reason := s.dependsOnOrder(init.Body, decl == kind); reason != "" {
				a.note(init.At, "the order in which this init goes through the processes may matter, since "+reason)
			}
		}
	}
	if s.draws && slices.ContainsFunc(s.faults, isFromTheStart) {
		a.note(kind.At, "the faulty processes are picked in order of id, before an init that draws")
	}
	return a.first
}

// A start is what the init blocks of an instance run under.
type start struct {
	draws  bool // some block does
	faults []typed.Budget
}

func newStart(in *instance.Instance) start {
	code := walk.InitCode(in.Spec.Top)
	for _, decl := range in.Spec.Processes {
		code = append(code, walk.InitCode(decl)...)
	}
	return start{draws: walk.HasStmt(code, typed.Random), faults: in.Assumptions.Faults.Budgets}
}

func isFromTheStart(b typed.Budget) bool { return b.Fault == "dead" || b.Fault == "byzantine" }

// dependsOnOrder says why the order of the processes may matter to an init block, or returns "" if it
// cannot. byEach says that each of the symmetric processes runs it in turn.
func (s start) dependsOnOrder(block []*typed.Stmt, byEach bool) (reason string) {
	sends := walk.HasStmt(block, typed.Send)
	strikes := slices.ContainsFunc(s.faults, func(b typed.Budget) bool { return !isFromTheStart(b) })
	switch {
	case sends && uses(block, readsMessages):
		return "it both sends and looks at the messages in flight"
	case !byEach:
		return ""
	case walk.HasStmt(block, typed.Invoke, typed.Respond):
		return "it invokes or responds"
	case strikes && (sends || uses(block, readsFaults)):
		return "a fault may strike between two of them"
	case s.draws && walk.HasStmt(block, typed.Choose, typed.Require):
		return "it chooses or requires, and the start also draws"
	case mayRuleOut(block):
		return "one may rule out a start in which a later one would fail"
	}
	return sharedVariable(block)
}

// uses reports whether some expression of a block, or of the procs and defs that it uses, passes a test.
func uses(block []*typed.Stmt, test func(*typed.Expr) bool) (found bool) {
	walk.Stmts(block, func(s *typed.Stmt) {
		found = found || slices.ContainsFunc(walk.Operands(s), func(e *typed.Expr) bool { return walk.Any(e, test) })
	})
	return found
}

func readsMessages(e *typed.Expr) bool {
	return slices.ContainsFunc(e.Binders, func(b typed.Binder) bool { return b.InFlight != nil })
}

func readsFaults(e *typed.Expr) bool { return e.Op == typed.Faulty || e.Op == typed.Connected }

// mayRuleOut reports whether a block may rule out a start for one process and not for another.
func mayRuleOut(block []*typed.Stmt) (found bool) {
	varies := func(e *typed.Expr) bool { return e.Op == typed.Self || e.Op == typed.LocalRef || walk.ReadsState(e) }
	walk.Stmts(block, func(s *typed.Stmt) {
		// A choice from one constant set rules out no start. If the set is empty, the spec is at fault anyway.
		fixed := s.Op == typed.Choose && s.Value == nil && s.Binder.Pattern == nil && s.Binder.In != nil &&
			!walk.Any(s.Binder.In, varies) && slices.Contains(block, s)
		found = found || s.Op == typed.Require || s.Op == typed.Choose && !fixed
	})
	return found
}

// sharedVariable says which variable lets one process see whether another has run a block, or returns "".
func sharedVariable(block []*typed.Stmt) (reason string) {
	written := map[*typed.Var]bool{}
	walk.Stmts(block, func(s *typed.Stmt) {
		if s.Op == typed.Assign {
			written[walk.Root(s.Target).Var] = true
		}
	})
	note := func(e *typed.Expr) {
		if e.Op == typed.VarRef && written[e.Var] {
			reason = cmp.Or(reason, "one may read or overwrite what another writes to "+e.Var.Name)
		}
	}
	uses(block, func(e *typed.Expr) bool {
		switch {
		case e.Op == typed.VarRef && (len(e.Args) == 0 || e.Args[0].Op != typed.Self):
			note(e)
		case e.Op == typed.Call && e.Def.Owner != nil && e.Args[0].Op != typed.Self:
			walk.Exprs(e.Def.Body, note) // there, self is another process
		}
		return false
	})
	return reason
}
