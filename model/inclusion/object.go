package inclusion

import (
	"context"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mc/mc/model/system"
)

// An object is the other system of a linearizable property: a sequential object with some open calls.
// Invocations and responses are observed. In between, a call takes effect by a hidden step.
type object struct {
	name   string
	object system.Object
	sets   *Sets

	// Each of these is known by the hash of its spelling, which does not depend on when it was first met.
	states    table[[]system.Binding]
	calls     table[system.Call]
	results   table[result]
	outcomeOf map[[2]uint64]outcomes // by state and call

	room []byte // for a situation
}

// A table finds values by the hash of their spelling.
type table[T any] map[uint64]spelled[T]

type spelled[T any] struct {
	text  string
	value T
}

func (t table[T]) add(sets *Sets, text string, value T) (uint64, error) {
	hash := xxhash.Sum64String(text)
	entry, known := t[hash]
	switch {
	case !known:
		t[hash] = spelled[T]{text, value}
		sets.bytes += nodeBytes + 32*int64(len(text))
	case entry.text != text:
		return 0, fmt.Errorf("%q and %q have the same 64-bit hash, and cannot be told apart", text, entry.text)
	}
	return hash, nil
}

// A result is what an operation returns.
type result struct {
	operation string
	value     *system.Value
	text      string // from spellResult
}

// outcomes are the ways in which a call may take effect in one state.
type outcomes struct {
	list []outcome
	gap  *system.Problem
}

type outcome struct{ state, result uint64 }

func newObject(name string, sequential system.Object) *object {
	o := &object{
		name: name, object: sequential, outcomeOf: map[[2]uint64]outcomes{},
		states: table[[]system.Binding]{}, calls: table[system.Call]{}, results: table[result]{},
	}
	o.sets = New(o.takeEffect)
	return o
}

func spellResult(result *system.Value) string {
	if result == nil {
		return "nothing"
	}
	return "(" + result.String() + ")"
}

func (o *object) addResult(operation string, value *system.Value) (uint64, error) {
	text := spellResult(value)
	return o.results.add(o.sets, operation+" "+text, result{operation, value, text})
}

func (o *object) addState(state []system.Binding) (uint64, error) {
	return o.states.add(o.sets, spellBindings(state), state)
}

func (o *object) addCall(call system.Call) (uint64, error) {
	return o.calls.add(o.sets, call.Operation+"("+spell(call.Args)+")", call)
}

// addingTo returns a function that adds to the outcomes of an operation, until a limit is reached.
func (o *object) addingTo(ctx context.Context, added *outcomes, operation string) func(system.Outcome) error {
	o.sets.bytes += nodeBytes
	return func(each system.Outcome) error {
		if each.Problem != nil {
			added.gap = graver(added.gap, each.Problem)
			return ctx.Err()
		}
		state, err := o.addState(each.State)
		if err != nil {
			return err
		}
		result, err := o.addResult(operation, each.Result)
		if err != nil {
			return err
		}
		added.list = append(added.list, outcome{state, result})
		o.sets.bytes += 16
		return o.sets.poll(ctx, 0)
	}
}

func (o *object) starts(ctx context.Context) (added outcomes, err error) {
	err = o.object.Starts(ctx, o.addingTo(ctx, &added, ""))
	return added, err
}

func (o *object) apply(ctx context.Context, state, call uint64) (outcomes, error) {
	if known, found := o.outcomeOf[[2]uint64{state, call}]; found {
		return known, nil
	}
	invoked := o.calls[call].value
	var added outcomes
	add := o.addingTo(ctx, &added, invoked.Operation)
	err := o.object.Apply(ctx, o.states[state].value, invoked.Operation, invoked.Args, add)
	if err == nil {
		o.outcomeOf[[2]uint64{state, call}] = added
	}
	return added, err
}

// start returns the set before any call.
func (o *object) start(ctx context.Context) (*Set, error) {
	return o.sets.Close(ctx, func(to *Targets) error {
		starts, err := o.starts(ctx)
		if err == nil && len(starts.list) == 0 && starts.gap == nil {
			return noStart(o.name)
		}
		for _, start := range starts.list {
			o.add(to, "", start.state, noCall)
		}
		to.Miss(starts.gap)
		return err
	})
}

// add adds an edited situation to some targets.
func (o *object) add(to *Targets, s situation, state uint64, without int, with ...openCall) {
	o.room = s.edited(o.room, state, without, with...)
	to.Add(o.room)
}

// takeEffect gives the hidden steps.
func (o *object) takeEffect(ctx context.Context, state string, to *Targets) error {
	s := situation(state)
	for i := range s.calls() {
		call := s.call(i)
		if call.done {
			continue
		}
		ways, err := o.apply(ctx, s.state(), call.value)
		if err != nil {
			return err
		}
		to.Miss(ways.gap)
		for _, way := range ways.list {
			if call.process == abandoned {
				o.add(to, s, way.state, i)
			} else {
				o.add(to, s, way.state, i, openCall{process: call.process, done: true, value: way.result})
			}
		}
	}
	return nil
}

// invoke returns the set after an invocation. It abandons the process's open call, if there is one.
func (o *object) invoke(ctx context.Context, from *Set, call system.Call) (*Set, error) {
	invoked, err := o.addCall(call)
	if err != nil {
		return nil, err
	}
	event := AppendWords([]byte{'i'}, []uint64{uint64(call.Process), invoked})
	opened := openCall{process: call.Process, value: invoked}
	return o.sets.Step(ctx, from, event, func(_ context.Context, state string, to *Targets) error {
		s := situation(state)
		if at, value, done := s.resultOf(call.Process); at == noCall || done {
			o.add(to, s, s.state(), at, opened)
		} else {
			o.add(to, s, s.state(), at, opened, openCall{process: abandoned, value: value})
		}
		return nil
	})
}

// respond returns the set after a response.
func (o *object) respond(ctx context.Context, from *Set, call system.Call) (*Set, error) {
	text := spellResult(call.Result)
	event := append(AppendWords([]byte{'r'}, []uint64{uint64(call.Process)}), text...)
	return o.sets.Step(ctx, from, event, func(_ context.Context, state string, to *Targets) error {
		s := situation(state)
		if at, result, done := s.resultOf(call.Process); done && o.results[result].value.text == text {
			o.add(to, s, s.state(), at)
		}
		return nil
	})
}

// openOperation returns that of a process's open call, if it has one. All states of a set agree on that.
func (o *object) openOperation(set *Set, process int) (name string, open bool) {
	if set.Len() == 0 {
		return "", false
	}
	switch at, value, done := situation(set.members[0].state).resultOf(process); {
	case at == noCall:
		return "", false
	case done:
		return o.results[value].value.operation, true
	default:
		return o.calls[value].value.Operation, true
	}
}

// allowed spells, in order, the results with which a process could respond.
func (o *object) allowed(set *Set, process int) []string {
	var texts []string
	for state := range set.States() {
		if _, result, done := situation(state).resultOf(process); done {
			texts = append(texts, resultWords(o.results[result].value.value))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func resultWords(result *system.Value) string {
	if result == nil {
		return "nothing"
	}
	return result.String()
}
