package lower

import (
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A fault is a way for a process to be faulty.
type fault int

const (
	dead fault = iota
	crashed
	recovering
	byzantine
	faultKinds
)

// healthCode returns what a process's health field holds under a fault. It is 0
// for a process that is up, and the faults with no budget have no code.
func (in *Instance) healthCode(f fault) (code int) {
	for _, budget := range in.budgets[:f+1] {
		if budget > 0 {
			code++
		}
	}
	return code
}

func (in *Instance) canFail(p *process) bool {
	of := in.Assumptions.Faults.Of
	return p != in.top && (of == nil || of == p.decl) && in.healthCode(faultKinds-1) > 0
}

func (l *lowering) faulty(p *process) *core.Expr {
	if !l.canFail(p) {
		return core.False
	}
	if l.layout == nil || l.layout.variables == nil {
		l.refuse(l.at, "this must be a constant, but it asks who is faulty")
	}
	l.readsAnything = l.readsAnything || p != l.self
	return l.Any(l.load(l.layout.health[p.index]))
}

func (l *lowering) suffers(p *process, f fault) *core.Expr {
	if !l.canFail(p) || l.budgets[f] == 0 {
		return core.False
	}
	return l.Is(l.load(l.layout.health[p.index]).Word(0), l.healthCode(f))
}

func (l *lowering) setHealth(p *process, code *core.Expr) {
	health := l.layout.health[p.index]
	l.store(health, core.Narrow(code, health.width))
}

// spent counts the faults of one kind so far.
func (l *lowering) spent(f fault) *core.Expr {
	if f == recovering {
		return l.load(l.layout.restarts).Word(0)
	}
	count := core.False
	for _, p := range l.processes {
		count = l.Add(count, l.suffers(p, f))
	}
	return count
}

func (l *lowering) affords(f fault) *core.Expr { return l.Lt(l.spent(f), l.Int(l.budgets[f])) }

// pickFault forks the run into one with no fault, and one for each of two kinds
// that the budget allows. It returns the health code.
func (l *lowering) pickFault(first, second fault) *core.Expr {
	one, other := l.affords(first), l.affords(second)
	which := l.Pick(l.Plus(l.Add(one, other), 1))
	fault := l.Select(l.And(one, l.Is(which, 1)), l.Int(l.healthCode(first)), l.Int(l.healthCode(second)))
	return l.Select(which, fault, core.False)
}

// mayCrash runs a body, and also runs that crash during it, each of which leaves
// some of its sends unsent.
func (l *lowering) mayCrash(body []*typed.Stmt) {
	sends := false
	eachStmt(body, map[*typed.Proc]bool{}, func(s *typed.Stmt) { sends = sends || s.Op == typed.Send })
	if !sends || !l.canFail(l.self) || l.budgets[crashed]+l.budgets[recovering] == 0 {
		l.stmts(body)
		return
	}
	health := l.pickFault(crashed, recovering)
	l.crashing, l.skipped = l.Ne(health, core.False), l.Cell(64)
	l.Store(core.Cells, l.skipped, core.Narrow(core.False, 64))
	l.stmts(body)
	l.If(l.crashing, func() {
		l.When(l.Not(l.Load(core.Cells, l.skipped, 64).Word(0)), core.Drop, 0)
		l.crash(health)
	})
}

// crash takes the running process down.
func (l *lowering) crash(health *core.Expr) {
	switch {
	case l.detail.Moves && l.budgets[crashed] > 0 && l.budgets[recovering] > 0:
		l.note(&Event{Kind: Crashed}, datum{scalar(l.Is(health, l.healthCode(recovering))), &typed.Type{Kind: typed.Bool}})
	case l.detail.Moves:
		l.note(&Event{Kind: Crashed})
	}
	l.setHealth(l.self, health)
	if l.together {
		l.store(l.layout.fallen[l.self.index], core.Narrow(core.True, 1))
	} else {
		l.fall(l.self)
	}
}

// fall does what follows from a crash, beyond the process itself.
func (l *lowering) fall(p *process) {
	for _, k := range l.layout.links {
		if k.to == p {
			l.store(k.field, core.Bits{}.Resized(k.width))
		}
	}
	restarts := l.layout.restarts
	l.store(restarts, core.Narrow(l.Add(l.spent(recovering), l.suffers(p, recovering)), restarts.width))
}

// settleCrashes is fall for the movers of one step, who may together be too many.
func (l *lowering) settleCrashes() {
	if len(l.layout.fallen) == 0 {
		return
	}
	impossible := l.event(&Event{Kind: Impossible})
	l.When(l.Lt(l.Int(l.budgets[crashed]), l.spent(crashed)), core.Check, impossible)
	for _, p := range l.processes {
		l.If(l.load(l.layout.fallen[p.index]).Word(0), func() {
			l.When(l.And(l.suffers(p, recovering), l.Not(l.affords(recovering))), core.Check, impossible)
			l.fall(p)
		})
	}
}

// faultRules lets a process crash between moves, and restart.
func (l *lowering) faultRules(p *process) {
	for _, f := range []fault{crashed, recovering} {
		if !l.canFail(p) || l.budgets[f] == 0 {
			continue
		}
		crash := &Event{Mover: model.Mover{Action: "crash", Kind: model.Crashes, Optional: true}, At: p.decl.At, Solo: true}
		l.unit(l.And(l.Not(l.faulty(p)), l.affords(f)), func() {
			l.move(rule{event: crash, body: func() { l.crash(l.Int(l.healthCode(f))) }})
		})
	}
	restart := &Event{Mover: model.Mover{Action: "recover", Kind: model.Restarts}, At: p.decl.RecoverAt, Solo: true}
	if restart.At.Line == 0 {
		restart.At = p.decl.At
	}
	l.unit(l.suffers(p, recovering), func() {
		l.move(rule{event: restart, sets: []int{l.layout.Facts.restart}, body: func() {
			l.setHealth(p, core.False)
			l.startVariables(p)
			l.mayCrash(p.decl.Recover)
		}})
	})
}

// resets reports whether a restart resets a variable. It refuses to set an epoch
// to a number, whose meaning shifting has lost.
func (l *lowering) resets(decl *typed.Var) bool {
	if decl.Durable {
		return false
	}
	eachExpr(decl.Start, func(e *typed.Expr) {
		if e.Op == typed.Literal && e.Type.Kind == typed.Epoch {
			l.refuse(decl.At, "a restart cannot reset the epoch in %s, since only differences of epochs are kept; make it durable", decl.Name)
		}
	})
	return true
}

// forgedRules lets a process receive anything from those that may be byzantine.
func (l *lowering) forgedRules(p *process) {
	for _, liar := range l.processes {
		if l.budgets[byzantine] == 0 || liar == p || !l.canFail(liar) || !l.maySend(liar, p) {
			continue
		}
		l.checkSenders(p, liar)
		for _, decl := range l.Spec.Messages {
			l.unit(l.And(l.suffers(liar, byzantine), l.Not(l.faulty(p))), func() {
				l.handle(liar, p, decl, nil, func() value {
					s := l.layout.messages[decl.Index]
					if !s.finite {
						l.refuse(decl.At, "a byzantine process may send any %s, so its fields need finite types; give them ranges", decl.Name)
					}
					return l.pickAny(s)
				})
			})
		}
	}
}

// checkSenders refuses a handler that was typed only for the kinds whose code sends
// its message, since a liar of another kind could reach it too.
func (l *lowering) checkSenders(p, liar *process) {
	for _, h := range p.decl.Handlers {
		covers := func(other *typed.Handler) bool { return other.At == h.At && other.Senders == liar.decl }
		if h.Inferred && !slices.ContainsFunc(p.decl.Handlers, covers) {
			l.refuse(h.At, `a byzantine %s could send this too; say which kind it is taken from, as in "from %s in %[1]s" or "from %[2]s in %s"`, liar.decl.Name, h.Sender.Name, h.Senders.Name)
		}
	}
}
