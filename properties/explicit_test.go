package properties_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mc/mc/model"
)

// An explicit system is a graph given state by state, with any labels at all.
type explicit struct {
	starts []uint64
	state  func(uint64) vertex
	labels []model.Label
	claims []model.Claim
	// represent, if set, is the system's symmetry, and ample its partial order:
	// the edges to follow from a state.
	represent func(uint64) uint64
	ample     func(uint64) []arc

	once sync.Once
	info model.Info
}

type vertex struct {
	atoms uint64
	arcs  []arc
}

type arc struct {
	to    uint64
	label int
}

const atomCount = 3

func (e *explicit) Info() *model.Info {
	e.once.Do(func() {
		e.info = model.Info{Name: "explicit", StateBytes: 8, Claims: e.claims, Processes: []string{"P"}}
		for i := range atomCount {
			e.info.Atoms = append(e.info.Atoms, model.Atom{Text: string(rune('a' + i))})
		}
	})
	return &e.info
}

func (e *explicit) status(v vertex) model.Status {
	status := model.Final | model.Stuck
	for _, a := range v.arcs {
		label := e.labels[a.label]
		status &^= model.Stuck
		if !label.Movers[0].Optional {
			status &^= model.Final
		}
		if label.Cut {
			status |= model.Cut
		}
	}
	return status
}

func (e *explicit) Open(view model.View) (model.Program, error) {
	view.Reduce.Symmetry = view.Reduce.Symmetry && e.represent != nil
	view.Reduce.Order = view.Reduce.Order && e.ample != nil
	return &expander{explicit: e, view: view}, nil
}

func (e *explicit) Narrator() (model.Narrator, error) { return e, nil }
func (e *explicit) Configurations(context.Context) (*model.Space, error) {
	return nil, errors.ErrUnsupported
}
func (e *explicit) Resize([]int) (model.System, error) { return e, nil }
func (e *explicit) Close()                             {}

func (e *explicit) Starts(_ context.Context, into model.State, yield func(model.Step) bool) error {
	for _, start := range e.starts {
		if (into == nil || into[0] == start) && !yield(model.Step{Target: model.State{start}}) {
			break
		}
	}
	return nil
}

func (e *explicit) Steps(_ context.Context, state model.State) ([]model.Step, model.Status, error) {
	v := e.state(state[0])
	var steps []model.Step
	for _, a := range v.arcs {
		label := e.labels[a.label]
		steps = append(steps, model.Step{Moves: []model.Move{{Mover: label.Movers[0]}}, Target: model.State{a.to}, Label: label})
	}
	return steps, e.status(v), nil
}

func (e *explicit) Show(state model.State) model.Snapshot {
	x := model.Binding{Name: "x", Value: model.IntValue(int64(state[0]))}
	return model.Snapshot{Variables: []model.Variable{{Process: model.TopLevel, Binding: x}}}
}

func (e *explicit) Restore(s model.Snapshot) (model.State, error) {
	return model.State{uint64(s.Variables[0].Value.Int)}, nil
}

func (e *explicit) Judge(state model.State, atom model.AtomID) (bool, []model.Reason, *model.Problem) {
	return e.state(state[0]).atoms>>atom&1 != 0, nil, nil
}

func (e *explicit) Evaluate(state model.State, expression string) (model.Value, error) {
	if expression != "x" {
		return model.Value{}, fmt.Errorf("unknown name %q", expression)
	}
	return model.IntValue(int64(state[0])), nil
}

// An expander is the Program of an explicit system, and each of its Workers.
type expander struct {
	*explicit
	view  model.View
	batch model.Batch
}

func (x *expander) Worker() (model.Worker, error) {
	return &expander{explicit: x.explicit, view: x.view}, nil
}
func (x *expander) Reductions() model.Reductions { return x.view.Reduce }
func (x *expander) Labels() []model.Label        { return append(slices.Clip(x.labels), model.Label{}) }
func (x *expander) Fired() []bool                { return nil }

func (x *expander) Represent(state model.State) error {
	if x.view.Reduce.Symmetry {
		state[0] = x.represent(state[0])
	}
	return nil
}

func (x *expander) Start(_ context.Context, yield func(*model.Batch) bool) error {
	b := &model.Batch{Ends: []uint32{uint32(len(x.starts))}, Status: []model.Status{0}, Atoms: []uint64{0}, Targets: slices.Clone(x.starts)}
	if x.view.Labels {
		b.Labels = slices.Repeat([]model.LabelID{model.LabelID(len(x.labels))}, len(x.starts))
	}
	yield(b)
	return nil
}

func (x *expander) Expand(_ context.Context, states []uint64) (*model.Batch, error) {
	b := &x.batch
	*b = model.Batch{Ends: b.Ends[:0], Status: b.Status[:0], Atoms: b.Atoms[:0], Targets: b.Targets[:0], Labels: b.Labels[:0]}
	for _, state := range states {
		v := x.state(state)
		b.Status, b.Atoms = append(b.Status, x.status(v)), append(b.Atoms, v.atoms)
		if x.view.Reduce.Order {
			v.arcs = x.ample(state)
		}
		for _, a := range v.arcs {
			if !x.labels[a.label].Cut {
				b.Transitions++
			}
			if x.view.Reduce.Symmetry {
				a.to = x.represent(a.to)
			}
			if x.view.Labels {
				b.Targets, b.Labels = append(b.Targets, a.to), append(b.Labels, model.LabelID(a.label))
			} else if a.to != state {
				b.Targets = append(b.Targets, a.to)
			}
		}
		b.Ends = append(b.Ends, uint32(len(b.Targets)))
	}
	return b, nil
}

// action returns the label of a step that enables and takes the classes.
func action(name string, classes ...model.Class) model.Label {
	return model.Label{Movers: []model.Mover{{Action: name, Kind: model.Acts}}, Enables: classes, Takes: classes}
}

func atom(id model.AtomID) *model.Formula { return &model.Formula{Op: model.Holds, Atom: id} }

func apply(op model.FormulaOp, args ...*model.Formula) *model.Formula {
	return &model.Formula{Op: op, Args: args}
}

func temporal(name string, f *model.Formula) model.Claim {
	return model.Claim{Name: name, Kind: model.Temporal, Formula: f}
}
