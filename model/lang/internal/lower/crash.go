package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
)

// crashes takes the running process down, between moves or in the middle of one.
type crashes struct {
	*run
	// ending is set in a body that may crash. It holds the health code that the body ends with,
	// which is 0 so far, or -1 once it has lost a message.
	ending *encode.Cell
}

// during lowers a body. Beside its plain runs it makes those that crash during it, each of
// which leaves some of its sends unsent. A body within another ends with that one.
func (c *crashes) during(body []*typed.Stmt, lowerBody func()) {
	if c.possible() || !c.layout.CrashesDuring(c.eval.Self.Decl, body) {
		lowerBody()
		return
	}
	ending := encode.NewCell(c.Emitter, encode.ScalarEncoding(-1, int64(instance.MaxHealthCode)))
	ending.Write(c.Emitter, encode.Scalar(core.False))
	c.ending = &ending
	lowerBody()
	c.ending = nil
	code := ending.Read(c.Emitter).Scalar()
	c.If(c.Lt(core.False, code), func() { c.crash(code) })
}

// possible reports whether the code being lowered is in a body that may crash.
func (c *crashes) possible() bool { return c.ending != nil }

// forkDelivery forks the run for a message that is delivered, lost, or unsent because of a crash.
// The first message that is not delivered decides whether the run crashes or only loses messages.
func (c *crashes) forkDelivery(receivable, lossy *core.Expr) *core.Expr {
	soFar := c.ending.Read(c.Emitter).Scalar()
	crashing := c.Lt(core.False, soFar)
	kinds, code := c.health.affordable(c.eval.Self, instance.Crashed, instance.Recovering)
	// Way 0 delivers. Then come the way to lose the message, if there is one, and the ways to crash.
	waysToLose := c.And(lossy, c.Not(crashing))
	waysToCrash := c.Select(soFar, crashing, kinds)
	way := c.Pick(c.Plus(c.Select(receivable, c.Add(waysToLose, waysToCrash), core.False), 1))
	isLost := c.And(waysToLose, c.Is(way, 1))
	c.If(c.And(way, c.Not(soFar)), func() {
		ending := c.Select(isLost, c.Const(-1), code(c.Sub(c.Plus(way, -1), waysToLose)))
		c.ending.Write(c.Emitter, encode.Scalar(ending))
	})
	return c.Select(way, c.Select(isLost, c.Int(lost), c.Int(unsent)), c.Int(delivered))
}

// crash gives the running process a health code.
func (c *crashes) crash(code *core.Expr) {
	var restarts []datum
	y, kind := c.layout, c.eval.Self.Decl
	if y.CanSuffer(kind, instance.Crashed) && y.CanSuffer(kind, instance.Recovering) {
		restarts = []datum{{encode.Scalar(c.Is(code, y.Budgets.HealthCode(instance.Recovering))), boolType}}
	}
	c.notes.forFairness(&Event{Kind: Crashed}, restarts...)
	c.setHealth(c.eval.Self, code)
	c.effects.crashed(c.run, c.eval.Self)
}

// settle is settleCrash for the movers of one step, who may together pass a budget.
func (c *crashes) settle() {
	y, h := c.layout, c.health
	if len(y.JustCrashed) == 0 {
		return
	}
	impossible := c.notes.add(&Event{Kind: Impossible})
	for _, b := range y.Budgets.Of(instance.Crashed) {
		c.When(c.Lt(c.Int(b.Count), h.spent(b)), core.Check, impossible)
	}
	for _, p := range y.Processes {
		c.If(c.target.Load(y.JustCrashed[p.Index]).Word(0), func() {
			tooMany := c.And(h.suffers(p, instance.Recovering), c.Not(h.affords(p, instance.Recovering)))
			c.When(tooMany, core.Check, impossible)
			settleCrash(c.run, p)
		})
	}
}

// settleCrash does what follows from a crash, beyond the process itself. Messages to a process
// that will restart stay in flight.
func settleCrash(r *run, p *instance.Process) {
	r.If(r.health.gone(p), func() {
		r.layout.EachLink(r.Emitter, r.layout.LinksTo(p), func(k layout.LinkRef) {
			row := k.Place(layout.Row)
			r.target.storeAt(row, core.Bits{}.Resized(row.Most()))
		})
	})
	if b := r.layout.BudgetFor(p.Decl, instance.Recovering); b != nil {
		r.spend(b, r.health.suffers(p, instance.Recovering))
	}
}
