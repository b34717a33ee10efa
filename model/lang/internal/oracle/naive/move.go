package naive

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// A move is one branch of what one process does.
type move struct {
	by              process
	name            string // of the action, or of the message received
	optional, fault bool
	forged          bool // in lock step, it receives a forged message
	starts          bool // the move is all that happens before the first state
	tape            *tape
	end             ending
	failed          []string   // assertions
	chances         []*big.Rat // of what it drew

	events  []event
	writes  []write
	taken   []message // removed from its link
	sent    []message // those that arrive
	dropped bool      // some send was lost or not made
	becomes health
	// keepsHealth marks a move of a process that is faulty already, and stays as it is.
	keepsHealth bool
	// changesNetwork is set in a move that no process makes.
	changesNetwork func(*state)
}

type write struct {
	location
	value value
}

func (m move) forced() bool { return !m.optional && !m.fault }

// mustFinish ends the step in the way that the move ended, if that was early.
func (m move) mustFinish() {
	if m.end != finished {
		panic(m.end)
	}
}

// branches returns the branches of body that are not dropped, each a copy of
// like. The body runs on a state of its own.
func (in *Instance) branches(from *state, like move, body func(scope)) []move {
	var moves []move
	eachBranch(func(t *tape) {
		m := like
		m.tape = t
		s := in.scope(from.clone(), m.by)
		s.move, s.reader = &m, &like.by
		m.end = attempt(func() { body(s) })
		if m.end != dropped {
			moves = append(moves, m)
		} else {
			from.abandoned = append(from.abandoned, m.failed...)
		}
	})
	return moves
}

// perform runs the body of a move, also in each way that crashes before all of
// its sends are made.
func (s scope) perform(body []*typed.Stmt) {
	m := s.move
	m.becomes = pick(m.tape, append(s.crashes(s.now, m.by), up))
	s.run(body)
	require(m.becomes == up || m.dropped)
}

// crashes returns the ways in which the budgets let p go down.
func (in *Instance) crashes(s *state, p process) []health {
	var ways []health
	if in.howMany(s, crashed, "crash", p.kind) < in.allowed("crash", p.kind) {
		ways = append(ways, crashed)
	}
	if in.affords(s, "recover", p.kind) {
		ways = append(ways, recovering)
	}
	return ways
}

func (in *Instance) actions(from *state, p process, timeouts bool) []move {
	var moves []move
	for _, action := range p.kind.Actions {
		if action.Timeout != timeouts {
			continue
		}
		like := move{by: p, name: action.Name, optional: action.Optional}
		moves = append(moves, in.branches(from, like, func(s scope) {
			for _, param := range action.Params {
				s.bindElement(param, pick(s.move.tape, s.elements(param)))
			}
			require(s.holds(action.When))
			s.perform(action.Body)
		})...)
	}
	return moves
}

// arriving returns the messages that may reach p next.
func (in *Instance) arriving(from *state, p process) []message {
	var messages []message
	for i, msg := range from.network {
		hidden := slices.ContainsFunc(from.network[:i], msg.sameLink)
		if in.network.Unordered {
			hidden = slices.ContainsFunc(from.network[:i], msg.same)
		}
		if msg.to == p && !hidden {
			messages = append(messages, msg)
		}
	}
	return messages
}

func (in *Instance) receives(from *state, p process) []move {
	var moves []move
	for _, msg := range in.arriving(from, p) {
		moves = append(moves, in.handle(from, msg, false)...)
	}
	for _, faulty := range in.processes {
		if from.health[faulty] != byzantine || !in.maySend(faulty, p) || len(p.kind.Handlers) == 0 ||
			from.cuts.failed[pair{faulty, p}] {
			continue
		}
		for _, decl := range in.spec.Messages {
			for _, fields := range in.scope(from, faulty).universe(decl.Type) {
				moves = append(moves, in.handle(from, message{faulty, p, decl, fields}, true)...)
			}
		}
	}
	return moves
}

// handle returns the moves that receive one message.
func (in *Instance) handle(from *state, msg message, forged bool) []move {
	var moves []move
	accepted := false
	try := func(decl *typed.Message) {
		for _, handler := range msg.to.kind.Handlers {
			if handler.Message != decl || cmp.Or(handler.Senders, msg.from.kind) != msg.from.kind {
				continue
			}
			refused := false
			like := move{by: msg.to, name: msg.decl.Name, fault: forged}
			moves = append(moves, in.branches(from, like, func(s scope) {
				s.bindMessage(handler, msg)
				refused = !s.holds(handler.When)
				require(!refused)
				if !forged && (!in.network.Duplicating || pick(s.move.tape, []bool{true, false})) {
					s.now.remove(msg)
					s.move.taken = []message{msg}
				}
				s.perform(handler.Body)
			})...)
			accepted = accepted || !refused
		}
	}
	try(msg.decl)
	if !accepted {
		try(nil)
	}
	return moves
}

func (s scope) bindMessage(handler *typed.Handler, msg message) {
	s.bindFields(handler.Fields, msg.fields)
	if handler.Sender != nil {
		s.locals[handler.Sender] = number(msg.from.id)
	}
}

func (in *Instance) restarts(from *state, p process) []move {
	return in.branches(from, move{by: p}, func(s scope) {
		s.now.health[p] = up
		for _, variable := range p.kind.Vars {
			if !variable.Durable {
				delete(s.now.vars, cell{variable, p.id})
			}
		}
		for _, variable := range p.kind.Vars {
			c := cell{variable, p.id}
			s.move.writes = append(s.move.writes, write{location{cell: c}, s.read(c)})
		}
		s.interruptCall()
		s.perform(p.kind.Recover)
	})
}

// start runs one branch of all that happens before the first state.
func (s scope) start() {
	for _, p := range s.processes {
		options := []health{up}
		if s.howMany(s.now, dead, "dead", p.kind) < s.allowed("dead", p.kind) {
			options = append(options, dead)
		}
		if s.howMany(s.now, byzantine, "byzantine", p.kind) < s.allowed("byzantine", p.kind) {
			options = append(options, byzantine)
		}
		s.now.health[p] = pick(s.move.tape, options)
	}
	s.addGarbage()
	s.disturbStartValues()
	for _, c := range s.cells() {
		s.read(c)
	}
	type turn struct {
		by    process
		block *typed.Init
	}
	var turns []turn
	for _, p := range s.everyone() {
		for _, block := range p.kind.Inits {
			turns = append(turns, turn{p, block})
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.block.Order, b.block.Order) })
	for _, t := range turns {
		if s.now.health[t.by] != up {
			continue
		}
		s.disturbInit(t.block)
		s.move.by, s.move.dropped = t.by, false
		s.as(t.by).perform(t.block.Body)
		s.now.health[t.by] = s.move.becomes
		if s.move.becomes == recovering {
			s.charge(s.now, "recover", t.by.kind)
		}
		s.enqueue(s.now, nil)
	}
}
