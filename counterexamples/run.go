package counterexamples

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// A Run is a path through one system, as its Narrator tells it.
type Run struct {
	// First is state 0. It is nil only if Init did not finish.
	First system.State
	// Init is the step into First. Build looks it up if it is nil, unless First
	// is an arbitrary configuration, which Anywhere says.
	Init     *system.Step
	Anywhere bool
	// Omitted says that First lies further on in the run. Init then has no moves.
	Omitted Omission
	// Beginning, if not nil, is the first steps of a run that omits some.
	Beginning *Run
	// Forks, if known, lead a [system.StartTeller] to Init without a search.
	Forks []int64
	// Only the last of Steps may lack a Target.
	Steps []system.Step
	// Loop is set by Replay for a trace that Loops. It is later than the trace's if
	// an edit made the run go round more than once before a state repeats.
	Loop int
}

// State returns state i, from 0 to len(r.Steps), or nil if the step into it did
// not finish.
func (r Run) State(i int) system.State {
	if i == 0 {
		return r.First
	}
	return r.Steps[i-1].Target
}

// Shift returns what must be added to the epochs of state i to undo all shifts.
func (r Run) Shift(i int) int64 {
	var shift int64
	if r.Init != nil {
		shift = r.Init.Shift
	}
	for _, step := range r.Steps[:i] {
		shift += step.Shift
	}
	return shift
}

// End returns the last EndSteps steps of the run. Without their Beginning, building
// them needs no search for the start.
func (r Run) End(why string) Run {
	first := max(0, len(r.Steps)-EndSteps)
	if first == 0 && (r.Init != nil || r.Anywhere) {
		return r
	}
	end := Run{
		First:     r.State(first),
		Init:      &system.Step{Target: r.State(first), Shift: r.Shift(first)},
		Steps:     r.Steps[first:],
		Omitted:   Omission{Steps: r.Omitted.Steps + first, Why: why},
		Beginning: r.Beginning,
	}
	if r.Omitted.Steps == 0 && first > trace.BeginningSteps {
		r.Steps = slices.Clone(r.Steps[:trace.BeginningSteps])
		end.Beginning = &r
	}
	return end
}

// withInit looks up the step into the start state, if that is not known.
func (r Run) withInit(ctx context.Context, narrator system.Narrator) (Run, error) {
	if r.Beginning != nil && r.Beginning.Init == nil {
		beginning, err := r.Beginning.withInit(ctx, narrator)
		// The shift so far was counted from the start state, and lacks that of init.
		r.Init = &system.Step{Target: r.First, Shift: beginning.Shift(0) + r.Shift(0)}
		r.Beginning = &beginning
		return r, err
	}
	if r.Init != nil || r.Anywhere {
		return r, nil
	}
	err := narrator.Starts(ctx, r.First, func(step system.Step) bool {
		if step.Target != nil {
			r.Init = &step
		}
		return r.Init == nil
	})
	if err == nil && r.Init == nil {
		err = errors.New("the run does not begin in a start state")
	}
	return r, err
}
