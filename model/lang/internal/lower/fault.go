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

// affordable counts which of two kinds of fault the budget allows. Code gives the
// health code of the nth of them, from 0.
func (l *lowering) affordable(first, second fault) (count *core.Expr, code func(n *core.Expr) *core.Expr) {
	one := l.affords(first)
	return l.Add(one, l.affords(second)), func(n *core.Expr) *core.Expr {
		return l.Select(l.And(one, l.Not(n)), l.Int(l.healthCode(first)), l.Int(l.healthCode(second)))
	}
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
	mishap := l.cell(scalarShape(-1, int64(faultKinds)))
	l.mishap = &mishap
	l.write(mishap, scalar(core.False))
	l.stmts(body)
	health := l.read(mishap).x
	l.If(l.Lt(core.False, health), func() { l.crash(health) })
}

// fate forks the run for what may befall a message to a process that is up. The
// first message to go astray decides whether the run crashes or only loses mail.
func (l *lowering) fate(up *core.Expr) *core.Expr {
	lossy := core.Bool(l.Assumptions.Network.Lossy)
	if l.mishap == nil {
		return l.Select(l.Pick(l.Plus(l.And(up, lossy), 1)), l.Int(lost), l.Int(delivered))
	}
	soFar := l.read(*l.mishap).x
	crashing := l.Lt(core.False, soFar)
	kinds, code := l.affordable(crashed, recovering)
	losses, crashes := l.And(lossy, l.Not(crashing)), l.Select(soFar, crashing, kinds)
	which := l.Pick(l.Plus(l.Select(up, l.Add(losses, crashes), core.False), 1))
	isLost := l.And(losses, l.Is(which, 1))
	l.If(l.And(which, l.Not(soFar)), func() {
		l.write(*l.mishap, scalar(l.Select(isLost, l.Const(-1), code(l.Sub(l.Plus(which, -1), losses)))))
	})
	return l.Select(which, l.Select(isLost, l.Int(lost), l.Int(unsent)), l.Int(delivered))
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
