// Package retrace takes a path that a search found again, step by step, on the unreduced
// system, and confirms that it shows what the search said. It asks only the narrator, so
// a fault in a search or a reduction gives an error rather than a wrong trace.
package retrace

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// A Retracer turns paths into runs, and runs into traces. It is for one goroutine.
type Retracer struct {
	// Anywhere says that the runs begin in configurations, and not in start states.
	Anywhere bool
	// Context should end a little after that of the search, so that what was found in
	// time still gets its trace.
	Context  context.Context
	Info     *system.Info
	Narrator system.Narrator
	// Evaluated has the indices of the properties whose conditions the search evaluates.
	Evaluated []int
	// Memory is the limit of the whole check, in bytes.
	Memory int64
	// StopReason words the limit or signal that an error stands for. It returns "" for
	// any other error, and for nil.
	StopReason func(error) string
	// Abridge says that a very long path need keep only its ends.
	Abridge bool
}

// Mismatch returns the error for a run that a search found and the narrator does not
// confirm. No verdict is better than one that rests on such a run.
func Mismatch(format string, args ...any) error {
	return fmt.Errorf("internal error: a run does not replay: "+format, args...)
}

// leastRunMemory keeps ordinary runs whole under any limit.
const leastRunMemory = 16 << 20

var errLongRun = &system.MemoryError{What: "telling a long run"}

// runMemory is what the steps of a run may take, and the trace made of them too.
// The search may still hold its states meanwhile.
func (r *Retracer) runMemory() int64 { return max(r.Memory/4, leastRunMemory) }

// shownMemory is runMemory for a run of which only the ends may be needed.
func (r *Retracer) shownMemory() int64 {
	if r.Abridge {
		return leastRunMemory
	}
	return r.runMemory()
}

// NewRecorder begins a run of some length. If that does not fit in memory, only its ends are kept.
func (r *Retracer) NewRecorder(first system.State, length int) *counterexamples.Recorder {
	return counterexamples.NewRecorder(first, length, r.shownMemory(), r.StopReason(errLongRun))
}

// Steps returns the steps from a state, and its status.
func (r *Retracer) Steps(state system.State) ([]system.Step, system.Status, error) {
	return r.Narrator.Steps(r.Context, state)
}

// ErrTooManySteps says that a run cannot be taken again, although nothing is known to be wrong with it.
var ErrTooManySteps = errors.New("a state of the run has too many steps to list")

// AllSteps is Steps for callers that seek a step which must be there. It fails if the narrator gives up.
func (r *Retracer) AllSteps(state system.State) ([]system.Step, system.Status, error) {
	steps, status, err := r.Steps(state)
	if isGivenUp(steps) {
		return nil, 0, ErrTooManySteps
	}
	return steps, status, err
}

func isGivenUp(steps []system.Step) bool { return len(steps) == 1 && steps[0].GivenUp }

// StepInto returns the first step from a state that a bound does not cut and that leads to a target, or nil.
// If represent is not nil, it must map the step's own target to that one.
func (r *Retracer) StepInto(source, target system.State, represent func(system.State) error) (*system.Step, error) {
	if finder, can := r.Narrator.(system.StepFinder); can && represent == nil {
		if step, err := finder.StepInto(r.Context, source, target); step != nil || err != nil {
			return step, err
		}
	}
	steps, _, err := r.AllSteps(source)
	if err != nil {
		return nil, err
	}
	for i, step := range steps {
		if step.Target == nil || step.Label.Cut {
			continue
		}
		if same, err := standsFor(target, step.Target, represent); same || err != nil {
			return &steps[i], err
		}
	}
	return nil, nil
}

// Trace describes a run in full or, if time or memory runs out, describes its ends.
func (r *Retracer) Trace(run counterexamples.Run, finding counterexamples.Finding) (*counterexamples.Trace, error) {
	if r.Anywhere {
		run.Anywhere = true
		if run.Beginning != nil {
			run.Beginning.Anywhere = true
		}
	}
	build := func(ctx context.Context, memory int64) (*counterexamples.Trace, error) {
		// Looking up the start takes time. If none is left, the beginning is dropped.
		lacksStart := run.Beginning != nil && run.Beginning.Init == nil && !run.Beginning.Anywhere
		if lacksStart && r.Context.Err() != nil {
			run.Beginning = nil
		}
		return counterexamples.Build(system.WithMemory(ctx, memory), r.Info, r.Narrator, run, finding)
	}
	if run.Omitted.Steps > 0 {
		run = run.End(run.Omitted.Why)
	}
	trace, err := build(r.Context, r.runMemory())
	if reason := r.StopReason(err); reason != "" {
		run = run.End(reason)
		trace, err = build(r.Context, math.MaxInt64)
	}
	if err != nil && r.Context.Err() != nil {
		return build(context.WithoutCancel(r.Context), math.MaxInt64)
	}
	return trace, err
}

// Follow returns the run whose step i takes edge offsets[i] of its state. Its callers
// judge every step, so a run that does not fit in memory is an error.
func (r *Retracer) Follow(first system.State, offsets []int) (counterexamples.Run, error) {
	pick := func(i int, source system.State) (*system.Step, error) {
		steps, _, err := r.AllSteps(source)
		if err != nil || offsets[i] < 0 || offsets[i] >= len(steps) {
			return nil, err
		}
		return &steps[offsets[i]], nil
	}
	run, err := r.record(first, len(offsets), r.runMemory(), pick)
	if err == nil && run.Omitted.Steps > 0 {
		err = errLongRun
	}
	return run, err
}

// through returns a run through the given states or, unless represent is nil, through
// states that it maps to them.
func (r *Retracer) through(path []system.State, represent func(system.State) error) (counterexamples.Run, error) {
	return r.record(path[0], len(path)-1, r.shownMemory(), func(i int, source system.State) (*system.Step, error) {
		return r.StepInto(source, path[i+1], represent)
	})
}

// standsFor reports whether a stored state is the representative of a real one.
func standsFor(stored, state system.State, represent func(system.State) error) (bool, error) {
	if represent == nil {
		return slices.Equal(stored, state), nil
	}
	representative := slices.Clone(state)
	err := represent(representative)
	return slices.Equal(stored, representative), err
}

// record returns a run of some length. For each step, pick chooses among the steps of the
// state before it. Of a run that does not fit in memory, it returns the ends.
func (r *Retracer) record(
	first system.State, length int, memory int64, pick func(i int, source system.State) (*system.Step, error),
) (counterexamples.Run, error) {
	recorder := counterexamples.NewRecorder(first, length, memory, r.StopReason(errLongRun))
	for i := range length {
		step, err := pick(i, recorder.State(len(recorder.Steps)))
		if err != nil {
			return recorder.Run, err
		}
		if step == nil || step.Target == nil || step.Label.Cut {
			return recorder.Run, Mismatch("step %d is missing", i+1)
		}
		recorder.Add(*step)
	}
	return recorder.Run, nil
}
