package counterexamples

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mc/mc/model/system"
)

// A Refusal says where and why a system does not allow a trace.
type Refusal struct {
	Step int // from 1; 0 is the start
	Why  string
}

func (r *Refusal) String() string {
	if r.Step == 0 {
		return "at the start, " + r.Why
	}
	return fmt.Sprintf("at step %d, %s", r.Step, r.Why)
}

// Replay follows a trace on a system, which may have been edited since. Moves are
// matched by process, action, arguments, message, choices and fates. Where several
// steps match, those that come closest to the recorded state are tried first.
//
// It returns the longest run found, with a Refusal unless that is the whole trace
// and, if the trace Loops, comes back to a state after going round once or more. A
// step that now aborts the run early is the run's last, and is refused. Replay judges
// no property. Its error is a *Misfit or the narrator's, *system.Outgrown among them.
func Replay(ctx context.Context, info *system.Info, narrator system.Narrator, t *Trace) (Run, *Refusal, error) {
	outcome, err := Search(ctx, info, narrator, t, nil)
	return outcome.Run, outcome.Refusal, err
}

// An Outcome is what a Search made of a trace.
type Outcome struct {
	// Run ends in the step that was sought, if Found. Otherwise Run and Refusal are
	// as Replay returns them.
	Run     Run
	Found   bool
	Refusal *Refusal
	// CountsFrom is the state of Run that stands for the trace's.
	CountsFrom int

	// Several says that more than one run may fit the trace.
	Several bool
	// OtherStart says that no start state has the values that the run picked.
	OtherStart bool
	// OtherContents says that Run receives a message with other fields than the trace's.
	OtherContents bool
	// MayEnd says that a run was refused in a state where it may end.
	MayEnd bool
	// Endless says that a run kept taking the loop without coming back to a state.
	Endless bool
	// Untried, if not empty, says why a run that was not tried may show what the trace
	// did. Guards and effects then do not rule the trace out, even if it is refused.
	Untried string
	// Open, if not empty, says which bound or limit ended a run that the system's
	// guards and effects allow.
	Open string
}

// Search is Replay, but goes through all runs that fit the trace, until sought is
// true of a step. The step into state 0 is among those that it is asked about. Where a
// recorded message is not to be had, Search receives one that differs only in its fields.
func Search(
	ctx context.Context, info *system.Info, narrator system.Narrator, t *Trace, sought func(system.Step) (bool, error),
) (Outcome, error) {
	r := replayer{
		ctx: ctx, info: info, narrator: narrator, trace: t, sought: sought,
		comparer: newComparer(info, t), indices: t.VariableIndices(),
		tried: map[string]bool{}, recent: recentSteps{},
	}
	if glosser, is := narrator.(system.GlossaryNarrator); is {
		r.glossary = new(glosser.Glossary())
	}
	names := nameCheck{trace: t, glossary: r.glossary, processes: r.processes}
	if err := cmp.Or(checkWhole(t), names.check()); err != nil {
		return Outcome{}, err
	}
	search := r.searchFromStarts
	if t.Anywhere {
		search = r.searchFromConfiguration
	}
	if err := search(); err != nil {
		return Outcome{}, err
	}
	r.noteTampering()
	if r.outcome.Found {
		r.outcome.Refusal = nil
	}
	r.collectRun()
	return r.outcome, nil
}

// A replayer searches a system for the runs that fit a trace.
type replayer struct {
	ctx      context.Context
	info     *system.Info
	narrator system.Narrator
	glossary *system.Glossary // may be nil
	trace    *Trace
	sought   func(system.Step) (bool, error)

	*comparer
	indices map[string]int // of the trace's variables, by path
	links   linkHistory    // nil until a fault needs it

	tried   map[string]bool
	recent  recentSteps
	outcome Outcome
	// last is where the outcome's run ends. If whole, that is the end of the trace.
	last  *match
	whole bool
}
