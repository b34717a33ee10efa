package naive

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// addGarbage puts any few messages on each link between two processes.
func (s scope) addGarbage() {
	for _, from := range s.processes {
		for _, to := range s.processes {
			if from == to || !s.maySend(from, to) || s.now.gone(to) || s.allowed("garbage", to.kind) == 0 {
				continue
			}
			var possible []message
			for _, decl := range sentTypes(from.kind, to.kind) {
				for _, fields := range s.as(from).universe(decl.Type) {
					possible = append(possible, message{from, to, decl, fields})
				}
			}
			for range s.allowed("garbage", to.kind) {
				if pick(s.move.tape, []bool{true, false}) {
					break
				}
				s.enqueue(s.now, []message{pick(s.move.tape, possible)})
			}
		}
	}
}

// sentTypes lists the messages that the code of one kind sends to another.
func sentTypes(from, to *typed.Process) (types []*typed.Message) {
	code := slices.Clone(from.Recover)
	for _, block := range from.Inits {
		code = append(code, block.Body...)
	}
	for _, action := range from.Actions {
		code = append(code, action.Body...)
	}
	for _, handler := range from.Handlers {
		code = append(code, handler.Body...)
	}
	for _, stmt := range flattened(code) {
		if stmt.Op != typed.Send {
			continue
		}
		receiver := stmt.Target.Type
		if !receiver.Scalar() {
			receiver = receiver.Elem
		}
		if receiver != nil && receiver.Process == to && !slices.Contains(types, stmt.Message) {
			types = append(types, stmt.Message)
		}
	}
	return types
}
