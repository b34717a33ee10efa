package inclusion

import (
	"cmp"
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

// A situation is a state of the object, with its open calls.
type situation struct {
	state uint64
	calls []openCall
}

// An openCall is a call that waits to take effect, or else the result of one that has.
type openCall struct {
	process int // or abandoned
	done    bool
	value   uint64
}

// abandoned is the process of a call that will never close. It may still take effect.
const abandoned = system.TopLevel - 1

func situationOf(state string) situation {
	words := WordsOf(make([]uint64, 0, 16), state)
	s := situation{state: words[0], calls: make([]openCall, 0, len(words)/2+1)}
	for pair := range slices.Chunk(words[1:], 2) {
		s.calls = append(s.calls, openCall{process: int(int64(pair[0]) >> 1), done: pair[0]&1 != 0, value: pair[1]})
	}
	return s
}

// addTo sorts the calls, so that equal situations have equal bytes.
func (s situation) addTo(to *Targets) {
	slices.SortFunc(s.calls, func(a, b openCall) int {
		return cmp.Or(cmp.Compare(a.process, b.process), cmp.Compare(a.value, b.value))
	})
	state := AppendWords(make([]byte, 0, 128), []uint64{s.state})
	for _, call := range s.calls {
		head := uint64(call.process << 1)
		if call.done {
			head |= 1
		}
		state = AppendWords(state, []uint64{head, call.value})
	}
	to.Add(state)
}

// callOf returns the index of a process's open call, or -1.
func (s situation) callOf(process int) int {
	return slices.IndexFunc(s.calls, func(call openCall) bool { return call.process == process })
}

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

func (o *object) addOutcomes(operation string, list []system.Outcome) (added outcomes, err error) {
	for _, each := range list {
		if each.Problem != nil {
			added.gap = graver(added.gap, each.Problem)
			continue
		}
		state, err := o.addState(each.State)
		if err != nil {
			return added, err
		}
		result, err := o.addResult(operation, each.Result)
		if err != nil {
			return added, err
		}
		added.list = append(added.list, outcome{state, result})
	}
	o.sets.bytes += nodeBytes + 16*int64(len(list))
	return added, nil
}

func (o *object) starts(ctx context.Context) (outcomes, error) {
	list, err := o.object.Starts(ctx)
	if err != nil {
		return outcomes{}, err
	}
	return o.addOutcomes("", list)
}

func (o *object) apply(ctx context.Context, state, call uint64) (outcomes, error) {
	if known, found := o.outcomeOf[[2]uint64{state, call}]; found {
		return known, nil
	}
	invoked := o.calls[call].value
	list, err := o.object.Apply(ctx, o.states[state].value, invoked.Operation, invoked.Args)
	if err != nil {
		return outcomes{}, err
	}
	added, err := o.addOutcomes(invoked.Operation, list)
	if err == nil {
		o.outcomeOf[[2]uint64{state, call}] = added
	}
	return added, err
}

// start returns the set before any call.
func (o *object) start(ctx context.Context) (*Set, error) {
	return o.sets.Close(ctx, func(to *Targets) error {
		starts, err := o.starts(ctx)
		for _, start := range starts.list {
			situation{state: start.state}.addTo(to)
		}
		to.Miss(starts.gap)
		return err
	})
}

// takeEffect gives the hidden steps.
func (o *object) takeEffect(ctx context.Context, state string, to *Targets) error {
	s := situationOf(state)
	for i, call := range s.calls {
		if call.done {
			continue
		}
		ways, err := o.apply(ctx, s.state, call.value)
		if err != nil {
			return err
		}
		to.Miss(ways.gap)
		for _, way := range ways.list {
			calls := slices.Delete(slices.Clone(s.calls), i, i+1)
			if call.process != abandoned {
				calls = append(calls, openCall{process: call.process, done: true, value: way.result})
			}
			situation{way.state, calls}.addTo(to)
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
	return o.sets.Step(ctx, from, event, func(_ context.Context, state string, to *Targets) error {
		s := situationOf(state)
		if at := s.callOf(call.Process); at >= 0 && s.calls[at].done {
			s.calls = slices.Delete(s.calls, at, at+1)
		} else if at >= 0 {
			s.calls[at].process = abandoned
		}
		s.calls = append(s.calls, openCall{process: call.Process, value: invoked})
		s.addTo(to)
		return nil
	})
}

// respond returns the set after a response.
func (o *object) respond(ctx context.Context, from *Set, call system.Call) (*Set, error) {
	text := spellResult(call.Result)
	event := append(AppendWords([]byte{'r'}, []uint64{uint64(call.Process)}), text...)
	return o.sets.Step(ctx, from, event, func(_ context.Context, state string, to *Targets) error {
		s := situationOf(state)
		if at := s.callOf(call.Process); at >= 0 && s.calls[at].done && o.results[s.calls[at].value].value.text == text {
			s.calls = slices.Delete(s.calls, at, at+1)
			s.addTo(to)
		}
		return nil
	})
}

// isOpen reports whether a process has an open call. All states of a set agree on that.
func isOpen(set *Set, process int) bool {
	return set.Len() > 0 && situationOf(set.members[0].state).callOf(process) >= 0
}

// allowed spells, in order, the results with which a process could respond.
func (o *object) allowed(set *Set, process int) []string {
	var texts []string
	for state := range set.States() {
		s := situationOf(state)
		if at := s.callOf(process); at >= 0 && s.calls[at].done {
			texts = append(texts, resultWords(o.results[s.calls[at].value].value.value))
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
