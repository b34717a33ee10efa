package bitblast

import (
	"math"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// A path stands for the runs that are at one statement of a block. Its condition is kept in parts,
// so that what a branch or a loop computes does not depend on the way to it.
type path struct {
	// entered is true of the runs that came to the block, and inLoop is the part of that
	// which has been added since the innermost loop began.
	entered, inLoop circuit.Bit
	// alive says which of them have not left the block since.
	alive  circuit.Bit
	memory memory
	loop   *loop
}

func newPath(mem memory) *path {
	return &path{entered: circuit.True, inLoop: circuit.True, alive: circuit.True, memory: mem.clone()}
}

// here is true of the runs that the path stands for.
func (m *Machine) here(p *path) circuit.Bit { return m.And(p.entered, p.alive) }

func (m *Machine) block(p *path, block []*core.Stmt) {
	for _, s := range block {
		if p.alive == circuit.False {
			return
		}
		m.work()
		m.stmt(p, s)
	}
}

func (m *Machine) stmt(p *path, s *core.Stmt) {
	switch s.Op {
	case core.Load:
		m.values.set(s.Temp, m.load(p.memory, s.Region, s.Offset, s.Width))
	case core.Store:
		m.store(p, s.Region, s.Offset, s.Width, m.value(s.X))
	case core.LoadAt:
		m.values.set(s.Temp, m.loadAt(p, s))
	case core.StoreAt:
		m.storeAt(p, s)
	case core.Lookup:
		m.values.set(s.Temp, m.lookup(s))
	case core.Let:
		m.values.set(s.Temp, m.value(s.X))
	case core.If:
		m.branch(p, s)
	case core.Loop:
		m.unroll(p, s)
	case core.Break:
		m.leaveLoop(p, m.truth(s.X))
	case core.Attempt:
		m.attempt(p, s)
	case core.Pick:
		m.values.set(s.Temp, m.pick(p, m.value(s.X), s.X.Hi))
	case core.Drop:
		m.end(p, m.truth(s.X))
	case core.Note:
		m.note(s, m.here(p))
	case core.Check:
		fails := m.And(m.here(p), m.truth(s.X))
		m.note(s, fails)
		m.run.Edge = m.Or(m.run.Edge, fails)
		m.end(p, m.truth(s.X))
	case core.Mark:
		m.mark(p, s)
	case core.Arrive: // no edge sleeps
	}
}

// end takes the runs where cond is true off the path, for good.
func (m *Machine) end(p *path, cond circuit.Bit) {
	if cond != circuit.False {
		m.endings++
		p.alive = m.And(p.alive, cond.Not())
	}
}

func (m *Machine) branch(p *path, s *core.Stmt) {
	cond := m.truth(s.X)
	side := func(taken circuit.Bit, block []*core.Stmt) *path {
		q := &path{entered: m.And(m.here(p), taken), inLoop: m.And(m.And(p.inLoop, p.alive), taken), loop: p.loop}
		if q.entered != circuit.False {
			q.alive, q.memory = circuit.True, p.memory.clone()
			m.block(q, block)
		}
		return q
	}
	then, otherwise := side(cond, s.Body), side(cond.Not(), s.Else)
	p.alive = m.And(p.alive, m.Ite(cond, then.alive, otherwise.alive))
	switch {
	case then.alive == circuit.False:
		p.memory = otherwise.memory
	case otherwise.alive == circuit.False:
		p.memory = then.memory
	default:
		p.memory = m.merge(cond, then.memory, otherwise.memory)
	}
}

func (m *Machine) lookup(s *core.Stmt) circuit.Word {
	numbers, found := m.program.Table[s.N:], circuit.Const(0)
	m.eachValue(s.X, 0, int64(len(numbers)-1), func(i int, is circuit.Bit) {
		found = m.Select(is, circuit.Const(numbers[i]), found)
	})
	return found
}

func (m *Machine) note(s *core.Stmt, when circuit.Bit) {
	if when == circuit.False {
		return
	}
	args := make([]circuit.Word, len(s.Args))
	for i, arg := range s.Args {
		args[i] = m.value(arg)
	}
	m.eachValue(s.Plus, 0, math.MaxInt32, func(plus int, is circuit.Bit) {
		m.run.Notes = append(m.run.Notes, Note{When: m.And(when, is), Event: s.N + plus, Args: args})
	})
}

// mark gives 0 for the mark's old value, as if no other source had raised it.
func (m *Machine) mark(p *path, s *core.Stmt) {
	raised := m.And(m.here(p), m.truth(s.X))
	m.eachValue(s.Plus, 0, int64(m.program.Marks), func(plus int, is circuit.Bit) {
		m.run.Marks[s.N+plus] = m.Or(m.run.Marks[s.N+plus], m.And(raised, is))
	})
	m.values.set(s.Temp, circuit.Const(0))
}
