package counterexamples

import (
	"context"
	"fmt"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// Build turns a run into a Trace. The finding's Reasons are as the narrator gave
// them, for the last state or, if the run Fails, in a Problem of the last step.
// A run whose last step did not finish always Fails. If the trace would take more
// than the [system.Memory] of ctx, the error is a [*system.MemoryError].
func Build(ctx context.Context, info *system.Info, narrator system.Narrator, run Run, finding Finding) (*Trace, error) {
	run, err := run.withInit(ctx, narrator)
	if err != nil {
		return nil, err
	}
	if err := run.checkEpochs(ctx, narrator); err != nil {
		return nil, err
	}
	t := &Trace{
		Spec: info.Name, Sources: info.Sources, Params: info.Params, Assumptions: info.Assumptions,
		Processes: info.Processes, Links: info.Links, Finding: finding.After(run.Omitted.Steps),
		Anywhere: run.Anywhere, Omitted: run.Omitted, StartForks: run.Forks, Steps: make([]Step, len(run.Steps)),
	}
	shift, err := fillSteps(ctx, narrator, run, t)
	if err != nil {
		return nil, err
	}
	t.Reasons = lists.Map(t.Reasons, func(r system.Reason) system.Reason {
		r.For, r.Values = shifting(shift).Bindings(r.For), shifting(shift).Bindings(r.Values)
		return r
	})
	t.Comparison, err = compare(ctx, info, narrator, run, finding)
	if err != nil {
		return nil, err
	}
	if err := t.Validate(); err != nil {
		return nil, err
	}
	markBystanders(ctx, info, narrator, run, t)
	if run.Beginning == nil || !finding.NeedsOnlyEnds() {
		return t, nil
	}
	t.Beginning, err = Build(ctx, info, narrator, *run.Beginning, Finding{})
	return t, err
}

// fillSteps gives each step of a trace its moves and changes. It returns the shift of epochs
// in the state that the reasons speak of: the last, or the one before a step that fails.
func fillSteps(ctx context.Context, narrator system.Narrator, run Run, t *Trace) (int64, error) {
	first := system.Step{Target: run.First}
	if run.Init != nil {
		first = *run.Init
	}
	var before system.Snapshot
	var shift, shiftBefore, bytes int64
	for i, step := range t.AllSteps() {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if bytes > system.Memory(ctx) {
			return 0, &system.MemoryError{What: "holding the trace"}
		}
		taken := first
		if i > 0 {
			taken = run.Steps[i-1]
		}
		shiftBefore = shift
		step.Moves = shiftedMoves(taken.Moves, shift)
		if taken.Target == nil {
			if i < len(run.Steps) {
				return 0, fmt.Errorf("the run goes on after step %d, which did not finish", i)
			}
			step.Aborted = true
			step.Faulty = before.Faulty
			step.Outages = trace.OutagesOf(before)
			t.Ending = Fails
			break
		}
		shift += taken.Shift
		after := shiftedSnapshot(narrator.Show(taken.Target), shift)
		step.Changed = trace.ChangedVariables(before.Variables, after.Variables)
		step.Links = trace.ChangedLinks(before.Messages, after.Messages)
		step.Faulty = after.Faulty
		step.Outages = trace.OutagesOf(after)
		before = after
		bytes += changesSize(step)
		// Shifted moves are copies. The others are shared with the run.
		if shiftBefore != 0 {
			bytes += movesSize(step.Moves)
		}
	}
	if t.Ending == Fails {
		return shiftBefore, nil
	}
	return shift, nil
}
