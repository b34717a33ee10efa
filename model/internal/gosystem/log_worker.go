package gosystem

import (
	"context"
	"reflect"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/system"
)

// Schema is that of system.Loggable. No move is private, since what a function reads is not known.
func (s *goSystem[S]) Schema() *system.Schema {
	schema := &system.Schema{Variables: s.state.Schema(reflect.ValueOf(new(S)).Elem(), s.info.Processes)}
	number := &system.Type{Kind: system.Int}
	for _, rule := range s.rules {
		move := system.MoveType{Mover: rule.Mover}
		for _, arg := range rule.Args {
			move.Params = append(move.Params, system.Field{Name: arg.Name, Type: number})
		}
		schema.Moves = append(schema.Moves, move)
	}
	return schema
}

// Unbounded is that of system.Loggable.
func (s *goSystem[S]) Unbounded() (system.Loggable, error) {
	m := *s.model
	m.bounds = nil
	return m.laidOut(s.info.Sizes), nil
}

// A logWorker listens to a worker that watches every call.
type logWorker[S comparable] struct {
	worker *worker[S]
	shown  packing.Cell[S]
	view   func(variable int) system.Value // of shown

	steps []system.Transition
	// What the steps point into. The movers of step i begin at firsts[i].
	movers  []*system.Mover
	rules   []*RuleInfo
	firsts  []int
	targets []uint64
}

// LogWorker is what system.LogWorkerOf calls.
func (p *program[S]) LogWorker() (system.LogWorker, error) {
	w, err := p.Worker()
	if err != nil {
		return nil, err
	}
	o := &logWorker[S]{worker: w.(*worker[S])}
	o.view = p.state.Viewer(reflect.ValueOf(&o.shown.State).Elem(), p.info.Processes)
	o.worker.eval.careful = true
	o.worker.out.listen = o.hear
	return o, nil
}

func (o *logWorker[S]) hear(movers []int, target system.State, cut bool, problems []system.Problem) {
	if cut {
		return
	}
	var step system.Transition
	if target != nil {
		o.targets = append(o.targets, target...)
		step.Target = o.targets[len(o.targets)-len(target):]
	}
	if len(problems) > 0 {
		step.Failed, step.Property = true, problems[0].Property
	}
	first := len(o.movers)
	for _, index := range movers {
		if b := &o.worker.branches.list[index]; !b.isStart() {
			o.movers, o.rules = append(o.movers, &b.rule.Mover), append(o.rules, b.rule)
		}
	}
	step.Movers = o.movers[first:]
	o.steps, o.firsts = append(o.steps, step), append(o.firsts, first)
}

func (o *logWorker[S]) forget() {
	o.steps, o.movers, o.rules, o.firsts = o.steps[:0], o.movers[:0], o.rules[:0], o.firsts[:0]
	o.targets = o.targets[:0]
}

func (o *logWorker[S]) Starts(ctx context.Context, yield func(*system.Transition) bool) error {
	o.forget()
	return o.worker.Start(ctx, func(*system.Batch) bool {
		defer o.forget()
		for i := range o.steps {
			more := yield(&o.steps[i])
			if !more {
				return false
			}
		}
		return true
	})
}

func (o *logWorker[S]) Expand(ctx context.Context, state system.State) ([]uint64, []system.Transition, error) {
	w := o.worker
	o.forget()
	err := w.runner.Run(func() error {
		w.clearBatch()
		w.expand(ctx, state)
		return w.limiter.err
	})
	if err != nil {
		return nil, nil, err
	}
	return w.out.batch.Atoms, o.steps, nil
}

func (o *logWorker[S]) Arguments(step, mover int) []system.Binding {
	return o.rules[o.firsts[step]+mover].Args
}

func (o *logWorker[S]) Value(state system.State, variable int) system.Value {
	o.worker.packing.Unpack(state, o.shown.Bytes())
	return o.view(variable)
}

// Waiting is never called, since a Go model has no links.
func (o *logWorker[S]) Waiting(system.State, int) int { return 0 }
