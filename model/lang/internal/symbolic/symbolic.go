// Package symbolic turns a lowered spec into decision diagrams.
//
// Package bitblast first runs the program on circuits. They show which bits each move reads and changes,
// and that gives the order of the variables. Only then are diagrams built, and only for the gates that are needed.
package symbolic

import (
	"context"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// A Spec is what there is to encode.
type Spec struct {
	Layout *layout.Layout
	// Program and Events are lowered with Detail.Loops and Detail.Moves.
	Program *core.Program
	Events  []*lower.Event
	// Sampled is that of system.View.
	Sampled bool
	// Outgrown returns the error for a size that is too small.
	Outgrown func(size int) error
	// Label returns the label of an edge. Each note is the number of an event, followed by its arguments.
	Label func(notes []uint64) system.Label
}

// An encoder holds a spec as circuits, and makes diagrams of them.
type encoder struct {
	Spec
	*circuit.Circuit
	meter    *meter
	m        *bdd.Manager
	codebook *codebook
	order    *order
	diagrams *diagrams
	steps    []*step
}

func newEncoder(ctx context.Context, spec Spec, m *bdd.Manager) *encoder {
	e := &encoder{Spec: spec, m: m, meter: &meter{ctx: ctx, m: m}}
	e.Circuit = circuit.New(e.meter.tick)
	e.meter.circuit = e.Circuit
	return e
}

// Encode is that of system.Encoder. It leaves LeftOut to the caller.
func Encode(ctx context.Context, spec Spec, m *bdd.Manager) (s *system.Symbolic, err error) {
	e := newEncoder(ctx, spec, m)
	if stopped := e.meter.run(func() { s, err = e.encode() }); stopped != nil {
		return nil, stopped
	}
	return s, err
}

func (e *encoder) encode() (*system.Symbolic, error) {
	y := e.Layout
	x := e.expand(e.Program, e.Events, y.Bits)
	runs := x.Execute(e.Program.Expand)
	e.steps = x.stepsOf(runs)
	e.codebook = e.sampleLinks()
	e.order = newOrder(e, runs)
	// An attempt that is part of no step still has choices, which its failures depend on.
	for _, r := range runs {
		e.order.placeChoices(r.Choices, r.Target)
	}
	for _, s := range e.steps {
		e.order.placeChoices(s.choices, s.draft, s.target)
	}
	e.diagrams = newDiagrams(e.Circuit, e.m, e.order.variable)
	e.decodeLinks()

	s := &system.Symbolic{
		Manager: e.m, Vars: e.order.liveVars(), Codebook: e.codebook, Words: y.Words,
		Transitions: e.transitions, Configurations: e.configurations, Classes: e.classes,
	}
	start, err := e.start(e.Program, e.Events)
	if err != nil {
		return nil, err
	}
	s.Start, s.StartFailures, s.StartCut = start.states, start.failures, start.cut
	s.StartForks = start.forks
	unsampled := e.addMoves(s)
	e.addFacts(s, x.Machine)
	e.addOutcomes(s, &x.outcomes)
	e.addGaps(s, &x.outcomes, unsampled)
	for mark := range e.Program.Marks {
		met := x.marks[mark]
		if start.marks[mark] {
			met = circuit.True
		}
		s.Met = append(s.Met, e.condition(met))
	}
	return s, nil
}

// addFacts adds the atoms, the actions and the status, but for Cut.
func (e *encoder) addFacts(s *system.Symbolic, machine *bitblast.Machine) {
	facts := &e.Layout.Facts
	for atom := range e.Layout.Atoms {
		s.Atoms = append(s.Atoms, e.condition(machine.Fact(atom)))
	}
	for _, bit := range facts.Actions {
		s.Fired = append(s.Fired, e.condition(machine.Fact(bit)))
	}
	final, stuck := circuit.True, circuit.True
	for bit := range 64 * facts.Words {
		if facts.Demanded.Has(uint32(bit)) {
			final = e.And(final, machine.Fact(bit).Not())
		}
		if facts.Enabled.Has(uint32(bit)) {
			stuck = e.And(stuck, machine.Fact(bit).Not())
		}
	}
	s.Final, s.Stuck = e.condition(final), e.condition(stuck)
	s.Unread = e.condition(e.And(stuck, machine.Fact(facts.Unread)))
}

func (e *encoder) addOutcomes(s *system.Symbolic, o *outcomes) {
	s.Cut = e.condition(o.cut)
	for _, f := range o.failed() {
		sources := e.condition(o.failures[f])
		s.Failures = append(s.Failures, system.SymbolicFailure{Property: f.property, Atom: f.atom, Sources: sources})
	}
}

func (e *encoder) addGaps(s *system.Symbolic, o *outcomes, unsampled *union) {
	all := &union{m: e.m, parts: slices.Clone(unsampled.parts)}
	if len(unsampled.parts) > 0 {
		s.Gaps = append(s.Gaps, system.Gap{Sources: unsampled, Err: system.ErrUnsampled})
	}
	for _, gap := range e.gaps(o) {
		sources := e.condition(gap.sources)
		s.Gaps = append(s.Gaps, system.Gap{Sources: sources, Err: gap.err})
		all.unsorted = append(all.unsorted, sources)
	}
	s.InGaps = all
}
