package model

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/mc/mc/model/system"
)

// A goNarrator listens to a worker that watches every call.
type goNarrator[S comparable] struct {
	*goWorker[S]
	edges, failed []system.Step
}

// narratedRuns is how often a step must come out the same before it is told.
const narratedRuns = 8

func (s *goSystem[S]) Narrator() (system.Narrator, error) {
	view := system.View{Labels: true, Mail: true, Picks: true}
	for index := range s.steps {
		view.Properties = append(view.Properties, index)
	}
	slices.Sort(view.Properties)
	program, err := s.open(view)
	if err != nil {
		return nil, err
	}
	n := &goNarrator[S]{goWorker: s.worker(program)}
	n.careful, n.tell = true, n.hear
	return n, nil
}

func (n *goNarrator[S]) hear(movers []int, target system.State, cut bool, problems []system.Problem) {
	step := system.Step{Target: slices.Clone(target), Label: n.label(movers, cut)}
	step.Problems = append(step.Problems, problems...)
	for _, index := range movers {
		step.Moves = append(step.Moves, n.move(&n.branches[index]))
	}
	if target == nil {
		n.failed = append(n.failed, step)
	} else {
		n.edges = append(n.edges, step)
	}
}

func (n *goNarrator[S]) Starts(ctx context.Context, into system.State, yield func(system.Step) bool) error {
	// Yield may call this narrator, so another one lists the starts.
	other, err := n.Narrator()
	if err != nil {
		return err
	}
	lister := other.(*goNarrator[S])
	if into != nil {
		var only cell[S]
		n.packing.unpack(into, only.bytes())
		lister.only = only.bytes()
	}
	return lister.start(ctx, func() bool {
		if into != nil {
			lister.branches = slices.DeleteFunc(lister.branches, func(b branch) bool {
				return b.problem != nil || !slices.Equal(lister.target(&b), into)
			})
		}
		lister.edges, lister.failed = nil, nil
		lister.joinSingly()
		return !slices.ContainsFunc(append(lister.edges, lister.failed...), func(step system.Step) bool { return !yield(step) })
	})
}

func (n *goNarrator[S]) Steps(ctx context.Context, state system.State) ([]system.Step, system.Status, error) {
	n.edges, n.failed = nil, nil
	if err := n.expandAgreeing(ctx, state, narratedRuns); err != nil {
		return nil, 0, err
	}
	return append(n.edges, n.failed...), n.status, nil
}

func (n *goNarrator[S]) parts() []part {
	return partsOf(reflect.ValueOf(&n.next.state).Elem(), n.info.Processes)
}

func (n *goNarrator[S]) Show(state system.State) system.Snapshot {
	n.unpackNext(state)
	var snapshot system.Snapshot
	for _, part := range n.parts() {
		snapshot.Variables = append(snapshot.Variables, system.Variable{Process: part.process, Binding: system.Binding{Name: part.name, Value: n.shape.show(part.value)}})
	}
	return snapshot
}

func (n *goNarrator[S]) Restore(snapshot system.Snapshot) (system.State, error) {
	n.next = cell[S]{}
	parts := n.parts()
	if len(snapshot.Variables) != len(parts) || len(snapshot.Mail) > 0 {
		return nil, fmt.Errorf("a state of %s has %d variables and no mail", n.info.Name, len(parts))
	}
	for i, part := range parts {
		given := snapshot.Variables[i]
		n.shape.restore(part.value, given.Value)
		if given.Process != part.process || given.Name != part.name || n.shape.show(part.value).String() != given.Value.String() {
			return nil, fmt.Errorf("%s = %v does not fit the field %s", given.Name, given.Value, part.name)
		}
	}
	state := make(system.State, n.words)
	n.err = nil
	if problem := n.packClosely(nil, state, system.Position{}); problem != nil {
		return nil, errors.New(problem.Message)
	}
	return state, n.err
}

func (n *goNarrator[S]) Judge(state system.State, atom system.AtomID) (bool, []system.Reason, *system.Problem) {
	n.load(state)
	var holds bool
	var problem *system.Problem
	err := isolate(func() error {
		holds, problem = n.test(n.atoms[atom], &n.source.state)
		return nil
	})
	if err != nil {
		problem = &system.Problem{Property: system.RunTimeError, Message: err.Error()}
	}
	if holds || problem != nil {
		return holds, nil, problem
	}
	return false, []system.Reason{{Text: n.info.Atoms[atom].Text, At: n.info.Atoms[atom].At}}, nil
}

func (n *goNarrator[S]) Evaluate(system.State, string) (system.Value, error) {
	return system.Value{}, errors.New("a model written in Go evaluates no expressions")
}

// Glossary counts every variable as picked, since a start may be any function.
func (n *goNarrator[S]) Glossary() system.Glossary {
	g := system.Glossary{Actions: map[int]map[string][]string{}, Variables: map[string]bool{}, Members: map[string]bool{}}
	var addMembers func(system.Value)
	addMembers = func(v system.Value) {
		if v.Kind == system.Symbol {
			g.Members[v.Name] = true
		}
		for _, item := range v.Items {
			addMembers(item)
		}
	}
	for _, rule := range n.rules {
		if g.Actions[rule.mover.Process] == nil {
			g.Actions[rule.mover.Process] = map[string][]string{}
		}
		params := g.Actions[rule.mover.Process][rule.mover.Action]
		for _, arg := range rule.args {
			params = append(params, arg.Name)
			addMembers(arg.Value)
		}
		g.Actions[rule.mover.Process][rule.mover.Action] = params
	}
	for _, part := range n.parts() {
		g.Variables[system.Variable{Process: part.process, Binding: system.Binding{Name: part.name}}.Path(&n.info)] = true
	}
	return g
}
