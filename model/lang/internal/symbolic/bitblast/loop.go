package bitblast

import (
	"slices"
	"sync"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// A loop is given up after mostTurns, or after mostOpenTurns in which it depends on the source who
// goes on. It may well be endless only in sources that no run reaches.
const mostTurns, mostOpenTurns = 1 << 16, 1 << 9

// A loop is one that is being unrolled.
type loop struct {
	temps []int64 // those that its body sets
	exits []exit
}

// An exit stands for the runs that leave a loop at one Break in one turn.
type exit struct {
	taken  circuit.Bit // by which of the runs that came to the loop
	memory memory
	temps  []func() circuit.Word
}

func (m *Machine) leaveLoop(p *path, cond circuit.Bit) {
	if taken := m.And(m.And(p.inLoop, p.alive), cond); taken != circuit.False {
		e := exit{taken: taken, memory: p.memory.clone()}
		for _, temp := range p.loop.temps {
			e.temps = append(e.temps, m.values.temps[temp])
		}
		p.loop.exits = append(p.loop.exits, e)
	}
	p.alive = m.And(p.alive, cond.Not())
}

func (m *Machine) unroll(p *path, s *core.Stmt) {
	l := &loop{}
	core.Walk(s.Body, func(s *core.Stmt) {
		if s.Temp != 0 {
			l.temps = append(l.temps, s.Temp)
		}
	})
	inside := newPath(p.memory)
	inside.entered, inside.loop = m.here(p), l
	endings := m.endings
	for turns, openTurns := 0, 0; inside.alive != circuit.False; turns++ {
		if turns == mostTurns || openTurns == mostOpenTurns {
			m.run.Endless = m.Or(m.run.Endless, m.here(inside))
			m.end(inside, circuit.True)
			break
		}
		before := inside.alive
		m.values.forget()
		m.block(inside, s.Body)
		if inside.alive != before && inside.alive != circuit.False {
			openTurns++
			if !m.oracle.Possible(m.here(inside)) {
				break
			}
		}
	}
	m.values.forget()
	m.join(p, l)
	if m.endings != endings || len(l.exits) == 0 {
		left := circuit.False
		for _, e := range l.exits {
			left = m.Or(left, e.taken)
		}
		p.alive = m.And(p.alive, left)
	}
}

// join gives a path, and the temporaries, what they have at the exit that each run takes.
func (m *Machine) join(p *path, l *loop) {
	if len(l.exits) == 0 {
		return
	}
	earlier, last := l.exits[:len(l.exits)-1], l.exits[len(l.exits)-1]
	p.memory = last.memory
	for _, e := range slices.Backward(earlier) {
		p.memory = m.merge(e.taken, e.memory, p.memory)
	}
	for i, temp := range l.temps {
		m.values.temps[temp] = sync.OnceValue(func() circuit.Word {
			w := valueOf(last.temps[i])
			for _, e := range slices.Backward(earlier) {
				w = m.Select(e.taken, valueOf(e.temps[i]), w)
			}
			return w
		})
	}
}
