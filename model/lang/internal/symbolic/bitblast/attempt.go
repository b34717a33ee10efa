package bitblast

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// mostCases is the most runs that one attempt is split into.
const mostCases = 1 << 12

// attempt adds the runs of an attempt.
//
// One that picks a process, and then uses only that one's variables, would seem to use those of all.
// So it is split into a case for each value of its first Pick, if a case uses far fewer bits than the whole.
func (m *Machine) attempt(p *path, s *core.Stmt) {
	endings := m.endings
	runs := m.split(p, m.runCase(p, s, nil), 1)
	m.endings = endings // the code around an attempt goes on however it ends
	for _, r := range runs {
		for _, fact := range s.Sets {
			m.facts[fact] = m.Or(m.facts[fact], m.Exists(r.Edge))
		}
	}
	m.runs = append(m.runs, runs...)
}

// runCase returns the runs of an attempt whose first Picks have some values.
func (m *Machine) runCase(p *path, s *core.Stmt, picked []int64) *Run {
	inner, r := newPath(p.memory), newRun(s)
	inner.entered = m.here(p)
	r.picks = picks{body: inner, given: picked}
	if picked != nil {
		m.values.forget()
	}
	return m.follow(r, inner, s.Body)
}

// split returns the cases of a run, which is itself one of so many.
func (m *Machine) split(p *path, whole *Run, cases int64) (runs []*Run) {
	ways, given := whole.picks.ways, whole.picks.given
	if ways < 2 || ways > mostCases/cases || m.program.Start == whole.Attempt {
		return []*Run{whole}
	}
	used := m.bitsUsed(whole)
	for way := range ways {
		r := m.runCase(p, whole.Attempt, append(given[:len(given):len(given)], way))
		if 2*m.bitsUsed(r) >= used {
			return []*Run{whole}
		}
		runs = append(runs, m.split(p, r, cases*ways)...)
	}
	return runs
}

// bitsUsed counts the bits that a run reads, and those that it changes.
func (m *Machine) bitsUsed(r *Run) int {
	outputs := []circuit.Bit{r.Completes}
	for _, next := range r.Target.Changes() {
		outputs = append(outputs, next)
	}
	return len(outputs) - 1 + len(m.Reads(outputs...))
}

// picks has the values of the first Picks of a case. Only those count that are in no branch or loop,
// since every run that completes comes to them.
type picks struct {
	body  *path
	given []int64
	taken int
	// ways is the most values that the next one may have, or 0 if there is none.
	ways int64
}

// pick returns a number below count, which is at most most.
func (m *Machine) pick(p *path, count circuit.Word, most int64) (picked circuit.Word) {
	if k, known := count.Value(); known {
		most = k
	}
	first := &m.run.picks
	switch {
	case p == first.body && first.taken < len(first.given):
		picked = circuit.Const(first.given[first.taken])
		first.taken++
	case p == first.body && first.ways == 0:
		first.ways = most
		fallthrough
	default:
		picked = circuit.Unsigned(len(circuit.Const(max(most-1, 0)))-1, func(int) circuit.Bit {
			choice := m.Choice()
			m.run.Choices = append(m.run.Choices, choice)
			return choice
		})
		m.run.Canonical = m.And(m.run.Canonical, m.Or(m.here(p), m.Any(picked).Not()))
		m.run.Forks = append(m.run.Forks, Fork{When: m.And(m.here(p), m.Lt(circuit.Const(1), count)), Way: picked})
	}
	m.end(p, m.Lt(picked, count).Not())
	return picked
}
