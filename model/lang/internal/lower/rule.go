package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// instanceLimit is the most instances of an action that get code of their own.
const instanceLimit = 64

// An attempt is what a lowering knows of the run that it is in.
type attempt struct {
	// written holds the fields that may differ from the source, unless any may.
	written   []field
	anyChange bool
	// moving says that the run is a move. If it has received from a link, left is
	// what remains there.
	moving    bool
	takenFrom *link
	left      core.Bits
	// together says that others may move in the same step.
	together bool
	// mishap, in a move that may crash, holds the health code that it ends with, or
	// -1 once it has lost a message.
	mishap *place
	// failed, if it is there, holds whether an assertion has failed in the run.
	failed *place

	reads, writes names
	readsAnything bool
	sends         bool
}

// names is a small set that keeps its order.
type names []string

func (n *names) add(name string) {
	if !slices.Contains(*n, name) {
		*n = append(*n, name)
	}
}

// attempted emits an Attempt around what body emits.
func (l *lowering) attempted(s *core.Stmt, body func()) {
	l.attempt = attempt{}
	s.Op, s.Body = core.Attempt, l.Block(body)
	l.attempt = attempt{}
	if len(s.Body) == 0 || s.Body[0].Op != core.Drop || s.Body[0].X != core.True {
		l.Emit(s)
	}
}

// unit emits one top-level statement, to run where cond is true.
func (l *lowering) unit(cond *core.Expr, body func()) {
	if cond == core.False {
		return
	}
	if block := l.Block(body); len(block) > 0 {
		l.Emit(&core.Stmt{Op: core.If, X: cond, Body: block})
	}
}

// A rule is one way for the running process to move.
type rule struct {
	event *Event
	sets  []int // facts
	from  *link
	// changes says that the move is never a loop.
	changes bool
	// choose binds what tells the move from others of its rule, and tell notes that.
	choose, tell func()
	guard        func() *core.Expr
	body         func()
	// code is the statements that body runs.
	code []*typed.Stmt
}

func (l *lowering) move(r rule) {
	l.emitMove(r)
	if l.mayLoseFailures(r.code) {
		l.abandonedMove(r)
	}
}

func (l *lowering) emitMove(r rule) {
	r.event.Mover.Process = l.self.index
	s := &core.Stmt{Sets: r.sets, SkipLoop: l.layout.SkipsLoops(l.detail) && !r.changes}
	enabled := core.True
	l.attempted(s, func() {
		defer func() {
			l.emitted = append(l.emitted, &emitted{Stmt: s, mover: r.event.Mover, from: r.from, sends: l.sends, readsMail: l.readsAnything})
		}()
		l.moving, l.together = true, l.Simultaneous()
		tell := func() {
			if l.detail.Moves || l.together {
				l.note(r.event)
			}
			if l.detail.Moves && r.tell != nil {
				r.tell()
			}
		}
		// Most runs end at the guard, so notes wait for it, unless it may fail and
		// the story, or a synchronous step, must know whose it was.
		early := l.detail.Story || r.choose != nil || l.Assumptions.Daemon == "synchronous"
		if early {
			tell()
		}
		if r.choose != nil {
			r.choose()
		}
		if r.guard != nil {
			enabled = r.guard()
			if l.When(l.Not(enabled), core.Drop, 0); enabled == core.False {
				return
			}
		}
		if !early {
			tell()
		}
		r.body()
		r.event.Writes = l.writes
		if !l.readsAnything && r.event.Mover.Kind != system.TimesOut {
			r.event.Reads = append(names{}, l.reads...)
		}
	})
	s.SkipLoop = s.SkipLoop && !core.AlwaysChanges(enabled, s.Body)
}

func (l *lowering) condition(e *typed.Expr) *core.Expr {
	if e == nil {
		return core.True
	}
	return l.number(e)
}

// rules emits every way to move. Timeouts come last, since they wait on the rest.
func (l *lowering) rules() {
	movers := append(slices.Clone(l.processes), l.top)
	for _, p := range movers {
		l.as(p, func() {
			l.actions(p, false)
			if p != l.top {
				l.receives(p)
				l.forgedRules(p)
				l.faultRules(p)
				l.missedMail(p)
				l.tamperRules(p)
			}
		})
	}
	for _, p := range movers {
		l.as(p, func() { l.actions(p, true) })
	}
}

func (l *lowering) actions(p *process, timeouts bool) {
	for _, action := range p.decl.Actions {
		if action.Timeout != timeouts {
			continue
		}
		l.at = action.At
		l.instances(action, nil, 1, func(fixed []value) {
			l.unit(l.And(l.Not(l.faulty(p)), l.phase(action)), func() {
				if timeouts {
					l.timeout(action, fixed)
				} else {
					l.action(action, fixed, action.Optional)
				}
			})
		})
	}
}

// timeout emits a timeout action, which is due once nothing ordinary can happen.
// If it may fire early, it is optional until then. So early timeouts only add runs.
func (l *lowering) timeout(action *typed.Action, fixed []value) {
	busy := l.Or(l.learnt(l.layout.Facts.ordinary), l.mailAwaitsRestart())
	l.IfElse(l.Not(busy), func() { l.action(action, fixed, action.Optional) }, func() {
		if l.timesOutEarly() {
			l.action(action, fixed, true)
		}
	})
}

// phase returns the test with which an action's guard begins, if that compares a
// variable with a constant. Actions of different phases can share one decision.
func (l *lowering) phase(action *typed.Action) *core.Expr {
	if action.When == nil || len(action.Params) > 0 {
		return core.True
	}
	var test *core.Expr
	checks := l.Block(func() { test = l.number(conjuncts(action.When)[0]) })
	if len(checks) > 0 || !test.TestsField() {
		return core.True
	}
	return test
}

// instances calls emit for each value of an action's leading parameters, as far
// as their sets are small constants.
func (l *lowering) instances(action *typed.Action, fixed []value, count int64, emit func(fixed []value)) {
	var set value
	if len(fixed) == len(action.Params) || action.Params[len(fixed)].Mail != nil ||
		try(func() { set = l.listed(l.constant(action.Params[len(fixed)].In)) }) != nil || set.most > instanceLimit/count {
		emit(fixed)
		return
	}
	for _, item := range l.items(set)[:set.x.K] {
		l.locals[action.Params[len(fixed)].Local] = item
		l.instances(action, append(slices.Clip(fixed), item), count*set.most, emit)
	}
}

func (l *lowering) action(action *typed.Action, fixed []value, optional bool) {
	mover := system.Mover{Action: action.Name, Kind: system.Acts, Optional: optional}
	if action.Timeout {
		mover.Kind = system.TimesOut
	}
	r := rule{
		event: &Event{Mover: mover, At: action.At, Strong: action.Strong},
		sets:  []int{l.layout.Facts.actions[l.actionIndex[action.At]]},
		tell: func() {
			for i, item := range fixed {
				l.noteBinding(Argument, action.Params[i], core.False, item)
			}
		},
		guard: func() *core.Expr { return l.condition(action.When) },
		body:  func() { l.mayCrash(action.Body) },
		code:  action.Body,
	}
	if rest := action.Params[len(fixed):]; len(rest) > 0 {
		r.choose = func() {
			for _, param := range rest {
				l.fork(Argument, param, l.domain(param))
			}
		}
	}
	l.move(r)
}

func (l *lowering) receives(p *process) {
	for _, k := range l.layout.links {
		if k.to != p || k.width == 0 {
			continue
		}
		// A process that is down for good has no mail.
		l.unit(l.Not(l.suffers(p, recovering)), func() {
			l.receivable(k, func(index *core.Expr, slot core.Bits) {
				for which, decl := range k.messages {
					l.If(l.Or(core.Bool(len(k.messages) == 1), l.holds(k.slot, which, slot)), func() {
						l.handle(k.from, p, decl, func() { l.take(k, index) }, func() value { return l.content(k.slot, which, slot) })
					})
				}
			})
		})
	}
}

// handle emits a move for each handler that may accept a type of message. Without
// take, the message is forged.
func (l *lowering) handle(from, to *process, decl *typed.Message, take func(), obtain func() value) {
	var typedHandlers, fallbacks []*typed.Handler
	for _, h := range to.decl.Handlers {
		switch {
		case h.Senders != nil && h.Senders != from.decl:
		case h.Message == decl:
			typedHandlers = append(typedHandlers, h)
		case h.Message == nil:
			fallbacks = append(fallbacks, h)
		}
	}
	var message value
	accepts := func(h *typed.Handler) *core.Expr {
		l.bindAll(h.Fields, message.parts)
		if h.Sender != nil {
			l.bind(h.Sender, scalar(l.Int(from.id)))
		}
		return l.condition(h.When)
	}
	for _, h := range slices.Concat(typedHandlers, fallbacks) {
		l.at = h.At
		r := rule{
			event: &Event{Mover: system.Mover{Action: decl.Name, Kind: system.Receives, Optional: take == nil}, At: h.At},
			guard: func() *core.Expr {
				unclaimed := core.True
				for _, other := range typedHandlers {
					if h.Message == nil {
						unclaimed = l.And(unclaimed, l.Not(l.guarded(unclaimed, func() value { return scalar(accepts(other)) }).scalar()))
					}
				}
				return l.And(unclaimed, l.guarded(unclaimed, func() value { return scalar(accepts(h)) }).scalar())
			},
			body: func() {
				if take != nil {
					take()
				}
				l.mayCrash(h.Body)
			},
			code: h.Body,
		}
		if take == nil {
			r.choose = func() {
				if message = obtain(); l.detail.Moves {
					l.noteReceived(from, to, forged, decl, message)
				}
			}
		} else {
			message, r.from = obtain(), l.layout.linkBetween[[2]*process{from, to}]
			r.tell = func() { l.noteReceived(from, to, delivered, decl, message) }
			r.sets = []int{l.layout.Facts.actions[l.actionIndex[h.At]]}
			r.changes = from != to && !l.Assumptions.Network.Duplicating
		}
		l.move(r)
	}
}
