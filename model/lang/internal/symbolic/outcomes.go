package symbolic

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// outcomes says from which sources each thing happens that is not an edge with a target.
type outcomes struct {
	failures map[failure]circuit.Bit
	outgrown map[int]circuit.Bit // by size
	marks    map[int]circuit.Bit
	// endless has the sources where a loop was given up.
	cut, endless circuit.Bit
}

// A failure is as in system.SymbolicFailure.
type failure struct {
	property int
	atom     system.AtomID
}

func newOutcomes() outcomes {
	return outcomes{failures: map[failure]circuit.Bit{}, outgrown: map[int]circuit.Bit{}, marks: map[int]circuit.Bit{}}
}

// failed lists the failures in order.
func (o *outcomes) failed() []failure {
	return slices.SortedFunc(maps.Keys(o.failures), func(a, b failure) int {
		return cmp.Or(cmp.Compare(a.property, b.property), cmp.Compare(a.atom, b.atom))
	})
}

// A gap is as in system.Gap.
type gap struct {
	sources circuit.Bit
	err     error
}

func (e *encoder) gaps(o *outcomes) (gaps []gap) {
	for _, size := range slices.Sorted(maps.Keys(o.outgrown)) {
		gaps = append(gaps, gap{o.outgrown[size], e.Outgrown(size)})
	}
	if o.endless != circuit.False {
		gaps = append(gaps, gap{o.endless, &system.Unsupported{What: "a loop that takes hundreds of turns"}})
	}
	return gaps
}

// recordRun records all that happens in an attempt, but for the assertions that fail in a run that completes.
// Whether those count depends on the step.
func (x *expansion) recordRun(r *bitblast.Run) {
	x.recordNotes(r, r.Completes.Not())
	x.recordSigns(r, circuit.True)
}

// atomOf returns the atom whose evaluation an event ends, if any.
func atomOf(event *lower.Event) system.AtomID {
	if event.InAtom {
		return event.Atom
	}
	return system.NoAtom
}

// recordNotes records the failures and the outgrown sizes of the runs where cond is true.
func (x *expansion) recordNotes(r *bitblast.Run, cond circuit.Bit) {
	x.recordAssertions(r, cond)
	// A run that a Check ends does not complete, so there is nothing to add to the notes of an attempt.
	if r.Attempt != nil {
		cond = circuit.True
	}
	for _, note := range r.Notes {
		switch event := x.events[note.Event]; event.Kind {
		case lower.Erred:
			record(x, x.failures, failure{system.RunTimeError, atomOf(event)}, x.And(cond, note.When))
		case lower.Overflowed:
			record(x, x.failures, failure{system.LimitReached, atomOf(event)}, x.And(cond, note.When))
		case lower.Outgrew:
			record(x, x.outgrown, event.Size, x.And(cond, note.When))
		}
	}
}

// recordAssertions records the assertions and step invariants that fail in the runs where cond is true.
func (x *expansion) recordAssertions(r *bitblast.Run, cond circuit.Bit) {
	for _, note := range r.Notes {
		if event := x.events[note.Event]; event.Kind == lower.Failed {
			record(x, x.failures, failure{event.Property, system.NoAtom}, x.And(cond, note.When))
		}
	}
}

// recordSigns records what the runs where cond is true leave behind even if they are dropped.
func (x *expansion) recordSigns(r *bitblast.Run, cond circuit.Bit) {
	x.endless = x.Or(x.endless, x.sources(x.And(cond, r.Endless)))
	for _, mark := range slices.Sorted(maps.Keys(r.Marks)) {
		record(x, x.marks, mark, x.And(cond, r.Marks[mark]))
	}
}

// record adds the sources of some runs to those of a key.
func record[K comparable](x *expansion, sources map[K]circuit.Bit, key K, runs circuit.Bit) {
	if runs != circuit.False {
		sources[key] = x.Or(sources[key], x.sources(runs))
	}
}
