package symbolic

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// A step stands for the edges of one attempt, or for all that a daemon makes of the moves of several processes.
// A source and a value for each choice make at most one edge.
type step struct {
	mover *system.Mover
	parts []part
	// choices and canonical are as in bitblast.Run.
	choices   []circuit.Bit
	canonical circuit.Bit

	// moved says where the movers get through, and draft is their target before it is amended.
	moved circuit.Bit
	draft bitblast.Target
	// taken says where the edge then has a target, and cut where a bound cuts it.
	taken, cut circuit.Bit
	target     bitblast.Target
	// outgrown says where a part outgrows the layout, which puts the source into a gap.
	outgrown circuit.Bit
}

// A part is an attempt that a step may be made of.
type part struct {
	*bitblast.Run
	chosen circuit.Bit
}

// An expansion makes the steps of a source from the runs of its attempts, as a worker makes a batch from edges.
type expansion struct {
	*bitblast.Machine
	outcomes
	layout *layout.Layout
	events []*lower.Event
	// amendment is AfterStart or AfterExpand.
	amendment []*core.Stmt
	// sources turns a set of runs into what the outcomes keep of it.
	sources func(runs circuit.Bit) circuit.Bit
}

// expand begins an expansion. The source of the start has no bits.
func (e *encoder) expand(program *core.Program, events []*lower.Event, sourceBits int) *expansion {
	return &expansion{
		Machine:  bitblast.New(e.Circuit, program, sourceBits, newOracle(e.Circuit, e.m), e.meter.tick),
		outcomes: newOutcomes(), layout: e.Layout, events: events, amendment: program.AfterExpand, sources: e.Exists,
	}
}

// stepsOf returns the steps of the runs of Program.Expand.
func (x *expansion) stepsOf(runs []*bitblast.Run) (steps []*step) {
	var joinable []*bitblast.Run
	for _, r := range runs {
		x.recordRun(r)
		switch move := x.moveOf(r); {
		case move == nil: // every run that completes says whose move it is
		case !move.Solo && x.layout.Simultaneous():
			joinable = append(joinable, r)
		case r.Completes != circuit.False:
			s := x.alone(r)
			s.mover = &move.Mover
			steps = append(steps, s)
		}
	}
	if len(joinable) > 0 {
		steps = append(steps, x.join(joinable))
	}
	return steps
}

// moveOf returns the event that says whose move a run is, or nil if it is nobody's.
func (x *expansion) moveOf(r *bitblast.Run) *lower.Event {
	for _, note := range r.Notes {
		if event := x.events[note.Event]; event.Kind == lower.Moved {
			return event
		}
	}
	return nil
}

// alone returns the step that an attempt makes by itself.
func (x *expansion) alone(r *bitblast.Run) *step {
	s := &step{
		parts: []part{{r, circuit.True}}, choices: r.Choices, canonical: r.Canonical,
		moved: r.Completes, draft: r.Target,
	}
	x.amend(s)
	s.outgrown = x.noted(r, lower.Outgrew)
	return s
}

// amend finishes a step, and records what happens on it.
func (x *expansion) amend(s *step) {
	after := x.Amend(x.amendment, s.draft)
	s.taken, s.target = x.And(s.moved, after.Completes), after.Target
	s.cut = x.And(s.moved, x.noted(after, lower.Cut))
	x.cut = x.Or(x.cut, x.sources(s.cut))
	x.recordNotes(after, s.moved)
	x.recordSigns(after, s.moved)
	// A step that passes a fault budget is none, so the assertions that fail in it do not count.
	possible := x.And(s.moved, x.noted(after, lower.Impossible).Not())
	for _, p := range s.parts {
		x.recordAssertions(p.Run, x.And(possible, p.chosen))
	}
}

// noted returns where a run notes an event of some kind.
func (x *expansion) noted(r *bitblast.Run, kind lower.EventKind) circuit.Bit {
	where := circuit.False
	for _, note := range r.Notes {
		if x.events[note.Event].Kind == kind {
			where = x.Or(where, note.When)
		}
	}
	return where
}
