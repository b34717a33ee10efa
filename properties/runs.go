package properties

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// A sighting is a run of the unreduced system, and what the narrator says it shows.
type sighting struct {
	run     counterexamples.Run
	finding counterexamples.Finding
}

// traceMemory is what the steps of a run may take, and the trace made of them too.
// The search may still hold its states meanwhile.
func (c *checker) traceMemory() int64 { return max(c.options.Memory/4, leastTraceMemory) }

// leastTraceMemory keeps ordinary runs whole under any limit.
const leastTraceMemory = 16 << 20

var errLongRun = &system.MemoryError{What: "telling a long run"}

// trace tells a run in full or, if time or memory runs out, its ends.
func (c *checker) trace(run counterexamples.Run, finding counterexamples.Finding) (*counterexamples.Trace, error) {
	build := func(ctx context.Context, memory int64) (*counterexamples.Trace, error) {
		// Looking up the start takes time, and a simulation may have too many starts.
		lacksStart := run.Beginning != nil && run.Beginning.Init == nil && !run.Beginning.Anywhere
		if lacksStart && (c.report.Simulation != nil || c.lasting.Err() != nil) {
			run.Beginning = nil
		}
		return counterexamples.Build(system.WithMemory(ctx, memory), c.info, c.narrator, run, finding)
	}
	if run.Omitted.Steps > 0 {
		run = run.End(run.Omitted.Why)
	}
	trace, err := build(c.lasting, c.traceMemory())
	if stop, reason := StopOf(c.ctx, err); stop != Finished {
		run = run.End(reason)
		trace, err = build(c.lasting, math.MaxInt64)
	}
	if err != nil && c.lasting.Err() != nil {
		return build(context.WithoutCancel(c.ctx), math.MaxInt64)
	}
	return trace, err
}

func asItIs(system.State) error { return nil }

// recordRun returns a run of some length, whose every step pick chooses among the steps
// of the state before it. Of one that does not fit in memory, it returns the ends.
func (c *checker) recordRun(
	first system.State, length int, memory int64, pick func(i int, steps []system.Step) (int, error),
) (counterexamples.Run, error) {
	_, why := StopOf(c.ctx, errLongRun)
	recorder := counterexamples.NewRecorder(first, length, memory, why)
	for i := range length {
		steps, _, err := c.narrator.Steps(c.lasting, recorder.State(len(recorder.Steps)))
		if err != nil {
			return recorder.Run, err
		}
		at, err := pick(i, steps)
		if err != nil {
			return recorder.Run, err
		}
		if at < 0 || at >= len(steps) || steps[at].Target == nil || steps[at].Label.Cut {
			return recorder.Run, disagreement("step %d is missing", i+1)
		}
		recorder.Add(steps[at])
	}
	return recorder.Run, nil
}

// retrace returns a run through the given states, or through states that
// represent maps to them.
func (c *checker) retrace(path []system.State, represent func(system.State) error) (counterexamples.Run, error) {
	memory := c.traceMemory()
	// A simulation's run is needed whole, to be shrunk.
	if c.options.Abridge && c.report.Simulation == nil {
		memory = leastTraceMemory
	}
	return c.recordRun(path[0], len(path)-1, memory, func(i int, steps []system.Step) (int, error) {
		for at, step := range steps {
			if step.Target == nil || step.Label.Cut {
				continue
			}
			target := slices.Clone(step.Target)
			if err := represent(target); err != nil || slices.Equal(target, path[i+1]) {
				return at, err
			}
		}
		return -1, nil
	})
}

// realStart returns a start state that represent maps to the given one. Init need
// not treat symmetric things alike, so that one may itself be no start state.
func (c *checker) realStart(want system.State, represent func(system.State) error) (system.State, error) {
	var first system.State
	var failed error
	look := func(step system.Step) bool {
		if target := slices.Clone(step.Target); target != nil {
			if failed = represent(target); slices.Equal(target, want) {
				first = step.Target
			}
		}
		return first == nil && failed == nil
	}
	// Telling every start is slow, so the likely one is asked for first.
	for _, into := range []system.State{want, nil} {
		if err := c.narrator.Starts(c.lasting, into, look); err != nil || failed != nil || first != nil {
			return first, cmp.Or(err, failed)
		}
	}
	return nil, disagreement("its start is missing")
}

// followOffsets returns the run that takes, in each state, the edge in the given place.
// Its callers judge every step, so it must fit in memory.
func (c *checker) followOffsets(first system.State, offsets []int) (counterexamples.Run, error) {
	pick := func(i int, _ []system.Step) (int, error) { return offsets[i], nil }
	run, err := c.recordRun(first, len(offsets), c.traceMemory(), pick)
	if err == nil && run.Omitted.Steps > 0 {
		err = errLongRun
	}
	return run, err
}

// sight returns the run along a path if its last state, or a step from there, shows
// a safety claim or a mishap, and otherwise nil. An empty path stands for init.
func (c *checker) sight(claim int, path []system.State, represent func(system.State) error) (*sighting, error) {
	if len(path) == 0 {
		var seen *sighting
		err := c.narrator.Starts(c.lasting, nil, func(step system.Step) bool {
			if finding := c.onStep(claim, step); finding != nil {
				seen = &sighting{counterexamples.Run{First: step.Target, Init: &step}, *finding}
			}
			return seen == nil
		})
		return seen, err
	}
	run, err := c.retrace(path, represent)
	if err != nil {
		return nil, err
	}
	last := run.State(len(run.Steps))
	steps, status, err := c.narrator.Steps(c.lasting, last)
	if err != nil {
		return nil, err
	}
	finding, failing := c.around(claim, last, steps, status)
	if finding == nil {
		return nil, nil
	}
	run.Steps = append(run.Steps, failing...)
	return &sighting{run, *finding}, nil
}

// around looks for a claim in a state and then on its steps, and returns the one
// step that it takes, if any.
func (c *checker) around(claim int, state system.State, steps []system.Step, status system.Status) (*counterexamples.Finding, []system.Step) {
	if finding := c.inState(claim, state, status); finding != nil {
		return finding, nil
	}
	for _, cut := range []bool{false, true} {
		for i, step := range steps {
			if finding := c.onStep(claim, step); finding != nil && step.Label.Cut == cut {
				return finding, steps[i : i+1]
			}
		}
	}
	return nil, nil
}

// onStep returns what a step shows of a safety claim or a mishap, or nil.
func (c *checker) onStep(claim int, step system.Step) *counterexamples.Finding {
	for _, problem := range step.Problems {
		if problem.Property == claim {
			return c.findingOf(problem, counterexamples.Fails)
		}
	}
	return nil
}

func (c *checker) findingOf(problem system.Problem, ending counterexamples.Ending) *counterexamples.Finding {
	return &counterexamples.Finding{
		Property: c.property(problem.Property), Headline: problem.Message, At: problem.At, Reasons: problem.Why, Ending: ending,
	}
}

// inState returns what a state shows of a safety claim or a mishap, or nil.
func (c *checker) inState(claim int, state system.State, status system.Status) *counterexamples.Finding {
	if claim < 0 {
		for _, selected := range c.selected {
			for _, atom := range atomsOf(c.info.Properties[selected], status) {
				if _, _, problem := c.narrator.Judge(state, atom); problem != nil && problem.Property == claim {
					return c.findingOf(*problem, counterexamples.Reaches)
				}
			}
		}
	}
	watch := c.watch(claim)
	if watch.Failure || status&watch.Status != watch.Status {
		return nil
	}
	finding := &counterexamples.Finding{Property: c.property(claim), Witness: watch.Want}
	if watch.Atom != system.NoAtom {
		holds, why, problem := c.narrator.Judge(state, watch.Atom)
		if problem != nil || holds != watch.Want {
			return nil
		}
		finding.Reasons = why
	}
	switch watch.Status {
	case system.Final:
		finding.Ending = counterexamples.Final
	case system.Stuck:
		finding.Ending, finding.Headline = counterexamples.Stuck, "nothing is enabled"
	case system.Unread:
		finding.Ending, finding.Headline = counterexamples.Stuck, "nothing is enabled, and mail is still unread"
	}
	return finding
}

// atomsOf returns the atoms that a claim evaluates in a state with some status.
func atomsOf(claim system.Property, status system.Status) []system.AtomID {
	switch claim.Kind {
	case system.Invariant, system.Reachable, system.AlmostSurely, system.Stabilizes:
		return append([]system.AtomID{claim.Atom}, claim.Within...)
	case system.FinalStates:
		if status&system.Final != 0 {
			return []system.AtomID{claim.Atom}
		}
	case system.CostProperty:
		return slices.DeleteFunc([]system.AtomID{claim.Cost.From, claim.Cost.Until}, func(a system.AtomID) bool { return a == system.NoAtom })
	case system.Temporal:
		return atomsIn(claim.Formula, nil)
	}
	return nil
}

func atomsIn(f *system.Formula, atoms []system.AtomID) []system.AtomID {
	if f.Op == system.Holds {
		return append(atoms, f.Atom)
	}
	for _, arg := range f.Args {
		atoms = atomsIn(arg, atoms)
	}
	return atoms
}
