package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/system"
)

// judgingWork is the most that is spent on folding one condition, or on explaining
// it. A larger condition is compiled, and one that is too large to explain is quoted.
const judgingWork = 4_000_000

// Judge evaluates an atom in a state by folding it. If that is too much work, the
// problem is a LimitReached, and AtomProgram can still tell.
func (y *Layout) Judge(state system.State, id system.AtomID) (holds bool, problem *system.Problem) {
	l := y.evaluator(y, state)
	l.limit = judgingWork / 4
	problem = try(func() { holds = l.number(l.recall(id)) == core.True })
	return holds, problem
}

// AtomProgram lowers one atom alone. The program makes it the lowest bit of the
// facts. It has an edge only if that fails, with notes that tell why.
func (y *Layout) AtomProgram(id system.AtomID) (*core.Program, []*Event, error) {
	l := y.lowering(y)
	l.detail = Detail{Story: true}
	p := &core.Program{Words: y.Words, TargetWords: y.TargetWords, FactWords: y.Facts.Words}
	err := y.run(func() {
		p.Start = &core.Stmt{Op: core.Attempt}
		p.Expand = l.Block(func() {
			l.attempted(&core.Stmt{}, func() {
				l.Store(core.Facts, 0, core.Narrow(l.Ne(l.number(l.recall(id)), core.False), 1))
				l.When(core.True, core.Drop, 0)
			})
		})
	})
	return p, l.events, err
}
