package naive

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// endless is how many turns of a while loop count as never ending. It suits
// the specs that tests use, whose loops are short or go round in a circle.
const endless = 2000

// A jump is a break, continue or return on its way out of the blocks around it.
type jump struct {
	*typed.Stmt
	returned value
}

func (j *jump) result() value {
	if j == nil || j.Op != typed.Return || j.Value == nil {
		panic("the body of a def ended without a value")
	}
	return j.returned
}

// run returns the jump that left the block, or nil if it ran to its end.
func (s scope) run(block []*typed.Stmt) *jump {
	for _, stmt := range block {
		if j := s.exec(stmt); j != nil {
			return j
		}
	}
	return nil
}

// turn runs a loop's body once. It says whether the loop is over, and what jump goes on past it.
func (s scope) turn(loop *typed.Stmt) (over bool, onward *jump) {
	j := s.run(loop.Body)
	switch {
	case j == nil:
		return false, nil
	case j.Loop == loop:
		return j.Op == typed.Break, nil
	}
	return true, j
}

func (s scope) exec(stmt *typed.Stmt) *jump {
	switch stmt.Op {
	case typed.Assign:
		s.assign(stmt.Target, s.eval(stmt.Value))
	case typed.Bind:
		s.bind(stmt.Local, s.eval(stmt.Value))
	case typed.Branch:
		if s.holds(stmt.Value) {
			return s.run(stmt.Body)
		}
		return s.run(stmt.Else)
	case typed.For:
		for _, element := range s.elements(stmt.Binder) {
			s.bindElement(stmt.Binder, element)
			if over, onward := s.turn(stmt); over {
				return onward
			}
		}
	case typed.While:
		for turns := 0; s.holds(stmt.Value); turns++ {
			must(turns < endless)
			if over, onward := s.turn(stmt); over {
				return onward
			}
		}
	case typed.Break, typed.Continue, typed.Return:
		j := &jump{Stmt: stmt}
		if stmt.Value != nil {
			j.returned = s.eval(stmt.Value)
		}
		return j
	case typed.Send:
		s.send(stmt)
	case typed.Choose:
		s.bindElement(stmt.Binder, pick(s.move.tape, s.elements(stmt.Binder)))
		require(s.holds(stmt.Value))
	case typed.Random:
		s.draw(stmt)
	case typed.Require:
		require(s.holds(stmt.Value))
	case typed.Assert:
		s.reader = nil
		if !s.holds(stmt.Value) {
			s.move.failed = append(s.move.failed, cmp.Or(stmt.Name, "assert"))
		}
	case typed.Invoke:
		s.invoke(stmt)
	case typed.Respond:
		s.respond(stmt)
	case typed.Run:
		s.enter(stmt.Proc.Params, s.evalAll(stmt.Args)).run(stmt.Proc.Body)
	}
	return nil
}

func (s scope) draw(stmt *typed.Stmt) {
	type option struct {
		element value
		weight  int64
	}
	var options []option
	var total int64
	for _, element := range s.elements(stmt.Binder) {
		weight := int64(1)
		if stmt.Value != nil {
			s.bindElement(stmt.Binder, element)
			weight = s.eval(stmt.Value).n
		}
		must(weight >= 0)
		if weight > 0 {
			options = append(options, option{element, weight})
		}
		total += weight
		if total < 0 {
			panic(tooLarge)
		}
	}
	must(len(options) > 0)
	drawn := pick(s.move.tape, options)
	s.bindElement(stmt.Binder, drawn.element)
	s.move.chances = append(slices.Clip(s.move.chances), big.NewRat(drawn.weight, total))
}

func (s scope) send(stmt *typed.Stmt) {
	fields := s.checkRange(list(s.evalAll(stmt.Args)...), stmt.Message.Type)
	ids, idType := s.eval(stmt.Target), stmt.Target.Type.Elem
	if stmt.Target.Type.Scalar() {
		ids = list(ids)
		idType = stmt.Target.Type
	}
	for _, id := range ids.items {
		to := s.member(idType.Process, id)
		must(s.maySend(s.self, to))
		if s.now.gone(to) || !s.connected(s.now, s.self, to) {
			continue
		}
		if (s.network.Lossy || s.move.becomes != up) && pick(s.move.tape, []bool{false, true}) {
			s.move.dropped = true
			continue
		}
		sent := message{s.self, to, stmt.Message, fields}
		s.move.sent = append(s.move.sent, sent)
		if s.move.starts { // init is no step, so nothing waits for its end
			s.enqueue(s.now, []message{sent})
		}
	}
}

// A location is a variable, or a part of one: the positions that lead to it.
type location struct {
	cell  cell
	local *typed.Local // instead of cell
	path  []int64
	// shared is the part of the path that tells locations apart: a sequence or an
	// optional is one location.
	shared []int64
}

func (l location) overlaps(other location) bool {
	n := min(len(l.shared), len(other.shared))
	return l.cell == other.cell && slices.Equal(l.shared[:n], other.shared[:n])
}

func (s scope) locate(target *typed.Expr) location {
	switch target.Op {
	case typed.VarRef:
		return location{cell: s.cellOf(target)}
	case typed.LocalRef:
		return location{local: target.Local}
	}
	at := s.locate(target.Args[0])
	var index value
	if target.Op == typed.Index {
		index = s.eval(target.Args[1])
	}
	at.path = append(at.path, position(target, s.eval(target.Args[0]), index))
	kind := target.Args[0].Type.Kind
	if len(at.shared) == len(at.path)-1 && (kind == typed.Struct || kind == typed.Array) {
		at.shared = at.path
	}
	return at
}

func replaced(whole value, path []int64, part value) value {
	if len(path) == 0 {
		return part
	}
	whole.items = slices.Clone(whole.items)
	whole.items[path[0]] = replaced(whole.items[path[0]], path[1:], part)
	return whole
}

func (s scope) assign(target *typed.Expr, v value) {
	at := s.locate(target)
	if at.local != nil {
		s.bind(at.local, replaced(s.locals[at.local], at.path, v))
		return
	}
	whole := replaced(s.read(at.cell), at.path, v)
	s.now.vars[at.cell] = s.as(at.cell.owner()).checkRange(whole, at.cell.variable.Type)
	s.move.writes = append(s.move.writes, write{at, v})
}
