// Package lower turns an instance, once it is laid out, into the core form. The meaning of
// statements, moves, links and faults is written here, once. That of expressions is in package eval.
//
// A pass builds one program. Its parts are the start (starter), the moves (moves, with
// actions, handlers, rounds, crashRules, byzantineRules and networkRules), the facts about a source (facts),
// and what finishes an edge (amender). Each piece of straight-line code is a run, whose
// statements write to a target through locations, links and crashes.
package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/system"
)

// Detail says what a program computes beside the targets of its edges.
type Detail struct {
	Properties []int
	// Loops keeps the edges that change nothing.
	Loops bool
	// Moves notes what fairness depends on, Messages every message, Picks every
	// choice, and Narration what only the reader of a trace needs.
	Moves, Messages, Picks, Narration bool
	// Changes lets an edge of Expand have Changed notes, after all others, in the place of its target.
	Changes bool
	// Order notes what partial-order reduction needs.
	Order bool
	// Sleep lets moves sleep, where that is sound. See system.Sleeper.
	// MarkAsleep is as in system.View.
	Sleep, MarkAsleep bool
	// Probe keeps a high-water mark for each size.
	Probe bool
	// Inputs starts each assigned variable from just one of any values, and
	// Unbounded ignores the bounds.
	Inputs, Unbounded bool
	// OnlyGarbage starts the links without what init sends, as they are in a configuration.
	OnlyGarbage bool
	// ByMember forks a move for each possible member of a set, which suits decision diagrams. The edges are
	// the same, but their forks are numbered differently. Those of the start are not, since traces store them.
	ByMember bool
	// UnrollMasks is as in emit.Emitter, for all but the start.
	UnrollMasks bool
}

// SkipsLoops reports whether the program itself leaves out the edges that change
// nothing. It cannot if they are changed or checked after their moves, or written at computed places.
func (d Detail) SkipsLoops(y *layout.Layout) bool {
	loopsOverLinks := y.Loops() && len(y.Links) > 0
	return !d.Loops && !loopsOverLinks && !y.Simultaneous() && len(y.Spec.Bounds) == 0 && !y.HasEpochs &&
		!y.HasKind(d.Properties, system.StepInvariant)
}

// Program lowers the instance of a layout. The events are those that its notes
// and checks give the numbers of.
func Program(y *layout.Layout, detail Detail) (*core.Program, []*Event, error) {
	lowered, err := SharedProgram(y, detail)
	return lowered.Program, lowered.Events, err
}

// A Lowered is a program with its events, and what its table must be told of a graph.
type Lowered struct {
	Program *core.Program
	Events  []*Event
	Blanks  eval.Blanks
}

// SharedProgram is Program for an instance that may lack its graph.
func SharedProgram(y *layout.Layout, detail Detail) (Lowered, error) {
	lowered, err := lowerProgram(y, detail)
	if err != nil && y.Loops() && y.Limits.Reached() == nil {
		// Some code needs to know its process, such as a sender whose array has indices of its own.
		return lowerProgram(y.Unrolled(), detail)
	}
	return lowered, err
}

func lowerProgram(y *layout.Layout, detail Detail) (Lowered, error) {
	observed, err := observedBits(y, detail.Properties)
	if err != nil {
		return Lowered{}, err
	}
	p := newPass(y, detail)
	p.notes.events = []*Event{anyError: {Kind: Erred}, anyOverflow: {Kind: Overflowed}}
	premises := premiseMarks{p}
	program := emptyProgram(y)
	program.Marks = premises.count()
	if detail.Probe {
		program.Marks = y.Sizes.Len()
	}
	err = y.Try(func() {
		p.detail.ByMember = false
		program.Start.Body = p.Block(func() { start(p) })
		p.detail.ByMember, p.UnrollMasks = detail.ByMember, detail.UnrollMasks
		m := &moves{pass: p}
		expand := p.Block(func() {
			m.emitAll()
			facts{p}.emitAll()
			premises.markStates()
		})
		if detail.Order {
			reduce.NoteIndependence(m.emitted, reduce.Pass{
				Eval: p.eval, Layout: y, Properties: detail.Properties, Premises: premises, Note: p.notes.independence,
				Observed: observed,
			})
		}
		program.AfterStart = p.Block(func() { newAmender(p).afterStart() })
		program.AfterExpand = p.Block(func() { newAmender(p).afterStep() })
		// A bound or a step invariant could tell two orders of moves apart, and the shift of epochs touches
		// everything. With partial-order reduction, the edge that a sleeping move relies on may be left out.
		reorders := slices.ContainsFunc(p.notes.events, func(e *Event) bool { return e.Kind == Private })
		if detail.Sleep && detail.SkipsLoops(y) && len(program.AfterExpand) == 0 && !reorders {
			program.Sleeps = reduce.AddArrivals(&p.Builder, y, expand, m.emitted, p.linkUses, observed,
				detail.MarkAsleep, p.callsIn)
		}
		p.Prune(expand)
		if detail.Changes {
			noteChanges(p, expand)
		}
		program.Expand = core.Dispatch(expand)
	})
	program.Table = p.Table
	return Lowered{program, p.notes.events, p.eval.Blanks}, err
}

// AtomProgram lowers one atom alone. The program makes it the lowest bit of the
// facts. It has an edge only if that fails, with notes that tell why. Its source is
// a state, followed by a bit for each move that the atom Asks about, set if that is enabled.
func AtomProgram(y *layout.Layout, id system.AtomID) (*core.Program, []*Event, error) {
	p := newPass(y, Detail{Narration: true})
	program, asked := emptyProgram(y), y.Atoms[id].Asks
	program.Words += core.WordsFor(len(asked))
	program.TargetWords = max(program.TargetWords, program.Words)
	p.eval.CanMove = facts{p}.canMoveAsGiven(asked)
	err := y.Try(func() {
		program.Expand = p.Block(func() { facts{p}.atom(id, 0) })
	})
	program.Table = p.Table
	return program, p.notes.events, err
}

func emptyProgram(y *layout.Layout) *core.Program {
	return &core.Program{
		Words: y.Words, TargetWords: y.TargetWords, FactWords: y.Facts.Words, Start: &core.Stmt{Op: core.Attempt},
	}
}
