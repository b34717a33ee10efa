// Package reduce decides where a search may leave out states. Symmetry describes the renamings of
// a layout, if they are sound. NoteIndependence and OrderStates are the two halves of
// partial-order reduction.
package reduce

import (
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Partial-order reduction follows only the moves of one process, in a state where
//
//   - the process is settled: nothing that others do can enable or disable one of its moves;
//   - none of its enabled moves touches what others use, or changes what a property sees;
//   - one of them is ordinary, so that no run ends or times out before it moves; and
//   - one of them makes progress, so that the others are not put off for ever.
//
// The program notes the first three on the edges of settled processes. A StateOrder judges the last.

// MayReorder reports whether partial-order reduction keeps the verdicts of some safety properties.
func MayReorder(in *instance.Instance, properties []int) bool {
	return len(in.Processes) > 0 && !in.Simultaneous() && len(in.Spec.Bounds) == 0 && in.Budgets.None() &&
		!in.TimesOutEarly() && !in.HasKind(properties, system.StepInvariant)
}

// A Move is the code of one move, and what the reduction must know about it.
type Move struct {
	Stmt  *core.Stmt
	Mover system.Mover
	From  *layout.Link // that it receives from, or nil
	// FromMany says instead that it receives from each of many links, in a loop.
	FromMany bool
	// Sends and ReadsLinks are known from the text, since code that reads links may
	// fold away in a layout where they are short.
	Sends, ReadsLinks bool
	// ReadsMessages is ReadsLinks, but not for faults.
	ReadsMessages bool
}

// A Pass is the compilation that made some moves.
type Pass struct {
	// Eval reads the source of a step.
	Eval       *eval.Evaluator
	Layout     *layout.Layout
	Properties []int
	Premises   Premises
	// Observed has the bits whose writers a refines or linearizable property observes.
	Observed bitset.Set
	// Note emits a note that the edge is a settled process's, and whether it is independent of all others.
	Note func(mover system.Mover, private bool)
}

// A use is what some moves read and write.
type use struct {
	reads, writes bitset.Set // of the variables' bits
	readsLinks    bool
}

func (u *use) add(other use) {
	u.reads.Union(other.reads)
	u.writes.Union(other.writes)
	u.readsLinks = u.readsLinks || other.readsLinks
}

type surveyedMove struct {
	Move
	use
}

// An annotator adds the notes.
type annotator struct {
	Pass
	e          *emit.Emitter
	footprints footprints
	// watched holds the operands of the statements that evaluate properties.
	watched      []*core.Expr
	pieces       []piece // of watched
	watchesLinks bool
	premises     []watchedPremise
}

// NoteIndependence adds the reduction's notes to the moves of the processes that might ever be
// followed alone. Timeouts aside, the moves of a process must be next to one another.
func NoteIndependence(moves []Move, pass Pass) {
	a := &annotator{Pass: pass, e: pass.Eval.Emitter, footprints: newFootprints(pass.Layout)}
	var all []surveyedMove
	for _, m := range moves {
		// A timeout cannot fire while an ordinary move waits.
		if m.Mover.Kind != system.TimesOut {
			all = append(all, surveyedMove{m, a.footprints.useOf(m)})
		}
	}
	a.watch()
	a.watchPremises()
	processes := a.footprints.usesByProcess(all)
	a.pieces = a.footprints.piecesOf(a.watched, processes)
	for i := range a.premises {
		a.premises[i].pieces = a.footprints.piecesOf(a.premises[i].operands, processes)
	}
	for i := range processes {
		p := &processes[i]
		p.others.readsLinks = p.others.readsLinks || a.watchesLinks
		a.annotate(p)
	}
}

// watch lowers the conditions that must be seen in every state. Those of final
// states are not among them, since the reduction keeps every final state.
func (a *annotator) watch() {
	for bit := range a.Observed.All() {
		a.watchesLinks = a.watchesLinks || int(bit) >= a.Layout.LinksAt
	}
	for _, property := range a.Properties {
		p := a.Layout.Properties[property]
		if p.Atom == system.NoAtom || p.Kind == system.FinalStates {
			continue
		}
		a.Eval.Reads = eval.Reads{}
		a.watched = append(a.watched, a.operandsOf(a.Eval.Recall(p.Atom))...)
		a.watchesLinks = a.watchesLinks || a.Eval.Reads.More
	}
}

// operandsOf returns all that the code for a condition computes, its checks included.
func (a *annotator) operandsOf(condition *typed.Expr) (operands []*core.Expr) {
	block := a.e.Block(func() { a.e.Pin(a.Eval.Scalar(condition)) })
	core.Walk(block, func(s *core.Stmt) {
		operands = append(operands, s.Operands()...)
		if s.Op == core.LoadAt && s.Offset < a.Layout.LinksAt { // it may read any item of an array
			operands = append(operands, a.e.Source(s.Offset, s.Width).Words...)
		}
	})
	return operands
}

// annotate does NoteIndependence for the moves of one process.
func (a *annotator) annotate(p *processUse) {
	e, moves, others := a.e, p.moves, p.others
	stable := func(x *core.Expr) bool { return a.footprints.stableFor(p, x) }
	settled, useful := core.True, false
	for _, m := range moves {
		unsettled := a.dependsOnOthers(m, others)
		settled = e.And(settled, e.Not(e.And(unsettled, possible(e, m.Stmt.Body, stable))))
		useful = useful || !a.affectsOthers(m, others) && !m.Mover.Optional && unsettled != core.True
	}
	if !useful || settled == core.False {
		return
	}
	seen := stableParts(changedBy(p, a.pieces), stable)
	unseen := a.unseenParts(p, seen)
	for _, m := range moves {
		shared := func() { a.Note(m.Mover, false) }
		private := func() {
			a.Note(m.Mover, true)
			a.doubtPremises(m, unseen)
		}
		notes := e.Block(func() {
			e.If(settled, func() {
				visible := a.orChanges(core.Bool(a.affectsOthers(m, others)), m, seen)
				e.IfElse(visible, shared, private)
			})
		})
		m.Stmt.Body = append(m.Stmt.Body, notes...)
	}
}

// dependsOnOthers reports whether others could enable or disable a move, or change what it does.
func (a *annotator) dependsOnOthers(m surveyedMove, others use) *core.Expr {
	e := a.e
	depends := core.Bool(m.readsLinks || m.reads.Overlaps(others.writes))
	if m.FromMany {
		return core.True // it is seldom that all of so many links have a head
	}
	k := m.From
	if k == nil || k.From == k.To {
		return depends
	}
	// Only the head of a queue stays the one message on offer.
	empty := e.Not(e.Any(e.Source(k.Offset, k.Slot.Width)))
	return e.Or(depends, e.Or(core.Bool(a.Layout.Assumptions.Network.Unordered), empty))
}

// affectsOthers reports whether a move may change something that others use, or may be observed.
func (a *annotator) affectsOthers(m surveyedMove, others use) bool {
	network := a.Layout.Assumptions.Network
	sharesVariables := m.writes.Overlaps(others.reads) || m.writes.Overlaps(others.writes)
	sharesLinks := others.readsLinks && (m.Sends || m.From != nil)
	// Where equal messages merge, a send does not commute with a receive.
	merges := m.Sends && network.Unordered && network.Duplicating
	return sharesVariables || sharesLinks || merges || m.writes.Overlaps(a.Observed[:len(m.writes)])
}

// orChanges reports whether cond is true, or a move has changed one of some expressions.
func (a *annotator) orChanges(cond *core.Expr, m surveyedMove, parts []*core.Expr) *core.Expr {
	for _, x := range parts {
		if cond != core.True && a.footprints.of(x).variables.Overlaps(m.writes) {
			cond = a.e.Or(cond, a.e.Ne(x, a.e.InTarget(x)))
		}
	}
	return cond
}

// possible returns a condition, which others cannot change, without which a run
// is sure to be dropped before it does anything.
func possible(e *emit.Emitter, body []*core.Stmt, stable func(*core.Expr) bool) *core.Expr {
	var needs func(x *core.Expr) *core.Expr
	needs = func(x *core.Expr) *core.Expr {
		switch {
		case stable(x):
			return x
		case x.Op == core.And && x.A.Truth && x.B.Truth:
			return e.And(needs(x.A), needs(x.B))
		}
		return core.True
	}
	sooner := core.False
	for _, s := range body {
		switch s.Op {
		case core.Drop:
			return e.Or(sooner, needs(e.Not(s.X)))
		case core.If, core.Check:
			if len(s.Else) > 0 {
				return core.True
			}
			sooner = e.Or(sooner, needs(s.X))
		case core.Load, core.Let, core.LoadAt, core.Lookup:
		default:
			return core.True
		}
	}
	return core.True
}

// stableParts returns the largest parts of some expressions that others cannot
// change. A move that keeps them all is invisible, whatever the others have done.
func stableParts(watched []*core.Expr, stable func(*core.Expr) bool) (parts []*core.Expr) {
	visited := map[*core.Expr]bool{nil: true}
	var visit func(x *core.Expr)
	visit = func(x *core.Expr) {
		if visited[x] || x.Known() {
			return
		}
		visited[x] = true
		// A field that is only partly stable counts too: a move may write its stable part.
		if stable(x) || x.Op == core.Field {
			parts = append(parts, x)
			return
		}
		visit(x.A)
		visit(x.B)
		visit(x.C)
	}
	for _, x := range watched {
		visit(x)
	}
	return parts
}
