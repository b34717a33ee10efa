package counterexamples

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// maxStarts is how many start states are looked at in a walk through them.
const maxStarts = 1 << 14

// searchFromStarts tries the recorded start first, which can often be had without a
// walk through all start states, and then any others that fit the trace.
func (r *replayer) searchFromStarts() error {
	likely, err := r.likelyStart()
	if err != nil {
		return err
	}
	reordered := likely != nil && r.reordersStart(likely.step.Moves)
	if likely != nil && !reordered {
		r.outcome.Several = !r.isOnlyStart(likely)
		err := r.search([]*match{likely})
		if err != nil || r.done() || r.isOnlyStart(likely) {
			return err
		}
	}
	starts, complete, err := r.fittingStarts(likely != nil)
	if err != nil {
		return err
	}
	if !complete {
		r.leaveUntried("there are too many start states to try them all")
		adjacent, err := r.adjacentStarts(likely)
		if err != nil {
			return err
		}
		starts = append(adjacent, starts...)
		if reordered {
			starts = slices.Insert(starts, 0, likely)
		}
	}
	if len(starts) == 0 && likely == nil {
		r.outcome.OtherStart = true
		why := "no start state has the recorded choices, losses and faulty processes"
		if !complete {
			why = "the recorded start state was not found"
		}
		r.refuse(nil, 0, why)
	}
	return r.search(starts)
}

// fitsStart reports whether a step into a start state fits the trace, and has its inputs.
func (r *replayer) fitsStart(step system.Step) bool {
	return r.compareStarts(step) == agrees && r.inputsApart(step) == 0
}

// likelyStart returns a start that fits the trace and has the recorded inputs, if the
// forks of init or the trace's first state lead to one.
func (r *replayer) likelyStart() (likely *match, err error) {
	likely, err = r.startByForks()
	if likely != nil || err != nil {
		return likely, err
	}
	start := r.trace.Start
	sameProcesses := slices.Equal(r.info.Processes, r.trace.Processes)
	sentByInit := len(start.Links) > 0 && !r.startsWithGarbage()
	if sentByInit || slices.ContainsFunc(start.Moves, ofNetwork) || start.Aborted || !sameProcesses {
		return nil, nil
	}
	state, err := r.narrator.Restore(system.Snapshot{
		Variables: start.Changed, Faulty: start.Faulty, Messages: r.startMessages(),
	})
	if err != nil {
		return nil, nil // the variables have changed, so the walk must find the start
	}
	err = r.narrator.Starts(r.ctx, state, func(step system.Step) bool {
		if !r.fitsStart(step) {
			return true
		}
		likely = r.match(nil, step)
		return r.failsInInit() && len(step.Problems) == 0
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
	if r.failsInInit() {
		return false
	}
	sameForks := func(old, now system.Move) bool {
		return len(old.Choices) == len(now.Choices) && len(old.Sent) == len(now.Sent) && old.Crashed == now.Crashed &&
			r.sameTurn(old, now)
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

// failsInInit reports whether the trace ends in an assertion of init. Its start state
// may then not show the values that made it fail, since init can overwrite them.
func (r *replayer) failsInInit() bool {
	return len(r.trace.Steps) == 0 && r.trace.Property.Kind == system.Assertion.String()
}

// isPicked reports whether a run may pick a variable's start value.
func (r *replayer) isPicked(path string) bool { return r.glossary == nil || r.glossary.Variables[path] }

// fittingStarts returns the starts that fit the trace, and of those only the ones
// whose inputs are nearest to the recorded ones. InputsExist says that some start is known
// to have just those. The list is not complete if there are more than maxStarts to look at.
func (r *replayer) fittingStarts(inputsExist bool) (starts []*match, complete bool, err error) {
	nearest, best, seen := math.MaxInt, differs, 0
	if inputsExist {
		nearest = 0
	}
	err = r.narrator.Starts(r.ctx, nil, func(step system.Step) bool {
		seen++
		if seen > maxStarts {
			return false
		}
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
			return false
		}
		if step.Target != nil && apart < nearest {
			// A start that fails has no inputs to compare, so it stays.
			starts = slices.DeleteFunc(starts, func(m *match) bool { return m.step.Target != nil })
			nearest = apart
		}
		if step.Target == nil || apart == nearest {
			starts = append(starts, m)
		}
		return true
	})
	if err == nil && best == retyped {
		err = &Misfit{0, "a choice in init now has another type"}
	}
	r.outcome.OtherStart = nearest > 0
	if len(starts) > 0 && nearest > 0 || best == otherChoices {
		r.leaveUntried("the run may start with other values")
	}
	return r.closestFirst(starts), seen <= maxStarts, err
}

// compareStarts is lenient about which processes have an init, since a run does not
// choose that.
func (r *replayer) compareStarts(now system.Step) agreement {
	fit, old := agrees, slices.DeleteFunc(slices.Clone(r.trace.Start.Moves), ofNetwork)
	if r.networkMovesApart(r.trace.Start.Moves, now.Moves) > 0 {
		fit = otherFates
	}
	for _, m := range now.Moves {
		if ofNetwork(m) {
			continue
		}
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
	if r.startsWithGarbage() && !sameMessages(r.startMessages(), r.narrator.Show(step.Target).Messages) {
		apart++
	}
	return apart
}

// startsWithGarbage reports whether a run picks the contents of the links, which then count as one more input.
func (r *replayer) startsWithGarbage() bool {
	return r.info.Assumptions.Has("garbage") || r.trace.Assumptions.Has("garbage")
}

// startMessages returns those of the recorded state 0, between the system's processes.
func (r *replayer) startMessages() []system.Envelope {
	return lists.Map(trace.Envelopes(r.trace.Start.Links), func(e system.Envelope) system.Envelope {
		e.From, e.To = r.processes[e.From], r.processes[e.To]
		return e
	})
}

// sameMessages compares link by link, whatever the order of the links.
func sameMessages(a, b []system.Envelope) bool {
	byLink := func(list []system.Envelope) []system.Envelope {
		return slices.SortedStableFunc(slices.Values(list), func(x, y system.Envelope) int {
			return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To))
		})
	}
	return slices.EqualFunc(byLink(a), byLink(b), func(x, y system.Envelope) bool { return x.Key() == y.Key() })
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
	snapshot.Messages = r.startMessages()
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
