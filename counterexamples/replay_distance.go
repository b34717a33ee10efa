package counterexamples

import (
	"slices"

	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// distance counts the ways in which a match differs from the recorded step and its
// changes. On an unchanged system, it is 0 for the step that was taken.
func (r *replayer) distance(m *match) int {
	old := r.trace.StepInto(m.index)
	distance := len(m.crashes)
	if !samePositions(old.Moves, m.step.Moves) {
		distance++
	}
	if r.trace.Ending == Fails && m.index == len(r.trace.Steps) && len(m.step.Problems) == 0 {
		distance += 2
	}
	if m.step.Target == nil || old.Aborted || m.step.Label.Cut {
		if old.Aborted != (m.step.Target == nil) || m.step.Label.Cut && r.trace.Ending != Fails {
			distance += 2 * (len(r.trace.Start.Changed) + 2)
		}
		return distance
	}
	var before system.Snapshot
	if m.before != nil {
		before = shiftedSnapshot(r.narrator.Show(m.before.step.Target), m.before.shift)
	}
	after := shiftedSnapshot(r.narrator.Show(m.step.Target), m.shift)
	distance += 2 * r.variablesApart(old.Changed, trace.ChangedVariables(before.Variables, after.Variables))
	sameLink := func(old, now Link) bool {
		return r.sameProcess(old.From, now.From) && r.sameProcess(old.To, now.To) &&
			slices.EqualFunc(old.Messages, now.Messages, values.Equal)
	}
	if !slices.EqualFunc(old.Links, trace.ChangedLinks(before.Messages, after.Messages), sameLink) {
		distance += 2
	}
	return distance
}

// variablesApart counts the variables that have other values in two lists, or are in
// only one.
func (r *replayer) variablesApart(old, now []system.Variable) int {
	type variableKey struct {
		process int
		name    string
	}
	nowValues := make(map[variableKey]system.Value, len(now))
	for _, v := range now {
		nowValues[variableKey{v.Process, v.Name}] = v.Value
	}
	apart := len(now)
	for _, v := range old {
		value, shared := nowValues[variableKey{r.processes[v.Process], v.Name}]
		if !shared {
			apart++
		} else if values.Equal(v.Value, value) {
			apart--
		}
	}
	return apart
}

func (r *replayer) closestFirst(matches []*match) []*match {
	if len(matches) < 2 {
		return matches
	}
	distances := make(map[*match]int, len(matches))
	for _, m := range matches {
		distances[m] = r.distance(m)
	}
	slices.SortStableFunc(matches, func(a, b *match) int { return distances[a] - distances[b] })
	return matches
}
