package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/reduce"
)

// callsIn returns the kinds of call that a move may make.
func (p *pass) callsIn(move *core.Stmt) (calls reduce.Observations) {
	core.Walk(move.Body, func(s *core.Stmt) {
		if s.Op != core.Note {
			return
		}
		switch p.notes.events[s.N].Kind {
		case Invoked:
			calls |= reduce.Invocations
		case Responded:
			calls |= reduce.Responses
		}
	})
	return calls
}
