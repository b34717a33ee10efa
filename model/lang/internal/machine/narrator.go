package machine

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// A narrator decodes the notes of a program that records everything.
type narrator struct {
	*specSystem
	worker  *worker  // made on first use, since that compiles
	sampler *sampler // of that worker, made on first use
	decoder *inspect.Decoder
	// moveEngine finds out what is enabled, for the conditions that ask. It too is made on first use.
	moveEngine *wasm.Engine

	// The atoms that have proved too large to fold, and to explain.
	large       map[system.AtomID]*largeAtom
	unexplained map[system.AtomID]bool
}

func (s *specSystem) Narrator() (system.Narrator, error) {
	return &narrator{
		specSystem: s, decoder: inspect.NewDecoder(s.layout),
		large: map[system.AtomID]*largeAtom{}, unexplained: map[system.AtomID]bool{},
	}, nil
}

func (n *narrator) Close() {
	if n.worker != nil {
		n.worker.engine.Close()
	}
	if n.moveEngine != nil {
		n.moveEngine.Close()
	}
	for _, atom := range n.large {
		atom.close()
	}
}

func (n *narrator) ready(ctx context.Context) error {
	if n.worker != nil {
		return nil
	}
	p, err := n.narrationProgram(ctx)
	if err == nil {
		n.worker, err = p.worker()
	}
	return err
}

// tooMuch is the step that stands for all those of a state that were given up.
var tooMuch = system.Step{
	Moves: []system.Move{{Mover: system.Mover{Process: system.TopLevel, Action: system.SomeMove, Kind: system.Acts}}},
	Problems: []system.Problem{
		{Property: system.LimitReached, Message: "one step has too many choices, or loops too long"},
	},
	GivenUp: true,
}

// tell yields the worker's edges as steps. If into is not nil, it leaves out those
// with another target.
func (n *narrator) tell(ctx context.Context, source, into system.State, yield func(system.Step) bool) (bool, error) {
	w := n.worker
	for edge := range int(w.edges.Ends[0]) {
		if edge%1024 == 1023 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		target := w.edges.Targets[edge*n.layout.TargetWords:][:n.layout.Words]
		notes, found := w.notes.take(edge)
		for event := range w.each(notes) {
			if event.Kind == lower.Outgrew {
				return false, n.outgrown(event.Size)
			}
		}
		switch {
		case found&impossible != 0, found&cut != 0 && source == nil:
			continue
		case found&aborted != 0:
			target = nil
		case found&cut != 0:
			target = source
		}
		if into != nil && !slices.Equal(target, into) {
			continue
		}
		told := w.decode(notes)
		told.Target = slices.Clone(target)
		told.Label = w.labelOf(told)
		if target != nil {
			n.explainStepInvariants(source, &told.Step)
		}
		more := yield(told.Step)
		if !more {
			return false, nil
		}
	}
	return true, nil
}

// explainStepInvariants gives the reasons for those that a step breaks. The source of a start is nil.
func (n *narrator) explainStepInvariants(source system.State, step *system.Step) {
	for i := range step.Problems {
		problem := &step.Problems[i]
		if problem.Property < 0 || n.info.Properties[problem.Property].Kind != system.StepInvariant {
			continue
		}
		problem.Why = inspect.ExplainStep(n.layout, problem.Property, source, step.Target, step.Shift)
		if source == nil {
			problem.Message = "the start state breaks " + n.info.Properties[problem.Property].Name
		}
	}
}

func (n *narrator) Starts(ctx context.Context, into system.State, yield func(system.Step) bool) error {
	if err := n.ready(ctx); err != nil {
		return err
	}
	err := n.worker.starts(ctx, func() (bool, error) { return n.tell(ctx, nil, into, yield) })
	if !errors.Is(err, wasm.ErrTooMuch) {
		return err
	}
	if into == nil {
		yield(tooMuch)
	}
	return nil
}

// A step that is told takes about stepBytes. Those of one state may always take
// leastStepMemory, so that a small limit on states does not stop an ordinary trace.
const stepBytes, leastStepMemory = 1 << 10, 32 << 20

func (n *narrator) Steps(ctx context.Context, state system.State) ([]system.Step, system.Status, error) {
	return n.stepsAfter(ctx, state, func() error { return n.worker.successorsOf(ctx, state) })
}

// stepsAfter tells the edges of a state that expand has the worker compute.
func (n *narrator) stepsAfter(
	ctx context.Context, state system.State, expand func() error,
) ([]system.Step, system.Status, error) {
	err := errors.Join(ctx.Err(), n.ready(ctx))
	if err == nil {
		err = expand()
	}
	if errors.Is(err, wasm.ErrTooMuch) {
		return []system.Step{tooMuch}, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	n.worker.batch.Ends = n.worker.edges.Ends
	n.worker.readFacts()
	status := n.worker.batch.Status[0]
	var edges, failures []system.Step
	fits, err := n.tell(ctx, state, nil, func(step system.Step) bool {
		if step.Label.Cut {
			status |= system.Cut
		}
		if step.Target == nil {
			failures = append(failures, step)
		} else {
			edges = append(edges, step)
		}
		return int64(len(edges)+len(failures))*stepBytes <= max(system.Memory(ctx), leastStepMemory)
	})
	if !fits && err == nil {
		return nil, 0, &system.MemoryError{What: "listing the steps of one state"}
	}
	return append(edges, failures...), status, err
}

// StepInto is that of system.StepFinder.
func (n *narrator) StepInto(ctx context.Context, source, target system.State) (found *system.Step, err error) {
	if err := errors.Join(ctx.Err(), n.ready(ctx)); err != nil {
		return nil, err
	}
	if c := n.worker.combiner; c != nil {
		c.goal = target
		defer func() { c.goal = nil }()
	}
	switch err := n.worker.successorsOf(ctx, source); {
	case errors.Is(err, wasm.ErrTooMuch):
		return nil, nil
	case err != nil:
		return nil, err
	}
	_, err = n.tell(ctx, source, target, func(step system.Step) bool {
		if !step.Label.Cut {
			found = &step
		}
		return found == nil
	})
	return found, err
}

func (n *narrator) Glossary() system.Glossary { return inspect.Glossary(n.layout) }

func (n *narrator) Show(state system.State) system.Snapshot { return n.decoder.Show(state) }

func (n *narrator) Restore(shown system.Snapshot) (system.State, error) {
	state, size, err := inspect.Restore(n.layout, shown)
	if state == nil && err == nil {
		return nil, n.outgrown(size)
	}
	return state, err
}

func (n *narrator) Evaluate(state system.State, expression string) (system.Value, error) {
	e, err := n.checked.Expression(expression)
	if err != nil {
		return system.Value{}, err
	}
	var enabled inspect.Enabled
	if walk.Any(e, func(part *typed.Expr) bool { return part.Op == typed.Enabled }) {
		enabled, err = n.enabledIn(state)
		if err != nil {
			return system.Value{}, err
		}
	}
	result, problem := inspect.Evaluate(n.layout, state, enabled, e)
	if problem != nil {
		return system.Value{}, errors.New(problem.Message)
	}
	return result, nil
}
