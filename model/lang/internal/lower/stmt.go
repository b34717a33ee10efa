package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

func (l *lowering) stmts(block []*typed.Stmt) {
	for _, s := range block {
		l.stmt(s)
	}
}

func (l *lowering) stmt(s *typed.Stmt) {
	defer l.enter(s.At)()
	switch s.Op {
	case typed.Assign:
		v := l.expr(s.Value)
		l.locate(s.Target, func(p place) {
			defer l.enter(s.At)()
			l.write(p, v)
		})
	case typed.Bind:
		l.bind(s.Local, l.expr(s.Value))
	case typed.Branch:
		l.IfElse(l.number(s.Value), func() { l.stmts(s.Body) }, func() { l.stmts(s.Else) })
	case typed.For:
		l.each(l.domain(s.Binder), func(item value) {
			l.bindItem(s.Binder, item)
			l.stmts(s.Body)
		})
	case typed.While:
		l.while(s)
	case typed.Send:
		l.send(s)
	case typed.Choose:
		l.fork(Chose, s.Binder, l.domain(s.Binder))
		l.require(s.Value)
	case typed.Random:
		set := l.domain(s.Binder)
		l.fail(l.Not(l.listed(set).x), "there is nothing to draw from")
		l.fork(Drew, s.Binder, set)
	case typed.Require:
		l.require(s.Value)
	case typed.Assert:
		l.assert(s)
	case typed.Run:
		l.bindAll(s.Proc.Params, l.exprs(s.Args))
		l.stmts(s.Proc.Body)
	}
}

// domain returns what a binder ranges over. For mail that is the messages as records.
func (l *lowering) domain(b typed.Binder) value {
	if b.Mail == nil {
		return l.expr(b.In)
	}
	return l.overMessages(b.Mail, l.concatOf(), func(message value) value {
		return l.list(typed.Seq, core.True, []value{message})
	})
}

func (l *lowering) bindItem(b typed.Binder, item value) {
	if b.Mail != nil {
		l.bindAll(b.Mail.Fields, item.parts)
	} else {
		l.bind(b.Local, item)
	}
}

// fork binds a name to each item in turn, each in a run of its own.
func (l *lowering) fork(kind EventKind, b typed.Binder, collection value) {
	index, item := l.pick(collection)
	l.bindItem(b, item)
	switch {
	case kind == Drew && l.detail.Picks && l.drawsLast():
		l.note(&Event{Kind: DrewAmong}, number(l.listed(collection).x))
	case kind == Argument && l.detail.Moves || l.detail.Picks:
		l.noteBinding(kind, b, index, item)
	}
}

// drawsLast reports whether nothing in this step can be decided in the light of a
// draw, and nobody will read what was drawn.
func (l *lowering) drawsLast() bool {
	network := l.Assumptions.Network
	return l.moving && !l.detail.Story && !network.Lossy && !network.Duplicating && l.budgets[crashed]+l.budgets[recovering] == 0
}

func (l *lowering) noteBinding(kind EventKind, b typed.Binder, index *core.Expr, item value) {
	switch {
	case b.Mail == nil:
		l.note(&Event{Kind: kind, Name: b.Local.Name}, number(index), datum{item, b.Local.Type})
	case b.Mail.Message != nil:
		l.note(&Event{Kind: kind, Name: "message"}, number(index), datum{item, b.Mail.Message.Type})
	default:
		l.note(&Event{Kind: kind, Name: "message"}, number(index), number(index))
	}
}

// require drops the run unless a condition, which may be nil, is true. Cheap
// conjuncts share a branch, since branches on the state are hard to predict.
func (l *lowering) require(e *typed.Expr) { l.drop(l.Not(l.condition(e))) }

func conjuncts(e *typed.Expr) []*typed.Expr {
	if e.Op == typed.And {
		return append(conjuncts(e.Args[0]), conjuncts(e.Args[1])...)
	}
	return []*typed.Expr{e}
}

// while emits a loop that, by Brent's method, fails if all that it writes comes
// back to values that it had before.
func (l *lowering) while(s *typed.Stmt) {
	l.anyChange = true
	laps := l.Cell(64)
	l.Store(core.Cells, laps, core.Narrow(core.False, 64))
	body := l.Block(func() {
		l.When(l.Not(l.number(s.Value)), core.Break, 0)
		l.stmts(s.Body)
	})
	type word struct {
		region core.Region
		index  int
	}
	var written []word
	core.Walk(body, func(s *core.Stmt) {
		for i := s.Offset / 64; s.Op == core.Store && i <= (s.Offset+s.Width-1)/64; i++ {
			if !slices.Contains(written, word{s.Region, i}) {
				written = append(written, word{s.Region, i})
			}
		}
	})
	watch := l.Block(func() {
		now := core.Fill(64*len(written), func(i, _ int) *core.Expr {
			return l.Load(written[i].region, 64*written[i].index, 64).Word(0)
		})
		saved, lap := l.Cell(now.Width), l.Load(core.Cells, laps, 64).Word(0)
		l.fail(l.And(lap, l.Same(now, l.Load(core.Cells, saved, now.Width))), "this loop can go round for ever")
		l.If(l.Not(l.BitAnd(lap, l.Plus(lap, 1))), func() { l.Store(core.Cells, saved, now) })
		l.Store(core.Cells, laps, core.Narrow(l.Plus(lap, 1), 64))
	})
	l.Emit(&core.Stmt{Op: core.Loop, Body: append(body, watch...)})
}
