package counterexamples

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/model/system"
)

// maxStarts is how many start states that fit the trace are kept for trying.
const maxStarts = 1 << 16

// searchFromStarts tries the recorded start first, which can often be had without a
// walk through all start states, and then any others that fit the trace.
func (r *replayer) searchFromStarts() error {
	likely, err := r.likelyStart()
	if err != nil {
		return err
	}
	if likely != nil {
		r.outcome.Several = !r.isOnlyStart(likely)
		err := r.search([]*match{likely})
		if err != nil || r.done() || r.isOnlyStart(likely) {
			return err
		}
	}
	starts, err := r.fittingStarts()
	if err != nil {
		return err
	}
	if len(starts) == 0 {
		r.outcome.OtherStart = true
		r.refuse(nil, 0, "no start state has the recorded choices, losses and faulty processes")
	}
	return r.search(starts)
}

// likelyStart returns the start that the trace's forks or first state lead to, if it
// fits the trace and has the recorded inputs.
func (r *replayer) likelyStart() (likely *match, err error) {
	fits := func(step system.Step) bool { return r.compareStarts(step) == agrees && r.inputsApart(step) == 0 }
	if teller, can := r.narrator.(system.StartTeller); can && len(r.trace.StartForks) > 0 {
		step, err := teller.TellStart(r.ctx, r.trace.StartForks)
		if err != nil {
			return nil, err
		}
		if step != nil && fits(*step) {
			likely = r.match(nil, *step)
			likely.forks = r.trace.StartForks
			return likely, nil
		}
	}
	start := r.trace.Start
	if len(start.Links) > 0 || start.Aborted || !slices.Equal(r.info.Processes, r.trace.Processes) {
		return nil, nil
	}
	state, err := r.narrator.Restore(system.Snapshot{Variables: start.Changed, Faulty: start.Faulty})
	if err != nil {
		return nil, nil // the variables have changed, so the walk must find the start
	}
	err = r.narrator.Starts(r.ctx, state, func(step system.Step) bool {
		if fits(step) {
			likely = r.match(nil, step)
		}
		return likely == nil
	})
	return likely, err
}

// isOnlyStart reports that a start is the recorded one, and that no other can fit the trace.
// A trace lists its faulty processes, but not which are dead and which byzantine, so
// with both kinds of fault several starts may fit.
func (r *replayer) isOnlyStart(m *match) bool {
	faults, start := r.info.Assumptions.Faults, r.trace.Start
	if len(start.Faulty) > 0 && strings.Contains(faults, "dead") && strings.Contains(faults, "byzantine") {
		return false
	}
	sameForks := func(old, now system.Move) bool {
		return len(old.Choices) == len(now.Choices) && len(old.Sent) == len(now.Sent) && old.Crashed == now.Crashed
	}
	if m.step.Target == nil || start.Aborted || !slices.EqualFunc(start.Moves, m.step.Moves, sameForks) {
		return false
	}
	for _, v := range shiftedSnapshot(r.narrator.Show(m.step.Target), m.shift).Variables {
		path := v.Path(r.info)
		index, recorded := r.indices[path]
		if recorded && !values.Equal(start.Changed[index].Value, v.Value) || !recorded && r.isPicked(path) {
			return false
		}
	}
	return true
}

// isPicked reports whether a run may pick a variable's start value.
func (r *replayer) isPicked(path string) bool { return r.glossary == nil || r.glossary.Variables[path] }

// fittingStarts returns the starts that fit the trace, and of those only the ones
// whose inputs are nearest to the recorded ones.
func (r *replayer) fittingStarts() ([]*match, error) {
	var starts []*match
	nearest, best, overflows := math.MaxInt, differs, false
	err := r.narrator.Starts(r.ctx, nil, func(step system.Step) bool {
		r.noteLimit(step)
		fit := r.compareStarts(step)
		best = max(best, fit)
		if fit != agrees {
			return true
		}
		m, apart := r.match(nil, step), r.inputsApart(step)
		if apart == 0 && r.isOnlyStart(m) {
			starts = []*match{m}
			nearest = 0
			overflows = false
			return false
		}
		if step.Target != nil && apart < nearest {
			// A start that fails has no inputs to compare, so it stays.
			starts = slices.DeleteFunc(starts, func(m *match) bool { return m.step.Target != nil })
			nearest = apart
			overflows = false
		}
		if step.Target == nil || apart == nearest {
			overflows = overflows || len(starts) == maxStarts
			starts = append(starts[:min(len(starts), maxStarts-1)], m)
		}
		return true
	})
	if err == nil && best == retyped {
		err = &Misfit{0, "a choice in init now has another type"}
	}
	if overflows {
		r.leaveOpen("too many start states fit the run to try them all")
	}
	r.outcome.OtherStart = nearest > 0
	if len(starts) > 0 && nearest > 0 || best == otherChoices {
		r.leaveUntried("the run may start with other values")
	}
	return r.closestFirst(starts), err
}

// compareStarts is lenient about which processes have an init, since a run does not
// choose that.
func (r *replayer) compareStarts(now system.Step) agreement {
	fit, old := agrees, slices.Clone(r.trace.Start.Moves)
	for _, m := range now.Moves {
		var recorded system.Move
		i := slices.IndexFunc(old, func(o system.Move) bool { return r.sameProcess(o.Process, m.Process) })
		if i >= 0 {
			recorded = old[i]
			old = slices.Delete(old, i, i+1)
		}
		fit = min(fit, r.compareForks(recorded, m))
	}
	if now.Label.Cut {
		return differs
	}
	if fit < retyped || now.Target == nil || r.trace.Start.Aborted {
		return fit
	}
	faulty := lists.Map(r.trace.Start.Faulty, func(old int) int { return r.processes[old] })
	for _, due := range r.crashesDue(r.trace.Start.Moves, now.Moves) {
		faulty = slices.DeleteFunc(faulty, func(p int) bool { return r.sameProcess(due.Process, p) })
	}
	slices.Sort(faulty)
	if !slices.Equal(faulty, r.narrator.Show(now.Target).Faulty) {
		return otherFates
	}
	return fit
}

// inputsApart counts the inputs that differ between the recorded start and a step into a
// start state. An input is a variable whose start value the run picks, rather than the spec.
func (r *replayer) inputsApart(step system.Step) (apart int) {
	if step.Target == nil {
		return 0
	}
	for _, v := range shiftedSnapshot(r.narrator.Show(step.Target), step.Shift).Variables {
		path := v.Path(r.info)
		index, recorded := r.indices[path]
		if recorded && r.isPicked(path) && compareValues(r.trace.Start.Changed[index].Value, v.Value) == differs {
			apart++
		}
	}
	return apart
}

// searchFromConfiguration restores state 0. Variables that are new keep a start
// value, which leaves their other values untried.
func (r *replayer) searchFromConfiguration() error {
	var snapshot system.Snapshot
	err := r.narrator.Starts(r.ctx, nil, func(step system.Step) bool {
		if step.Target != nil {
			snapshot.Variables = slices.Clone(r.narrator.Show(step.Target).Variables)
		}
		return step.Target == nil
	})
	if err != nil {
		return err
	}
	for i, v := range snapshot.Variables {
		if index, known := r.indices[v.Path(r.info)]; known {
			snapshot.Variables[i].Value = r.trace.Start.Changed[index].Value
		} else {
			r.outcome.Untried = "the new variable " + v.Path(r.info) + " may have any value"
		}
	}
	snapshot.Faulty = lists.Map(r.trace.Start.Faulty, func(old int) int { return r.processes[old] })
	state, err := r.narrator.Restore(snapshot)
	if _, outgrown := errors.AsType[*system.Outgrown](err); outgrown {
		return err
	}
	if err != nil {
		r.refuse(nil, 0, "the configuration is no longer one of the spec's: "+err.Error())
		r.leaveUntried("one like it may be")
		return nil
	}
	return r.search([]*match{{step: system.Step{Target: state}}})
}
