package gosystem

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// AnyObject is an Object of any state type.
type AnyObject interface {
	system.Object
	Name() string
	// Mistakes returns those in its declarations.
	Mistakes() error
	// Operations returns those declared so far.
	Operations() []*usercode.Operation
}

// An Object is a sequential specification whose state is the struct O.
type Object[O comparable] struct {
	name       string
	start      O
	codec      *packing.Codec[O]
	operations []*usercode.Operation
	effects    map[string]effect[O] // by name
	mistakes   []error
}

// An effect runs an operation once, and returns its result.
type effect[O comparable] func(state *O, args []system.Value, turn *usercode.Turn) *system.Value

// NewObject returns an object without operations.
func NewObject[O comparable](name string, start O) *Object[O] {
	codec, err := packing.NewCodec[O]()
	return &Object[O]{name: name, start: start, codec: codec, effects: map[string]effect[O]{}, mistakes: []error{err}}
}

func (o *Object[O]) Name() string                      { return o.name }
func (o *Object[O]) Mistakes() error                   { return errors.Join(o.mistakes...) }
func (o *Object[O]) Operations() []*usercode.Operation { return o.operations }

func (o *Object[O]) Starts(_ context.Context, add func(system.Outcome) error) error {
	return add(system.Outcome{State: o.codec.Fields(o.start)})
}

func (o *Object[O]) Apply(
	ctx context.Context, state []system.Binding, operation string, args []system.Value, add func(system.Outcome) error,
) error {
	before, err := o.codec.FromFields(state)
	if err != nil {
		return err
	}
	turn, added := usercode.NewTurn(0, nil), 0
	return usercode.Isolate(func() error {
		for more := true; more && ctx.Err() == nil; more = turn.Advance() {
			after, outcome := before, system.Outcome{}
			turn.Rewind()
			outcome.Problem = turn.Attempt(func() { outcome.Result = o.effects[operation](&after, args, &turn) })
			if added == usercode.MaxBranches {
				return errTooManySuccessors
			}
			if turn.Dropped() {
				continue
			}
			outcome.State = o.codec.Fields(after)
			if err := add(outcome); err != nil {
				return err
			}
			added++
		}
		return ctx.Err()
	})
}

// A box makes a struct of an argument or a result.
type box[T comparable] struct{ value T }

// An Operation records the calls of one operation.
type Operation[A, R comparable] struct {
	usercode.Operation
	argument *packing.Codec[box[A]]
	result   *packing.Codec[box[R]]
}

// NewOperation adds an operation to an object.
func NewOperation[O, A, R comparable](
	o *Object[O], name string, apply func(*O, A, *usercode.Turn) R, at system.Position,
) *Operation[A, R] {
	op := &Operation[A, R]{}
	var badArgument, badResult error
	op.argument, badArgument = packing.NewCodec[box[A]]()
	op.result, badResult = packing.NewCodec[box[R]]()
	if err := errors.Join(badArgument, badResult); err != nil {
		o.mistakes = append(o.mistakes, usercode.ErrorAt(at, "in the argument or the result of %s: %v", name, err))
	}
	if apply == nil {
		o.mistakes = append(o.mistakes, usercode.ErrorAt(at, "%s needs a function", name))
	}
	if o.effects[name] != nil {
		o.mistakes = append(o.mistakes, usercode.ErrorAt(at, "%s already has an operation %s", o.name, name))
	}
	op.Operation = usercode.Operation{Object: o.name, Name: name, Show: op.show}
	o.operations = append(o.operations, &op.Operation)
	o.effects[name] = func(state *O, args []system.Value, turn *usercode.Turn) *system.Value {
		var argument box[A]
		for _, given := range args {
			// It cannot fail, since the same codec has shown the value.
			argument, _ = op.argument.FromFields([]system.Binding{{Name: "value", Value: given}})
		}
		result := make([]uint64, op.result.Words())
		op.result.Pack(box[R]{apply(state, argument.value, turn)}, result)
		return op.show(true, result)
	}
	return op
}

func (op *Operation[A, R]) show(responds bool, value []uint64) *system.Value {
	switch {
	case len(value) == 0:
		return nil
	case responds:
		return &op.result.Show(value, nil)[0].Value
	}
	return &op.argument.Show(value, nil)[0].Value
}

// Invoke is model.Operation.Invoke.
func (op *Operation[A, R]) Invoke(turn *usercode.Turn, argument A) {
	op.argument.Pack(box[A]{argument}, turn.Call(&op.Operation, false, op.argument.Words()))
}

// Respond is model.Operation.Respond.
func (op *Operation[A, R]) Respond(turn *usercode.Turn, result R) {
	op.result.Pack(box[R]{result}, turn.Call(&op.Operation, true, op.result.Words()))
}

// bindObjects lists the operations of the objects, so that a call can be packed with the index of its own.
func (m *model[S]) bindObjects(declared *Declarations[S]) error {
	m.objects = map[int]AnyObject{}
	var mistakes []error
	named := map[string]AnyObject{}
	for property := range m.info.Properties {
		object := declared.Objects[property]
		if object == nil {
			continue
		}
		m.objects[property] = object
		if other := named[object.Name()]; other == nil {
			m.operations = append(m.operations, object.Operations()...)
			mistakes = append(mistakes, object.Mistakes())
		} else if other != object {
			at := m.info.Properties[property].At
			mistakes = append(mistakes, usercode.ErrorAt(at, "two objects are named %s", object.Name()))
		}
		named[object.Name()] = object
	}
	return errors.Join(mistakes...)
}

// A packed call is callHeader words, and then its value: its process, its operation, whether it
// responds, and the length of the value.
const callHeader = 4

// appendCalls packs the calls that a turn has made on the objects that the model declares Linearizable.
func (m *model[S]) appendCalls(packed []uint64, process int, turn *usercode.Turn) []uint64 {
	for _, call := range turn.Calls() {
		operation := slices.Index(m.operations, call.Operation)
		if operation < 0 {
			continue
		}
		responds := uint64(system.BoolValue(call.Responds).Int)
		packed = append(packed, uint64(process), uint64(operation), responds, uint64(len(call.Value)))
		packed = append(packed, call.Value...)
	}
	return packed
}

// DecodeCalls is that of system.CallDecoder.
func (m *model[S]) DecodeCalls(packed []uint64) (calls []system.Call) {
	for len(packed) > 0 {
		operation, end := m.operations[packed[1]], callHeader+packed[3]
		call := system.Call{
			Process: int(packed[0]), Object: operation.Object, Operation: operation.Name, Responds: packed[2] != 0,
		}
		value := operation.Show(call.Responds, packed[callHeader:end])
		if call.Responds {
			call.Result = value
		} else if value != nil {
			call.Args = []system.Value{*value}
		}
		calls, packed = append(calls, call), packed[end:]
	}
	return calls
}
