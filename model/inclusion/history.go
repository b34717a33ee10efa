package inclusion

import (
	"context"
	"slices"

	"github.com/mc/mc/model/system"
)

// orderWords bounds what the search for a longest order remembers, and so its effort.
const orderWords = 1 << 20

// history lists the calls of a run, and finds a longest order in which they could have taken effect.
func (o *object) history(ctx context.Context, run []system.Step) (*system.History, error) {
	h := &system.History{Object: o.name}
	s := orderSearch{object: o, history: h, seen: map[string]bool{}}
	open := map[int]int{} // by process
	for i, step := range run {
		for _, call := range callsOf(step) {
			if call.Object != o.name {
				continue
			}
			if call.Responds {
				operation := &h.Operations[open[call.Process]]
				operation.Result, operation.Responded = call.Result, i
				continue
			}
			invoked, err := o.addCall(call)
			if err != nil {
				return nil, err
			}
			open[call.Process], s.calls = len(h.Operations), append(s.calls, invoked)
			h.Operations = append(h.Operations, system.Operation{
				Process: call.Process, Name: call.Operation, Args: call.Args, Invoked: i, Responded: system.StillOpen,
			})
		}
	}
	s.taken = make([]uint64, 1+(len(h.Operations)+63)/64)
	starts, err := o.starts(ctx)
	for i := 0; i < len(starts.list) && err == nil; i++ {
		s.start = o.states[starts.list[i].state].value
		if i == 0 {
			h.Start = s.start
		}
		err = s.extend(ctx, starts.list[i].state, 0)
	}
	return h, err
}

// An orderSearch tries the orders of a history depth first.
type orderSearch struct {
	*object
	history *system.History
	calls   []uint64 // of each operation

	start []system.Binding
	order []system.Effect
	// taken has a bit for each operation in the order, and then room for a state.
	taken []uint64
	seen  map[string]bool
	// explained is how many operations in the history's order have responded.
	explained int
}

// extend tries each operation that may come next. Explained counts those in the order that have responded.
// An open call is kept only for the sake of a later one.
func (s *orderSearch) extend(ctx context.Context, state uint64, explained int) error {
	s.taken[len(s.taken)-1] = state
	key := string(AppendWords(nil, s.taken))
	if s.seen[key] || len(s.seen)*len(s.taken) > orderWords {
		return ctx.Err()
	}
	s.seen[key] = true
	for _, i := range s.candidates() {
		operation := s.history.Operations[i]
		ways, err := s.apply(ctx, state, s.calls[i])
		if err != nil {
			return err
		}
		for _, way := range ways.list {
			result, now := s.results[way.result].value, explained
			if operation.Responded != system.StillOpen {
				if result.text != spellResult(operation.Result) {
					continue
				}
				now++
			}
			s.order = append(s.order, system.Effect{Operation: i, Result: result.value, State: s.states[way.state].value})
			if now > s.explained {
				s.explained, s.history.Start, s.history.Order = now, s.start, slices.Clone(s.order)
			}
			s.taken[i/64] ^= 1 << (i % 64)
			if err := s.extend(ctx, way.state, now); err != nil {
				return err
			}
			s.taken[i/64] ^= 1 << (i % 64)
			s.order = s.order[:len(s.order)-1]
		}
	}
	return nil
}

// candidates returns the operations outside the order that no other such has responded before.
func (s *orderSearch) candidates() (list []int) {
	var responded []system.Operation
	for i, operation := range s.history.Operations {
		if s.taken[i/64]>>(i%64)&1 != 0 {
			continue
		}
		if slices.ContainsFunc(responded, func(r system.Operation) bool { return r.Responded < operation.Invoked }) {
			break
		}
		if !slices.ContainsFunc(responded, func(r system.Operation) bool { return r.Process == operation.Process }) {
			list = append(list, i)
		}
		if operation.Responded != system.StillOpen {
			responded = append(responded, operation)
		}
	}
	return list
}
