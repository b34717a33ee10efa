package machine

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// Schema is that of system.Loggable.
func (s *specSystem) Schema() *system.Schema { return inspect.Schema(s.layout) }

// Unbounded is that of system.Loggable.
func (s *specSystem) Unbounded() (system.Loggable, error) {
	if len(s.layout.Spec.Bounds) == 0 {
		return s, nil
	}
	in := *s.layout.Instance
	in.Spec = new(*in.Spec)
	in.Spec.Bounds = nil
	unbounded, err := laidOut(s.ctx, s.checked, &in, s.info.Sizes)
	if err != nil {
		return nil, err
	}
	return unbounded, nil
}

// A logWorker reads the notes of a worker's edges without making labels of them, since those would pile up.
type logWorker struct {
	worker *worker
	reader *encode.Reader

	steps []system.Transition
	// What the steps point into. The notes of step i end at ends[i].
	movers []*system.Mover
	notes  []uint64
	ends   []int
}

// LogWorker is what system.LogWorkerOf calls.
func (p *program) LogWorker() (system.LogWorker, error) {
	w, err := p.worker()
	if err != nil {
		return nil, err
	}
	return &logWorker{
		worker: w,
		reader: encode.NewReader(p.layout.Instance.Within(context.Background()).Emitter()),
	}, nil
}

// overLimit stands for all the steps of a state that were given up.
var overLimit = system.Transition{Failed: true, Property: system.LimitReached}

func (o *logWorker) Starts(ctx context.Context, yield func(*system.Transition) bool) error {
	err := o.worker.starts(ctx, func() (bool, error) {
		if err := o.readSteps(); err != nil {
			return false, err
		}
		for _, step := range o.steps {
			step.Movers = nil
			more := yield(&step)
			if !more {
				return false, nil
			}
		}
		return true, nil
	})
	if errors.Is(err, wasm.ErrTooMuch) {
		yield(new(overLimit))
		return nil
	}
	return err
}

func (o *logWorker) Expand(ctx context.Context, state system.State) ([]uint64, []system.Transition, error) {
	w := o.worker
	err := w.successorsOf(ctx, state)
	if errors.Is(err, wasm.ErrTooMuch) {
		return make([]uint64, w.info.AtomWords()), []system.Transition{overLimit}, nil
	} else if err != nil {
		return nil, nil, err
	}
	err = o.readSteps()
	return w.edges.Facts[:w.info.AtomWords()], o.steps, err
}

// readSteps makes the steps from the worker's edges.
func (o *logWorker) readSteps() error {
	w := o.worker
	o.steps, o.movers, o.notes, o.ends = o.steps[:0], o.movers[:0], o.notes[:0], o.ends[:0]
	for edge := range int(w.edges.Ends[0]) {
		notes, found := w.notes.take(edge)
		if found&(impossible|cut) != 0 {
			continue
		}
		var step system.Transition
		if found&aborted == 0 {
			step.Target = w.edges.Targets[edge*w.layout.TargetWords:][:w.layout.Words]
		}
		first := len(o.movers)
		for event, args := range w.each(notes) {
			if event.Kind == lower.Outgrew {
				return w.outgrown(event.Size)
			}
			o.apply(&step, event, args)
		}
		step.Movers = o.movers[first:]
		o.notes = append(o.notes, notes...)
		o.steps, o.ends = append(o.steps, step), append(o.ends, len(o.notes))
	}
	return nil
}

func (o *logWorker) apply(step *system.Transition, event *lower.Event, args []uint64) {
	switch event.Kind {
	case lower.Moved:
		o.movers = append(o.movers, &event.Mover)
	case lower.Shifted:
		step.Shift = event.Value(o.reader, args, 0).Int
	case lower.Sent:
		if lower.Deliveries[event.Value(o.reader, args, 0).Int] == system.Lost {
			step.Lost++
		}
	case lower.Duplicated:
		step.Mishaps++
	case lower.Crashed:
		step.Mishaps++
		if mover := o.movers[len(o.movers)-1]; mover.Kind != system.Crashes {
			step.Crashed = append(step.Crashed, mover.Process)
		}
	case lower.Failed:
		step.Failed, step.Property = true, event.Property
	case lower.Erred, lower.Clashed:
		step.Failed, step.Property = true, system.RunTimeError
	case lower.Overflowed:
		// A step that has broken a property is ruled out, however it would have gone on.
		if !step.Failed {
			step.Failed, step.Property = true, system.LimitReached
		}
	}
}

func (o *logWorker) Arguments(step, mover int) (arguments []system.Binding) {
	first, moved := 0, -1
	if step > 0 {
		first = o.ends[step-1]
	}
	for event, args := range o.worker.each(o.notes[first:o.ends[step]]) {
		switch {
		case event.Kind == lower.Moved:
			moved++
		case moved != mover:
		case event.Kind == lower.Argument:
			arguments = append(arguments, system.Binding{Name: event.Name, Value: event.Value(o.reader, args, 1)})
		case event.Kind == lower.Received:
			message := event.Value(o.reader, args, 1)
			for i, field := range message.Items {
				arguments = append(arguments, system.Binding{Name: message.Keys[i].Name, Value: field})
			}
			if !slices.ContainsFunc(
				message.Keys,
				func(key system.Value) bool { return key.Name == system.SenderParam },
			) {
				sender := system.Value{Kind: system.Symbol, Name: o.worker.info.Processes[event.From]}
				arguments = append(arguments, system.Binding{Name: system.SenderParam, Value: sender})
			}
		}
	}
	return arguments
}

func (o *logWorker) Value(state system.State, variable int) system.Value {
	v := o.worker.layout.Variables[variable]
	return o.reader.Read(v.Encoding, encode.Code{Words: state, Offset: v.Offset}, v.Decl.Type)
}

func (o *logWorker) Waiting(state system.State, link int) int {
	k := o.worker.layout.Links[link]
	return k.Slot.UsedIn(encode.Code{Words: state, Offset: k.Offset}, k.Width)
}
