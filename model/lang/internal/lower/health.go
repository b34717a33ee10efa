package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/instance"
)

// health answers questions about faults, in the state that the pass is reading.
type health struct{ p *pass }

func (h health) code(f instance.Fault) *core.Expr { return h.p.Int(h.p.layout.Budgets.HealthCode(f)) }

// up reports whether a process is not faulty in any way.
func (h health) up(q *instance.Process) *core.Expr { return h.p.Not(h.p.eval.Faulty(q)) }

func (h health) suffers(q *instance.Process, f instance.Fault) *core.Expr {
	y := h.p.layout
	if !y.CanSuffer(q.Decl, f) {
		return core.False
	}
	return h.p.Is(h.p.contents.Load(y.Health[q.Index]).Word(0), y.Budgets.HealthCode(f))
}

// gone reports whether a process will never receive again.
func (h health) gone(q *instance.Process) *core.Expr {
	p, budgets := h.p, h.p.layout.Budgets
	if budgets.Kinds() == 1 && budgets[instance.Recovering] > 0 {
		return core.False
	}
	return p.And(p.eval.Faulty(q), p.Not(h.suffers(q, instance.Recovering)))
}

// spent counts the faults of one kind so far.
func (h health) spent(f instance.Fault) *core.Expr {
	p := h.p
	if f == instance.Recovering {
		return p.contents.Load(p.layout.Restarts).Word(0)
	}
	count := core.False
	for _, q := range p.layout.Processes {
		count = p.Add(count, h.suffers(q, f))
	}
	return count
}

// affords reports whether the budget allows one more fault of a kind.
func (h health) affords(f instance.Fault) *core.Expr {
	return h.p.Lt(h.spent(f), h.p.Int(h.p.layout.Budgets[f]))
}

// affordable counts which of two kinds of fault the budget allows. Code gives the
// health code of the nth of them, from 0.
func (h health) affordable(first, second instance.Fault) (count *core.Expr, code func(n *core.Expr) *core.Expr) {
	p, one := h.p, h.affords(first)
	code = func(n *core.Expr) *core.Expr { return p.Select(p.And(one, p.Not(n)), h.code(first), h.code(second)) }
	return p.Add(one, h.affords(second)), code
}

// messageAwaitsRestart reports whether a message is on its way to a process that is
// down. An accurate timeout waits for it to arrive, like any other.
func (h health) messageAwaitsRestart() *core.Expr {
	p, awaits := h.p, core.False
	for _, k := range p.layout.Links {
		if down := h.suffers(k.To, instance.Recovering); down != core.False {
			awaits = p.Or(awaits, p.And(down, p.Any(p.contents.Load(k.Field))))
		}
	}
	return awaits
}

func (r *run) setHealth(p *instance.Process, code *core.Expr) {
	f := r.layout.Health[p.Index]
	r.target.store(f, core.Narrow(code, f.Width))
}
