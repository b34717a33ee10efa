package machine

import (
	"cmp"
	"context"
	"slices"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// An object runs the ops of a declared one. They are the actions of a system of their own, so they
// mean what any move does. Its narrator is released when it is collected.
type object struct {
	decl     *typed.Object
	system   system.System
	narrator system.Narrator
}

func (s *specSystem) object(ctx context.Context, decl *typed.Object, in *instance.Instance) (*object, error) {
	// Its states are never stored, so the first, roomy layout will do.
	sys, err := laidOut(ctx, s.checked, in, nil)
	if err != nil {
		return nil, err
	}
	return &object{decl: decl, system: sys.within(s.ctx)}, nil
}

// narrate runs work on the narrator, and again in a wider layout for as long as it outgrows one.
func (o *object) narrate(work func(system.Narrator) error) error {
	_, err := system.Fit(o.system, func(sys system.System) (err error) {
		if sys != o.system {
			o.narrator.Close()
			o.system, o.narrator = sys, nil
		}
		if o.narrator == nil {
			o.narrator, err = sys.Narrator()
		}
		if err != nil {
			return err
		}
		return work(o.narrator)
	})
	return err
}

func (o *object) Starts(ctx context.Context, add func(system.Outcome) error) error {
	return o.narrate(func(n system.Narrator) error {
		var failure error
		err := n.Starts(ctx, nil, func(step system.Step) bool {
			failure = add(o.outcome(step, nil))
			return failure == nil
		})
		return cmp.Or(failure, err)
	})
}

func (o *object) Apply(
	ctx context.Context, state []system.Binding, operation string, args []system.Value, add func(system.Outcome) error,
) error {
	op := o.decl.Operation(operation)
	return o.narrate(func(n system.Narrator) error {
		source, err := n.Restore(o.calling(op, state, args))
		if err != nil {
			return err
		}
		// The sets that these steps go into, and the search, need room too.
		steps, _, err := n.Steps(system.WithMemory(ctx, system.Memory(ctx)/3), source)
		for i := 0; i < len(steps) && err == nil; i++ {
			err = add(o.outcome(steps[i], op.Returned))
		}
		return err
	})
}

// calling returns the state in which just the action of one op is enabled.
func (o *object) calling(op *typed.Operation, state []system.Binding, args []system.Value) (shown system.Snapshot) {
	for i, decl := range o.decl.Spec.Top.Vars {
		binding := system.Binding{Name: decl.Name}
		if i < len(state) {
			binding = state[i]
		} else if decl == op.Arguments {
			binding.Value = system.Value{Kind: system.Record, Items: args}
		}
		shown.Variables = append(shown.Variables, system.Variable{Process: system.TopLevel, Binding: binding})
	}
	return shown
}

// outcome reads a step of the object's system. The variable that holds the result may be nil.
func (o *object) outcome(step system.Step, returned *typed.Var) (outcome system.Outcome) {
	if step.Target == nil {
		return system.Outcome{Problem: &step.Problems[0]}
	}
	variables := o.narrator.Show(step.Target).Variables
	for _, v := range variables[:len(o.decl.Vars)] {
		outcome.State = append(outcome.State, v.Binding)
	}
	if returned != nil {
		outcome.Result = &variables[slices.Index(o.decl.Spec.Top.Vars, returned)].Value.Items[0]
	}
	return outcome
}
