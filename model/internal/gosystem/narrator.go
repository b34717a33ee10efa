package gosystem

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A narrator listens to a worker that watches every call.
type narrator[S comparable] struct {
	*goSystem[S]
	worker        *worker[S]
	edges, failed []system.Step // heard since the last call of forget
}

// narratedRuns is how often a step must come out the same before it is told.
const narratedRuns = 8

func (s *goSystem[S]) Narrator() (system.Narrator, error) { return s.newNarrator() }

func (s *goSystem[S]) newNarrator() (*narrator[S], error) {
	properties := slices.Sorted(maps.Keys(s.stepInvariants))
	program, err := s.open(system.View{Properties: properties, Messages: true, Picks: true})
	if err != nil {
		return nil, err
	}
	n := &narrator[S]{goSystem: s, worker: newWorker(program)}
	n.worker.eval.careful = true
	n.worker.out.listen = n.hear
	return n, nil
}

// Close has nothing to release, since each call runs on a goroutine of its own.
func (n *narrator[S]) Close() {}

func (n *narrator[S]) hear(movers []int, target system.State, cut bool, problems []system.Problem) {
	step := system.Step{Target: slices.Clone(target), Label: n.worker.out.labeller.label(movers, cut)}
	step.Problems = append(step.Problems, problems...)
	for _, index := range movers {
		b := &n.worker.branches.list[index]
		move := b.move()
		move.Calls = n.DecodeCalls(b.calls)
		step.Moves = append(step.Moves, move)
	}
	if target == nil {
		n.failed = append(n.failed, step)
	} else {
		n.edges = append(n.edges, step)
	}
}

func (n *narrator[S]) forget() { n.edges, n.failed = nil, nil }

func (n *narrator[S]) heard() []system.Step { return append(n.edges, n.failed...) }

func (n *narrator[S]) Starts(ctx context.Context, into system.State, yield func(system.Step) bool) error {
	// Yield may call this narrator, so another one lists the starts.
	lister, err := n.newNarrator()
	if err != nil {
		return err
	}
	w := lister.worker
	if into != nil {
		var pinned packing.Cell[S]
		n.packing.Unpack(into, pinned.Bytes())
		w.pinned = pinned.Bytes()
	}
	elsewhere := func(b branch) bool { return b.problem != nil || !slices.Equal(w.branches.target(&b), into) }
	return w.start(ctx, func() bool {
		if into != nil {
			w.branches.list = slices.DeleteFunc(w.branches.list, elsewhere)
		}
		lister.forget()
		w.addStarts()
		for _, step := range lister.heard() {
			more := yield(step)
			if !more {
				return false
			}
		}
		return true
	})
}

func (n *narrator[S]) TellStart(ctx context.Context, choose func(ways int64) int64) (*system.Step, error) {
	n.forget()
	if _, err := n.worker.ChooseStart(ctx, choose); err != nil {
		return nil, err
	}
	if steps := n.heard(); len(steps) > 0 {
		return &steps[0], nil
	}
	return nil, nil
}

func (n *narrator[S]) Steps(ctx context.Context, state system.State) ([]system.Step, system.Status, error) {
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	n.forget()
	err := usercode.Isolate(func() error { return n.worker.expandRepeatedly(ctx, state, narratedRuns) })
	if err != nil {
		return nil, 0, err
	}
	return n.heard(), n.worker.out.status, nil
}

func (n *narrator[S]) variablesOf(state *S) []system.Variable {
	return n.state.Variables(reflect.ValueOf(state).Elem(), n.info.Processes)
}

func (n *narrator[S]) Show(state system.State) system.Snapshot {
	return system.Snapshot{Variables: n.variablesOf(n.worker.eval.unpackNext(state))}
}

func (n *narrator[S]) Restore(snapshot system.Snapshot) (system.State, error) {
	w := n.worker
	w.eval.next = packing.Cell[S]{}
	next := &w.eval.next.State
	if count := len(n.variablesOf(next)); len(snapshot.Variables) != count || len(snapshot.Messages) > 0 {
		return nil, fmt.Errorf("a state of %s has %d variables and no messages", n.info.Name, count)
	}
	if err := n.state.SetVariables(reflect.ValueOf(next).Elem(), n.info.Processes, snapshot.Variables); err != nil {
		return nil, err
	}
	state := make(system.State, n.words)
	w.limiter.err = nil
	problem := w.checkAndPack(nil, state, system.Position{})
	if problem != nil {
		return nil, errors.New(problem.Message)
	}
	return state, w.limiter.err
}

func (n *narrator[S]) Judge(state system.State, atom system.AtomID) (bool, []system.Reason, *system.Problem) {
	eval := &n.worker.eval
	eval.load(state)
	var holds bool
	var problem *system.Problem
	err := usercode.Isolate(func() error {
		holds, problem = eval.test(n.atoms[atom], &eval.source.State)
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

func (n *narrator[S]) Evaluate(system.State, string) (system.Value, error) {
	return system.Value{}, errors.New("a model written in Go evaluates no expressions")
}

// Glossary counts every variable as picked, since a start may be any function. It has
// no members, since the arguments of actions are integers.
func (n *narrator[S]) Glossary() system.Glossary {
	g := system.Glossary{
		Actions:   map[int]map[string][]string{},
		Variables: map[string]bool{},
		Members:   map[string]bool{},
	}
	for _, rule := range n.rules {
		process, action := rule.Mover.Process, rule.Mover.Action
		if g.Actions[process] == nil {
			g.Actions[process] = map[string][]string{}
		}
		params := g.Actions[process][action]
		for _, arg := range rule.Args {
			params = append(params, arg.Name)
		}
		g.Actions[process][action] = params
	}
	for _, variable := range n.variablesOf(new(S)) {
		g.Variables[variable.Path(&n.info)] = true
	}
	return g
}
