package properties

import (
	"reflect"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// labelsOf returns the labels of a complete graph. Those from a checkpoint may lack
// their shifts and have only the names of their classes, so the narrator tells one
// edge of each again.
func (c *checker) labelsOf(g *explorer.Graph) ([]system.Label, error) {
	labels := g.Labels()
	doubtful := func(l system.Label) bool { return l.Dated() || l.HasNamedClass() }
	if g.Resumed == 0 || !slices.ContainsFunc(labels, doubtful) {
		return labels, nil
	}
	renewed := make([]bool, len(labels))
	for state := range explorer.ID(g.Len()) {
		if state%(1<<16) == 0 && c.ctx.Err() != nil {
			return nil, c.ctx.Err()
		}
		first, end := g.Edges(state)
		var steps []system.Step
		for edge := first; edge < end; edge++ {
			id := g.Label(edge)
			if renewed[id] {
				continue
			}
			if steps == nil {
				var err error
				steps, _, err = c.narrator.Steps(c.ctx, g.State(state))
				if err != nil {
					return nil, err
				}
			}
			if len(steps) < end-first {
				return nil, disagreement("a saved state has lost a step")
			}
			label, told := &labels[id], steps[edge-first].Label
			label.Enables, label.Takes, label.Owes, label.Shift = told.Enables, told.Takes, told.Owes, told.Shift
			renewed[id] = true
		}
	}
	return labels, nil
}

// pastEpochRange is the result for a claim whose run gave system.ErrEpochRange. With int
// in the place of epoch that run would have met a limit, so it refutes nothing.
func (c *checker) pastEpochRange(claim int) Result {
	delete(c.refuted, claim)
	return Result{Reason: system.ErrEpochRange.Error()}
}

// driftMayBeUndone reports whether a loop is fair only if the epochs go on rising or
// falling, while draws could bring them back. A scheduler that cannot steer the draws
// may then meet each epoch again and again, and have to be fair to it.
func driftMayBeUndone(trace *counterexamples.Trace, labels []system.Label) bool {
	some := func(test func(system.Label) bool) bool { return slices.ContainsFunc(labels, test) }
	draws := func(l system.Label) bool {
		return slices.ContainsFunc(l.Picks, func(pick system.Pick) bool { return pick.Random })
	}
	rises := func(l system.Label) bool { return l.Shift > 0 && len(l.Movers) > 0 }
	falls := func(l system.Label) bool { return l.Shift < 0 && len(l.Movers) > 0 }
	return some(system.Label.Dated) && some(draws) && some(rises) && some(falls) && drifts(trace)
}

// drifts reports whether a trace ends in a loop that shifts the epochs.
func drifts(trace *counterexamples.Trace) bool {
	if trace == nil || trace.Ending != counterexamples.Loops {
		return false
	}
	var entry, last system.Snapshot
	for i, state := range trace.States() {
		last = state
		if i == trace.Loop {
			entry = last
		}
	}
	return !reflect.DeepEqual(entry, last)
}
