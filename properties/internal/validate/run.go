package validate

import (
	"context"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// pathTo returns a node for each state of the run to one, as far back as that is kept.
func pathTo(node *inclusion.Node) (path []*inclusion.Node) {
	for ; node != nil; node = node.Parent {
		if node.Step != inclusion.NoStep || node.Parent == nil {
			path = append(path, node)
		}
	}
	slices.Reverse(path)
	return path
}

// traceOf tells the run along a path, and then some more steps. It may tell only the end.
func (v *validation) traceOf(
	path []*inclusion.Node, more []system.Step, finding counterexamples.Finding,
) (*counterexamples.Trace, error) {
	retracer := &v.plan.Retracer
	var run counterexamples.Run
	var err error
	why := "a longer run would take too much memory"
	if retracer.Abridge {
		why = "only a run that is saved to a file is kept whole"
	}
	if path[0].Depth == 0 {
		run, err = v.runAlong(retracer.Context, path, true)
		why = retracer.StopReason(err)
	}
	if why != "" {
		first := max(0, len(path)-1-counterexamples.EndSteps)
		run, err = v.runAlong(context.WithoutCancel(retracer.Context), path[first:], false)
		run.Omitted = counterexamples.Omission{Steps: path[0].Depth + first, Why: why}
	}
	if err != nil {
		return nil, err
	}
	run.Steps = append(run.Steps, more...)
	return retracer.Trace(run, finding)
}

// runAlong has the narrator take the steps of a path.
func (v *validation) runAlong(
	ctx context.Context,
	path []*inclusion.Node,
	fromStart bool,
) (counterexamples.Run, error) {
	at := v.pointOf(path[0])
	run := counterexamples.Run{First: at.state, Init: &system.Step{Target: at.state, Shift: at.shift}}
	if fromStart {
		err := v.narrator.Starts(ctx, at.state, func(step system.Step) bool {
			if step.Shift == at.shift {
				run.Init = &step
			}
			return step.Shift != at.shift || len(step.Problems) > 0
		})
		if err != nil {
			return run, err
		}
	}
	for _, node := range path[1:] {
		steps, _, err := v.narrator.Steps(ctx, at.state)
		if err != nil {
			return run, err
		}
		next := v.pointOf(node)
		leadsThere := func(s system.Step) bool {
			return slices.Equal(s.Target, next.state) && at.shift+s.Shift == next.shift
		}
		// A wider layout may have the steps in another order.
		i := node.Step
		if i >= len(steps) || !leadsThere(steps[i]) {
			i = slices.IndexFunc(steps, leadsThere)
		}
		if i < 0 {
			return run, retrace.Mismatch("step %d is missing", node.Depth)
		}
		steps[i].Label = system.Label{} // a trace has no use for it, and it is large
		run.Steps, at = append(run.Steps, steps[i]), next
	}
	return run, nil
}
