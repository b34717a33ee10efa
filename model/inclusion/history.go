package inclusion

import (
	"context"
	"math"
	"slices"

	"github.com/mc/mc/model/system"
)

// orderWords bounds what the search for a longest order remembers, and so its effort.
const orderWords = 1 << 20

// history lists the calls of a run, and finds a longest order in which they could have taken effect.
func (o *object) history(ctx context.Context, run []system.Step) (*system.History, error) {
	h := &system.History{Object: o.name}
	s := orderSearch{object: o, history: h, seen: map[string]bool{}}
	open, now := map[int]int{}, 0 // by process
	for i, step := range run {
		now++
		for _, call := range callsOf(step) {
			if call.Object != o.name {
				continue
			}
			if i == 0 {
				now++ // the calls of a start are not concurrent
			}
			if call.Responds {
				operation := &h.Operations[open[call.Process]]
				operation.Result, operation.Responded = call.Result, i
				s.spans[open[call.Process]].end = now
				continue
			}
			invoked, err := o.addCall(call)
			if err != nil {
				return nil, err
			}
			open[call.Process] = len(h.Operations)
			s.spans = append(s.spans, span{call: invoked, process: call.Process, begin: now, end: math.MaxInt})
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
	spans   []span // of each operation

	start []system.Binding
	order []system.Effect
	// taken has a bit for each operation in the order, and then room for a state.
	taken []uint64
	seen  map[string]bool
	// explained is how many operations in the history's order have responded.
	explained int
}

// A span is when an operation runs. Concurrent calls have equal times.
type span struct {
	call                uint64
	process, begin, end int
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
		ways, err := s.apply(ctx, state, s.spans[i].call)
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
			effect := system.Effect{Operation: i, Result: result.value, State: s.states[way.state].value}
			s.order = append(s.order, effect)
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
	var responded []span
	for i, each := range s.spans {
		if s.taken[i/64]>>(i%64)&1 != 0 {
			continue
		}
		if slices.ContainsFunc(responded, func(r span) bool { return r.end < each.begin }) {
			break
		}
		if !slices.ContainsFunc(responded, func(r span) bool { return r.process == each.process }) {
			list = append(list, i)
		}
		if each.end != math.MaxInt {
			responded = append(responded, each)
		}
	}
	return list
}
