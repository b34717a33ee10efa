package inclusion

import (
	"context"
	"slices"

	"github.com/mc/mc/model/system"
)

// mostPossible is how many other steps of the abstract system a counterexample lists.
const mostPossible = 8

// A visit is a state that the abstract system could be in, with a shortest way there.
type visit struct {
	*node
	parent *visit
	step   int // as in system.AbstractStep
	depth  int
}

// compare follows the values that the mapping has in each state of a run, of which the last cannot be followed.
func (a *abstract) compare(ctx context.Context, observed [][]system.Value) (*system.Refinement, error) {
	last := len(observed) - 1
	r := &system.Refinement{
		Abstract: a.name, Processes: a.system.Info().Processes, After: bindings(a.variables, observed[last]),
	}
	if last > 0 {
		r.Before = bindings(a.variables, observed[last-1])
	}
	visits, err := a.visits(ctx, observed)
	if err != nil || len(visits) == 0 {
		return nil, err
	}
	r.Run, err = a.runTo(ctx, visits[0])
	if err != nil {
		return nil, err
	}
	listed := map[int]bool{}
	for _, v := range visits {
		// The order of next depends on timing, so the steps are listed in the narrator's.
		isNew := func(target *node) bool { return target.observation != v.observation && !listed[target.observation] }
		if len(r.Possible) < mostPossible && slices.ContainsFunc(v.next, isNew) {
			if err := a.listPossible(ctx, r, v, last, listed); err != nil {
				return nil, err
			}
		}
		for _, target := range v.next {
			if isNew(target) {
				listed[target.observation] = true
			}
		}
	}
	r.MorePossible = len(listed) - len(r.Possible)
	return r, nil
}

// visits returns the states that the abstract system could be in before the last step, the nearest first.
func (a *abstract) visits(ctx context.Context, observed [][]system.Value) ([]*visit, error) {
	start, err := a.expanded(ctx, origin)
	visits := []*visit{{node: start}}
	for step := 0; step < len(observed)-1 && len(visits) > 0 && err == nil; step++ {
		if observation := a.observation(observed[step]); observation != visits[0].observation {
			visits, err = a.visitsAfter(ctx, visits, step, observation)
		}
	}
	return visits, err
}

// visitsAfter takes one observed step, and any hidden ones. It merges two queues that ascend by depth.
func (a *abstract) visitsAfter(ctx context.Context, before []*visit, step, observation int) ([]*visit, error) {
	var visits []*visit
	seen := map[*node]bool{}
	for done := 0; len(before) > 0 || done < len(visits); {
		var from *visit
		if done == len(visits) || len(before) > 0 && before[0].depth <= visits[done].depth {
			from, before = before[0], before[1:]
		} else {
			from = visits[done]
			done++
		}
		if _, err := a.expanded(ctx, from.state); err != nil {
			return nil, err
		}
		for _, target := range from.with(observation) {
			if !seen[target] {
				seen[target] = true
				visits = append(visits, &visit{target, from, step, from.depth + 1})
			}
		}
	}
	return visits, ctx.Err()
}

// runTo tells the steps that lead to a visit.
func (a *abstract) runTo(ctx context.Context, end *visit) ([]system.AbstractStep, error) {
	var path []*visit
	for v := end; v.parent != nil; v = v.parent {
		path = append(path, v)
	}
	run := make([]system.AbstractStep, len(path))
	slices.Reverse(path)
	var before []system.Binding
	var shift int64
	for i, v := range path {
		target := WordsOf(nil, v.state)
		err := a.tell(ctx, v.parent.node, func(step system.Step) bool {
			found := slices.Equal(step.Target, target) && !step.Label.Cut
			if found {
				run[i].Moves, shift = step.Moves, shift+step.Shift
			}
			return !found
		})
		if err != nil {
			return nil, err
		}
		var after []system.Binding
		for _, variable := range a.narrator.Show(target).Variables {
			path := variable.Path(a.system.Info())
			after = append(after, system.Binding{Name: path, Value: variable.Value.Shifted(shift)})
		}
		run[i].Step, run[i].Hidden = v.step, v.observation == v.parent.observation
		run[i].Changed, before = changed(before, after), after
	}
	// The nearest visit is no hidden step's target, so an observed step follows each hidden one.
	for i := len(run) - 2; i >= 0; i-- {
		if run[i].Hidden {
			run[i].Step = run[i+1].Step
		}
	}
	return run, nil
}

// listPossible adds the steps from a visit to observations that are not listed yet, as far as there is room.
func (a *abstract) listPossible(
	ctx context.Context, r *system.Refinement, from *visit, last int, listed map[int]bool,
) error {
	return a.tell(ctx, from.node, func(step system.Step) bool {
		if step.Target == nil || step.Label.Cut {
			return true
		}
		values, _ := a.mapped(step.Target) // it did not fail for this state before
		if observation := a.observation(values); observation != from.observation && !listed[observation] {
			listed[observation] = true
			changes := changed(r.Before, bindings(a.variables, values))
			r.Possible = append(r.Possible, system.AbstractStep{Step: last, Moves: step.Moves, Changed: changes})
		}
		return len(r.Possible) < mostPossible
	})
}
