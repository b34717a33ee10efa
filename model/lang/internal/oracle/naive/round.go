package naive

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// timers says what timeout actions may do in a round.
type timers int

const (
	wait timers = iota
	mayFire
	mustFire
)

// round returns what each process that is up may do in one round of a synchronous network.
func (in *Instance) round(from *state, live []process, timeoutsWait bool) []move {
	all := func(from *state, t timers) (moves []move) {
		for _, p := range live {
			moves = append(moves, in.turns(from, p, t)...)
		}
		return moves
	}
	switch {
	case !timeoutsWait && !slices.ContainsFunc(all(from.clone(), wait), move.forced):
		return all(from, mustFire)
	case in.early:
		return all(from, mayFire)
	}
	return all(from, wait)
}

// turns returns the ways in which p receives all its messages, and then acts if it can.
func (in *Instance) turns(from *state, p process, t timers) []move {
	actions := []*typed.Action{nil}
	for _, action := range p.kind.Actions {
		if !action.Timeout || t != wait {
			actions = append(actions, action)
		}
	}
	inbox := slices.DeleteFunc(slices.Clone(from.network), func(msg message) bool { return msg.to != p })
	moves := in.branches(from, move{by: p, taken: inbox}, func(s scope) {
		m := s.move
		m.becomes = pick(m.tape, append(s.crashes(s.now, p), up))
		forged := s.receiveAll(inbox)
		action := pick(m.tape, actions)
		if action == nil {
			s.unlessDropped(func() { require((len(inbox) > 0 || forged) && !s.mustAct(t)) })
		} else {
			m.optional = len(inbox) == 0 && (action.Optional || action.Timeout && t == mayFire)
			s.unlessDropped(func() {
				for _, param := range action.Params {
					s.bindElement(param, pick(m.tape, s.elements(param)))
				}
				require(s.holds(action.When))
			})
			s.run(action.Body)
		}
		s.unlessDropped(func() { require(m.becomes == up || m.dropped) })
	})
	if len(inbox) > 0 && !slices.ContainsFunc(moves, func(m move) bool { return !m.forged }) {
		moves = append(moves, move{by: p, end: erred})
	}
	return moves
}

// unlessDropped runs a part of a turn that decides only whether the branch is the right one for what
// has happened so far. Another branch shows the assertions that have failed.
func (s scope) unlessDropped(part func()) {
	end := attempt(part)
	if end == dropped {
		s.move.failed = nil
	}
	if end != finished {
		panic(end)
	}
}

// mustAct reports whether the running process can take an action that it may not leave out.
func (s scope) mustAct(t timers) bool {
	moves := s.actions(s.now.clone(), s.self, false)
	if t == mustFire {
		moves = append(moves, s.actions(s.now.clone(), s.self, true)...)
	}
	return slices.ContainsFunc(moves, move.forced)
}

// receiveAll handles some messages, and any that are forged, and reports whether there were such.
func (s scope) receiveAll(inbox []message) bool {
	for _, msg := range inbox {
		s.now.remove(msg)
	}
	for _, sender := range s.processes {
		for _, msg := range inbox {
			if msg.from == sender {
				accepting := s.accepting(msg)
				must(len(accepting) > 0)
				s.runHandler(pick(s.move.tape, accepting), msg)
			}
		}
		if s.now.health[sender] != byzantine || !s.maySend(sender, s.self) || s.now.cuts.failed[pair{sender, s.self}] {
			continue
		}
		for _, decl := range s.spec.Messages {
			if len(s.self.kind.Handlers) == 0 || !pick(s.move.tape, []bool{false, true}) {
				continue
			}
			s.move.forged, s.move.fault = true, len(inbox) == 0
			msg := message{sender, s.self, decl, pick(s.move.tape, s.as(sender).universe(decl.Type))}
			var handler *typed.Handler
			s.unlessDropped(func() { handler = pick(s.move.tape, s.accepting(msg)) })
			s.runHandler(handler, msg)
		}
	}
	return s.move.forged
}

// accepting returns the handlers that accept a message: those that name it, or else each "on else".
func (s scope) accepting(msg message) (handlers []*typed.Handler) {
	for _, decl := range []*typed.Message{msg.decl, nil} {
		for _, handler := range s.self.kind.Handlers {
			if handler.Message != decl || handler.Senders != nil && handler.Senders != msg.from.kind {
				continue
			}
			s.bindMessage(handler, msg)
			if s.holds(handler.When) {
				handlers = append(handlers, handler)
			}
		}
		if len(handlers) > 0 {
			break
		}
	}
	return handlers
}

func (s scope) runHandler(handler *typed.Handler, msg message) {
	s.bindMessage(handler, msg)
	s.run(handler.Body)
}

// withMisses lets each round lose the messages to those who wait to restart. If nobody has to move,
// that loss alone is a round too.
func withMisses(from *state, rounds [][]move, somebodyMoves bool) [][]move {
	var misses []move
	for _, msg := range from.network {
		if from.health[msg.to] == recovering {
			misses = append(misses, move{by: msg.to, fault: true, keepsHealth: true, taken: []message{msg}})
		}
	}
	if len(misses) > 0 && !somebodyMoves {
		rounds = append(rounds, nil)
	}
	for i := range rounds {
		rounds[i] = slices.Concat(rounds[i], misses)
	}
	return rounds
}
