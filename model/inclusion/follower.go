package inclusion

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/system"
)

// A follower is one worker's part of a monitor: the fast path for the edges of a batch.
type follower struct {
	*monitor
	cache    cache
	lookups  []lookup        // for the calls of the batch
	observer system.Observer // of a mapping
	screen   *screen         // nil unless the mapping is whole, and reads few bits
	// premiseMet says that a step has changed the mapping, or closed a call.
	premiseMet bool

	edges []place // of the batch, whose observation may matter
	// watched has the states to observe, and places says where each comes from.
	watched []uint64
	places  []place
	// observations has those of the watched states, and failed the problem of each that has none.
	observations []uint64
	failed       map[int]*system.Problem
}

// A place is the target of an edge, or else its source.
type place struct{ source, edge int32 }

const noEdge = -1

func (f *follower) follow(ctx context.Context, w *worker) error {
	f.cache.trim(ctx)
	if f.Mapping == nil {
		return f.followCalls(ctx, w)
	}
	f.watch(ctx, w)
	if err := f.observeWatched(ctx); err != nil {
		return err
	}
	f.premiseMet = f.premiseMet || f.mayChange(ctx, w)
	return f.followObservations(ctx, w)
}

func (f *follower) followCalls(ctx context.Context, w *worker) error {
	if w.bases == nil {
		if err := f.followStarts(ctx, w); err != nil {
			return err
		}
	}
	all, words := w.base.Calls, w.program.words
	f.lookups = slices.Grow(f.lookups[:0], len(all))[:len(all)]
	for i := range all {
		// The target still has the number of its source.
		f.lookups[i].from = f.field.get(w.batch.Targets[all[i].Edge*words:])
		f.lookups[i].event = f.cache.longKey(all[i].Packed)
	}
	f.cache.fetch(f.lookups)
	for i, calls := range all {
		from, event := f.lookups[i].from, f.lookups[i].event
		if from == settled {
			continue
		}
		e := f.cache.fetched(&f.lookups[i])
		if !e.used {
			if f.cache.calls[event] == nil {
				decoder, ok := w.program.Program.(system.CallDecoder)
				if !ok {
					return errors.New("the system cannot tell the calls of its steps")
				}
				f.cache.calls[event] = decoder.DecodeCalls(calls.Packed)
				f.premiseMet = f.premiseMet || slices.ContainsFunc(f.cache.calls[event], f.closes)
			}
			t, err := f.call(ctx, from, f.cache.calls[event])
			if err != nil {
				return err
			}
			e = f.cache.add(from, event, t)
		}
		w.take(f, calls.Edge, e)
	}
	return nil
}

// followStarts gives each start state that no call leads to the set before any call.
func (f *follower) followStarts(ctx context.Context, w *worker) error {
	event := f.cache.longKey(nil)
	e := f.cache.find(beforeStart, event)
	if !e.used {
		t, err := f.call(ctx, beforeStart, nil)
		if err != nil {
			return err
		}
		e = f.cache.add(beforeStart, event, t)
	}
	calls := w.base.Calls
	for edge := range int(w.base.Ends[0]) {
		if len(calls) > 0 && calls[0].Edge == edge {
			calls = calls[1:]
		} else {
			w.take(f, edge, e)
		}
	}
	return nil
}

// watch lists the targets to observe. For a whole mapping, their source comes before them.
func (f *follower) watch(ctx context.Context, w *worker) {
	words := w.program.baseWords
	if f.screens(w) {
		f.screen.load(w.bases, w.base, words, cacheBytes(ctx))
		f.edges = f.screen.doubtful(f.edges[:0], w.base.Ends)
	} else {
		f.edges = f.changing(f.edges[:0], w)
	}
	watched, places, needsSources := f.watched[:0], f.places[:0], f.isWhole() && w.bases != nil
	for i, at := range f.edges {
		if needsSources && (i == 0 || f.edges[i-1].source != at.source) {
			watched = append(watched, w.bases[int(at.source)*words:][:words]...)
			places = append(places, place{at.source, noEdge})
		}
		watched, places = append(watched, w.base.Targets[int(at.edge)*words:][:words]...), append(places, at)
	}
	f.watched, f.places = watched, places
}

func (f *follower) screens(w *worker) bool { return f.screen != nil && w.bases != nil }

// changing appends the edges that change a bit which the mapping reads, or all those into start states.
func (f *follower) changing(edges []place, w *worker) []place {
	words, edge := w.program.baseWords, 0
	for i, end := range w.base.Ends {
		for ; edge < int(end); edge++ {
			if w.bases == nil || differ(w.bases[i*words:][:words], w.base.Targets[edge*words:], f.Mapping.Reads) {
				edges = append(edges, place{int32(i), int32(edge)})
			}
		}
	}
	return edges
}

func differ(a, b, mask []uint64) bool {
	var difference uint64
	for i, word := range a {
		difference |= (word ^ b[i]) & mask[i]
	}
	return difference != 0
}

func (f *follower) observeWatched(ctx context.Context) error {
	words := f.Mapping.Words
	f.observations, f.failed = f.observations[:0], nil
	for done := 0; done < len(f.places); done = len(f.observations) / words {
		some, problem, err := f.observer.Observe(ctx, f.watched[done*f.product.baseWords:])
		if err != nil {
			return f.product.inObserver(err)
		}
		if len(some) == 0 {
			if f.failed == nil {
				f.failed = map[int]*system.Problem{}
			}
			f.failed[done], some = problem, make([]uint64, words)
		}
		f.observations = append(f.observations, some...)
	}
	return nil
}

func (f *follower) followObservations(ctx context.Context, w *worker) error {
	words, between := f.Mapping.Words, f.isWhole() && w.bases != nil
	// With a whole mapping, before is the observation of the source, unless that fails, and from is its key.
	var before []uint64
	var from uint64
	for i, at := range f.places {
		source, edge, observation := int(at.source), int(at.edge), f.observations[i*words:][:words]
		var problem *system.Problem
		if f.failed != nil {
			problem = f.failed[i]
		}
		switch {
		case edge == noEdge && problem != nil:
			before = nil
			continue
		case edge == noEdge:
			before, from = observation, f.cache.key(observation)
			continue
		case between && before == nil:
			continue
		case between && problem == nil && slices.Equal(before, observation):
			f.allow(w, source, edge)
			continue
		case !f.isWhole():
			from = f.field.get(w.states[source*w.program.words:])
			if from == settled {
				continue
			}
		}
		if problem != nil {
			w.take(f, edge, &entry{from: from, fails: true, failure: int32(problem.Property)})
			continue
		}
		e, err := f.transition(ctx, from, before, observation)
		if err != nil {
			return err
		}
		w.take(f, edge, e)
		if !e.fails {
			f.allow(w, source, edge)
		}
	}
	return nil
}

func (f *follower) allow(w *worker, source, edge int) {
	if f.screens(w) {
		f.screen.allow(source, edge)
	}
}

// transition returns that of an edge to a state with some observation.
func (f *follower) transition(ctx context.Context, from uint64, before, after []uint64) (*entry, error) {
	event := f.cache.key(after)
	if f.isWhole() && before == nil {
		// Any word may be the key of an observation, so a start has a key that no edge has: one that changes nothing.
		from = event
	}
	if e := f.cache.find(from, event); e.used {
		return e, nil
	}
	var t transition
	var err error
	switch {
	case before != nil:
		t, err = f.observeBetween(ctx, before, after)
	case f.isWhole():
		t, err = f.observe(ctx, beforeStart, after)
	default:
		t, err = f.observe(ctx, from, after)
	}
	if err != nil {
		return nil, err
	}
	return f.cache.add(from, event, t), nil
}
