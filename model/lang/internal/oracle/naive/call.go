package naive

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// An event is an invocation with its arguments, or a response with its result if it has one.
type event struct {
	by       process
	op       *typed.Operation
	responds bool
	values   value
}

func (s scope) openCall() int { return int(s.read(cell{s.self.kind.OpenCall, s.self.id}).n) }

func (s scope) setOpenCall(code int) {
	c := cell{s.self.kind.OpenCall, s.self.id}
	s.now.vars[c] = number(code)
	s.move.writes = append(s.move.writes, write{location{cell: c}, number(code)})
}

func (s scope) invoke(stmt *typed.Stmt) {
	op, args := stmt.Operations[0], s.evalAll(stmt.Args)
	s.enter(op.Params, args)
	must(!slices.ContainsFunc(s.spec.Operations, func(open *typed.Operation) bool {
		return open.Open() == s.openCall()
	}))
	s.setOpenCall(op.Open())
	s.move.events = append(s.move.events, event{by: s.self, op: op, values: list(args...)})
}

func (s scope) respond(stmt *typed.Stmt) {
	i := slices.IndexFunc(stmt.Operations, func(op *typed.Operation) bool {
		return s.openCall() == op.Open() || s.openCall() == op.Interrupted()
	})
	must(i >= 0)
	response := event{by: s.self, op: stmt.Operations[i], responds: true}
	if result := stmt.Args[i]; result != nil {
		response.values = list(s.checkRange(s.eval(result), response.op.Result))
	}
	s.setOpenCall(typed.NoCall)
	s.move.events = append(s.move.events, response)
}

func (s scope) interruptCall() {
	for _, op := range s.spec.Operations {
		if s.self.kind.OpenCall != nil && s.openCall() == op.Open() {
			s.setOpenCall(op.Interrupted())
		}
	}
}
