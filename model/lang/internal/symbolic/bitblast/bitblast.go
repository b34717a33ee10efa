// Package bitblast runs the core form on circuits instead of numbers, and so on all sources at once.
// It takes both sides of a branch and merges them, gives each Pick new inputs, and unrolls a loop
// until no path goes on.
package bitblast

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// A Run stands for all runs of an attempt, or of an amendment. Its bits depend on the source and on its choices.
type Run struct {
	// Attempt is nil for an amendment.
	Attempt *core.Stmt
	// Edge is true of the runs that are not dropped, and Completes of those that no Check ends either.
	Edge, Completes circuit.Bit
	// Target is that of a run that completes.
	Target Target
	// Notes are those of the runs that are not dropped, in order, with the Checks among them.
	Notes []Note
	// Choices are the inputs that its Picks read. A run that passes a Pick by leaves them free, so
	// Canonical is true for just one of their values for each run.
	Choices   []circuit.Bit
	Canonical circuit.Bit
	// Forks are those Picks, in order.
	Forks []Fork
	// Marks says where each mark is given a value other than 0.
	Marks map[int]circuit.Bit
	// Endless is true of the runs that were given up in a loop. They count as dropped.
	Endless circuit.Bit

	picks picks
}

// A Note is an event that some runs note.
type Note struct {
	When  circuit.Bit
	Event int
	Args  []circuit.Word
}

// A Fork is a Pick at which some runs have two or more ways to go.
type Fork struct {
	When circuit.Bit
	Way  circuit.Word
}

// An Oracle tells which conditions can be true.
type Oracle interface {
	// Possible may be wrong only by returning true.
	Possible(circuit.Bit) bool
	// Forget ends a series of conditions that have much in common.
	Forget()
}

// A Machine runs the parts of one program on one source.
type Machine struct {
	*circuit.Circuit
	program *core.Program
	oracle  Oracle
	work    func()
	source  []bits
	facts   []circuit.Bit
	values  values

	// run is what is being made. Between attempts it is outside, which only has marks and endless loops.
	run, outside *Run
	runs         []*Run
	// endings counts the statements so far that may have ended a run.
	endings int
}

// New returns a machine whose source has so many bits of the circuit's state, and then zeros.
// It calls work for each statement and expression, and work may panic to stop it.
func New(c *circuit.Circuit, program *core.Program, stateBits int, oracle Oracle, work func()) *Machine {
	m := &Machine{
		Circuit: c, program: program, oracle: oracle, work: work, values: newValues(),
		source: make([]bits, program.TargetWords), facts: make([]circuit.Bit, 64*program.FactWords),
	}
	for i := range stateBits {
		m.source[i/64][i%64] = c.State(i)
	}
	return m
}

func newRun(attempt *core.Stmt) *Run {
	return &Run{Attempt: attempt, Canonical: circuit.True, Marks: map[int]circuit.Bit{}}
}

// Execute runs top-level statements. It returns one Run or more for each time that it comes to an attempt, and
// last one without edges for the code around them.
func (m *Machine) Execute(block []*core.Stmt) []*Run {
	m.outside, m.runs = newRun(nil), nil
	m.run = m.outside
	for i := range block {
		m.values.forget()
		m.block(newPath(nil), block[i:i+1])
		m.oracle.Forget()
	}
	return append(m.runs, m.outside)
}

// Amend runs AfterStart or AfterExpand on a target.
func (m *Machine) Amend(block []*core.Stmt, target Target) *Run {
	defer m.oracle.Forget()
	m.values.forget()
	return m.follow(newRun(nil), newPath(target.memory), block)
}

// Fact returns a bit of the facts, as the statements so far have left it.
func (m *Machine) Fact(bit int) circuit.Bit { return m.facts[bit] }

// follow fills in a run from its statements.
func (m *Machine) follow(r *Run, p *path, block []*core.Stmt) *Run {
	m.run = r
	m.block(p, block)
	m.run = m.outside
	r.Completes = m.here(p)
	r.Edge = m.Or(r.Edge, r.Completes)
	r.Target = Target{m, p.memory}
	for i := range r.Notes {
		r.Notes[i].When = m.And(r.Notes[i].When, r.Edge)
	}
	return r
}
