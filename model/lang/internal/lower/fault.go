package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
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

func (in *Instance) canFail(p *process) bool { return in.kindCanFail(p.decl) }

func (in *Instance) kindCanFail(decl *typed.Process) bool {
	of := in.Assumptions.Faults.Of
	return decl != in.Spec.Top && (of == nil || of == decl) && in.healthCode(faultKinds-1) > 0
}

// readBudgets evaluates the faults line. It refuses one under which nothing could
// fail, since a pass would then claim more than was checked.
func (l *lowering) readBudgets() {
	faults := l.Assumptions.Faults
	for f, e := range [faultKinds]*typed.Expr{faults.Dead, faults.Crash, faults.Recover, faults.Byzantine} {
		if e == nil {
			continue
		}
		budget := l.constantInt(e)
		if budget < 0 || budget > processLimit {
			l.refuse(e.At, "the number of faults must be from 0 to %d, but is %d", processLimit, budget)
		}
		l.budgets[f] = int(budget)
		if budget > 0 && !slices.ContainsFunc(l.processes, l.canFail) {
			l.refuse(e.At, "only a process can fail, and there is none for these faults to strike; "+
				`put the variables and actions in a process, or assume "faults none"`)
		}
	}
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

// gone reports whether a process will never receive again.
func (l *lowering) gone(p *process) *core.Expr {
	if l.healthCode(faultKinds-1) == 1 && l.budgets[recovering] > 0 {
		return core.False
	}
	return l.And(l.faulty(p), l.Not(l.suffers(p, recovering)))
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
	if !l.crashesDuring(l.self.decl, body) {
		l.stmts(body)
		return
	}
	mishap := l.cell(scalarShape(-1, int64(faultKinds)))
	l.mishap = &mishap
	l.write(mishap, scalar(core.False))
	l.stmts(body)
	l.mishap = nil
	health := l.read(mishap).x
	l.If(l.Lt(core.False, health), func() { l.crash(health) })
}

// crashesDuring reports whether a crash can interrupt a body that a kind of process runs.
func (in *Instance) crashesDuring(decl *typed.Process, body []*typed.Stmt) bool {
	return in.kindCanFail(decl) && in.budgets[crashed]+in.budgets[recovering] > 0 && hasStmt(body, typed.Send)
}

// fate forks the run for what may befall a message to a process that is not gone. The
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

// fall does what follows from a crash, beyond the process itself. Mail to a process
// that will restart stays in flight.
func (l *lowering) fall(p *process) {
	l.If(l.gone(p), func() {
		for _, k := range l.layout.links {
			if k.to == p {
				l.store(k.field, core.Bits{}.Resized(k.width))
			}
		}
	})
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
		crash := &Event{Mover: system.Mover{Action: "crash", Kind: system.Crashes, Optional: true}, At: p.decl.At, Solo: true}
		l.unit(l.And(l.Not(l.faulty(p)), l.affords(f)), func() {
			l.move(rule{event: crash, body: func() { l.crash(l.Int(l.healthCode(f))) }})
		})
	}
	restart := &Event{Mover: system.Mover{Action: "recover", Kind: system.Restarts}, At: p.decl.RecoverAt, Solo: true}
	if restart.At.Line == 0 {
		restart.At = p.decl.At
	}
	l.unit(l.suffers(p, recovering), func() {
		l.move(rule{event: restart, code: p.decl.Recover, sets: []int{l.layout.Facts.restart}, body: func() {
			l.setHealth(p, core.False)
			l.startVariables(p)
			l.mayCrash(p.decl.Recover)
		}})
	})
}

// missedMail lets a message arrive, and be lost, while its receiver waits to restart.
func (l *lowering) missedMail(p *process) {
	for _, k := range l.layout.links {
		if k.to != p || k.width == 0 {
			continue
		}
		l.unit(l.suffers(p, recovering), func() {
			l.receivable(k, func(index *core.Expr, slot core.Bits) {
				for which := range k.messages {
					l.If(l.holds(k.slot, which, slot), func() { l.miss(k, which, index, slot) })
				}
			})
		})
	}
}

func (l *lowering) miss(k *link, which int, index *core.Expr, slot core.Bits) {
	decl := k.messages[which]
	mover := system.Mover{Action: decl.Name, Kind: system.Misses, Optional: true}
	l.move(rule{
		event:   &Event{Mover: mover, At: k.to.decl.At, Solo: true},
		changes: true,
		tell:    func() { l.noteReceived(k.from, k.to, discarded, decl, l.content(k.slot, which, slot)) },
		body:    func() { l.store(k.field, l.without(k.slot, l.load(k.field), index)) },
	})
}

// mailAwaitsRestart reports whether a message is on its way to a process that is
// down. An accurate timeout waits for it to arrive, like any other.
func (l *lowering) mailAwaitsRestart() *core.Expr {
	awaits := core.False
	for _, k := range l.layout.links {
		if down := l.suffers(k.to, recovering); down != core.False {
			awaits = l.Or(awaits, l.And(down, l.Any(l.load(k.field))))
		}
	}
	return awaits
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
