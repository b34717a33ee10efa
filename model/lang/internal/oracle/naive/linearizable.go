package naive

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// This is the definition of Herlihy and Wing: every history of the graph is written out, and all orders of its
// calls are tried.

// A call is an invocation, and its response if it has had one.
type call struct {
	event
	result *value
	// after lists the calls that had responded before this one was invoked.
	after []int
}

// A history is the calls of a run, in the order of their invocations.
type history []call

// with returns the history after some events. Those of different processes overlap, unless they come in turn.
func (h history) with(events []event, object *typed.Object, inTurn bool) history {
	before, h := h, slices.Clone(h)
	for _, e := range events {
		if e.op.Object != object {
			continue
		}
		invoked, own := call{event: e}, -1
		for i, c := range h {
			if c.by == e.by {
				own = i
			}
			if c.result != nil && (inTurn || c.by == e.by || i < len(before) && before[i].result != nil) {
				invoked.after = append(invoked.after, i)
			}
		}
		if e.responds {
			h[own].result = &e.values
		} else {
			h = append(h, invoked)
		}
	}
	return h
}

func (h history) key(in *Instance) (key string) {
	for _, c := range h {
		key += fmt.Sprintf("%d %d %s %v", in.index(c.by), c.op.Index, spell(nil, c.values), c.after)
		if c.result != nil {
			key += string(spell(nil, *c.result))
		}
		key += ";"
	}
	return key
}

// A sequential is an object as an instance of its own.
type sequential struct {
	*Instance
	starts []*state
}

func (in Instance) sequential(object *typed.Object) sequential {
	in.spec, in.processes, in.faults = object.Spec, nil, typed.Faults{}
	o := sequential{Instance: &in}
	eachBranch(func(t *tape) {
		s := in.scope(&state{vars: map[cell]value{}, health: map[process]health{}}, in.top())
		s.move = &move{tape: t, starts: true}
		switch attempt(s.start) {
		case finished:
			o.starts = append(o.starts, s.now)
		case erred, tooLarge:
			panic(ErrUndecided)
		}
	})
	return o
}

// explains reports whether the calls that are not yet done can follow in some order. One without a
// response need not.
func (o sequential) explains(h history, done []int, now *state) (possible bool) {
	possible = true
	for i, c := range h {
		possible = possible && (c.result == nil || slices.Contains(done, i))
	}
	// The search goes on after an order is found, since any call may fail in any other.
	for i, c := range h {
		waits := slices.ContainsFunc(c.after, func(earlier int) bool { return !slices.Contains(done, earlier) })
		if waits || slices.Contains(done, i) {
			continue
		}
		run := func(s scope) { s.enter(c.op.Params, c.values.items).run(c.op.Body) }
		for _, m := range o.branches(now, move{by: o.top()}, run) {
			if m.end != finished {
				panic(ErrUndecided)
			}
			next := o.take(now, []move{m})
			if c.result == nil || c.op.Result == nil ||
				equal(*c.result, next.vars[cell{variable: c.op.Returned}].items[0]) {
				possible = o.explains(h, append(slices.Clip(done), i), next) || possible
			}
		}
	}
	return possible
}

// judgeCalls finds the fewest steps to a history that the object cannot explain.
func (x *search) judgeCalls(p *typed.Property) {
	object, explained := x.sequential(p.Object), map[string]bool{}
	follow := func(h history, from *Node, edge int) (history, string, bool) {
		h = h.with(from.events[edge], p.Object, from == &x.Start)
		key := h.key(x.Instance)
		if len(h) > maxCalls {
			panic(ErrTooLarge)
		}
		if _, known := explained[key]; !known {
			explained[key] = false
			for _, start := range object.starts {
				explained[key] = object.explains(h, nil, start) || explained[key]
			}
		}
		return h, key, explained[key]
	}
	observe(x, p, nil, follow)
}

// maxCalls is the longest history whose orders are tried.
const maxCalls = 6
