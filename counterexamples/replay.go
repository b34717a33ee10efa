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
	// Untried, if not empty, says why runs that fit the trace could not be listed:
	// its loop does not close, or its configuration is incomplete.
	Untried string
	// Open, if not empty, says which bound or limit ended a run that the system's
	// guards and effects allow.
	Open string
}

// Search is Replay, but goes through all runs that fit the trace, until sought is
// true of a step. The step into state 0 is among those that it is asked about.
func Search(
	ctx context.Context, info *system.Info, narrator system.Narrator, t *Trace, sought func(system.Step) (bool, error),
) (Outcome, error) {
	r := replayer{
		ctx: ctx, info: info, narrator: narrator, trace: t, sought: sought,
		slots: t.VariableIndices(), tried: map[string]bool{}, recent: recentSteps{},
		processes: map[int]int{system.TopLevel: system.TopLevel}, joining: map[int]bool{},
	}
	synchronous := info.Assumptions.Daemon == "synchronous"
	numbers := map[string]int{}
	for old, name := range t.Processes {
		numbers[name] = old
	}
	for now, name := range info.Processes {
		old, known := numbers[name]
		if known {
			r.processes[old] = now
		}
		r.joining[now] = synchronous && !known
	}
	r.joining[system.TopLevel] = synchronous && !t.TopLevelMoves()
	if glosser, is := narrator.(system.Glosser); is {
		r.glossary = new(glosser.Glossary())
	}
	if err := cmp.Or(checkWhole(t), r.checkNames()); err != nil {
		return Outcome{}, err
	}
	search := r.searchFromStarts
	if t.Anywhere {
		search = r.searchFromConfiguration
	}
	if err := search(); err != nil {
		return Outcome{}, err
	}
	if r.outcome.Found {
		r.outcome.Refusal = nil
	}
	r.spellRun()
	return r.outcome, nil
}

type replayer struct {
	ctx      context.Context
	info     *system.Info
	narrator system.Narrator
	glossary *system.Glossary // may be nil
	trace    *Trace
	sought   func(system.Step) (bool, error)

	slots     map[string]int
	processes map[int]int  // the system's number for each process of the trace
	joining   map[int]bool // new movers, which a synchronous daemon adds to every step
	links     map[[2]int][]linkChange

	tried   map[string]bool
	recent  recentSteps
	outcome Outcome
	// last is where the outcome's run ends. If whole, that is the end of the trace.
	last  *match
	whole bool
}
