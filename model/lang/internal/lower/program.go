package lower

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Program lowers the instance for a layout. The events are those that its notes
// and checks give the numbers of.
func (y *Layout) Program(detail Detail) (*core.Program, []*Event, error) {
	l := y.lowering(y)
	l.detail = detail
	l.events = []*Event{anyError: {Kind: Erred}, anyOverflow: {Kind: Overflowed}}
	p := &core.Program{Words: y.Words, TargetWords: y.TargetWords, FactWords: y.Facts.Words}
	p.Marks = l.premiseMarks()
	if detail.Probe {
		p.Marks = len(y.sizes)
	}
	err := y.run(func() {
		p.Start = &core.Stmt{Op: core.Attempt, Body: l.Block(l.start)}
		l.attempt = attempt{}
		p.Expand = l.Block(func() {
			l.rules()
			l.facts()
			l.markStatePremises()
		})
		p.Expand = core.Dispatch(p.Expand)
		if detail.Order {
			l.noteIndependence()
		}
		p.AfterStart = l.Block(func() { l.amend(false) })
		p.AfterExpand = l.Block(func() { l.amend(true) })
	})
	return p, l.events, err
}

func (l *lowering) start() {
	l.attempt = attempt{anyChange: true}
	for _, p := range l.processes {
		if l.canFail(p) {
			kinds, code := l.affordable(dead, byzantine)
			which := l.Pick(l.Plus(kinds, 1))
			l.setHealth(p, l.Select(which, code(l.Plus(which, -1)), core.False))
		}
	}
	l.startVariables(nil)
	type block struct {
		*typed.Init
		*kind
	}
	var blocks []block
	for _, k := range l.allKinds() {
		for _, init := range k.decl.Inits {
			blocks = append(blocks, block{init, k})
		}
	}
	slices.SortFunc(blocks, func(a, b block) int { return cmp.Compare(a.Order, b.Order) })
	var statements []*typed.Stmt
	for _, b := range blocks {
		statements = append(statements, b.Body...)
	}
	// A block runs once for each process, so it may follow itself.
	if l.mayLoseFailures(slices.Concat(statements, statements)) {
		l.keepFailures()
	}
	// The scheduler picks the faults and start values before it sees any draw.
	if l.detail.Picks && hasStmt(statements, typed.Random) {
		state := l.load(field{0, 64 * l.layout.Words}).Words
		l.Emit(&core.Stmt{Op: core.Note, N: l.event(&Event{Kind: Began, Words: len(state)}), Args: state})
	} else if l.detail.Picks && !l.detail.Story {
		// Without draws only the start state counts, and a label for each way to it would be costly.
		l.detail.Picks = false
		defer func() { l.detail.Picks = true }()
	}
	for _, b := range blocks {
		for _, p := range b.members {
			l.as(p, func() {
				l.If(l.Not(l.faulty(p)), func() {
					if l.detail.Moves {
						l.note(&Event{Mover: system.Mover{Process: p.index, Action: "init", Kind: system.Starts}, At: b.At})
					}
					l.mayCrash(b.Body)
				})
			})
		}
	}
}

// startVariables gives variables their start values, each after those that it
// reads: all of them, or those that a restarted process has lost.
func (l *lowering) startVariables(restarted *process) {
	started := map[*typed.Var]bool{}
	var start func(decl *typed.Var)
	start = func(decl *typed.Var) {
		if started[decl] {
			return
		}
		started[decl] = true
		eachExpr(decl.Start, func(e *typed.Expr) {
			if e.Op == typed.VarRef {
				start(e.Var)
			}
		})
		defer l.enter(decl.At)()
		for _, v := range l.layout.variables[decl] {
			if restarted == nil || v.owner == restarted && l.resets(decl) {
				l.as(v.owner, func() { l.write(v.place(), l.startValue(v, restarted != nil)) })
			}
		}
		if restarted == nil {
			l.tamperAtStart(decl)
		}
	}
	for _, v := range l.layout.ordered {
		start(v.decl)
	}
}

func (l *lowering) startValue(v *variable, restart bool) value {
	switch {
	case v.decl.Start != nil:
		return l.expr(v.decl.Start)
	case l.detail.Inputs && v.decl.Assigned:
		return l.listed(l.universe(v.shape)).at(core.False)
	}
	chosen := l.pickAny(v.shape)
	if l.detail.Picks && restart {
		l.note(&Event{Kind: Chose, Name: v.decl.Name}, number(core.False), datum{chosen, v.decl.Type})
	}
	return chosen
}

// learnt reports whether any of some facts is known of the source.
func (l *lowering) learnt(mask []uint64) *core.Expr {
	return l.Any(core.Zip(l.Load(core.Facts, 0, 64*len(mask)), l.Constant(mask), l.BitAnd))
}

// facts evaluates the atoms, and looks for unread mail.
func (l *lowering) facts() {
	var wanted []system.AtomID
	for _, claim := range l.detail.Properties {
		wanted = append(wanted, l.claimAtoms[claim]...)
	}
	slices.Sort(wanted)
	for _, id := range slices.Compact(wanted) {
		l.unit(core.True, func() {
			applies := core.True
			if l.atoms[id].final {
				applies = l.Not(l.learnt(l.layout.Facts.Demanded))
			}
			l.If(applies, func() {
				l.attempted(&core.Stmt{}, func() {
					l.Store(core.Facts, int(id), core.Narrow(l.Ne(l.number(l.recall(id)), core.False), 1))
					l.When(core.True, core.Drop, 0)
				})
			})
		})
	}
	l.unit(core.Bool(len(l.layout.links) > 0), func() {
		l.If(l.Not(l.learnt(l.layout.Facts.Enabled)), func() {
			mail := core.False
			for _, k := range l.layout.links {
				mail = l.Or(mail, l.Any(l.load(k.field)))
			}
			l.Store(core.Facts, l.layout.Facts.Unread, core.Narrow(mail, 1))
		})
	})
}

// SkipsLoops reports whether the program itself leaves out the edges that change
// nothing. It cannot if they are amended afterwards.
func (y *Layout) SkipsLoops(detail Detail) bool {
	return !detail.Loops && !y.Simultaneous() && len(y.Spec.Bounds) == 0 && !y.epochs &&
		!slices.ContainsFunc(detail.Properties, func(claim int) bool { return y.Properties[claim].Kind == system.StepInvariant })
}

// amend finishes an edge once all of its movers are done.
func (l *lowering) amend(step bool) {
	l.attempt = attempt{anyChange: true}
	if step && l.Simultaneous() {
		l.settleCrashes()
		l.settle()
	}
	for _, bound := range l.Spec.Bounds {
		if !l.detail.Unbounded {
			l.When(l.Not(l.number(bound.Body)), core.Check, l.event(&Event{Kind: Cut}))
		}
	}
	for _, claim := range l.detail.Properties {
		if l.Properties[claim].Kind != system.StepInvariant {
			continue
		}
		demanded := l.properties[claim].AtStart
		if step {
			demanded = l.properties[claim].Body
		}
		holds := l.condition(demanded)
		l.If(l.Not(holds), func() { l.note(&Event{Kind: Failed, Property: claim}) })
		l.markStepPremises(claim, demanded, holds)
	}
	if l.layout.epochs {
		l.normalizeEpochs()
	}
}
