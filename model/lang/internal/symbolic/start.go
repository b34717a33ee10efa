package symbolic

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// A beginning is what the start of a program comes to.
type beginning struct {
	states   bdd.Node
	failures []int
	cut      bool
	marks    map[int]bool
	forks    func(state system.State, failure int) []int64
}

// keepChoices is the sources of an expansion whose outcomes are runs.
func keepChoices(runs circuit.Bit) circuit.Bit { return runs }

// startStep runs the start of a program on circuits.
func (e *encoder) startStep(program *core.Program, events []*lower.Event) (*expansion, *step) {
	x := e.expand(program, events, 0)
	x.amendment = program.AfterStart
	// There is only one source, and the runs themselves are needed for a trace.
	x.sources = keepChoices
	r := x.Execute([]*core.Stmt{program.Start})[0]
	x.recordRun(r)
	return x, x.alone(r)
}

// start makes diagrams of the start of a program. Its error is that of a gap.
func (e *encoder) start(program *core.Program, events []*lower.Event) (b beginning, err error) {
	x, s := e.startStep(program, events)
	e.order.placeChoices(s.choices, s.draft, s.target)
	b.forks = func(state system.State, property int) []int64 {
		return e.forks(s, state, x.failures[failure{property, system.NoAtom}])
	}
	b.states = e.m.Keep(e.diagrams.scoped(func() bdd.Node {
		happens := func(b circuit.Bit) bool { return e.diagrams.of(b) != bdd.False }
		for _, gap := range e.gaps(&x.outcomes) {
			if happens(gap.sources) {
				err = gap.err
				return bdd.False
			}
		}
		for _, f := range x.failed() {
			if happens(x.failures[f]) {
				b.failures = append(b.failures, f.property)
			}
		}
		b.cut, b.marks = happens(x.cut), map[int]bool{}
		for _, mark := range slices.Sorted(maps.Keys(x.marks)) {
			b.marks[mark] = happens(x.marks[mark])
		}
		target := e.numbered(s.target, false)
		if e.m.Intersects(e.diagrams.of(s.taken), e.m.Not(target.listed)) {
			err = system.ErrUnsampled
			return bdd.False
		}
		return e.targets(s, target)
	}))
	return b, err
}

// targets returns those of a step that reads no source.
func (e *encoder) targets(s *step, target *numberedTarget) bdd.Node {
	m, states := e.m, bdd.True
	for _, bit := range slices.Backward(e.order.bits) {
		states = m.And(states, m.Equiv(m.Var(e.order.vars[bit]), target.of(bit)))
	}
	return m.AndExists(states, e.diagrams.of(s.taken), e.diagrams.variables(s.choices))
}

// forks returns the ways of the first run of the start that gives a state or, if that is nil, that fails.
func (e *encoder) forks(s *step, state system.State, fails circuit.Bit) (ways []int64) {
	m, d := e.m, e.diagrams
	d.scoped(func() bdd.Node {
		runs := d.of(fails)
		if state != nil {
			runs = d.of(s.taken)
			for _, bit := range slices.Backward(e.order.allBits) {
				runs = m.And(runs, m.Equiv(d.of(s.target.Bit(bit)), bdd.Const(state[bit/64]>>(bit%64)&1 != 0)))
			}
		}
		for _, fork := range s.parts[0].Forks {
			// The earlier forks are settled, so all runs that are left come to this one, or none does.
			if !m.Intersects(runs, d.of(fork.When)) {
				continue
			}
			way := int64(0)
			for _, bit := range slices.Backward(fork.Way) {
				way *= 2
				if unset := m.Diff(runs, d.of(bit)); unset != bdd.False {
					runs = unset
				} else {
					way++
				}
			}
			ways = append(ways, way)
		}
		return bdd.False
	})
	return ways
}
