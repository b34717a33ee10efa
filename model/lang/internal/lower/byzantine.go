package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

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

// tamperRules lets a byzantine process change what other processes' moves read.
func (l *lowering) tamperRules(p *process) {
	for _, x := range l.exposed[p.decl] {
		if !x.toMoves {
			continue
		}
		mover := system.Mover{Action: "tamper", Kind: system.Tampers, Optional: true}
		l.unit(l.suffers(p, byzantine), func() {
			l.move(rule{event: &Event{Mover: mover, At: x.decl.At, Solo: true}, body: func() {
				l.locate(x.target, func(at place) {
					before, chosen := l.read(at), l.tamper(x, at)
					l.drop(l.equal(before, chosen))
					if l.detail.Picks {
						l.note(&Event{Kind: Chose, Name: x.target.Text}, number(core.False), datum{chosen, x.target.Type})
					}
				})
			}})
		})
	}
}

// tamperAtStart lets byzantine processes set a variable before others start from it.
func (l *lowering) tamperAtStart(decl *typed.Var) {
	for _, p := range l.processes {
		for _, x := range l.exposed[p.decl] {
			if x.decl != decl || !x.toStart {
				continue
			}
			l.as(p, func() {
				l.If(l.suffers(p, byzantine), func() {
					l.locate(x.target, func(at place) { l.tamper(x, at) })
				})
			})
		}
	}
}

// tamper forks the run for each value of a place, and returns the value.
func (l *lowering) tamper(x exposure, at place) value {
	if !at.shape.finite {
		l.refuse(x.decl.At, "others read %s, so a byzantine %s may set it to anything; give it a finite type, such as a range",
			x.decl.Name, l.self.decl.Name)
	}
	chosen := l.pickAny(at.shape)
	l.write(at, chosen)
	return chosen
}
